package vsm

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/store"
)

// snapshot is the contents at one moment. It is cheap, since it shares the records
// and the tables' words, which are only ever added to.
type snapshot struct {
	terms, ids intern.Table // only for their Word method
	used       []uint32     // the terms that some document holds
	segments   []segment
	documents  int
}

func (c *contents) snapshot() *snapshot {
	s := &snapshot{terms: c.terms, ids: c.ids, documents: c.documents}
	for term, df := range c.df {
		if df > 0 {
			s.used = append(s.used, uint32(term))
		}
	}
	for _, from := range c.segments {
		s.segments = append(s.segments, segment{records: from.records, deleted: slices.Clone(from.deleted)})
	}
	return s
}

// record is a document of a snapshot.
type record struct {
	id     string
	length float64
	row    []byte // valid until the next record
}

// records yields the documents, with each term numbered by its place in used.
func (s *snapshot) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		numbers := make([]uint32, s.terms.Len())
		for number, term := range s.used {
			numbers[term] = uint32(number)
		}
		var row cells
		var encoded []byte
		for _, from := range s.segments {
			for place := range from.len() {
				if from.deleted.Has(place) {
					continue
				}
				r := record{s.ids.Word(from.ids[place]), from.lengths[place], from.row(place)}
				if len(s.used) < len(numbers) {
					row.decode(r.row)
					for k, term := range row.terms {
						row.terms[k] = numbers[term]
					}
					encoded = row.appendRow(encoded[:0])
					r.row = encoded
				}
				if !yield(r) {
					return
				}
			}
		}
	}
}

// rebuild returns new contents with the snapshot's documents, and nothing unused.
func (s *snapshot) rebuild(ctx context.Context, w *Weighting) (*contents, error) {
	c := new(contents)
	if err := memory.Charge(ctx, tableBytes(len(s.used), s.terms.Size()), "the terms"); err != nil {
		return nil, err
	}
	c.terms.Grow(len(s.used))
	for _, term := range s.used {
		c.terms.Add(s.terms.Word(term))
	}
	return c, c.fill(ctx, w, s.records())
}

// fill adds records to contents that have only their terms.
func (c *contents) fill(ctx context.Context, w *Weighting, all iter.Seq[record]) error {
	var p packer
	var ids []byte // one after another
	ends := []int{0}
	for r := range all {
		ids = append(ids, r.id...)
		ends = append(ends, len(ids))
		if err := p.add(ctx, 0, r.length, r.row); err != nil {
			return err
		}
	}
	if err := p.flush(ctx); err != nil {
		return err
	}
	joined := string(ids)
	id := func(i int) string { return joined[ends[i]:ends[i+1]] }
	segments, err := c.prepare(ctx, w, p.runs, id)
	if err == nil {
		c.add(segments, id)
	}
	return err
}

// Save writes the collection as it is when the call begins, with its options, in
// the library's versioned and checksummed format. Searches and edits go on
// meanwhile. The file takes about 2.5 bytes for each distinct term of each
// document, and has no trace of a deleted one.
func (c *Collection) Save(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := c.check(); err != nil {
		return err
	}
	c.mu.RLock()
	s := c.contents.snapshot()
	c.mu.RUnlock()
	return store.Save(w, store.VSMCollection, func(w *store.Writer) {
		c.analyzer.write(w)
		w.Int(c.titleWeight)
		store.WriteSlice(w, s.used, func(term uint32) { w.String(s.terms.Word(term)) })
		w.Int(s.documents)
		for r := range s.records() {
			w.String(r.id)
			w.Int(int(r.length))
			w.Bytes(r.row)
		}
	})
}

// LoadCollection reads what [Collection.Save] wrote, as [LoadModel] reads a model.
func LoadCollection(r io.Reader) (*Collection, error) { return LoadCollectionWith(r, nil) }

// LoadCollectionWith is [LoadCollection] for a collection that was made with the
// given tokenizer.
func LoadCollectionWith(r io.Reader, tokenizer Tokenizer) (c *Collection, err error) {
	defer fault.Prefix("vsm", &err)
	err = store.Load(r, store.VSMCollection, func(r *store.Reader) {
		a, titleWeight, terms, n := readAnalyzer(r, tokenizer), r.Int(), readLexicon(r), r.Int()
		if !r.OK() {
			return
		}
		c, err = newCollection(a, titleWeight)
		if !r.Check(err == nil, "%w", err) {
			return
		}
		ctx, budget := memory.Open(context.Background())
		defer budget.Close()
		c.contents.terms = *terms
		r.Fail(c.contents.fill(ctx, &a.opts.Weighting, readRecords(r, n)))
		r.Check(c.contents.documents == n && !c.contents.ids.Has(""), "an ID is empty or repeated")
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func readRecords(r *store.Reader, n int) iter.Seq[record] {
	const maxLength = 1 << 40 // keeps every weight within the range of the postings
	return func(yield func(record) bool) {
		for range n {
			next := record{r.String(), float64(r.Int()), r.Bytes()}
			if !r.Check(next.length <= maxLength, "a length is out of range") || !yield(next) {
				return
			}
		}
	}
}
