package sentence_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/sentence"
	"github.com/lexspace/lexspace/internal/testkit"
)

func split(t *testing.T, s, language string, own ...string) (sentences []string) {
	l, err := lang.Parse(language)
	testkit.OK(t, err)
	var words sentence.Tables
	words.Reset(l)
	words.Own, err = sentence.NewAbbreviations(own)
	testkit.OK(t, err)
	sentence.Split(sentence.Paragraph{Text: s, Newline: '\n'}, &words, func(start, end int) bool {
		sentences = append(sentences, s[start:end])
		return true
	})
	return sentences
}

// cases holds, by language, texts with ¦ at the end of each sentence but
// the last.
var cases = map[string][]string{
	"": {
		"One.¦ Two.",
		"Cats purr.",
		"Cats purr",
		"Rain fell.¦ Cats nap.¦ Dogs run.¦ Cats chase dogs.",
		"Bring fruit, e.g. pears.¦ Dr. Li left the U.S. in May.",
		"Wczoraj padało.¦ Dziś świeci słońce.",
		"今天下雨。¦明天呢？¦不知道！¦他说：“好。”¦然后走了。",
		"圆周率约为３．１４。¦对吗?¦对!",
		"「こんにちは。元気？」と言った。¦「はい。」¦どうぞ。",
		"비가 왔다.¦ 우리는 집에 있었다.",
		"बारिश हुई।¦ हम घर पर रहे॥¦ क्या तुम आए?¦ हाँ।",
		"یہ کتاب ہے۔¦ وہ قلم ہے۔",
		"Έβρεξε χθες.¦ Σήμερα έχει ήλιο.",
		"Πού είναι το πλοίο;¦ Έφυγε χθες.¦ Ο κ. Νίκος ήρθε.",
		"Բարև:¦ Ես տանն եմ:",
		"W 1990 r. Anna wyjechała do kościoła św. Jana.",
		"วันนี้ฝนตกหนักตลอดทั้งวันในกรุงเทพมหานคร¦ ชาวเมืองจำนวนมากต้องอยู่บ้านตั้งแต่เวลา 8 นาฬิกา และรอให้น้ำลด",
		"สวัสดีครับ¦ ผมเกิดเมื่อ พ.ศ. 2530",
		`"船已经到了。"她说。¦"好。"¦他走了。¦他说："不行。"¦我看了《你好！明天》和《走吧！》这两本书。`,
		`그는 "비가 온다."고 말했다.¦ "왜?" 라고 물었다.¦ "몰라."¦ 그는 갔다.`,
	},
	"en": {
		// Abbreviations and initials
		"Mr. and Mrs. Li met Prof. J. R. A. Park at St. Paul's.¦ They left.",
		"She moved to the U.S.¦ The move was hard.",
		"The U.S. Senate met at 5 p.m. on Monday.¦ It rose at 9 p.m.¦ However, talks went on.",
		"Acme Inc. Chairman Li bought Bolt Ltd.¦ He paid cash.",
		"We sell pears, plums, etc. and more.¦ We buy figs, dates, etc.¦ Prices vary.",
		"See Fig. 3 and no. 12 in vol. II of the report.¦ He said no.¦ Nobody moved.",
		"Li et al. (2011) and Park et al. 2014 agree, cf. Roe v. Wade.",
		"It took 20 ms.¦ Results follow.",
		"She has MS.¦ It is mild.",
		"He sat.¦ 20 others stood.",
		"It opened on Jan. 5 and shut on Mar. 9.",
		"Take vitamin C.¦ It helps.",
		"We met T. May and F. Will.",
		"It was Li's.¦ Park didn't.¦ Nobody knew.",
		"The value is k.¦ Larger ones fail.",
		"The soln. was heated.",
		"Sales fell.¦ iPhone sales rose.¦ `go vet` passes.",
		"We tried it.¦ gzip was faster.",
		"Lemons are rich in vitamin C.¦ Sailors ate them.¦ It reached 40°C.¦ Engineers left.",
		"It fell to 2 °C.¦ Engineers left.",
		"It boils at 300 K.¦ Samples melt.¦ In 1990 J. Park cut R&D.¦ Profits fell.",
		"Since R is free, we work with R.¦ Python is free too.",
		"Many sailors live on deck C.¦ Sailors like it.",
		"We shut at 5 p.m.¦ Customers know.¦ At 6 p.m. Li left.¦ We shut at 5 p.m. Monday, or at 4 p.m. ET.",
		"We fix α; Li does not.",
		// Citations, notes and steps
		"See Hale v. Pacific Fed. Sav. & Loan Assn., 12 Cal. 3d 410.¦ It is in J. Biol. Chem. 12.",
		"He left Rome.¦ Fig. 3 shows why.¦ I saw Tom.¦ Run.¦ Hide.¦ It came on 12 May.¦ 20 were sold.",
		`He wrote "it is done." (Lee 55).¦ She wrote "it is not."¦ (Both were wrong.)`,
		"It rose under pressure.12¦ It fell later.3,4¦ See Fig.3 Above and Python 3.12 Final.",
		"Steps: 1. Open the lid 2. Pour the water 3. Wait.¦ The score was 4.¦ Rating: 1.¦ Bad.",
		// Careless text
		"96 people died.¦ fans paid tribute.",
		"The tests pass.¦ i will merge it now.",
		"Great hotel :)¦ We will be back.¦ Nice. ;-)¦ Thanks 😍¦ We all 😍 New York.",
		// Numbers and addresses
		"Pi is 3.14 and e is 2.718.¦ Version 1.2.3 costs $4.50.¦ It came in 2019.¦ 40 were sold.",
		"He was 42.¦ She was 40.",
		"Do this.¦ 1. Mix well.¦ 2. Bake.",
		"Figure 2. The results are good.",
		"Visit https://example.com/a.b?q=Yes.No or www.Example.org.¦ Write to a.b@example.com.¦ Call fmt.Println or errors.Is here.",
		"We use .NET and ASP.NET daily.",
		"It was the end.¦The next day came.",
		"It is known.[1][2]¦ Others doubt it.²¦ So do we.",
		// Ellipses and runs of stops
		"Well... maybe not.¦ We waited…¦ Nothing came.",
		"He paused . . . and went on . . .¦ The end came.",
		"What?!¦ Really???¦ Yes!",
		"It rained .¦ We left .",
		// Quotations and brackets
		`"Why?" he asked.¦ "Why not?" Li replied.¦ "Go home."¦ She went.`,
		"“No. I will not,” he said.¦ ‘Fine.’¦ Nobody spoke.",
		`She said, "The harvest was the worst that anyone in the valley could remember.¦ We lost the wheat and most of the barley."¦ Prices rose.`,
		`They sang "Help!" and left.`,
		`He said "it is over. "¦ Nobody argued.`,
		`It was over.¦"We lost," he said.¦ "It hurts."¦They left.`,
		"It works (see p. 4. It is short) in most cases.¦ (Some fail.¦ Few do.)¦ Try it.",
		"He ate ten (!) Danish pastries (he was hungry.)¦ The rest went stale.",
		"Call `a. B` or `x? Y` now.",
		"It went well! 🎉",
		// One case throughout
		"MR. LI LEFT THE U.S. IN MAY.¦ HE WENT TO THE U.K.¦ THE TRIP WAS LONG.¦ WHY?¦ NOBODY KNOWS.",
		"mr. li left the u.s. in may.¦ he said no.¦ why?¦ nobody knows, e.g. me.",
	},
	"fr": {
		"M. Dupont et Mme Li habitent av. Foch.¦ Ils sont nés en 52 av. J.-C.¦ C'est faux.",
		"« Il pleut. »¦ Elle sortit.¦ « Pourquoi ? » demanda-t-il.¦ Quoi ?¦ Rien !",
		"«\u00a0Il pleut\u202f!\u00a0»¦ Elle sortit.",
		"« Il pleut », dit-il.¦ Elle rit.¦ « Tant mieux », dit-elle.",
		"Voir l'art. 5, p. 12, c.-à-d. la fin.¦ É. Zola l'a écrit.¦ Il y en a.¦ Été comme hiver.",
		"C'est la fin.¦Une autre commence.",
	},
	"de": {
		"Am 3. Oktober kam Dr. Müller z. B. mit ca. 20 Gästen.¦ Er wurde 2.¦ Das war im Jahr 1990.¦ Gäste kamen.",
		"Es sind 10 km.¦ Höchster Punkt ist der Gipfel.",
		"3. Oktober ist ein Feiertag.",
		"Im 19. Jh. regierte Ludwig II. Bayern, d. h. das Königreich.¦ Der 1. FC Köln kam am 13.2. Spieler kamen auch.",
		"Es kostet 5 Mio. Euro, Steuern usw.¦ Das ist viel.",
		"„Es regnet.“¦ Sie ging.¦ »Warum?«, fragte er.¦ »Darum.«¦ Er schwieg.",
		"Die Stadt (altägypt. Waset, gegr. 3200 v. Chr.) liegt am Nil.",
	},
	"it": {"Il dott. Rossi e l'ing. Bianchi citano l'art. 5, pag. 3 ecc.¦ Poi escono.¦ È tardi."},
	"es": {"El Sr. García y la Dra. Ruiz viven en EE. UU. desde 2010.¦ ¿Por qué?¦ ¡Quién sabe!¦ Véase la pág. 4."},
	"pt": {"O sr. Silva e a Dra. Costa vivem na Av. Brasil desde o séc. XX.¦ V. Exa. sabe disso.¦ É verdade."},
	"nl": {"Dhr. J. Van Dijk koopt o.a. Franse kaas, brood enz.¦ De rest staat op blz. 4.¦ 's Avonds eet hij."},
	"da": {"Hr. Jensen kom den 3. maj med bl.a. Peter.¦ Han blev nr. 2.¦ Det var hans 5. løb, dvs. det sidste."},
	"ru": {"А. С. Пушкин родился в 1799 г. в Москве.¦ Он писал стихи, прозу и т. д.¦ Его читают.", "Это было в 2010 г.¦ Цветы росли в г. Москве.¦ В 2011 г. Анна уехала."},
	"el": {"Ο κ. Νίκος ήρθε.¦ Πού είναι το πλοίο;¦ Έφυγε χθες."},
	"pl": {"W 1990 r. Anna wyjechała.¦ Wróciła do domu w 1995 r.¦ Padał śnieg, np. Tatry były białe."},
	"cs": {"Šel na trh.¦ Koupil tzv. Pražskou šunku."},
	"tr": {"Sultan IV. Murat geldi, bkz. Ek 2.¦ Yol 5 km.¦ Hava soğuk."},
	"ar": {"هل تمطر؟¦ نعم.¦ وصل د. سمير اليوم."},
}

func TestSplit(t *testing.T) {
	for language, texts := range cases {
		for _, text := range texts {
			for _, marked := range []string{text, norm.NFD.String(text)} {
				want := strings.Split(marked, "¦")
				for i := range want {
					want[i] = strings.TrimSpace(want[i])
				}
				if got := split(t, strings.ReplaceAll(marked, "¦", ""), language); !slices.Equal(got, want) {
					t.Errorf("language %q:\ngot  %q\nwant %q", language, got, want)
				}
			}
		}
	}
}

func TestOwnAbbreviations(t *testing.T) {
	const s = "Ask Bro. Li, DIPL.-KFM. Roth or loc. Émer. Park. They know."
	if got := split(t, s, "en", "bro", "Dipl.-Kfm.", "Loc. émer."); len(got) != 2 || got[1] != "They know." {
		t.Errorf("got %q", got)
	}
	if got := split(t, "It was 1990. We left.", "en", "w/", "ex-"); len(got) != 2 {
		t.Errorf("got %q", got)
	}
	_, err := sentence.NewAbbreviations([]string{"..."})
	testkit.Fails(t, err, "no letter")
}

func FuzzSplit(f *testing.F) {
	for language, texts := range cases {
		f.Add(strings.ReplaceAll(strings.Join(texts, " "), "¦", ""), language)
	}
	f.Fuzz(func(t *testing.T, s, language string) {
		if cases[language] == nil || char.FindWord(s, 0) == len(s) {
			t.Skip()
		}
		visible := strings.NewReplacer(">", "").Replace // A block quotation's marks may lie between sentences.
		got := strings.FieldsFunc(visible(strings.Join(split(t, s, language), "")), char.IsSpace)
		if want := strings.FieldsFunc(visible(s), char.IsSpace); strings.Join(got, "") != strings.Join(want, "") {
			t.Errorf("the sentences of %q hold %q", s, got)
		}
	})
}
