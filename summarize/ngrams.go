package summarize

// ngrams numbers the unigrams and bigrams of a document, stop words included.
// The unigrams are its terms, and the bigrams follow. No bigram spans two
// sentences.
type ngrams struct {
	terms int32
	// pairs holds the bigram that starts at each token, or −1.
	pairs []int32
	// Bigram g is the terms firsts[g−terms] and seconds[g−terms].
	firsts, seconds []int32
}

func (g *ngrams) len() int { return int(g.terms) + len(g.firsts) }

// ngrams groups the tokens by term, so that it needs no hash table.
func (w *workspace) ngrams(d *Document) *ngrams {
	terms, tokens := len(d.terms), len(d.tokens)
	g := &ngrams{
		terms: int32(terms), pairs: w.ints.take(tokens),
		firsts: w.ints.take(tokens)[:0], seconds: w.ints.take(tokens)[:0],
	}
	// Until it is numbered, a bigram's cell links to the previous token of its
	// term. Links count from 1.
	heads := w.ints.take(terms)
	for i := range w.steps(d.Len()) {
		if l := &d.placements[i]; l.to > l.from {
			for at := l.from; at < l.to-1; at++ {
				g.pairs[at], heads[d.tokens[at]] = heads[d.tokens[at]], at+1
			}
			g.pairs[l.to-1] = -1
		}
	}
	latest := w.ints.take(terms) // the latest bigram that ends in each term
	linked := 0
	for first := range w.steps(terms) {
		start := int32(g.len())
		for link := heads[first]; link > 0; {
			if linked++; linked%(64*stepsPerLook) == 0 && w.ctx.Err() != nil {
				return g // A common word can be a twentieth of the text.
			}
			second := d.tokens[link]
			if latest[second] < start {
				latest[second] = int32(g.len())
				g.firsts, g.seconds = append(g.firsts, int32(first)), append(g.seconds, second)
			}
			link, g.pairs[link-1] = g.pairs[link-1], latest[second]
		}
	}
	return g
}

// inReferences returns how often each n-gram occurs in each reference.
func (w *workspace) inReferences(d *Document, g *ngrams, references []string) [][]int32 {
	counts := make([][]int32, len(references))
	for r, tokens := range w.lookUp(d, references) {
		counts[r] = w.ints.take(g.len())
		pairs := make(map[[2]int32]int32, len(tokens))
		for at := range w.steps(len(tokens)) {
			if t := tokens[at]; t >= 0 {
				if counts[r][t]++; at > 0 {
					pairs[[2]int32{tokens[at-1], t}]++
				}
			}
		}
		for k := range w.steps(len(g.firsts)) {
			if first, second := g.firsts[k], g.seconds[k]; counts[r][first] > 0 && counts[r][second] > 0 {
				counts[r][int(g.terms)+k] = pairs[[2]int32{first, second}]
			}
		}
	}
	return counts
}

// class is a kind of n-gram.
type class int

const (
	contentWord class = iota
	stopWord
	bigram
	classCount
)

func (d *Document) class(gram int) class {
	switch {
	case gram >= len(d.terms):
		return bigram
	case d.terms[gram].stop:
		return stopWord
	}
	return contentWord
}
