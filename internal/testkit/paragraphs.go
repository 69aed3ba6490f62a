package testkit

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Paragraphs says much the same in every language that has a stemmer.
var Paragraphs = map[string]string{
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

// SavedForms are the ways in which one text may be saved.
var SavedForms = map[string]func(string) string{
	"as written":    func(s string) string { return s },
	"CRLF":          strings.NewReplacer("\n", "\r\n").Replace,
	"CR":            strings.NewReplacer("\n", "\r").Replace,
	"decomposed":    norm.NFD.String,
	"BOM":           func(s string) string { return "\ufeff" + s },
	"final newline": func(s string) string { return s + "\n\n" },
}
