package translate

import (
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func spaceWithKeys(t *testing.T, keys, text string) *Space {
	reference := map[string][]string{}
	for key := range strings.FieldsSeq(keys) {
		reference[key] = []string{text}
	}
	return fit(t, reference, Options{})
}

func TestLanguageKeys(t *testing.T) {
	for _, c := range []struct{ keys, asked, want string }{
		{"zh-Hans zh-Hant", "zh_hant", "zh-Hant"},
		{"zh-Hans zh-Hant", "zh-TW", "zh-Hant"},
		{"zh-Hans zh-Hant", "cmn-CN", "zh-Hans"},
		{"zh-Hans zh-Hant", "zh", `"zh" is ambiguous: the space has zh-Hans and zh-Hant`},
		{"zh-CN en", "zh-Hant", "unknown language"},
		{"pt-BR pt-PT", "pt-PT", "pt-PT"},
		{"pt-BR pt-PT", "portuguese", "ambiguous"},
		{"pt pt-BR", "pt-AO", "pt"},
		{"pt pt-BR", "PT", "pt"},
		{"pt-BR en", "pt", "pt-BR"},
		{"nb nn", "nn-NO", "nn"},
		{"nb nn", "no", "ambiguous"},
		{"nb en", "nn", "unknown language"},
		{"no en", "nb", "no"},
		{"sr-Cyrl en", "sr-Latn", `unknown language "sr-Latn": the space has en, sr-Cyrl`},
		{"sr-Cyrl sr-Latn", "sr-Latn-RS", "sr-Latn"},
		{"zh en", "cmn", "zh"},
		{"he en", "iw", "he"},
		{"iw en", "he-IL", "he"},
	} {
		l, err := spaceWithKeys(t, c.keys, "text").sideOf(c.asked)
		isTag := slices.Contains(strings.Fields("he "+c.keys), c.want)
		if err == nil && l.code != c.want || err != nil && (isTag || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s among %s gives %+v and %v, want %s", c.asked, c.keys, l, err, c.want)
		}
	}
}

func TestTermsShowTheScriptThatAKeyLeavesOut(t *testing.T) {
	space := spaceWithKeys(t, "sr", "Рибари су напустили луку")
	testkit.OK(t, second(space.Transform(t.Context(), nil, "sr-Cyrl")))
	testkit.Fails(t, second(space.Transform(t.Context(), nil, "sr-Latn")), "unknown language")
}
