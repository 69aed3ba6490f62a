package rouge

import (
	"fmt"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
)

// reserve polls the context, charges it for the texts read so far and for so many
// bytes of buffers, and reports whether the work may go on. The memory is reused
// from pair to pair, so only a new peak is charged.
func (w *workspace) reserve(buffers float64) bool {
	const termBytes = 32 // in masks and tally
	w.steps = 0
	if w.ctx == nil || w.err != nil {
		return w.err == nil
	}
	w.err = w.ctx.Err()
	dictionary := 2 * float64(w.dictionary.Footprint()) // It doubles as it grows.
	need := dictionary + termBytes*float64(w.dictionary.Terms.Len()) + w.textBytes + buffers
	if need > w.reserved && w.err == nil {
		w.err, w.reserved = memory.Charge(w.ctx, need-w.reserved, "texts of this length"), need
	}
	return w.err == nil
}

// checkCost refuses the texts that were read if they would take too long.
func (w *workspace) checkCost() error {
	const maxSteps = 2e10       // some tens of seconds
	const surelyQuick = 1 << 14 // words, with which no metric comes near that
	candidate := w.candidate.bySentence()
	words := 0
	for r := range w.references {
		words += len(w.references[r].bySentence().tokens)
	}
	if max(words, len(candidate.tokens)) < surelyQuick || !w.reserve(0) {
		return w.err
	}
	w.sizeTables()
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
func (w *workspace) cost(m Metric, candidate, reference *passage) float64 {
	c, r := float64(len(candidate.tokens)), float64(len(reference.tokens))
	switch {
	case m.kind == kindN:
		return c + r
	case m.kind == kindS, m.kind == kindSU:
		return (c + r) * min(float64(m.n)+1, float64(w.sharedTerms(candidate.tokens, reference.tokens)))
	case m.kind == kindW && w.opts.Mode == Perl:
		return 4 * c * r
	case m.kind == kindW:
		return c * r
	case w.bySentence(m):
		return 2 * c * (float64(len(reference.ends)) + r/stripSize)
	}
	return c*r/stripSize + c + r
}

// sharedTerms counts the distinct terms that a and b have in common.
func (w *workspace) sharedTerms(a, b []uint32) uint64 {
	for _, term := range a {
		w.tally[term] = 1
	}
	defer ngram.Forget(w.tally, a)
	return spend(w.tally, b, 1)
}
