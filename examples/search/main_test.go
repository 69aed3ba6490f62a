package main

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func search(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), args, &out)
	return out.String(), err
}

func TestSample(t *testing.T) {
	out, err := search(t, "-k", "1")
	if err != nil || !strings.Contains(out, "fish price") || !strings.Contains(out, "Fishing boats") {
		t.Errorf("got %q, error %v", out, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{"thé vert\n\ncafé\n", "\ufeffthé vert\r\n\r\ncafe\u0301\r\n\r\n", "thé vert\r\rCAFÉ"} {
		out, err := search(t, "-json", testkit.File(t, "corpus.txt", content), "Café")
		if want := `{"matches":[{"index":2,"score":1}]}` + "\n"; err != nil || out != want {
			t.Errorf("%q: got %q, error %v", content, out, err)
		}
	}
}

func TestNoMatchAndBadInput(t *testing.T) {
	if out, err := search(t, "-json", testkit.File(t, "corpus.txt", "tea"), "coffee"); err != nil || out != `{"matches":[]}`+"\n" {
		t.Errorf("got %q, error %v", out, err)
	}
	_, err := search(t, testkit.File(t, "corpus.txt", "tea\ncaf\xe9\n"), "tea")
	testkit.Fails(t, err, "corpus.txt:2: invalid UTF-8")
	_, err = search(t, testkit.File(t, "corpus.txt", "\n"), "tea")
	testkit.Fails(t, err, "corpus.txt: no documents")
}
