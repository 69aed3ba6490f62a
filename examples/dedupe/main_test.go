package main

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func dedupe(t *testing.T, args ...string) string {
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

func TestSample(t *testing.T) {
	lines := strings.SplitAfter(sample, "\n")
	if got, want := dedupe(t), lines[0]+lines[1]+lines[3]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The second line is close to the first and the third, which are not close.
func TestALineIsDroppedOnlyForOneThatIsKept(t *testing.T) {
	for name, save := range testkit.SavedForms {
		path := testkit.File(t, "lines.txt", save("a b\na b c d\n\nc d\na b c d\n?\n?\n"))
		if got := dedupe(t, "-threshold", "0.7", path); got != "a b\nc d\n?\n" {
			t.Errorf("%s: got %q", name, got)
		}
		got := strings.Split(dedupe(t, "-threshold", "0.7", "-json", path), "\n")
		for k, want := range []string{
			`{"a":0,"b":1,"score":0.707`, `{"a":0,"b":4,"score":0.707`, `{"a":5,"b":6,"score":1}`,
		} {
			if len(got) != 4 || !strings.HasPrefix(got[k], want) {
				t.Fatalf("%s: got %q", name, got)
			}
		}
	}
}

func TestBadInput(t *testing.T) {
	for want, args := range map[string][]string{
		"line 2 is not text in UTF-8": {testkit.File(t, "latin1.txt", "tea\ncaf\xe9\n")},
		"the threshold is 80":         {"-threshold", "80"},
		"want one file":               {"a.txt", "-json"},
	} {
		testkit.Fails(t, run(t.Context(), args, new(strings.Builder)), want)
	}
}

func TestAnEmptyFileHasNoLines(t *testing.T) {
	if got := dedupe(t, testkit.File(t, "empty.txt", "\n")); got != "" {
		t.Errorf("got %q", got)
	}
}
