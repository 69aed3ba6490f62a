package mteval

import (
	"context"
	"math"
	"slices"
)

// The counts of BLEU are the candidate's n-grams of each order, the hits of each
// order, and the length of the reference that is nearest the candidate's.
const (
	bleuOrders = 4
	bleuCounts = 2*bleuOrders + 1
)

// bleuOf returns the geometric mean of the precisions, times the brevity
// penalty. The kth order that has no hits counts 1/2ᵏ of one, as in mteval.
func bleuOf(counts []float64) float64 {
	sizes, hits, referenceLength := counts[:bleuOrders], counts[bleuOrders:2*bleuOrders], counts[2*bleuOrders]
	if hits[0] == 0 || slices.Contains(sizes, 0) {
		return 0
	}
	product, smoothed := 1.0, 1.0
	for n, size := range sizes {
		if hits[n] > 0 {
			product *= hits[n] / size
		} else {
			smoothed /= 2
			product *= smoothed / size
		}
	}
	penalty := math.Exp(min(0, 1-referenceLength/sizes[0]))
	return 100 * penalty * math.Sqrt(math.Sqrt(product))
}

func (r *reader) countBLEU(ctx context.Context, counts []float64) error {
	var hits [bleuOrders]int
	words := r.candidate.bleuWords
	err := r.counter.Hits(ctx, hits[:], words, r.bleuWords...)
	for i := range hits {
		counts[i], counts[bleuOrders+i] = grams(words, i+1), float64(hits[i])
	}
	counts[2*bleuOrders] = float64(nearestLength(len(words), r.bleuWords))
	return err
}

// nearestLength prefers the shorter of two references that are as near.
func nearestLength(length int, references [][]uint32) int {
	distance := func(n int) int { return max(n-length, length-n) }
	nearest := len(references[0])
	for _, reference := range references[1:] {
		n := len(reference)
		if distance(n) < distance(nearest) || distance(n) == distance(nearest) && n < nearest {
			nearest = n
		}
	}
	return nearest
}
