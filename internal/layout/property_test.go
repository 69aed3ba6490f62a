package layout_test

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

var onlyMarks = regexp.MustCompile(`^([\s\v\pZ\x{85}\x{feff}\x{200b}>#=~*+–·•◦▪‣●■・-]|\[[ xX]\]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)])*$`)

// checkSpans checks what holds of the sentences of any text: they are in order
// and trimmed, cut no character, and leave out nothing but marks.
func checkSpans(t testkit.Fataler, s string, l *lang.Language) {
	t.Helper()
	end, valid := 0, utf8.ValidString(s)
	checkGap := func(gap string) {
		if gap != " " && !onlyMarks.MatchString(gap) {
			t.Fatalf("%q is lost from %q", gap, s)
		}
	}
	for _, span := range layout.Append(context.Background(), nil, s, l) {
		if span.Start < end || span.End <= span.Start || span.End > len(s) {
			t.Fatalf("span %v after offset %d in %q", span, end, s)
		}
		sentence := s[span.Start:span.End]
		if sentence != strings.TrimFunc(sentence, unicode.IsSpace) || valid && !utf8.ValidString(sentence) {
			t.Fatalf("bad edges of %q in %q", sentence, s)
		}
		checkGap(s[end:span.Start])
		end = span.End
	}
	checkGap(s[end:])
}

var (
	anyLanguage = rapid.SampledFrom(append([]*lang.Language{nil}, lang.WithStemmers()...))
	// awkwardText is made of the pieces that the rules look for.
	awkwardText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		" ", " ", " ", " ", "\n", "\n", "\n\n", "\t", "    ", "\u00a0", ".", ". ", ". ", "? ", "!", "...", "…", "。", "।", ",", ":",
		`"`, "'", "“", "”", "« ", " »", "「", "」", "(", ")", "[1]", "`", "```", "- ", "# ", "> ", "|", "---", "**", "<b>", "1", "3. ", "1999",
		"The", "the", "river", "I", "É", "é", "à", "Été", "ÉTÉ", "déjà", "Dr", "etc", "U.S", "pág", "März", "IV", "By", "said", "Chapter", "Über",
		":)", ";", "πλοίο", "Biol", "p.m", "ฝนตกหนักตลอดทั้งวัน", "雨", "と", "ど", "비가", "й", "the flood of the élite café ran on and on", "ALL OF IT IN CAPITALS",
	}), 0, 60), func(pieces []string) string { return strings.Join(pieces, "") })
)

func TestSentencesCoverTheText(t *testing.T) {
	property.Check(t, func(t *rapid.T) { checkSpans(t, awkwardText.Draw(t, "text"), anyLanguage.Draw(t, "language")) })
}

func checkSavedForms(t testkit.Fataler, s string, l *lang.Language) {
	t.Helper()
	want := describeSentences(s, l)
	for _, form := range []string{"CRLF", "decomposed"} {
		save := testkit.SavedForms[form]
		got := describeSentences(save(s), l)
		if !slices.EqualFunc(got, want, func(got, want string) bool { return got == save(want) }) {
			t.Fatalf("%s, %q:\ngot  %q\nwant %q", form, s, got, want)
		}
	}
}

func TestSentencesDoNotDependOnTheSavedForm(t *testing.T) {
	property.Check(t, func(t *rapid.T) { checkSavedForms(t, awkwardText.Draw(t, "text"), anyLanguage.Draw(t, "language")) })
}

func FuzzAppendSentences(f *testing.F) {
	for _, marked := range lineCases {
		f.Add(strings.ReplaceAll(marked, "¦", ""))
	}
	for _, c := range layoutCases {
		f.Add(c.input)
	}
	f.Add("a.\xff \xe2\x80. B")
	f.Fuzz(func(t *testing.T, s string) {
		checkSpans(t, s, lang.Detect(s))
		checkSpans(t, s, byCode("de"))
	})
}

// repetitions would each take a quadratic splitter minutes.
var repetitions = []string{
	".", ". ", " ", "\n", "(", ")", "[", `"`, "`", "«", "。", "a", "\u0301", "> ", "<", "-", "\t", "|",
	".)", ". (", "? ( ", ". »", `. " `, `."A`, ".[1", "a.", "A. ", "1. ", "no. ", "a\n", "A\n", "- a\n", "```\n", "<!--\n", "    a\n", "(a. ", "a (", "a «",
	"😍", "😍 ", ":) ", ";", "ก ", "่", "αα; ", "Ab. ", "a.1", ": 1. ", "a 2. ", "a A. Bb ", `雨。"`, "《", `." (`,
}

func TestSentencesOfLongRepetitions(t *testing.T) {
	const size = 1 << 18
	var spans []layout.Span
	for _, unit := range repetitions {
		s := "It ended." + strings.Repeat(unit, size/len(unit)) + " e" + strings.Repeat("\u0301", size/16) + " Done."
		spans = layout.Append(context.Background(), spans[:0], s, nil)
		if spans[0].Start != 0 || spans[len(spans)-1].End != len(s) {
			t.Errorf("repeating %q: the sentences run from %d to %d of %d", unit, spans[0].Start, spans[len(spans)-1].End, len(s))
		}
	}
}

func TestAppendSentencesDoesNotAllocate(t *testing.T) {
	s := "« Il pleut. » Voir l'art. 5, c.-à-d. la fin. É. Zola rit.\n" + layoutCases[len(layoutCases)-4].input
	spans := layout.Append(context.Background(), nil, s, byCode("fr"))
	// The race detector empties pools now and then, so take the best of several.
	least := 1.0
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { spans = layout.Append(context.Background(), spans[:0], s, lang.Detect(s)) }))
	}
	if least > 0 {
		t.Error("every call allocated")
	}
}

var corpora = []struct{ name, language string }{{"cnn", "en"}, {"scisumm", "en"}, {"orangesum", "fr"}, {"klexikon", "de"}}

// corpus returns the first training texts of a corpus.
func corpus(t testing.TB, name string) []string {
	var texts []string
	for _, line := range testkit.Lines(t, testkit.Data(t, "data/summaries/"+name+"/train.jsonl.gz"))[:100] {
		var record struct{ Text string }
		testkit.OK(t, json.Unmarshal([]byte(line), &record))
		texts = append(texts, norm.NFC.String(record.Text))
	}
	return texts
}

// wrap breaks the lines of s at spaces, to fit the width.
func wrap(s string, width int) string {
	out := []byte(s)
	column, space, spaceColumn := 0, -1, 0
	for i, r := range s {
		switch column++; r {
		case '\n':
			column, space = 0, -1
		case ' ':
			space, spaceColumn = i, column
		}
		if column > width && space >= 0 {
			out[space], column, space = '\n', column-spaceColumn, -1
		}
	}
	return string(out)
}

func TestRealTextsKeepTheirSentences(t *testing.T) {
	for _, c := range corpora {
		l, texts := byCode(c.language), corpus(t, c.name)
		for _, s := range texts {
			checkSpans(t, s, l)
			checkSavedForms(t, s, l)
		}
		for _, width := range []int{40, 72, 120} {
			total, kept := 0, 0
			for _, s := range texts {
				wrapped := layout.Append(context.Background(), nil, wrap(s, width), l)
				for _, span := range layout.Append(context.Background(), nil, s, l) {
					if total++; slices.Contains(wrapped, span) {
						kept++
					}
				}
			}
			t.Logf("%s wrapped at %d: %d of %d sentences are the same", c.name, width, kept, total)
			if 100*kept < 99*total {
				t.Error("want at least 99%")
			}
		}
	}
}

func BenchmarkAppendSentences(b *testing.B) {
	for _, c := range corpora {
		l, s := byCode(c.language), strings.Join(corpus(b, c.name), "\n\n")
		b.Run(c.name, func(b *testing.B) { benchmarkSentences(b, s, l) })
		b.Run(c.name+"-wrapped", func(b *testing.B) { benchmarkSentences(b, wrap(s, 72), l) })
	}
}

func BenchmarkRepetitions(b *testing.B) {
	for _, unit := range repetitions {
		b.Run(unit, func(b *testing.B) { benchmarkSentences(b, "It ended."+strings.Repeat(unit, 1e6)+" Done.", nil) })
	}
}

func benchmarkSentences(b *testing.B, s string, l *lang.Language) {
	spans := layout.Append(context.Background(), nil, s, l)
	b.SetBytes(int64(len(s)))
	b.ReportAllocs()
	for b.Loop() {
		spans = layout.Append(context.Background(), spans[:0], s, l)
	}
}
