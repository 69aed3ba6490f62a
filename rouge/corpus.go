package rouge

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// ErrTooLarge is wrapped by the error for work that would take too much memory,
// and for a pair of texts that would take minutes.
var ErrTooLarge = memory.ErrTooLarge

// Pair is a candidate with its references.
type Pair struct {
	Candidate  string   `json:"candidate"`
	References []string `json:"references"`
}

func (p *Pair) size() int {
	n := len(p.Candidate)
	for _, reference := range p.References {
		n += len(reference)
	}
	return n
}

// ScoreAll scores pairs in parallel, and gives the results in their order. A
// pair without references is an error.
//
// So is a pair for which one metric would take over 2·10¹⁰ steps, as [Metric]
// counts them: some tens of seconds. For two texts of equal length, that is
// beyond a million words for [L] and about 140,000 for [W]. The error wraps
// [ErrTooLarge]; [Scorer.Score] has no such limit.
func (s *Scorer) ScoreAll(ctx context.Context, pairs []Pair) (scores []Scores, err error) {
	defer fault.Prefix("rouge", &err)
	s = s.orDefault()
	ctx, budget := memory.Open(parallel.Limit(ctx, s.opts.Workers))
	defer budget.Close()
	bytes := float64(len(pairs)) * float64(scoresBytes+scoreBytes*len(s.opts.Metrics))
	if err := memory.Charge(ctx, bytes, "the scores of %d pairs", len(pairs)); err != nil {
		return nil, err
	}
	// The terms of a pair take about as much as its text. Its worker charges the rest.
	longest := 0
	for i := range pairs {
		longest = max(longest, pairs[i].size())
	}
	ctx, err = parallel.LimitScratch(ctx, float64(longest), "the longest pair")
	if err != nil {
		return nil, err
	}
	all, progress := make([]Scores, len(pairs)), parallel.NewProgress(s.opts.Progress, len(pairs))
	const batchesPerWorker = 16 // A few long pairs must still spread over the workers.
	size := min(batchPairs, 1+len(pairs)/(batchesPerWorker*parallel.Workers(ctx, len(pairs))))
	err = parallel.Blocks(ctx, len(pairs), size, func(lo, hi int) error {
		_, err := s.scoreBatch(ctx, batch{First: lo, Items: pairs[lo:hi]}, all[lo:lo])
		if err == nil {
			progress.Add(hi - lo)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// batch is what a goroutine scores at a time.
type batch = parallel.Batch[Pair]

const (
	batchPairs, batchBytes                 = 128, 256 << 10 // enough work to hide the cost of handing it over
	scoreBytes, scoresBytes, documentBytes = 64, 32, 104    // the sizes of those types
	pooledBytes                            = 16 << 20       // what a workspace may keep between calls, so not charged
)

// scoreBatch appends the scores of the pairs, up to the first that fails.
func (s *Scorer) scoreBatch(ctx context.Context, b batch, all []Scores) ([]Scores, error) {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	metrics := len(s.opts.Metrics)
	values := make([]Score, len(b.Items)*metrics)
	w := s.workspace()
	w.ctx, w.reserved = ctx, pooledBytes
	for i := range b.Items {
		scores, err := w.scorePair(&b.Items[i], values[i*metrics:][:metrics:metrics])
		if err != nil {
			return all, fault.At(err, "pair %d", b.First+i)
		}
		all = append(all, scores)
	}
	w.release()
	return all, nil
}

func (w *workspace) scorePair(p *Pair, values []Score) (Scores, error) {
	if len(p.References) == 0 {
		return Scores{}, errors.New("no references")
	}
	w.trim()
	w.textBytes = documentBytes * float64(len(p.References))
	if w.textBytes > w.reserved && !w.reserve(0) {
		return Scores{}, w.err
	}
	w.choose(p)
	w.readPair(p.Candidate, p.References)
	if err := w.checkCost(); err != nil {
		return Scores{}, err
	}
	scores := w.score(values)
	return scores, w.err
}

// ScoreSeq is [Scorer.ScoreAll] for a stream of any length. It reads up to
// about 1,000 pairs ahead for each worker, and stops when they take a 64th of the
// limit on memory. An error is yielded in the place of the pair that caused it,
// and the sequence goes on if the loop does. The stream may reuse its slice of
// references; the scores are the caller's to keep.
//
// When the stream pauses, the scores so far are yielded. For that it is read in
// another goroutine, so guard any variable that it shares with the loop's body.
func (s *Scorer) ScoreSeq(ctx context.Context, pairs iter.Seq[Pair]) iter.Seq2[Scores, error] {
	s = s.orDefault()
	ctx = parallel.Limit(ctx, s.opts.Workers)
	if pairs == nil {
		return func(yield func(Scores, error) bool) {
			yield(Scores{}, errors.New("rouge: the sequence of pairs is nil"))
		}
	}
	return parallel.Stream[Pair, Scores]{
		Package: "rouge",
		Full:    batchBytes,
		Size:    func(p Pair) int { return max(p.size(), batchBytes/batchPairs) },
		Step: func(ctx context.Context, b batch) ([]Scores, error) {
			return s.scoreBatch(ctx, b, make([]Scores, 0, len(b.Items)))
		},
	}.Map(ctx, owned(pairs))
}

// owned gives each pair its own copy of its list of references.
func owned(pairs iter.Seq[Pair]) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for p := range pairs {
			if !yield(Pair{p.Candidate, slices.Clone(p.References)}) {
				return
			}
		}
	}
}
