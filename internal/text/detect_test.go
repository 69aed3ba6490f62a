package text_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/internal/text"
)

// paragraphs says much the same in every known language.
var paragraphs = map[string]string{
	"ar": "غادر الصيادون الميناء في الصباح الباكر، ولكن الرياح كانت قوية جدا فعادوا إلى القرية قبل المساء مع قليل من السمك.",
	"da": "Fiskerne forlod havnen tidligt om morgenen, men vinden var meget stærk, og de vendte tilbage til landsbyen efter nogle timer uden noget af fangsten.",
	"de": "Die Fischer verließen den Hafen früh am Morgen, aber der Wind war sehr stark, und sie kehrten mit wenigen Fischen in das Dorf zurück.",
	"en": "The fishermen left the harbour early in the morning, but the winds were generally stronger than predicted, and they returned to their villages carrying hardly any catches.",
	"es": "Los pescadores salieron del puerto temprano por la mañana, pero los vientos eran realmente fuertes y volvieron a sus pueblos llevando pocas capturas.",
	"fi": "Kalastajat lähtivät satamasta aikaisin aamulla, mutta tuuli oli hyvin kova, ja he palasivat kylään ennen iltaa ilman saalista.",
	"fr": "Les pêcheurs quittaient le port tôt le matin, mais les vents étaient réellement violents et ils rentrèrent dans leurs villages en rapportant peu de poissons.",
	"ga": "D'fhág na hiascairí an caladh go luath ar maidin, ach bhí an ghaoth láidir agus tháinig siad ar ais go dtí an baile gan iasc.",
	"hu": "A halászok kora reggel elhagyták a kikötőt, de a szél nagyon erős volt, és még este előtt visszatértek a falvakba a hajóikkal, mert nem találtak halakat.",
	"it": "I pescatori lasciarono il porto la mattina presto, ma il vento era molto forte e tornarono all'isola con pochi pesci nelle reti.",
	"nl": "De vissers verlieten de haven vroeg in de ochtend, maar de wind was erg sterk en ze keerden met weinig vis naar het dorp terug.",
	"no": "Fiskerne forlot havnen tidlig om morgenen, men vinden ble mye sterkere, og de valgte å vende tilbake til landsbyene etter noen timer uten fangsten.",
	"pt": "Os pescadores saíram do porto de manhã cedo, mas o vento era muito forte e eles voltaram à aldeia com poucos peixes nas redes.",
	"ro": "Pescarii au plecat din port dimineața devreme, dar vântul era foarte puternic și s-au întors în sat cu puțini pești.",
	"ru": "Рыбаки вышли из гавани ранним утром, но ветер был очень сильным, и они вернулись в свои деревни с маленьким уловом, оставив порванные сети на берегу.",
	"sv": "Fiskarna lämnade hamnen tidigt på morgonen, men vindarna var mycket starkare än väntat och de återvände till byarna utan någon fångst.",
	"ta": "மீனவர்கள் அதிகாலையில் துறைமுகத்தில் இருந்து புறப்பட்டனர், ஆனால் காற்று மிகவும் பலமாக இருந்தது, எனவே அவர்கள் திரும்பினர்.",
	"tr": "Balıkçılar sabah erkenden limandan ayrıldı, ama rüzgar çok sertti ve akşamdan önce birkaç balık ile köye döndüler.",
}

func TestDetectKnownLanguages(t *testing.T) {
	for _, l := range text.Languages() {
		for form, save := range savedForms {
			if got := text.Detect(save(paragraphs[l.Code()])); got != l {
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
		{"Chinese", "渔民们一大早就离开了港口，但是风很大。他们听了 The End of the Road 这首歌。", ""},
		{"Polish", "Rybacy wypłynęli z portu wcześnie rano, ale wiatr był bardzo silny i wrócili do wsi na noc, a to nie był dobry dzień.", ""},
		{"Czech", "Rybáři vypluli z přístavu brzy ráno, ale vítr byl silný a vrátili se do vesnice na noc, a to se jim nelíbilo.", ""},
		{"Ukrainian", "Рибалки вийшли з гавані рано вранці, але вітер був дуже сильним, і вони повернулися до села на ніч та не мали риби.", ""},
		{"Indonesian", "Para nelayan meninggalkan pelabuhan pada pagi hari, tetapi angin sangat kencang dan mereka kembali ke desa di sore hari.", ""},
		{"Hindi", "मछुआरे सुबह जल्दी बंदरगाह से निकले, लेकिन हवा बहुत तेज़ थी।", ""},
	} {
		if got := text.Detect(c.input).Code(); got != c.want {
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
				found[text.Detect(s).Code()]++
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
				text.Detect(s)
			}
		})
	}
}
