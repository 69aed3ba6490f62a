package vsm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/token"
)

// entry is a word's number in its shard and up to maxCount of its occurrences
// in one document. A word that occurs more often has several entries.
type entry uint32

const (
	countBits = 5
	maxCount  = 1<<countBits - 1
	maxWords  = 1 << (32 - countBits)
)

var errTooManyWords = fmt.Errorf("%w: more than %d distinct words", ErrTooLarge, maxWords)

func (e entry) word() uint32 { return uint32(e >> countBits) }
func (e entry) count() int   { return int(e & maxCount) }

// chunk is the entries of a run of documents.
type chunk struct {
	shard   int // which one numbered the words
	ends    []int
	entries []entry
}

func (c *chunk) document(i int) []entry {
	if i == 0 {
		return c.entries[:c.ends[0]]
	}
	return c.entries[c.ends[i-1]:c.ends[i]]
}

// shard is one goroutine's share of the counting. It numbers words on its own,
// so it needs no lock.
type shard struct {
	index int
	team  int // how many shards are growing as this one is
	words intern.Table

	reader  *analysis.Reader
	entries []entry // of the chunk under way
	passed  int64   // how many entries came before that chunk
	latest  []int64 // for each word, 1 + the place among all entries of its last
}

// documents is a batch of texts, or else of ready-made tokens.
type documents struct {
	texts  []string
	tokens [][]string
}

func (d documents) len() int { return len(d.texts) + len(d.tokens) }

// size estimates the bytes of document i.
func (d documents) size(i int) int {
	if d.tokens != nil {
		return 8 * len(d.tokens[i])
	}
	return len(d.texts[i])
}

// open points the reader at document i, which errors call by the given index.
func (d documents) open(r *analysis.Reader, i, index int, tokenizer Tokenizer) error {
	var tokens []string
	if d.tokens != nil {
		tokens = d.tokens[i]
	} else if at := token.InvalidAt(d.texts[i]); at >= 0 {
		return &EncodingError{Index: index, Offset: at}
	} else if tokenizer != nil {
		tokens = tokenizer(d.texts[i])
	} else {
		r.Reset(d.texts[i])
		return nil
	}
	for k, word := range tokens {
		if at := token.InvalidAt(word); at >= 0 {
			return fmt.Errorf("token %d: %w", k, &EncodingError{Index: index, Offset: at})
		}
	}
	r.ResetTokens(tokens)
	return nil
}

// count returns the chunk of documents [lo, hi). Errors number the documents
// from first.
func (s *shard) count(ctx context.Context, c *Counts, docs documents, lo, hi, first int) (chunk, error) {
	s.passed, s.entries = s.passed+int64(len(s.entries)), s.entries[:0]
	ends := make([]int, hi-lo)
	for i := lo; i < hi; i++ {
		if err := docs.open(s.reader, i, first+i, c.analyzer.opts.Tokenizer); err != nil {
			return chunk{}, fmt.Errorf("document %d: %w", first+i, err)
		}
		if err := s.countDocument(ctx, c); err != nil {
			return chunk{}, err
		}
		ends[i-lo] = len(s.entries)
	}
	s.reader.Reset("") // Let go of the text.
	return chunk{s.index, ends, slices.Clone(s.entries)}, s.checkSize(ctx)
}

// checkSize stops an endless stream, or a flood of n-grams, before it exhausts
// memory.
func (s *shard) checkSize(ctx context.Context) error {
	const entryBytes, wordBytes = 4, 48
	entries := s.passed + int64(len(s.entries))
	size := entryBytes*float64(entries) + wordBytes*float64(s.words.Len()) + float64(s.words.Size())
	return memory.Charge(ctx, size*float64(s.team), "counting these documents")
}

func (s *shard) countDocument(ctx context.Context, c *Counts) error {
	for start := len(s.entries); ; {
		ids := s.reader.Next(&s.words)
		if s.words.Len() > maxWords {
			return errTooManyWords
		}
		if c.ordered {
			for _, id := range ids {
				s.entries = append(s.entries, entry(id<<countBits|1))
			}
		} else {
			s.tally(ids, start)
		}
		if !s.reader.More() {
			return nil
		}
		if err := cmp.Or(ctx.Err(), s.checkSize(ctx)); err != nil {
			return err
		}
	}
}

// tally adds words to the document whose entries begin at start.
func (s *shard) tally(ids []uint32, start int) {
	s.latest = append(s.latest, make([]int64, s.words.Len()-len(s.latest))...)
	n, latest, before := len(s.entries), s.latest, s.passed+1
	entries := slices.Grow(s.entries, len(ids))[:n+len(ids)]
	for _, id := range ids {
		// Whether a word is new to the document is too erratic to branch on:
		// write a fresh entry, and keep it only if it is.
		entries[n] = entry(id << countBits)
		at := latest[id] - before
		isNew := (at - int64(start)) >> 63
		at += (int64(n) - at) & isNew
		n -= int(isNew)
		entries[at]++
		latest[id] = at + before
		if entries[at].count() == maxCount {
			latest[id] = 0
		}
	}
	s.entries = entries[:n]
}
