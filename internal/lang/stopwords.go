package lang

import (
	"embed"
	"iter"
	"strings"

	"github.com/lexspace/lexspace/internal/intern"
)

//go:embed stopwords/*.txt
var stopFiles embed.FS

// StopWords returns the stop list in the order of its file. An entry that ends
// in an apostrophe, such as "l'", is an elided word. The table must not be
// modified.
func (l *Language) StopWords() *intern.Table {
	if l == nil {
		return new(intern.Table)
	}
	l.stopOnce.Do(func() {
		for word := range l.stopList() {
			l.stop.Add(word)
		}
	})
	return &l.stop
}

func (l *Language) stopList() iter.Seq[string] {
	list, _ := stopFiles.ReadFile("stopwords/" + l.code + ".txt") // A test reads every list.
	return strings.FieldsSeq(string(list))
}

// IsStopWord reports whether a scanned word is on the stop list.
func (l *Language) IsStopWord(word string) bool {
	if l == nil {
		return false
	}
	return l.StopWords().Has(word)
}

// Bare returns a scanned word without the elided words before it and the
// endings after it: "europe" for "l'europe" and for "europe's".
func (l *Language) Bare(word string) string {
	for {
		i := strings.IndexByte(word, '\'')
		switch {
		case i < 0:
			return word
		case l.Code() == "tr": // Endings follow a name after an apostrophe.
			return word[:i]
		case !l.IsStopWord(word[:i+1]):
			for strings.HasSuffix(word, "'s") {
				word = strings.TrimSuffix(word, "'s")
			}
			return word
		}
		word = word[i+1:]
	}
}
