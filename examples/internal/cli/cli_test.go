package cli

import (
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestParse(t *testing.T) {
	var flags flag.FlagSet
	var out strings.Builder
	k := flags.Int("k", 1, "how many")
	rest, err := Parse(&flags, []string{"a", "-k", "3", "b", "--", "-c"}, "usage: x", &out)
	if err != nil || *k != 3 || !slices.Equal(rest, []string{"a", "b", "-c"}) {
		t.Errorf("got k = %d and %q, error %v", *k, rest, err)
	}
	_, err = Parse(&flags, []string{"-k", "many"}, "usage: x", &out)
	if testkit.Fails(t, err, "(see -h)"); out.Len() > 0 {
		t.Errorf("a bad flag printed %q", out.String())
	}
	if _, err = Parse(&flags, []string{"-h"}, "usage: x", &out); !errors.Is(err, flag.ErrHelp) || !strings.Contains(out.String(), "how many") {
		t.Errorf("-h printed %q, error %v", out.String(), err)
	}
}

func TestExcerptStaysOneCell(t *testing.T) {
	for text, want := range map[string]string{"née": "née", "a\t\x1b\n": "a   ", "été sec": "été…"} {
		if got := Excerpt(text, 4); got != want {
			t.Errorf("Excerpt(%q) is %q, want %q", text, got, want)
		}
	}
}
