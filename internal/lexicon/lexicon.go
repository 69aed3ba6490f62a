// Package lexicon learns which words translate which, and weighs the evidence
// that one text translates another.
//
// [Cut] turns texts into tokens, [Train] learns a [Lexicon] from pairs of them,
// and a [Scorer] compares a text with its candidates. A [Bitext] is the lexicon of
// one document and its translation, for aligning their sentences. The model is IBM
// Model 1 (Brown et al. 1993), with one table of counts for both directions:
//
//	t(f|e) = (c(e,f) + [e = f]) / (n(e) + 2)
//
// where c(e,f) is how often token e was linked to f, and n(e) how often it
// occurred. So names and numbers match untaught. What a token's translations
// leave of 1 goes to the language's unigram distribution: a rare token says little.
package lexicon

import (
	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/intern"
)

// The counts that t(f|e) adds to what was seen.
const (
	selfCount    = 1 // for e itself
	unknownCount = 1 // for translations that were not seen
)

// Lexicon holds the translations of the tokens of a source language in a target
// language. It is immutable and safe for concurrent use.
type Lexicon struct {
	// Length is the model of the lengths of the pairs that it learnt from.
	Length LengthModel

	words          *intern.Table // of both languages
	links          csr.Matrix    // c(e,f)
	source, target side
}

// side holds the figures of each word in one language.
type side struct {
	count  []float64 // n(e)
	linked []float64 // the sum of its links
	seen   []float64 // its count in all the text that is known, for u
	total  float64   // of seen
}

func newLexicon(words *intern.Table, links csr.Matrix, sourceCount, targetCount []float64) *Lexicon {
	l := &Lexicon{words: words, links: links}
	l.source, l.target = side{count: sourceCount}, side{count: targetCount}
	l.source.linked, l.target.linked = margins(links)
	l.source.see(sourceCount)
	l.target.see(targetCount)
	return l
}

func (s *side) see(counts []float64) {
	s.seen, s.total = counts, 0
	for _, count := range counts {
		s.total += count
	}
}

// margins returns the sums of the rows and of the columns.
func margins(m csr.Matrix) (rows, columns []float64) {
	rows, columns = make([]float64, m.Rows), make([]float64, m.Cols)
	for e := range rows {
		idx, val := m.Row(e)
		for k, f := range idx {
			rows[e] += val[k]
			columns[f] += val[k]
		}
	}
	return rows, columns
}

// Reverse returns the lexicon from the target language to the source language.
// It takes time and memory in proportion to the lexicon.
func (l *Lexicon) Reverse() *Lexicon {
	return &Lexicon{LengthModel{-l.Length.Center, l.Length.Spread}, l.words, l.links.Transpose(), l.target, l.source}
}

// Footprint returns about how many bytes the lexicon takes.
func (l *Lexicon) Footprint() int {
	const wordBytes = 5 * 8
	return l.words.Footprint() + wordBytes*l.words.Len() + csr.CellBytes*l.links.Len()
}

func noLinks(words int) csr.Matrix {
	return csr.Matrix{Rows: words, Cols: words, Ptr: make([]int, words+1)}
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}
