package translate

// Matching has two stages. The first draws up a shortlist for each source: the
// targets with the nearest vectors, and those that have its rare words. The
// second weighs all the evidence on each of those, in a weighted sum.

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/topk"
)

// targets are texts prepared for comparison with those of one other language.
// They are immutable and safe for concurrent use.
type targets struct {
	*wording
	words        *lexicon.Targets
	lengthSpread float64
	postings     *lexicon.Postings // only if sources are to be looked up
	sounds       *soundWeights
	soundScales  []float64
	reaches      []lexicon.Reach
	compareStops bool
	logReference float64
	// hubness, if not nil, is the part of each one's score that it has with any source.
	hubness []float64
	idle    sync.Pool // of judges
}

func newTargets(ctx context.Context, w *wording, lex *lexicon.Lexicon, compareStops bool) (*targets, error) {
	words, err := lex.Targets(ctx, w.tokens)
	if err != nil {
		return nil, err
	}
	t := &targets{wording: w, words: words, lengthSpread: lex.Length.Spread, compareStops: compareStops}
	t.sounds = weighSounds(w.surfaces)
	t.soundScales, t.reaches = make([]float64, len(w.surfaces)), make([]lexicon.Reach, len(w.surfaces))
	return t, t.withJudges(ctx, len(w.surfaces), func(j *judge, k int) {
		t.soundScales[k], t.reaches[k] = t.sounds.inverseLength(w.surfaces[k].sounds), j.scorer.TargetReach(k)
	})
}

// targetsFor prepares v to be searched from another side of its space.
func (v *Vectors) targetsFor(ctx context.Context, from *side) (*targets, error) {
	from = v.space.sides[from.number] // It may belong to a copy of the space.
	lex, err := v.space.lexiconOf(ctx, from, v.side)
	if err != nil {
		return nil, err
	}
	t, err := newTargets(ctx, v.wording, lex, from.usesStops && v.side.usesStops)
	if err != nil {
		return nil, err
	}
	dimensions := max(leastReference, min(v.rows.Cols, defaultDimensions))
	t.logReference = math.Log(float64(dimensions) / middleReference)
	t.postings, err = t.words.Postings(ctx)
	return t, err
}

// judge compares one source at a time with any of the targets. It is not safe for
// concurrent use.
type judge struct {
	*targets
	scorer      *lexicon.Scorer
	source      surface
	shared      soundWeights // those of the source's sounds, and 0 for the rest
	sourceScale float64
	reach       lexicon.Reach

	finder  *lexicon.Finder
	found   topk.Heap
	weighed []evidence // by the last call of rescore
}

// withJudges calls step for each i below n, in parallel.
func (t *targets) withJudges(ctx context.Context, n int, step func(j *judge, i int)) error {
	const textsPerStep = 16
	ctx, err := parallel.LimitScratch(ctx, t.words.ScorerBytes()+8*float64(len(t.surfaces)), "comparing words")
	if err != nil {
		return err
	}
	return parallel.Blocks(ctx, n, textsPerStep, func(lo, hi int) error {
		j, ok := t.idle.Get().(*judge)
		if !ok {
			j = &judge{targets: t, scorer: t.words.NewScorer()}
		}
		defer t.idle.Put(j)
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			step(j, i)
		}
		return ctx.Err()
	})
}

// eachSource calls step for each of the sources, in parallel, with a judge that
// holds it.
func (t *targets) eachSource(ctx context.Context, sources *wording, step func(j *judge, i int)) error {
	return t.withJudges(ctx, len(sources.surfaces), func(j *judge, i int) {
		j.setSource(sources, i)
		step(j, i)
	})
}

func (j *judge) setSource(sources *wording, i int) {
	j.scorer.SetSource(sources.tokens, i)
	for _, s := range j.source.sounds {
		j.shared[s] = 0
	}
	j.source = sources.surfaces[i]
	for _, s := range j.source.sounds {
		j.shared[s] = j.sounds[s]
	}
	j.sourceScale, j.reach = j.sounds.inverseLength(j.source.sounds), j.scorer.SourceReach()
}

// weigh compares the source with a target, given the cosine of their vectors.
func (j *judge) weigh(target int, cosine float64) evidence {
	text := &j.surfaces[target]
	e := evidence{
		target:       target,
		known:        j.words.Known(target),
		Evidence:     j.scorer.Score(target),
		logReference: j.logReference,
		cosine:       cosine,
		sharedSounds: j.shared.sum(text.sounds),
		numbers:      tallyNumbers(j.source.numbers, text.numbers),
	}
	e.sounds = e.sharedSounds * j.sourceScale * j.soundScales[target]
	const padding = 10 // A few words explain little, even if they all match.
	least, most := j.reach.Least+j.reaches[target].Least, j.reach.Most+j.reaches[target].Most
	e.explained = min(1, (e.Forward+e.Backward-least)/(most-least+padding))
	e.excess = e.Deviation * j.lengthSpread
	if j.compareStops {
		e.ending = scalar.OneIf[float64](j.source.stopped) - scalar.OneIf[float64](text.stopped)
		e.moreStops = float64(max(-1, min(text.innerStops-j.source.innerStops, 1)))
	}
	return e
}

// rescore replaces the cosines of a shortlist by scores, and puts the best first.
func (j *judge) rescore(shortlist []topk.Item) {
	j.weighed = j.weighed[:0]
	for k, item := range shortlist {
		j.weighed = append(j.weighed, j.weigh(item.Index, item.Score))
		shortlist[k].Score = j.weighed[k].score()
		if j.hubness != nil {
			shortlist[k].Score -= j.hubness[item.Index]
		}
	}
	slices.SortFunc(shortlist, topk.Compare)
}

// shortlistSize returns how many of the nearest targets source i is compared with.
// A long text has a vector that is seldom far wrong, and costs more to compare.
func shortlistSize(sources *wording, i int) int {
	const least, most, work = 4, 24, 800 // work is in tokens
	return max(least, min(most, work/(len(sources.tokens.Tokens(i))+1)))
}

// lookUp returns the best n of the targets that have the source's rare words. The
// next call overwrites them.
func (j *judge) lookUp(n int) []topk.Item {
	if j.finder == nil {
		j.finder = j.postings.NewFinder()
	}
	j.found.Reset(n)
	j.finder.Find(j.scorer, &j.found)
	return j.found.Sorted()
}

// addByWords adds to the shortlist of source i the targets that have its rare
// words, with their cosines.
func (j *judge) addByWords(shortlist []topk.Item, sources *Vectors, i int, targets *Vectors) []topk.Item {
	for _, item := range j.lookUp(shortlistSize(sources.wording, i)) {
		if !slices.ContainsFunc(shortlist, func(listed topk.Item) bool { return listed.Index == item.Index }) {
			item.Score = float64(sources.rows.Dot(i, targets.rows, item.Index))
			shortlist = append(shortlist, item)
		}
	}
	return shortlist
}
