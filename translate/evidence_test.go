package translate

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func passages(t testing.TB) map[string][]string {
	return map[string][]string{
		"de": testkit.Lines(t, "../testdata/passages.de.txt"), "en": testkit.Lines(t, "../testdata/passages.en.txt"),
	}
}

func TestNamesAndNumbersDecide(t *testing.T) {
	t.Run("passages", func(t *testing.T) { // They are too few to be sure of any pair.
		testNamesAndNumbers(t, fit(t, passages(t), Options{}), AlignOptions{KeepUnlikely: true})
	})
	t.Run("europarl", func(t *testing.T) {
		testNamesAndNumbers(t, fit(t, readCorpus(t, "europarl", "de", "en"), Options{}), AlignOptions{})
	})
}

func testNamesAndNumbers(t *testing.T, space *Space, opts AlignOptions) {
	filled := func(language, format, words string) *Vectors {
		var texts []string
		for word := range strings.FieldsSeq(words) {
			texts = append(texts, fmt.Sprintf(format, word))
		}
		return transform(t, space, language, texts)
	}
	var many []string // too many for the shortlist of their equal vectors
	for n := range 200 {
		many = append(many, fmt.Sprint(1001+37*n))
	}
	for _, c := range []struct {
		german, english string
		words           []string
	}{
		{"Er zahlte %s Euro.", "He paid %s euros.", []string{"4711", "8256"}},
		{"Er zahlte %s Euro.", "He paid %s euros.", many},
		{"Herr %s hat den Bericht gelesen.", "Mr %s has read the report.", []string{"Kowalczyk", "Nakagumi"}},
		{"Der Flug %s ist verspätet.", "Flight %s is late.", []string{"QX417", "ZV902"}},
	} {
		sources, last := filled("de", c.german, strings.Join(c.words, " ")), len(c.words)-1
		slices.Reverse(c.words)
		targets := filled("en", c.english, strings.Join(c.words, " "))
		pairs := align(t, sources, targets, opts)
		if len(pairs) != len(c.words) || slices.ContainsFunc(pairs, func(p Pair) bool { return p.Target != last-p.Source }) {
			t.Errorf("%q gives %d pairs, %.2v", c.german, len(pairs), pairs[:min(4, len(pairs))])
		}
		for i, m := range search(t, sources, targets, 1) {
			if m[0].Index != last-i {
				t.Fatalf("%q: query %d finds %v", c.german, i, m)
			}
		}
	}
	for _, c := range [][2]string{{"4711", "8256"}, {"47", "82"}, {"4711 1234", "8256 5678"}} {
		if p := align(t, filled("de", "Er zahlte %s Euro.", c[0]), filled("en", "He paid %s euros.", c[1]), AlignOptions{}); p != nil {
			t.Errorf("%s and %s are paired: %v", c[0], c[1], p)
		}
	}
}

// The judge is reused from source to source, and must keep nothing of the last.
func TestEvidenceDependsOnThePairAlone(t *testing.T) {
	texts := passages(t)
	space := fit(t, pickAll(texts, upTo(32)), Options{Workers: 1})
	sources, candidates := transform(t, space, "de", texts["de"][32:]), transform(t, space, "en", texts["en"][32:])
	together := search(t, sources, candidates, 5)
	for i := range together {
		if alone := search(t, selectRows(t, sources, []int{i}), candidates, 5)[0]; !slices.Equal(alone, together[i]) || alone[0].Index != i {
			t.Errorf("query %d finds %v alone, and %v with the others", i, alone, together[i])
		}
	}
}

func TestAlignDoesNotDependOnWorkers(t *testing.T) {
	testkit.Procs(t, 5)
	reference, test := synthetic(1, 200, "en", "ru"), synthetic(2, 200, "en", "ru")
	pairs := func(workers int) []Pair {
		space := fit(t, reference, Options{Workers: workers})
		return align(t, transform(t, space, "en", test["en"][50:]), transform(t, space, "ru", test["ru"][:150]), AlignOptions{KeepUnlikely: true})
	}
	if !slices.Equal(pairs(1), pairs(5)) {
		t.Error("the pairs differ")
	}
}

// A lexicon that is learnt on first use is the one that Fit would have learnt.
func TestManyLanguages(t *testing.T) {
	reference, test := synthetic(1, 100, "en", "hi", "ru", "zh"), synthetic(2, 20, "en", "ru")
	all := fit(t, reference, Options{})
	loaded, err := LoadSpace(bytes.NewReader(save(t, all)))
	testkit.OK(t, err)
	// Both spaces must learn from all the rows.
	two := fit(t, map[string][]string{"en": reference["en"], "ru": reference["ru"]}, Options{})
	want := search(t, transform(t, two, "ru", test["ru"]), transform(t, two, "en", test["en"]), 3)
	for _, spaces := range [][2]*Space{{all, all}, {loaded, loaded}, {all, loaded}} {
		if got := search(t, transform(t, spaces[0], "ru", test["ru"]), transform(t, spaces[1], "en", test["en"]), 3); !reflect.DeepEqual(got, want) {
			t.Errorf("the matches are %v, want %v", got, want)
		}
	}
}

func TestOneLanguage(t *testing.T) {
	space, texts := fit(t, synthetic(1, 100, "en"), Options{}), synthetic(2, 20, "en")["en"]
	var halves []string
	for _, text := range texts {
		halves = append(halves, text[:len(text)/2])
	}
	if wrong := percentWrong(search(t, transform(t, space, "en", halves), transform(t, space, "en", texts), 1)); wrong > 0 {
		t.Errorf("%v%% of the halves find another text", wrong)
	}
}

func TestSelectAndAppend(t *testing.T) {
	texts := passages(t)
	for _, method := range []Method{Ridge, Paper} {
		space := fit(t, synthetic(1, 100, "en", "ru"), Options{Method: method})
		english, rows := slices.Concat(texts["en"][:5], synthetic(2, 10, "en")["en"]), []int{14, 2, 2, 7}
		queries := transform(t, space, "en", english)
		got, err := selectRows(t, queries, rows).Append(selectRows(t, queries, nil), transform(t, space, "en", english[9:11]))
		testkit.OK(t, err)
		want := transform(t, space, "en", pickRows(english, append(rows, 9, 10)))
		results := func(v *Vectors) string {
			return fmt.Sprintf("%+.9v %+.9v", search(t, queries, v, 3), align(t, queries, v, AlignOptions{}))
		}
		if results(got) != results(want) {
			t.Errorf("%v: the results differ from those of the texts", method)
		}
		testkit.Fails(t, second(queries.Select([]int{0, 15})), "translate: documents[1] is 15, and there are 15")
		testkit.Fails(t, second(queries.Select([]int{-1})), "documents[0] is -1")
		testkit.Fails(t, second(queries.Append(transform(t, space, "ru", nil))), "vectors in ru cannot follow those in en")
		testkit.Fails(t, second(queries.Append(nil)), "the Vectors are not from")
		testkit.Fails(t, second(queries.Append(transform(t, fit(t, tiny, Options{}), "en", nil))), "different spaces")
	}
	testkit.Fails(t, second((*Vectors)(nil).Select(nil)), "the Vectors are not from")
	testkit.Fails(t, second((*Vectors)(nil).Append()), "the Vectors are not from")
}
