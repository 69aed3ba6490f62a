package ngram

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func naiveCounts(text []uint32, n int) map[string]int {
	counts := map[string]int{}
	for i := 0; i+n <= len(text); i++ {
		var gram []rune
		for _, term := range text[i : i+n] {
			gram = append(gram, rune(term))
		}
		counts[string(gram)]++
	}
	return counts
}

func naiveHits(n int, candidate []uint32, references ...[]uint32) (hits int) {
	most := map[string]int{}
	for _, reference := range references {
		for gram, count := range naiveCounts(reference, n) {
			most[gram] = max(most[gram], count)
		}
	}
	for gram, count := range naiveCounts(candidate, n) {
		hits += min(count, most[gram])
	}
	return hits
}

// randomText has a length near one at which the method changes.
func randomText(random *rand.Rand, terms uint32) []uint32 {
	text := make([]uint32, []int{0, 3, StripSize - 6, 2*StripSize - 12, maxSwept - 4}[random.IntN(5)]+random.IntN(10))
	for i := range text {
		text[i] = random.Uint32N(terms)
	}
	return text
}

func TestCountsEqualNaiveOnes(t *testing.T) {
	random, c := rand.New(rand.NewPCG(1, 2)), Counter{ByTerm: make([]uint64, 30)}
	for range 400 {
		terms := []uint32{1, 2, 3, 30}[random.IntN(4)]
		candidate, references := randomText(random, terms), make([][]uint32, 1+random.IntN(3))
		for r := range references {
			references[r] = randomText(random, terms)
		}
		hits := make([]int, 1+random.IntN(MaxOrder))
		testkit.OK(t, c.Hits(t.Context(), hits, candidate, references...))
		for i, got := range hits {
			if want := naiveHits(i+1, candidate, references...); got != want {
				t.Fatalf("%d-grams of %v in %v: got %d, want %d", i+1, candidate, references, got, want)
			}
		}
		n := 1 + random.IntN(12)
		got, err := c.Shared(t.Context(), candidate, references[0], n)
		testkit.OK(t, err)
		if want := naiveHits(n, candidate, references[0]); got != want {
			t.Fatalf("shared %d-grams of %v and %v: got %d, want %d", n, candidate, references[0], got, want)
		}
		if slices.Max(c.ByTerm) != 0 {
			t.Fatal("ByTerm is not left zero")
		}
	}
}

// BenchmarkHits shows where maxSwept belongs.
func BenchmarkHits(b *testing.B) {
	text := []rune(fmt.Sprint(testkit.Lines(b, testkit.Data(b, "data/parallel/europarl/en.txt.gz"))[:500]))
	terms := make([]uint32, len(text))
	for i, r := range text {
		terms[i] = uint32(r % 256)
	}
	c := Counter{ByTerm: make([]uint64, 256)}
	for _, n := range []int{100, maxSwept, maxSwept + 1} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			hits := make([]int, 6)
			for i := 0; b.Loop(); i = (i + n) % (len(terms) - 3*n) {
				testkit.OK(b, c.Hits(b.Context(), hits, terms[i:][:n], terms[i+n/2:][:n]))
			}
		})
	}
}
