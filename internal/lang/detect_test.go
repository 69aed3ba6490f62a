package lang_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/testkit"
)

var paragraphs = testkit.Paragraphs

func TestDetectKnownLanguages(t *testing.T) {
	for _, l := range lang.WithStemmers() {
		for form, save := range testkit.SavedForms {
			if got := lang.Detect(save(paragraphs[l.Code()])); got != l {
				t.Errorf("%s, %s: got %q", l.Code(), form, got.Code())
			}
		}
	}
}

func TestDetect(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"empty", "", ""},
		{"numbers", "1 2 3.5", ""},
		{"no stop words", "Cats purr.", ""},
		{"one word by chance", "Cats die young.", ""},
		{"abbreviations", "Bring fruit, e.g. pears. Dr. Li left the U.S. in May.", "en"},
		{"short", "Am 3. Mai kam sie nicht.", "de"},
		{"capitals", strings.ToUpper(paragraphs["fr"]), "fr"},
		{"foreign title", "The Old Man and the Sea\n\n" + strings.Repeat(paragraphs["de"], 2), "de"},
		{"after badges", strings.Repeat("[![ci](https://example.com/a/de/la/o/badge.svg)](https://example.com/a/en)\n", 4) + paragraphs["en"], "en"},
		{"Chinese", "渔民们一大早就离开了港口，但是风很大。他们听了 The End of the Road 这首歌。", "zh"},
		{"Japanese", "漁師たちは朝早く港を出たが、風がとても強かった。", "ja"},
		{"a title in Han", "東京都庁", ""},
		{"Korean", "어부들은 아침 일찍 항구를 떠났다.", "ko"},
		{"Greek", "Οι ψαράδες έφυγαν νωρίς από το λιμάνι.", "el"},
		{"Bulgarian", "Рибарите излязоха от пристанището рано сутринта, но вятърът беше много силен и те се върнаха в селото с малко риба.", ""},
		{"Hausa", "Masunta sun bar tashar jirgin ruwa da safe, amma iska ta yi karfi a kan teku, kuma ba su dawo da kifi ba a ranar.", ""},
		{"Catalan", "Els pescadors van sortir del port a primera hora, però el vent era molt fort i van tornar al poble amb poc peix.", ""},
		{"Afrikaans", "Die vissers het die hawe vroeg in die oggend verlaat, maar die wind was baie sterk en hulle het met min vis teruggekeer.", ""},
		{"a loan", "The café is on the corner of the piñata shop.", "en"},
		{"Polish", "Rybacy wypłynęli z portu wcześnie rano, ale wiatr był bardzo silny i wrócili do wsi na noc, a to nie był dobry dzień.", ""},
		{"Czech", "Rybáři vypluli z přístavu brzy ráno, ale vítr byl silný a vrátili se do vesnice na noc, a to se jim nelíbilo.", ""},
		{"Ukrainian", "Рибалки вийшли з гавані рано вранці, але вітер був дуже сильним, і вони повернулися до села на ніч та не мали риби.", ""},
		{"Indonesian", "Para nelayan meninggalkan pelabuhan pada pagi hari, tetapi angin sangat kencang dan mereka kembali ke desa di sore hari.", ""},
		{"Hindi", "मछुआरे सुबह जल्दी बंदरगाह से निकले, लेकिन हवा बहुत तेज़ थी।", ""},
	} {
		if got := lang.Detect(c.input).Code(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDetectRealTexts(t *testing.T) {
	for folder, codes := range map[string]string{"europarl": "da de en es fr it nl pt", "debian-descriptions": "da de en fr it"} {
		for code := range strings.FieldsSeq(codes) {
			texts := testkit.Lines(t, testkit.Data(t, "data/parallel/"+folder+"/"+code+".txt.gz"))
			found := map[string]int{}
			for _, s := range texts {
				found[lang.Detect(s).Code()]++
			}
			t.Logf("%s %s: %v", folder, code, found)
			if 100*found[code] < 97*len(texts) {
				t.Error("want at least 97% right")
			}
		}
	}
}

func BenchmarkDetect(b *testing.B) {
	for _, code := range []string{"en", "da"} {
		s := strings.Repeat(paragraphs[code]+" ", 30)
		b.Run(code, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				lang.Detect(s)
			}
		})
	}
}
