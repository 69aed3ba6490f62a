package vsm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// Fit learns a vocabulary and its weights from texts, and returns the model and
// the texts as the rows of a matrix. A text with no term is a zero row.
//
// It is an error if there is no text, if no term is left, or if a text is not
// valid UTF-8. Time is linear in the texts. The matrix takes 16 bytes for each
// distinct term of each text, and the fit about 5 more while it runs. To fit
// from a stream, in stages or on several machines, use [Counts].
func Fit(ctx context.Context, texts []string, opts Options) (*Model, *Matrix, error) {
	return fit(ctx, documents{texts: texts}, opts)
}

// FitTokens is [Fit] for documents that are already cut into tokens, such as
// lemmas with their part of speech. They stand in for a [Tokenizer]'s: with the
// zero options they are the terms, and a language adds its stop list and stems,
// which expect lower case. The model then takes tokens too, through
// [Model.TransformTokens], unless the options have a Tokenizer.
func FitTokens(ctx context.Context, docs [][]string, opts Options) (*Model, *Matrix, error) {
	return fit(ctx, documents{tokens: docs}, opts)
}

func fit(ctx context.Context, docs documents, opts Options) (_ *Model, _ *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	c, err := NewCounts(opts)
	if err != nil {
		return nil, nil, err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if err := c.add(ctx, docs); err != nil {
		return nil, nil, err
	}
	c.shards = nil // Nothing more will be counted.
	return c.Fit(ctx)
}

// Fit returns what the function [Fit] would for the documents counted so far.
// More may be added afterwards; the model and the matrix do not change.
func (c *Counts) Fit(ctx context.Context) (model *Model, matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if err := c.check(); err != nil {
		return nil, nil, err
	}
	if c.len == 0 {
		return nil, nil, errors.New("no documents to fit")
	}
	ctx, budget := memory.Open(c.limit(ctx))
	defer budget.Close()
	t, err := newWordTerms(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	seen, err := countTerms(ctx, c, t)
	if err != nil {
		return nil, nil, err
	}
	vocabulary, columns, err := chooseVocabulary(ctx, c, t, seen)
	if err != nil {
		return nil, nil, err
	}
	if vocabulary.words, err = findStemWords(ctx, c, t, columns, vocabulary); err != nil {
		return nil, nil, err
	}
	m, err := newModel(ctx, c, vocabulary, columns, seen)
	if err != nil {
		return nil, nil, err
	}
	if m.opts.Weighting.Norm == NormPivotedL2 && m.pivot == 0 {
		m.pivot, err = m.meanNorm(ctx, c, t, columns)
		if err != nil {
			return nil, nil, err
		}
	}
	docs, err := m.matrix(ctx, c, t, columns)
	if err != nil {
		return nil, nil, err
	}
	return m, docs, nil
}

// chooseVocabulary returns the model's terms, and the column of every term seen.
func chooseVocabulary(ctx context.Context, c *Counts, t *wordTerms, seen []frequency) (*Vocabulary, []int32, error) {
	if fixed := c.analyzer.opts.Vocabulary; fixed != nil {
		columns, err := t.columnsIn(ctx, fixed)
		if err != nil {
			return nil, nil, err
		}
		for term, j := range columns {
			if j != unknown && seen[term].documents > 0 {
				return &Vocabulary{terms: fixed.terms}, columns, nil
			}
		}
		return nil, nil, fmt.Errorf("none of the %d terms of Options.Vocabulary is in the %d documents: "+
			"write them as Terms finds them", fixed.Len(), c.len)
	}
	kept, err := chooseTerms(ctx, c, t, seen)
	if err != nil {
		return nil, nil, err
	}
	const columnBytes = 4
	text := 0
	for _, term := range kept {
		text += len(t.terms.Word(term))
	}
	size := tableBytes(len(kept), text) + columnBytes*float64(len(seen))
	if err := memory.Charge(ctx, size, "a model of %d terms", len(kept)); err != nil {
		return nil, nil, err
	}
	v, columns := new(Vocabulary), slices.Repeat([]int32{unknown}, len(seen))
	v.terms.GrowBytes(text)
	v.terms.Grow(len(kept))
	return v, columns, inStrides(ctx, len(kept), func(lo, hi int) error {
		for _, term := range kept[lo:hi] {
			columns[term] = int32(v.terms.Add(t.terms.Word(term)))
		}
		return nil
	})
}

// newModel returns the model of the terms that have a column.
func newModel(ctx context.Context, c *Counts, v *Vocabulary, columns []int32, seen []frequency) (*Model, error) {
	const weightBytes = 2 * intBytes // a df and an idf
	if err := memory.Charge(ctx, weightBytes*float64(v.Len()), "a model of %d terms", v.Len()); err != nil {
		return nil, err
	}
	m := &Model{analyzer: c.analyzer, readyMade: c.readyMade, documents: c.len, vocabulary: v, df: make([]int, v.Len())}
	var length, unique, chars float64 // whole numbers, so their order does not matter
	err := inStrides(ctx, len(seen), func(lo, hi int) error {
		for term := lo; term < hi; term++ {
			j, f := int(columns[term]), seen[term]
			if j == unknown {
				continue
			}
			m.df[j] = f.documents
			length += float64(f.occurrences)
			unique += float64(f.documents)
			if m.opts.Weighting.Norm == NormPivotedChars {
				chars += float64(f.occurrences) * characters(v.Term(j))
			}
		}
		return nil
	})
	m.meanLength = length / float64(c.len)
	m.computeIDF()
	switch w := m.opts.Weighting; {
	case w.Pivot > 0:
		m.pivot = w.Pivot
	case w.Norm == NormPivotedUnique:
		m.pivot = unique / float64(c.len)
	case w.Norm == NormPivotedChars:
		m.pivot = chars / float64(c.len)
	}
	return m, err
}

// frequency is how often a term was seen.
type frequency struct {
	documents   int
	occurrences int64
}

func countTerms(ctx context.Context, c *Counts, t *wordTerms) ([]frequency, error) {
	type counter struct {
		*bag
		seen []frequency
	}
	const frequencyBytes = 16
	ctx, err := parallel.LimitScratch(ctx, (bagBytes+frequencyBytes)*float64(t.none), "the terms' frequencies")
	if err != nil {
		return nil, err
	}
	var counters []counter
	err = parallel.ForWith(ctx, len(c.chunks), func() counter {
		counters = append(counters, counter{t.newBag(), memory.Zeros[frequency](int(t.none))})
		return counters[len(counters)-1]
	}, func(w counter, i int) error {
		for doc := range c.chunks[i].ends {
			for _, term := range w.fill(&c.chunks[i], doc) {
				w.seen[term].documents++
				w.seen[term].occurrences += w.tf[term]
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	total := counters[0].seen
	for _, w := range counters[1:] {
		for term, f := range w.seen {
			total[term].documents += f.documents
			total[term].occurrences += f.occurrences
		}
	}
	return total, nil
}

// chooseTerms returns the terms within the limits, sorted.
func chooseTerms(ctx context.Context, c *Counts, t *wordTerms, seen []frequency) ([]uint32, error) {
	opts := &c.analyzer.opts
	kept, found := make([]uint32, 0, len(seen)), 0
	for term, f := range seen {
		found += min(1, f.documents)
		if opts.keeps(f.documents, c.len) {
			kept = append(kept, uint32(term))
		}
	}
	switch {
	case found == 0:
		return nil, fmt.Errorf("no terms in the %d documents: they hold no words, or only stop words", c.len)
	case len(kept) == 0:
		return nil, fmt.Errorf("none of the %d terms of the %d documents is within the limits on document frequency",
			found, c.len)
	}
	if err := sortWords(ctx, kept, t.terms); err != nil {
		return nil, err
	}
	if opts.MaxTerms == 0 || len(kept) <= opts.MaxTerms {
		return kept, nil
	}
	var best topk.Heap
	best.Reset(opts.MaxTerms)
	for i, term := range kept {
		best.Push(i, float64(seen[term].occurrences))
	}
	chosen := make([]bool, len(seen))
	for _, item := range best.Sorted() {
		chosen[kept[item.Index]] = true
	}
	return slices.DeleteFunc(kept, func(term uint32) bool { return !chosen[term] }), nil
}

// meanNorm returns the mean Euclidean length of the documents before they are
// normalised.
func (m *Model) meanNorm(ctx context.Context, c *Counts, t *wordTerms, columns []int32) (float64, error) {
	ctx, budget := memory.Open(ctx) // The matrix is dropped.
	defer budget.Close()
	a, raw := *m.analyzer, *m
	a.opts.Weighting.Norm, raw.analyzer = NormNone, &a
	docs, err := raw.matrix(ctx, c, t, columns)
	if err != nil {
		return 0, err
	}
	var total float64
	for i := range c.len {
		_, weights := docs.Row(i)
		total += csr.Norm(weights)
	}
	return total / float64(c.len), nil
}
