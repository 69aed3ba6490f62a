package rouge

import (
	"math/bits"

	"github.com/lexspace/lexspace/internal/memory"
)

// rewindSpare is how many elements rewind may keep to save time.
const rewindSpare = 1 << 18

// rewind visits the states before steps n-1, n-2, … 0 of a computation that can
// only run forwards, from a zero state of the given width. Walking back through
// a table this way takes memory for about log₂ n of its rows, or rewindSpare if
// that is more, at the price of working rows out again.
//
// Advance applies step k to a state in place; visit may spoil the state, and
// ends the walk by returning false. The store is returned for reuse.
func rewind[T any](store []T, n, width int, advance func(k int, state []T), visit func(k int, state []T) bool) []T {
	slots := min(n, max(bits.Len(uint(n))+1, rewindSpare/max(width, 1)))
	store = memory.Resized(store, slots*width)
	clear(store[:min(width, len(store))])
	kept := make([]int, 1, 8) // the step that each state in the store stands before
	for k := n - 1; k >= 0; k-- {
		top := len(kept) - 1
		for ; kept[top] < k; top++ {
			from, to := kept[top], kept[top]+1
			if k-from >= slots-top {
				to = (from + k + 1) / 2
			}
			state := store[(top+1)*width:][:width]
			copy(state, store[top*width:])
			for step := from; step < to; step++ {
				advance(step, state)
			}
			kept = append(kept, to)
		}
		if !visit(k, store[top*width:][:width]) {
			break
		}
		kept = kept[:top]
	}
	return store
}
