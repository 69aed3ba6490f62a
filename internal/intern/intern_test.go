package intern

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
)

func TestTableIsAMap(t *testing.T) {
	word := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]byte{0, 'a', 0xff}), 0, 20), func(b []byte) string { return string(b) })
	property.Check(t, func(t *rapid.T) {
		var l Table
		for range 2 {
			want, size := map[string]uint32{}, 0
			for _, w := range rapid.SliceOfN(word, 0, 300).Draw(t, "words") {
				id, known := want[w]
				if got, ok := l.Find(w); ok != known || ok && got != id {
					t.Fatalf("Find(%q) = %d, %v, want %d, %v", w, got, ok, id, known)
				}
				if !known {
					id, size = uint32(len(want)), size+len(w)
					want[w] = id
				}
				if got := l.AddBytes([]byte(w)); got != id || l.Word(id) != w {
					t.Fatalf("%q has number %d and %d is %q", w, got, id, l.Word(id))
				}
			}
			if l.Len() != len(want) || l.Size() != size {
				t.Fatalf("%d words of %d bytes, want %d of %d", l.Len(), l.Size(), len(want), size)
			}
			l.Reset()
		}
	})
}

func TestTableWordsOutliveReset(t *testing.T) {
	var l Table
	kept := l.Word(l.Add("kept"))
	l.Reset()
	if l.Add("over"); kept != "kept" {
		t.Errorf("the word became %q", kept)
	}
}

func TestPairsIsAMap(t *testing.T) {
	var p Pairs
	property.Check(t, func(t *rapid.T) {
		const limit = 5
		words := rapid.SliceOfN(rapid.Int32Range(NoPair, limit-1), 1, 60).Draw(t, "words")
		got := make([]int32, len(words)-1)
		if err := p.Number(t.Context(), got, words, words[1:], limit); err != nil {
			t.Fatal(err)
		}
		distinct := map[[2]int32]bool{}
		for i, id := range got {
			pair := [2]int32{words[i], words[i+1]}
			if pair[0] == NoPair || pair[1] == NoPair {
				if id != NoPair {
					t.Fatalf("%v has number %d", pair, id)
				}
				continue
			}
			distinct[pair] = true
			if pair != [2]int32{p.Firsts[id], p.Seconds[id]} {
				t.Fatalf("%v has number %d, which is another pair's", pair, id)
			}
		}
		if p.Len() != len(distinct) {
			t.Fatalf("%d numbers for %d pairs", p.Len(), len(distinct))
		}
	})
}
