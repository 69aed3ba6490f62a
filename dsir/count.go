package dsir

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/token"
)

// span is the run of cells that one occurrence of a unit co-occurs with.
type span struct{ lo, hi uint32 }

// occurrences is the texts, arranged for counting one unit at a time.
type occurrences struct {
	cellOf []int32 // each unit's number as a context term, or other
	other  int32
	cells  []int32 // of the texts' terms, context after context
	starts []int   // of each unit's spans
	spans  []span
}

// count returns how often each unit occurs with each context term.
func (p *Profiles) count(ctx context.Context, texts []string) (csr.Matrix, error) {
	passages, err := p.passages(ctx, texts)
	if err != nil {
		return csr.Matrix{}, err
	}
	encoded, err := p.units.Encode(ctx, passages)
	if err != nil {
		return csr.Matrix{}, err
	}
	o, err := p.arrange(ctx, encoded)
	if err != nil {
		return csr.Matrix{}, err
	}
	return o.count(ctx)
}

// passages cuts the texts where a context cannot cross.
func (p *Profiles) passages(ctx context.Context, texts []string) ([]string, error) {
	if p.opts.Context != Sentence {
		return texts, nil
	}
	language, err := lang.Parse(p.model.Options().Language)
	if err != nil {
		return nil, err
	}
	const blockSize = 64
	blocks := make([][]string, len(texts)/blockSize+1)
	err = parallel.Blocks(ctx, len(texts), blockSize, func(lo, hi int) error {
		var sentences []layout.Span
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			if err := token.Check(texts[i]); err != nil {
				return fmt.Errorf("document %d: %w", i, err)
			}
			sentences = layout.Append(ctx, sentences[:0], texts[i], language)
			for _, s := range sentences {
				blocks[lo/blockSize] = append(blocks[lo/blockSize], texts[i][s.Start:s.End])
			}
		}
		return ctx.Err()
	})
	return slices.Concat(blocks...), err
}

// arrange lists the occurrences in passages, which it may reorder.
func (p *Profiles) arrange(ctx context.Context, passages [][]int) (*occurrences, error) {
	units := p.units.Vocabulary()
	o := &occurrences{other: int32(len(p.columns)), starts: make([]int, units.Len()+2)}
	o.cellOf = slices.Repeat([]int32{o.other}, units.Len())
	for j, column := range p.columns {
		if i, ok := units.Column(p.model.Vocabulary().Term(column)); ok {
			o.cellOf[i] = int32(j)
		}
	}

	const stride = 1024
	lastSeen, total := make([]int, units.Len()), 0
	for n, passage := range passages {
		if n%stride == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		kept := passage[:0]
		for _, i := range passage {
			if lastSeen[i] <= n || p.opts.Context == Window { // Other contexts count a term once.
				lastSeen[i], kept = n+1, append(kept, i)
				o.starts[i+2]++
			}
		}
		passages[n], total = kept, total+len(kept)
	}
	if total > math.MaxInt32 {
		return nil, fmt.Errorf("%w: %d terms in the texts, where the most is %d", ErrTooLarge, total, math.MaxInt32)
	}
	csr.Accumulate(o.starts)

	o.cells, o.spans = make([]int32, 0, total), make([]span, total)
	for n, passage := range passages {
		if n%stride == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		base, reach := len(o.cells), len(passage)
		if p.opts.Context == Window {
			reach = cmp.Or(p.opts.Window, defaultWindow)
		}
		for _, i := range passage {
			if o.cellOf[i] != o.other || p.opts.Context == Window { // Only a window needs the gaps.
				o.cells = append(o.cells, o.cellOf[i])
			}
		}
		for at, i := range passage {
			o.spans[o.starts[i+1]] = span{uint32(base + max(0, at-reach)), uint32(min(len(o.cells), base+at+reach+1))}
			o.starts[i+1]++ // a cursor, which ends where the next unit starts
		}
	}
	return o, nil
}

// tally is one goroutine's scratch for a unit's counts.
type tally struct {
	counts []int64 // by cell; zero between units
	found  []int   // has room for every cell, and one more
}

func (o *occurrences) count(ctx context.Context) (csr.Matrix, error) {
	const blockSize, pairBytes = 64, 2 * 16 // once in its block, once in the whole
	rows := csr.Matrix{Rows: len(o.cellOf), Cols: int(o.other), Ptr: make([]int, len(o.cellOf)+1)}
	idx, val := make([][]int, rows.Rows/blockSize+1), make([][]float64, rows.Rows/blockSize+1)
	var pairs atomic.Int64
	err := parallel.BlocksWith(ctx, rows.Rows, blockSize, func() *tally {
		return &tally{make([]int64, o.other+1), make([]int, o.other+2)}
	}, func(t *tally, lo, hi int) error {
		b := lo / blockSize
		for i := lo; i < hi; i++ {
			found, err := o.tally(ctx, t, i)
			if err != nil {
				return err
			}
			idx[b], val[b] = append(idx[b], found...), slices.Grow(val[b], len(found))
			for _, j := range found {
				val[b], t.counts[j] = append(val[b], float64(t.counts[j])), 0
			}
			rows.Ptr[i+1] = len(found)
		}
		return memory.Charge(ctx, pairBytes*float64(pairs.Add(int64(len(idx[b])))), "the co-occurrences of %d units with %d context terms", rows.Rows, rows.Cols)
	})
	if err != nil {
		return csr.Matrix{}, err
	}
	csr.Accumulate(rows.Ptr)
	if err := rows.Allocate(ctx); err != nil {
		return csr.Matrix{}, err
	}
	return rows, parallel.For(ctx, len(idx), func(b int) error {
		copy(rows.Idx[rows.Ptr[b*blockSize]:], idx[b])
		copy(rows.Val[rows.Ptr[b*blockSize]:], val[b])
		return nil
	})
}

// tally returns, in order, the context terms that occur with a unit, and leaves
// their counts in t.
func (o *occurrences) tally(ctx context.Context, t *tally, unit int) ([]int, error) {
	counts, found, n := t.counts, t.found, 0
	counts[o.other], counts[o.cellOf[unit]] = 1, 1 // so that neither is found
	for k, s := range o.spans[o.starts[unit]:o.starts[unit+1]] {
		if k%4096 == 4095 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, j := range o.cells[s.lo:s.hi] {
			found[n] = int(j)
			n -= int((counts[j] - 1) >> 63) // It stays if it is new, without a branch.
			counts[j]++
		}
	}
	counts[o.other], counts[o.cellOf[unit]] = 0, 0
	if n < len(counts)/32 {
		slices.Sort(found[:n])
		return found[:n], nil
	}
	n = 0
	for j, count := range counts {
		found[n] = j
		n -= int(-count >> 63)
	}
	return found[:n], nil
}
