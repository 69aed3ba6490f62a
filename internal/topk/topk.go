// Package topk keeps the k best of a stream of scores.
package topk

import (
	"cmp"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/scalar"
)

// Item is a scored index. Public result types with the same fields convert
// from it.
type Item struct {
	Index int
	Score float64
}

// before orders by falling score, and equal scores by rising index.
func (a Item) before(b Item) bool {
	return a.Score > b.Score || a.Score == b.Score && a.Index < b.Index
}

// Compare orders items best first, for sorting.
func Compare(a, b Item) int {
	switch {
	case a.before(b):
		return -1
	case b.before(a):
		return 1
	}
	return 0
}

// Heap holds the best items pushed so far. The outcome does not depend on the
// order of the pushes. Call Reset before use.
type Heap struct {
	// Tie, if not nil, orders the indexes of equal scores. Reset removes it.
	Tie func(a, b int) int

	items []Item // once there are k, a heap with the worst first
	k     int
	floor float64
}

// Reset empties the heap and sets how many items it keeps. Memory grows with
// the items kept, not with k.
func (h *Heap) Reset(k int) { h.ResetWith(k, nil) }

// ResetWith is Reset for a heap that breaks ties its own way.
func (h *Heap) ResetWith(k int, tie func(a, b int) int) {
	h.items, h.k, h.floor, h.Tie = h.items[:0], k, math.Inf(-1), tie
	if k <= 0 {
		h.floor = math.Inf(1)
	}
}

// Floor returns the score below which Push does nothing.
func (h *Heap) Floor() float64 { return h.floor }

// Push offers an item.
func (h *Heap) Push(index int, score float64) {
	if score >= h.floor {
		h.insert(Item{index, score})
	}
}

func (h *Heap) before(a, b Item) bool {
	if a.Score != b.Score {
		return a.Score > b.Score
	}
	return h.breakTie(a, b) < 0
}

func (h *Heap) breakTie(a, b Item) int {
	if h.Tie != nil {
		return h.Tie(a.Index, b.Index)
	}
	return cmp.Compare(a.Index, b.Index)
}

func (h *Heap) insert(item Item) {
	switch {
	case len(h.items) < h.k:
		if h.items = append(h.items, item); len(h.items) < h.k {
			return
		}
		for i := h.k/2 - 1; i >= 0; i-- {
			h.sink(i, h.items[i])
		}
	case h.k > 0 && h.before(item, h.items[0]):
		h.sink(0, item)
	default:
		return
	}
	h.floor = h.items[0].Score
}

// sink puts an item at place i of a full heap, or below it while a child is worse.
func (h *Heap) sink(i int, item Item) {
	items := h.items
	for child := 2*i + 1; child < len(items); i, child = child, 2*child+1 {
		left, right := items[child], items[min(child+1, len(items)-1)]
		if left.Score != right.Score {
			child += scalar.OneIf[int](left.Score > right.Score) // A branch would go either way.
		} else if child+1 < len(items) && h.breakTie(left, right) < 0 {
			child++
		}
		if !h.before(item, items[child]) {
			break
		}
		items[i] = items[child]
	}
	items[i] = item
}

// Items returns the items in no order. The slice is the heap's own.
func (h *Heap) Items() []Item { return h.items }

// Sorted returns the items, best first. The slice is the heap's own, and the
// heap must be Reset before the next Push.
func (h *Heap) Sorted() []Item {
	slices.SortFunc(h.items, func(a, b Item) int {
		if a.Score == b.Score {
			return h.breakTie(a, b)
		}
		return Compare(a, b)
	})
	return h.items
}
