package summarize

import (
	"cmp"
	"context"
	"iter"
	"math"
	"reflect"
	"sync"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/topk"
)

// workspace holds what one goroutine reuses from text to text, so that a short
// text costs few allocations and each word is stemmed once.
//
// Work stops once the context is done or something fails. What the loops built
// is then incomplete, so each entry point ends by asking [workspace.err].
type workspace struct {
	ctx     context.Context
	budget  *memory.Budget
	failure error

	dictionaries map[termSettings]*dictionary
	batch        batch
	layout       layout.Document
	recurring    []recurringStats
	pairs        intern.Pairs
	document     Document // for a text that no caller gets to see

	floats    slab[float64]
	ints      slab[int32]
	items     slab[topk.Item]
	grams     slab[gramStats]
	sentences slab[inputs]
	terms     slab[termStats]
}

const (
	stepsPerCheck = 1024
	// maxReused is the length of the longest buffer that outlives a call.
	maxReused = 1 << 16
)

var workspaces = sync.Pool{New: func() any { return &workspace{dictionaries: map[termSettings]*dictionary{}} }}

// newWorkspace opens the memory budget of one text.
func newWorkspace(ctx context.Context) *workspace {
	w := workspaces.Get().(*workspace)
	w.ctx, w.budget = memory.Open(ctx)
	return w
}

// release voids the memory that w gave out, and returns w to the pool without
// the caller's text or the buffers of a very long one.
func (w *workspace) release() {
	d := &w.document
	clear(d.sentences)
	d.titles, d.reading = nil, reading{}
	w.layout.Reset()
	if max(cap(d.tokens), cap(d.sentences), cap(w.layout.Sentences), cap(w.pairs.Firsts)) > maxReused {
		w.document, w.layout, w.pairs = Document{}, layout.Document{}, intern.Pairs{}
	}
	w.floats.used, w.ints.used, w.items.used, w.grams.used, w.sentences.used, w.terms.used = 0, 0, 0, 0, 0, 0
	w.budget.Close()
	w.ctx, w.budget, w.failure = nil, nil, nil
	workspaces.Put(w)
}

func (w *workspace) err() error { return cmp.Or(w.failure, w.ctx.Err()) }

func (w *workspace) fail(err error) { w.failure = cmp.Or(w.failure, err) }

// charge reports whether work may go on with n more things of so many bytes.
func (w *workspace) charge(n, bytesEach int) bool {
	w.fail(memory.Charge(w.ctx, float64(n)*float64(bytesEach), "the text"))
	return w.err() == nil
}

// steps yields 0 to n−1, unless work stops.
func (w *workspace) steps(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if i%stepsPerCheck == 0 && w.err() != nil || !yield(i) {
				return
			}
		}
	}
}

// slab hands out slices of one reusable buffer.
type slab[T any] struct {
	buffer []T
	used   int
}

// take returns n zeros.
func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.buffer) {
		const maxBytes = 2 << 20
		most := maxBytes / int(reflect.TypeFor[T]().Size())
		if n > most/2 {
			return make([]T, n)
		}
		s.buffer, s.used = memory.Zeros[T](min(2*(len(s.buffer)+n), most)), 0
	}
	s.used += n
	taken := s.buffer[s.used-n : s.used : s.used]
	clear(taken)
	return taken
}

// emptied returns an empty slice with room for n, which is buffer if that will
// do. Unlike slices.Grow, it does not stall on touching a huge new one.
func emptied[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, 0, n)
	}
	return buffer[:0]
}

// logTable holds the logarithms of small counts, with 0 for that of 0.
type logTable [512]float64

var logarithms = sync.OnceValue(func() *logTable {
	table := new(logTable)
	for n := 2; n < len(table); n++ {
		table[n] = math.Log(float64(n))
	}
	return table
})

func (ln *logTable) of(n int32) float64 {
	if uint32(n) < uint32(len(ln)) {
		return ln[n]
	}
	return math.Log(float64(n))
}
