package summarize

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"
)

// The clues are the inputs of a coverage model: what it knows of an n-gram. No
// clue names a word, so one model serves every language. Saved models depend on
// their order and meaning.
const (
	clueOne = iota // the constant 1

	// The text.
	clueTextWords   // ln of its length in thousands of words
	clueSectionSize // ln of the mean number of sentences in a section

	// Where the n-gram occurs.
	clueSpread     // ln of the number of sentences
	clueSections   // ln of the number of sections
	clueOpening    // ln of 1 + the number of sentences among the first openingWords
	clueEarliness  // ln Σ 1/(1+i) over the sentences i
	clueFirst      // ln of 1 + the first i
	clueFirstShare // the first i, as a share of all sentences
	clueLastShare  // the last i, likewise
	clueOffset     // ln of 1 + the fewest tokens before it in a sentence

	// The best of its sentences.
	clueERBS       // ERBS score, less the best of the text
	clueCentrality // sum of tf-idf cosines with the other sentences, standardised

	// Its one or two words.
	clueBigram         // 1 if there are two
	clueFirstStop      // 1 if the first is a stop word
	clueSecondStop     // 1 if the last is
	clueGreatestCount  // ln of the greatest count of a content word
	clueLeastCount     // ln of the least count
	clueLeastEarliness // the least clueEarliness
	clueCapitals       // the share of uses with a capital inside a sentence; 0 in German
	clueNumber         // 1 if either starts with a digit
	clueLetters        // the mean ln of the length of the stems

	// The means over its sentences of their styles.
	clueStyle
	clueCount = clueStyle + styleCount
)

// The styles of a sentence.
const (
	styleQuoted       = iota // 1 if it has a quotation mark
	styleBracketed           // 1 if it has a bracket
	styleUnstopped           // 1 unless it ends in a full stop
	styleTokens              // ln of the number of tokens
	styleContent             // the share of those that are not stop words
	styleSymbols             // the share of its terms that are numbers or lone ASCII letters
	styleNovelty             // the mean over its terms of ln spread if it is their first use, or else 0
	styleOpensSection        // 1 if it opens a section after the first
	styleFirstSection        // 1 if it is in the first of several sections
	styleLastSection         // 1 if it is in the last
	styleCount
)

const openingWords = 210

// trait is what a coverage model knows of a sentence.
type trait struct {
	earliness, lnEarliness float32
	erbs, centrality       float32
	styles                 [styleCount]float32
}

// gram gathers the uses of an n-gram. Its trait has the best scores of its
// sentences and the sums of the rest.
type gram struct {
	trait
	count, spread, sections, opening int32
	first, last, offset              int32
}

// evidence is what the clues of one document are worked out from.
type evidence struct {
	d      *Document
	ngrams *ngrams
	grams  []gram
	words  []word
	ln     *logTable

	textWords, sectionSize float32
}

// word holds a term's part in the clues of the n-grams that contain it.
type word struct{ stop, count, earliness, capitals, number, letters float32 }

func (w *workspace) evidence(d *Document, g *ngrams) *evidence {
	// Beyond the range of the training texts, a model would only be guessing.
	const fewestWords, mostWords, largestSection = 100, 8000, 60
	e := &evidence{d: d, ngrams: g, grams: w.grams.take(g.len()), words: w.words.take(len(d.terms)), ln: logarithms()}
	e.textWords = float32(math.Log(float64(min(max(d.words, fewestWords), mostWords)) / 1000))
	e.sectionSize = float32(math.Log(min(float64(d.Len())/float64(d.sections), largestSection)))

	traits := w.sentenceTraits(d)
	for i := range w.steps(d.Len()) {
		if d.echo(i) {
			continue
		}
		l := &d.placements[i]
		for at := l.from; at < l.to; at++ {
			e.grams[d.tokens[at]].note(d, int32(i), at-l.from, &traits[i])
			if at < l.to-1 {
				e.grams[g.pairs[at]].note(d, int32(i), at-l.from, &traits[i])
			}
		}
	}
	capitalsAreNames := indicator(d.Language() != "de")
	for t := range w.steps(len(d.terms)) {
		term := &d.terms[t]
		e.words[t] = word{
			stop: indicator(term.stop), count: e.log(e.grams[t].count), earliness: e.grams[t].logEarliness(),
			capitals: capitalsAreNames * float32(term.capitals) / float32(term.count),
			number:   indicator(isNumber(term.stem)), letters: e.log(int32(utf8.RuneCountInString(term.stem))),
		}
	}
	return e
}

// note adds a use in sentence i, after offset tokens.
func (g *gram) note(d *Document, i, offset int32, t *trait) {
	switch g.count++; {
	case g.count == 1:
		g.trait, g.first, g.offset, g.sections = *t, i, offset, 1
	case g.last == i:
		return
	default:
		if d.placements[i].section != d.placements[g.last].section {
			g.sections++
		}
		g.offset = min(g.offset, offset)
		g.earliness += t.earliness
		g.erbs, g.centrality = max(g.erbs, t.erbs), max(g.centrality, t.centrality)
		for k := range g.styles {
			g.styles[k] += t.styles[k]
		}
	}
	if d.placements[i].before < openingWords {
		g.opening++
	}
	g.last = i
	g.spread++
}

func (g *gram) logEarliness() float32 {
	if g.spread == 1 {
		return g.lnEarliness
	}
	return float32(math.Log(float64(max(g.earliness, leastEarliness))))
}

const leastEarliness = 1.0 / float32(len(logTable{}))

// log levels off where the table ends, which is also where the counts in the
// training texts do.
func (e *evidence) log(n int32) float32 { return float32(e.ln[min(n, int32(len(e.ln)-1))]) }

// clues sets x to the clues of n-gram k.
func (e *evidence) clues(x *[clueCount]float32, k int) {
	g := &e.grams[k]
	x[clueOne], x[clueTextWords], x[clueSectionSize] = 1, e.textWords, e.sectionSize
	x[clueSpread], x[clueSections], x[clueOpening] = e.log(g.spread), e.log(g.sections), e.log(1+g.opening)
	x[clueEarliness], x[clueFirst], x[clueOffset] = g.logEarliness(), e.log(1+e.d.placements[g.first].place), e.log(1+g.offset)
	x[clueFirstShare], x[clueLastShare] = float32(g.first)/float32(e.d.Len()), float32(g.last)/float32(e.d.Len())
	x[clueERBS], x[clueCentrality] = g.erbs, g.centrality

	first, second, pair := k, k, k-len(e.words)
	if pair >= 0 {
		first, second = int(e.ngrams.firsts[pair]), int(e.ngrams.seconds[pair])
	}
	a, b := &e.words[first], &e.words[second]
	x[clueBigram], x[clueFirstStop], x[clueSecondStop] = indicator(pair >= 0), a.stop, b.stop
	x[clueGreatestCount], x[clueLeastCount] = max(a.count*(1-a.stop), b.count*(1-b.stop)), min(a.count, b.count)
	x[clueLeastEarliness], x[clueNumber] = min(a.earliness, b.earliness), max(a.number, b.number)
	x[clueCapitals], x[clueLetters] = (a.capitals+b.capitals)/2, (a.letters+b.letters)/2

	*(*[styleCount]float32)(x[clueStyle:]) = g.styles
	if g.spread > 1 {
		share := 1 / float32(g.spread)
		for j := clueStyle; j < clueCount; j++ {
			x[j] *= share
		}
	}
}

func (w *workspace) sentenceTraits(d *Document) []trait {
	const leastRelevance, lowestScore = 0.05, -6
	traits, ln := w.traits.take(d.Len()), logarithms()
	scores, centralities := w.entropies(d), w.centralities(d)
	for i, r := range w.relevances(d, Later) {
		scores[i] += paperGamma * math.Log(r+leastRelevance)
	}
	best, used := slices.Max(scores), w.ints.take(len(d.terms))
	for i := range w.steps(d.Len()) {
		l, s, t := &d.placements[i], d.sentences[i].Text, &traits[i]
		t.earliness = 1 / float32(1+l.place)
		t.lnEarliness = -float32(ln.of(min(1+l.place, int32(len(ln)))))
		t.erbs, t.centrality = float32(max(scores[i]-best, lowestScore)), float32(centralities[i])

		terms, _ := d.counts.Row(i)
		var novelty, symbols float32
		for _, k := range terms {
			term := &d.terms[k]
			novelty += float32(1-used[k]) * float32(ln.of(term.spread))
			symbols += indicator(isNumber(term.stem) || len(term.stem) == 1)
			used[k] = 1
		}
		distinct, tokens := float32(max(1, len(terms))), max(1, l.to-l.from)
		t.styles = [styleCount]float32{
			styleQuoted:       indicator(quotationMarks(s) > 0),
			styleBracketed:    indicator(strings.Contains(s, "(")),
			styleUnstopped:    indicator(!endsInFullStop(s)),
			styleTokens:       float32(ln.of(tokens)),
			styleContent:      float32(l.length) / float32(tokens),
			styleSymbols:      symbols / distinct,
			styleNovelty:      novelty / distinct,
			styleOpensSection: indicator(l.opensSection),
			styleFirstSection: indicator(l.section == 0 && !l.inLastSection),
			styleLastSection:  indicator(l.section > 0 && l.inLastSection),
		}
	}
	return traits
}

// centralities returns the sum of each sentence's tf-idf cosines with the
// others, standardised.
func (w *workspace) centralities(d *Document) []float64 {
	weights, centroid, sums := w.unitWeights(d), w.floats.take(len(d.terms)), w.floats.take(d.Len())
	for k, t := range d.counts.Idx {
		centroid[t] += weights[k]
	}
	for i := range w.steps(d.Len()) {
		for k := d.counts.Ptr[i]; k < d.counts.Ptr[i+1]; k++ {
			sums[i] += weights[k] * (centroid[d.counts.Idx[k]] - weights[k])
		}
	}
	const leastVariance = 1e-9
	n := float64(d.Len())
	floats.AddConst(-floats.Sum(sums)/n, sums)
	floats.Scale(1/math.Sqrt(floats.Dot(sums, sums)/n+leastVariance), sums)
	return sums
}

func isNumber(stem string) bool { return stem != "" && stem[0]-'0' <= 9 }

func indicator(b bool) float32 { return float32(oneIf[int32](b)) }
