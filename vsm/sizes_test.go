package vsm_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// The vocabulary is small beside the texts, as it is in a large corpus.
func TestSizesAreAsDocumented(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(9, 9)), make([]string, 12_000)
	for i := range texts {
		var text strings.Builder
		for range 80 {
			text.WriteString("w" + strconv.Itoa(int(math.Pow(3000, random.Float64()))) + " ")
		}
		texts[i] = text.String()
	}
	_, docs := fit(t, texts, vsm.Options{})
	c, weights := collect(t, vsm.Options{}, numbered(texts...)...), float64(docs.CSR().NNZ())
	check := func(what string, want float64, build func() any) {
		before := liveHeap()
		built := build()
		testkit.Near(t, "the bytes of "+what+" for each weight", (liveHeap()-before)/weights, want, want/4)
		runtime.KeepAlive(built)
	}
	check("a matrix", 16, func() any { _, m := fit(t, texts, vsm.Options{}); return m })
	check("a BM25 matrix", 20, func() any { _, m := fit(t, texts, vsm.Options{Weighting: vsm.BM25(1.2, 0.75)}); return m })
	check("an index", 4, func() any { return builtIndex(t, docs) })
	check("a collection", 8, func() any { return reloaded(t, c) })
	testkit.Near(t, "the bytes of a file for each weight", float64(len(saved(t, c)))/weights, 2.5, 0.5)
	runtime.KeepAlive(texts)
	runtime.KeepAlive(docs)
}
