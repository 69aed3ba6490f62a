package summarize

import "math"

// budget is the room left in a summary.
type budget struct{ sentences, words, cost int }

// budget returns the limits for d. Those of sentences and words are never more
// than it holds.
func (o *Options) budget(d *Document) budget {
	b := budget{d.Len(), d.words, math.MaxInt}
	if o.Sentences > 0 {
		b.sentences = min(b.sentences, o.Sentences)
	}
	if o.Ratio > 0 {
		const slack = 1e-9 // 0.29 × 100 is just under 29
		b.sentences = min(b.sentences, max(1, int(o.Ratio*float64(d.Len())+slack)))
	}
	if o.Words > 0 {
		b.words = min(b.words, o.Words)
	}
	if o.MaxCost > 0 {
		b.cost = o.MaxCost
	}
	return b
}

// cost returns what a sentence takes of MaxCost, or 0 if there is no such budget.
func (o *Options) cost(c Choice) int {
	switch {
	case o.Cost != nil:
		return o.Cost(c.String() + "\n")
	case o.MaxCost > 0:
		return len(c.String()) + 1
	}
	return 0
}
