package vsm

import (
	"context"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// stride is how many light steps a serial loop takes between looks at its
// context.
const stride = 1 << 14

// table maps the words that a Counts holds to their terms, which it numbers in
// no particular order.
type table struct {
	terms *intern.Table
	// targets[s][w] is the term of word w of shard s, or none for a stop word.
	// With character n-grams it is instead the word's row of grams.
	targets [][]uint32
	none    uint32
	starts  []int
	grams   []uint32
}

func newTable(ctx context.Context, c *Counts) (*table, error) {
	// The first shard learns the others' words, so that each is analysed once.
	words := &c.shard(0).words
	t := &table{terms: words, targets: make([][]uint32, len(c.shards))}
	for i, s := range c.shards {
		t.targets[i] = make([]uint32, s.words.Len())
		for w := range t.targets[i] {
			if w%stride == stride-1 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if t.targets[i][w] = uint32(w); i > 0 {
				t.targets[i][w] = words.Add(s.words.Word(uint32(w)))
			}
		}
	}
	if !c.analyzer.steps.Verbatim() {
		if err := t.analyze(ctx, c.analyzer, words); err != nil {
			return nil, err
		}
	}
	t.none = uint32(t.terms.Len())
	if t.starts != nil && c.analyzer.opts.CharGrams.Max == 0 {
		t.flatten()
	}
	return t, nil
}

// analyze lists the terms of each word.
func (t *table) analyze(ctx context.Context, a *analyzer, words *intern.Table) error {
	if grams := a.opts.CharGrams; grams.Max > 0 {
		const gramBytes = 20 // a string and a number
		err := memory.Charge(ctx, float64(words.Size())*float64(grams.Max-grams.Min+1)*gramBytes, "the n-grams of %d distinct words", words.Len())
		if err != nil {
			return err
		}
	}
	const blockSize = 256
	blocks := make([][]string, (words.Len()+blockSize-1)/blockSize)
	t.starts = make([]int, words.Len()+1)
	err := parallel.Blocks(ctx, words.Len(), blockSize, func(lo, hi int) error {
		terms := make([]string, 0, hi-lo)
		for w := lo; w < hi; w++ {
			before := len(terms)
			terms = a.steps.AppendTerms(terms, words.Word(uint32(w)))
			t.starts[w+1] = len(terms) - before
		}
		blocks[lo/blockSize] = terms
		return nil
	})
	if err != nil {
		return err
	}
	csr.Accumulate(t.starts)
	t.terms, t.grams = new(intern.Table), make([]uint32, 0, t.starts[words.Len()])
	t.terms.Grow(words.Len())
	for _, terms := range blocks {
		for _, term := range terms {
			if len(t.grams)%stride == stride-1 && ctx.Err() != nil {
				return ctx.Err()
			}
			t.grams = append(t.grams, t.terms.Add(term))
		}
	}
	return nil
}

// flatten points each word straight at its one term.
func (t *table) flatten() {
	for _, targets := range t.targets {
		for w, row := range targets {
			if targets[w] = t.none; t.starts[row] < t.starts[row+1] {
				targets[w] = t.grams[t.starts[row]]
			}
		}
	}
	t.starts, t.grams = nil, nil
}

// sequence appends the term of each entry of a document.
func (t *table) sequence(terms []uint32, c *chunk, doc int) []uint32 {
	for _, e := range c.document(doc) {
		if target := t.targets[c.shard][e.word()]; t.starts != nil {
			terms = append(terms, t.grams[t.starts[target]:t.starts[target+1]]...)
		} else if target != t.none {
			terms = append(terms, target)
		}
	}
	return terms
}

// bag is one goroutine's means of counting a document's terms.
type bag struct {
	*table
	tf    []int64  // by term; zero unless the term is in found
	found []uint32 // has room for every term, and one more
	n     int
}

func (t *table) newBag() *bag {
	b := &bag{table: t, tf: memory.Zeros[int64](int(t.none) + 1), found: make([]uint32, t.none+1)}
	b.tf[t.none] = 1 // so that stop words are never new
	return b
}

// fill returns the distinct terms of a document, and leaves their counts in tf
// until the next call.
func (b *bag) fill(c *chunk, doc int) []uint32 {
	tf, found, targets, n := b.tf, b.found, b.targets[c.shard], 0
	for _, term := range found[:b.n] {
		tf[term] = 0
	}
	add := func(term uint32, count int) {
		found[n] = term
		n -= int((tf[term] - 1) >> 63) // It stays if it is new, without a branch.
		tf[term] += int64(count)
	}
	if b.starts == nil {
		for _, e := range c.document(doc) {
			add(targets[e.word()], e.count())
		}
	} else {
		for _, e := range c.document(doc) {
			row := targets[e.word()]
			for _, term := range b.grams[b.starts[row]:b.starts[row+1]] {
				add(term, e.count())
			}
		}
	}
	b.n = n
	return found[:n]
}
