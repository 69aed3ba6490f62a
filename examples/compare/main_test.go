package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

func decode(t *testing.T, args ...string) (r report) {
	t.Helper()
	testkit.OK(t, json.Unmarshal([]byte(output(t, append(args, "-json")...)), &r))
	return r
}

func TestSampleAndHelp(t *testing.T) {
	if out := output(t); !strings.Contains(out, "literal\n\nSegments: 8. Leads are over careful") {
		t.Errorf("got\n%s", out)
	}
	if out := output(t, "-resamples", "0", "-chrf++"); !strings.HasPrefix(out, "  chrF++   BLEU  system\n") {
		t.Errorf("got\n%s", out)
	}
	var out strings.Builder
	if err := run(t.Context(), []string{"-h"}, &out); !errors.Is(err, flag.ErrHelp) || !strings.Contains(out.String(), "-tokenize") {
		t.Errorf("-h gives %v and\n%s", err, &out)
	}
}

func TestFiles(t *testing.T) {
	reference := testkit.File(t, "reference.txt", "a b c d e\n\nf g h\n")
	same, other := testkit.File(t, "same.txt", "\ufeffa b c d e\r\n\r\nf g h\r\n\r\n"), testkit.File(t, "other.txt", "v w x y\n\nz")
	got := decode(t, reference, other, same).Systems
	if len(got) != 2 || got[0].Name != same || got[0].ChrF != 100 || got[0].BLEU != 100 || got[1].ChrFBootstrap.Difference != -100 {
		t.Errorf("got %+v", got)
	}
	if got := decode(t, "-baseline", other, reference, other, same).Systems; got[0].BLEUBootstrap.Difference != 100 {
		t.Errorf("with a baseline, got %+v", got)
	}
	if got := decode(t, "-reference", other, reference, other); got.Systems[0].ChrF != 100 || !strings.Contains(got.Signature, "nrefs:2") {
		t.Errorf("with two references, got %+v", got)
	}
}

func TestChinese(t *testing.T) {
	reference, system := testkit.File(t, "r.txt", "渡轮每天早上七点出发。\n"), testkit.File(t, "s.txt", "渡轮每天早上七点开船。\n")
	if got := decode(t, reference, system); got.Systems[0].BLEU != 0 || !strings.Contains(fmt.Sprint(got.Warnings), "-tokenize zh") {
		t.Errorf("got %+v", got)
	}
	if got := decode(t, "-tokenize", "zh", reference, system); got.Systems[0].BLEU < 50 || got.Warnings != nil {
		t.Errorf("got %+v", got)
	}
}

func TestDecomposedAccents(t *testing.T) {
	composed, decomposed := testkit.File(t, "c.txt", "un café\n"), testkit.File(t, "d.txt", "un cafe\u0301\n")
	if got := decode(t, composed, composed, decomposed).Warnings; len(got) != 1 || !strings.HasPrefix(got[0], decomposed) {
		t.Errorf("got %q", got)
	}
}

func TestBadInput(t *testing.T) {
	two, three := testkit.File(t, "two.txt", "a\nb\n"), testkit.File(t, "three.txt", "a\nb\nc\n")
	for want, args := range map[string][]string{
		"two.txt has 2 lines but " + three + " has 3": {three, two},
		"empty.txt has no text":                       {testkit.File(t, "empty.txt", "\n\n"), two},
		"latin.txt:2: invalid UTF-8":                  {two, testkit.File(t, "latin.txt", "a\ncaf\xe9\n")},
		"at least one system":                         {two},
		"two.txt is named twice":                      {two, two, two},
		"standard input is named twice":               {"-", "-"},
		"not among the systems":                       {"-baseline", "best"},
		"no effect":                                   {"-resamples", "0", "-seed", "1"},
		"-resamples is -1":                            {"-resamples", "-1"},
		"13a, zh, char":                               {"-tokenize", "intl"},
	} {
		var out strings.Builder
		if testkit.Fails(t, run(t.Context(), args, &out), want); out.Len() > 0 {
			t.Errorf("%v printed %q before failing", args, &out)
		}
	}
}
