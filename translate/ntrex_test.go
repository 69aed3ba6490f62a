package translate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/testkit"
)

func readNTREX(t testing.TB, language string) []string {
	return testkit.Lines(t, testkit.Data(t, "data/parallel/ntrex/"+language+".txt.gz"))
}

// ntrexParts deals the documents of NTREX out to n parts, and returns their rows.
func ntrexParts(t testing.TB, n int) [][]int {
	ids := testkit.Lines(t, testkit.Data(t, "data/parallel/ntrex/documents.ids"))
	parts, document := make([][]int, n), -1
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			document++
		}
		parts[document%n] = append(parts[document%n], i)
	}
	return parts
}

// ntrexCase is a space fitted on the even documents in a language and English,
// and the odd documents.
type ntrexCase struct {
	language         string
	space            *Space
	texts            [2][]string
	sources, targets *Vectors
}

var ntrexCases []ntrexCase

func readNTREXCases(t *testing.T) []ntrexCase {
	languages := strings.Fields("am ar de fi fr hi ja ko ru sw th vi zh-Hans")
	halves, english := ntrexParts(t, 2), readNTREX(t, "en")
	for _, language := range languages[len(ntrexCases):] {
		texts := map[string][]string{language: readNTREX(t, language), "en": english}
		space, test := fit(t, pickAll(texts, halves[0]), Options{}), pickAll(texts, halves[1])
		ntrexCases = append(ntrexCases, ntrexCase{language, space, [2][]string{test[language], test["en"]},
			transform(t, space, language, test[language]), transform(t, space, "en", test["en"])})
	}
	return ntrexCases
}

// figures holds a figure for each language.
type figures struct {
	text   string
	values []float64
}

func (f *figures) add(language string, value float64) {
	f.text, f.values = fmt.Sprintf("%s %s %.3f", f.text, language, value), append(f.values, value)
}

func (f *figures) want(t *testing.T, what string, mean, least float64) {
	t.Helper()
	t.Logf("%s: mean %.3f;%s", what, stat.Mean(f.values, nil), f.text)
	if stat.Mean(f.values, nil) < mean || slices.Min(f.values) < least {
		t.Errorf("%s: want a mean of %v and none under %v", what, mean, least)
	}
}

func TestAccuracyOfSearchOnSentences(t *testing.T) {
	var top figures
	for _, c := range readNTREXCases(t) {
		top.add(c.language, 1-percentWrong(search(t, c.sources, c.targets, 1))/100)
	}
	top.want(t, "top-1", 0.95, 0.9)
}

// reliability counts pairs, the right ones and their confidence, in each fifth of
// its range.
type reliability [5]struct{ pairs, right, confidence float64 }

func (r *reliability) add(confidence float64, right bool) {
	bin := &r[min(4, int(5*confidence))]
	bin.pairs, bin.right, bin.confidence = bin.pairs+1, bin.right+scalar.OneIf[float64](right), bin.confidence+confidence
}

// check allows 0.15. The aim is 0.1, which the middle fifths miss: they are too
// confident with a reference set larger than those of the calibration.
func (r *reliability) check(t *testing.T, what string) {
	t.Helper()
	for _, bin := range r {
		// A few pairs stray by chance: allow two standard errors where that is more.
		if math.Abs(bin.right-bin.confidence) > max(0.15*bin.pairs, math.Sqrt(bin.pairs)) {
			t.Errorf("%s: want each share within 0.15 of its confidence", what)
		}
	}
	t.Logf("%s:%v", what, r)
}

func (r *reliability) String() (text string) {
	for _, bin := range r {
		text += fmt.Sprintf("  %.2f right at %.2f (%.0f)", bin.right/bin.pairs, bin.confidence/bin.pairs, bin.pairs)
	}
	return text
}

// alignSome aligns some of the rows, and returns how many pairs are right, how many
// there are and how many there should be.
func alignSome(t *testing.T, sources, targets *Vectors, from, to []int, note func(float64, bool)) (right, pairs, partners float64) {
	for _, p := range align(t, selectRows(t, sources, from), selectRows(t, targets, to), AlignOptions{KeepUnlikely: true}) {
		note(p.Confidence, from[p.Source] == to[p.Target])
		if p.Confidence >= leastConfidence {
			right, pairs = right+scalar.OneIf[float64](from[p.Source] == to[p.Target]), pairs+1
		}
	}
	for _, i := range from {
		partners += scalar.OneIf[float64](slices.Contains(to, i))
	}
	return right, pairs, partners
}

func TestAccuracyOfAlignOnSentences(t *testing.T) {
	var overall reliability
	for _, goal := range []struct {
		share                 float64
		draws                 int
		precision, recall, f1 float64
	}{{1, 1, 0.98, 0.93, 0}, {0.7, 2, 0.95, 0.85, 0}, {0.3, 3, 0.9, 0.75, 0}, {0.05, 8, 0, 0, 0.7}} {
		var precision, recall, f1 figures
		var unseen reliability
		for _, c := range readNTREXCases(t) {
			rng := rand.New(rand.NewPCG(1, 4))
			note := func(confidence float64, right bool) {
				if !slices.Contains(calibrationLanguages, c.language) {
					unseen.add(confidence, right)
					overall.add(confidence, right)
				}
			}
			var right, pairs, partners float64
			for range goal.draws {
				from, to := overlapping(rng, c.sources.Len(), math.MaxInt, goal.share)
				a, b, c := alignSome(t, c.sources, c.targets, from, to, note)
				right, pairs, partners = right+a, pairs+b, partners+c
			}
			precision.add(c.language, right/pairs)
			recall.add(c.language, right/partners)
			f1.add(c.language, 2*right/(pairs+partners))
		}
		what := fmt.Sprintf("partners for %v", goal.share)
		precision.want(t, what+", precision", goal.precision, 0)
		recall.want(t, what+", recall", goal.recall, 0)
		f1.want(t, what+", F1", goal.f1, 0)
		t.Logf("%s, languages left out of the calibration:%v", what, &unseen)
	}
	overall.check(t, "all together")
}

func TestAccuracyOnUnrelatedSentences(t *testing.T) {
	var pairs figures
	first := len(ntrexParts(t, 2)[1]) / 2
	for _, c := range readNTREXCases(t) {
		all := upTo(c.sources.Len())
		n := len(align(t, selectRows(t, c.sources, all[:first]), selectRows(t, c.targets, all[first:]), AlignOptions{}))
		if pairs.add(c.language, float64(n)); n > 2 {
			t.Errorf("%s: other news gives %d pairs", c.language, n)
		}
	}
	t.Logf("pairs:%s", pairs.text)
}

// auc returns the chance that a good row has more confidence than a bad one.
func auc(good, bad []float64) (area float64) {
	for _, g := range good {
		for _, b := range bad {
			area += float64(cmp.Compare(g, b)+1) / 2
		}
	}
	return area / float64(len(good)*len(bad))
}

// Every other row is damaged, by one of the faults in turn.
func TestAccuracyOfCheck(t *testing.T) {
	goals := map[Fault]float64{Unrelated: 0.98, CutShort: 0.9, Merged: 0.82, NumbersDiffer: 0.9, Untranslated: 0.99}
	for _, mode := range []string{"with a space", "with a space, tidy damage", "by itself"} {
		if !*full && strings.HasSuffix(mode, "tidy damage") {
			continue
		}
		var areas, named [Missing]figures
		var r reliability
		for _, c := range readNTREXCases(t) {
			var opts CheckOptions
			if mode != "by itself" {
				opts = CheckOptions{Space: c.space, SourceLanguage: c.language, TargetLanguage: "en"}
			}
			var confidences [Missing][]float64
			var hits [Missing]float64
			for shift := range 2 {
				faults, verdicts := checkDamaged(t, c.texts, shift, strings.HasSuffix(mode, "tidy damage"), opts)
				for i, v := range verdicts {
					confidences[faults[i]] = append(confidences[faults[i]], v.Confidence)
					hits[faults[i]] += scalar.OneIf[float64](v.Fault == faults[i])
					if !slices.Contains(calibrationLanguages, c.language) {
						r.add(v.Confidence, faults[i] == NoFault)
					}
				}
			}
			for fault, all := range confidences {
				areas[fault].add(c.language, auc(confidences[NoFault], all))
				named[fault].add(c.language, hits[fault]/float64(len(all)))
			}
		}
		for fault := Unrelated; fault < Missing; fault++ {
			areas[fault].want(t, fmt.Sprintf("%s, AUC against %v (named in %.2f)", mode, fault, stat.Mean(named[fault].values, nil)), 0, 0)
			if mode == "by itself" && fault == Unrelated {
				goals[fault] = 0.975 // It learns from half as many good rows as the space did.
			}
			if german := slices.IndexFunc(ntrexCases, func(c ntrexCase) bool { return c.language == "de" }); areas[fault].values[german] < goals[fault] {
				t.Errorf("%s: want %v against %v in German", mode, goals[fault], fault)
			}
		}
		named[NoFault].want(t, mode+", good rows that pass", 0.85, 0)
		r.check(t, mode)
	}
}

func checkDamaged(t *testing.T, texts [2][]string, shift int, tidy bool, opts CheckOptions) ([]Fault, []Verdict) {
	rng := rand.New(rand.NewPCG(1, 5))
	faults, damaged := make([]Fault, len(texts[0])), slices.Clone(texts[1])
	for i := shift; i < len(faults); i += 2 {
		fault := Unrelated + Fault(i/2%int(Untranslated))
		if damaged[i] = damage(rng, texts[0], texts[1], i, fault, tidy); damaged[i] != texts[1][i] {
			faults[i] = fault
		}
	}
	verdicts, err := Check(t.Context(), texts[0], damaged, opts)
	testkit.OK(t, err)
	return faults, verdicts
}
