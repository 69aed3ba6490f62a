package lang_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/kljensen/snowball"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

// byCode returns the language with a known code, or nil for none.
func byCode(code string) *lang.Language {
	l, err := lang.Parse(code)
	if err != nil {
		panic(err)
	}
	return l
}

func TestParseLanguage(t *testing.T) {
	for name, want := range map[string]string{
		"": "", "en": "en", "EN": "en", "en-GB": "en", "en_US.UTF-8": "en", "English": "en",
		"Français": "fr", "ger": "de", "nb-NO": "no", "pt-BR": "pt", "РУССКИЙ": "ru",
		"pl": "pl", "ko-KR": "ko", "cmn": "zh", "zh-Hant": "zh", "iw": "he", "und": "und", "fil": "fil", "nn": "no",
		"sr-Latn-RS": "sr", "de_DE@euro": "de", "en-XY": "en", "deu": "de", "yue": "yue", "en-US-u-co-phonebk": "en",
	} {
		l, err := lang.Parse(name)
		if err != nil || l.Code() != want {
			t.Errorf("ParseLanguage(%q) = %q, %v; want %q", name, l.Code(), err, want)
		}
	}
	for _, name := range []string{"klingon", "xq", "en-!!", "e", "-", " "} {
		_, err := lang.Parse(name)
		testkit.Fails(t, err, "want a BCP 47 tag")
	}
}

func TestBare(t *testing.T) {
	for _, c := range []struct{ code, written, want string }{
		{"en", "Europe’s", "europe"},
		{"en", "don't", "don't"},
		{"en", "O'Clock", "o'clock"},
		{"fr", "L’Europe", "europe"},
		{"fr", "qu'aujourd'hui", "aujourd'hui"},
		{"fr", "jusqu'à", "à"},
		{"it", "dell'Unione", "unione"},
		{"pt", "d'água", "água"},
		{"nl", "auto's", "auto"},
		{"ga", "d'oscail", "oscail"},
		{"tr", "İstanbul'da", "istanbul"},
		{"", "plain", "plain"},
	} {
		l := byCode(c.code)
		if got := l.Bare(lang.WordsIn(l, c.written)[0]); got != c.want {
			t.Errorf("%s: %q is bare as %q, want %q", c.code, c.written, got, c.want)
		}
	}
}

func TestEveryLanguageStems(t *testing.T) {
	// Two forms of a word, and their stem.
	forms := map[string]string{
		"ar": "الكتاب كتابها كتاب", "da": "husene huset hus", "de": "häuser hauses haus", "en": "running runs run",
		"es": "cantaba cantando cant", "fi": "talossa talosta talo", "fr": "chantait chanter chant", "ga": "bhád mbád bád",
		"hu": "házban házak ház", "it": "cantava cantando cant", "nl": "boeken boek boek", "no": "husene huset hus",
		"pt": "cantava cantando cant", "ro": "orașului orașe oraș", "ru": "книгами книги книг", "sv": "bilarna bilen bil",
		"ta": "நாடுகள் நாடு நாடு", "tr": "kitaplar kitabı kitap",
	}
	for _, l := range lang.WithStemmers() {
		words := strings.Fields(forms[l.Code()])
		if len(words) != 3 {
			t.Fatalf("no words for %s", l.Code())
		}
		for _, word := range words[:2] {
			if got := l.Stem(word); got != words[2] || l.IsFunctionWord(word) {
				t.Errorf("%s: %q stems to %q, want %q and no stop word", l.Code(), word, got, words[2])
			}
		}
	}
}

// otherStemmers are the implementations that the library does not use.
var otherStemmers = map[string]func(string) string{
	"en": generated(english.Stem), "no": generated(norwegian.Stem), "sv": generated(swedish.Stem),
	"es": byHand("spanish"), "fr": byHand("french"), "hu": byHand("hungarian"), "ru": byHand("russian"),
}

func generated(stem func(*snowballstem.Env) bool) func(string) string {
	return func(word string) string {
		env := snowballstem.NewEnv(word)
		stem(env)
		return env.Current()
	}
}

func byHand(language string) func(string) string {
	return func(word string) string {
		stem, _ := snowball.Stem(word, language, true) // An unknown language gives no stem, which differs.
		return stem
	}
}

// compareStems returns the content words whose stems are not those of the other
// implementation.
func compareStems(l *lang.Language, words []string) (differing []string) {
	for _, word := range words {
		if got, want := l.Stem(word), otherStemmers[l.Code()](word); got != want && !l.IsFunctionWord(word) {
			differing = append(differing, word+": "+got+", not "+want)
		}
	}
	return differing
}

func TestStemsAgreeWithAnotherImplementation(t *testing.T) {
	for code := range otherStemmers {
		l := byCode(code)
		if differing := compareStems(l, lang.WordsIn(l, paragraphs[code])); differing != nil {
			t.Errorf("%s: %q", code, differing)
		}
	}
}

func TestEuroparlStemsAgreeWithAnotherImplementation(t *testing.T) {
	for _, code := range []string{"en", "es", "fr"} {
		l := byCode(code)
		words := lang.WordsIn(l, strings.Join(testkit.Lines(t, testkit.Data(t, "data/parallel/europarl/"+code+".txt.gz")), "\n"))
		for i, word := range words {
			words[i] = l.Bare(word)
		}
		slices.Sort(words)
		words = slices.Compact(words)
		differing := compareStems(l, words)
		t.Logf("%s: %d of %d stems differ: %q", code, len(differing), len(words), differing[:min(20, len(differing))])
		if 1000*len(differing) > len(words) || code == "en" && differing != nil {
			t.Error("want at most one in a thousand, and none in English")
		}
	}
}

func FuzzStemmers(f *testing.F) {
	for _, l := range lang.WithStemmers() {
		f.Add(paragraphs[l.Code()])
	}
	f.Add("'s y'' ÿ ıI ß œ ﻻ ـــ ்் 𝐚𝐛 雨ing éé\xffed")
	f.Fuzz(func(t *testing.T, s string) {
		for _, l := range lang.WithStemmers() {
			checkStems(t, l, s)
		}
	})
}

func checkStems(t testkit.Fataler, l *lang.Language, s string) {
	t.Helper()
	for _, word := range lang.WordsIn(l, s) {
		if stem := l.Stem(l.Bare(word)); stem == "" || !utf8.ValidString(stem) {
			t.Fatalf("%s: %q stems to %q", l.Code(), word, stem)
		}
	}
}

// The stemmers work on bytes, so real endings are tried after characters of
// every length.
func TestStemsOfSplicedWordsAreValid(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for _, l := range lang.WithStemmers() {
			letters := []rune(paragraphs[l.Code()])
			var spliced strings.Builder
			for range 3 {
				start := rapid.IntRange(0, len(letters)-8).Draw(t, "start")
				spliced.WriteString(rapid.SampledFrom([]string{"", "", "y", "'", "é", "я", "ẞ", "ம்", "𝐚"}).Draw(t, "joint"))
				spliced.WriteString(string(letters[start : start+rapid.IntRange(0, 8).Draw(t, "length")]))
			}
			checkStems(t, l, spliced.String())
		}
	})
}

func TestStemmer(t *testing.T) {
	long := strings.Repeat("a", 128) + "tions"
	for _, c := range []struct{ language, word, want string }{
		{"en", "running", "run"}, {"fr", "chevaux", "cheval"}, {"de", "häuser", "haus"}, {"ru", "книгами", "книг"},
		{"es", "canciones", "cancion"}, {"", "running", "running"}, {"en", long, long},
		{"en", "Running", "Run"}, {"sv", " Bilarna", " Bil"},
	} {
		l, _ := lang.Parse(c.language)
		if got := l.Stem(c.word); got != c.want {
			t.Errorf("%s: %s becomes %s, want %s", c.language, c.word, got, c.want)
		}
	}
	property.Check(t, func(t *rapid.T) {
		for _, word := range lang.WordsIn(byCode("en"), property.OddText(60).Draw(t, "text")) {
			for _, l := range lang.WithStemmers() {
				if stem := l.Stem(word); stem == "" || !utf8.ValidString(stem) {
					t.Fatalf("%s: %+q becomes %+q", l.Code(), word, stem)
				}
			}
		}
	})
}
