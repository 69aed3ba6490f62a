package vsm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lexspace/lexspace/vsm"
)

func TestTerms(t *testing.T) {
	for _, c := range []struct {
		text string
		opts vsm.Options
		want string
	}{
		{"L'Europe's CAFE\u0301, x_2", vsm.Options{}, "l|europe|s|café|x|2"},
		{"Europe’s boats don't stop fishing", vsm.Options{Language: "en-GB"}, "europ|boat|stop|fish"},
		{"L’Europe et les pêcheurs qu'elle aide", vsm.Options{Language: "french"}, "europ|pêcheur|aid"},
		{"i paesi dell'Unione", vsm.Options{Language: "IT", NoStem: true}, "paesi|unione"},
		{"the boats", vsm.Options{Language: "en", KeepStopWords: true}, "the|boat"},
		{"The BOATS sail", vsm.Options{Language: "en", StopWords: []string{"Boats"}}, "sail"},
		{"IŞIK İzmir'de", vsm.Options{Language: "tr", NoStem: true}, "ışık|izmir"},
		{"हिन्दी भाषा, தமிழ்", vsm.Options{}, "हिन्दी|भाषा|தமிழ்"},
		{"我爱猫。Go语言", vsm.Options{}, "我|我爱|爱|爱猫|猫|go|语|语言|言"},
		{"ねこが好き の", vsm.Options{Language: "ja-JP"}, "ねこ|こが|が好|好|好き|の"},
		{"ที่บ้าน", vsm.Options{}, "ที่บ้|บ้า|าน"},
		{"boats in the harbour sail", vsm.Options{Language: "en", WordGrams: vsm.Range{1, 2}}, "boat|harbour|boat harbour|sail|harbour sail"},
		{"a b c d", vsm.Options{WordGrams: vsm.Range{3, 3}}, "a b c|b c d"},
		{"Été à", vsm.Options{CharGrams: vsm.Range{3, 4}}, " ét|été|té | été|été | à "},
		{"Run/VERB the/DET  x", vsm.Options{Tokenizer: func(s string) []string { return strings.Split(s, " ") }, StopWords: []string{"the/DET"}}, "Run/VERB|x"},
		{"Rule 12, report A5 of ٢٠٠٠", vsm.Options{NoNumbers: true}, "rule|report|of"},
		{"?!", vsm.Options{}, ""},
	} {
		terms, err := vsm.Terms(t.Context(), c.text, c.opts)
		if got := strings.Join(terms, "|"); err != nil || got != c.want {
			t.Errorf("%q: got %q, want %q; error %v", c.text, got, c.want, err)
		}
	}
}

func TestEveryLanguageFits(t *testing.T) {
	for _, language := range vsm.Languages() {
		if model, _ := fit(t, []string{"zebra 42"}, vsm.Options{Language: language}); model.Vocabulary().Len() != 2 {
			t.Errorf("%s: terms are %q", language, model.Vocabulary().Terms())
		}
	}
}

// Words are numbered in batches, which n-grams and pairs must not notice.
func TestLongDocuments(t *testing.T) {
	var words, want []string
	for i := range 10_000 {
		if words = append(words, fmt.Sprint("w", i%977)); i >= 2 {
			want = append(want, strings.Join(words[i-2:], " "))
		}
	}
	got, err := vsm.Terms(t.Context(), strings.Join(words, " "), vsm.Options{WordGrams: vsm.Range{3, 3}})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d trigrams, want %d; error %v", len(got), len(want), err)
	}
	_, docs := fit(t, []string{strings.Repeat("ねこ x ", 10_000)}, smart(t, "nnn"))
	sameWeights(t, "counts", weights(docs, 0), map[string]float64{"ねこ": 10_000, "x": 10_000})
}

func FuzzTerms(f *testing.F) {
	f.Add("L'Europe’s 我爱猫 ねこ हिन्दी İ e\u0301 \u00ad", uint8(6), uint8(0))
	f.Add("a b c \xff", uint8(0), uint8(1))
	f.Add("İzmir'de l'l'l''s", uint8(17), uint8(2))
	f.Fuzz(func(t *testing.T, text string, language, kind uint8) {
		opts := []vsm.Options{{}, {WordGrams: vsm.Range{1, 3}}, {CharGrams: vsm.Range{2, 4}}, {Tokenizer: strings.Fields}}[kind%4]
		languages := append(vsm.Languages(), "")
		opts.Language, opts.Weighting = languages[int(language)%len(languages)], smart(t, "nnn").Weighting
		terms, err := vsm.Terms(t.Context(), text, opts)
		if (err == nil) != utf8.ValidString(text) {
			t.Fatalf("error %v", err)
		}
		want := map[string]float64{}
		for _, term := range terms {
			if want[term]++; term == "" || !utf8.ValidString(term) {
				t.Fatalf("term %q", term)
			}
		}
		if len(terms) > 0 {
			_, docs := fit(t, []string{text}, opts)
			sameWeights(t, "counts", weights(docs, 0), want)
		}
	})
}
