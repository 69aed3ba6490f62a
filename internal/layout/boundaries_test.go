package layout_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/testkit"
)

// goldParagraphs returns the paragraphs of a treebank, and the offsets at which
// their sentences end.
func goldParagraphs(t *testing.T, code string) (texts []string, ends []map[int]bool) {
	space := " "
	if code == "zh" {
		space = ""
	}
	for _, line := range testkit.Lines(t, testkit.Data(t, "data/sentences/"+code+".jsonl.gz")) {
		var sentences []string
		testkit.OK(t, json.Unmarshal([]byte(line), &sentences))
		gold, start := map[int]bool{}, 0
		for _, s := range sentences[:len(sentences)-1] {
			gold[start+len(s)] = true
			start += len(s) + len(space)
		}
		texts, ends = append(texts, strings.Join(sentences, space)), append(ends, gold)
	}
	return texts, ends
}

// boundaryF1 scores the cuts inside paragraphs, in percent.
func boundaryF1(t *testing.T, code, language string) float64 {
	texts, ends := goldParagraphs(t, code)
	var right, found, wanted int
	for i, text := range texts {
		spans := layout.Append(t.Context(), nil, text, byCode(language))
		for _, span := range spans[:len(spans)-1] {
			if ends[i][span.End] {
				right++
			}
		}
		found, wanted = found+len(spans)-1, wanted+len(ends[i])
	}
	return 200 * float64(right) / float64(found+wanted)
}

func TestBoundariesOfTreebanks(t *testing.T) {
	for _, c := range strings.Fields("de el en fi ko pl ru th tr zh") {
		t.Logf("%s %.2f %.2f", c, boundaryF1(t, c, c), boundaryF1(t, c, ""))
	}
}
