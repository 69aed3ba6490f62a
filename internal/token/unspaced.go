package token

import "github.com/lexspace/lexspace/internal/intern"

// Unspaced says how to cut Chinese, Japanese, Thai, Lao, Khmer and Burmese,
// which are written without spaces, and under [Rules.Fold] Korean.
type Unspaced int

const (
	// Characters makes each character, with its marks, a word.
	Characters Unspaced = iota
	// Pairs makes each two adjacent characters a word. A character alone is
	// then one only if it is Han or Korean, or has no neighbour.
	Pairs
	// Runs makes all adjacent characters one word, to be cut into n-grams.
	Runs
)

// pair is the state of [Pairs]: the last such character.
type pair struct {
	character  []byte
	start, end int // end is 0 if there is none
	// owesCharacter is set between giving a pair and giving its second character.
	owesCharacter bool
}

// givePair turns the character just read into the pair that it ends, if it ends
// one. It reports whether there is a word to give.
func (s *Scanner) givePair() bool {
	p, character := &s.pair, s.Bytes()
	joined, start := p.end > 0 && p.end == s.Start, p.start
	if joined {
		s.spare = append(append(s.spare[:0], p.character...), character...)
	}
	p.character, p.start, p.end = append(p.character[:0], character...), s.Start, s.End
	if !joined {
		return s.class == ideograph || !s.is(ideograph, s.End) && !s.is(syllable, s.End)
	}
	s.word, s.spare, s.key, s.Start = s.spare, s.word, intern.Key{}, start
	if s.class == ideograph {
		p.owesCharacter, s.careful = true, true
	}
	return true
}

func (s *Scanner) giveOwedCharacter() {
	s.word, s.Start = append(s.word[:0], s.pair.character...), s.pair.start
	s.pair.owesCharacter, s.careful = false, s.alwaysCareful()
}
