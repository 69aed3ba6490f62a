package vsm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/postings"
)

// Query is a search of a [Collection]. A document matches if it holds a term of
// Text or of Require, and passes every filter. Filters change no score. To list
// documents by their tags alone, use [Collection.IDs].
type Query struct {
	// Text is plain words. A word that is repeated counts again. There are no
	// operators such as + and -: use Require and Exclude.
	Text string `json:"text"`
	// Require lists words that a document must hold. They are scored like Text.
	Require []string `json:"require,omitempty"`
	// Exclude lists words that it must not hold. An entry of several words excludes
	// the documents that hold them all, in any order. Stop words are ignored here
	// and in Require, as the collection does not have them.
	Exclude []string `json:"exclude,omitempty"`
	// A document must have all of Tags, one or more of AnyTags unless that is
	// empty, and none of ExcludeTags.
	Tags        []string `json:"tags,omitempty"`
	AnyTags     []string `json:"any_tags,omitempty"`
	ExcludeTags []string `json:"exclude_tags,omitempty"`
}

// Hit is a document of a [Collection], and its score for a query.
type Hit struct {
	ID    string  `json:"id"`
	Score float64 `json:"score"`
}

// Search returns the k documents with the highest scores, best first; ties go to
// the ID that sorts first. Fewer may match, and none does if the query has no term.
//
// It runs in the caller's goroutine, in time that grows with the documents that
// hold the query's terms. A filter that few documents pass makes it no slower.
func (c *Collection) Search(ctx context.Context, q Query, k int) (hits []Hit, err error) {
	defer fault.Prefix("vsm", &err)
	if err := checkK(k); err != nil {
		return nil, err
	}
	err = c.withQuery(ctx, &q, func(ctx context.Context, s *search) error {
		const hitBytes = 72 // with its place in two heaps and among the candidates
		if err := memory.Charge(ctx, hitBytes*float64(min(k, s.matchable)), "%d hits", k); err != nil {
			return err
		}
		for i, segment := range s.segments {
			part := postings.Part{Segment: segment.index, First: i * postings.MaxDocuments}
			part.Deleted, part.Drift = segment.deleted, segment.drift(s.mean)
			s.parts = append(s.parts, part)
		}
		s.query.Score = func(document int) float64 { return s.score(s.locate(document)) }
		s.query.Warm = s.warm
		s.query.Tie = func(a, b int) int { return strings.Compare(s.id(a), s.id(b)) }
		best, err := s.searcher.Search(ctx, s.parts, s.query, k)
		if err != nil {
			return err
		}
		hits = make([]Hit, len(best))
		for i, item := range best {
			hits[i] = Hit{s.id(item.Index), item.Score}
		}
		return nil
	})
	return hits, err
}

// ErrNoDocument is wrapped by the error for an ID that a [Collection] lacks.
var ErrNoDocument = errors.New("there is no such document")

// Explain returns the terms that a query shares with a document, greatest first.
// Their weights sum to its score, whether or not it passes the filters, and their
// words are the query's. If it has been deleted since a search, the error wraps
// [ErrNoDocument].
func (c *Collection) Explain(ctx context.Context, q Query, id string) (terms []Term, err error) {
	defer fault.Prefix("vsm", &err)
	err = c.withQuery(ctx, &q, func(ctx context.Context, s *search) error {
		at := s.find(id)
		if at.segment == nil {
			return fmt.Errorf("%w: %.40q", ErrNoDocument, id)
		}
		s.score(at)
		for _, p := range s.products {
			terms = append(terms, Term{Text: s.terms.Word(p.term), Weight: p.value})
		}
		return c.analyzer.findWords(ctx, terms, append([]string{q.Text}, q.Require...))
	})
	slices.SortFunc(terms, func(a, b Term) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Text, b.Text))
	})
	return terms, err
}

// search is a query on the contents of a collection, and its scratch.
type search struct {
	*contents
	weighting *Weighting
	mean      float64 // length

	query     postings.Query // whose terms are in rising order
	matchable int            // the most documents that can match
	places    []int          // of each term's first occurrence in the text
	sieve     sieve
	products  []product // of the document last scored

	searcher postings.Searcher
	parts    []postings.Part
	found    occurrences
	counts   []uint64
	row      cells
	rows     [][]byte
	warmed   uint32 // keeps the compiler from dropping the reads
}

// product is what one term adds to a score.
type product struct {
	term  uint32
	place int
	value float64
}

var searches = sync.Pool{New: func() any { return new(search) }}

// withQuery reads a query, and calls use while the contents cannot change.
func (c *Collection) withQuery(ctx context.Context, q *Query, use func(context.Context, *search) error) error {
	if err := cmp.Or(c.check(), ctx.Err()); err != nil {
		return err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	c.mu.RLock()
	defer c.mu.RUnlock()
	s, r := searches.Get().(*search), c.reader()
	s.contents, s.weighting, s.mean = c.contents, &c.analyzer.opts.Weighting, c.contents.meanLength()
	s.query = postings.Query{Terms: s.query.Terms[:0]}
	if err := s.readTerms(ctx, r, q); err != nil {
		return err
	}
	if err := s.readFilters(ctx, c.analyzer, r, q); err != nil {
		return err
	}
	c.release(r)
	s.sieve.add(s.query.Terms)
	err := use(ctx, s)
	s.sieve.remove(s.query.Terms)
	clear(s.parts)
	s.contents, s.parts = nil, s.parts[:0]
	searches.Put(s)
	return err
}

func (s *search) forget() {
	clear(s.found.novel)
	s.found = occurrences{s.found.keys[:0], s.found.novel[:0]}
}

// readTerms sets the terms that are scored.
func (s *search) readTerms(ctx context.Context, r *termReader, q *Query) error {
	defer s.forget()
	if _, err := r.read(ctx, &s.found, q.Text, 0, &inQuery, 1); err != nil {
		return fault.At(err, "Query.Text")
	}
	for i, words := range q.Require {
		if _, err := r.read(ctx, &s.found, words, i, &inQuery, 1); err != nil {
			return fault.At(err, "Query.Require[%d]", i)
		}
	}
	// Each key trades its count for its place in the text.
	keys := s.found.keys
	s.counts = s.counts[:0]
	for place, key := range keys {
		s.counts, keys[place] = append(s.counts, key&math.MaxUint32), key&^math.MaxUint32|uint64(place)
	}
	slices.Sort(keys)
	s.places, s.matchable = s.places[:0], 0
	for k := 0; k < len(keys); {
		term, first, count := uint32(keys[k]>>32), int(uint32(keys[k])), uint64(0)
		for ; k < len(keys) && uint32(keys[k]>>32) == term; k++ {
			count += s.counts[uint32(keys[k])]
		}
		if int64(term) >= int64(len(s.df)) || s.df[term] == 0 {
			continue
		}
		if idf := s.weighting.idfOf(float64(s.df[term]), float64(s.documents)); idf > 0 {
			s.query.Terms = append(s.query.Terms, postings.Term{ID: term, Weight: idf * float64(count) / float64(once)})
			s.places, s.matchable = append(s.places, first), min(s.documents, s.matchable+int(s.df[term]))
		}
	}
	return nil
}

// readFilters sets the required and the excluded terms. One that the collection
// lacks is noTerm, which no segment has.
func (s *search) readFilters(ctx context.Context, a *analyzer, r *termReader, q *Query) error {
	termsOf := func(words string, index int) (terms []uint32, err error) {
		if a.steps.JoinsWords() {
			return singleWords(a, r, words)
		}
		defer s.forget()
		_, err = r.read(ctx, &s.found, words, index, &asWritten, 1)
		for _, key := range s.found.keys {
			terms = append(terms, uint32(key>>32))
		}
		return terms, err
	}
	required := s.tagTerms(q.Tags)
	for i, words := range q.Require {
		terms, err := termsOf(words, i)
		if err != nil {
			return fault.At(err, "Query.Require[%d]", i)
		}
		required = append(required, terms...)
	}
	s.query.Require = slices.Collect(slices.Chunk(required, 1))
	if len(q.AnyTags) > 0 {
		s.query.Require = append(s.query.Require, s.tagTerms(q.AnyTags))
	}
	s.query.Exclude = slices.Collect(slices.Chunk(s.tagTerms(q.ExcludeTags), 1))
	for i, words := range q.Exclude {
		terms, err := termsOf(words, i)
		if err != nil {
			return fault.At(err, "Query.Exclude[%d]", i)
		}
		s.query.Exclude = append(s.query.Exclude, terms)
	}
	return nil
}

// singleWords returns the terms of a filter in a collection of word n-grams. The
// longer ones would make it depend on the order of its words.
func singleWords(a *analyzer, r *termReader, words string) (terms []uint32, err error) {
	if a.opts.WordGrams.Min > 1 {
		return nil, errors.New("the collection has no single words to filter by: Options.WordGrams.Min is above 1")
	}
	tokens, err := a.tokens(words)
	if err != nil {
		return nil, err
	}
	for t := range tokens {
		if !strings.Contains(t.Term, " ") {
			terms = append(terms, r.number(t.Term))
		}
	}
	return terms, nil
}

// locate turns the number that a search gives a document into its location.
func (s *search) locate(document int) location {
	return location{s.segments[document/postings.MaxDocuments], document % postings.MaxDocuments}
}

func (s *search) id(document int) string {
	at := s.locate(document)
	return s.ids.Word(at.segment.ids[at.place])
}

// warm brings documents' records into the cache. Each loop is short and waits for
// nothing that it reads, so that the processor has many reads under way at once.
func (s *search) warm(documents []int) {
	const cacheLine = 64
	var sum uint32
	s.rows = s.rows[:0]
	for _, document := range documents {
		at := s.locate(document)
		s.rows = append(s.rows, at.segment.row(at.place))
		sum += at.segment.ids[at.place] + uint32(at.segment.lengths[at.place])
	}
	for _, row := range s.rows {
		if last := len(row) - 1; last >= 0 {
			sum += uint32(row[0] + row[min(cacheLine, last)] + row[min(2*cacheLine, last)] + row[last])
		}
	}
	s.warmed = sum
	clear(s.rows)
}

// score returns a document's exact score, and leaves its parts in products.
func (s *search) score(at location) float64 {
	half := s.weighting.halfSaturation(max(at.segment.lengths[at.place], 1), s.mean)
	s.products = s.products[:0]
	if len(s.query.Terms) == 0 {
		return 0
	}
	s.row.decodeThrough(at.segment.row(at.place), s.query.Terms[len(s.query.Terms)-1].ID)
	for _, k := range s.sieve.pass(s.row.terms) {
		if i, ok := s.sieve.find(s.query.Terms, s.row.terms[k]); ok {
			value := s.query.Terms[i].Weight * s.weighting.saturate(s.row.counts[k].float(), half)
			s.products = append(s.products, product{s.row.terms[k], s.places[i], value})
		}
	}
	// The terms' numbers depend on the collection's history, and rounding must not.
	slices.SortFunc(s.products, func(a, b product) int { return a.place - b.place })
	score := 0.0
	for _, p := range s.products {
		score += p.value
	}
	return score
}
