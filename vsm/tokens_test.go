package vsm_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func joinedTerms(t testkit.Fataler, text string, opts vsm.Options) string {
	t.Helper()
	terms, err := vsm.Terms(context.Background(), text, opts)
	testkit.OK(t, err)
	return strings.Join(terms, "|")
}

func TestSpellingsOfAWordHaveTheSameTerms(t *testing.T) {
	for _, c := range testkit.Spellings {
		for _, opts := range []vsm.Options{{}, {NoStem: true}, {CharGrams: vsm.Range{Min: 2, Max: 3}}} {
			opts.Language = c.Language
			if a, b := joinedTerms(t, c.A, opts), joinedTerms(t, c.B, opts); a != b || a == "" {
				t.Errorf("%+v: %+q gives %+q, but %+q gives %+q", opts, c.A, a, c.B, b)
			}
		}
	}
}

func TestTermsThatUsersExpect(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"", "Acme™ pressure¹² 10² 10₂ 1½ ①② noteᵃ", "acme|pressure|¹|²|10|²|10|2|1|½|①|②|note|ᵃ"},
		{"", "3.14 14.3 1,000,000 3,5 v1.2.3 2010. 5", "3.14|14.3|1,000,000|3,5|v1.2.3|2010|5"},
		{"", "1,2,3 and 4, 5", "1|2|3|and|4|5"},
		{"", "C, C#, C++20 and F# a+b x++y", "c|c#|c++|20|and|f#|a|b|x|y"},
		{"", "U.S.A. J.K.Rowling example.com", "usa|jk|rowling|example|com"},
		{"", "부산에서 배가", "부|부산|산|산에|에|에서|서|배|배가|가"},
		{"en", "The WHO and the US, UK and IT staff", "who|us|uk|it|staff"},
		{"en", "who is it for us", ""},
		{"en", "WHO", "who"},
		{"en", "the WHO's U.S. office", "who|us|office"},
		{"en", "THE CAT IS ON THE MAT, I DON'T KNOW WHY", "cat|mat|know"},
		{"en", "I DON'T mind", "mind"},
		{"en", "a mine in May, e.g. the last", "mine|may|last"},
		{"fr", "le car va vers lʼEurope aujourd'hui", "car|va|vers|europe|aujourd'hui"},
		{"it", "sant'Antonio e O'Hara", "antonio|o'hara"},
		{"ca", "l'escola d'Olot", "escola|olot"},
		{"da", "pc'en bag O'Neill", "pc|bag|o'neill"},
		{"ga", "ár nAthair, an t-uisce", "athair|uisce"},
		{"uk", "мʼясо", "м'ясо"},
		{"nl", "het weer", "weer"}, {"es", "el bajo", "bajo"}, {"ro", "o nouă", "nouă"},
		{"fi", "ja voi", "voi"}, {"hu", "a fog", "fog"},
		{"ar", "فِي ايضا التى على علي", "علي"}, {"de", "weiter sonst außer", ""},
		{"ru", "потом ведь ещё", ""}, {"tr", "neden", ""},
		{"pl", "Kennedy'ego łodzie", "kennedy|łodzie"}, {"und", "l'eau", "l|eau"},
	} {
		if got := joinedTerms(t, c.text, vsm.Options{Language: c.language, NoStem: true}); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.language, c.text, got, c.want)
		}
	}
}

func TestTermsUnderOptions(t *testing.T) {
	trigrams := vsm.Range{Min: 3, Max: 3}
	for _, c := range []struct {
		text string
		opts vsm.Options
		want string
	}{
		{"東京都庁", vsm.Options{CharGrams: trigrams}, " 東京|東京都|京都庁|都庁 "},
		{"東京都 go 부산", vsm.Options{CharGrams: trigrams, ScriptGrams: true},
			"東|京|都|東京|京都| go|go |부|산| 부|부산|산 | 부산|부산 "},
		{"une école, Đà Łódź", vsm.Options{FoldAccents: true}, "une|école|ecole|đà|da|łódź|lodz"},
		{"computación computacion", vsm.Options{Language: "es", FoldAccents: true}, "comput|computacion|computacion"},
		{"Istanbul İstanbul", vsm.Options{Language: "tr", FoldAccents: true}, "ıstanbul|istanbul|istanbul"},
		{"Bären Bar público", vsm.Options{Language: "de", FoldAccents: true}, "bär|bar|bar|público|publico"},
		{"público publicó", vsm.Options{Language: "es", FoldAccents: true}, "públic|public|public"},
		{"हिन्दी", vsm.Options{FoldAccents: true}, "हिन्दी"},
		{"the WHO and NASA fund it", vsm.Options{Language: "en", StopWords: []string{"nasa"}}, "who|fund"},
		{"The WHO's ﬁrst 3.14 in May", vsm.Options{Language: "en", Version1Terms: true}, "ﬁrst|3|14"},
		{"außer Haus", vsm.Options{Language: "de", Tokenizer: strings.Fields, NoStem: true}, "Haus"},
	} {
		if got := joinedTerms(t, c.text, c.opts); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

// messyText draws real words and awkward pieces, with any punctuation between.
func messyText(t *rapid.T) string {
	pieces := strings.Fields("ﬁn ß ẞ µ CO₂ ² ½ 3 14 ٣ . , ' ’ + # C x U İ ı ǅ Σοφός ΐ Ёлка Росси́я ѝ ќ كَتَبَ أ ؤ ﻻ שָׁלוֹם " +
		"ｶﾞ ガ が ⼈ 東京 葛\U000e0100 부산 เรือ น้ำ हिन्दी क़ \u00ad \u200b Ｗ ệ œ Ⅳ ㎏ ™")
	pieces = append(pieces, " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", "\n")
	for _, code := range []string{"de", "fr", "ro", "tr"} {
		pieces = append(pieces, strings.Fields(testkit.Paragraphs[code])[:6]...)
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
}

func TestTermsDoNotDependOnTheFormOfAText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := messyText(t)
		for _, code := range []string{"", "en", "de", "fr", "ru", "ar", "tr", "ko"} {
			upper := strings.ToUpper
			if code == "tr" {
				// Unicode raises the ligature to FI, with no dot.
				upper = func(s string) string { return cases.Upper(language.Turkish).String(strings.ReplaceAll(s, "ﬁ", "fi")) }
			}
			opts := vsm.Options{Language: code}
			want := joinedTerms(t, text, opts)
			for name, form := range map[string]string{"NFD": norm.NFD.String(text), "full width": width.Widen.String(text)} {
				if got := joinedTerms(t, form, opts); got != want {
					t.Fatalf("%s, %s of %+q: got %+q, want %+q", code, name, text, got, want)
				}
			}
			opts.KeepStopWords = true // Capitals make acronyms of some.
			if got, want := joinedTerms(t, upper(text), opts), joinedTerms(t, text, opts); got != want {
				t.Fatalf("%s, upper case of %+q: got %+q, want %+q", code, text, got, want)
			}
		}
	})
}

func TestOffsetsPointAtTheirTokens(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := messyText(t)
		for _, opts := range []vsm.Options{
			{}, {Language: "fr", FoldAccents: true}, {Language: "en"}, {CharGrams: vsm.Range{Min: 2, Max: 3}},
			{Tokenizer: strings.Fields}, {Tokenizer: strings.Fields, WordGrams: vsm.Range{Min: 1, Max: 3}},
		} {
			tokens, err := vsm.Tokens(t.Context(), text, opts)
			testkit.OK(t, err)
			for _, token := range tokens {
				alone, err := vsm.Terms(t.Context(), text[token.Start:token.End], opts)
				if err != nil || !slices.Contains(alone, token.Term) {
					t.Fatalf("%+q: %+v points at the terms %+q; error %v", text, token, alone, err)
				}
			}
		}
	})
}

func ExampleTokens() {
	ctx, opts := context.Background(), vsm.Options{Language: "en"}
	text := "Fishing boats ﬁsh off the harbour."
	query, _ := vsm.Terms(ctx, "fish", opts)
	tokens, _ := vsm.Tokens(ctx, text, opts)

	done := 0
	for _, token := range tokens {
		if slices.Contains(query, token.Term) && token.Start >= done {
			fmt.Printf("%s[%s]", text[done:token.Start], text[token.Start:token.End])
			done = token.End
		}
	}
	fmt.Println(text[done:])
	// Output: [Fishing] boats [ﬁsh] off the harbour.
}
