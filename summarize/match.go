package summarize

import (
	"iter"
	"math"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/intern"
)

const (
	// Two terms are alike if they share half of their character 4-grams, as a
	// compound does with its parts and one form of a word with another.
	likenessGram, leastLikeness = 4, 0.5
	// likeTermWeight times their likeness is the strength of such a match.
	likeTermWeight = 0.8
)

// match is the presence of a feature of the query, with a strength of up to 1.
type match struct {
	feature  int32
	strength float32
}

// matchSentences returns each sentence's distinct matches, and how many
// features there are. The first are the terms of q.
func (w *workspace) matchSentences(d, q *Document) (matches [][]match, features int) {
	pairs, previous := map[[2]int32]int32{}, int32(-1)
	for _, t := range q.tokens {
		if _, seen := pairs[[2]int32{previous, t}]; !seen && previous >= 0 {
			pairs[[2]int32{previous, t}] = int32(len(q.terms) + len(pairs))
		}
		previous = t
	}
	features = len(q.terms) + len(pairs)
	byTerm, places := w.matchTerms(d, q), w.ints.take(features)
	matches = make([][]match, d.Len())
	var all []match
	for i := range w.steps(d.Len()) {
		start := len(all)
		note := func(m match) {
			if at := int(places[m.feature]) - 1; at >= start {
				all[at].strength = max(all[at].strength, m.strength)
				return
			}
			all = append(all, m)
			places[m.feature] = int32(len(all))
		}
		var last match
		for _, t := range d.tokensOf(i) {
			m := byTerm[t]
			if m.strength > 0 {
				note(m)
			}
			if strength := last.strength * m.strength; strength > 0 {
				if pair, ok := pairs[[2]int32{last.feature, m.feature}]; ok {
					note(match{pair, strength})
				}
			}
			last = m
		}
		matches[i] = all[start:]
	}
	return matches, features
}

// matchTerms returns for each term of d the term of q that it is most like.
func (w *workspace) matchTerms(d, q *Document) []match {
	matches := make([]match, len(d.terms))
	var grams intern.Table
	var termOfGram []int32 // the first that has it
	sizes, shared := w.ints.take(len(q.terms)), w.ints.take(len(q.terms))
	for t := range w.steps(len(q.terms)) {
		for gram := range characterGrams(q.terms[t]) {
			sizes[t]++
			if int(grams.Add(gram)) == len(termOfGram) {
				termOfGram = append(termOfGram, int32(t))
			}
		}
	}
	var met []int32
	for t := range w.steps(len(d.terms)) {
		met = met[:0]
		size := 0.0
		for gram := range characterGrams(d.terms[t]) {
			size++
			if id, ok := grams.Find(gram); ok {
				met = append(met, termOfGram[id])
				shared[termOfGram[id]]++
			}
		}
		for _, other := range met {
			likeness := float32(min(1, float64(shared[other])/math.Sqrt(float64(sizes[other])*size)))
			if likeness >= leastLikeness && likeTermWeight*likeness > matches[t].strength {
				matches[t] = match{other, likeTermWeight * likeness}
			}
			shared[other] = 0
		}
	}
	for at, t := range w.lookUp(d, []string{q.sentences[0].Text})[0] {
		if t >= 0 && w.err() == nil {
			matches[t] = match{q.tokens[at], 1}
		}
	}
	return matches
}

// characterGrams yields those of a content word. A number has none, since one
// that is like another is no nearer in meaning.
func characterGrams(t term) iter.Seq[string] {
	return func(yield func(string) bool) {
		stem := t.stem
		if t.stop || isNumber(stem) {
			return
		}
		start, length := 0, 0
		for at, r := range stem {
			length++
			if length < likenessGram {
				continue
			}
			if !yield(stem[start : at+utf8.RuneLen(r)]) {
				return
			}
			_, size := utf8.DecodeRuneInString(stem[start:])
			start += size
		}
	}
}
