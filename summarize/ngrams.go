package summarize

import "github.com/lexspace/lexspace/internal/intern"

// ngrams numbers the unigrams and bigrams of a document, stop words included.
// The unigrams are its terms, and the bigrams follow. No bigram spans two
// sentences.
type ngrams struct {
	// Bigram g is the terms Firsts[g−terms] and Seconds[g−terms].
	*intern.Pairs
	terms int
	// pairs holds the bigram that starts at each token but a sentence's last.
	pairs []int32
}

func (g *ngrams) len() int { return g.terms + g.Len() }

// ngrams numbers those of d, and voids the last that it numbered.
func (w *workspace) ngrams(d *Document) *ngrams {
	g := &ngrams{Pairs: &w.pairs, terms: len(d.terms), pairs: w.ints.take(len(d.tokens))}
	seconds := w.ints.take(len(d.tokens))
	for i := range w.steps(d.Len()) {
		if l := &d.placements[i]; l.to > l.from {
			copy(seconds[l.from:], d.tokens[l.from+1:l.to])
			seconds[l.to-1] = intern.NoPair
		}
	}
	_ = g.Number(w.ctx, g.pairs, d.tokens, seconds, g.terms) // Its error is the context's.
	for at := range g.pairs {
		g.pairs[at] += int32(g.terms)
	}
	return g
}

// inReferences returns how often each n-gram occurs in each reference.
func (w *workspace) inReferences(d *Document, g *ngrams, references []string) [][]int32 {
	counts := make([][]int32, len(references))
	for r, tokens := range w.lookUp(d, references) {
		counts[r] = w.ints.take(g.len())
		pairs := make(map[[2]int32]int32, len(tokens))
		previous := int32(-1)
		for _, t := range tokens {
			if t >= 0 {
				counts[r][t]++
				pairs[[2]int32{previous, t}]++
			}
			previous = t
		}
		for k := range w.steps(g.Len()) {
			if first, second := g.Firsts[k], g.Seconds[k]; counts[r][first] > 0 && counts[r][second] > 0 {
				counts[r][g.terms+k] = pairs[[2]int32{first, second}]
			}
		}
	}
	return counts
}
