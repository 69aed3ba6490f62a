package dsir

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// ExpandOptions say how much a document borrows. The zero value is the
// recommended setting.
type ExpandOptions struct {
	// Neighbors is how many documents, at most 100, each borrows from. Zero means
	// 20.
	Neighbors int
	// Mix is λ, the share of a document's counts that is borrowed, below 1. Zero
	// means 0.5.
	Mix float64
	// Terms is the most terms that a document gains. Zero means as many as it
	// has, up to 50, so that the matrix at most doubles.
	Terms int
	// Workers is the most goroutines to use. Zero means GOMAXPROCS. It changes no
	// result.
	Workers int
}

const (
	defaultNeighbors, maxNeighbors = 20, 100
	defaultTerms                   = 50
	defaultMix                     = 0.5
	// maxGained is the most that a gained term counts, beside one that the document
	// has. Without it, a close neighbour would outrank the document with the word.
	maxGained = 0.75
)

func (o ExpandOptions) check() error {
	switch {
	case o.Neighbors < 0 || o.Neighbors > maxNeighbors:
		return fmt.Errorf("ExpandOptions.Neighbors is %d, want 0 to %d", o.Neighbors, maxNeighbors)
	case !(o.Mix >= 0 && o.Mix < 1):
		return fmt.Errorf("ExpandOptions.Mix is %v, want 0 or more and below 1", o.Mix)
	}
	return cmp.Or(fault.NotNegative("ExpandOptions.Terms", o.Terms),
		fault.NotNegative("ExpandOptions.Workers", o.Workers))
}

// Expand returns texts as sparse rows that also hold the terms of the documents
// most like them, so that a search finds a document by words that it lacks. Search
// them with a [vsm.Index] and the model's own Transform of the queries. The model
// is best fitted on the same texts, with [vsm.BM25].
//
// A document of n terms gets the counts
//
//	tf′ = (1 − λ)·tf + λ·n·Σ sₖ·tfₖ/nₖ
//
// over its neighbours k, whose weights sₖ go with their squared cosines and sum to
// 1. Of the terms that are new to it, it keeps those with the greatest tf′·idf, and
// none counts for more than ¾ of an occurrence of its own. The counts are scaled back
// to a sum of n, and weighed by [vsm.Model.Weigh]. A document with no neighbour
// stays as it is.
//
// The neighbours are approximate: they are sought among the documents that weigh
// a document's heaviest terms most. So time is linear in the texts. Memory peaks at
// about 100 bytes for each distinct term of each text, which is 8 GB for a million
// texts of 100 words. Past the limit on memory, expand the texts in parts and join
// them with [vsm.Stack]: neighbours are then sought within each part.
func Expand(ctx context.Context, model *vsm.Model, texts []string, opts ExpandOptions) (docs *vsm.Matrix, err error) {
	defer fault.Prefix("dsir", &err)
	if err := opts.check(); err != nil {
		return nil, err
	}
	opts.Neighbors, opts.Mix = cmp.Or(opts.Neighbors, defaultNeighbors), cmp.Or(opts.Mix, defaultMix)
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	counts, err := model.Count(ctx, texts)
	if err != nil {
		return nil, err
	}
	expanded, err := expandCounts(ctx, model, *csr.Of(counts), opts)
	if err != nil {
		return nil, err
	}
	*csr.Of(counts) = expanded
	if err := memory.Charge(ctx, csr.CellBytes*float64(expanded.Len()), "the expanded documents"); err != nil {
		return nil, err
	}
	return model.Weigh(ctx, counts)
}

// expandCounts returns the counts that Expand describes.
func expandCounts(ctx context.Context, model *vsm.Model, counts csr.Matrix, opts ExpandOptions) (csr.Matrix, error) {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	index, err := newNeighborIndex(ctx, model, counts)
	if err != nil {
		return csr.Matrix{}, err
	}
	ctx, err = parallel.LimitScratch(ctx, 4*float64(counts.Rows)+20*float64(counts.Cols), "the neighbours' terms")
	if err != nil {
		return csr.Matrix{}, err
	}
	newExpander := func() *expander {
		return &expander{ExpandOptions: opts, finder: index.newFinder(),
			borrowed: memory.Zeros[float64](counts.Cols), offered: make([]int, counts.Cols+1)}
	}
	return csr.Build(ctx, counts.Rows, counts.Cols, newExpander, func(e *expander, i int, row *csr.Builder) error {
		e.expand(i, row)
		return nil
	})
}

// expander is one goroutine's means of expanding a document.
type expander struct {
	ExpandOptions
	*finder
	borrowed []float64 // Σ sₖ·tfₖ/nₖ by column; zero between documents
	offered  []int     // the columns that have some; has room for all, and one more
	best     topk.Heap
	own      []float64 // the new counts of the terms that the document has
	gained   []int     // the columns of those that it gains
}

func (e *expander) expand(i int, row *csr.Builder) {
	own, counts := e.counts.Row(i)
	length := floats.Sum(counts)
	e.borrow(e.find(i, e.Neighbors), e.Mix*length)
	// The document's own terms are out of the choice.
	e.own = e.own[:0]
	for k, j := range own {
		e.own, e.borrowed[j] = append(e.own, (1-e.Mix)*counts[k]+e.borrowed[j]), 0
	}
	e.best.Reset(cmp.Or(e.Terms, min(len(own), defaultTerms)))
	for _, j := range e.offered {
		if score := e.borrowed[j] * e.idf[j]; score >= e.best.Floor() && score > 0 {
			e.best.Push(j, score)
		}
	}
	total, gained := floats.Sum(e.own), e.gained[:0]
	for _, item := range e.best.Items() {
		e.borrowed[item.Index] = min(e.borrowed[item.Index], maxGained*(1-e.Mix))
		total, gained = total+e.borrowed[item.Index], append(gained, item.Index)
	}
	slices.Sort(gained)
	e.gained = gained

	for k := 0; k < len(own) || len(gained) > 0; {
		if k == len(own) || len(gained) > 0 && gained[0] < own[k] {
			row.Add(gained[0], e.borrowed[gained[0]]*length/total)
			gained = gained[1:]
		} else {
			row.Add(own[k], e.own[k]*length/total)
			k++
		}
	}
	for _, j := range e.offered {
		e.borrowed[j] = 0
	}
}

// borrow shares so many occurrences among the terms of the neighbours.
func (e *expander) borrow(neighbors []topk.Item, occurrences float64) {
	var squares float64
	for _, neighbor := range neighbors {
		squares += neighbor.Score * neighbor.Score
	}
	offered, borrowed := e.offered[:cap(e.offered)], e.borrowed
	n := 0
	for _, neighbor := range neighbors {
		each := occurrences * neighbor.Score * neighbor.Score / squares / e.lengths[neighbor.Index]
		if each == 0 {
			continue
		}
		columns, counts := e.counts.Row(neighbor.Index)
		for k, j := range columns {
			offered[n] = j
			n += scalar.OneIf[int](borrowed[j] == 0)
			borrowed[j] += each * counts[k]
		}
	}
	e.offered = offered[:n]
}
