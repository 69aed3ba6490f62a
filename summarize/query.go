package summarize

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/token"
)

// A sentence's relevance to a query is a sum over the query's features, which
// are its terms and its pairs of adjacent terms:
//
//  1. A feature counts once in a sentence, by its idf among the sentences, as in
//     BM25 with k₁ = 0. A term that is only like it counts in part (match.go).
//  2. What a sentence lacks counts in part if a neighbour has it, since the
//     subject of an answer is often named only nearby.
//  3. What its section has counts by its idf among the sections.
//
// The weights were tuned on half of XQuAD's articles, where the optimum is broad.
const (
	pairWeight, stopWordWeight = 0.2, 0.35
	// In a script without spaces a term is a character, and a pair is often a word.
	unspacedPairWeight        = 0.6
	idfPower                  = 1.3
	beforeWeight, afterWeight = 0.3, 0.2
	sectionWeight             = 0.4
	// lengthWeight is BM25's b.
	lengthWeight = 0.1
	// scorerWeight is the most that the scorer adds to a sentence's relevance.
	scorerWeight = 0.1
	// leastRelevance is the share of the best below which a sentence is filler.
	leastRelevance = 0.25
)

// relevance rates each sentence from 0 to 1, or returns nil if no content word
// of the query matches.
func (w *workspace) relevance(d *Document, query string) []float64 {
	if query == "" {
		return nil
	}
	q := &Document{reading: d.reading}
	q.add(Sentence{Text: query}, new(placement))
	if w.analyze(q) != nil {
		return nil
	}
	matches, features := w.matchSentences(d, q)
	weights := w.featureWeights(q, matches, features)
	if weights == nil {
		return nil
	}
	order := w.ints.take(d.Len()) // of the texts, one after another
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(i, j int32) int { return d.sentences[i].Source - d.sentences[j].Source })

	scores, held := w.sectionRelevance(d, q, order, matches), w.floats.take(features)
	// gain returns what some matches add to those held so far.
	gain := func(row []match, share float64) (sum float64) {
		for _, m := range row {
			more := max(0, share*float64(m.strength)-held[m.feature])
			held[m.feature] += more
			sum += more * weights[m.feature]
		}
		return sum
	}
	meanLength := float64(len(d.tokens)) / float64(d.Len())
	for k := range w.steps(d.Len()) {
		i := order[k]
		var before, after []match
		if !d.startsSection(i) {
			before = matches[order[k-1]]
		}
		if k+1 < d.Len() && !d.startsSection(order[k+1]) {
			after = matches[order[k+1]]
		}
		sum := gain(matches[i], 1) + gain(before, beforeWeight) + gain(after, afterWeight)
		scores[i] += sum / (1 - lengthWeight + lengthWeight*float64(len(d.tokensOf(int(i))))/meanLength)
		for _, row := range [...][]match{matches[i], before, after} {
			for _, m := range row {
				held[m.feature] = 0
			}
		}
	}
	floats.Scale(1/slices.Max(scores), scores)
	return scores
}

func (d *Document) startsSection(i int32) bool { return d.placements[i].inSection == 0 }

// featureWeights returns nil if only stop words match.
func (w *workspace) featureWeights(q *Document, matches [][]match, features int) []float64 {
	weights, matchesContent := w.floats.take(features), false
	for _, row := range matches {
		for _, m := range row {
			weights[m.feature] += float64(m.strength)
		}
	}
	eachPair := pairWeight
	if strings.ContainsFunc(q.sentences[0].Text, token.IsUnspaced) {
		eachPair = unspacedPairWeight
	}
	for f, spread := range weights {
		weights[f] = math.Pow(math.Log(float64(len(matches)+1)/(spread+0.5)), idfPower)
		switch {
		case f >= len(q.terms):
			weights[f] *= eachPair
		case q.terms[f].stop:
			weights[f] *= stopWordWeight
		case spread > 0:
			matchesContent = true
		}
	}
	if !matchesContent {
		return nil
	}
	return weights
}

// sectionRelevance gives each sentence the sum of the idfs, among the sections,
// of the query's terms that its section holds.
func (w *workspace) sectionRelevance(d, q *Document, order []int32, matches [][]match) []float64 {
	terms := len(q.terms)
	sectionOf, latest, spreads := w.ints.take(d.Len()), w.ints.take(terms), w.ints.take(terms)
	var held [][2]int32 // a section and a term
	var section int32
	for _, i := range order {
		section += scalar.OneIf[int32](d.startsSection(i))
		sectionOf[i] = section
		for _, m := range matches[i] {
			if int(m.feature) < terms && !q.terms[m.feature].stop && latest[m.feature] != section {
				latest[m.feature], held = section, append(held, [2]int32{section, m.feature})
				spreads[m.feature]++
			}
		}
	}
	sums, scores, ln := w.floats.take(int(section)+1), w.floats.take(d.Len()), logarithms()
	for _, h := range held {
		sums[h[0]] += sectionWeight * (ln.of(section) - ln.of(spreads[h[1]]))
	}
	for i := range scores {
		scores[i] = sums[sectionOf[i]]
	}
	return scores
}

// focused is a rating in which relevance leads.
type focused struct {
	Rating
	relevance []float64
	// Half of each of the scorer's first values lies from low to low + span.
	// Halving keeps the span finite.
	low, span float64
}

func (w *workspace) focus(d *Document, r Rating, relevance []float64) Rating {
	low, high := math.Inf(1), math.Inf(-1)
	for i := range w.steps(d.Len()) {
		half := r.Value(i, d.words) / 2
		low, high = min(low, half), max(high, half)
	}
	return &focused{r, relevance, low, cmp.Or(high-low, 1)}
}

func (f *focused) Value(i, words int) float64 {
	const offTopic = 1e-3 // lets the scorer order the sentences with no relevance
	standing := min(max((f.Rating.Value(i, words)/2-f.low)/f.span, -1), 1)
	return round((f.relevance[i] + offTopic) * (1 + scorerWeight*standing))
}

func (f *focused) IsFiller(i int, _, _ float64) bool { return f.relevance[i] < leastRelevance }
