package vsm_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// The sizes are those that docs/accuracy.md sets beside the paper's Table 1.
func TestPaperTable1(t *testing.T) {
	for language, want := range map[string][3]int{"fr": {414410, 8373, 1130}, "en": {403378, 7294, 1050}} {
		texts := testkit.Lines(t, testkit.Data(t, "data/parallel/europarl/"+language+".txt.gz"))
		opts := vsm.Paper(language)
		indexing, _ := fit(t, texts, opts)
		opts.MinShare, opts.MaxShare = 0, 0
		lexicon, _ := fit(t, texts, opts)
		words := len(strings.Fields(strings.Join(texts, " ")))
		if got := [3]int{words, lexicon.Vocabulary().Len(), indexing.Vocabulary().Len()}; got != want {
			t.Errorf("%s: words, lexicon and indexing set are %v, want %v", language, got, want)
		}
	}
}
