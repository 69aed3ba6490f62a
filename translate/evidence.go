package translate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// Matching has two stages. The first draws up a shortlist for each source: the
// targets with the nearest vectors, and those that have its rare words. The
// second weighs all the evidence on each of those, in a weighted sum.

// evidence is what speaks for and against one text's translating another.
type evidence struct {
	target int
	lexicon.Evidence
	cosine float64 // of their vectors
	// logReference is the logarithm of their dimensions over middleReference. The
	// more there are, the more the cosine says.
	logReference float64
	// sounds is the cosine of their sounds, and sharedSounds the inner product,
	// which a name raises whatever is around it.
	sounds, sharedSounds float64
	numbers              numberTally
	// known is the part of the target that the lexicon should be able to explain.
	known float64
	// explained is the part of what the lexicon could find in a translation that it
	// does find. Unlike the sums, it means the same for a poor lexicon and a good one.
	explained float64
	// excess is the logarithm of how much longer the target is than expected, and
	// deviation the same in units of its usual spread.
	excess, deviation float64
	// ending is 1 if the source alone ends in a stop, and −1 if the target does.
	ending float64
	// moreStops is how many more sentences end inside the target, up to ±1.
	moreStops float64
}

// forward and backward are the two directions of [lexicon.Evidence.Words].
func (e *evidence) forward() float64  { return e.Forward / math.Sqrt(e.TargetTokens+1) }
func (e *evidence) backward() float64 { return e.Backward / math.Sqrt(e.SourceTokens+1) }

// The terms of a score.
const (
	rankCosine = iota
	rankCosineByReference
	rankForward
	rankBackward
	rankWords
	rankLength
	rankSounds
	rankSharedSounds
	rankSharedNumbers
	rankOtherNumbers
	rankEnding
	rankStops
	rankFeatureCount
)

type rankFeatures [rankFeatureCount]float64

func (e *evidence) rankFeatures() rankFeatures {
	const rareSound = 50 // about the weight of one that a single text has
	return rankFeatures{
		rankCosine:            e.cosine,
		rankCosineByReference: e.cosine * e.logReference,
		rankForward:           e.forward(),
		rankBackward:          e.backward(),
		rankWords:             e.Words(),
		rankLength:            e.Length,
		rankSounds:            e.sounds,
		rankSharedSounds:      math.Log1p(e.sharedSounds / rareSound),
		rankSharedNumbers:     root(e.numbers.shared),
		rankOtherNumbers:      root(e.numbers.only[0] + e.numbers.only[1]),
		rankEnding:            math.Abs(e.ending),
		rankStops:             math.Abs(e.moreStops),
	}
}

// No feature is taken past what the weights were fitted on.
const (
	leastReference, middleReference = 400, 500 // documents: the smallest set, and the commonest
	longTokens                      = 500      // in both texts
)

func (e *evidence) tokens() float64    { return e.SourceTokens + e.TargetTokens + 1 }
func (e *evidence) logTokens() float64 { return math.Log(min(e.tokens(), longTokens)) }

// root lets the first of several numbers count most.
func root(count int) float64 { return math.Sqrt(float64(count)) }

// score returns the cosine, raised or lowered by the rest of the evidence.
func (e *evidence) score() float64 {
	features := e.rankFeatures()
	return dot(rankWeights[:], features[:])
}

// contradicts reports whether the texts state different numbers in a way that a
// translation hardly ever does. Rounder numbers in a longer text differ in one
// translation in a hundred, as miles become kilometres and 3 p.m. becomes 15:00.
func (e *evidence) contradicts() bool {
	const shortTokens = 20 // of both texts
	n := e.numbers
	conflicts := min(n.onlyPrecise[0], n.onlyPrecise[1])
	if e.SourceTokens+e.TargetTokens <= shortTokens {
		conflicts = min(n.only[0], n.only[1])
	}
	return conflicts > 0 && n.shared <= 2*conflicts
}

// contradicted is the most confidence that such texts get, however alike they are.
const contradicted = 0.2

func dot(weights, features []float64) (sum float64) {
	for k, w := range weights {
		sum += w * features[k]
	}
	return sum
}

// targets are texts prepared for comparison with those of one other language.
// They are immutable and safe for concurrent use.
type targets struct {
	*wording
	words        *lexicon.Targets
	lengths      lexicon.LengthModel
	postings     lexicon.Postings // only if sources are to be looked up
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
	t := &targets{wording: w, words: words, lengths: lex.Length, compareStops: compareStops}
	t.sounds = weighSounds(w.surfaces)
	t.soundScales, t.reaches = make([]float64, len(w.surfaces)), make([]lexicon.Reach, len(w.surfaces))
	for j, text := range w.surfaces {
		t.soundScales[j], t.reaches[j] = t.sounds.inverseLength(text.sounds), words.Reach(j)
	}
	return t, ctx.Err()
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
	if err := memory.Charge(ctx, 3*float64(v.wording.tokens.Footprint()), "an index of %d texts", v.Len()); err != nil {
		return nil, err
	}
	dimensions := max(leastReference, min(v.rows.Cols, defaultDimensions))
	t.postings, t.logReference = t.words.Postings(), math.Log(float64(dimensions)/middleReference)
	return t, nil
}

// judge compares one source at a time with any of the targets. It is not safe for
// concurrent use.
type judge struct {
	*targets
	scorer       *lexicon.Scorer
	source       surface
	shared       soundWeights // those of the source's sounds, and 0 for the rest
	sourceScale  float64
	sourceLength int
	reach        lexicon.Reach

	finder  *lexicon.Finder
	found   topk.Heap
	weighed []evidence // by the last call of rescore
}

// eachSource calls step for each of the sources, in parallel, with a judge that
// holds it.
func (t *targets) eachSource(ctx context.Context, sources *wording, step func(j *judge, i int) error) error {
	const sourcesPerStep = 16
	ctx, err := parallel.LimitScratch(ctx, t.words.ScorerBytes()+12*float64(len(t.surfaces)), "comparing words")
	if err != nil {
		return err
	}
	return parallel.Blocks(ctx, len(sources.surfaces), sourcesPerStep, func(lo, hi int) error {
		j, ok := t.idle.Get().(*judge)
		if !ok {
			j = &judge{targets: t, scorer: t.words.NewScorer()}
		}
		defer t.idle.Put(j)
		for i := lo; i < hi; i++ {
			j.setSource(sources, i)
			if err := cmp.Or(ctx.Err(), step(j, i)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j *judge) setSource(sources *wording, i int) {
	j.scorer.SetSource(sources.tokens, i)
	for _, s := range j.source.sounds {
		j.shared[s] = 0
	}
	j.source, j.sourceLength = sources.surfaces[i], sources.tokens.Lengths[i]
	for _, s := range j.source.sounds {
		j.shared[s] = j.sounds[s]
	}
	j.sourceScale, j.reach = j.sounds.inverseLength(j.source.sounds), j.scorer.Reach()
}

// weigh compares the source with a target, given the cosine of their vectors.
func (j *judge) weigh(target int, cosine float64) evidence {
	text := &j.surfaces[target]
	tokens, known := j.words.Size(target)
	e := evidence{
		target:       target,
		known:        known / (tokens + 1),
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
	e.deviation = j.lengths.Deviation(j.sourceLength, j.tokens.Lengths[target])
	e.excess = e.deviation * j.lengths.Spread
	if j.compareStops {
		e.ending = indicator(j.source.stopped) - indicator(text.stopped)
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

// evidenceOn returns that on one of the targets.
func evidenceOn(target int, all []evidence) *evidence {
	return &all[slices.IndexFunc(all, func(e evidence) bool { return e.target == target })]
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// shortlistSize returns how many of the nearest targets source i is compared with.
// A long text has a vector that is seldom far wrong, and costs more to compare.
func shortlistSize(sources *wording, i int) int {
	const least, most, work = 4, 24, 800 // work is in tokens
	return max(least, min(most, work/(len(sources.tokens.Tokens(i))+1)))
}

// addByWords adds to the shortlist of source i the targets that have its rare
// words, with their cosines.
func (j *judge) addByWords(shortlist []topk.Item, sources *Vectors, i int, targets *Vectors) []topk.Item {
	if j.finder == nil {
		j.finder = j.postings.NewFinder()
	}
	j.found.Reset(shortlistSize(sources.wording, i))
	j.finder.Find(j.scorer, &j.found)
	for _, item := range j.found.Sorted() {
		if !slices.ContainsFunc(shortlist, func(listed topk.Item) bool { return listed.Index == item.Index }) {
			item.Score = float64(sources.rows.Dot(i, targets.rows, item.Index))
			shortlist = append(shortlist, item)
		}
	}
	return shortlist
}
