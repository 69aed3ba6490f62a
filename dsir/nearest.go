package dsir

// Expansion needs each document's nearest others, and an exact search for them
// all is quadratic. This one does a bounded amount of work for each document.
//
//  1. Keep for each term only the documents in which it weighs most: its champion
//     list (Manning, Raghavan and Schütze 2008, section 7.1.3).
//  2. Sum the products along the lists of a document's heaviest terms, until so
//     many postings have been read.
//  3. Compute the whole cosine for the best of those sums.

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// On collections of 1,400 to 11,000 documents, retrieval was no better with an exact
// search, and no worse with 50 champions and 300 postings.
const (
	maxChampions   = 500
	maxPostings    = 2000
	candidatesEach = 2 // for each neighbour wanted
)

// neighborIndex holds documents with the weights (1 + ln tf)·idf, at unit length.
type neighborIndex struct {
	counts    csr.Matrix
	lengths   []float64   // the sum of each row
	idf       []float64   // ln((N + 1)/df), which is never zero
	cells     []posting   // parallel to the counts
	champions [][]posting // by column, in order of the documents
}

// posting is a weight with its column or its document.
type posting struct {
	id     int32
	weight float32
}

func newNeighborIndex(ctx context.Context, model *vsm.Model, counts csr.Matrix) (*neighborIndex, error) {
	const postingBytes, columnBytes = 8, 40
	bytes := (csr.CellBytes+2*postingBytes)*float64(counts.Len()) + columnBytes*float64(counts.Cols)
	if err := memory.Charge(ctx, bytes, "an index of %d documents", counts.Rows); err != nil {
		return nil, err
	}
	x := &neighborIndex{counts: counts, idf: make([]float64, counts.Cols), cells: make([]posting, counts.Len()),
		lengths: make([]float64, counts.Rows)}
	for j := range x.idf {
		x.idf[j] = math.Log(float64(model.Documents()+1) / float64(max(model.DF(j), 1)))
	}
	const blockSize = 256
	err := parallel.Blocks(ctx, counts.Rows, blockSize, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			x.weigh(i)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := x.invert(ctx); err != nil {
		return nil, err
	}
	return x, parallel.BlocksWith(ctx, counts.Cols, blockSize, func() *topk.Heap { return new(topk.Heap) },
		func(best *topk.Heap, lo, hi int) error {
			for j := lo; j < hi; j++ {
				x.champions[j] = heaviest(x.champions[j], best)
			}
			return nil
		})
}

func (x *neighborIndex) row(i int) []posting { return x.cells[x.counts.Ptr[i]:x.counts.Ptr[i+1]] }

// weigh sets the cells of document i.
func (x *neighborIndex) weigh(i int) {
	columns, counts := x.counts.Row(i)
	row, squares := x.row(i), 0.0
	for k, j := range columns {
		weight := x.idf[j]
		if counts[k] > 1 {
			weight *= 1 + math.Log(counts[k])
		}
		row[k] = posting{int32(j), float32(weight)}
		squares += weight * weight
		x.lengths[i] += counts[k]
	}
	scale := float32(1 / math.Sqrt(squares))
	for k := range row {
		row[k].weight *= scale
	}
}

// invert lists all the documents of each term.
func (x *neighborIndex) invert(ctx context.Context) error {
	starts := make([]int, x.counts.Cols+2)
	for i := 0; i < x.counts.Rows && ctx.Err() == nil; i++ {
		for _, cell := range x.row(i) {
			starts[cell.id+2]++
		}
	}
	csr.Accumulate(starts)
	all := make([]posting, len(x.cells))
	for i := 0; i < x.counts.Rows && ctx.Err() == nil; i++ {
		for _, cell := range x.row(i) {
			all[starts[cell.id+1]] = posting{int32(i), cell.weight}
			starts[cell.id+1]++ // a cursor, which ends where the next term starts
		}
	}
	x.champions = make([][]posting, x.counts.Cols)
	for j := range x.champions {
		x.champions[j] = all[starts[j]:starts[j+1]]
	}
	return ctx.Err()
}

// heaviest cuts a term's postings to its champions.
func heaviest(postings []posting, best *topk.Heap) []posting {
	if len(postings) <= maxChampions {
		return postings
	}
	best.Reset(maxChampions)
	for _, p := range postings {
		best.Push(int(p.id), float64(p.weight))
	}
	postings = postings[:0]
	for _, item := range best.Items() {
		postings = append(postings, posting{int32(item.Index), float32(item.Score)})
	}
	slices.SortFunc(postings, func(a, b posting) int { return int(a.id - b.id) })
	return postings
}

// finder is one goroutine's means of finding neighbours.
type finder struct {
	*neighborIndex
	sums                []float32 // by document; zero between calls
	dense               []float32 // the document by column; likewise
	order               []uint64  // of its terms
	candidates, nearest topk.Heap
}

func (x *neighborIndex) newFinder() *finder {
	return &finder{neighborIndex: x,
		sums: memory.Zeros[float32](x.counts.Rows), dense: memory.Zeros[float32](x.counts.Cols)}
}

// find returns up to k other documents with their cosines, best first. The result
// holds until the next call.
func (f *finder) find(i, k int) []topk.Item {
	f.order = f.order[:0]
	for _, cell := range f.row(i) {
		f.dense[cell.id] = cell.weight
		// The bits of positive floats are in their order.
		f.order = append(f.order, uint64(^math.Float32bits(cell.weight))<<32|uint64(cell.id))
	}
	slices.Sort(f.order)
	sums, used := f.sums, 0
	for read := 0; used < len(f.order) && read < maxPostings; used++ {
		j := uint32(f.order[used])
		weight := f.dense[j]
		for _, p := range f.champions[j] {
			sums[p.id] += weight * p.weight
		}
		read += len(f.champions[j])
	}
	sums[i] = 0
	f.candidates.Reset(candidatesEach * k)
	floor := float32(math.SmallestNonzeroFloat32)
	for _, key := range f.order[:used] {
		for _, p := range f.champions[uint32(key)] {
			if sums[p.id] >= floor {
				f.candidates.Push(int(p.id), float64(sums[p.id]))
				floor = max(floor, float32(f.candidates.Floor()))
			}
			sums[p.id] = 0
		}
	}
	f.nearest.Reset(k)
	for _, candidate := range f.candidates.Items() {
		var cosine float32
		for _, cell := range f.row(candidate.Index) {
			cosine += cell.weight * f.dense[cell.id]
		}
		f.nearest.Push(candidate.Index, float64(cosine))
	}
	for _, cell := range f.row(i) {
		f.dense[cell.id] = 0
	}
	return f.nearest.Sorted()
}
