package translate

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

// readGold returns the documents of a folder of data/alignment.
func readGold(t *testing.T, folder, from, to string) []goldBitext {
	lines := func(name string) []string {
		return testkit.Lines(t, testkit.Data(t, "data/alignment/"+folder+"/"+name))
	}
	var documents []goldBitext
	places := map[string]int{}
	for _, line := range lines("gold.tsv") {
		cells := strings.Split(line, "\t")
		if _, ok := places[cells[0]]; !ok {
			places[cells[0]], documents = len(documents), append(documents, goldBitext{beads: map[string]bool{}})
		}
		var sides [2][]int
		for k := range sides {
			for field := range strings.FieldsSeq(strings.ReplaceAll(cells[k+1], ",", " ")) {
				i, err := strconv.Atoi(field)
				testkit.OK(t, err)
				sides[k] = append(sides[k], i)
			}
		}
		documents[places[cells[0]]].beads[beadKey(sides[0], sides[1])] = true
	}
	sources, targets := lines(from+".txt.gz"), lines(to+".txt.gz")
	for i, id := range lines(from + ".ids.txt") {
		documents[places[id]].Source = append(documents[places[id]].Source, sources[i])
	}
	for j, id := range lines(to + ".ids.txt") {
		documents[places[id]].Target = append(documents[places[id]].Target, targets[j])
	}
	return documents
}

func (s *beadTally) want(t *testing.T, what string, f1, sureRight float64) {
	t.Helper()
	t.Logf("%s: F1 %.3f; %.3f are right of the %.2f above 0.9", what, s.f1(), s.sureRight/s.sure, s.sure/s.found)
	if !(s.f1() >= f1 && s.sureRight/s.sure >= sureRight) {
		t.Errorf("%s: want %v and %v", what, f1, sureRight)
	}
}

func TestAccuracyOnTextBerg(t *testing.T) {
	space := fit(t, map[string][]string{"de": readNTREX(t, "de"), "fr": readNTREX(t, "fr")}, Options{Dimensions: 8})
	for _, part := range []string{"dev", "test"} {
		documents := readGold(t, "textberg/"+part, "de", "fr")
		for _, c := range []struct {
			name string
			opts SentenceOptions
			f1   float64
		}{
			{"no reference", SentenceOptions{}, 0.89},
			{"with NTREX", SentenceOptions{Space: space, SourceLanguage: "de", TargetLanguage: "fr"}, 0.905},
		} {
			var apart, together beadTally
			var bitexts []Bitext
			for _, d := range documents {
				apart.add(d, alignSentences(t, d.Bitext, c.opts))
				bitexts = append(bitexts, d.Bitext)
			}
			all, err := AlignBitexts(t.Context(), bitexts, c.opts)
			testkit.OK(t, err)
			for k, d := range documents {
				together.add(d, all[k])
			}
			apart.want(t, part+", "+c.name, c.f1, 0.94)
			together.want(t, part+", "+c.name+", together", c.f1, 0.94)
		}
	}
}

// The Bible's links were made from its verse numbers, so two sentences of one verse
// are one bead even where each has its own translation. That caps the share of right
// beads at any confidence.
func TestAccuracyOnTheBible(t *testing.T) {
	bible := readGold(t, "bible", "en", "zh")[0]
	new(beadTally).add(bible, alignSentences(t, bible.Bitext, SentenceOptions{})).want(t, "the Bible", 0.86, 0.85)
}

func sentenceLanguages(few ...string) []string {
	if *full {
		return strings.Fields("am ar de fi fr hi ja ko ru sw th vi zh-Hans")
	}
	return few
}

func TestAccuracyOnRoughenedNews(t *testing.T) {
	var f1, sure, unrelated figures
	english := readNTREX(t, "en")
	for k, language := range sentenceLanguages("ja") {
		texts := readNTREX(t, language)
		gold := roughen(uint64(k), texts, english, 100*(k+3), 100*(k+3)+40)
		s := new(beadTally).add(gold, alignSentences(t, gold.Bitext, SentenceOptions{}))
		f1.add(language, s.f1())
		sure.add(language, s.sureRight/s.sure)
		unrelated.add(language, 1-mostConfidence(alignSentences(t, Bitext{texts[:500], english[1000:1500]}, SentenceOptions{})))
	}
	f1.want(t, "F1", 0.95, 0.9)
	sure.want(t, "right above 0.9", 0.94, 0.94)
	unrelated.want(t, "other news, 1 − the most confidence", 0.9, 0.9)
}

func TestAccuracyWithNoReference(t *testing.T) {
	goals := map[string]float64{"de": 0.96, "sw": 0.92, "fi": 0.87, "ru": 0.78, "zh-Hans": 0.73}
	var top figures
	test := ntrexParts(t, 2)[1]
	for _, language := range sentenceLanguages("zh-Hans") {
		x, y := pickRows(readNTREX(t, language), test), pickRows(readNTREX(t, "en"), test)
		space, err := FitUnaligned(t.Context(), map[string][]string{language: x, "en": y}, Options{})
		testkit.OK(t, err)
		found := 1 - percentWrong(search(t, transform(t, space, language, x), transform(t, space, "en", y), 1))/100
		if top.add(language, found); found < goals[language] {
			t.Errorf("%s: the top-1 is %.3f, want %v", language, found, goals[language])
		}
		_, err = FitUnaligned(t.Context(), map[string][]string{language: x[:len(x)/2], "en": y[len(y)/2:]}, Options{})
		if !errors.Is(err, ErrTooFewPairs) {
			t.Errorf("%s: other news gives the error %v", language, err)
		}
	}
	top.want(t, "top-1", 0.85, 0.7)
}
