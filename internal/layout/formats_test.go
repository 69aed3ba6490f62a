package layout_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/testkit"
)

func read(t testkit.Fataler, s string, format layout.Format) *layout.Document {
	t.Helper()
	var d layout.Document
	testkit.OK(t, d.Read(context.Background(), s, layout.Options{Format: format}))
	return &d
}

// describe returns each sentence after its speaker and, but for prose, its kind.
func describe(d *layout.Document) (all []string) {
	for _, s := range d.Sentences {
		line := layout.Readable(s.Text, s.Kind)
		if s.Speaker != "" {
			line = "<" + s.Speaker + "> " + line
		}
		if s.Kind != layout.Prose {
			line = s.Kind.String() + ": " + line
		}
		all = append(all, norm.NFC.String(line))
	}
	return all
}

// formatCases have "|" between the sentences that they should give.
var formatCases = map[layout.Format][]struct{ input, want string }{
	layout.HTML: {
		{"<p>The port closed.</p><p>It reopens today.</p>", "The port closed.|It reopens today."},
		{`<!DOCTYPE html><html><head><title>Port &amp; pier</title><style>p{}</style><script>a<b. C</script></head>
<body class="nav-open"><header><p>The Daily Tide is free.</p></header><ul class="menu"><li>Home<li>News</ul>
<div class="cookie-bar">We use cookies.</div><h1>Storm<a class="headerlink" href="#">¶</a></h1><div>5 min read</div>
<p>The <b>ca</b>f&eacute;   is
 <a href="/a">shut</a>&nbsp;now.<p hidden>No.<p>Boats<br>stay in.<br><br>Nobody sails
<ul><li>Fish is dear.<li><a href="/b">More news</a></ul><pre>a := 1. B</pre>
<table><tr><td>12<td>It rained.</table><footer>All rights reserved.</footer>`,
			"heading: Port & pier|heading: Storm|byline: 5 min read|The café is shut now.|Boats stay in.|byline: Nobody sails|" +
				"item: Fish is dear.|code: a := 1. B|table: 12|It rained."},
		{`<div><p>Subscribe today.</p><main><h2>Tides</h2><p>They turn.</p></main></div>`, "heading: Tides|They turn."},
		{`<body><div class="nav-open"><div id="cookie-bar">We track you.</div><div class="ads-on"><p>The port closed.` +
			`<p>It reopens today, and the ferries with it.</div></div>`, "The port closed.|It reopens today, and the ferries with it."},
		{`<title>Tides</title><p>Order today.<div class="sidebar-right"><article class="tag-social"><h1>Neap</h1>` +
			`<p>The tide is low.<sup><a href="#n1">1</a></sup> It is <del>high</del> slack.<img src=a>We wait for the next.` +
			`<div class="postFooter">Share it.</div><p style="Visibility: Hidden">No.</article></div><p>We own this.`,
			"heading: Tides|heading: Neap|The tide is low.|It is slack.|We wait for the next."},
		{`<body><header><h1>Tides</h1><p>They turn.</p></header>`, "heading: Tides|They turn."},
		{`<div class="social-policy">It changed.</div><div class="menu">Soup is dear.</div>`, "It changed.|Soup is dear."},
		{`<h1>Fog</h1><p>It lifts at noon.<ol class="commentlist"><li>Nice post, and I have much more to say of it than that.</ol>`,
			"heading: Fog|It lifts at noon."},
		{`<h1>Jars</h1><p>A jar holds state.<section id="cookies"><p>It expires.</section>` +
			`<div id="related-work" class="section level2">Li has one.</div><section id="comments">Nice.</section>`,
			"heading: Jars|A jar holds state.|It expires.|Li has one."},
		{"<p><b>Cost</b><br>\nThe work is dear.<br>It starts on the first dry day after the long, cold winter in<br>Oslo.",
			"byline: Cost|The work is dear.|It starts on the first dry day after the long, cold winter in Oslo."},
		{"It was a fine film.<br /><br />I saw it twice.<br /><br />Go.", "It was a fine film.|I saw it twice.|Go."},
		{"<p>今天下雨&hellip;&#22909;。明天\n晴。</p>", "今天下雨…|好。|明天晴。"},
	},
	layout.Mail: {
		{"It ships today.\n\nFrom: Bob <b@example.com>\nSent: Friday\nSubject: Ship\n\nWhen?",
			"It ships today.|quotation: From: Bob <b@example.com> Sent: Friday Subject: Ship When?"},
		{"From: \"Lee, Ann\" <a@example.com>\nSubject: FW: Ship\n\nSee this.\n\n-----Original Message-----\n" +
			"From: Bob [mailto:b@example.com]\nSent: Friday\nSubject: Ship\n\nIt sank.",
			"heading: FW: Ship|<Lee, Ann> See this.|heading: Ship|<Bob> It sank."},
		{"---------- Forwarded message ---------\nFrom: Bo <bo@example.org>\nSubject: Cuts\n\nWe drop one.",
			"byline: ---------- Forwarded message ---------|heading: Cuts|We drop one."},
		{"Agreed.\n\nOn 4 May at 10:00 Bo <bo@example.org> wrote:\nWe drop one.",
			"Agreed.|quotation: On 4 May at 10:00 Bo <bo@example.org> wrote: We drop one."},
		{"From: a@b.c\nSubject: Scan\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: image/png\n\nAAAA\n--b--\n", "heading: Scan"},
		{"Dear Dr. Li,\n\nWe close on Friday.\n\nKind regards\non behalf of the desk.", "byline: Dear Dr. Li,|We close on Friday.|" +
			"byline: Kind regards on behalf of the desk."},
		{"Subject: Trip\nTo: Kim\n\nCAUTION: This\u00a0email came from outside.\nBe careful.\n\nIt is paid.\n[cid:a.png]",
			"heading: Trip|byline: CAUTION: This\u00a0email came from outside. Be careful.|It is paid.|markup: [cid:a.png]"},
		{"From: a@example.com\nSubject: Sent\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\n\n--b\n" +
			"content-type: text/html\n\n<p>It left.<p>To unsubscribe, write.\n--b--\n", "heading: Sent|It left.|byline: To unsubscribe, write."},
		{"From: Ann Lee <ann@example.com>\nto: team@example.com\nSubject: budget\n\nHi all,\n\nThe budget is approved.\n\n" +
			"-- \nAnn Lee\nWe print no mail.\n\nOn 3 May, Bob wrote:\n> Is it approved?\n> We need it.\n",
			"heading: budget|byline: Hi all,|The budget is approved.|byline: -- Ann Lee We print no mail.|" +
				"quotation: On 3 May, Bob wrote: Is it approved? We need it."},
		{"Yes, on Friday.\n\nBest regards,\nAnn Lee\nThis mail is private.\n\n-----Original Message-----\nFrom: Bob\n\nWhen?",
			"Yes, on Friday.|byline: Best regards, Ann Lee This mail is private.|" +
				"quotation: -----Original Message----- From: Bob When?"},
		{"Subject: Trip\nFrom: l@example.org\n\nTeam,\n\nBook trains.\n\nCheers, Lena\n\nThis e-mail is confidential.",
			"heading: Trip|byline: Team,|Book trains.|byline: Cheers, Lena This e-mail is confidential."},
		{"Subject: Trip\nTo: Kim\n\nIt is paid.\n\nThanks.\n\nWe go on Friday.\n\nSam", "heading: Trip|It is paid.|Thanks.|We go on Friday.|byline: Sam"},
		{"From: Ann <a@example.com>\nSubject: Ship\n\nShall we ship?\n\nFrom: Bob <b@example.com>\nSubject: Re: Ship\n\n> Shall we ship?\nNo.",
			"heading: Ship|<Ann> Shall we ship?|heading: Re: Ship|quotation: <Bob> Shall we ship?|<Bob> No."},
		{"From: a@example.com\nSubject: =?iso-8859-1?Q?Caf=E9?=\nContent-Type: multipart/alternative;\n boundary=\"b\"\n\nPreamble.\n--b\n" +
			"Content-Type: text/html\n\n<p>No.</p>\n--b\nContent-Type: text/plain; charset=iso-8859-1\n" +
			"Content-Transfer-Encoding: quoted-printable\n\nThe caf=E9 op=\nens. Come.\n--b--\n",
			"heading: Café|The café opens.|Come."},
		{"From: a@example.com\nSubject: News\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\n" +
			"PHA+SXQgcmFpbmVkLjwvcD48cD5X\nZSBsZWZ0LjwvcD4=\n", "heading: News|It rained.|We left."},
	},
	layout.Transcript: {
		{"Ann Lee\n00:00:04\nIt builds.\n\nBob\n  10:02 AM\nShip it.", "<Ann Lee> It builds.|<Bob> Ship it."},
		{"Ann Lee  0:04\nIt builds.\nIt runs.\nLi, Bo (Guest)  0:09\nShip it.", "<Ann Lee> It builds.|<Ann Lee> It runs.|<Li, Bo (Guest)> Ship it."},
		{"Q. Were you there?\nA. Yes.\nTHE COURT: Go on.", "<Q> Were you there?|<A> Yes.|<THE COURT> Go on."},
		{"\u200e[3/5/24, 10:02:11] Ann: <Media omitted>\n[3/5/24, 10:03:00] bob: nice", "<bob> nice"},
		{"Ann: we should ship on Friday,\nBob: No.", "<Ann> we should ship on Friday,|<Bob> No."},
		{"[3/5/24,\u00a010:02]\u00a0Ann:\u00a0hi\n[3/5/24, 10:03] Bob: ho", "<Ann> hi|<Bob> ho"},
		{"[doctor] hello\n[patient] hi", "<doctor> hello|<patient> hi"},
		{"Weekly call\n\nThese are notes.\n\n**Dr. Li (Chair):** We start. The point is\nthis: we are late.\n**Bob:** Yes.\n" +
			"[laughter] Sorry.\n**Dr. Li (Chair):** Go.\n**Bob:** Fine.",
			"heading: Weekly call|These are notes.|<Dr. Li (Chair)> We start.|<Dr. Li (Chair)> The point is this: we are late.|" +
				"<Bob> Yes.|<Bob> [laughter] Sorry.|<Dr. Li (Chair)> Go.|<Bob> Fine."},
		{"3/5/24, 10:02 - Ann: lunch?\n3/5/24, 10:03 - Bob left\n3/5/24, 10:04 - +44 20 7946 0000: at 12:30", "<Ann> lunch?|<+44 20 7946 0000> at 12:30"},
		{"[10:02] <ann> it builds\n[10:03] * bob nods\n[10:04] <@bob> ship it", "<ann> it builds|<bob> ship it"},
		{"Ann Lee  10:02 AM\nIt builds.\n\nBob (00:01:05):\nShip it.", "<Ann Lee> It builds.|<Bob> Ship it."},
		{"张三：今天下雨。明天呢？\n李四：不知道", "<张三> 今天下雨。|<张三> 明天呢？|<李四> 不知道"},
	},
	layout.Subtitles: {
		{"[00:00.000 --> 00:04.200]  We left at\n[00:04.200 --> 00:08.000]  dawn.", "We left at dawn."},
		{"[00:04] We left at\n[00:08] dawn.", "We left at dawn."},
		{"0:01.0 --> 0:02.0\nAnn: Why?\n\n0:02.0 --> 0:03.0\nbo.li: For\nthis: fog.", "<Ann> Why?|<bo.li> For this: fog."},
		{"1\n00:00:12,000 --> 00:00:14,000\n<i>The storm</i> closed\n\n2\n00:00:14,000 --> 00:00:16,000\n{\\an8}the port in\n1999.\n\n" +
			"3\n00:00:17,000 --> 00:00:18,000\n[thunder]\n- Why\n- ANN: Waves.\n",
			"The storm closed the port in 1999.|Why|<ANN> Waves."},
		{"WEBVTT\nKind: captions\n\nNOTE not said\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Fish &amp; chips\n\n" +
			"00:02.000 --> 00:03.000\n<v Ann>are ready.</v>\n\nend\n00:03.000 --> 00:04.000\nBob: Good.\n",
			"<Ann> Fish & chips are ready.|<Bob> Good."},
		{"WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe<00:01.500><c> left</c>\n\n00:02.000 --> 00:03.000\nwe left\n \n\n" +
			"00:03.000 --> 00:04.000\nwe left\nat<00:03.500><c> dawn</c>\n", "we left at dawn"},
		{"0:01\nWe left at\n0:03\ndawn. It rained.", "We left at dawn.|It rained."},
	},
	layout.PDF: {
		{"Report\n\nSales rose in the spring, and with the profit we\nbuilt a second yard in the north of the\n\nDraft   Page 1 of 2\n\f" +
			"Report\n\ntown.\n\nFig. 1. The yard.\n\nSales     4,100\nCosts     3,900\n\nDraft   Page 2 of 2\n\f",
			"heading: Report|Sales rose in the spring, and with the profit we built a second yard in the north of the town.|" +
				"byline: Fig. 1.|byline: The yard.|table: Sales 4,100 Costs 3,900"},
		{"The storm damaged the pier and the\n\n12\n\nharbour was closed for a week.",
			"The storm damaged the pier and the harbour was closed for a week."},
		{"The storm closed the har-\nbour to a well-\nknown fleet of low-\ncost boats.",
			"The storm closed the harbour to a well-known fleet of low-cost boats."},
		{"Port Report\n\nThe storm came on Monday and it damaged the old\npier.\nIt then went on to flood the whole of the har-\n\n" +
			"Page 1 of 3\n\fPort Report\n\nbour and the streets that lead from there up to the\nchurch.\nThe repairs were paid for by a grant from the\n\n" +
			"Page 2 of 3\n\fPort Report\n\nHarbour Board.\n\nReferences\n\nLi, A. (2020). Storms close ports. Sea Press.\n",
			"heading: Port Report|The storm came on Monday and it damaged the old pier.|" +
				"It then went on to flood the whole of the harbour and the streets that lead from there up to the church.|" +
				"The repairs were paid for by a grant from the Harbour Board.|heading: References|" +
				"reference: Li, A. (2020).|reference: Storms close ports.|reference: Sea Press."},
	},
	layout.Speech: {
		{"good morning everyone thanks for coming to the meeting about the harbour so we looked at the costs of the new pier " +
			"last week and they came out a lot higher than the board had planned for in the spring but i think the grant from " +
			"the county will cover most of the difference if the papers go in on time we need two people to write them and " +
			"one more to check the figures before the end of the month",
			"good morning everyone thanks for coming to the meeting about the harbour|" +
				"so we looked at the costs of the new pier last week|" +
				"and they came out a lot higher than the board had planned for in the spring|but i think the grant from " +
				"the county will cover most of the difference if the papers go in on time " +
				"we need two people to write them and one more to check the figures before the end of the month"},
	},
	layout.Plain: {
		{"<p align=\"center\"><img src=\"a.png\"></p>\n\n# Tide\n\n**Tide** reads the [tables](https://example.com/t_(1)) with `a**b`.\n" +
			"See https://example.com/docs for more.\nIf you use it, please cite our paper.\n\n- [Usage](#usage)\n\n## License\n\nIt is under the MIT licence.",
			`markup: <p align="center"><img src="a.png"></p>|heading: Tide|Tide reads the tables with ` + "`a**b`." +
				"|reference: See https://example.com/docs for more.|reference: If you use it, please cite our paper.|" +
				"reference: Usage|heading: License|byline: It is under the MIT licence."},
		{"Values move.\n\n## References\n\nA reference points to a value.", "Values move.|heading: References|A reference points to a value."},
		{"It works. Please Cite Us. If it helps, please\ncite it.", "It works.|reference: Please Cite Us.|reference: If it helps, please cite it."},
		{"It works.\n\n## License\n\n" + strings.Repeat("Obey. ", 8) + "See https://example.com now.",
			"It works.|heading: License|" + strings.Repeat("Obey.|", 8) + "reference: See https://example.com now."},
		{"> [!NOTE]\n> It is *not* _free_[^1] at AT&amp;T.\n\n:::tip\nSet 2*x*y in __init__ or a_b_c.\n:::\n\n$$\nx = 1.\n$$\n{{< toc >}}",
			"markup: [!NOTE]|It is not free at AT&T.|markup: :::tip|Set 2*x*y in __init__ or a_b_c.|markup: :::|code: $$ x = 1. $$|markup: {{< toc >}}"},
		{"Hello World\n\nIt prints a/_b_/c.\n\nBest\n\nKeep it short.", "heading: Hello World|It prints a/_b_/c.|heading: Best|Keep it short."},
		{"It is pre-\nand post-war.", "It is pre- and post-war."},
		{"Note: it rains.\nWarning: it pours.", "Note: it rains.|Warning: it pours."},
		{"Put each line between <p> and </p>, or end it with <br>.", "Put each line between <p> and </p>, or end it with <br>."},
		{"In 1905 she wrote:\n\n> It rains.", "In 1905 she wrote:|It rains."},
		{"It is a well-\nknown port.", "It is a well-known port."},
	},
}

func TestFormats(t *testing.T) {
	for format, cases := range formatCases {
		for _, c := range cases {
			for form, save := range testkit.SavedForms {
				d := read(t, save(c.input), layout.Auto)
				if got := strings.Join(describe(d), "|"); d.Format != format || got != c.want {
					t.Errorf("%s, %q:\ngot  format %d, %q\nwant format %d, %q", form, c.input, d.Format, got, format, c.want)
					break
				}
				checkSentencesLieInText(t, save(c.input), format)
			}
		}
	}
}

func TestPaperKeepsOnlyItsProse(t *testing.T) {
	paper := "Tides at Sea\nAnn Lee\n\nBob Park\n\nSea School\n\nAbstract\n" +
		"This note describes the tables that were first printed in version\n0.8 of the almanac.\n\n" +
		"Method . . . . . . 4\n\nx = y + z,\n\n" + strings.Repeat("The tide turned at noon.\n", 20)
	var prose []string
	for _, s := range read(t, paper, layout.PDF).Sentences {
		if s.Kind == layout.Prose || s.Kind == layout.Item {
			prose = append(prose, s.Text)
		}
	}
	want := []string{"This note describes the tables that were first printed in version 0.8 of the almanac.", "The tide turned at noon."}
	if got := slices.Compact(prose); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOffsetsEncloseTheWords(t *testing.T) {
	for s, want := range map[string][]string{
		"<p>The <b>port</b> shut. &Eacute;mile left&#46;</p>":                                            {"The <b>port</b> shut.", "&Eacute;mile left&#46;"},
		"Ann: Go. Now.\nBob:  No.":                                                                       {"Go.", "Now.", "No."},
		"It hit the har-\n\n12\n\nbour wall. We left.":                                                   {"It hit the har-\n\n12\n\nbour wall.", "We left."},
		"0:01.0 --> 0:02.0\n- <i>Go\n\n0:02.0 --> 0:03.0\nnow.</i> We do.":                               {"Go\n\n0:02.0 --> 0:03.0\nnow.", "We do."},
		"From: a@b.c\nTo: d@b.c\nContent-Transfer-Encoding: quoted-printable\n\n=C3=89mile le=\nft. Go.": {"=C3=89mile le=\nft.", "Go."},
	} {
		var got []string
		for _, sentence := range read(t, s, layout.Auto).Sentences {
			got = append(got, s[sentence.Start:sentence.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// checkSentencesLieInText checks what holds in any format.
func checkSentencesLieInText(t *testing.T, s string, format layout.Format) {
	t.Helper()
	d, start := read(t, s, format), 0
	verbatim := d.Format == layout.Plain || d.Format == layout.Speech
	for _, sentence := range d.Sentences {
		if sentence.Start < start || sentence.End <= sentence.Start || sentence.End > len(s) {
			t.Fatalf("format %d: %+v after offset %d in %q", format, sentence, start, s)
		}
		written := s[sentence.Start:sentence.End]
		valid := utf8.ValidString(written) && utf8.ValidString(sentence.Text) && utf8.ValidString(sentence.Speaker)
		if sentence.Text == "" || verbatim && sentence.Text != written || !valid && utf8.ValidString(s) {
			t.Fatalf("format %d: %q stands for %q in %q", format, sentence.Text, written, s)
		}
		start = sentence.Start
	}
}

func fuzzFormat(f *testing.F, format layout.Format) {
	for _, c := range formatCases[format] {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, s string) {
		checkSentencesLieInText(t, s, format)
		checkSentencesLieInText(t, s, layout.Auto)
	})
}

func FuzzHTML(f *testing.F)       { fuzzFormat(f, layout.HTML) }
func FuzzMail(f *testing.F)       { fuzzFormat(f, layout.Mail) }
func FuzzTranscript(f *testing.F) { fuzzFormat(f, layout.Transcript) }
func FuzzSubtitles(f *testing.F)  { fuzzFormat(f, layout.Subtitles) }
func FuzzPDF(f *testing.F)        { fuzzFormat(f, layout.PDF) }
func FuzzSpeech(f *testing.F)     { fuzzFormat(f, layout.Speech) }

func TestAnyTextCanBeReadInAnyFormat(t *testing.T) {
	for _, format := range slices.Sorted(maps.Keys(formatCases)) {
		checkSentencesLieInText(t, "", format)
		for _, cases := range formatCases {
			for _, c := range cases {
				for end := len(c.input); end > 0; end -= 7 {
					checkSentencesLieInText(t, c.input[:end], format)
				}
			}
		}
	}
}

// formatRepetitions would each take a quadratic reader minutes.
var formatRepetitions = map[layout.Format][]string{
	layout.HTML:       {"<div>", "</p>", "<b>a", "<p>a", "&", "&a", "<br>", "<pre>a", "<a href=a>a", "<div class=ad>a.", "a<br>", "<main>a."},
	layout.Mail:       {"a: b\n", "To: b\n", " a\n", "> a\n", "\n", "Best,\n", "From: a@b\nTo: c\n\n", "--b\n", "=\n"},
	layout.Transcript: {"A: b\n", "a\n", "\n", "10:02 ", "A: "},
	layout.Subtitles:  {"0:01.0 --> 0:02.0\n", "a\n", "\n", "<i>", "[", "<a", "- a\n"},
	layout.PDF:        {"a-\n", "1\n\n", "\fA\n", "a", "a b\n\n"},
	layout.Speech:     {"a ", "a", "雨", "\u0301", " ", "so we "},
	layout.Plain:      {"References\n\n", "# Cite\n", "[a](", "please cit ", "Authors\n\nA b.\n\n"},
}

func BenchmarkFormatRepetitions(b *testing.B) {
	for format, units := range formatRepetitions {
		for _, unit := range units {
			s := "It ended.\n\n" + strings.Repeat(unit, 1<<20/len(unit)) + " Done."
			b.Run(unit, func(b *testing.B) {
				b.SetBytes(int64(len(s)))
				for b.Loop() {
					read(b, s, format)
				}
			})
		}
	}
}

// BenchmarkRead shows what recognising the format adds to an article's time.
func BenchmarkRead(b *testing.B) {
	texts := corpus(b, "cnn")
	for name, format := range map[string]layout.Format{"recognised": layout.Auto, "named": layout.Plain} {
		b.Run(name, func(b *testing.B) {
			var d layout.Document
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				testkit.OK(b, d.Read(b.Context(), texts[i%len(texts)], layout.Options{Format: format, Language: byCode("en")}))
			}
		})
	}
}

func TestReadingStopsOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for format, cases := range formatCases {
		var d layout.Document
		err := d.Read(ctx, strings.Repeat(cases[0].input+"\n", 10_000), layout.Options{Format: format})
		if !errors.Is(err, context.Canceled) || len(d.Sentences) > 2000 {
			t.Errorf("format %d: got %d sentences and error %v", format, len(d.Sentences), err)
		}
	}
}

func TestProseIsNotTakenForAnotherFormat(t *testing.T) {
	summaries, _ := filepath.Glob(testkit.Data(t, "data/summaries") + "/*/*.jsonl.gz")
	questions, _ := filepath.Glob(testkit.Data(t, "data/questions") + "/*.jsonl.gz")
	check := func(name string, texts []string, want layout.Format) {
		for i, s := range texts {
			if got := read(t, s, layout.Auto).Format; got != want {
				t.Errorf("text %d of %s has format %d: %.200q", i, name, got, s)
			}
		}
	}
	total := 0
	for _, path := range append(summaries, questions...) {
		var texts []string
		for _, line := range testkit.Lines(t, path) {
			var record struct{ Text string }
			testkit.OK(t, json.Unmarshal([]byte(line), &record))
			texts = append(texts, record.Text)
		}
		if strings.Contains(path, "qmsum") {
			check(path, texts, layout.Transcript)
			continue
		}
		check(path, texts, layout.Plain)
		total += len(texts)
	}
	for _, bank := range treebanks {
		texts, _ := goldParagraphs(t, bank.code)
		check(bank.code, append(texts, strings.Join(texts, "\n"), strings.Join(texts, "\n\n")), layout.Plain)
		total += len(texts)
	}
	t.Logf("%d texts of prose", total)
}
