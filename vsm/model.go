package vsm

import (
	"context"
	"errors"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Model is a fitted vocabulary with its weights. It is immutable and safe for
// concurrent use. A method that takes a column panics if it is out of range.
type Model struct {
	*analyzer
	readyMade  bool // fitted on tokens, which the built-in splitter would not find
	vocabulary *Vocabulary
	documents  int
	df         []int
	meanLength float64
	pivot      float64

	idf     []float64
	zeroIDF bool // some term has no weight
}

func (m *Model) computeIDF() {
	// Most terms are rare, so a few logarithms serve nearly all.
	const rareDF = 256
	rare := make([]float64, min(m.documents, rareDF)+1)
	idf := func(df int) float64 { return m.opts.Weighting.idfOf(float64(df), float64(m.documents)) }
	for df := range rare {
		rare[df] = idf(df)
	}
	m.idf = make([]float64, len(m.df))
	for j, df := range m.df {
		if df < len(rare) {
			m.idf[j] = rare[df]
		} else {
			m.idf[j] = idf(df)
		}
	}
	m.zeroIDF = slices.Contains(m.idf, 0)
}

func (m *Model) check() error {
	if m == nil || m.analyzer == nil {
		return errors.New("the Model is not from vsm.Fit or vsm.LoadModel")
	}
	return nil
}

// Options returns the options of the fit, with the language as its code.
func (m *Model) Options() Options {
	if m.check() != nil {
		return Options{}
	}
	opts := m.opts
	opts.StopWords = slices.Clone(opts.StopWords)
	return opts
}

// Vocabulary returns the model's terms, sorted by their bytes unless
// [Options.Vocabulary] gave them.
func (m *Model) Vocabulary() *Vocabulary { return m.vocabulary }

// Documents returns N, the number of documents fitted.
func (m *Model) Documents() int { return m.documents }

// DF returns how many of the documents fitted hold the term of column j.
func (m *Model) DF(j int) int { return m.df[j] }

// IDF returns the inverse document frequency of the term of column j.
func (m *Model) IDF(j int) float64 { return m.idf[j] }

// Transform returns texts as the rows of a matrix in the model's space. Terms
// outside the vocabulary are ignored, and a text with no known term is a zero
// row. Time and memory depend on the texts, not on the vocabulary's size.
func (m *Model) Transform(ctx context.Context, texts []string) (*Matrix, error) {
	return m.transform(ctx, documents{texts: texts})
}

// TransformTokens is [Model.Transform] for documents that are already cut into
// tokens, as for [FitTokens].
func (m *Model) TransformTokens(ctx context.Context, docs [][]string) (*Matrix, error) {
	return m.transform(ctx, documents{tokens: docs})
}

func (m *Model) transform(ctx context.Context, docs documents) (_ *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	c, t, columns, err := m.read(ctx, docs, false)
	if err != nil {
		return nil, err
	}
	return m.matrix(c.limit(ctx), c, t, columns)
}

// Encode returns, for each text, the columns of its known terms in the order
// of the text, with repeats.
func (m *Model) Encode(ctx context.Context, texts []string) (sequences [][]int, err error) {
	defer fault.Prefix("vsm", &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	c, t, columns, err := m.read(ctx, documents{texts: texts}, true)
	if err != nil {
		return nil, err
	}
	sequences, err = memory.Make[[]int](ctx, c.len, "the sequences")
	if err != nil {
		return nil, err
	}
	firstRow := c.firstRows()
	err = parallel.For(c.limit(ctx), len(c.chunks), func(i int) error {
		chunk, most := &c.chunks[i], 0
		for _, e := range chunk.entries {
			most += len(t.termsOf(e.word()))
		}
		all, err := memory.Make[int](ctx, most, "the sequences")
		if err != nil {
			return err
		}
		for doc := range chunk.ends {
			n := 0
			for _, e := range chunk.document(doc) {
				for _, term := range t.termsOf(e.word()) {
					if columns[term] != unknown {
						all[n] = int(columns[term])
						n++
					}
				}
			}
			sequences[firstRow[i]+doc], all = all[:n:n], all[n:]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sequences, nil
}

var errReadyMade = errors.New(
	"the model was fitted on ready-made tokens: use TransformTokens, or fit it with a Tokenizer")

// read counts documents and finds the column of each of their terms.
func (m *Model) read(ctx context.Context, docs documents, ordered bool) (*Counts, *wordTerms, []int32, error) {
	if err := m.check(); err != nil {
		return nil, nil, nil, err
	}
	if m.readyMade && m.opts.Tokenizer == nil && len(docs.texts) > 0 {
		return nil, nil, nil, errReadyMade
	}
	c := &Counts{analyzer: m.analyzer, ordered: ordered}
	if err := c.add(ctx, docs); err != nil {
		return nil, nil, nil, err
	}
	ctx = c.limit(ctx)
	t, err := newWordTerms(ctx, c)
	if err != nil {
		return nil, nil, nil, err
	}
	columns, err := t.columnsIn(ctx, m.vocabulary)
	return c, t, columns, err
}

// columnsIn returns the column in a vocabulary of each term.
func (t *wordTerms) columnsIn(ctx context.Context, v *Vocabulary) ([]int32, error) {
	columns := make([]int32, t.terms.Len())
	return columns, parallel.Blocks(ctx, len(columns), stride/4, func(lo, hi int) error {
		for term := lo; term < hi; term++ {
			columns[term] = unknown
			if j, ok := v.terms.Find(t.terms.Word(uint32(term))); ok {
				columns[term] = int32(j)
			}
		}
		return nil
	})
}
