package token

import "github.com/lexspace/lexspace/internal/intern"

// pair is the state of [Rules.Pairs]: the last character of a script without
// spaces.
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
	s.pair.owesCharacter, s.careful = false, s.Turkish || s.hasAddress
}
