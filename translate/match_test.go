package translate

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// The sizes cross the edges of the blocks.
func TestScanEqualsNaive(t *testing.T) {
	space := fit(t, synthetic(1, 30, "en", "ru"), Options{})
	a := transform(t, space, "en", synthetic(2, 4*blockQueries+5, "en")["en"])
	b := transform(t, space, "ru", synthetic(3, 5*blockCandidates+5, "ru")["ru"])
	a.wording, b.wording = nil, nil // Only cosines count.
	check := func(from, to *Vectors, i int, got []vsm.Match) {
		var want []vsm.Match
		for j := range to.rows.Rows {
			if c := floats.Dot(widen(from.Row(i)), widen(to.Row(j))); c > 0 {
				want = append(want, vsm.Match{Index: j, Score: c})
			}
		}
		slices.SortStableFunc(want, func(x, y vsm.Match) int { return cmp.Compare(y.Score, x.Score) })
		if !slices.EqualFunc(got, want[:min(neighbors, len(want))], func(x, y vsm.Match) bool { return x.Index == y.Index && math.Abs(x.Score-y.Score) < 1e-6 }) {
			t.Fatalf("row %d matches %v, want the first of %v", i, got, want)
		}
	}
	matches := search(t, a, b, neighbors)
	for _, i := range []int{0, 300, 4*blockQueries - 1, 4 * blockQueries, 4*blockQueries + 4} {
		check(a, b, i, matches[i])
	}
	left, right := &collection{distinct: a, rows: a.rows}, &collection{distinct: b, rows: b.rows}
	testkit.OK(t, findNeighbors(t.Context(), left, right, nil))
	for _, j := range []int{0, 700, 5*blockCandidates - 1, 5 * blockCandidates, 5*blockCandidates + 4} {
		var got []vsm.Match
		for _, item := range right.nearest[j] {
			got = append(got, vsm.Match(item))
		}
		check(b, a, j, got)
	}
}

func TestUnknownAndEmptyDocumentsMatchNothing(t *testing.T) {
	space, test := fit(t, synthetic(1, 300, "en", "ru"), Options{}), synthetic(2, 1, "en", "ru")
	en := transform(t, space, "en", []string{"", test["en"][0], "zzzz"})
	ru := transform(t, space, "ru", []string{"яяяя", "", test["ru"][0]})
	if m := search(t, en, ru, math.MaxInt); len(m[0]) != 0 || len(m[2]) != 0 || len(m[1]) != 1 || m[1][0].Index != 2 {
		t.Errorf("the matches are %v, want only 1 with 2", m)
	}
	if p := align(t, en, ru, AlignOptions{KeepUnlikely: true}); len(p) != 1 || p[0].Source != 1 || p[0].Target != 2 || p[0].Confidence < 0.9 {
		t.Errorf("the pairs are %v, want only 1 with 2", p)
	}
	none := transform(t, space, "ru", nil)
	if m := search(t, en, none, 1); len(m) != 3 || len(m[1])+len(search(t, none, en, 1)) != 0 {
		t.Errorf("no candidates give %v", m)
	}
	if n := len(align(t, en, none, AlignOptions{})) + len(align(t, none, none, AlignOptions{})); n != 0 {
		t.Errorf("no documents give %d pairs", n)
	}
}

// precisionRecall scores pairs among which target i translates source i+shift.
func precisionRecall(pairs []Pair, shift, partners int) (precision, recall float64) {
	var right float64
	for _, p := range pairs {
		if p.Source == p.Target+shift {
			right++
		}
	}
	return right / float64(max(len(pairs), 1)), right / float64(partners)
}

func TestAlignLeavesOutStrangers(t *testing.T) {
	space, test := fit(t, synthetic(1, 500, "en", "ru"), Options{}), synthetic(2, 400, "en", "ru")
	en := transform(t, space, "en", test["en"][:200])
	ru := transform(t, space, "ru", test["ru"][60:260])
	if precision, recall := precisionRecall(align(t, en, ru, AlignOptions{}), 60, 140); min(precision, recall) < 0.95 {
		t.Errorf("precision is %.3f and recall %.3f", precision, recall)
	}
	all, sources, targets := align(t, en, ru, AlignOptions{KeepUnlikely: true}), map[int]bool{}, map[int]bool{}
	for _, p := range all {
		sources[p.Source], targets[p.Target] = true, true
	}
	if len(all) < 170 || len(sources) != len(all) || len(targets) != len(all) {
		t.Errorf("%d pairs have %d sources and %d targets", len(all), len(sources), len(targets))
	}
	if n := len(align(t, en, transform(t, space, "ru", test["ru"][200:]), AlignOptions{})); n > 0.03*200 {
		t.Errorf("unrelated collections give %d pairs", n)
	}
}

func TestAlignPairsCopiesInOrder(t *testing.T) {
	space, test := fit(t, synthetic(1, 300, "en", "ru"), Options{}), synthetic(2, 2, "en", "ru")
	en := transform(t, space, "en", pickRows(test["en"], []int{0, 0, 1, 0}))
	ru := transform(t, space, "ru", pickRows(test["ru"], []int{1, 0, 1, 0}))
	var got [][2]int
	for _, p := range align(t, en, ru, AlignOptions{}) {
		got = append(got, [2]int{p.Source, p.Target})
	}
	if want := [][2]int{{0, 1}, {1, 3}, {2, 0}}; !slices.Equal(got, want) {
		t.Errorf("the pairs are %v, want %v", got, want)
	}
}

// dropWords removes each word with the given probability.
func TestMatchingRefusesBadInput(t *testing.T) {
	ctx, texts := t.Context(), synthetic(1, 5, "en")
	space := fit(t, texts, Options{})
	v, foreign := transform(t, space, "en", texts["en"]), transform(t, fit(t, synthetic(2, 5, "en"), Options{}), "en", texts["en"])
	for want, bad := range map[string]*Vectors{"the Vectors are not from": nil, "not from Space.Transform": {}, "different spaces": foreign} {
		testkit.Fails(t, second(NewIndex(v).Search(ctx, bad, 1)), want)
		testkit.Fails(t, second(NewIndex(bad).Search(ctx, v, 1)), want)
		testkit.Fails(t, second(Align(ctx, bad, v, AlignOptions{})), want)
		testkit.Fails(t, second(Align(ctx, v, bad, AlignOptions{})), want)
	}
	testkit.Fails(t, second(new(Index).Search(ctx, v, 1)), "not from NewIndex")
	testkit.Fails(t, second(NewIndex(v).Search(ctx, v, 0)), "translate: k is 0")
	testkit.Fails(t, second(Align(ctx, v, v, AlignOptions{Workers: -1})), "AlignOptions.Workers is -1")
}

func FuzzMatch(f *testing.F) {
	f.Add("one text\nanother text\n", "un texte\nun autre\n天地", uint8(0))
	f.Add("a\na\na", "b\n\nb", uint8(2))
	f.Fuzz(func(t *testing.T, english, french string, dimensions uint8) {
		en, fr := strings.Split(english, "\n"), strings.Split(french, "\n")
		n := min(len(en), len(fr), 50)
		en, fr = en[:n], fr[:n]
		space, err := Fit(t.Context(), map[string][]string{"en": en, "fr": fr}, Options{Dimensions: int(dimensions)})
		if err != nil {
			return
		}
		for _, p := range align(t, transform(t, space, "en", en), transform(t, space, "fr", fr), AlignOptions{KeepUnlikely: true}) {
			if !(math.Abs(p.Score) <= 1 && p.Confidence >= 0 && p.Confidence <= 1) {
				t.Fatalf("a pair is %+v", p)
			}
		}
	})
}
