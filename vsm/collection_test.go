package vsm_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func collect(t testing.TB, opts vsm.Options, docs ...vsm.Document) *vsm.Collection {
	t.Helper()
	c, err := vsm.NewCollection(opts)
	testkit.OK(t, err)
	testkit.OK(t, c.Put(t.Context(), docs...))
	return c
}

// numbered returns texts as documents whose IDs are their indexes.
func numbered(texts ...string) []vsm.Document {
	docs := make([]vsm.Document, len(texts))
	for i, text := range texts {
		docs[i] = vsm.Document{ID: strconv.Itoa(i), Text: text}
	}
	return docs
}

func search(t testing.TB, c *vsm.Collection, q vsm.Query, k int) []vsm.Hit {
	t.Helper()
	hits, err := c.Search(t.Context(), q, k)
	testkit.OK(t, err)
	return hits
}

func ids(hits []vsm.Hit) string {
	var names []string
	for _, hit := range hits {
		names = append(names, hit.ID)
	}
	return strings.Join(names, " ")
}

func reloaded(t testing.TB, c *vsm.Collection) *vsm.Collection {
	t.Helper()
	loaded, err := vsm.LoadCollection(bytes.NewReader(saved(t, c)))
	testkit.OK(t, err)
	return loaded
}

// plainMap is the naive collection, for words that are their own terms.
type plainMap map[string]plainDocument

type plainDocument struct {
	vsm.Document
	words []string
}

func (m plainMap) put(docs ...vsm.Document) {
	for _, doc := range docs {
		m[doc.ID] = plainDocument{doc, strings.Fields(doc.Title + " " + doc.Title + " " + doc.Text)}
	}
}

func count(list []string, s string) (n float64) {
	for _, item := range list {
		if item == s {
			n++
		}
	}
	return n
}

func held(list, wanted []string) (n int) {
	for _, s := range wanted {
		n += min(1, int(count(list, s)))
	}
	return n
}

func (d plainDocument) passes(q vsm.Query) bool {
	for _, group := range q.Exclude {
		if words := strings.Fields(group); len(words) > 0 && held(d.words, words) == len(words) {
			return false
		}
	}
	return held(d.words, q.Require) == len(q.Require) && held(d.Tags, q.Tags) == len(q.Tags) &&
		(len(q.AnyTags) == 0 || held(d.Tags, q.AnyTags) > 0) && held(d.Tags, q.ExcludeTags) == 0
}

func (m plainMap) scores(q vsm.Query) map[string]float64 {
	n, length, scores := float64(len(m)), 0.0, map[string]float64{}
	for _, doc := range m {
		length += float64(len(doc.words))
	}
	for _, word := range append(strings.Fields(q.Text), q.Require...) {
		var holders []plainDocument
		for _, doc := range m {
			if slices.Contains(doc.words, word) {
				holders = append(holders, doc)
			}
		}
		df := float64(len(holders))
		for _, doc := range holders {
			if tf := count(doc.words, word); doc.passes(q) {
				half := 1.2 * (0.25 + 0.75*float64(len(doc.words))/(length/n))
				scores[doc.ID] += math.Log(1+(n-df+0.5)/(df+0.5)) * tf * 2.2 / (tf + half)
			}
		}
	}
	return scores
}

// check compares a search with the naive scores. Scores that differ only by
// rounding may come in either order.
func (m plainMap) check(t *testing.T, c *vsm.Collection, q vsm.Query, k int) {
	t.Helper()
	tagged := slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(id string) bool { return held(m[id].Tags, q.Tags) < len(q.Tags) })
	if got := c.IDs(q.Tags...); !slices.Equal(got, tagged) {
		t.Fatalf("the IDs with the tags %q are %q, want %q", q.Tags, got, tagged)
	}
	hits, scores := search(t, c, q, k), m.scores(q)
	sorted := slices.SortedFunc(maps.Values(scores), func(a, b float64) int { return cmp.Compare(b, a) })
	if len(hits) != min(k, len(scores)) || c.Len() != len(m) {
		t.Fatalf("%+v: %d hits among %d, want %d among %d", q, len(hits), c.Len(), min(k, len(scores)), len(m))
	}
	for i, hit := range hits {
		testkit.Near(t, "the score at its rank", hit.Score, sorted[i], 1e-9)
		testkit.Near(t, "the score of its document", hit.Score, scores[hit.ID], 1e-9)
		if i > 0 && hit.Score == hits[i-1].Score && hit.ID <= hits[i-1].ID {
			t.Fatalf("%+v: a tie is out of order in %v", q, hits)
		}
	}
}

// dice draws documents and queries.
type dice struct {
	*rand.Rand
	zipf *rand.Zipf
}

func newDice(seed uint64) dice {
	random := rand.New(rand.NewPCG(seed, 1))
	return dice{random, rand.NewZipf(random, 1.2, 2, 1<<20)}
}

func (d dice) list(prefix string, most int) (words []string) {
	for range d.IntN(most + 1) {
		words = append(words, prefix+strconv.FormatUint(d.zipf.Uint64(), 10))
	}
	return words
}

func (d dice) text(most int) string { return strings.Join(d.list("w", most), " ") }

func (d dice) document(id, words int) vsm.Document {
	return vsm.Document{ID: "d" + strconv.Itoa(id), Title: d.text(2), Text: d.text(words), Tags: d.list("t", 3)}
}

func (d dice) query() vsm.Query {
	q := vsm.Query{Text: d.text(2 << d.IntN(4))}
	switch d.IntN(8) {
	case 0:
		q.Tags = d.list("t", 2)
	case 1:
		q.AnyTags, q.ExcludeTags = d.list("t", 3), d.list("t", 1)
	case 2:
		q.Require, q.Exclude = d.list("w", 1), []string{d.text(2)}
	case 3:
		q.AnyTags = []string{"t90", "t91", "t92"}
	}
	return q
}

func TestCollectionEqualsAPlainMap(t *testing.T) {
	for seed := range uint64(4) {
		d, c, want := newDice(seed), collect(t, vsm.Options{}), plainMap{}
		population := 10 << (2 * seed)
		for step := range 600 {
			switch d.IntN(10) {
			case 0, 1, 2:
				docs := make([]vsm.Document, 1+d.IntN(2)*d.IntN(population/4))
				for i := range docs {
					docs[i] = d.document(d.IntN(population), 5+step/10) // The mean length drifts.
				}
				testkit.OK(t, c.Put(t.Context(), docs...))
				want.put(docs...)
			case 3, 4:
				id := d.document(d.IntN(population), 0).ID
				if _, had := want[id]; c.Has(id) != had || (c.Delete(id) == 1) != had {
					t.Fatalf("the collection is wrong about having %s", id)
				}
				delete(want, id)
			case 5:
				if d.IntN(10) == 0 {
					c = reloaded(t, c)
				}
			default:
				want.check(t, c, d.query(), 1+d.IntN(20))
			}
		}
		fresh := collect(t, vsm.Options{})
		for _, id := range slices.Sorted(maps.Keys(want)) {
			testkit.OK(t, fresh.Put(t.Context(), want[id].Document))
		}
		for range 50 {
			if q := d.query(); !slices.Equal(search(t, c, q, 10), search(t, fresh, q, 10)) {
				t.Fatalf("%+v: a fresh build differs", q)
			}
		}
	}
}

func TestCollectionOfSeveralSegments(t *testing.T) {
	const n = 70_000
	d, docs, want := newDice(1), make([]vsm.Document, n), plainMap{}
	for i := range docs {
		docs[i] = d.document(i, 8)
	}
	c := collect(t, vsm.Options{}, docs...)
	want.put(docs...)
	for round := range 3 {
		for range 4 {
			want.check(t, c, d.query(), 10)
		}
		for i := round; i < n; i += 13 {
			c.Delete(docs[i].ID)
			delete(want, docs[i].ID)
		}
	}
}

func TestQueryOfMoreTermsThanTheSumsHold(t *testing.T) {
	docs := make([]vsm.Document, 200)
	var all []string
	for i := range docs {
		for j := range 30 + i {
			all = append(all, fmt.Sprint("w", i, "x", j))
		}
		docs[i] = vsm.Document{ID: strconv.Itoa(i), Text: strings.Join(all[len(all)-30-i:], " ")}
	}
	if got := ids(search(t, collect(t, vsm.Options{}, docs...), vsm.Query{Text: strings.Join(all, " ")}, 3)); got != "199 198 197" {
		t.Errorf("got %s, want the longest documents", got)
	}
}

// Each edit replaces two documents that always have the same text, so a search or
// a snapshot that saw half an edit would show them apart.
func TestEditsAreSeenWhole(t *testing.T) {
	testkit.Procs(t, 4)
	c := collect(t, vsm.Options{}, numbered(zipfTexts(300, 20)...)...)
	var wg sync.WaitGroup
	for seed := range uint64(2) {
		wg.Go(func() {
			d := newDice(seed)
			for range 300 {
				text := "twin " + d.text(30)
				if err := c.Put(t.Context(), vsm.Document{ID: "a", Text: text}, vsm.Document{ID: "b", Text: text}); err != nil {
					t.Error(err)
				}
				if c.Delete(strconv.Itoa(d.IntN(300))); d.IntN(5) == 0 {
					c.Delete("a", "b")
				}
			}
		})
		wg.Go(func() {
			for i := range 300 {
				searched := c
				if i%20 == 0 {
					searched = reloaded(t, c)
				}
				hits := search(t, searched, vsm.Query{Text: "twin"}, 5)
				if len(hits) > 0 && (ids(hits) != "a b" || hits[0].Score != hits[1].Score) {
					t.Errorf("got %v", hits)
				}
			}
		})
	}
	wg.Wait()
}

func TestCollectionScoresAsAnIndexDoes(t *testing.T) {
	texts := zipfTexts(400, 40)
	for _, opts := range []vsm.Options{
		{Language: "en"}, {WordGrams: vsm.Range{1, 2}}, {CharGrams: vsm.Range{3, 4}}, {Tokenizer: strings.Fields},
	} {
		opts.Weighting = vsm.BM25(0.9, 0.4)
		c := collect(t, opts, numbered(texts...)...)
		_, docs := fit(t, texts, opts)
		matches, err := vsm.NewIndex(docs).Search(t.Context(), docs.Select([]int{0, 1, 2, 3, 4, 5}), 5)
		testkit.OK(t, err)
		for i, want := range matches {
			q := vsm.Query{Text: texts[i]}
			for rank, hit := range search(t, c, q, 5) {
				testkit.Near(t, "a score", hit.Score, want[rank].Score, 1e-9)
				terms, err := c.Explain(t.Context(), q, hit.ID)
				testkit.OK(t, err)
				for _, term := range terms {
					hit.Score -= term.Weight
				}
				testkit.Near(t, "what the terms leave unexplained", hit.Score, 0, 1e-9)
			}
		}
	}
}

func TestExactAccentsRankFirst(t *testing.T) {
	for _, c := range []struct{ language, with, without string }{
		{"", "école", "ecole"}, {"fr", "école", "ecole"}, {"es", "computación", "computacion"},
		{"el", "Αθήνα", "ΑΘΗΝΑ"}, {"vi", "đường", "duong"},
	} {
		collection := collect(t, vsm.Options{Language: c.language}, numbered("x1 "+c.with, "x1 "+c.without, "x1 x2")...)
		for query, want := range map[string]string{c.with: "0 1", c.without: "1 0"} {
			hits := search(t, collection, vsm.Query{Text: query}, 3)
			if ids(hits) != want || hits[0].Score == hits[1].Score {
				t.Errorf("%s: got %v, want %s", query, hits, want)
			}
		}
	}
	kept, err := vsm.NewCollectionWith(vsm.Options{}, vsm.CollectionOptions{KeepAccents: true})
	testkit.OK(t, err)
	testkit.OK(t, kept.Put(t.Context(), numbered("thé", "the")...))
	if got := ids(search(t, reloaded(t, kept), vsm.Query{Text: "the"}, 3)); got != "1" {
		t.Errorf("with accents kept, got %s", got)
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The first only ages the pools.
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestDeletingGivesMemoryBack(t *testing.T) {
	docs := numbered(zipfTexts(10_000, 60)...)
	before := liveHeap()
	c := collect(t, vsm.Options{}, docs...)
	full := liveHeap() - before
	for _, doc := range docs[100:] {
		c.Delete(doc.ID)
	}
	if left := liveHeap() - before; left > full/10 {
		t.Errorf("1%% of the documents take %.0f of %.0f bytes", left, full)
	}
	runtime.KeepAlive(docs)
	runtime.KeepAlive(c)
}

func TestFileHasNoTraceOfDeletedDocuments(t *testing.T) {
	c := collect(t, vsm.Options{}, numbered(zipfTexts(500, 30)...)...)
	testkit.OK(t, c.Put(t.Context(), vsm.Document{ID: "secret", Text: "secret", Tags: []string{"secret"}}))
	c.Delete("secret")
	if bytes.Contains(saved(t, c), []byte("secret")) {
		t.Error("the file has the deleted document's words")
	}
}

func TestCollectionIsTheSameWithAnyWorkers(t *testing.T) {
	testkit.Procs(t, 3)
	docs := numbered(zipfTexts(3000, 60)...)
	one, three := collect(t, vsm.Options{Workers: 1}, docs...), collect(t, vsm.Options{}, docs...)
	if !bytes.Equal(saved(t, one), saved(t, three)) {
		t.Error("the files differ")
	}
}

func TestFailedPutAddsNothing(t *testing.T) {
	c := collect(t, vsm.Options{}, numbered("old")...)
	before := saved(t, c)
	err := c.Put(t.Context(), numbered("new", "caf\xe9")...)
	if bad, ok := errors.AsType[*vsm.EncodingError](err); !ok || *bad != (vsm.EncodingError{Index: 1, Offset: 3}) {
		t.Errorf("got error %v", err)
	}
	testkit.Fails(t, c.Put(t.Context(), vsm.Document{ID: "a"}, vsm.Document{}), "vsm: document 1 has no ID")
	docs := numbered(zipfTexts(3000, 60)...)
	testkit.Cancels(t, func(ctx context.Context) error { return c.Put(ctx, docs...) })
	if !bytes.Equal(saved(t, c), before) {
		t.Error("the collection changed")
	}
}

func TestCollectionErrors(t *testing.T) {
	ctx, c := t.Context(), collect(t, vsm.Options{})
	testkit.Fails(t, second(vsm.NewCollection(smart(t, "ltc"))), "not BM25")
	testkit.Fails(t, second(vsm.NewCollection(vsm.Options{MinDF: 2})), "limit the vocabulary")
	testkit.Fails(t, second(vsm.NewCollectionWith(vsm.Options{}, vsm.CollectionOptions{TitleWeight: -1})), "is -1")
	testkit.Fails(t, second(c.Search(ctx, vsm.Query{}, 0)), "k is 0")
	testkit.Fails(t, second(c.Search(ctx, vsm.Query{Exclude: []string{"\xff"}}, 1)), "Query.Exclude[0]: invalid UTF-8")
	testkit.Fails(t, second(new(vsm.Collection).Search(ctx, vsm.Query{}, 1)), "not from NewCollection")
	testkit.Fails(t, (*vsm.Collection)(nil).Put(ctx), "not from NewCollection")
	if _, err := c.Explain(ctx, vsm.Query{Text: "a"}, "x"); !errors.Is(err, vsm.ErrNoDocument) {
		t.Errorf("got error %v", err)
	}
	if hits := search(t, reloaded(t, c), vsm.Query{Text: "a"}, math.MaxInt); len(hits) > 0 {
		t.Errorf("an empty collection has %v", hits)
	}
}

func storedDocuments() []vsm.Document {
	docs := numbered(storedTexts...)
	docs[0].Title, docs[1].Tags = "Café boats", []string{"port"}
	return docs
}

func TestDamagedCollectionIsAnError(t *testing.T) {
	file := saved(t, collect(t, vsm.Options{}, storedDocuments()...))
	for i := range file {
		altered := slices.Clone(file)
		altered[i] ^= 4
		for _, damaged := range [][]byte{altered, file[:i]} {
			if _, err := vsm.LoadCollection(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d goes unseen", i)
			}
		}
	}
}

// FuzzLoadCollection alters files behind their checksums. What loads must work.
func FuzzLoadCollection(f *testing.F) {
	file := saved(f, collect(f, vsm.Options{}, storedDocuments()...))
	content, err := store.Unseal(bytes.NewReader(file), store.VSMCollection)
	testkit.OK(f, err)
	f.Add(content)
	f.Fuzz(func(t *testing.T, content []byte) {
		c, err := vsm.LoadCollection(store.Seal(store.VSMCollection, content))
		if err != nil {
			return
		}
		c.Delete("3")
		testkit.OK(t, c.Put(t.Context(), vsm.Document{ID: "new", Text: "boats"}))
		for _, hit := range search(t, reloaded(t, c), vsm.Query{Text: strings.Join(storedTexts, " ")}, 3) {
			if !(hit.Score > 0 && hit.Score < math.Inf(1)) {
				t.Fatalf("got %v", hit)
			}
		}
	})
}

func TestFiltersIgnoreWordGrams(t *testing.T) {
	search := func(grams vsm.Range, q vsm.Query) ([]vsm.Hit, error) {
		c, err := vsm.NewCollection(vsm.Options{WordGrams: grams})
		testkit.OK(t, err)
		testkit.OK(t, c.Put(t.Context(), vsm.Document{ID: "a", Text: "new york port"}, vsm.Document{ID: "b", Text: "old port"}))
		return c.Search(t.Context(), q, 5)
	}
	for want, q := range map[string]vsm.Query{
		"a": {Text: "port", Require: []string{"york new"}},
		"b": {Text: "port", Exclude: []string{"york new"}},
	} {
		if hits, err := search(vsm.Range{Min: 1, Max: 2}, q); err != nil || len(hits) != 1 || hits[0].ID != want {
			t.Errorf("%+v: got %v, want only %s; error %v", q, hits, want, err)
		}
	}
	_, err := search(vsm.Range{Min: 2, Max: 2}, vsm.Query{Text: "old port", Exclude: []string{"york"}})
	testkit.Fails(t, err, "Query.Exclude[0]: the collection has no single words")
}

// editingWriter edits and searches a collection whenever it is written to.
type editingWriter struct {
	bytes.Buffer
	edit func()
}

func (w *editingWriter) Write(data []byte) (int, error) {
	w.edit()
	return w.Buffer.Write(data)
}

func TestSaveWritesOneMomentAndBlocksNobody(t *testing.T) {
	c := collect(t, vsm.Options{}, numbered("cod", "herring")...)
	want := saved(t, c)
	file := &editingWriter{edit: func() {
		c.Delete("0")
		testkit.OK(t, c.Put(t.Context(), vsm.Document{ID: "1", Text: "sprat"}))
		if got := ids(search(t, c, vsm.Query{Text: "cod sprat"}, 5)); got != "1" {
			t.Errorf("during the save, found %q", got)
		}
	}}
	if testkit.OK(t, c.Save(file)); !bytes.Equal(file.Bytes(), want) {
		t.Error("the file has an edit that came after the call")
	}
}
