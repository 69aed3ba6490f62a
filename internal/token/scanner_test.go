package token

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/property"
)

type scanned struct {
	word                string
	start, end          int
	unspaced, ideograph bool
}

func scanAll(text string, rules Rules) []scanned {
	var words []scanned
	s := Scanner{Rules: rules}
	for s.Reset(text); s.Next(); {
		words = append(words, scanned{string(s.Bytes()), s.Start, s.End, s.IsUnspaced(), s.class == ideograph})
	}
	return words
}

func scanWords(text string, rules Rules) []string {
	var words []string
	for _, w := range scanAll(text, rules) {
		words = append(words, w.word)
	}
	return words
}

// naiveScan finds the words a rune at a time, and folds each one whole.
func naiveScan(text string, rules Rules) []scanned {
	at := func(i int) (rune, class, int) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if rules.ASCII && r >= utf8.RuneSelf {
			return utf8.RuneError, separator, size
		}
		return r, classOf(r), size
	}
	var words []scanned
	for i := 0; i < len(text); {
		start := i
		first, kind, size := at(i)
		if i += size; kind == separator || kind == mark || kind == invisible {
			continue
		}
		runes, end := []rune{first}, i
		for ; i < len(text); i += size {
			var r rune
			var c class
			r, c, size = at(i)
			_, next, _ := at(i + size)
			if c == invisible {
				continue
			}
			if kind == letter && rules.Apostrophes && (r == '\'' || r == '’') && next == letter {
				r = '\''
			} else if c != mark && (c != letter || kind != letter) {
				break
			}
			runes, end = append(runes, r), i+size
		}
		words = append(words, scanned{naiveFold(text[start:end], runes, rules), start, end, kind != letter, kind == ideograph})
	}
	return words
}

func naiveFold(raw string, runes []rune, rules Rules) string {
	var dotless []bool // for each I, whether no mark follows it
	for _, rest := range strings.Split(raw, "I")[1:] {
		next, _ := utf8.DecodeRuneInString(rest)
		dotless = append(dotless, rules.Turkish && classOf(next) != mark)
	}
	var lower []rune
	for _, r := range runes {
		if r == 'I' {
			if dotless[0] {
				r = 'ı'
			}
			dotless = dotless[1:]
		}
		if r != 0x307 || lower[len(lower)-1] != 'i' {
			lower = append(lower, unicode.ToLower(r))
		}
	}
	if n := len(lower); n > 1 && lower[n-1] == 'σ' {
		lower[n-1] = 'ς'
	}
	return norm.NFC.String(string(lower))
}

func TestScannerWords(t *testing.T) {
	apostrophes, turkish := Rules{Apostrophes: true}, Rules{Turkish: true}
	for _, c := range []struct {
		name, text, want string
		rules            Rules
	}{
		{name: "nothing", text: " \t?! — 🎉"},
		{name: "ASCII", text: "The CAT's 3.5% mp3_file, a-b @[`{/:", want: "the cat s 3 5 mp3 file a b"},
		{name: "around 16 bytes", text: "ABCDEFGHIJKLMNO ABCDEFGHIJKLMNOP ABCDEFGHIJKLMNOPQ", want: "abcdefghijklmno abcdefghijklmnop abcdefghijklmnopq"},
		{name: "NFC", text: "Cafe\u0301 CAFÉ \u212bngstro\u0308m Vie\u0323\u0302t Vie\u0302\u0323t", want: "café café ångström việt việt"},
		{name: "Hangul", text: "\u1112\u1161\u11ab\u1100\u1173\u11af 한글", want: "한글 한글"},
		{name: "Russian", text: "«Мама МЫЛА раму», и\u0306од", want: "мама мыла раму йод"},
		{name: "Greek", text: "ΟΔΌΣ οδός ΣΟΦΌΣ Σ", want: "οδός οδός σοφός σ"},
		{name: "dotted I", text: "İSTANBUL I\u0307STANBUL ISPARTA", want: "istanbul istanbul isparta"},
		{name: "Turkish", text: "İSTANBUL I\u0307STANBUL ISPARTA MİLLÎ MI\u0307LLI\u0302", want: "istanbul istanbul ısparta millî millî", rules: turkish},
		{name: "Indic", text: "हिन्दी भाषा। தமிழ் क्\u200dष", want: "हिन्दी भाषा தமிழ் क्ष"},
		{name: "Arabic and Hebrew", text: "كَتَبَ، שָׁלוֹם", want: norm.NFC.String("كَتَبَ שָׁלוֹם")},
		{name: "Chinese", text: "我爱Go语言2次。𠀀", want: "我 爱 go 语 言 2 次 𠀀"},
		{name: "Japanese", text: "コーヒーか\u3099好き ｶﾞa", want: "コ ー ヒ ー が 好 き ｶ ﾞ a"},
		{name: "Thai", text: "น้ำดี๑๒", want: "น้ ำ ดี ๑๒"},
		{name: "invisible", text: "\ufeffhy\u00adphen\u200e zero\u200bwidth", want: "hyphen zero width"},
		{name: "stray mark", text: "\u0301a =\u0338", want: "a"},
		{name: "apostrophes", text: "L’Europe don't 'tis dogs' a''b", want: "l'europe don't tis dogs a b", rules: apostrophes},
		{name: "only ASCII", text: "café l’eau мама \u212a", want: "caf l eau", rules: Rules{ASCII: true, Apostrophes: true}},
		{name: "invalid UTF-8", text: "a\xffb \xc3 c\xe4\xb8 \xc1\x81 \xe0\x81\x81 \xed\xa0\x80d\xd0", want: "a b c d"},
	} {
		// Words near the end of a text take another path.
		for _, text := range []string{c.text, c.text + strings.Repeat(" ", 16)} {
			if got := strings.Join(scanWords(text, c.rules), " "); got != c.want {
				t.Errorf("%s: got %+q, want %+q", c.name, got, c.want)
			}
		}
	}
}

func rulesOf(flags uint8) Rules {
	return Rules{Apostrophes: flags&1 != 0, ASCII: flags&2 != 0, Turkish: flags&4 != 0}
}

func checkScanner(t interface{ Fatalf(string, ...any) }, text string, rules Rules) {
	if got, want := scanAll(text, rules), naiveScan(text, rules); !slices.Equal(got, want) {
		t.Fatalf("%+q under %+v:\ngot  %+v\nwant %+v", text, rules, got, want)
	}
	cut := NextBoundary(text, len(text)/2)
	if got := append(scanWords(text[:cut], rules), scanWords(text[cut:], rules)...); !slices.Equal(got, scanWords(text, rules)) {
		t.Fatalf("%+q under %+v: a word crosses byte %d", text, rules, cut)
	}
}

func TestScannerIsNaive(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(property.OddText(40), 20, 20).Draw(t, "texts") {
			for flags := range uint8(8) {
				checkScanner(t, text, rulesOf(flags))
			}
		}
	})
}

// Every character is tried on its own and inside a word, composed and not.
func TestScannerOnEveryCharacter(t *testing.T) {
	for r := range rune(0x20000) {
		text := string(r) + " a" + string(r) + "b"
		checkScanner(t, text, Rules{})
		if decomposed := norm.NFD.String(text); decomposed != text && unicode.IsLetter(r) {
			for _, rules := range []Rules{{}, {Turkish: true}} {
				if got, want := scanWords(decomposed, rules), scanWords(text, rules); !slices.Equal(got, want) {
					t.Errorf("%U under %+v: decomposed it gives %+q, composed %+q", r, rules, got, want)
				}
			}
		}
	}
}

func TestScannerOnHugeWords(t *testing.T) {
	const n = 1 << 19
	for _, c := range []struct {
		text  string
		words int
	}{
		{strings.Repeat("A", n), 1}, {"a" + strings.Repeat("\u0301", n), 1}, {strings.Repeat("a'", n), 1},
		{"a" + strings.Repeat("\u00ad", n), 1}, {strings.Repeat(".", n), 0}, {strings.Repeat("\xff", n), 0},
	} {
		if got := len(scanAll(c.text, Rules{Apostrophes: true})); got != c.words {
			t.Errorf("%+.4q…: %d words, want %d", c.text, got, c.words)
		}
	}
}

func FuzzScanner(f *testing.F) {
	for flags := range uint8(8) {
		f.Add(strings.Join(property.OddPieces, ""), flags)
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		checkScanner(t, text, rulesOf(flags))
	})
}

func TestInvalidAt(t *testing.T) {
	for text, want := range map[string]int{"": -1, "é\ufffd": -1, "é\ufffd\xff": 5, "\xe4\xb8": 0} {
		if got := InvalidAt(text); got != want {
			t.Errorf("InvalidAt(%+q) = %d, want %d", text, got, want)
		}
	}
}

func TestIsASCII(t *testing.T) {
	for n := range 70 {
		text := strings.Repeat("\x7f", n)
		if !IsASCII(text) {
			t.Errorf("%d ASCII bytes are refused", n)
		}
		for i := range n {
			if IsASCII(text[:i] + "\x80" + text[i+1:]) {
				t.Errorf("byte %d of %d is overlooked", i, n)
			}
		}
	}
}

func BenchmarkWords(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"English", "The harbour's new ferry, which cost 12 million, will cross the estuary twice an hour. "},
		{"French", "L’été dernier, le musée a rouvert après des travaux qui ont coûté très cher à la région. "},
		{"Russian", "С понедельника поезда снова ходят по обычному расписанию, сообщила железная дорога. "},
		{"Chinese", "从星期一开始，火车又按照平常的时刻表运行了。"},
	} {
		text, s := strings.Repeat(c.text, 100), Scanner{Rules: Rules{Apostrophes: true}}
		b.Run(c.name+"/Scanner", func(b *testing.B) {
			var words intern.Table
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				for s.Reset(text); s.Next(); {
					s.Intern(&words)
				}
			}
		})
	}
}

func TestInternIsAdd(t *testing.T) {
	var l intern.Table
	var s Scanner
	for n := 1; n < 40; n++ {
		for _, unit := range []string{"Q", "Я"} {
			text := strings.Repeat(unit, n)
			id := l.Add(strings.ToLower(text))
			if s.Reset(text); !s.Next() || s.Intern(&l) != id {
				t.Errorf("%s is not found", text)
			}
		}
	}
}
