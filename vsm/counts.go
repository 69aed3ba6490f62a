package vsm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Counts gathers documents for a fit, without their texts: it takes about four
// bytes for each distinct word of each document. Documents may come in batches,
// from a stream or from other Counts, and [Counts.Fit] may be called at any
// point; the result is that of one [Fit] on all the texts, in the order added.
//
// A call that fails adds nothing. Counts is not safe for concurrent use.
type Counts struct {
	analyzer  *analyzer
	chunks    []chunk
	len       int
	readyMade bool // some documents came as tokens
	ordered   bool // each occurrence has its own entry, in the order of the text
	shards    []*shard

	mu    sync.Mutex // among the shards
	words chargedTable
	bytes float64 // of the chunks
}

var errNoCounts = errors.New("the Counts is not from NewCounts or LoadCounts")

// NewCounts returns a Counts with no documents.
func NewCounts(opts Options) (counts *Counts, err error) {
	defer fault.Prefix("vsm", &err)
	a, err := newAnalyzer(opts)
	if err != nil {
		return nil, err
	}
	return &Counts{analyzer: a}, nil
}

func (c *Counts) check() error {
	if c == nil || c.analyzer == nil {
		return errNoCounts
	}
	return nil
}

// Len returns the number of documents.
func (c *Counts) Len() int { return c.len }

// Add counts texts. Invalid UTF-8 is an error that gives the text's index
// among all those added, and the offset.
func (c *Counts) Add(ctx context.Context, texts []string) error {
	return c.extend(ctx, func(ctx context.Context) error { return c.add(ctx, documents{texts: texts}) })
}

// AddTokens counts documents that are already cut into tokens, as for
// [FitTokens].
func (c *Counts) AddTokens(ctx context.Context, docs [][]string) error {
	return c.extend(ctx, func(ctx context.Context) error { return c.add(ctx, documents{tokens: docs}) })
}

const (
	chunkBytes    = 64 << 10        // of text in one step of work
	batchBytes    = 64 * chunkBytes // of a stream at a time
	documentBytes = 16              // what a document counts for beside its text
)

// AddSeq counts a stream of texts, holding only a few megabytes of them at a
// time.
func (c *Counts) AddSeq(ctx context.Context, texts iter.Seq[string]) error {
	return c.extend(ctx, func(ctx context.Context) error {
		if texts == nil {
			return errors.New("the stream is nil")
		}
		size := func(text string) int { return len(text) + documentBytes }
		for batch := range parallel.Batches(ctx, texts, batchBytes, size) {
			if err := c.add(ctx, documents{texts: batch.Items}); err != nil {
				return err
			}
		}
		return nil
	})
}

// extend runs a call that adds documents, under one budget, and takes them out
// again if it fails or panics.
func (c *Counts) extend(ctx context.Context, add func(context.Context) error) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := c.check(); err != nil {
		return err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if err := memory.CheckHeld(ctx, c.bytes+c.words.charged, "adding to these counts"); err != nil {
		return err
	}
	chunks, documents, bytes, done := len(c.chunks), c.len, c.bytes, false
	defer func() {
		if !done {
			clear(c.chunks[chunks:])
			c.chunks, c.len, c.bytes = c.chunks[:chunks], documents, bytes
		}
	}()
	err = add(ctx)
	done = err == nil
	return err
}

func (c *Counts) add(ctx context.Context, docs documents) (err error) {
	bounds, size := []int{0}, 0
	for i := range docs.len() {
		size += docs.size(i) + documentBytes
		if size >= chunkBytes || i == docs.len()-1 {
			bounds, size = append(bounds, i+1), 0
		}
	}
	if err := c.charge(ctx, intBytes*docs.len()); err != nil {
		return err
	}
	chunks, taken := make([]chunk, len(bounds)-1), 0
	workers, err := countWorkers(c.limit(ctx), len(chunks))
	if err != nil {
		return err
	}
	nextShard := func() *shard {
		if taken == len(c.shards) {
			c.shards = append(c.shards, &shard{counts: c, reader: c.analyzer.steps.NewReader()})
		}
		s := c.shards[taken]
		s.words, taken = &s.private, taken+1
		if workers == 1 {
			s.words = &c.words.Table
		}
		return s
	}
	err = parallel.ForWith(parallel.Limit(ctx, workers), len(chunks), nextShard, func(s *shard, i int) (err error) {
		chunks[i], err = s.count(ctx, docs, bounds[i], bounds[i+1])
		return err
	})
	if err != nil {
		return err
	}
	c.chunks, c.len = append(c.chunks, chunks...), c.len+docs.len()
	c.readyMade = c.readyMade || len(docs.tokens) > 0
	return nil
}

// countWorkers returns how many shards there is room and work for.
func countWorkers(ctx context.Context, chunks int) (int, error) {
	if chunks <= 1 {
		return 1, nil
	}
	ctx, budget := memory.Open(ctx) // The next batch uses the same shards.
	defer budget.Close()
	ctx, err := parallel.LimitScratch(ctx, min(shardBytes, chunkBytes*float64(chunks)), "counting words")
	if err != nil {
		return 0, err
	}
	return parallel.Workers(ctx, chunks), nil
}

// charge charges for so many more bytes of chunks, and for the new words.
func (c *Counts) charge(ctx context.Context, bytes int) error {
	if c.words.Len() > maxWords {
		return fmt.Errorf("%w: more than %d distinct words", ErrTooLarge, maxWords)
	}
	c.bytes += float64(bytes)
	return memory.Charge(ctx, float64(bytes)+c.words.growth(), "counting these documents")
}

func (c *Counts) limit(ctx context.Context) context.Context {
	return parallel.Limit(ctx, c.analyzer.opts.Workers)
}

// Merge adds the documents of other after those of c, and leaves other as it
// is. Both must find the same terms in a text: their languages, stop words,
// n-grams and tokenizers must agree. The limits and weighting are those of c.
func (c *Counts) Merge(ctx context.Context, other *Counts) error {
	return c.extend(ctx, func(ctx context.Context) error {
		if err := other.check(); err != nil {
			return err
		}
		if !c.analyzer.sameTerms(other.analyzer) {
			return errors.New("the counts to merge differ in language, stemming, stop words, numbers, " +
				"n-grams or tokenizer")
		}
		numbers := make([]uint32, other.words.Len())
		err := inStrides(ctx, len(numbers), func(lo, hi int) error {
			for word := lo; word < hi; word++ {
				numbers[word] = c.words.Add(other.words.Word(uint32(word)))
			}
			return c.charge(ctx, 0)
		})
		if err != nil {
			return err
		}
		for _, from := range other.chunks {
			if err := cmp.Or(ctx.Err(), c.charge(ctx, entryBytes*len(from.entries))); err != nil {
				return err
			}
			entries := make([]entry, len(from.entries))
			for k, e := range from.entries {
				entries[k] = newEntry(numbers[e.word()], e.count())
			}
			c.chunks = append(c.chunks, chunk{from.ends, entries})
		}
		c.len, c.readyMade = c.len+other.len, c.readyMade || other.readyMade
		return nil
	})
}
