package summarize

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/token"
)

// textStats is what the inputs of a document's n-grams are worked out from.
//
// Most n-grams occur in one sentence, and so share with its others all inputs
// but those of their words. Each sentence therefore has a row of inputs to copy,
// and only an n-gram that recurs has sums of its own.
type textStats struct {
	d         *Document
	ngrams    *ngrams
	ln        *logTable
	terms     []termStats
	sentences []inputs
	grams     []gramStats
	recurring []recurringStats
}

// termStats holds a term's part in the inputs of the n-grams that contain it.
type termStats struct {
	stop, count, contentCount, earliness, capitals, number, letters float32
	prior
}

// gramStats gathers the uses of an n-gram.
type gramStats struct {
	count, first, last, offset int32
	recurring                  int32 // 1 + its place in textStats.recurring, or 0
}

// recurringStats sums up the sentences of an n-gram that is in several.
type recurringStats struct {
	spread, sections, opening   int32
	earliness, erbs, centrality float32
	sums                        [lastMean + 1 - firstMean]float32
}

// What the statistics and chances take, as a mean over all n-grams for the first.
const bytesPerGramStats, bytesPerSentenceStats = 80, 4 * inputCount

// textStats gathers those of d. The priors may be nil. It returns nil if work
// has stopped.
func (w *workspace) textStats(d *Document, g *ngrams, priors *priorTable) *textStats {
	if !w.charge(g.len(), bytesPerGramStats) || !w.charge(d.Len(), bytesPerSentenceStats) {
		return nil
	}
	s := &textStats{d: d, ngrams: g, ln: logarithms(), grams: w.grams.take(g.len())}
	s.recurring = emptied(w.recurring, g.len()/4)
	w.describeTerms(s, priors)
	w.describeSentences(s, s.textInputs(priors))
	for i := range w.steps(d.Len()) {
		if d.echo(i) {
			continue
		}
		l := &d.placements[i]
		for at := l.from; at < l.to; at++ {
			s.note(&s.grams[d.tokens[at]], int32(i), at-l.from)
			if at < l.to-1 {
				s.note(&s.grams[g.pairs[at]], int32(i), at-l.from)
			}
		}
	}
	for t := range w.steps(len(d.terms)) {
		term, gram := &s.terms[t], &s.grams[t]
		term.count, term.earliness = s.log(gram.count), s.sentences[gram.first][inputEarliness]
		term.contentCount = term.count * (1 - term.stop)
		if gram.recurring > 0 {
			term.earliness = s.recurring[gram.recurring-1].logEarliness()
		}
	}
	if cap(s.recurring) <= maxReused {
		w.recurring = s.recurring
	}
	return s
}

// note adds a use in sentence i, after offset tokens.
func (s *textStats) note(g *gramStats, i, offset int32) {
	g.count++
	switch {
	case g.count == 1:
		g.first, g.last, g.offset = i, i, offset
	case g.last != i:
		s.recur(g, i)
		g.last, g.offset = i, min(g.offset, offset)
	}
}

// recur adds a later sentence to the sums of an n-gram.
func (s *textStats) recur(g *gramStats, i int32) {
	if g.recurring == 0 {
		first := &s.sentences[g.first]
		r := recurringStats{sections: 1, erbs: first[inputERBS], centrality: first[inputCentrality]}
		s.recurring = append(s.recurring, r)
		g.recurring = int32(len(s.recurring))
		s.add(&s.recurring[g.recurring-1], g.first)
	}
	r := &s.recurring[g.recurring-1]
	r.sections += scalar.OneIf[int32](s.d.placements[i].section != s.d.placements[g.last].section)
	s.add(r, i)
}

func (s *textStats) add(r *recurringStats, i int32) {
	l, x := &s.d.placements[i], &s.sentences[i]
	r.spread++
	r.opening += scalar.OneIf[int32](l.before < openingWords)
	r.earliness += 1 / float32(1+l.place)
	r.erbs, r.centrality = max(r.erbs, x[inputERBS]), max(r.centrality, x[inputCentrality])
	for j := range r.sums {
		r.sums[j] += x[firstMean+j]
	}
}

func (r *recurringStats) logEarliness() float32 {
	const least = 1.0 / float32(len(logTable{}))
	return float32(math.Log(float64(max(r.earliness, least))))
}

// log levels off where the table ends, which is also where the counts in the
// training texts do.
func (s *textStats) log(n int32) float32 { return float32(s.ln[min(n, int32(len(s.ln)-1))]) }

// inputs sets x to those of n-gram k.
func (s *textStats) inputs(x *inputs, k int) {
	g := &s.grams[k]
	*x = s.sentences[g.first]
	x[inputOffset] = s.log(1 + g.offset)
	if g.recurring > 0 {
		r := &s.recurring[g.recurring-1]
		x[inputSpread], x[inputSections], x[inputOpening] = s.log(r.spread), s.log(r.sections), s.log(1+r.opening)
		x[inputEarliness], x[inputLastShare] = r.logEarliness(), s.sentences[g.last][inputLastShare]
		x[inputERBS], x[inputCentrality] = r.erbs, r.centrality
		scale := 1 / float32(r.spread)
		for j, sum := range &r.sums {
			x[firstMean+j] = sum * scale
		}
	}

	first, second := k, k
	if pair := k - len(s.terms); pair >= 0 {
		first, second = int(s.ngrams.Firsts[pair]), int(s.ngrams.Seconds[pair])
		x[inputBigram] = 1
	}
	a, b := &s.terms[first], &s.terms[second]
	x[inputFirstStop], x[inputSecondStop] = a.stop, b.stop
	x[inputGreatestCount], x[inputLeastCount] = max(a.contentCount, b.contentCount), min(a.count, b.count)
	x[inputLeastEarliness], x[inputNumber] = min(a.earliness, b.earliness), max(a.number, b.number)
	x[inputCapitals], x[inputLetters] = (a.capitals+b.capitals)/2, (a.letters+b.letters)/2
	x[inputFirstCommonness], x[inputSecondCommonness] = a.commonness, b.commonness
	x[inputFirstLift], x[inputSecondLift] = a.lift, b.lift
}

func (w *workspace) describeTerms(s *textStats, priors *priorTable) {
	s.terms = w.terms.take(len(s.d.terms))
	capitalsAreNames := scalar.OneIf[float32](s.d.Language() != "de")
	for t := range w.steps(len(s.terms)) {
		term, stats := &s.d.terms[t], &s.terms[t]
		stats.stop, stats.number = scalar.OneIf[float32](term.stop), scalar.OneIf[float32](isNumber(term.stem))
		stats.capitals = capitalsAreNames * float32(term.capitals) / float32(term.count)
		stats.letters, stats.prior = s.log(s.d.letters(term.stem)), priors.find(term.stem)
	}
}

// letters returns the length of a stem. In a script without spaces a term is a
// character, and counts as the word of an alphabet that it is most like. A model
// would otherwise know such a script by its lengths, and take all that is written
// in it for the genre of the few such texts that it was trained on.
func (d *Document) letters(stem string) int32 {
	const functionWord, contentWord = 2, 5
	switch initial, size := utf8.DecodeRuneInString(stem); {
	case size == 1 || d.version1 || !token.IsUnspaced(initial):
		return int32(utf8.RuneCountInString(stem))
	case unicode.Is(unicode.Hiragana, initial):
		return functionWord
	}
	return contentWord
}

// textInputs returns the inputs that are the same for every n-gram.
func (s *textStats) textInputs(priors *priorTable) (x inputs) {
	// Beyond the range of the training texts, a model would only be guessing.
	const fewestWords, mostWords, largestSection = 100, 8000, 60
	const shortSentence = 6 // words
	d := s.d
	x[inputOne], x[inputHasPriors] = 1, scalar.OneIf[float32](priors != nil)
	x[inputTextWords] = float32(math.Log(float64(min(max(d.words, fewestWords), mostWords)) / 1000))
	x[inputSectionSize] = float32(math.Log(min(float64(d.Len())/float64(d.sections), largestSection)))
	var short, questions, contentTokens int
	for i, l := range d.placements {
		last, _ := utf8.DecodeLastRuneInString(d.sentences[i].Text)
		questions += scalar.OneIf[int](last == '?' || last == '？' || last == '؟')
		short += scalar.OneIf[int](l.words < shortSentence)
		contentTokens += int(l.length)
	}
	x[inputStopShare] = float32(len(d.tokens)-contentTokens) / float32(max(1, len(d.tokens)))
	x[inputShortShare], x[inputQuestionShare] = float32(short)/float32(d.Len()), float32(questions)/float32(d.Len())
	return x
}

// describeSentences gives each the inputs of an n-gram that no other holds.
func (w *workspace) describeSentences(s *textStats, text inputs) {
	const relevanceFloor, lowestScore = 0.05, -6
	d := s.d
	s.sentences = w.sentences.take(d.Len())
	scores, centralities := w.entropies(d), w.centralities(d)
	for i, r := range w.relevances(d, Later) {
		scores[i] += paperGamma * math.Log(r+relevanceFloor)
	}
	best, used := slices.Max(scores), w.ints.take(len(d.terms))
	for i := range w.steps(d.Len()) {
		l, sentence, x := &d.placements[i], d.sentences[i].Text, &s.sentences[i]
		*x = text
		x[inputERBS], x[inputCentrality] = float32(max(scores[i]-best, lowestScore)), float32(centralities[i])

		x[inputOpening] = s.log(1 + scalar.OneIf[int32](l.before < openingWords))
		x[inputFirst] = s.log(1 + l.place)
		x[inputEarliness] = -float32(s.ln.of(min(1+l.place, int32(len(s.ln)))))
		x[inputFirstShare], x[inputLastShare] = float32(i)/float32(d.Len()), float32(i)/float32(d.Len())
		x[inputOpensSection], x[inputInSection] = scalar.OneIf[float32](l.opensSection), s.log(1+l.inSection)
		x[inputFirstSection] = scalar.OneIf[float32](l.section == 0 && !l.inLastSection)
		x[inputLastSection] = scalar.OneIf[float32](l.section > 0 && l.inLastSection)

		x[inputQuoted] = scalar.OneIf[float32](quotationMarks(sentence) > 0)
		x[inputBracketed] = scalar.OneIf[float32](strings.Contains(sentence, "("))
		x[inputUnstopped] = scalar.OneIf[float32](!endsInFullStop(sentence))
		s.describeWords(x, i, used)
	}
}

// describeWords sums up the terms of sentence i. Used is 1 for those of the
// sentences before it.
func (s *textStats) describeWords(x *inputs, i int, used []int32) {
	var novelty, symbols, lift, letters, spread float32
	terms, _ := s.d.counts.Row(i)
	for _, t := range terms {
		term := &s.d.terms[t]
		novelty += float32(1-used[t]) * float32(s.ln.of(term.spread))
		symbols += scalar.OneIf[float32](s.terms[t].number > 0 || len(term.stem) == 1)
		spread += s.log(term.spread)
		used[t] = 1
	}
	tokens := s.d.tokensOf(i)
	for _, t := range tokens {
		lift += s.terms[t].lift
		letters += s.terms[t].letters
	}
	distinct, n := float32(max(1, len(terms))), float32(max(1, len(tokens)))
	x[inputTokens], x[inputContent] = float32(s.ln.of(int32(n))), float32(s.d.placements[i].length)/n
	x[inputSymbols], x[inputNovelty] = symbols/distinct, novelty/distinct
	x[inputMeanLift], x[inputMeanLetters], x[inputMeanSpread] = lift/n, letters/n, spread/n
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
