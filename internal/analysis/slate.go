package analysis

import (
	"encoding/binary"
	"slices"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Slate numbers the words of a few short texts, and is then wiped. Where a word's
// term is only its lower case, a [Dictionary] has nothing worth remembering, and
// filling it would double the time. A slate stays in the L1 cache instead:
//
//  1. copy the text in lower case, with zeros for ASCII punctuation
//  2. cut and pack its chunks as a [chunkCache] does; most are now words
//  3. number each word by its slot in a small table
//
// It is not safe for concurrent use.
type Slate struct {
	analyzer *Analyzer
	scanner  token.Scanner
	window   window
	short    chunkTable // A slot is free unless its value is the current round.
	round    uint32
	long     intern.Table // numbered after the slots
}

const (
	// SlateSize is the most bytes of text between two wipes, with one more for each
	// text. Few words take under three, so they cannot fill the slots.
	SlateSize  = 4096
	slateSlots = 2048
)

// NewSlate returns an empty slate, or nil if the analyzer needs a [Dictionary]:
// it does more to an ASCII word than lower it.
func (a *Analyzer) NewSlate() *Slate {
	if a.Stem != nil || a.StopWords != nil && a.StopWords.Len() > 0 || a.NoNumbers ||
		a.Rules != (token.Rules{ASCII: a.Rules.ASCII, Fold: a.Rules.Fold}) {
		return nil
	}
	s := &Slate{analyzer: a, scanner: token.Scanner{Rules: a.Rules}, round: 1}
	s.short.reserve(slateSlots / 2)
	return s
}

// Wipe voids the numbers given out.
func (s *Slate) Wipe() {
	const maxLong = 256
	s.round++
	if s.round == 0 {
		clear(s.short.slots)
		s.round++
	}
	if s.long.Len() > maxLong {
		s.long.Reset()
	}
}

// Terms returns a number above all that have been given out.
func (s *Slate) Terms() int { return slateSlots + s.long.Len() }

// AppendTerms appends the terms of a text. It suits text that is mostly ASCII.
func (s *Slate) AppendTerms(terms []uint32, text string) []uint32 {
	for text != "" {
		n, fits := nextWindow(text)
		if fits {
			terms = s.appendWindow(terms, text[:n])
		} else {
			terms = s.appendChunk(terms, text[:n])
		}
		text = text[n:]
	}
	return terms
}

func (s *Slate) appendWindow(terms []uint32, text string) []uint32 {
	for edges := s.window.cutLowered(text); len(edges) > 0; {
		n := min(batchSize, len(edges)/2)
		s.window.pack(edges[:2*n], &s.short)
		for i := 0; i < n; i++ {
			done := len(terms)
			terms = slices.Grow(terms, n-i)
			words := s.numberWords(terms[done:done+n-i], s.window.batch[i:n])
			terms, i = terms[:done+words], i+words
			if i < n {
				terms = s.appendChunk(terms, text[edges[2*i]:edges[2*i+1]])
			}
		}
		edges = edges[2*n:]
	}
	return terms
}

// numberWords numbers chunks up to the first that is long or not ASCII, and
// returns how many. It calls nothing, so that its variables stay in registers.
func (s *Slate) numberWords(terms []uint32, chunks []packed) int {
	slots, round := s.slots(), s.round
	terms = terms[:len(chunks)]
	for i, chunk := range chunks {
		if chunk.lo == 0 || (chunk.lo|uint64(chunk.hi))&(eachByte*0x80) != 0 {
			return i
		}
		terms[i] = claim(slots, round, chunk)
	}
	return len(chunks)
}

// slots gives the table a fixed length, which spares bounds checks.
func (s *Slate) slots() *[slateSlots]packed { return (*[slateSlots]packed)(s.short.slots) }

// claim returns the slot of a word whose value is its home.
func claim(slots *[slateSlots]packed, round uint32, word packed) uint32 {
	for at := word.value; ; at++ {
		// Whether the word is new cannot be predicted, but that the slot will do can.
		slot := &slots[at%slateSlots]
		differs := (slot.lo ^ word.lo) | uint64(slot.hi^word.hi)
		if slot.value != round {
			differs = 0
		}
		if differs == 0 {
			*slot = packed{word.lo, word.hi, round}
			return at % slateSlots
		}
	}
}

// appendChunk appends the terms of any chunk.
func (s *Slate) appendChunk(terms []uint32, chunk string) []uint32 {
	for s.scanner.Reset(chunk); s.scanner.Next(); {
		word := s.scanner.Bytes()
		if s.analyzer.Language != nil {
			word = []byte(s.analyzer.Stems(string(word))[0])
		}
		if len(word) > maxPacked {
			terms = append(terms, slateSlots+s.long.AddBytes(word))
			continue
		}
		var padded [maxPacked]byte
		copy(padded[:], word)
		lo, hi := binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint32(padded[8:])
		terms = append(terms, claim(s.slots(), s.round, packed{lo, hi, s.short.home(lo, hi)}))
	}
	s.scanner.Reset("")
	return terms
}
