package analysis

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/internal/token"
)

// checkSlate wants two words to have the same number just if they have the same term.
func checkSlate(t *testing.T, s *Slate, text string) {
	t.Helper()
	s.Wipe()
	numbers, i := s.AppendTerms(nil, text), 0
	numberOf, termOf := map[string]uint32{}, map[uint32]string{}
	for word := range s.analyzer.Tokens(text) {
		if i == len(numbers) {
			t.Fatalf("%q has too few terms", text)
		}
		if _, known := numberOf[word.Term]; !known && termOf[numbers[i]] == "" {
			numberOf[word.Term], termOf[numbers[i]] = numbers[i], word.Term
		}
		if termOf[numbers[i]] != word.Term || int(numbers[i]) >= s.Terms() {
			t.Fatalf("word %d of %q, %q, has the wrong number", i, text, word.Term)
		}
		i++
	}
	if i != len(numbers) {
		t.Fatalf("%q has too many terms", text)
	}
}

func TestSlateNumbersTermsAlike(t *testing.T) {
	russian, err := lang.Parse("ru")
	testkit.OK(t, err)
	pieces := append(strings.Split("a|A|z@|[|`|{|9:|/|'|\x10| | | |ﬁ|fi|ё|е|twelvebytes|THIRTEENBYTES", "|"), property.OddPieces...)
	random := rand.New(rand.NewPCG(1, 2))
	for _, settings := range []Settings{{}, {Rules: token.Rules{ASCII: true}}, {Rules: token.Rules{Fold: true}, Language: russian}} {
		s := New(settings).NewSlate()
		s.round = math.MaxUint32 - 100
		for range 500 {
			text := ""
			for size := random.IntN(1 << random.IntN(12)); len(text) < size; {
				text += pieces[random.IntN(len(pieces))]
			}
			checkSlate(t, s, text)
		}
		checkSlate(t, s, strings.Repeat("aB", SlateSize/2))
	}
}

func TestSlateHoldsTheMostWords(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
	text := strings.Join(strings.Split(alphabet, ""), " ")
	for _, first := range alphabet {
		for _, second := range alphabet {
			text += " " + string(first) + string(second)
		}
	}
	checkSlate(t, New(Settings{}).NewSlate(), text)
}

func FuzzSlate(f *testing.F) {
	f.Add(strings.Join(property.OddPieces, ""), true)
	f.Fuzz(func(t *testing.T, text string, fold bool) {
		checkSlate(t, New(Settings{Rules: token.Rules{Fold: fold}}).NewSlate(), text[:min(len(text), SlateSize)])
	})
}
