package mteval

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	characterOrders, wordOrders = 6, 2
	// Each order has the n-grams of the candidate, those of the reference, and the hits.
	countsPerOrder = 3
)

// chrFOf returns the F₂ of the mean precision and the mean recall, over the
// orders at which both sides have n-grams.
func chrFOf(counts []float64) float64 {
	const betaSquared = 4
	precision, recall, orders := 0.0, 0.0, 0.0
	for order := range slices.Chunk(counts, countsPerOrder) {
		if candidate, reference, hits := order[0], order[1], order[2]; candidate > 0 && reference > 0 {
			precision, recall, orders = precision+hits/candidate, recall+hits/reference, orders+1
		}
	}
	if precision+recall == 0 {
		return 0
	}
	// The last bit chooses between references that tie, so the order of these steps
	// is sacreBLEU's, and the conversion forbids a fused multiply-add.
	precision, recall = precision/orders, recall/orders
	return 100 * ((1 + betaSquared) * precision * recall / (float64(betaSquared*precision) + recall))
}

// countChrF finds the counts against the first of the best references.
func (r *reader) countChrF(ctx context.Context, best []float64) error {
	const wordsAt = countsPerOrder * characterOrders
	var buffer [wordsAt + countsPerOrder*wordOrders]float64
	counts := buffer[:len(best)]
	for k := range r.references {
		reference := &r.references[k]
		err := r.countOrders(ctx, counts[:wordsAt], r.candidate.characters, reference.characters)
		if err == nil && r.WordGrams {
			err = r.countOrders(ctx, counts[wordsAt:], r.candidate.chrFWords, reference.chrFWords)
		}
		if err != nil {
			return err
		}
		if k == 0 || chrFOf(counts) > chrFOf(best) {
			copy(best, counts)
		}
	}
	return nil
}

func (r *reader) countOrders(ctx context.Context, counts []float64, candidate, reference []uint32) error {
	var buffer [characterOrders]int
	hits := buffer[:len(counts)/countsPerOrder]
	err := r.counter.Hits(ctx, hits, candidate, reference)
	for i := range hits {
		order := counts[countsPerOrder*i:]
		order[0], order[1], order[2] = grams(candidate, i+1), grams(reference, i+1), float64(hits[i])
		if order[1] == 0 {
			order[0] = 0 // N-grams that are longer than the reference cost nothing.
		}
	}
	return err
}

// isSpace is Python's, which counts the four ASCII separators too.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// pieces cuts a text between words into pieces that take some milliseconds.
func pieces(text string) iter.Seq[string] {
	const pieceSize = 1 << 18
	return func(yield func(string) bool) {
		for len(text) > pieceSize {
			gap := strings.IndexByte(text[pieceSize:], ' ')
			if gap < 0 {
				break
			}
			if !yield(text[:pieceSize+gap]) {
				return
			}
			text = text[pieceSize+gap:]
		}
		yield(text)
	}
}

// appendCharacters numbers the characters of the Basic Multilingual Plane by
// their code points, and the rare others after them.
func (r *reader) appendCharacters(terms []uint32, text string) []uint32 {
	const planeSize = 0x10000
	n, highest := len(terms), uint32(utf8.RuneSelf)
	terms = slices.Grow(terms, len(text))[:n+len(text)]
	for i, c := range text {
		if c < utf8.RuneSelf { // Spaces come too irregularly for a branch.
			terms[n] = uint32(c)
			n += int(asciiIsVisible[c])
			continue
		}
		if isSpace(c) {
			continue
		}
		terms[n] = uint32(c)
		if c >= planeSize {
			terms[n] = planeSize + r.words.Add(text[i:i+utf8.UTFMax])
		}
		highest = max(highest, terms[n])
		n++
	}
	r.terms = max(r.terms, highest+1)
	return terms[:n]
}

// asciiIsVisible is 0 for white space and otherwise 1.
var asciiIsVisible = func() (visible [utf8.RuneSelf]uint8) {
	for c := range visible {
		if !isSpace(rune(c)) {
			visible[c] = 1
		}
	}
	return visible
}()

// appendChrFWords appends the words between spaces. Each gives up one mark of
// ASCII punctuation as a word of its own: its last if it can, or else its first.
func (r *reader) appendChrFWords(terms []uint32, text string) []uint32 {
	for word := range strings.FieldsFuncSeq(text, isSpace) {
		cut := 0
		if last := len(word) - 1; isPunctuation(word[last]) {
			cut = last
		} else if isPunctuation(word[0]) {
			cut = 1
		}
		if cut > 0 {
			terms = append(terms, r.words.Add(word[:cut]))
		}
		terms = append(terms, r.words.Add(word[cut:]))
	}
	return terms
}

func isPunctuation(b byte) bool {
	const smallBit = 'a' - 'A'
	return '!' <= b && b <= '~' && !isDigit(b) && (b|smallBit < 'a' || b|smallBit > 'z')
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
