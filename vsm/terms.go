package vsm

import (
	"cmp"
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// wordTerms maps the words that a Counts holds to their terms, which it numbers in
// no particular order.
type wordTerms struct {
	terms *intern.Table
	none  uint32 // the term of a stop word: one past the last
	// termOf is by word. If some word has several terms, as with character
	// n-grams, those of word w are termOf[starts[w]:starts[w+1]] instead.
	termOf []uint32
	starts []int
}

func newWordTerms(ctx context.Context, c *Counts) (*wordTerms, error) {
	if !c.analyzer.steps.Verbatim() {
		return analyzeWords(ctx, c.analyzer.steps, &c.words.Table)
	}
	termOf, err := memory.Make[uint32](ctx, c.words.Len(), "the terms")
	for word := range termOf {
		termOf[word] = uint32(word)
	}
	return &wordTerms{terms: &c.words.Table, none: uint32(len(termOf)), termOf: termOf}, err
}

// analyzeWords finds the terms of each word, a stride of words at a time. It
// stems them in parallel, which is the slow part, and then numbers their terms.
func analyzeWords(ctx context.Context, steps *analysis.Analyzer, words *intern.Table) (*wordTerms, error) {
	const wordsPerStep = 256
	starts, err := memory.Make[int](ctx, words.Len()+1, "the terms")
	if err != nil {
		return nil, err
	}
	terms := new(chargedTable)
	terms.Grow(min(words.Len(), maxPrivateWords))
	t := &wordTerms{terms: &terms.Table, starts: starts, termOf: make([]uint32, 0, words.Len())}
	stems, several := make([][2]string, min(stride, words.Len())), false
	add := func(stem string) error {
		for term := range steps.Terms(stem) {
			t.termOf = append(t.termOf, terms.Add(term))
			if len(t.termOf)%stride == 0 {
				bytes := terms.growth() + intBytes*stride
				if err := cmp.Or(ctx.Err(), memory.Charge(ctx, bytes, "the terms")); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err = inStrides(ctx, words.Len(), func(first, end int) error {
		err := parallel.Blocks(ctx, end-first, wordsPerStep, func(lo, hi int) error {
			for k := lo; k < hi; k++ {
				stems[k] = steps.Stems(words.Word(uint32(first + k)))
			}
			return nil
		})
		for word := first; word < end && err == nil; word++ {
			err = cmp.Or(add(stems[word-first][0]), add(stems[word-first][1]))
			starts[word+1] = len(t.termOf)
			several = several || starts[word+1]-starts[word] > 1
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	t.none = uint32(terms.Len())
	if !several {
		t.flatten()
	}
	return t, nil
}

// flatten points each word straight at its one term.
func (t *wordTerms) flatten() {
	termOf := slices.Repeat([]uint32{t.none}, len(t.starts)-1)
	for word := range termOf {
		if t.starts[word] < t.starts[word+1] {
			termOf[word] = t.termOf[t.starts[word]]
		}
	}
	t.termOf, t.starts = termOf, nil
}

// termsOf returns the terms of a word.
func (t *wordTerms) termsOf(word uint32) []uint32 {
	switch {
	case t.starts != nil:
		return t.termOf[t.starts[word]:t.starts[word+1]]
	case t.termOf[word] == t.none:
		return nil
	}
	return t.termOf[word : word+1]
}

// bag is one goroutine's means of counting a document's terms.
type bag struct {
	*wordTerms
	tf    []int64  // by term; zero unless the term is in found
	found []uint32 // has room for every term, and one more
	n     int
}

// bagBytes is what a bag takes for each term.
const bagBytes = 12

func (t *wordTerms) newBag() *bag {
	b := &bag{wordTerms: t, tf: memory.Zeros[int64](int(t.none) + 1), found: make([]uint32, t.none+1)}
	b.tf[t.none] = 1 // so that stop words are never new
	return b
}

// fill returns the distinct terms of a document, and leaves their counts in tf
// until the next call.
func (b *bag) fill(c *chunk, doc int) []uint32 {
	tf, found, termOf, n := b.tf, b.found, b.termOf, 0
	for _, term := range found[:b.n] {
		tf[term] = 0
	}
	add := func(term uint32, count int) {
		found[n] = term
		n += scalar.OneIf[int](tf[term] == 0) // It stays only if it is new.
		tf[term] += int64(count)
	}
	if b.starts == nil {
		for _, e := range c.document(doc) {
			add(termOf[e.word()], e.count())
		}
	} else {
		for _, e := range c.document(doc) {
			for _, term := range b.termsOf(e.word()) {
				add(term, e.count())
			}
		}
	}
	b.n = n
	return found[:n]
}
