package mantel

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/resample"
)

// The sums of a subsample are those of all pairs, less those of each object left
// out, plus those among such objects, which were taken away twice.

// pairSums holds the count of some pairs and the sums of their centred cells,
// squares and products. Unlike moments, they can be subtracted.
type pairSums struct{ count, x, y, xx, yy, xy float64 }

func (s *pairSums) addScaled(scale float64, o *pairSums) {
	s.count, s.x, s.y = s.count+scale*o.count, s.x+scale*o.x, s.y+scale*o.y
	s.xx, s.yy, s.xy = s.xx+scale*o.xx, s.yy+scale*o.yy, s.xy+scale*o.xy
}

// addPair adds the cells of objects i < j, on each side of the diagonal.
func (s *pairSums) addPair(x, y *matrix, i, j int) {
	for side := range sides(x, y) {
		if a, b := x.half(side)[i][j-i-1]-x.mean, y.half(side)[i][j-i-1]-y.mean; !math.IsNaN(a + b) {
			s.count, s.x, s.y = s.count+1, s.x+a, s.y+b
			s.xx, s.yy, s.xy = s.xx+a*a, s.yy+b*b, s.xy+a*b
		}
	}
}

// correlation is NaN if a side is constant but for the rounding of all.
func (s *pairSums) correlation(all *pairSums) float64 {
	xx, yy, xy := s.xx-s.x*s.x/s.count, s.yy-s.y*s.y/s.count, s.xy-s.x*s.y/s.count
	if s.count < 3 || xx <= collinear*all.xx || yy <= collinear*all.yy {
		return math.NaN()
	}
	return clamp(xy / math.Sqrt(xx) / math.Sqrt(yy))
}

// sumByObject returns the sums of the pairs that each object is in.
func sumByObject(ctx context.Context, x, y *matrix) ([]pairSums, error) {
	sums := make([]pairSums, x.n)
	return sums, parallel.Blocks(ctx, x.n, permsum.RowsPerStep(x.n), func(lo, hi int) error {
		// Both loops read the triangles along their rows.
		for i := range hi {
			for j := max(lo, i+1); j < hi; j++ {
				sums[j].addPair(x, y, i, j)
			}
		}
		for i := lo; i < hi; i++ {
			for j := i + 1; j < x.n; j++ {
				sums[i].addPair(x, y, i, j)
			}
		}
		return nil
	})
}

// subsample returns the sorted r of those of count subsamples that have one.
func subsample(ctx context.Context, x, y *matrix, count int, keep float64, seed uint64) ([]float64, error) {
	const objectsPerStep = 1024
	rs, err := memory.Make[float64](ctx, count, "the subsamples")
	if err != nil {
		return nil, err
	}
	byObject, err := sumByObject(ctx, x, y)
	if err != nil {
		return nil, err
	}
	var all pairSums
	for i := range byObject {
		all.addScaled(0.5, &byObject[i])
	}
	newList := func() []int { return make([]int, 0, x.n) }
	err = parallel.BlocksWith(ctx, count, 1+objectsPerStep/x.n, newList, func(out []int, lo, hi int) error {
		for k := lo; k < hi; k++ {
			out = leftOut(out[:0], x.n, keep, new(generator(seed, k)))
			sums := all
			for a := 0; a < len(out) && ctx.Err() == nil; a++ {
				sums.addScaled(-1, &byObject[out[a]])
				for _, j := range out[a+1:] {
					sums.addPair(x, y, out[a], j)
				}
			}
			rs[k] = sums.correlation(&all)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	if rs = slices.DeleteFunc(rs, math.IsNaN); 2*len(rs) < count {
		return nil, fmt.Errorf("only %d of %d subsamples have a correlation", len(rs), count)
	}
	return rs, resample.Sort(ctx, rs)
}

// leftOut appends the objects that a subsample does not keep.
func leftOut(out []int, n int, keep float64, source *rand.PCG) []int {
	limit := uint64(keep * (1 << 63))
	for i := range n {
		if source.Uint64()>>1 >= limit {
			out = append(out, i)
		}
	}
	return out
}
