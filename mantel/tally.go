package mantel

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/permsum"
)

// tie is the distance within which two statistics are equal: the square root
// of float64's epsilon.
const tie = 0x1p-26

// tally counts the permutations that are as extreme as the data.
type tally struct {
	Result
	round           []estimate // of the permutations at hand
	hits, stopAfter int
	permuted        welford
	samplesZ        bool // Z is wanted, and must come from the permuted values
}

// welford keeps a running mean and sum of centred squares.
type welford struct{ count, mean, squares float64 }

func (w *welford) add(v float64) {
	step := v - w.mean
	w.count++
	w.mean += step / w.count
	w.squares += step * (v - w.mean)
}

func (w *welford) deviation() float64 { return math.Sqrt(w.squares / max(1, w.count-1)) }

func clamp(r float64) float64 { return max(-1, min(1, r)) }

// margin is 0 or more if a permuted statistic is as extreme as the observed.
func (c *tally) margin(r float64) float64 {
	switch c.Alternative {
	case Greater:
		return r - c.R + tie
	case Less:
		return c.R - r + tie
	}
	return math.Abs(r) - math.Abs(c.R) + tie
}

// isDoubtful reports whether an estimate may lie on either side of the observed.
func (c *tally) isDoubtful(e estimate) bool { return math.Abs(c.margin(e.r)) <= e.slack }

// markDoubtful notes the estimates whose slack leaves their side in doubt, or would
// blur Z, as it does when an outlier takes up all 16 bits.
func (c *tally) markDoubtful(doubtful []bool) {
	blurs := math.Inf(1)
	if c.samplesZ {
		var spread welford
		for _, e := range c.round {
			spread.add(e.r)
		}
		blurs = spread.deviation() / 20 // The errors are then under 1% of it.
	}
	for k, e := range c.round {
		if e.slack > 0 && (c.isDoubtful(e) || e.slack > blurs) {
			doubtful[k] = true
		}
	}
}

// settle evaluates again, exactly, the permutations that any tally doubts.
func settle(ctx context.Context, tallies []*tally, perms permsum.Permutations, evaluate evaluator) error {
	marks := make([]bool, perms.Len())
	for _, c := range tallies {
		c.markDoubtful(marks)
	}
	var doubtful []int
	for k, marked := range marks {
		if marked {
			doubtful = append(doubtful, k)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	again, exact := permsum.NewPermutations(perms.N, len(doubtful)), make([]estimate, len(tallies)*len(doubtful))
	for i, k := range doubtful {
		order, _ := perms.At(k)
		again.Set(i, func(dst []int32) { copy(dst, order) })
	}
	err := evaluate(ctx, exact, again, true)
	for j, c := range tallies {
		for i, k := range doubtful {
			c.round[k] = exact[j*len(doubtful)+i]
		}
	}
	return err
}

// addRound counts the permutations at hand.
func (c *tally) addRound() {
	for _, e := range c.round {
		if math.IsNaN(e.r) || c.stopped() {
			continue
		}
		r := clamp(e.r)
		c.hits += one(c.margin(r) >= 0)
		c.Permutations++
		if c.samplesZ {
			c.permuted.add(r)
		}
		if c.Null != nil {
			c.Null = append(c.Null, r)
		}
	}
}

func (c *tally) stopped() bool { return c.stopAfter > 0 && c.hits == c.stopAfter }

func (c *tally) result() Result {
	c.P = float64(1+c.hits) / float64(1+c.Permutations)
	if c.stopped() {
		c.P = float64(c.hits) / float64(c.Permutations)
	}
	if deviation := c.permuted.deviation(); deviation > tie {
		c.Z = (c.R - c.permuted.mean) / deviation
	}
	return c.Result
}
