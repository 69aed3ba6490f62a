package vsm

// Counting turns each document into entries: a word's number and its count.
//
// Every worker is a shard, which takes a chunk of documents at a time. It numbers
// words in a private table, and so needs no lock. After each chunk it publishes
// the words that were new to it in the one shared table, and renumbers the
// chunk's entries to match. A private table is only a cache, emptied when it has
// grown large, so the memory that counting takes depends on the texts alone.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/token"
)

// entry is a word's number and up to maxCount of its occurrences in one
// document. A word that occurs more often has several entries.
type entry uint32

const (
	countBits  = 5
	maxCount   = 1<<countBits - 1
	maxWords   = 1 << (32 - countBits)
	entryBytes = 4
)

func newEntry(word uint32, count int) entry { return entry(word<<countBits) | entry(count) }

func (e entry) word() uint32 { return uint32(e >> countBits) }
func (e entry) count() int   { return int(e & maxCount) }

// chunk is the entries of a run of documents.
type chunk struct {
	ends    []int
	entries []entry
}

func (c *chunk) document(i int) []entry {
	if i == 0 {
		return c.entries[:c.ends[0]]
	}
	return c.entries[c.ends[i-1]:c.ends[i]]
}

// documents is a batch of texts, or else of ready-made tokens.
type documents struct {
	texts  []string
	tokens [][]string
}

func (d documents) len() int { return len(d.texts) + len(d.tokens) }

// size estimates the bytes of document i.
func (d documents) size(i int) int {
	const tokenBytes = 8
	if d.tokens != nil {
		return tokenBytes * len(d.tokens[i])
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
	if err := checkTokens(tokens, index); err != nil {
		return err
	}
	r.ResetTokens(tokens)
	return nil
}

// checkTokens refuses invalid UTF-8 in the tokens of the document with that index.
func checkTokens(tokens []string, index int) error {
	for k, word := range tokens {
		if at := token.InvalidAt(word); at >= 0 {
			return fmt.Errorf("token %d: %w", k, &EncodingError{Index: index, Offset: at})
		}
	}
	return nil
}

const (
	maxPrivateWords = 100_000 // holds nearly every word of running text
	shardBytes      = 8 << 20 // what a shard takes with that many
)

// shard is one goroutine's state while it counts.
type shard struct {
	counts *Counts
	reader *analysis.Reader

	words   *intern.Table // private, or the shared table if there is no other worker
	private intern.Table
	shared  []uint32 // the shared number of each private word

	entries   []entry // of the chunk under way
	published int     // how many of those have shared numbers
	passed    int64   // how many entries came before that chunk
	latest    []int64 // for each word, 1 + the place among all entries of its last
}

// count returns the chunk of documents [lo, hi).
func (s *shard) count(ctx context.Context, docs documents, lo, hi int) (chunk, error) {
	defer s.reader.Reset("") // Let go of the text.
	if s.private.Len() > maxPrivateWords {
		s.private.Reset()
		s.shared = s.shared[:0]
	}
	s.passed += int64(len(s.entries))
	s.entries, s.published = s.entries[:0], 0
	ends := make([]int, hi-lo)
	for i := lo; i < hi; i++ {
		index := s.counts.len + i
		if err := docs.open(s.reader, i, index, s.counts.analyzer.opts.Tokenizer); err != nil {
			return chunk{}, fmt.Errorf("document %d: %w", index, err)
		}
		if err := s.countDocument(ctx); err != nil {
			return chunk{}, err
		}
		ends[i-lo] = len(s.entries)
	}
	err := s.publish(ctx)
	return chunk{ends, memory.Copy(s.entries, len(s.entries))}, err
}

func (s *shard) countDocument(ctx context.Context) error {
	for start := len(s.entries); ; {
		words := s.reader.Next(s.words)
		if s.counts.ordered {
			for _, word := range words {
				s.entries = append(s.entries, newEntry(word, 1))
			}
		} else {
			s.tally(words, start)
		}
		if !s.reader.More() {
			return nil
		}
		if err := cmp.Or(ctx.Err(), s.publish(ctx)); err != nil {
			return err
		}
	}
}

// tally adds words to the document whose entries begin at start.
func (s *shard) tally(words []uint32, start int) {
	s.latest = append(s.latest, make([]int64, max(0, s.words.Len()-len(s.latest)))...)
	n, latest, before := len(s.entries), s.latest, s.passed+1
	entries := slices.Grow(s.entries, len(words))[:n+len(words)]
	for _, word := range words {
		// Whether a word is new to the document is too erratic to branch on:
		// write a fresh entry, and keep it only if it is.
		entries[n] = newEntry(word, 0)
		at := latest[word] - before
		isNew := scalar.OneIf[int](at < int64(start))
		at += (int64(n) - at) & -int64(isNew)
		n += isNew
		entries[at]++
		latest[word] = at + before
		if entries[at].count() == maxCount {
			latest[word] = 0
		}
	}
	s.entries = entries[:n]
}

// publish gives the latest entries their shared numbers, and charges for them.
func (s *shard) publish(ctx context.Context) error {
	c, latest := s.counts, s.entries[s.published:]
	s.published = len(s.entries)
	c.mu.Lock()
	for word := len(s.shared); word < s.private.Len(); word++ {
		s.shared = append(s.shared, c.words.Add(s.private.Word(uint32(word))))
	}
	err := c.charge(ctx, entryBytes*len(latest))
	c.mu.Unlock()
	if s.words == &s.private {
		for k, e := range latest {
			latest[k] = newEntry(s.shared[e.word()], e.count())
		}
	}
	return err
}
