package summarize

import (
	"context"
	"iter"
	"math"
	"sync"

	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/topk"
)

// workspace holds what one goroutine reuses from text to text, so that a short
// text costs few allocations and each word is stemmed once.
type workspace struct {
	ctx context.Context

	dictionaries map[*lang.Language]*dictionary
	spans        []layout.Span
	hashes       map[uint64]int32
	document     Document // for a text that no caller gets to see

	floats slab[float64]
	ints   slab[int32]
	items  slab[topk.Item]
	grams  slab[gram]
	traits slab[trait]
	words  slab[word]
	batch  batch
}

var workspaces = sync.Pool{New: func() any {
	return &workspace{dictionaries: map[*lang.Language]*dictionary{}, hashes: map[uint64]int32{}}
}}

func newWorkspace(ctx context.Context) *workspace {
	w := workspaces.Get().(*workspace)
	w.ctx = ctx
	return w
}

// release voids the memory that w gave out, and returns w to the pool without
// the caller's text or the buffers of a very long one.
func (w *workspace) release() {
	clear(w.document.sentences)
	w.document.titles = nil
	if max(cap(w.document.tokens), cap(w.document.sentences)) > maxReused {
		w.document = Document{}
	}
	if cap(w.spans) > maxReused {
		w.spans = nil
	}
	w.floats.used, w.ints.used, w.items.used, w.grams.used, w.traits.used, w.words.used = 0, 0, 0, 0, 0, 0
	w.ctx = nil
	workspaces.Put(w)
}

// steps yields 0 to n−1, but stops early once the context is done. What the
// loop built is then incomplete, so each entry point ends with a look at the
// context.
func (w *workspace) steps(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if i%stepsPerLook == 0 && w.ctx.Err() != nil || !yield(i) {
				return
			}
		}
	}
}

const (
	stepsPerLook = 1024
	// maxReused is the length of the longest buffer that outlives a call.
	maxReused = 1 << 16
)

// slab hands out slices of one reusable buffer.
type slab[T any] struct {
	buffer []T
	used   int
}

// take returns n zeros.
func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.buffer) {
		if n > maxReused {
			return make([]T, n)
		}
		s.buffer, s.used = make([]T, min(2*(len(s.buffer)+n), 2*maxReused)), 0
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

// oneIf turns a truth value into a number without a branch.
func oneIf[T int | int32 | uint32](b bool) T {
	var n T
	if b {
		n = 1
	}
	return n
}
