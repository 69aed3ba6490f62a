package translate

// Translations are mined by self-training. The first pairs are found by names,
// numbers and lengths alone. Each round then learns a lexicon from the likely
// pairs, and matches again by all the evidence but vectors. The sources are
// in folds, and each is matched by the lexicon of the others' pairs: a pair that
// taught the lexicon would otherwise be confirmed by it, right or wrong. The
// targets of those pairs are withheld too, since the lexicon favours them.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

const (
	maxMiningRounds = 12
	miningFolds     = 4
	// A source's shortlist has its best targets of the last round, and those that it
	// finds by its rare words.
	keptTargets, foundTargets = 16, 24
	// These are the shares of wrong pairs that a lexicon and a space may learn from.
	wrongLessons, wrongReference = 0.4, 0.1
)

// miner holds what lasts from round to round.
type miner struct {
	sources, targets *wording
	compareStops     bool
	shortlists       [][]topk.Item // of each source, best first
	// pairs are the texts that are each other's best, the surest first. The score of
	// each is its lead over the rivals of both, in units of a stranger's usual lead.
	pairs []link
}

func newMiner(ctx context.Context, texts [2][]string) (m *miner, err error) {
	const textBytes = 16 * (keptTargets + foundTargets) / 2
	n := len(texts[0]) + len(texts[1])
	if err := memory.Charge(ctx, textBytes*float64(n), "matching %d texts", n); err != nil {
		return nil, err
	}
	m = &miner{compareStops: usesStops(texts[0]) && usesStops(texts[1])}
	if m.sources, err = describe(ctx, texts[0]); err != nil {
		return nil, err
	}
	if m.targets, err = describe(ctx, texts[1]); err != nil {
		return nil, err
	}
	m.shortlists, err = shortlistBySounds(ctx, m.sources, m.targets)
	return m, err
}

// mine returns the pairs that seem to translate each other, the surest first.
func mine(ctx context.Context, texts [2][]string, progress *parallel.Progress) (best []link, err error) {
	const leastRounds = 4 // The first lexicons may know less than names and numbers tell.
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	m, err := newMiner(ctx, texts)
	if err != nil {
		return nil, err
	}
	round := 0
	for growing := true; round < maxMiningRounds && (growing || round < leastRounds); round++ {
		if err := m.round(ctx); err != nil {
			return nil, err
		}
		sure := m.surest(wrongReference)
		growing = len(sure) > len(best)+len(best)/100
		if len(sure) > len(best) {
			best = sure
		}
		progress.Add(1)
	}
	progress.Add(maxMiningRounds - round)
	return best, nil
}

// suffice reports whether mined pairs are enough to learn from, and more than two
// collections of the given sizes yield by chance. Of news on the same events,
// up to one text in 10 finds a false partner, and one in 35 with a clear lead.
// Against a much larger collection nearly every text finds one, so only leads count.
func suffice(pairs []link, n, m int) bool {
	const leastPairs, leastClear, clearLead = 20, 10, 12
	unclear := slices.IndexFunc(pairs, func(l link) bool { return l.score < clearLead })
	return len(pairs) >= leastPairs && (len(pairs) >= max(n, m)/5 || unclear < 0 || unclear >= leastClear+min(n, m)/30)
}

// rowsOf returns the sources of some links in order, and their targets.
func rowsOf(links []link) (rows [2][]int) {
	bySource := func(a, b link) int { return cmp.Compare(a.source, b.source) }
	for _, l := range slices.SortedFunc(slices.Values(links), bySource) {
		rows[0], rows[1] = append(rows[0], l.source), append(rows[1], l.target)
	}
	return rows
}

// shortlistBySounds returns for each source the targets that share its rare sounds.
func shortlistBySounds(ctx context.Context, sources, targets *wording) ([][]topk.Item, error) {
	const sourcesPerStep, mostTargets = 16, 256 // that have a rare sound
	if err := memory.Charge(ctx, 2*surfaceBytes(targets.surfaces), "an index of sounds"); err != nil {
		return nil, err
	}
	n, weights := len(targets.surfaces), weighSounds(targets.surfaces)
	having, scales := make([][]int32, soundCodes), make([]float64, n)
	for j, text := range targets.surfaces {
		scales[j] = weights.inverseLength(text.sounds)
		for _, s := range text.sounds {
			having[s] = append(having[s], int32(j))
		}
	}
	ctx, err := parallel.LimitScratch(ctx, 4*float64(n), "comparing sounds")
	if err != nil {
		return nil, err
	}
	shortlists := make([][]topk.Item, len(sources.surfaces))
	scratch := func() []float32 { return make([]float32, n) }
	isCommon := func(s sound) bool { return len(having[s]) > mostTargets }
	step := func(sums []float32, lo, hi int) error {
		for i := lo; i < hi; i++ {
			rare := slices.DeleteFunc(slices.Clone(sources.surfaces[i].sounds), isCommon)
			for _, s := range rare {
				for _, j := range having[s] {
					sums[j] += weights[s]
				}
			}
			var best topk.Heap
			best.Reset(keptTargets)
			for _, s := range rare {
				for _, j := range having[s] {
					if sums[j] > 0 {
						best.Push(int(j), float64(sums[j])*scales[j])
						sums[j] = 0
					}
				}
			}
			shortlists[i] = best.Sorted()
		}
		return nil
	}
	return shortlists, parallel.BlocksWith(ctx, len(shortlists), sourcesPerStep, scratch, step)
}

// round replaces the shortlists and the pairs.
func (m *miner) round(ctx context.Context) error {
	const leastLessons = 10 // are tried, however doubtful
	lessons := m.pairs[:max(len(m.surest(wrongLessons)), min(leastLessons, len(m.pairs)))]
	folds := miningFolds
	if len(lessons) == 0 {
		folds = 1
	}
	for fold := range folds {
		if err := m.matchFold(ctx, lessons, func(source int) bool { return source%folds == fold }); err != nil {
			return err
		}
	}
	m.pair()
	return ctx.Err()
}

// matchFold adds to the shortlists of a fold's sources, and ranks them.
func (m *miner) matchFold(ctx context.Context, lessons []link, inFold func(source int) bool) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	taught := rowsOf(slices.DeleteFunc(slices.Clone(lessons), func(l link) bool { return inFold(l.source) }))
	lex, err := lexicon.TrainWithin(ctx, m.sources.tokens, m.targets.tokens, taught[0], taught[1])
	if err != nil {
		return err
	}
	t, err := newTargets(ctx, m.targets, lex, m.compareStops)
	if err != nil {
		return err
	}
	taken := make([]bool, len(m.targets.surfaces))
	for _, j := range taught[1] {
		taken[j] = true
	}
	if t.postings, err = t.words.Postings(ctx); err != nil {
		return err
	}
	rows := slices.DeleteFunc(upTo(len(m.shortlists)), func(i int) bool { return !inFold(i) })
	return t.eachSource(ctx, m.sources.pick(rows), func(j *judge, k int) {
		last := m.shortlists[rows[k]]
		shortlist := slices.Concat(last[:min(keptTargets, len(last))], j.lookUp(foundTargets))
		shortlist = slices.DeleteFunc(shortlist, func(item topk.Item) bool { return taken[item.Index] })
		for k := range shortlist {
			shortlist[k].Score = 0 // There is no cosine.
		}
		slices.SortFunc(shortlist, topk.Compare)
		shortlist = slices.Compact(shortlist)
		j.rescore(shortlist)
		m.shortlists[rows[k]] = shortlist
	})
}

// pair finds the texts that are each other's best, once corrected for hubness as
// in [Align].
func (m *miner) pair() {
	ofTargets := m.bestSources(func(_ int, item topk.Item) float64 { return item.Score })
	corrected := func(i int, item topk.Item) float64 {
		return 2*item.Score - meanOfFirst(m.shortlists[i]) - meanOfFirst(ofTargets[item.Index])
	}
	rivals := m.bestSources(corrected)
	var pairs []link
	var gaps, lists float64
	var heap topk.Heap
	for i, shortlist := range m.shortlists {
		heap.Reset(3)
		for _, item := range shortlist {
			heap.Push(item.Index, corrected(i, item))
		}
		best := heap.Sorted()
		if len(best) < 3 {
			continue
		}
		gaps, lists = gaps+best[1].Score-best[2].Score, lists+1
		if back := rivals[best[0].Index]; back[0].Index == i {
			if len(back) == 1 {
				back = best // The source's lead counts twice.
			}
			pairs = append(pairs, link{i, best[0].Index, best[0].Score - best[1].Score + back[0].Score - back[1].Score})
		}
	}
	// A second and a third best are strangers. In an exponential tail the best would
	// lead by twice their gap, and real tails are a little heavier.
	const leadPerGap, leastLead = 2.4, 1e-3
	for k := range pairs {
		pairs[k].score /= max(leastLead, leadPerGap*gaps/lists)
	}
	slices.SortStableFunc(pairs, func(a, b link) int { return cmp.Compare(b.score, a.score) })
	m.pairs = pairs
}

// meanOfFirst returns the mean of the best scores, which without cosines may be
// below 0.
func meanOfFirst(items []topk.Item) (mean float64) {
	items = items[:min(hubNeighbors, len(items))]
	for _, item := range items {
		mean += item.Score / float64(len(items))
	}
	return mean
}

// bestSources returns for each target the best of the sources that list it.
func (m *miner) bestSources(score func(source int, item topk.Item) float64) [][]topk.Item {
	heaps := make([]topk.Heap, len(m.targets.surfaces))
	for j := range heaps {
		heaps[j].Reset(hubNeighbors)
	}
	for i, shortlist := range m.shortlists {
		for _, item := range shortlist {
			heaps[item.Index].Push(i, score(i, item))
		}
	}
	best := make([][]topk.Item, len(heaps))
	for j := range heaps {
		best[j] = heaps[j].Sorted()
	}
	return best
}

// surest returns the most pairs of which no more than a given share should be
// wrong. Of n and m strangers, about nm/(n+m) pairs are each other's best. Their two
// leads are exponential, so a share (1+t)/eᵗ of them have a sum above t.
func (m *miner) surest(wrong float64) []link {
	for found := 0; ; {
		x, y := float64(len(m.shortlists)-found), float64(len(m.targets.surfaces)-found)
		k := len(m.pairs)
		for ; k > found; k-- {
			t := m.pairs[k-1].score
			if x*y/(x+y)*(1+t)*math.Exp(-t) <= wrong*float64(k) {
				break
			}
		}
		if k == found {
			return m.pairs[:found]
		}
		found = k // So fewer texts are strangers.
	}
}
