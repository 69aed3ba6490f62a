package layout_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/testkit"
)

// describeSentences returns the sentences of s, each but prose after its kind.
func describeSentences(s string, l *lang.Language) []string {
	var all []string
	for _, span := range layout.Append(context.Background(), nil, s, l) {
		sentence := s[span.Start:span.End]
		if span.Kind != layout.Prose {
			sentence = span.Kind.String() + ": " + sentence
		}
		all = append(all, sentence)
	}
	return all
}

func checkSentences(t *testing.T, l *lang.Language, s string, want []string) {
	t.Helper()
	clean := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	for form, save := range testkit.SavedForms {
		got := describeSentences(save(s), l)
		for i := range got {
			got[i] = norm.NFC.String(clean.Replace(got[i]))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s, %q:\ngot  %q\nwant %q", form, s, got, want)
			return
		}
	}
}

// lineCases have ¦ at the end of each sentence but the last.
var lineCases = []string{
	"The committee met on Monday and agreed with the\nPrime Minister that the bridge over the River\nThames should close.¦ It was built by the U.S.\nArmy and opened by Dr.\nLi.",
	"The harvest in the northern valleys pleased Farmer\nGiles very much.",
	"He went to see the\nPresident of France.",
	"The river rose quickly and flooded the town in the year\n1999.¦ Nobody had seen the like, and the damage was huge\n- far beyond what the town could pay for on its own, in\nfact.",
	"THE SOFTWARE COMES WITH NO PROMISE OF ANY KIND AND\nTHE AUTHORS ARE NOT LIABLE FOR ANY HARM THAT COMES\nOF IT.¦ USE IT WITH CARE.",
	"the river rose quickly and flooded most of the old\ntown before anyone woke.¦ the damage was great and\nrepairs took years.",
	"We flew to the U.S.¦\nPrices were high.¦\nwe came home.",
	"Cats purr when they are content¦\nDogs bark¦\nBirds sing at dawn in spring",
	"cats purr when they are content¦\ndogs bark¦\nbirds sing",
	"The first paragraph is wrapped at a width of about\nfifty letters.¦\n\nThe second has a line that is much longer in it, at\nhttps://example.com/a/very/long/address/that/no/editor/would/ever/break/in/two, and\nthen goes on\nin small letters.",
	"One clause,\nthen another\nand a third.",
	"First paragraph.¦\n\nNo stop at the end",
	"    The first line is indented, and the paragraph\ngoes on here.¦\n\n    So is this one, which goes on in the same way\nas the last.",
	"A string in a program.¦\n\n\t\tIts lines are indented but they\n\t\tare still prose.¦ So is this.",
	"By Monday, the river had risen.¦\nIt fell again.",
}

func TestSentencesAcrossLines(t *testing.T) {
	for _, marked := range lineCases {
		want := strings.Split(marked, "¦")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		checkSentences(t, byCode("en"), strings.ReplaceAll(marked, "¦", ""), want)
	}
}

var layoutCases = []struct {
	name, input string
	want        []string
}{
	{"empty", "", nil},
	{"white space", " \t\n\u00a0\n", nil},
	{"no words", "?!", []string{"markup: ?!"}},
	{"plain title", "The Sea\n\nIt is wide.", []string{"heading: The Sea", "It is wide."}},
	{"title on the paragraph", "Scientists find a new kind of frog high in the Andes\nThe frog was found last year by a team from Quito.",
		[]string{"heading: Scientists find a new kind of frog high in the Andes", "The frog was found last year by a team from Quito."}},
	{"heading between lines", "It is wide.\nTides\nWater rises.", []string{"It is wide.", "heading: Tides", "Water rises."}},
	{"heading in wrapped text", "The sea covers most of the planet and holds nearly\nall of its water.\nTides\nWater rises twice a day along most of the coasts of\nthe world.",
		[]string{"The sea covers most of the planet and holds nearly\nall of its water.", "heading: Tides", "Water rises twice a day along most of the coasts of\nthe world."}},
	{"numbered headings", "1. Introduction\n\nWe begin.\n\n2.1 Methods\n\nWe measure.\n\nCHAPTER IV.\n\nWe end.\n\nPart 2. The Sea\n\nIt is wide.",
		[]string{"heading: Introduction", "We begin.", "heading: 2.1 Methods", "We measure.", "heading: CHAPTER IV.", "We end.", "heading: Part 2. The Sea", "It is wide."}},
	{"legal headings", "              The Licence\n          Version 2, May 2004\n\nIt binds you.\n\n            Terms\n\n  1. Source Code.\n\nShare it.",
		[]string{"heading: The Licence", "heading: Version 2, May 2004", "It binds you.", "heading: Terms", "heading: Source Code.", "Share it."}},
	{"Markdown headings", "# Why? A tale. #\nText.\n\nC#\n===\n\nTides\n-----\nMore.\n== Wiki ==\n**Errors.** None occur.\n#tag is a word.",
		[]string{"heading: Why? A tale.", "Text.", "heading: C#", "heading: Tides", "More.", "heading: Wiki", "heading: **Errors.**", "None occur.", "#tag is a word."}},
	{"bylines", "The Sea\nBy Staff Writer and News Desk\nUpdated 3 May 2020\n\nIt is wide.\n\nPhoto: Archive\n\n© 2020 The Press",
		[]string{"heading: The Sea", "byline: By Staff Writer and News Desk", "byline: Updated 3 May 2020", "It is wide.", "byline: Photo: Archive", "byline: © 2020 The Press"}},
	{"copyright", "Copyright (C) 2007 The Free Harbour Trust of the North Coast\nEveryone may copy this document, but changing it is not\nallowed.",
		[]string{"byline: Copyright (C) 2007 The Free Harbour Trust of the North Coast", "Everyone may copy this document, but changing it is not\nallowed."}},
	{"prose after bare code", "func main() {\n}\nIt is short.", []string{"code: func main() {\n}", "It is short."}},
	{"dateline", "LONDON (Wire) - Rain fell. It stopped.", []string{"byline: LONDON (Wire) -", "Rain fell.", "It stopped."}},
	{"agency", "(Wire)Rain fell.", []string{"byline: (Wire)", "Rain fell."}},
	{"no dateline", "World Health Organization (WHO) Director Li spoke.", []string{"World Health Organization (WHO) Director Li spoke."}},
	{"lists", "We need these things:\n- pears\n* plums. Ripe ones.\n  - [x] figs from\n    Turkey\n• dates\n\n1. Mix.\n2) Bake\n(c) Eat\nThat is all.",
		[]string{"We need these things:", "item: pears", "item: plums.", "item: Ripe ones.", "item: figs from\n    Turkey", "item: dates", "item: Mix.", "item: Bake", "item: Eat", "That is all."}},
	{"list without bullets", "We need these things:\nPears\nRipe plums\n\nThat is all.", []string{"We need these things:", "item: Pears", "item: Ripe plums", "That is all."}},
	{"paragraph in a list", "1. Mix.\n\n    Use a big bowl.", []string{"item: Mix.", "Use a big bowl."}},
	{"fenced code", "Run it.\n```go\nx := 1. Y\n\n# no\n```\nDone.\n~~~\nnever closed. At all",
		[]string{"Run it.", "code: ```go\nx := 1. Y\n\n# no\n```", "Done.", "code: ~~~\nnever closed. At all"}},
	{"indented code", "Run this in a shell:\n\n    go test ./...\n    go vet .\n\nDone.", []string{"Run this in a shell:", "code: go test ./...\n    go vet .", "Done."}},
	{"bare code", "It is short.\n\nfunc main() {\n\trun()\n}\n\nDone.", []string{"It is short.", "code: func main() {\n\trun()\n}", "Done."}},
	{"tables", "See.\n| a | b. C |\n|---|---|\n| 1 | 2 |\n\nx | y\n--|--\n1 | 2\n\nk\tv\tw\n1\t2\t3\nDone.",
		[]string{"See.", "table: | a | b. C |\n|---|---|\n| 1 | 2 |", "table: x | y\n--|--\n1 | 2", "table: k\tv\tw\n1\t2\t3", "Done."}},
	{"front matter", "---\ntitle: A. B\n\ntags: [x]\n---\nText.", []string{"markup: ---\ntitle: A. B\n\ntags: [x]\n---", "Text."}},
	{"rules", "---\nText.\n* * *\nMore.\n---", []string{"markup: ---", "Text.", "markup: * * *", "More.", "markup: ---"}},
	{"markup", "<p align=\"center\">\n[![CI](a.svg)](b)\n<!-- Hidden.\n\nText. -->\n<b>Shown</b> here.\n\nhttps://example.com\n\n[a]: https://example.com",
		[]string{`markup: <p align="center">`, "markup: [![CI](a.svg)](b)", "markup: <!-- Hidden.\n\nText. -->", "<b>Shown</b> here.", "markup: https://example.com", "markup: [a]: https://example.com"}},
	{"block quotation", "He wrote this.\n> It rained.\n> We stayed in and\n> read.\n>\n> It stopped.", []string{"He wrote this.", "It rained.", "We stayed in and\n> read.", "It stopped."}},
	{"Chinese title", "天气\n今天下雨。明天晴。", []string{"heading: 天气", "今天下雨。", "明天晴。"}},
	{"wrapped Chinese", "今天早上下了一场很大的雨所以我们都没有出门去\n公园。明天晴。", []string{"今天早上下了一场很大的雨所以我们都没有出门去\n公园。", "明天晴。"}},
}

func TestSentencesOfLayouts(t *testing.T) {
	for _, c := range layoutCases {
		t.Run(c.name, func(t *testing.T) { checkSentences(t, nil, c.input, c.want) })
	}
}

func TestAppendSentencesLeavesEarlierOnes(t *testing.T) {
	const s = "    Title\n\n(Wire)Rain fell."
	earlier := []layout.Span{{0, 5, layout.Prose}, {6, 9, layout.Prose}}
	want := slices.Concat(earlier, layout.Append(context.Background(), nil, s, nil))
	if got := layout.Append(context.Background(), earlier, s, nil); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// byCode returns the language with a known code, or nil for none.
func byCode(code string) *lang.Language {
	l, err := lang.Parse(code)
	if err != nil {
		panic(err)
	}
	return l
}
