package rouge

import (
	"context"
	"errors"
	"fmt"
	"iter"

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
// beyond a million words for [L] and about 140,000 for [W] and S([AnyGap]). The
// error wraps [ErrTooLarge]; [Scorer.Score] has no such limit.
func (s *Scorer) ScoreAll(ctx context.Context, pairs []Pair) (_ []Scores, err error) {
	defer fault.Prefix("rouge", &err)
	s = s.orDefault()
	return s.scoreBatch(ctx, pairs, 0, parallel.NewProgress(s.opts.Progress, len(pairs)))
}

// scoreBatch scores pairs, of which the first has the given number in errors.
func (s *Scorer) scoreBatch(ctx context.Context, pairs []Pair, first int, progress *parallel.Progress) ([]Scores, error) {
	metrics := len(s.opts.Metrics)
	const scoreBytes = 64
	if err := memory.Check(float64(len(pairs))*float64(metrics)*scoreBytes, "the scores of %d pairs", len(pairs)); err != nil {
		return nil, err
	}
	ctx = parallel.Limit(ctx, s.opts.Workers)
	all := make([]Scores, len(pairs))
	// A few long pairs must still spread over the workers.
	block := min(128, 1+len(pairs)/(8*parallel.Workers(ctx, len(pairs))))
	err := parallel.Blocks(ctx, len(pairs), block, func(lo, hi int) error {
		values := make([]Score, (hi-lo)*metrics)
		w := s.workspace()
		w.ctx = ctx
		for i := lo; i < hi; i++ {
			if err := w.scorePair(&all[i], &pairs[i], values[:metrics:metrics]); err != nil {
				return fault.At(err, "pair %d", first+i)
			}
			values = values[metrics:]
		}
		w.release()
		progress.Add(hi - lo)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (w *workspace) scorePair(scores *Scores, p *Pair, values []Score) error {
	if len(p.References) == 0 {
		return errors.New("no references")
	}
	w.trim()
	w.readPair(p.Candidate, p.References)
	if w.err != nil {
		return w.err
	}
	if err := w.checkCost(); err != nil {
		return err
	}
	*scores = w.score(values)
	return w.err
}

// checkCost refuses the texts that were read if they would take too long.
func (w *workspace) checkCost() error {
	const maxSteps, surelyQuick = 2e10, 1 << 14
	candidate := w.candidate.bySentence()
	words := 0
	for r := range w.references {
		words += len(w.references[r].bySentence().tokens)
	}
	if max(words, len(candidate.tokens)) < surelyQuick {
		return nil
	}
	for _, m := range w.opts.Metrics {
		steps := 0.0
		for r := range w.references {
			steps += w.cost(m, candidate, w.references[r].bySentence())
		}
		if steps > maxSteps {
			return fmt.Errorf("%w: %v of %d words against %d would take %.2g steps and the limit is %.2g",
				ErrTooLarge, m, len(candidate.tokens), words, steps, maxSteps)
		}
	}
	return nil
}

// cost returns the steps that each metric's documentation states.
func (s *Scorer) cost(m Metric, candidate, reference *passage) float64 {
	c, r := float64(len(candidate.tokens)), float64(len(reference.tokens))
	switch {
	case m.kind == kindN:
		return c + r
	case m.kind == kindS, m.kind == kindSU:
		return (c + r) * min(float64(m.n)+1, c/2, r/2)
	case m.kind == kindW && s.opts.Mode == Perl:
		return 4 * c * r
	case m.kind == kindW:
		return c * r
	case s.bySentence(m):
		return 2 * c * (float64(len(reference.ends)) + r/stripSize)
	}
	return c * r / stripSize
}

// ScoreSeq is [Scorer.ScoreAll] for a stream of any length. It reads ahead by up
// to 1,024 pairs or 8 MB, in the caller's goroutine, and ends with the first
// error. The stream may reuse its slice of references; the scores are the
// caller's to keep.
func (s *Scorer) ScoreSeq(ctx context.Context, pairs iter.Seq[Pair]) iter.Seq2[Scores, error] {
	s = s.orDefault()
	return func(yield func(Scores, error) bool) {
		if pairs == nil {
			yield(Scores{}, errors.New("rouge: the sequence of pairs is nil"))
			return
		}
		done := 0
		for batch := range batches(ctx, pairs) {
			all, err := s.scoreBatch(ctx, batch, done, nil)
			if fault.Prefix("rouge", &err); err != nil {
				yield(Scores{}, err)
				return
			}
			for _, scores := range all {
				if !yield(scores, nil) {
					return
				}
			}
			done += len(batch)
		}
	}
}

// batches gathers pairs into one reused slice. The last batch may be empty.
func batches(ctx context.Context, pairs iter.Seq[Pair]) iter.Seq[[]Pair] {
	const maxPairs, maxBytes = 1024, 8 << 20
	return func(yield func([]Pair) bool) {
		var batch []Pair
		var references []string
		size := 0
		for p := range pairs {
			references = append(references, p.References...)
			p.References = references[len(references)-len(p.References):]
			batch, size = append(batch, p), size+p.size()
			if len(batch) == maxPairs || size >= maxBytes || ctx.Err() != nil {
				if !yield(batch) {
					return
				}
				batch, references, size = batch[:0], references[:0], 0
			}
		}
		yield(batch)
	}
}
