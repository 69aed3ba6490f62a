package lexicon

import (
	"math"

	"github.com/lexspace/lexspace/internal/scalar"
)

// bag holds the tokens of one text by their distinct words.
type bag struct {
	words, counts []uint32
	places        []uint32 // of each token's word
}

// newBag returns room for so many tokens.
func newBag(tokens int) bag {
	return bag{make([]uint32, tokens), make([]uint32, tokens), make([]uint32, tokens)}
}

// counter puts one text after another into bags.
type counter struct {
	places []uint32 // by word: 1 + its place in the bag; zero between texts
}

// count returns the bag of text i, which it makes in the room, and what room is left.
func (c *counter) count(room bag, texts Texts, i int) (b, left bag) {
	if len(c.places) < texts.Words.Len() {
		c.places = make([]uint32, texts.Words.Len())
	}
	tokens, n := texts.Tokens(i), uint32(0)
	clear(room.counts[:len(tokens)])
	for k, word := range tokens {
		place := c.places[word]
		isNew := scalar.OneIf[uint32](place == 0)
		n += isNew
		place += isNew * n
		c.places[word], room.words[place-1], room.places[k] = place, word, place-1
		room.counts[place-1]++
	}
	b = bag{room.words[:n], room.counts[:n], room.places[:len(tokens)]}
	for _, word := range b.words {
		c.places[word] = 0
	}
	return b, bag{room.words[n:], room.counts[n:], room.places[len(tokens):]}
}

// factorsPerLog factors cannot overflow: each is below the number of tokens
// that a lexicon learnt from, and above 1 − λ.
const factorsPerLog = 24

// sumLogs returns Σ ln factor over the tokens, given a factor for each word. It
// multiplies, and takes one logarithm.
func (b *bag) sumLogs(factors []float64) float64 {
	fraction, exponent := 1.0, 0
	for lo := 0; lo < len(b.places); lo += factorsPerLog {
		product := 1.0
		for _, k := range b.places[lo:min(lo+factorsPerLog, len(b.places))] {
			product *= factors[k]
		}
		var more int
		fraction, more = math.Frexp(fraction * product)
		exponent += more
	}
	return math.Log(fraction) + float64(exponent)*math.Ln2
}
