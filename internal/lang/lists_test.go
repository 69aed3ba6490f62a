package lang

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/token"
)

// WordsIn returns the words of s under the rules of a language.
func WordsIn(l *Language, s string) []string {
	var words []string
	scanner := token.Scanner{Rules: l.Rules()}
	for scanner.Reset(s); scanner.Next(); {
		words = append(words, string(scanner.Bytes()))
	}
	return words
}

func TestStopListsAreInScannerForm(t *testing.T) {
	for _, l := range WithStemmers() {
		list := slices.Collect(l.listed(core | homographs | version2))
		if len(list) < 100 {
			t.Errorf("%s has only %d stop words", l.code, len(list))
		}
		for i, word := range list {
			if strings.HasSuffix(word, "'") {
				word += "a"
			}
			if got := WordsIn(l, word); len(got) != 1 || got[0] != word {
				t.Errorf("%s: %q is scanned as %q", l.code, word, got)
			}
			if slices.Contains(list[:i], list[i]) || !l.IsFunctionWord(list[i]) {
				t.Errorf("%s: %q is listed twice or not found", l.code, list[i])
			}
		}
	}
}

func TestUsageFilesAreWellFormed(t *testing.T) {
	files, err := fs.Glob(punctuationFiles, "punctuation/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("got %d files and error %v", len(files), err)
	}
	for _, file := range files {
		code := strings.TrimSuffix(strings.TrimPrefix(file, "punctuation/"), ".txt")
		if _, err := Parse(code); code != "common" && err != nil {
			t.Fatalf("%s is for no language", file)
		}
		u := byCode(code).Punctuation()
		for id, roles := range u.roles {
			word := u.words.Word(uint32(id))
			if roles&^Capitalized == 0 || strings.Join(WordsIn(u.Language, word), ".") != word {
				t.Errorf("%s: %q has no role or can never match", file, word)
			}
		}
	}
}
