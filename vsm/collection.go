package vsm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/postings"
)

// Collection is a search engine for documents that change. It scores by BM25,
// exactly, and always as a new collection of the same documents would:
//
//	score = Σ q · idf · tf·(K1 + 1) / (tf + K1·(1 − B + B·length/mean length))
//
// over the query's terms, where q is a term's count in the query and tf its count
// in the document. [CollectionOptions] say how titles and accents count.
//
// It holds no texts, and takes about 8 bytes for each distinct term of each
// document. It is safe for concurrent use: searches run beside each other and
// beside an edit, edits take turns, and each is seen whole or not at all.
type Collection struct {
	analyzer    *analyzer
	titleWeight int

	// An edit holds editing throughout, and so may read the contents freely. It
	// takes mu only for the moments in which it changes them.
	editing  chan struct{} // a lock whose wait can be cancelled
	mu       sync.RWMutex
	contents *contents
}

// Document is what a [Collection] indexes.
type Document struct {
	// ID names the document. It must not be empty.
	ID string `json:"id"`
	// Title and Text are searched together, and the title counts for more.
	Title string `json:"title,omitempty"`
	Text  string `json:"text,omitempty"`
	// Tags are for filters. They are compared byte for byte, and add to no score.
	Tags []string `json:"tags,omitempty"`
}

// CollectionOptions are the settings that only a [Collection] has.
type CollectionOptions struct {
	// TitleWeight is how many times a word of the title counts, in tf and in the
	// length, up to 100. Zero means 2.
	TitleWeight int
	// KeepAccents makes a word without accents differ from the word with them.
	// Otherwise a word with accents also counts as 7/8 of the bare word, which adds
	// nothing to the length; in a query it is half the one and half the other.
	KeepAccents bool
}

const defaultTitleWeight, maxTitleWeight = 2, 100

// NewCollection returns an empty collection. It folds accents, and a zero
// Weighting means BM25(1.2, 0.75).
//
// Any other weighting than BM25's, and limits on the vocabulary, are errors: with
// them one edit would change every document. [Fit] and [Index] have those.
func NewCollection(opts Options) (*Collection, error) {
	return NewCollectionWith(opts, CollectionOptions{})
}

// NewCollectionWith is [NewCollection] with further settings.
func NewCollectionWith(opts Options, more CollectionOptions) (collection *Collection, err error) {
	defer fault.Prefix("vsm", &err)
	if opts.FoldAccents && more.KeepAccents {
		return nil, errors.New("Options.FoldAccents and CollectionOptions.KeepAccents are both set, want one of them")
	}
	opts.FoldAccents, opts.Weighting = !more.KeepAccents, cmp.Or(opts.Weighting, BM25(1.2, 0.75))
	a, err := newAnalyzer(opts)
	if err != nil {
		return nil, err
	}
	return newCollection(a, cmp.Or(more.TitleWeight, defaultTitleWeight))
}

func newCollection(a *analyzer, titleWeight int) (*Collection, error) {
	switch o := &a.opts; {
	case o.Weighting.scoring() != ScoreInnerProduct:
		return nil, errors.New("Options.Weighting is not BM25, which a Collection needs: use Fit and an Index")
	case max(o.MinDF, o.MaxDF, o.MaxTerms) > 0 || max(o.MinShare, o.MaxShare) > 0 || o.Vocabulary != nil:
		return nil, errors.New("the Options limit the vocabulary, which a Collection cannot: use Fit and an Index")
	case titleWeight < 1 || titleWeight > maxTitleWeight:
		return nil, fmt.Errorf("CollectionOptions.TitleWeight is %d, want 0 to %d", titleWeight, maxTitleWeight)
	}
	editing := make(chan struct{}, 1)
	return &Collection{analyzer: a, titleWeight: titleWeight, editing: editing, contents: new(contents)}, nil
}

func (c *Collection) check() error {
	if c == nil || c.analyzer == nil {
		return errors.New("the Collection is not from NewCollection or LoadCollection")
	}
	return nil
}

// Options returns the options in effect. With them, [Tokens] finds in a text the
// terms that [Collection.Explain] names.
func (c *Collection) Options() Options {
	if c.check() != nil {
		return Options{}
	}
	opts := c.analyzer.opts
	opts.StopWords = slices.Clone(opts.StopWords)
	return opts
}

// Len returns the number of documents.
func (c *Collection) Len() int {
	if c.check() != nil {
		return 0
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.contents.documents
}

// Has reports whether there is a document with the ID.
func (c *Collection) Has(id string) bool {
	if c.check() != nil {
		return false
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.contents.find(id).segment != nil
}

// IDs returns in order the IDs of the documents that have all the given tags, or
// with no tags of every document. To remove a tenant, say, pass them to Delete.
func (c *Collection) IDs(tags ...string) []string {
	ids := []string{}
	if c.check() != nil {
		return ids
	}
	c.mu.RLock()
	contents := c.contents
	required := slices.Collect(slices.Chunk(contents.tagTerms(tags), 1))
	for _, s := range contents.segments {
		for place := range (postings.Part{Segment: s.index, Deleted: s.deleted}).Holding(required) {
			ids = append(ids, contents.ids.Word(s.ids[place]))
		}
	}
	c.mu.RUnlock()
	slices.Sort(ids)
	return ids
}

// Put adds documents, each in place of any that has its ID, even an earlier one of
// the same call. Searches see them as soon as it returns. If it fails, for invalid
// UTF-8, an empty ID, cancellation or [ErrTooLarge], it adds none.
//
// A document takes constant time on average, though now and then a call also
// rebuilds part of the index. To load many, pass thousands at a time.
func (c *Collection) Put(ctx context.Context, docs ...Document) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := c.check(); err != nil {
		return err
	}
	ctx = parallel.Limit(ctx, c.analyzer.opts.Workers)
	select {
	case c.editing <- struct{}{}:
		defer func() { <-c.editing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	err = c.put(ctx, docs)
	c.tidy(ctx) // Even a failure may leave terms to clear away.
	return err
}

func (c *Collection) put(ctx context.Context, docs []Document) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if err := memory.CheckHeld(ctx, c.contents.footprint(), "adding to a collection"); err != nil {
		return err
	}
	runs, err := c.read(ctx, docs)
	if err != nil {
		return err
	}
	id := func(i int) string { return docs[i].ID }
	segments, err := c.contents.prepare(ctx, &c.analyzer.opts.Weighting, runs, id)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.contents.add(segments, id)
	return nil
}

// Delete removes the documents with the given IDs, and returns how many there
// were. Their memory is given back once they are a sixteenth of their part of
// the index.
func (c *Collection) Delete(ids ...string) (deleted int) {
	if c.check() != nil {
		return 0
	}
	c.editing <- struct{}{}
	defer func() { <-c.editing }()
	c.mu.Lock()
	for _, id := range ids {
		if at := c.contents.find(id); at.segment != nil {
			c.contents.remove(at)
			deleted++
		}
	}
	c.mu.Unlock()
	c.tidy(parallel.Limit(context.Background(), c.analyzer.opts.Workers))
	return deleted
}
