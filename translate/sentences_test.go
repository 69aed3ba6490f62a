package translate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// prose returns n sentences of many lengths and their translations, which share no
// letter with them. One in four has a number.
func prose(seed uint64, n int) (en, ru []string) {
	const vocabulary = 600
	var spellings [vocabulary][2]string
	for word := range spellings {
		spellings[word] = [2]string{spell(word, alphabets["en"]) + " ", spell(word, alphabets["ru"]) + " "}
	}
	rng := rand.New(rand.NewPCG(seed, 2))
	for range n {
		var x, y strings.Builder
		for range 3 + rng.IntN(22) {
			word := spellings[rng.IntN(1+rng.IntN(vocabulary))]
			x.WriteString(word[0])
			if rng.IntN(12) > 0 {
				y.WriteString(word[1])
			}
		}
		end := "."
		if rng.IntN(4) == 0 {
			end = fmt.Sprint(rng.IntN(100000), ".")
		}
		en, ru = append(en, x.String()+end), append(ru, y.String()+end)
	}
	return en, ru
}

// goldBitext is a bitext and its right beads, by their keys.
type goldBitext struct {
	Bitext
	beads map[string]bool
}

func beadKey(source, target []int) string { return fmt.Sprint(source, target) }

func (g *goldBitext) add(source, target []string) {
	var sides [2][]int
	for k, added := range [][]string{source, target} {
		for i := range added {
			sides[k] = append(sides[k], []int{len(g.Source), len(g.Target)}[k]+i)
		}
	}
	g.beads[beadKey(sides[0], sides[1])] = true
	g.Source, g.Target = append(g.Source, source...), append(g.Target, target...)
}

// roughen merges a tenth of some aligned sentences, drops a twentieth on each side,
// and drops the targets from lo up to hi.
func roughen(seed uint64, x, y []string, lo, hi int) goldBitext {
	rng, g := rand.New(rand.NewPCG(seed, 1)), goldBitext{beads: map[string]bool{}}
	for i := 0; i < len(x); i++ {
		switch u := rng.Float64(); {
		case i >= lo && i < hi || u < 0.05:
			g.add(x[i:i+1], nil)
		case u < 0.1:
			g.add(nil, y[i:i+1])
		case u < 0.15 && i+1 < len(x):
			g.add([]string{x[i] + " " + x[i+1]}, y[i:i+2])
			i++
		case u < 0.2 && i+1 < len(x):
			g.add(x[i:i+2], []string{y[i] + " " + y[i+1]})
			i++
		default:
			g.add(x[i:i+1], y[i:i+1])
		}
	}
	return g
}

// beadTally scores beads as Vecalign's strict measure does: unpaired sentences count
// in the precision, and not in the recall.
type beadTally struct{ found, right, rightPairs, goldPairs, sure, sureRight float64 }

func (s *beadTally) add(gold goldBitext, beads []Bead) *beadTally {
	for key := range gold.beads {
		s.goldPairs += scalar.OneIf[float64](!strings.Contains(key, "[]"))
	}
	for _, b := range beads {
		key := beadKey(b.Source, b.Target)
		right, sure := scalar.OneIf[float64](gold.beads[key]), scalar.OneIf[float64](b.Confidence > 0.9)
		s.found, s.right, s.sure, s.sureRight = s.found+1, s.right+right, s.sure+sure, s.sureRight+sure*right
		s.rightPairs += right * scalar.OneIf[float64](!strings.Contains(key, "[]"))
	}
	return s
}

func (s *beadTally) f1() float64 { return 2 / (s.found/s.right + s.goldPairs/s.rightPairs) }

// alignSentences also checks that every sentence is in one bead, in order.
func alignSentences(t testkit.Fataler, b Bitext, opts SentenceOptions) []Bead {
	beads, err := AlignSentences(context.Background(), b.Source, b.Target, opts)
	testkit.OK(t, err)
	var sources, targets []int
	for _, bead := range beads {
		sources, targets = append(sources, bead.Source...), append(targets, bead.Target...)
		empty := len(bead.Source)+len(bead.Target) == 0
		if empty || bead.Source == nil || bead.Target == nil || !(bead.Confidence >= 0 && bead.Confidence <= 1) {
			t.Fatalf("a bead is %+v", bead)
		}
	}
	n, m := len(b.Source), len(b.Target)
	if !slices.Equal(sources, upTo(n)) || !slices.Equal(targets, upTo(m)) {
		t.Fatalf("the beads have the sources %v and the targets %v", sources, targets)
	}
	return beads
}

func TestMissingPassages(t *testing.T) {
	en, ru := prose(1, 1500)
	for name, gap := range map[string][2]int{"nothing": {}, "a preface": {0, 500}, "a chapter": {400, 900}, "nine tenths": {150, 1500}} {
		gold := roughen(1, en, ru, gap[0], gap[1])
		beads := alignSentences(t, gold.Bitext, SentenceOptions{})
		reversed := alignSentences(t, Bitext{gold.Target, gold.Source}, SentenceOptions{})
		for k, b := range reversed {
			reversed[k].Source, reversed[k].Target = b.Target, b.Source
		}
		if a, b := new(beadTally).add(gold, beads).f1(), new(beadTally).add(gold, reversed).f1(); !(min(a, b) > 0.9) {
			t.Errorf("without %s, the F1 is %.3f, and %.3f the other way round", name, a, b)
		}
	}
}

func TestMovedPassageIsUnpaired(t *testing.T) {
	en, ru := prose(1, 600)
	unpaired := 0
	for _, b := range alignSentences(t, Bitext{en, slices.Concat(ru[:100], ru[150:], ru[100:150])}, SentenceOptions{}) {
		if len(b.Target) == 0 && b.Source[0] >= 100 && b.Source[0] < 150 {
			unpaired++
		}
	}
	if unpaired < 48 {
		t.Errorf("%d of the 50 moved sentences have beads of their own", unpaired)
	}
}

func mostConfidence(beads []Bead) (most float64) {
	for _, b := range beads {
		most = max(most, b.Confidence)
	}
	return most
}

func TestUnrelatedDocumentsHaveNoConfidentBead(t *testing.T) {
	for _, n := range []int{30, 400} {
		en, ru := prose(2, 2*n)
		if most := mostConfidence(alignSentences(t, Bitext{en[:n], ru[n:]}, SentenceOptions{})); most > 0.2 {
			t.Errorf("of %d sentences, a bead has the confidence %v", n, most)
		}
	}
}

func TestShortDocumentsGainFromASpaceAndFromEachOther(t *testing.T) {
	const documents, size = 40, 12
	en, ru := prose(3, 2*documents*size)
	space := fit(t, map[string][]string{"en": en[documents*size:], "ru": ru[documents*size:]}, Options{Dimensions: 8})
	var alone, taught, together beadTally
	var golds []goldBitext
	var bitexts []Bitext
	for k := range documents {
		gold := roughen(uint64(k), en[k*size:][:size], ru[k*size:][:size], 0, 0)
		alone.add(gold, alignSentences(t, gold.Bitext, SentenceOptions{}))
		taught.add(gold, alignSentences(t, gold.Bitext, SentenceOptions{Space: space, SourceLanguage: "en", TargetLanguage: "ru"}))
		golds, bitexts = append(golds, gold), append(bitexts, gold.Bitext)
	}
	all, err := AlignBitexts(t.Context(), append(bitexts, Bitext{}), SentenceOptions{})
	testkit.OK(t, err)
	for k, gold := range golds {
		together.add(gold, all[k])
	}
	if !(min(taught.f1(), together.f1()) > alone.f1()+0.03) || len(all[documents]) != 0 {
		t.Errorf("the F1 is %.3f alone, %.3f with a space and %.3f together", alone.f1(), taught.f1(), together.f1())
	}
}

func TestFewSentences(t *testing.T) {
	const first, second = "The ferry leaves Oslo at 14:30.", "It is never late, not even in the darkest weeks of winter."
	const erste, zweite = "Die Fähre verlässt Oslo um 14:30.", "Sie kommt nie zu spät, nicht einmal in den dunkelsten Winterwochen."
	for want, b := range map[string]Bitext{
		"":                               {},
		"[0] [] [1] [] ":                 {Source: []string{first, second}},
		"[] [0] [0] [] [] [1] ":          {[]string{" "}, []string{erste, ""}},
		"[0] [0] ":                       {[]string{first}, []string{erste}},
		"[0 1 2] [0] ":                   {[]string{first, "", second}, []string{erste + " " + zweite}},
		"[0] [] [1] [0] [] [1] [2] [2] ": {[]string{"\t", first, second}, []string{erste, "\u200b", zweite}},
	} {
		beads, got := alignSentences(t, b, SentenceOptions{}), ""
		for _, bead := range beads {
			got += beadKey(bead.Source, bead.Target) + " "
		}
		if got != want || len(beads) > 0 && mostConfidence(beads) < 0.7 {
			t.Errorf("%q gives %v, want %s", b, beads, want)
		}
	}
}

func TestOddSentences(t *testing.T) {
	side := rapid.SliceOfN(rapid.Map(property.OddText(12), func(s string) string { return strings.ToValidUTF8(s, "") }), 0, 14)
	property.Check(t, func(t *rapid.T) {
		alignSentences(t, Bitext{side.Draw(t, "source"), side.Draw(t, "target")}, SentenceOptions{})
	})
	en, ru := prose(4, 300)
	same := slices.Repeat([]string{"Yes."}, 300)
	for _, b := range []Bitext{{same, same}, {same[:1], ru}, {en, []string{strings.Repeat(strings.Join(ru, " "), 10)}}} {
		alignSentences(t, b, SentenceOptions{})
	}
}

func TestBeadsDoNotDependOnWorkersOrBlankLines(t *testing.T) {
	testkit.Procs(t, 8)
	en, ru := prose(5, 700)
	b := roughen(5, en, ru, 300, 340).Bitext
	var done, total int
	want := alignSentences(t, b, SentenceOptions{Workers: 1, Progress: func(d, n int) { done, total = d, n }})
	if got := alignSentences(t, b, SentenceOptions{}); !reflect.DeepEqual(got, want) || done != total || done == 0 {
		t.Errorf("the beads depend on the workers, or the progress ends at %d of %d", done, total)
	}
	var spaced []string
	for _, sentence := range b.Source {
		spaced = append(spaced, sentence, "")
	}
	var got []Bead
	for _, bead := range alignSentences(t, Bitext{spaced, b.Target}, SentenceOptions{}) {
		sources := []int{}
		for _, i := range bead.Source {
			if i%2 == 0 {
				sources = append(sources, i/2)
			}
		}
		if len(sources)+len(bead.Target) > 0 {
			got = append(got, Bead{sources, bead.Target, bead.Confidence})
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Error("blank lines change the beads")
	}
}

func TestAlignTextGivesOffsets(t *testing.T) {
	source := "# Timetable\r\n\r\nDr. Lund arrives at 9. She speaks for 45 minutes, and then takes questions."
	target := "<html><body><h1>Zeitplan</h1><p>Dr. Lund kommt um 9 Uhr an. Sie spricht <b>45</b> Minuten. Dann beantwortet sie Fragen.</p></body></html>"
	beads, err := AlignText(t.Context(), source, target, SentenceOptions{SourceLanguage: "en"})
	testkit.OK(t, err)
	if len(beads) != 3 || len(beads[2].Target) != 2 {
		t.Fatalf("the beads are %+v", beads)
	}
	x, y := beads[1].Source[0], beads[2].Target[0]
	if source[x.Start:x.End] != x.Text || y.Text != "Sie spricht 45 Minuten." || target[y.Start:y.End] != "Sie spricht <b>45</b> Minuten." {
		t.Errorf("two of the sentences are %+v and %+v", x, y)
	}
}

func TestSentenceErrors(t *testing.T) {
	ctx, texts := t.Context(), synthetic(1, 20, "en", "ru")
	space, paper := fit(t, texts, Options{}), fit(t, texts, Options{Method: Paper})
	with := func(opts SentenceOptions) error { return second(AlignSentences(ctx, texts["en"], texts["ru"], opts)) }
	bad := []string{"good", "b\xffd"}
	for want, err := range map[string]error{
		"translate: SentenceOptions.Workers is -1":              with(SentenceOptions{Workers: -1}),
		`SentenceOptions.TargetLanguage: the language is empty`: with(SentenceOptions{Space: space, SourceLanguage: "en"}),
		`SentenceOptions.TargetLanguage: unknown language`:      with(SentenceOptions{TargetLanguage: "englsh"}),
		"has no lexicon": with(SentenceOptions{Space: paper, SourceLanguage: "en", TargetLanguage: "ru"}),
		"translate: target 1: invalid UTF-8 at byte 1": second(AlignSentences(ctx, nil, bad, SentenceOptions{})),
		"bitext 1: source 1: invalid UTF-8":            second(AlignBitexts(ctx, []Bitext{{}, {Source: bad}}, SentenceOptions{})),
		"target: invalid UTF-8 at byte 1":              second(AlignText(ctx, "", bad[1], SentenceOptions{})),
		"source: unknown language":                     second(AlignText(ctx, "", "", SentenceOptions{SourceLanguage: "no such"})),
		"language ru: text 1: invalid UTF-8":           second(FitUnaligned(ctx, map[string][]string{"en": nil, "ru": bad}, Options{})),
		"collections in 1 languages, want 2":           second(FitUnaligned(ctx, map[string][]string{"en": bad}, Options{})),
		"are the same language":                        second(FitUnaligned(ctx, map[string][]string{"en": nil, "English": nil}, Options{})),
	} {
		testkit.Fails(t, err, want)
		if _, ok := errors.AsType[*vsm.EncodingError](err); ok != strings.Contains(want, "UTF-8") {
			t.Errorf("%v wraps the wrong type", err)
		}
	}
}

func TestAligningCanBeCancelled(t *testing.T) {
	en, ru := prose(6, 3000)
	testkit.Cancels(t, func(ctx context.Context) error { return second(AlignSentences(ctx, en, ru, SentenceOptions{})) })
	testkit.Cancels(t, func(ctx context.Context) error {
		return second(FitUnaligned(ctx, map[string][]string{"en": en, "ru": ru}, Options{}))
	})
}

func TestFitUnaligned(t *testing.T) {
	testkit.Procs(t, 4)
	en, ru := prose(7, 800)
	var files [][]byte
	for _, workers := range []int{1, 4} {
		// Two texts in three have a partner. Repeats and blanks do no harm.
		collections := map[string][]string{"en": slices.Concat(en[:450], en[200:300], []string{""}), "ru": ru[150:600]}
		space, err := FitUnaligned(t.Context(), collections, Options{Workers: workers})
		testkit.OK(t, err)
		found := search(t, transform(t, space, "en", en[600:]), transform(t, space, "ru", ru[600:]), 1)
		if wrong := percentWrong(found); wrong > 5 {
			t.Errorf("the space misses %.1f%% of new texts", wrong)
		}
		files = append(files, save(t, space))
	}
	if !slices.Equal(files[0], files[1]) {
		t.Error("the space depends on the workers")
	}
	for _, c := range []Bitext{{}, {Source: en}, {en[:10], ru[:10]}, {en[:30], ru[30:60]}, {en[:30], ru[400:]}, {en[:400], ru[400:]}} {
		if _, err := FitUnaligned(t.Context(), map[string][]string{"en": c.Source, "ru": c.Target}, Options{}); !errors.Is(err, ErrTooFewPairs) {
			t.Errorf("%d and %d texts with too few partners give the error %v", len(c.Source), len(c.Target), err)
		}
	}
}
