package dsir

import (
	"context"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/vsm"
)

// Transform returns texts as the rows of a matrix with the model's vocabulary:
//
//	dⱼ = α·wⱼ + (1 − α)·Σᵢ wᵢ·cᵢⱼ
//
// Alpha is in [0, 1]. The rows are not scaled to unit length, centred profiles
// make some weights negative, and a text with no known term is a zero row.
// Below α = 1 a row takes 16 bytes for each context term.
func (p *Profiles) Transform(ctx context.Context, texts []string, alpha float64) (*vsm.Matrix, error) {
	matrices, err := p.Sweep(ctx, texts, []float64{alpha})
	if err != nil {
		return nil, err
	}
	return matrices[0], nil
}

// Sweep is [Profiles.Transform] for several values of α, in little more time
// than for one. Each further matrix takes half the memory of the first.
func (p *Profiles) Sweep(ctx context.Context, texts []string, alphas []float64) (docs []*vsm.Matrix, err error) {
	defer fault.Prefix("dsir", &err)
	if err := p.check(); err != nil {
		return nil, err
	}
	var hybrid []float64
	for _, alpha := range alphas {
		if !(alpha >= 0 && alpha <= 1) {
			return nil, fmt.Errorf("alpha is %v, want 0 to 1", alpha)
		}
		if alpha < 1 {
			hybrid = append(hybrid, alpha)
		}
	}
	ctx = parallel.Limit(ctx, p.opts.Workers)
	plain, err := p.model.Transform(ctx, texts)
	if err != nil {
		return nil, err
	}
	matrices := slices.Repeat([]*vsm.Matrix{plain}, len(alphas))
	if len(hybrid) == 0 {
		return matrices, nil
	}
	units := plain
	if p.units != p.model {
		if units, err = p.units.Transform(ctx, texts); err != nil {
			return nil, err
		}
	}
	mixed, err := p.mix(ctx, *csr.Of(plain), *csr.Of(units), hybrid)
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, len(alphas), func(k int) (err error) {
		if alphas[k] < 1 {
			matrices[k], err = vsm.FromCSR(mixed[slices.Index(hybrid, alphas[k])].CSR(), p.model.Vocabulary())
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return matrices, nil
}

// mix applies equation 2 to the documents' plain weights and those of their
// units. The results share their row offsets and columns.
func (p *Profiles) mix(ctx context.Context, plain, units csr.Matrix, alphas []float64) ([]csr.Matrix, error) {
	shape := csr.Matrix{Rows: plain.Rows, Cols: plain.Cols, Ptr: make([]int, plain.Rows+1)}
	size := (float64(plain.Rows)*float64(len(p.columns)) + float64(plain.Len())) * 8 * float64(1+len(alphas))
	if err := memory.Charge(ctx, size, "%d documents over %d context terms", plain.Rows, len(p.columns)); err != nil {
		return nil, err
	}
	inverted, err := p.inverted.Get(ctx, func() (*linalg.Inverted, error) { return linalg.Invert(ctx, p.counts.Transpose()) })
	if err != nil {
		return nil, err
	}
	const blockSize = 64
	err = parallel.Blocks(ctx, plain.Rows, blockSize, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			shape.Ptr[i+1] = p.rowLength(plain, units, i)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	csr.Accumulate(shape.Ptr)
	if err := shape.Allocate(ctx); err != nil {
		return nil, err
	}
	mixed := []csr.Matrix{shape}
	for range alphas[1:] {
		shape.Val = linalg.NewMatrix[float64](1, shape.Len()).Data
		mixed = append(mixed, shape)
	}

	serial := parallel.Limit(ctx, 1)
	return mixed, parallel.BlocksWith(ctx, plain.Rows, blockSize,
		func() linalg.Dense { return linalg.NewDense(min(blockSize, plain.Rows), len(p.columns)) },
		func(sums linalg.Dense, lo, hi int) error {
			scaled, totals := p.scaleWeights(units.Slice(lo, hi))
			if err := inverted.Inner(serial, sums.Slice(0, hi-lo), scaled); err != nil {
				return err
			}
			for i := lo; i < hi; i++ {
				if own, _ := units.Row(i); len(own) > 0 {
					linalg.Axpy(-totals[i-lo], p.background, sums.Row(i-lo))
					p.writeRow(mixed, alphas, plain, i, sums.Row(i-lo))
				} else {
					p.writeRow(mixed, alphas, plain, i, nil)
				}
			}
			return nil
		})
}

// rowLength counts the document's own terms and, if it has a unit, the context
// terms.
func (p *Profiles) rowLength(plain, units csr.Matrix, i int) int {
	own, _ := plain.Row(i)
	if units.Ptr[i] == units.Ptr[i+1] {
		return len(own)
	}
	n := len(p.columns)
	for _, j := range own {
		if _, isContext := slices.BinarySearch(p.columns, j); !isContext {
			n++
		}
	}
	return n
}

// scaleWeights returns wᵢ times the scale of unit i, so that a product with the
// counts sums the profiles, and each row's Σwᵢ over the units that have one.
func (p *Profiles) scaleWeights(units csr.Matrix) (csr.Matrix, []float64) {
	rows := make([]int, units.Rows)
	for i := range rows {
		rows[i] = i
	}
	scaled, totals := units.Select(rows), make([]float64, units.Rows)
	for i := range rows {
		own, weights := scaled.Row(i)
		for k, unit := range own {
			if p.scales[unit] > 0 {
				totals[i] += weights[k]
			}
			weights[k] *= p.scales[unit]
		}
	}
	return scaled, totals
}

// writeRow merges the document's own terms with the sums of its profiles, which
// are by context term, or nil.
func (p *Profiles) writeRow(mixed []csr.Matrix, alphas []float64, plain csr.Matrix, i int, sums []float64) {
	own, weights := plain.Row(i)
	contexts, start := p.columns[:len(sums)], mixed[0].Ptr[i]
	for _, m := range mixed {
		clear(m.Val[start:m.Ptr[i+1]])
	}
	for k := 0; k <= len(own); k++ {
		// Write the context terms up to own term k, and then add that.
		n, shared := len(contexts), false
		if k < len(own) {
			if n, shared = slices.BinarySearch(contexts, own[k]); shared {
				n++
			}
		}
		copy(mixed[0].Idx[start:], contexts[:n])
		for m, alpha := range alphas {
			linalg.Axpy(1-alpha, sums[:n], mixed[m].Val[start:])
		}
		if contexts, sums, start = contexts[n:], sums[n:], start+n; k == len(own) {
			return
		}
		if !shared {
			mixed[0].Idx[start] = own[k]
			start++
		}
		for m, alpha := range alphas {
			mixed[m].Val[start-1] += alpha * weights[k]
		}
	}
}
