package dsir

// Counting goes one unit at a time, so that it needs no table of pairs. The texts
// become one array of context terms, and each occurrence of a unit the span of
// that array which it co-occurs with. A unit's row is the tally of its spans.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/token"
	"github.com/lexspace/lexspace/vsm"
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
	o, err := p.arrange(ctx, texts)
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
			if at := token.InvalidAt(texts[i]); at >= 0 {
				return fmt.Errorf("document %d: %w", i, &vsm.EncodingError{Index: i, Offset: at})
			}
			sentences = layout.Append(ctx, sentences[:0], texts[i], language)
			for _, s := range sentences {
				blocks[lo/blockSize] = append(blocks[lo/blockSize], texts[i][s.Start:s.End])
			}
		}
		const sentenceBytes = 2 * 16 // a string, in its block and in the whole
		bytes := sentenceBytes * float64(len(blocks[lo/blockSize]))
		return cmp.Or(ctx.Err(), memory.Charge(ctx, bytes, "the sentences of %d texts", len(texts)))
	})
	return slices.Concat(blocks...), err
}

// arrange lists the occurrences in texts.
func (p *Profiles) arrange(ctx context.Context, texts []string) (*occurrences, error) {
	texts, err := p.passages(ctx, texts)
	if err != nil {
		return nil, err
	}
	passages, err := p.units.Encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	units := p.units.Vocabulary()
	o := &occurrences{other: int32(len(p.columns)), starts: make([]int, units.Len()+2)}
	o.cellOf = slices.Repeat([]int32{o.other}, units.Len())
	for j, column := range p.columns {
		if i, ok := units.Column(p.model.Vocabulary().Term(column)); ok {
			o.cellOf[i] = int32(j)
		}
	}

	const stride = 1024 // passages between checks of the context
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
	const occurrenceBytes = 4 + 8 // a cell and a span
	if err := memory.Charge(ctx, occurrenceBytes*float64(total), "the %d terms of the texts", total); err != nil {
		return nil, err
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
			lo, hi := base+max(0, at-reach), min(len(o.cells), base+at+reach+1)
			o.spans[o.starts[i+1]] = span{uint32(lo), uint32(hi)}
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
	newTally := func() *tally { return &tally{make([]int64, o.other+1), make([]int, o.other+2)} }
	return csr.Build(ctx, len(o.cellOf), int(o.other), newTally, func(t *tally, unit int, row *csr.Builder) error {
		found, err := o.tally(ctx, t, unit)
		for _, j := range found {
			row.Add(j, float64(t.counts[j]))
			t.counts[j] = 0
		}
		return err
	})
}

// tally returns, in order, the context terms that occur with a unit, and leaves
// their counts in t.
func (o *occurrences) tally(ctx context.Context, t *tally, unit int) ([]int, error) {
	const stride = 4096 // spans between checks of the context
	counts, found, n := t.counts, t.found, 0
	counts[o.other], counts[o.cellOf[unit]] = 1, 1 // so that neither is found
	for spans := range slices.Chunk(o.spans[o.starts[unit]:o.starts[unit+1]], stride) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, s := range spans {
			for _, j := range o.cells[s.lo:s.hi] {
				found[n] = int(j)
				n += scalar.OneIf[int](counts[j] == 0)
				counts[j]++
			}
		}
	}
	counts[o.other], counts[o.cellOf[unit]] = 0, 0
	const sortCost = 32 // of sorting a term, in counts passed over
	if n < len(counts)/sortCost {
		slices.Sort(found[:n])
		return found[:n], nil
	}
	n = 0
	for j, count := range counts {
		found[n] = j
		n += scalar.OneIf[int](count != 0)
	}
	return found[:n], nil
}
