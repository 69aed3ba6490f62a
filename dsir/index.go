package dsir

import (
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
)

// unitIndex is the scaled counts, prepared for sums over a document's units.
type unitIndex struct {
	inverted *linalg.Inverted[float64]
	some     bool  // it holds only these
	units    []int // in order
}

// indexFor returns an index of all the units, or for the first few documents one
// of their own units alone. Both give the same sums.
func (p *Profiles) indexFor(ctx context.Context, docs csr.Matrix) (x unitIndex, err error) {
	rent, price := p.counts.Cols, p.counts.Len()
	for _, unit := range docs.Columns() {
		if rent += p.counts.Ptr[unit+1] - p.counts.Ptr[unit]; rent >= price {
			break
		}
	}
	if p.inverted.Pays(rent, price) {
		x.inverted, err = p.inverted.Get(ctx, func() (*linalg.Inverted[float64], error) {
			return invert(ctx, p.counts, p.scales)
		})
		return x, err
	}
	x.some, x.units = true, slices.Compact(slices.Sorted(slices.Values(docs.Columns())))
	scales := make([]float64, len(x.units))
	for k, unit := range x.units {
		scales[k] = p.scales[unit]
	}
	x.inverted, err = invert(ctx, p.counts.Select(x.units), scales)
	return x, err
}

func invert(ctx context.Context, counts csr.Matrix, scales []float64) (*linalg.Inverted[float64], error) {
	transposed, err := counts.Transposed(ctx)
	if err != nil {
		return nil, err
	}
	return linalg.InvertScaled[float64](ctx, transposed, scales)
}

// sum overwrites sums with the weighted sum of each document's scaled counts.
func (x unitIndex) sum(ctx context.Context, sums linalg.Dense, docs csr.Matrix) error {
	if x.some {
		docs = docs.Narrow(x.units)
	}
	return x.inverted.Inner(ctx, sums, docs)
}
