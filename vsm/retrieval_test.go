package vsm_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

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
func (j judged) ndcg(t *testing.T, c *vsm.Collection, typed func(string) string) (mean float64) {
	for id, gains := range j.gains {
		var ideal []float64
		for _, gain := range gains {
			ideal = append(ideal, -gain)
		}
		slices.Sort(ideal)
		var got, most float64
		for rank, hit := range search(t, c, vsm.Query{Text: typed(j.queries[id])}, 10) {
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
