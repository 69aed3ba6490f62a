package rouge

import (
	"math/bits"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
)

// unionSubsequence counts summary-level ROUGE-L: it marks the words of each
// sentence of the reference, and each is a hit while the tally of its term lasts.
func (w *workspace) unionSubsequence(candidate, reference *document) counts {
	const wordBytes = 16 // a column, and the carries that rewind keeps
	if !w.reserve(wordBytes * float64(len(candidate.bySentence().tokens))) {
		return counts{}
	}
	sentences := reference.bySentence()
	w.clipHits(candidate, reference)
	var hits uint64
	for i := 0; i < len(sentences.ends) && w.err == nil; i++ {
		sentence := sentences.sentence(i)
		w.markSubsequences(sentence, candidate.bySentence())
		for k, marks := range w.marks {
			for ; marks != 0; marks &= marks - 1 {
				place := k*stripSize + bits.TrailingZeros64(marks)
				hits += spend(w.tally, sentence[place:place+1], 1)
			}
		}
	}
	ngram.Forget(w.tally, candidate.tokens)
	return countsOf(int(hits), len(candidate.tokens), len(sentences.tokens))
}

// clipHits tallies how often each term may be a hit: as often as both texts
// have it. The reference can be the one that runs short only if it is uncut.
func (w *workspace) clipHits(candidate, reference *document) {
	for _, term := range candidate.tokens {
		w.tally[term]++
	}
	if len(reference.uncut.ends) == 0 {
		return
	}
	for _, term := range reference.tokens {
		w.masks[term]++
	}
	for _, term := range candidate.tokens {
		w.tally[term] = min(w.tally[term], w.masks[term])
	}
	ngram.Forget(w.masks, reference.tokens)
}

// markSubsequences sets a bit of w.marks for each word of a reference sentence
// that is on its longest common subsequence with a sentence of the candidate.
// Which subsequence matters, so it walks back as both tools do: on equal words
// in both texts, and otherwise in the reference unless that loses length.
func (w *workspace) markSubsequences(sentence []uint32, candidate *passage) {
	w.marks = memory.Zeroed(w.marks, strips(len(sentence)))
	w.columns = memory.Resized(w.columns, len(candidate.tokens))
	w.resume = append(w.resume[:0], candidate.ends...)
	advance := func(k int, carries []uint8) {
		if !w.interrupted(len(carries)) {
			ngram.SetMasks(w.masks, stripOf(sentence, k))
			fillColumns(w.columns, w.masks, candidate, carries)
			ngram.Forget(w.masks, stripOf(sentence, k))
		}
	}
	w.flags = rewind(w.flags, len(w.marks), len(candidate.tokens), advance, func(k int, carries []uint8) bool {
		strip := stripOf(sentence, k)
		ngram.SetMasks(w.masks, strip)
		fillColumns(w.columns, w.masks, candidate, carries)
		for i, end := range w.resume {
			start := candidate.start(i)
			marks, left := walkStrip(w.columns[start:end], w.masks, candidate.tokens[start:end])
			w.marks[k] |= marks
			w.resume[i] = start + left
		}
		ngram.Forget(w.masks, strip)
		return !w.interrupted(2 * len(carries))
	})
}

// fillColumns records a strip's column after each word of each sentence.
func fillColumns(columns, masks []uint64, p *passage, carries []uint8) {
	tokens := p.tokens
	columns, carries = columns[:len(tokens)], carries[:len(tokens)]
	i := 0
	for _, end := range p.ends {
		for column := ^uint64(0); i < end; i++ {
			var carry uint64
			column, carry = extend(column, masks[tokens[i]], uint64(carries[i]))
			columns[i], carries[i] = column, uint8(carry)
		}
	}
}

// walkStrip walks back from the end of a strip and of the tokens. It returns
// the places that it matched, and how many tokens are left for the strip before.
func walkStrip(columns, masks []uint64, tokens []uint32) (marks uint64, left int) {
	ahead := ^uint64(0) // the places not yet passed
	for left = len(tokens); left > 0; left-- {
		mask := masks[tokens[left-1]]
		stops := (mask | ^columns[left-1]) & ahead
		if stops == 0 {
			break
		}
		stop := uint64(1) << ((bits.Len64(stops) - 1) & 63)
		marks |= stop & mask
		ahead = (stop - 1) | (stop &^ mask) // A place is passed once it is matched.
	}
	return marks, left
}
