package summarize

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"
)

// The inputs of a coverage model are its features of an n-gram. Saved models
// depend on their order and meaning.
const (
	inputOne = iota // the constant 1

	// The text.
	inputTextWords   // ln of its length in thousands of words
	inputSectionSize // ln of the mean number of sentences in a section

	// Where the n-gram occurs.
	inputSpread     // ln of the number of sentences
	inputSections   // ln of the number of sections
	inputOpening    // ln of 1 + the number of sentences among the first openingWords
	inputEarliness  // ln Σ 1/(1+i) over the sentences i
	inputFirst      // ln of 1 + the first i
	inputFirstShare // the first i, as a share of all sentences
	inputLastShare  // the last i, likewise
	inputOffset     // ln of 1 + the fewest tokens before it in a sentence

	// The best of its sentences.
	inputERBS       // ERBS score, less the best of the text
	inputCentrality // sum of tf-idf cosines with the other sentences, standardised

	// Its one or two words.
	inputBigram         // 1 if there are two
	inputFirstStop      // 1 if the first is a stop word
	inputSecondStop     // 1 if the last is
	inputGreatestCount  // ln of the greatest count of a content word
	inputLeastCount     // ln of the least count
	inputLeastEarliness // the least inputEarliness
	inputCapitals       // the share of uses with a capital inside a sentence; 0 in German
	inputNumber         // 1 if either starts with a digit
	inputLetters        // the mean ln of the length of the stems

	// The means over its sentences of the inputs below.
	inputSentence
	inputCount = inputSentence + sentenceInputCount
)

// The inputs that describe a sentence.
const (
	sentenceQuoted       = iota // 1 if it has a quotation mark
	sentenceBracketed           // 1 if it has a bracket
	sentenceUnstopped           // 1 unless it ends in a full stop
	sentenceTokens              // ln of the number of tokens
	sentenceContent             // the share of those that are not stop words
	sentenceSymbols             // the share of its terms that are numbers or lone ASCII letters
	sentenceNovelty             // the mean over its terms of ln spread if it is their first use, or else 0
	sentenceOpensSection        // 1 if it opens a section after the first
	sentenceFirstSection        // 1 if it is in the first of several sections
	sentenceLastSection         // 1 if it is in the last
	sentenceInputCount
)

const openingWords = 210

// sentenceStats is what a coverage model knows of a sentence.
type sentenceStats struct {
	earliness, lnEarliness float32
	erbs, centrality       float32
	inputs                 [sentenceInputCount]float32
}

// gramStats gathers the uses of an n-gram. Its sentenceStats has the best scores of its
// sentences and the sums of the rest.
type gramStats struct {
	sentenceStats
	count, spread, sections, opening int32
	first, last, offset              int32
}

// textStats is what the inputs of one document are worked out from.
type textStats struct {
	d      *Document
	ngrams *ngrams
	grams  []gramStats
	terms  []termStats
	ln     *logTable

	textWords, sectionSize float32
}

// termStats holds a term's part in the inputs of the n-grams that contain it.
type termStats struct{ stop, count, earliness, capitals, number, letters float32 }

func (w *workspace) textStats(d *Document, g *ngrams) *textStats {
	// Beyond the range of the training texts, a model would only be guessing.
	const fewestWords, mostWords, largestSection = 100, 8000, 60
	e := &textStats{d: d, ngrams: g, grams: w.grams.take(g.len()), terms: w.terms.take(len(d.terms)), ln: logarithms()}
	e.textWords = float32(math.Log(float64(min(max(d.words, fewestWords), mostWords)) / 1000))
	e.sectionSize = float32(math.Log(min(float64(d.Len())/float64(d.sections), largestSection)))

	stats := w.sentenceStats(d)
	for i := range w.steps(d.Len()) {
		if d.echo(i) {
			continue
		}
		l := &d.placements[i]
		for at := l.from; at < l.to; at++ {
			e.grams[d.tokens[at]].note(d, int32(i), at-l.from, &stats[i])
			if at < l.to-1 {
				e.grams[g.pairs[at]].note(d, int32(i), at-l.from, &stats[i])
			}
		}
	}
	capitalsAreNames := indicator(d.Language() != "de")
	for t := range w.steps(len(d.terms)) {
		term := &d.terms[t]
		e.terms[t] = termStats{
			stop: indicator(term.stop), count: e.log(e.grams[t].count), earliness: e.grams[t].logEarliness(),
			capitals: capitalsAreNames * float32(term.capitals) / float32(term.count),
			number:   indicator(isNumber(term.stem)), letters: e.log(int32(utf8.RuneCountInString(term.stem))),
		}
	}
	return e
}

// note adds a use in sentence i, after offset tokens.
func (g *gramStats) note(d *Document, i, offset int32, t *sentenceStats) {
	g.count++
	switch {
	case g.count == 1:
		g.sentenceStats, g.first, g.offset, g.sections = *t, i, offset, 1
	case g.last == i:
		return
	default:
		if d.placements[i].section != d.placements[g.last].section {
			g.sections++
		}
		g.offset = min(g.offset, offset)
		g.earliness += t.earliness
		g.erbs, g.centrality = max(g.erbs, t.erbs), max(g.centrality, t.centrality)
		for k := range g.inputs {
			g.inputs[k] += t.inputs[k]
		}
	}
	if d.placements[i].before < openingWords {
		g.opening++
	}
	g.last = i
	g.spread++
}

func (g *gramStats) logEarliness() float32 {
	if g.spread == 1 {
		return g.lnEarliness
	}
	return float32(math.Log(float64(max(g.earliness, leastEarliness))))
}

const leastEarliness = 1.0 / float32(len(logTable{}))

// log levels off where the table ends, which is also where the counts in the
// training texts do.
func (e *textStats) log(n int32) float32 { return float32(e.ln[min(n, int32(len(e.ln)-1))]) }

// inputs sets x to the inputs of n-gram k.
func (e *textStats) inputs(x *[inputCount]float32, k int) {
	g := &e.grams[k]
	x[inputOne], x[inputTextWords], x[inputSectionSize] = 1, e.textWords, e.sectionSize
	x[inputSpread], x[inputSections], x[inputOpening] = e.log(g.spread), e.log(g.sections), e.log(1+g.opening)
	x[inputFirst], x[inputOffset] = e.log(1+e.d.placements[g.first].place), e.log(1+g.offset)
	x[inputFirstShare], x[inputLastShare] = float32(g.first)/float32(e.d.Len()), float32(g.last)/float32(e.d.Len())
	x[inputEarliness], x[inputERBS], x[inputCentrality] = g.logEarliness(), g.erbs, g.centrality

	first, second, pair := k, k, k-len(e.terms)
	if pair >= 0 {
		first, second = int(e.ngrams.Firsts[pair]), int(e.ngrams.Seconds[pair])
	}
	a, b := &e.terms[first], &e.terms[second]
	x[inputBigram], x[inputFirstStop], x[inputSecondStop] = indicator(pair >= 0), a.stop, b.stop
	x[inputGreatestCount], x[inputLeastCount] = max(a.count*(1-a.stop), b.count*(1-b.stop)), min(a.count, b.count)
	x[inputLeastEarliness], x[inputNumber] = min(a.earliness, b.earliness), max(a.number, b.number)
	x[inputCapitals], x[inputLetters] = (a.capitals+b.capitals)/2, (a.letters+b.letters)/2

	*(*[sentenceInputCount]float32)(x[inputSentence:]) = g.inputs
	if g.spread > 1 {
		scale := 1 / float32(g.spread)
		for j := inputSentence; j < inputCount; j++ {
			x[j] *= scale
		}
	}
}

func (w *workspace) sentenceStats(d *Document) []sentenceStats {
	const leastRelevance, lowestScore = 0.05, -6
	stats, ln := w.sentences.take(d.Len()), logarithms()
	scores, centralities := w.entropies(d), w.centralities(d)
	for i, r := range w.relevances(d, Later) {
		scores[i] += paperGamma * math.Log(r+leastRelevance)
	}
	best, used := slices.Max(scores), w.ints.take(len(d.terms))
	for i := range w.steps(d.Len()) {
		l, s, t := &d.placements[i], d.sentences[i].Text, &stats[i]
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
		t.inputs = [sentenceInputCount]float32{
			sentenceQuoted:       indicator(quotationMarks(s) > 0),
			sentenceBracketed:    indicator(strings.Contains(s, "(")),
			sentenceUnstopped:    indicator(!endsInFullStop(s)),
			sentenceTokens:       float32(ln.of(tokens)),
			sentenceContent:      float32(l.length) / float32(tokens),
			sentenceSymbols:      symbols / distinct,
			sentenceNovelty:      novelty / distinct,
			sentenceOpensSection: indicator(l.opensSection),
			sentenceFirstSection: indicator(l.section == 0 && !l.inLastSection),
			sentenceLastSection:  indicator(l.section > 0 && l.inLastSection),
		}
	}
	return stats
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
