package vsm_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/corpus"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// judged is a collection with relevance judgements, in BEIR's layout.
type judged struct {
	docs    []vsm.Document
	queries map[string]string
	gains   map[string]map[string]float64 // by query and document
}

func readJudged(t *testing.T, name string) judged {
	type item struct {
		ID          string `json:"_id"`
		Title, Text string
	}
	read := func(part string) []item {
		items, err := corpus.JSONLines[item](testkit.Data(t, "data/retrieval/"+name+"/"+part+".jsonl.gz"))
		testkit.OK(t, err)
		return items
	}
	j := judged{queries: map[string]string{}, gains: map[string]map[string]float64{}}
	for _, doc := range read("corpus") {
		j.docs = append(j.docs, vsm.Document{ID: doc.ID, Title: doc.Title, Text: doc.Text})
	}
	for _, query := range read("queries") {
		j.queries[query.ID] = query.Text
	}
	for _, line := range testkit.Lines(t, testkit.Data(t, "data/retrieval/"+name+"/qrels.tsv"))[1:] {
		fields := strings.Split(line, "\t")
		if gain, _ := strconv.ParseFloat(fields[2], 64); gain > 0 {
			if j.gains[fields[0]] == nil {
				j.gains[fields[0]] = map[string]float64{}
			}
			j.gains[fields[0]][fields[1]] = gain
		}
	}
	return j
}

// joined returns the documents with their titles as part of their texts.
func (j judged) joined() (docs []vsm.Document) {
	for _, doc := range j.docs {
		docs = append(docs, vsm.Document{ID: doc.ID, Text: doc.Title + " " + doc.Text})
	}
	return docs
}

// ndcg returns the mean nDCG@10 of the queries as they are typed.
func (j judged) ndcg(t *testing.T, c *vsm.Collection, typed func(string) string) float64 {
	return j.ndcgOf(func(query string) []vsm.Hit { return search(t, c, vsm.Query{Text: typed(query)}, 10) })
}

// ndcgOfRows is ndcg for an index of the documents' rows.
func (j judged) ndcgOfRows(t *testing.T, docs *vsm.Matrix,
	transform func([]string) (*vsm.Matrix, error)) float64 {
	index := vsm.NewIndex(docs)
	return j.ndcgOf(func(query string) (hits []vsm.Hit) {
		row, err := transform([]string{query})
		testkit.OK(t, err)
		matches, err := index.Search(t.Context(), row, 10)
		testkit.OK(t, err)
		for _, match := range matches[0] {
			hits = append(hits, vsm.Hit{ID: j.docs[match.Index].ID})
		}
		return hits
	})
}

func (j judged) ndcgOf(topTen func(query string) []vsm.Hit) (mean float64) {
	for id, gains := range j.gains {
		var ideal []float64
		for _, gain := range gains {
			ideal = append(ideal, -gain)
		}
		slices.Sort(ideal)
		var got, most float64
		for rank, hit := range topTen(j.queries[id]) {
			got += gains[hit.ID] / math.Log2(float64(rank+2))
		}
		for rank, gain := range ideal[:min(10, len(ideal))] {
			most -= gain / math.Log2(float64(rank+2))
		}
		mean += got / most / float64(len(j.gains))
	}
	return mean
}

func TestEnglishRetrieval(t *testing.T) {
	var joined, titled float64
	for _, name := range []string{"cisi", "cranfield", "npl", "scifact"} {
		j, opts := readJudged(t, name), vsm.Options{Language: "en"}
		a, b := j.ndcg(t, collect(t, opts, j.joined()...), strings.Clone), j.ndcg(t, collect(t, opts, j.docs...), strings.Clone)
		t.Logf("%s: %.4f with titles joined, %.4f with titles apart", name, a, b)
		joined, titled = joined+a/4, titled+b/4
	}
	if t.Logf("mean: %.4f and %.4f", joined, titled); min(joined, titled) < 0.478 {
		t.Error("want a mean nDCG@10 of 0.478")
	}
}

func (j judged) texts() (texts []string) {
	for _, doc := range j.joined() {
		texts = append(texts, doc.Text)
	}
	return texts
}

// expansion returns the nDCG@10 of BM25 without and with expansion.
func expansion(t *testing.T, name, language string) (plain, expanded float64) {
	j := readJudged(t, name)
	model, docs := fit(t, j.texts(), vsm.Options{Language: language, Weighting: vsm.BM25(1.2, 0.75)})
	more, err := dsir.Expand(t.Context(), model, j.texts(), dsir.ExpandOptions{})
	testkit.OK(t, err)
	transform := func(texts []string) (*vsm.Matrix, error) { return model.Transform(t.Context(), texts) }
	plain, expanded = j.ndcgOfRows(t, docs, transform), j.ndcgOfRows(t, more, transform)
	postings := float64(more.CSR().NNZ()) / float64(docs.CSR().NNZ())
	t.Logf("%s: %.4f, and %.4f with %.2f times the postings", name, plain, expanded, postings)
	if postings > 2 {
		t.Error("want at most twice the postings")
	}
	return plain, expanded
}

func TestExpandedRetrieval(t *testing.T) {
	var mean float64
	for _, name := range []string{"cisi", "cranfield", "npl", "scifact"} {
		_, expanded := expansion(t, name, "en")
		mean += expanded / 4
	}
	if mean < 0.5 {
		t.Errorf("the mean nDCG@10 is %.4f, want 0.500", mean)
	}
	for _, language := range []string{"ar", "de", "el", "en", "vi", "zh"} {
		if plain, expanded := expansion(t, "xquad-"+language, language); expanded < plain-0.01 {
			t.Errorf("%s: expansion loses more than 0.01", language)
		}
	}
}

func TestRetrievalIsContinuousInAlpha(t *testing.T) {
	j := readJudged(t, "npl")
	model, _ := fit(t, j.texts(), vsm.Options{Language: "en", Weighting: vsm.BM25(1.2, 0.75)})
	profiles, err := dsir.Fit(t.Context(), model, j.texts(), dsir.Options{ContextTerms: 200})
	testkit.OK(t, err)
	at := func(alpha float64) float64 {
		transform := func(texts []string) (*vsm.Matrix, error) { return profiles.Transform(t.Context(), texts, alpha) }
		docs, err := transform(j.texts())
		testkit.OK(t, err)
		return j.ndcgOfRows(t, docs, transform)
	}
	testkit.Near(t, "nDCG@10 at α = 0.999", at(0.999), at(1), 0.002)
}

func withoutAccents(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, strings.NewReplacer("đ", "d", "Đ", "D").Replace(norm.NFD.String(s))))
}

func TestQueriesWithoutAccents(t *testing.T) {
	for _, language := range []string{"ar", "de", "el", "en", "vi", "zh"} {
		j := readJudged(t, "xquad-"+language)
		c := collect(t, vsm.Options{Language: language}, j.joined()...)
		old, err := vsm.NewCollectionWith(vsm.Options{Language: language, Version1Terms: true}, vsm.CollectionOptions{KeepAccents: true})
		testkit.OK(t, err)
		testkit.OK(t, old.Put(t.Context(), j.joined()...))
		written, bare, before := j.ndcg(t, c, strings.Clone), j.ndcg(t, c, withoutAccents), j.ndcg(t, old, strings.Clone)
		t.Logf("%s: %.4f as written, %.4f without accents; with version 1 terms %.4f and %.4f",
			language, written, bare, before, j.ndcg(t, old, withoutAccents))
		if bare < written-0.02 || written < before-0.01 {
			t.Errorf("%s: want the first two within 0.02, and the first within 0.01 of the third", language)
		}
	}
}
