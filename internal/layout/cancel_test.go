package layout

import (
	"context"
	"strings"
	"testing"
)

func TestSplittingStopsOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, piece := range []string{"The cat sat. ", "The cat sat.\n", "The cat sat.\n\n", "- The cat\n"} {
		const n = 10_000
		if got := len(Append(ctx, nil, strings.Repeat(piece, n), nil)); got > n/5 {
			t.Errorf("%q gives %d of %d sentences", piece, got, n)
		}
	}
}
