package analysis

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/internal/token"
)

// testDictionary stems to three bytes, and has one stop word.
func testDictionary(rules token.Rules) *Dictionary {
	stem := func(word string) string { return word[:min(3, len(word))] }
	return New(Settings{Rules: rules, StopWords: intern.TableOf([]string{"a"}), Stem: stem}).NewDictionary()
}

func checkAppendTerms(t testkit.Fataler, d *Dictionary, text string) {
	want := []uint32{7}
	for d.Scanner.Reset(text); d.Scanner.Next(); {
		if entry := d.Lookup(); !entry.Stop {
			want = append(want, entry.Term)
		}
	}
	for _, pass := range []string{"first", "second"} {
		if got := d.AppendTerms([]uint32{7}, text); !slices.Equal(got, want) {
			t.Fatalf("%+q under %+v, %s pass: got %v, want %v", text, d.Scanner.Rules, pass, got, want)
		}
	}
}

func TestAppendTermsIsLookup(t *testing.T) {
	d := testDictionary(token.Rules{})
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(property.OddText(30), 0, 100).Draw(t, "texts"), " ")
		on := func(rule string) bool { return rapid.Bool().Draw(t, rule) }
		rules := token.Rules{Apostrophes: on("apostrophes"), ASCII: on("ASCII"), Turkish: on("Turkish"), Fold: on("fold"),
			Unspaced: token.Unspaced(rapid.IntRange(0, 2).Draw(t, "unspaced"))}
		checkAppendTerms(t, testDictionary(rules), strings.Repeat(text, rapid.IntRange(1, 9).Draw(t, "copies")))
	})
	for n := windowSize - 3; n < windowSize+3; n++ {
		for _, unit := range []string{"b", "b ", " b", " ", "é"} {
			text := strings.Repeat(unit, n)[:n]
			checkAppendTerms(t, d, text)
			checkAppendTerms(t, d, "c "+text+"d e")
		}
	}
}

func TestCacheSplitsEachChunkOnce(t *testing.T) {
	var m chunkCache
	var text strings.Builder
	const n = 5000
	for i := range n {
		text.WriteString(strings.Repeat("x", i%30) + strconv.Itoa(i) + ", ")
	}
	calls := 0
	split := func(ids []uint32, chunk string) []uint32 {
		calls++
		i, _ := strconv.Atoi(strings.TrimLeft(chunk, "x"))
		return append(ids, slices.Repeat([]uint32{uint32(i)}, i%3)...)
	}
	first := m.append(nil, text.String(), split)
	if second := m.append(nil, text.String(), split); !slices.Equal(first, second) || !slices.IsSorted(first) || len(first) != n-1 {
		t.Errorf("got %d numbers and then %d, want the same %d in order", len(first), len(second), n-1)
	}
	if calls != n || m.len() != n {
		t.Errorf("%d calls for %d chunks, want %d", calls, m.len(), n)
	}
}

// Where there is assembly, this compares it with its twin at every length.
func TestWindowTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var w window
	var table chunkTable
	table.reserve(100)
	for n := range windowSize {
		text := make([]byte, n)
		var want []uint16
		for i := range n + 1 {
			if i < n && random.IntN(2+n%9) > 0 {
				text[i] = byte(random.Uint32())
			}
			if inside := i < n && token.InChunk(text[i]); inside != (len(want)%2 == 1) {
				want = append(want, uint16(i))
			}
		}
		w.cutLowered(string(text))
		lowered := w.text
		w.load(string(text))
		if w.lowerPortable(n); lowered != w.text {
			t.Fatalf("%q is lowered to %q, want %q", text, lowered[:n], w.text[:n])
		}
		if got := w.cut(string(text)); !slices.Equal(got, want) {
			t.Fatalf("%d bytes: edges are %v, want %v", n, got, want)
		}
		if got := w.edges[:w.cutPortable(n)]; !slices.Equal(got, want) {
			t.Fatalf("%d bytes: portable edges are %v, want %v", n, got, want)
		}
		if edges := want[:min(len(want), 2*batchSize)]; len(edges) > 0 {
			w.pack(edges, &table)
			got := w.batch
			if w.packPortable(edges, &table); got != w.batch {
				t.Fatalf("%d bytes: batch is %v, want %v", n, got, w.batch)
			}
		}
	}
}

func TestDictionaryAnalysesOnce(t *testing.T) {
	var analysed []string
	stem := func(word string) string {
		analysed = append(analysed, word)
		return strings.TrimSuffix(word, "s")
	}
	d := New(Settings{StopWords: intern.TableOf([]string{"the"}), Stem: stem}).NewDictionary()
	var got []Entry
	for d.Scanner.Reset("The cats, the CAT"); d.Scanner.Next(); {
		got = append(got, d.Lookup())
	}
	got = append(got, d.LookupWord("cats"))
	if want := []Entry{{0, true}, {1, false}, {0, true}, {1, false}, {1, false}}; !slices.Equal(got, want) {
		t.Errorf("got entries %v, want %v", got, want)
	}
	if want := []string{"the", "cats", "cat"}; !slices.Equal(analysed, want) {
		t.Errorf("analysed %q, want %q", analysed, want)
	}
}

func TestTrimBoundsTheDictionary(t *testing.T) {
	d := testDictionary(token.Rules{})
	for i := range 300_000 {
		d.LookupWord(strconv.Itoa(i))
		d.AppendTerms(nil, "x:"+strconv.Itoa(i))
		if d.Trim(); d.words.Len() > 1<<17 || d.chunks != nil && d.chunks.len() > 1<<17+1 {
			t.Fatalf("too much is kept after %d texts", i)
		}
	}
	checkAppendTerms(t, d, "x:1 a 299999")
}

func FuzzAppendTerms(f *testing.F) {
	f.Add(strings.Join(property.OddPieces, ""), true, false)
	f.Fuzz(func(t *testing.T, text string, apostrophes, fold bool) {
		checkAppendTerms(t, testDictionary(token.Rules{Apostrophes: apostrophes, Fold: fold}), text)
	})
}
