package vsm

import (
	"context"
	"errors"
	"iter"

	"github.com/lexspace/lexspace/internal/fault"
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
	shards    []*shard
	chunks    []chunk
	len       int
	readyMade bool // some documents came as tokens
	ordered   bool // each occurrence has its own entry, in the order of the text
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
func (c *Counts) Add(ctx context.Context, texts []string) (err error) {
	defer fault.Prefix("vsm", &err)
	return c.add(ctx, documents{texts: texts})
}

// AddTokens counts documents that are already cut into tokens, as for
// [FitTokens].
func (c *Counts) AddTokens(ctx context.Context, docs [][]string) (err error) {
	defer fault.Prefix("vsm", &err)
	return c.add(ctx, documents{tokens: docs})
}

// AddSeq counts a stream of texts, holding only a few megabytes of them at a
// time.
func (c *Counts) AddSeq(ctx context.Context, texts iter.Seq[string]) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := c.check(); err != nil {
		return err
	}
	if texts == nil {
		return errors.New("the stream is nil")
	}
	chunks, documentsBefore, done := len(c.chunks), c.len, false
	defer func() {
		if !done {
			clear(c.chunks[chunks:])
			c.chunks, c.len = c.chunks[:chunks], documentsBefore
		}
	}()
	for batch := range parallel.Batches(ctx, texts, 64*chunkBytes, func(text string) int { return len(text) + documentBytes }) {
		if err := c.add(ctx, documents{texts: batch.Items}); err != nil {
			return err
		}
	}
	done = true
	return nil
}

const (
	chunkBytes    = 64 << 10 // of text in one step of work
	documentBytes = 16       // what a document counts for beside its text
)

func (c *Counts) add(ctx context.Context, docs documents) error {
	if err := c.check(); err != nil {
		return err
	}
	bounds, size := []int{0}, 0
	for i := range docs.len() {
		if size += docs.size(i) + documentBytes; size >= chunkBytes || i == docs.len()-1 {
			bounds, size = append(bounds, i+1), 0
		}
	}
	ctx = c.limit(ctx)
	chunks, taken := make([]chunk, len(bounds)-1), 0
	err := parallel.ForWith(ctx, len(chunks), func() *shard {
		s := c.shard(taken)
		s.team, taken = parallel.Workers(ctx, len(chunks)), taken+1
		return s
	}, func(s *shard, i int) (err error) {
		chunks[i], err = s.count(ctx, c, docs, bounds[i], bounds[i+1], c.len)
		return err
	})
	if err != nil {
		return err
	}
	c.chunks, c.len = append(c.chunks, chunks...), c.len+docs.len()
	c.readyMade = c.readyMade || len(docs.tokens) > 0
	return nil
}

func (c *Counts) limit(ctx context.Context) context.Context {
	return parallel.Limit(ctx, c.analyzer.opts.Workers)
}

// shard returns shard i, making it if it is the next.
func (c *Counts) shard(i int) *shard {
	if i == len(c.shards) {
		c.shards = append(c.shards, &shard{index: i, reader: c.analyzer.steps.NewReader()})
	}
	return c.shards[i]
}

// Merge adds the documents of other after those of c, and leaves other as it
// is. Both must find the same terms in a text: their languages, stop words,
// n-grams and tokenizers must agree. The limits and weighting are those of c.
func (c *Counts) Merge(ctx context.Context, other *Counts) (err error) {
	defer fault.Prefix("vsm", &err)
	if c.check() != nil || other.check() != nil {
		return errNoCounts
	}
	if !c.analyzer.sameTerms(other.analyzer) {
		return errors.New("the counts to merge differ in language, stemming, stop words, numbers, n-grams or tokenizer")
	}
	return c.merge(ctx, other)
}

// merge renumbers the words of other into the first shard, in the order that
// its documents meet them.
func (c *Counts) merge(ctx context.Context, other *Counts) error {
	renumbered := make([][]uint32, len(other.shards)) // 1 + the new number; 0 until met
	for i, s := range other.shards {
		renumbered[i] = make([]uint32, s.words.Len())
	}
	words, chunks := &c.shard(0).words, make([]chunk, len(other.chunks))
	for i, from := range other.chunks {
		if err := ctx.Err(); err != nil {
			return err
		}
		numbers, entries := renumbered[from.shard], make([]entry, len(from.entries))
		for k, e := range from.entries {
			if numbers[e.word()] == 0 {
				numbers[e.word()] = 1 + words.Add(other.shards[from.shard].words.Word(e.word()))
			}
			entries[k] = entry(numbers[e.word()]-1)<<countBits | e&maxCount
		}
		if words.Len() > maxWords {
			return errTooManyWords
		}
		chunks[i] = chunk{0, from.ends, entries}
	}
	c.chunks, c.len, c.readyMade = append(c.chunks, chunks...), c.len+other.len, c.readyMade || other.readyMade
	return nil
}
