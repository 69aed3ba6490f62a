package vsm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// tagMark turns a tag into a term that no text can give: it is not UTF-8.
const tagMark = "\xff"

// noTerm is the number of a term that the collection lacks.
const noTerm = math.MaxUint32

// form is how a term stands to its word.
type form uint8

const (
	plain      form = iota // the word has no accents to lose
	accented               // the word as it is written
	unaccented             // the word without its accents
)

// formCounts is what an occurrence of each form counts for.
type formCounts [3]eighths

var (
	inDocument = formCounts{plain: once, accented: once, unaccented: once - 1} // so that an exact match is first
	inQuery    = formCounts{plain: once, accented: once / 2, unaccented: once / 2}
	asWritten  = formCounts{plain: once, accented: once}
)

// occurrences is terms in the order of their texts. A key has the number of a
// term in its upper half, and its count in the lower.
type occurrences struct {
	keys  []uint64
	novel []novelTerm // the keys that have noTerm
}

type novelTerm struct {
	key  int
	text string
}

func (o *occurrences) add(number uint32, text string, count eighths) {
	if number == noTerm {
		o.novel = append(o.novel, novelTerm{len(o.keys), text})
	}
	o.keys = append(o.keys, uint64(number)<<32|uint64(count))
}

// termReader finds the terms of texts, for documents and queries alike. It
// remembers those of each word, since stemming is slow.
type termReader struct {
	analyzer   *analyzer
	vocabulary *intern.Table
	reader     *analysis.Reader

	words  intern.Table
	starts []int // word w has terms[starts[w]:starts[w+1]]
	terms  []wordTerm
}

// maxReaderBytes holds nearly every word of running text.
const maxReaderBytes = 16 << 20

type wordTerm struct {
	text   string
	number uint32
	form   form
}

// reader returns a reader for the current contents, to be released after use.
func (c *Collection) reader() *termReader {
	if r := c.contents.spare.Swap(nil); r != nil {
		return r
	}
	if r, ok := c.contents.readers.Get().(*termReader); ok {
		return r
	}
	a := c.analyzer
	return &termReader{analyzer: a, vocabulary: &c.contents.terms, reader: a.steps.NewReader(), starts: []int{0}}
}

// release keeps a reader for the next call, unless it has grown large. A pool is
// emptied by the garbage collector, so a collection that is larger than the reader
// holds on to one itself.
func (c *Collection) release(r *termReader) {
	const termBytes = 48 // with its text
	r.reader.Reset("")
	size := r.words.Footprint() + termBytes*len(r.terms)
	if size > maxReaderBytes {
		return
	}
	if float64(size) > c.contents.footprint() || !c.contents.spare.CompareAndSwap(nil, r) {
		c.contents.readers.Put(r)
	}
}

func (r *termReader) number(term string) uint32 { return numberIn(r.vocabulary, term) }

func numberIn(terms *intern.Table, term string) uint32 {
	if number, ok := terms.Find(term); ok {
		return number
	}
	return noTerm
}

// read adds the terms of a text, each so many times, and returns their length. An
// error calls the text by the given index.
func (r *termReader) read(
	ctx context.Context, o *occurrences, text string, index int, counts *formCounts, times int,
) (length int, err error) {
	const keyBytes = 32 // with its copies while the keys grow and are sorted
	if text == "" {
		return 0, nil
	}
	if err := (documents{texts: []string{text}}).open(r.reader, 0, index, r.analyzer.opts.Tokenizer); err != nil {
		return 0, err
	}
	for checked := len(o.keys); r.reader.More(); {
		words := r.reader.Next(&r.words)
		if err := r.learn(ctx); err != nil {
			return 0, err
		}
		for _, word := range words {
			terms := r.terms[r.starts[word]:r.starts[word+1]]
			if more := len(o.keys) + len(terms) - checked; more > stride {
				if err := cmp.Or(ctx.Err(), memory.Charge(ctx, keyBytes*float64(more), "a long text")); err != nil {
					return 0, err
				}
				checked += more
			}
			for k := range terms {
				t := &terms[k]
				if t.number == noTerm {
					t.number = r.number(t.text)
				}
				if t.form != unaccented {
					length += times
				}
				if counts[t.form] > 0 {
					o.add(t.number, t.text, counts[t.form]*eighths(times))
				}
			}
		}
	}
	return length, nil
}

// learn finds the terms of the words that are new to the reader.
func (r *termReader) learn(ctx context.Context) error {
	const termBytes = 128 // with its word
	for word := len(r.starts) - 1; word < r.words.Len(); word++ {
		stems, forms := r.analyzer.steps.Stems(r.words.Word(uint32(word))), [2]form{accented, unaccented}
		if stems[1] == "" {
			forms[0] = plain
		}
		for i, stem := range stems {
			for term := range r.analyzer.steps.Terms(stem) {
				r.terms = append(r.terms, wordTerm{term, noTerm, forms[i]})
				// So many come only from one huge text: see release.
				if len(r.terms) > 4*maxPrivateWords && len(r.terms)%stride == 0 {
					if err := cmp.Or(ctx.Err(), memory.Charge(ctx, termBytes*stride, "a long text")); err != nil {
						return err
					}
				}
			}
		}
		r.starts = append(r.starts, len(r.terms))
	}
	return nil
}

// draft is a chunk of documents on their way to becoming records.
type draft struct {
	first, end int // among the documents
	occurrences
	keyEnds []int
	records
}

// read turns documents into records, a batch at a time. It numbers their new terms
// in order, between two parallel steps, so that workers change no number.
func (c *Collection) read(ctx context.Context, docs []Document) ([]records, error) {
	var p packer
	drafts := make([]draft, min(len(docs), batchBytes/chunkBytes))
	for next := 0; next < len(docs); {
		batch := drafts[:0]
		for len(batch) < len(drafts) && next < len(docs) {
			batch = batch[:len(batch)+1]
			next = batch[len(batch)-1].take(docs, next)
		}
		workers, err := countWorkers(ctx, len(batch))
		if err != nil {
			return nil, err
		}
		limited := parallel.Limit(ctx, workers)
		err = parallel.For(limited, len(batch), func(i int) error { return c.readDraft(ctx, &batch[i], docs) })
		for i := 0; i < len(batch) && err == nil; i++ {
			err = c.number(ctx, &batch[i].occurrences)
		}
		if err == nil {
			last := uint32(max(c.contents.terms.Len(), 1) - 1)
			err = parallel.For(limited, len(batch), func(i int) error { batch[i].encode(last); return nil })
		}
		for _, d := range batch {
			for place := 0; place < d.len() && err == nil; place++ {
				err = p.add(ctx, 0, d.lengths[place], d.row(place))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	err := p.flush(ctx)
	return p.runs, err
}

// take starts the draft afresh on the documents from first on, and returns the end
// of its chunk.
func (d *draft) take(docs []Document, first int) int {
	d.first, d.end = first, first
	for size := 0; size < chunkBytes && d.end < len(docs); d.end++ {
		doc := &docs[d.end]
		size += len(doc.Title) + len(doc.Text) + documentBytes*(1+len(doc.Tags))
	}
	d.occurrences, d.keyEnds = occurrences{d.keys[:0], d.novel[:0]}, d.keyEnds[:0]
	d.records = records{lengths: d.lengths[:0], ends: d.ends[:0], rows: d.rows[:0]}
	return d.end
}

func (c *Collection) readDraft(ctx context.Context, d *draft, docs []Document) error {
	ctx, budget := memory.Open(ctx) // The next batch uses the same drafts.
	defer budget.Close()
	r := c.reader()
	for i := d.first; i < d.end; i++ {
		doc := &docs[i]
		if doc.ID == "" {
			return fmt.Errorf("document %d has no ID", i)
		}
		title, err := r.read(ctx, &d.occurrences, doc.Title, i, &inDocument, c.titleWeight)
		if err != nil {
			return fault.At(err, "document %d, %.40q: title", i, doc.ID)
		}
		text, err := r.read(ctx, &d.occurrences, doc.Text, i, &inDocument, 1)
		if err != nil {
			return fault.At(err, "document %d, %.40q", i, doc.ID)
		}
		for _, tag := range doc.Tags {
			term := tagMark + tag
			d.add(r.number(term), term, once)
		}
		d.keyEnds, d.lengths = append(d.keyEnds, len(d.keys)), append(d.lengths, float64(title+text))
	}
	c.release(r)
	return nil
}

// number adds the novel terms to the collection, which searches may be reading.
func (c *Collection) number(ctx context.Context, o *occurrences) error {
	terms := &c.contents.terms
	return inStrides(ctx, len(o.novel), func(lo, hi int) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		words, size := terms.Len(), terms.Size()
		for _, t := range o.novel[lo:hi] {
			o.keys[t.key] = uint64(terms.Add(t.text))<<32 | o.keys[t.key]&math.MaxUint32
		}
		return memory.Charge(ctx, 2*tableBytes(terms.Len()-words, terms.Size()-size), "the terms")
	})
}

// encode makes a row of each document's keys, whose terms are at most last.
func (d *draft) encode(last uint32) {
	var row cells
	var spare []uint64
	start := 0
	for _, end := range d.keyEnds {
		keys := d.keys[start:end]
		spare = slices.Grow(spare[:0], len(keys))
		sortPairs(keys, spare[:len(keys)], last)
		row.terms, row.counts = row.terms[:0], row.counts[:0]
		for k, key := range keys {
			if k > 0 && key>>32 == keys[k-1]>>32 {
				count := &row.counts[len(row.counts)-1]
				*count = eighths(min(uint64(*count)+key&math.MaxUint32, math.MaxUint32))
			} else {
				row.terms, row.counts = append(row.terms, uint32(key>>32)), append(row.counts, eighths(key))
			}
		}
		d.rows = row.appendRow(d.rows)
		d.ends, start = append(d.ends, len(d.rows)), end
	}
}
