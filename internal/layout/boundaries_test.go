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
func boundaryF1(t *testing.T, code string) float64 {
	texts, ends := goldParagraphs(t, code)
	var right, found, wanted int
	for i, text := range texts {
		spans := layout.Append(t.Context(), nil, text, byCode(code))
		for _, span := range spans[:len(spans)-1] {
			if ends[i][span.End] {
				right++
			}
		}
		found, wanted = found+len(spans)-1, wanted+len(ends[i])
	}
	return 200 * float64(right) / float64(found+wanted)
}

// treebanks has the F1 of the first release, and of the better of pySBD and punkt
// where either knows the language.
var treebanks = []struct {
	code           string
	released, peer float64
}{
	{"de", 92.5, 92.5}, {"el", 92.9, 93.1}, {"en", 86.9, 86.7}, {"fi", 94.2, 92.8}, {"ko", 87.4, 0},
	{"pl", 98.1, 97.3}, {"ru", 98.4, 90.3}, {"th", 0.7, 0}, {"tr", 99.0, 96.5}, {"zh", 99.8, 99.3},
}

func TestBoundariesOfTreebanks(t *testing.T) {
	var overReleased, overPeer float64
	for _, bank := range treebanks {
		f1 := boundaryF1(t, bank.code)
		t.Logf("%s: F1 is %.2f", bank.code, f1)
		if f1 < bank.released-0.2 || bank.code == "th" && f1 < 55 {
			t.Errorf("%s is too low", bank.code)
		}
		if bank.code != "th" {
			overReleased += f1 - bank.released
		}
		if bank.peer > 0 {
			overPeer += f1 - bank.peer
		}
	}
	if overReleased <= 0 || overPeer <= 0 {
		t.Errorf("in all, F1 is %.1f over the release and %.1f over the peers", overReleased, overPeer)
	}
}
