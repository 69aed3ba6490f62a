package text

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
)

// testDictionary stems to three bytes, and has one stop word.
func testDictionary() *Dictionary {
	return &Dictionary{Analyze: func(word string) (string, bool) { return word[:min(3, len(word))], word == "a" }}
}

func checkAppendTerms(t interface{ Fatalf(string, ...any) }, d *Dictionary, text string, rules Rules) {
	s := Scanner{Rules: rules}
	want := []uint32{7}
	for s.Reset(text); s.Next(); {
		if entry := d.Lookup(&s); !entry.Stop {
			want = append(want, entry.Term)
		}
	}
	for _, pass := range []string{"first", "second"} {
		s.Reset(text)
		if got := d.AppendTerms([]uint32{7}, &s); !slices.Equal(got, want) || s.Next() {
			t.Fatalf("%+q under %+v, %s pass: got %v, want %v", text, rules, pass, got, want)
		}
	}
}

func TestAppendTermsIsLookup(t *testing.T) {
	d := testDictionary()
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(oddText(30), 0, 100).Draw(t, "texts"), " ")
		checkAppendTerms(t, d, strings.Repeat(text, rapid.IntRange(1, 9).Draw(t, "copies")), rulesOf(rapid.Uint8().Draw(t, "rules")))
	})
	for n := windowSize - 3; n < windowSize+3; n++ {
		for _, unit := range []string{"b", "b ", " b", " ", "é"} {
			text := strings.Repeat(unit, n)[:n]
			checkAppendTerms(t, d, text, Rules{})
			checkAppendTerms(t, d, "c "+text+"d e", Rules{})
		}
	}
}

func TestMemoSplitsEachChunkOnce(t *testing.T) {
	var m Memo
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
	first := m.Append(nil, text.String(), split)
	if second := m.Append(nil, text.String(), split); !slices.Equal(first, second) || !slices.IsSorted(first) || len(first) != n-1 {
		t.Errorf("got %d numbers and then %d, want the same %d in order", len(first), len(second), n-1)
	}
	if calls != n || m.Len() != n {
		t.Errorf("%d calls for %d chunks, want %d", calls, m.Len(), n)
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
			if inside := i < n && inChunk(text[i]); inside != (len(want)%2 == 1) {
				want = append(want, uint16(i))
			}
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
	d := Dictionary{Analyze: func(word string) (string, bool) {
		analysed = append(analysed, strings.Clone(word))
		return strings.TrimSuffix(word, "s"), word == "the"
	}}
	var s Scanner
	var got []Entry
	for s.Reset("The cats, the CAT"); s.Next(); {
		got = append(got, d.Lookup(&s))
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
	d := testDictionary()
	var s Scanner
	for i := range 300_000 {
		s.Reset(strconv.Itoa(i))
		d.Lookup(&s)
		s.Reset("x:" + strconv.Itoa(i))
		d.AppendTerms(nil, &s)
		if d.Trim(); d.words.Len() > 1<<17 || d.memo != nil && d.memo.Len() > 1<<17+1 {
			t.Fatalf("too much is kept after %d texts", i)
		}
	}
	checkAppendTerms(t, d, "x:1 a 299999", Rules{})
}

func TestLexiconIsAMap(t *testing.T) {
	word := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]byte{0, 'a', 0xff}), 0, 20), func(b []byte) string { return string(b) })
	property.Check(t, func(t *rapid.T) {
		var l Lexicon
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

func TestLexiconWordsOutliveReset(t *testing.T) {
	var l Lexicon
	kept := l.Word(l.Add("kept"))
	l.Reset()
	if l.Add("over"); kept != "kept" {
		t.Errorf("the word became %q", kept)
	}
}

func TestAddScannedIsAdd(t *testing.T) {
	var l Lexicon
	var s Scanner
	for n := 1; n < 40; n++ {
		for _, unit := range []string{"Q", "Я"} {
			text := strings.Repeat(unit, n)
			id := l.Add(strings.ToLower(text))
			if s.Reset(text); !s.Next() || l.AddScanned(&s) != id {
				t.Errorf("%s is not found", text)
			}
		}
	}
}

func TestStemmer(t *testing.T) {
	var s Stemmer
	long := strings.Repeat("a", maxStemmed) + "tions"
	for _, c := range []struct{ language, word, want string }{
		{"en", "running", "run"}, {"fr", "chevaux", "cheval"}, {"de", "häuser", "haus"}, {"ru", "книгами", "книг"},
		{"es", "canciones", "cancion"}, {"", "running", "running"}, {"en", long, long},
	} {
		l, _ := ParseLanguage(c.language)
		if got := s.Stem(l, c.word); got != c.want {
			t.Errorf("%s: %s becomes %s, want %s", c.language, c.word, got, c.want)
		}
	}
	property.Check(t, func(t *rapid.T) {
		for _, word := range scanWords(oddText(60).Draw(t, "text"), Rules{Apostrophes: true}) {
			for _, l := range Languages() {
				if stem := s.Stem(l, word); stem == "" || Check(stem) != nil {
					t.Fatalf("%s: %+q becomes %+q", l.Code(), word, stem)
				}
			}
		}
	})
}
