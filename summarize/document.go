package summarize

import (
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/vsm"
)

// Document is a text prepared for scoring: the sentences that a summary may
// use, and their terms. Prepare one to summarise a text in several ways. It is
// immutable and safe for concurrent use. The zero value has no sentences.
type Document struct {
	reading
	sentences  []Sentence
	placements []placement
	// tokens numbers each word's term, stop words included.
	tokens []int32
	// terms are in order of first appearance.
	terms []term
	// counts has a row for each sentence and a column for each term. Those of
	// the stop words are empty, and a row's are not sorted.
	counts csr.Matrix
	// words is the length of all sentences, as a budget counts it.
	words int
	// sections counts those of all its texts.
	sections int
	// titles are the headings that open its texts.
	titles []string
}

// placement is where a sentence stands and how long it is.
type placement struct {
	from, to int32 // its tokens
	length   int32 // tokens other than stop words
	words    int32 // as a budget counts them
	// Within its own text: how many sentences, words and sections precede it.
	place, before, section      int32
	inSection                   int32 // how many sentences precede it in its section
	opensSection, inLastSection bool
	// headed is set if its text is divided by headings.
	headed bool
	// original is the first sentence with the same tokens: itself, unless it is
	// a repeat.
	original int32
}

// term is a stem, or a stop word.
type term struct {
	stem     string
	count    int32
	spread   int32 // sentences that hold it; 0 for a stop word
	capitals int32 // times it has a capital inside a sentence
	stop     bool
}

// NewDocument prepares a text. It leaves out headings, bylines, code and the
// like, unless the text has nothing else. An empty language is detected, as for
// [Options.Language]. Time and memory are linear in the text, which the
// document shares.
func NewDocument(ctx context.Context, text, language string) (doc *Document, err error) {
	return NewDocumentWith(ctx, text, Options{Language: language})
}

// NewDocumentWith is [NewDocument] under the options that say how to read a
// text: Language, Format, Abbreviations, StopWords and Stemmer.
func NewDocumentWith(ctx context.Context, text string, opts Options) (doc *Document, err error) {
	defer fault.Prefix(packageName, &err)
	return prepare(ctx, &opts, func(w *workspace, d *Document) error { return w.readTexts(d, []string{text}) })
}

// FromSentences prepares a text that the caller has cut into sentences.
// Sentence i of the document is sentences[i], with the offsets 0 and its
// length. A blank one keeps its place and is never chosen.
func FromSentences(ctx context.Context, sentences []string, language string) (doc *Document, err error) {
	return FromSentencesWith(ctx, sentences, Options{Language: language})
}

// FromSentencesWith is [FromSentences] under the Language, StopWords and Stemmer of
// the options.
func FromSentencesWith(ctx context.Context, sentences []string, opts Options) (doc *Document, err error) {
	defer fault.Prefix(packageName, &err)
	return prepare(ctx, &opts, func(w *workspace, d *Document) error { return w.readSentences(d, sentences) })
}

func prepare(ctx context.Context, opts *Options, read func(*workspace, *Document) error) (*Document, error) {
	reading, err := opts.check()
	if err != nil {
		return nil, err
	}
	w := newWorkspace(ctx)
	defer w.release()
	d := &Document{reading: reading}
	if err := read(w, d); err != nil {
		return nil, err
	}
	return d, nil
}

// Len returns the number of sentences.
func (d *Document) Len() int { return len(d.sentences) }

// Sentences returns a copy of the sentences, in the order of the text, which a
// [Scorer] must follow. Under [Together], the texts take turns.
func (d *Document) Sentences() []Sentence { return slices.Clone(d.sentences) }

// Language returns the ISO 639 code of the language that was given or detected,
// or "" if none was.
func (d *Document) Language() string { return d.language.Code() }

// Matrix returns a new matrix of how often each stem occurs in each sentence.
// Stop words are left out, and the columns are in order of first appearance.
func (d *Document) Matrix() (m *vsm.Matrix, err error) {
	defer fault.Prefix(packageName, &err)
	if d == nil {
		return nil, errNilDocument
	}
	need := 3 * csr.CellBytes * float64(len(d.counts.Val))
	if err := memory.Charge(context.Background(), need, "the matrix"); err != nil {
		return nil, err
	}
	var stems []string
	columns := make([]int, len(d.terms))
	for t, term := range d.terms {
		if !term.stop {
			columns[t], stems = len(stems), append(stems, term.stem)
		}
	}
	vocabulary, err := vsm.NewVocabulary(stems)
	if err != nil {
		return nil, err
	}
	counts := csr.Matrix{Cols: len(stems), Ptr: []int{0}}
	m, err = vsm.FromCSR(counts.CSR(), vocabulary)
	if err != nil || d.Len() == 0 {
		return m, err
	}
	counts.Rows, counts.Ptr, counts.Val, counts.Idx = d.Len(), d.counts.Ptr, d.counts.Val, slices.Clone(d.counts.Idx)
	for k, t := range counts.Idx {
		counts.Idx[k] = columns[t]
	}
	*csr.Of(m) = counts.Transpose().Transpose() // which sorts the columns of each row
	return m, nil
}

func (d *Document) tokensOf(i int) []int32 { return d.tokens[d.placements[i].from:d.placements[i].to] }

// echo reports whether sentence i repeats an earlier one of the same text, as
// a running header or an advertisement does.
func (d *Document) echo(i int) bool {
	original := int(d.placements[i].original)
	return original != i && d.sentences[original].Source == d.sentences[i].Source
}

// previous returns the sentence before i in its own text, which must have one.
func (d *Document) previous(i int) int {
	j := i - 1
	for d.sentences[j].Source != d.sentences[i].Source {
		j--
	}
	return j
}
