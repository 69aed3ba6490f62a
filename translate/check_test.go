package translate

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func check(t testing.TB, sources, targets []string, opts CheckOptions) []Verdict {
	t.Helper()
	verdicts, err := Check(t.Context(), sources, targets, opts)
	testkit.OK(t, err)
	return verdicts
}

func TestCheckNamesEachFault(t *testing.T) {
	testkit.Procs(t, 5)
	texts := synthetic(2, 400, "en", "ru")
	en, ru := texts["en"], texts["ru"]
	words := strings.Fields(ru[20])
	ru[10], ru[20], ru[30], ru[40], ru[50] = ru[12], strings.Join(words[:len(words)/2], " "), ru[30]+ru[31], en[40], " \u200b"
	en[60], ru[60] = en[60]+"4711", ru[60]+"8256"
	en[70], ru[70] = "", "\r"
	want := map[int]Fault{10: Unrelated, 20: CutShort, 30: Merged, 40: Untranslated, 50: Missing, 60: NumbersDiffer}
	space := fit(t, synthetic(1, 300, "en", "ru"), Options{})
	for _, opts := range []CheckOptions{{}, {Space: space, SourceLanguage: "en", TargetLanguage: "ru"}} {
		verdicts, alarms := check(t, en, ru, opts), 0
		for i, v := range verdicts {
			if _, faulty := want[i]; faulty && v.Fault != want[i] || (v.Confidence < 0.5) != (v.Fault != NoFault) {
				t.Errorf("row %d is %v, want %v", i, v, want[i])
			} else if v.Fault != want[i] {
				alarms++
			}
		}
		if opts.Workers = 1; alarms > 4 || !slices.Equal(check(t, en, ru, opts), verdicts) {
			t.Errorf("there are %d false alarms, or the verdicts depend on the workers", alarms)
		}
	}
}

// A lexicon that had seen a row, or a repeat of it, would find it a translation.
func TestCheckDistrustsAShiftedFile(t *testing.T) {
	texts := synthetic(2, 301, "en", "ru")
	verdicts := check(t, slices.Repeat(texts["en"][1:], 3), slices.Repeat(texts["ru"][:300], 3), CheckOptions{})
	if n := len(goodRows(verdicts)); n > len(verdicts)/20 {
		t.Errorf("%d of %d rows pass", n, len(verdicts))
	}
}

func TestCheckPassesRowsWithoutLetters(t *testing.T) {
	got := check(t, []string{"* * *", "😀", "42", "42", "…"}, []string{"* * *\r", "😀", "42", "43", ""}, CheckOptions{})
	for i, want := range []bool{true, true, true, false, false} {
		if passes := got[i].Fault == NoFault; passes != want {
			t.Errorf("row %d has %+v", i, got[i])
		}
	}
}

func TestCheckSeqStreams(t *testing.T) {
	const bad, shifted, enough = 7, 20_500, 21_000
	texts, read := synthetic(2, 3000, "en", "ru"), 0
	short := func(language string, i int) string {
		return strings.Join(strings.Fields(texts[language][i%3000])[:20], " ")
	}
	endless := func(yield func(source, target string) bool) {
		for ; ; read++ {
			source, target := short("en", read), short("ru", read)
			switch read {
			case bad:
				target = "a\xff"
			case shifted:
				target = short("ru", read+1)
			}
			if !yield(source, target) {
				return
			}
		}
	}
	i, alarms := 0, 0
	for verdict, err := range CheckSeq(t.Context(), endless, CheckOptions{}) {
		if encoding, ok := errors.AsType[*vsm.EncodingError](err); ok != (i == bad) || ok && *encoding != (vsm.EncodingError{Index: bad, Offset: 1}) {
			t.Fatalf("row %d has the error %v", i, err)
		}
		if i == shifted && verdict.Fault != Unrelated {
			t.Errorf("the shifted row is %v", verdict)
		}
		alarms += scalar.OneIf[int](verdict.Fault != NoFault)
		if i++; i == enough {
			break
		}
	}
	if i != enough || read > 2*enough || alarms > enough/50 {
		t.Errorf("%d rows were read for %d verdicts, with %d alarms", read, i, alarms)
	}
}

func TestCheckRefusesBadInput(t *testing.T) {
	ctx, one, space := t.Context(), []string{"text"}, fit(t, tiny, Options{})
	old, _ := loadVersion1(t)
	testkit.Fails(t, second(Check(ctx, one, nil, CheckOptions{})), "translate: there are 1 sources but 0 targets")
	testkit.Fails(t, second(Check(ctx, one, []string{"a\xff"}, CheckOptions{})), "translate: target 0: invalid UTF-8 at byte 1")
	for want, opts := range map[string]CheckOptions{
		"CheckOptions.Workers is -1":                                         {Workers: -1},
		`CheckOptions.SourceLanguage: the language is empty, want one of en`: {Space: space},
		`CheckOptions.SourceLanguage: unknown language "englsh"`:             {SourceLanguage: "englsh"},
		`CheckOptions.TargetLanguage: unknown language "de"`:                 {Space: space, SourceLanguage: "en", TargetLanguage: "de"},
		"not from Fit":                      {Space: new(Space)},
		"CheckOptions.Space has no lexicon": {Space: old, SourceLanguage: "en", TargetLanguage: "pl"},
	} {
		testkit.Fails(t, second(Check(ctx, one, one, opts)), want)
	}
	for _, err := range CheckSeq(ctx, nil, CheckOptions{}) {
		testkit.Fails(t, err, "translate: the sequence of rows is nil")
	}
	if verdicts := check(t, nil, nil, CheckOptions{}); len(verdicts) != 0 {
		t.Errorf("no rows give %v", verdicts)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("one text.\n\n12\n--", "un texte.\nun autre\n13\n--")
	f.Fuzz(func(t *testing.T, english, french string) {
		en, fr := strings.Split(english, "\n"), strings.Split(french, "\n")
		n := min(len(en), len(fr))
		verdicts, _ := Check(t.Context(), en[:n], fr[:n], CheckOptions{})
		for _, v := range verdicts {
			if !(v.Confidence >= 0 && v.Confidence <= 1) || (v.Confidence < 0.5) != (v.Fault != NoFault) {
				t.Fatalf("a verdict is %+v", v)
			}
		}
	})
}
