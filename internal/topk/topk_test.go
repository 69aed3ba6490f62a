package topk

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
)

func TestHeapEqualsAStableSort(t *testing.T) {
	var h Heap
	property.Check(t, func(t *rapid.T) {
		var items []Item
		for i, score := range rapid.SliceOf(rapid.IntRange(-3, 3)).Draw(t, "scores") {
			items = append(items, Item{i, float64(score)})
		}
		k := rapid.IntRange(0, 12).Draw(t, "k")
		h.Reset(k)
		for _, item := range rapid.Permutation(items).Draw(t, "order") {
			h.Push(item.Index, item.Score)
		}
		slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.Score, a.Score) })
		if got, want := h.Sorted(), items[:min(k, len(items))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
