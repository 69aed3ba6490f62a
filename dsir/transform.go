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
//
// The matrix has the model's scoring, so scores are continuous in α. With
// [vsm.BM25] a row that serves as a query has its counts for w, which take 4
// bytes more. For retrieval, [Expand] is both smaller and better.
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
	for _, alpha := range alphas {
		if !(alpha >= 0 && alpha <= 1) {
			return nil, fmt.Errorf("alpha is %v, want 0 to 1", alpha)
		}
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, p.opts.Workers))
	defer budget.Close()
	plain, err := p.model.Transform(ctx, texts)
	if err != nil {
		return nil, err
	}
	docs = slices.Repeat([]*vsm.Matrix{plain}, len(alphas))
	hybrid := slices.DeleteFunc(slices.Clone(alphas), func(alpha float64) bool { return alpha == 1 })
	if len(hybrid) == 0 {
		return docs, nil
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
	for k, alpha := range alphas {
		if alpha < 1 {
			docs[k], mixed = withRows(plain, mixed[0]), mixed[1:]
		}
	}
	return docs, nil
}

// mix applies equation 2 to the documents' plain weights and those of their
// units. The results share their row offsets and columns.
func (p *Profiles) mix(ctx context.Context, plain, units csr.Matrix, alphas []float64) ([]csr.Matrix, error) {
	const blockSize = 64 // rows whose sums stay in the cache until they are written
	shape := csr.Matrix{Rows: plain.Rows, Cols: plain.Cols, Ptr: make([]int, plain.Rows+1)}
	err := parallel.Blocks(ctx, plain.Rows, blockSize, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			shape.Ptr[i+1] = p.rowLength(plain, units, i)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var cells float64 // An int of 32 bits could overflow.
	for _, n := range shape.Ptr {
		cells += float64(n)
	}
	valueBytes := 8.0
	if plain.Query != nil {
		valueBytes += 4
	}
	bytes := cells*(8+valueBytes*float64(len(alphas))) + csr.CellBytes*float64(plain.Len())
	if err := memory.Charge(ctx, bytes, "%d documents over %d context terms", plain.Rows, len(p.columns)); err != nil {
		return nil, err
	}
	index, err := p.indexFor(ctx, units)
	if err != nil {
		return nil, err
	}
	csr.Accumulate(shape.Ptr)
	shape.Idx = make([]int, shape.Len())
	mixed := slices.Repeat([]csr.Matrix{shape}, len(alphas))
	for k := range mixed {
		mixed[k].Val = make([]float64, shape.Len())
		if plain.Query != nil {
			mixed[k].Query = make([]float32, shape.Len())
		}
	}

	alone := parallel.Limit(ctx, 1)
	newSums := func() linalg.Dense { return linalg.NewDense(min(blockSize, plain.Rows), len(p.columns)) }
	// apply writes some rows for each α, and calls done after each, if it is not nil.
	apply := func(sums linalg.Dense, plain, units csr.Matrix, lo int, done func(m csr.Matrix, i int)) error {
		if err := index.sum(alone, sums.Slice(0, units.Rows), units); err != nil {
			return err
		}
		for i := range units.Rows {
			profile := p.center(sums.Row(i), units, i)
			for k, alpha := range alphas {
				p.writeRow(mixed[k].Slice(lo, lo+units.Rows), plain, i, alpha, profile)
				if done != nil {
					done(mixed[k], lo+i)
				}
			}
		}
		return nil
	}
	return mixed, parallel.BlocksWith(ctx, plain.Rows, blockSize, newSums, func(sums linalg.Dense, lo, hi int) error {
		plain, units := plain.Slice(lo, hi), units.Slice(lo, hi)
		if plain.Query != nil { // These pass through the values, which are then written again.
			if err := apply(sums, asQueries(plain), asQueries(units), lo, keepAsQuery); err != nil {
				return err
			}
		}
		return apply(sums, plain, units, lo, nil)
	})
}

// asQueries returns the weights that rows have as queries.
func asQueries(rows csr.Matrix) csr.Matrix {
	first := rows.Ptr[0]
	queries := csr.Matrix{Rows: rows.Rows, Cols: rows.Cols, Idx: rows.Columns(), Val: make([]float64, rows.Len())}
	for _, offset := range rows.Ptr {
		queries.Ptr = append(queries.Ptr, offset-first)
	}
	for k := range queries.Val {
		queries.Val[k] = float64(rows.Query[first+k])
	}
	return queries
}

// keepAsQuery makes the values of row i its weights as a query.
func keepAsQuery(m csr.Matrix, i int) {
	for k := m.Ptr[i]; k < m.Ptr[i+1]; k++ {
		m.Query[k] = float32(m.Val[k])
	}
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

// center takes the background from the sum of document i's scaled counts, once
// for the weight of each unit that has a profile. It returns Σwᵢ·cᵢⱼ by context
// term, or nil if the document has no unit.
func (p *Profiles) center(sums []float64, units csr.Matrix, i int) []float64 {
	own, weights := units.Row(i)
	if len(own) == 0 {
		return nil
	}
	var total float64
	for k, unit := range own {
		if p.scales[unit] > 0 {
			total += weights[k]
		}
	}
	linalg.Axpy(-total, p.background, sums)
	return sums
}

// writeRow merges the own terms of document i with its profile.
func (p *Profiles) writeRow(mixed, plain csr.Matrix, i int, alpha float64, profile []float64) {
	columns, values := mixed.Row(i)
	memory.Touch(values)
	clear(values)
	contexts, end := p.columns[:len(profile)], 0
	writeContexts := func(n int) {
		copy(columns[end:], contexts[:n])
		linalg.Axpy(1-alpha, profile[:n], values[end:])
		contexts, profile, end = contexts[n:], profile[n:], end+n
	}
	own, weights := plain.Row(i)
	for k, j := range own {
		if before, isContext := slices.BinarySearch(contexts, j); isContext {
			writeContexts(before + 1)
		} else {
			writeContexts(before)
			columns[end] = j
			end++
		}
		values[end-1] += alpha * weights[k]
	}
	writeContexts(len(contexts))
}
