package rouge

import (
	"math/bits"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
)

// The bit-parallel kernels take the shorter text in strips of 64 words. The mask
// of a term has a bit for each place in the strip where it stands, so that one
// step compares a word of the other text with the whole strip. For each strip:
//
//  1. set the masks of its terms
//  2. sweep the other text, taking from the strip before a few bits for each word
//  3. count the bits that were cleared, and zero the masks again
const stripSize = ngram.StripSize

func strips(tokens int) int { return (tokens + stripSize - 1) / stripSize }

func stripOf(tokens []uint32, k int) []uint32 {
	return tokens[k*stripSize : min(len(tokens), (k+1)*stripSize)]
}

// extend moves a column of the table of common subsequences on by one word
// (Hyyrö, Bit-parallel LCS-length computation revisited, 2004). A bit is clear
// where the length grows down the column. The carry joins a strip to the next.
func extend(column, mask, carry uint64) (next, carried uint64) {
	sum, carried := bits.Add64(column, column&mask, carry)
	return sum | column&^mask, carried
}

// maxSwept is the length of the shorter text past which counting words and
// bigrams is quicker than sweeping for them.
const maxSwept = 8 * stripSize

// subsequence returns the length of a longest common subsequence of the
// candidate and reference r.
func (w *workspace) subsequence(r int) (length int) {
	a, b := shorterFirst(w.candidate.tokens, w.references[r].tokens)
	if len(a) <= maxSwept {
		return w.overlapWith(r).subsequence
	}
	const wordBytes = 1 + 8
	if !w.reserve(wordBytes * float64(len(b))) {
		return 0
	}
	w.flags, w.columns = memory.Zeroed(w.flags, len(b)), memory.Resized(w.columns, len(b))
	whole := passage{b, []int{len(b)}}
	for k := 0; k < strips(len(a)) && !w.interrupted(len(b)); k++ {
		ngram.SetMasks(w.masks, stripOf(a, k))
		fillColumns(w.columns, w.masks, &whole, w.flags)
		ngram.Forget(w.masks, stripOf(a, k))
		length += bits.OnesCount64(^w.columns[len(b)-1])
	}
	return length
}

func shorterFirst(a, b []uint32) (shorter, longer []uint32) {
	if len(a) > len(b) {
		return b, a
	}
	return a, b
}

// overlap holds the hits of ROUGE-1, ROUGE-2 and ROUGE-L.
type overlap struct {
	words, bigrams, subsequence int
	known                       bool
}

// overlapWith returns the overlap with reference r, working it out at most once.
// It finds all three in one pass for each strip of the shorter text.
func (w *workspace) overlapWith(r int) *overlap {
	total := &w.overlaps[r]
	if total.known {
		return total
	}
	total.known = true
	a, b := shorterFirst(w.candidate.tokens, w.references[r].tokens)
	if len(a) <= stripSize {
		ngram.SetMasks(w.masks, a)
		total.add(sweepWhole(w.masks, b))
		ngram.Forget(w.masks, a)
		return total
	}
	w.flags = memory.Zeroed(w.flags, len(b))
	for k := 0; k < strips(len(a)) && !w.interrupted(len(b)); k++ {
		ngram.SetMasks(w.masks, stripOf(a, k))
		total.add(sweepStrip(w.masks, b, w.flags))
		ngram.Forget(w.masks, stripOf(a, k))
	}
	return total
}

func (o *overlap) add(words, bigrams, column uint64) {
	o.words += bits.OnesCount64(^words)
	o.bigrams += bits.OnesCount64(^bigrams)
	o.subsequence += bits.OnesCount64(^column)
}

// sweepWhole pairs each word and each bigram of b with the first free place in
// the only strip that has the same, which clips the counts. It returns the
// places still free, and the last column.
func sweepWhole(masks []uint64, b []uint32) (words, bigrams, column uint64) {
	words, bigrams, column = ^uint64(0), ^uint64(0), ^uint64(0)
	var previous uint64
	for _, term := range b {
		mask := masks[term]
		column, _ = extend(column, mask, 0)
		words ^= lowest(mask & words)
		bigrams ^= lowest(previous << 1 & mask & bigrams)
		previous = mask
	}
	return words, bigrams, column
}

func lowest(x uint64) uint64 { return x & -x }

// anyBit returns 1 unless x is 0, and unlessBit returns all ones unless bit k of
// x is set. They stand in for branches that could not be predicted.
func anyBit(x uint64) uint64       { return (x | -x) >> 63 }
func unlessBit(x, k uint64) uint64 { return x>>k&1 - 1 }

// What a strip tells the next about each word of the other text, by bit number.
const (
	flagCarry     = iota // the carry of extend
	flagWordHit          // the word has found its partner
	flagBigramHit        // so has the bigram that ends in it
	flagAfterLast        // the word before it is the last of the strip
)

// sweepStrip is sweepWhole for one strip of several, at twice the cost.
func sweepStrip(masks []uint64, b []uint32, flags []uint8) (words, bigrams, column uint64) {
	words, bigrams, column = ^uint64(0), ^uint64(0), ^uint64(0)
	flags = flags[:len(b)]
	var previous uint64
	for i, term := range b {
		mask, in := masks[term], uint64(flags[i])
		var out uint64
		column, out = extend(column, mask, in&(1<<flagCarry))
		out |= in&(1<<flagWordHit|1<<flagBigramHit) | previous>>63<<flagAfterLast

		free := mask & words & unlessBit(in, flagWordHit)
		words ^= lowest(free)
		out |= anyBit(free) << flagWordHit

		free = (previous<<1 | in>>flagAfterLast) & mask & bigrams & unlessBit(in, flagBigramHit)
		bigrams ^= lowest(free)
		out |= anyBit(free) << flagBigramHit

		flags[i], previous = uint8(out), mask
	}
	return words, bigrams, column
}
