package summarize

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

// A priorTable says of the common stems of one language what no single text can:
// that people leave "okay" and "said" out of summaries, and put "propose" in.
//
// Within one corpus those figures would mostly describe its topics. So there is
// a table only for a language with several corpora, and a text is trained on
// with the figures of the corpora that it is not in. The network thus learns
// how far they can be trusted on a genre that it has never seen.
type priorTable struct {
	stems   intern.Table
	entries []prior
}

// prior is zero for a stem that is not listed.
type prior struct {
	// commonness is ln(1 + s/leastCommon), for the share s of texts that hold it.
	commonness float32
	// lift is 2·ln((h+2)/(e+2)), where h summaries hold it and e would by chance.
	// Both are means over the corpora.
	lift float32
}

const (
	// leastCommon is the share of texts that a stem must be in to be listed.
	leastCommon = 0.0025
	// liftPrior keeps a few summaries from making a large lift.
	liftPrior = 2
)

// priorStep is the precision of an entry, whose halves are stored as bytes.
const priorStep = 1.0 / 16

func (l *priorTable) find(stem string) prior {
	if l != nil {
		if id, ok := l.stems.Find(stem); ok {
			return l.entries[id]
		}
	}
	return prior{}
}

// priorTables holds one for each of some language codes.
type priorTables map[string]*priorTable

// of returns the table that fits the stems of d, or nil.
func (l priorTables) of(d *Document) *priorTable {
	if d.hasOwnStemmer() {
		return nil
	}
	return l[d.Language()]
}

// stemCounts are a stem's figures in one corpus, in units of 1/countScale so
// that their sums do not depend on their order.
type stemCounts struct{ texts, held, expected int64 }

const countScale = 1 << 20

// tally counts the stems of the texts of one corpus in one language.
type tally struct {
	stems  intern.Table
	counts []stemCounts
	total  stemCounts
}

// tallies are by language code and then by corpus.
type tallies map[string]map[int]*tally

// numberCorpora returns the corpus of each sample, from 1, or 0 if it has none.
// Each corpus needs a table of all the others, so many are pooled into a few.
func numberCorpora(samples []Sample) []int {
	const most = 16
	var names intern.Table
	corpora := make([]int, len(samples))
	for i, s := range samples {
		if s.Corpus != "" {
			corpora[i] = 1 + int(names.Add(s.Corpus))%most
		}
	}
	return corpora
}

// tallyStems counts those of the samples that name their corpus.
func tallyStems(ctx context.Context, t *training, corpusOf []int) (tallies, error) {
	all := tallies{}
	var mu sync.Mutex
	inCorpus := func(s *Sample) bool { return s.Corpus != "" }
	err := t.read(ctx, inCorpus, nil, func(w *workspace, d *Document, i int) {
		if !d.language.HasStemmer() || d.hasOwnStemmer() {
			return
		}
		counts := w.countStems(d, t.samples[i].References)
		mu.Lock()
		defer mu.Unlock()
		if all[d.Language()] == nil {
			all[d.Language()] = map[int]*tally{}
		}
		corpora, k := all[d.Language()], corpusOf[i]
		if corpora[k] == nil {
			corpora[k] = new(tally)
		}
		before := corpora[k].stems.Len()
		corpora[k].add(d, counts)
		w.fail(memory.Charge(ctx, float64(corpora[k].stems.Len()-before)*bytesPerTerm, "the stems of the samples"))
	})
	maps.DeleteFunc(all, func(_ string, corpora map[int]*tally) bool { return len(corpora) < 2 })
	return all, err
}

// countStems returns the figures of each term of one text. A term's chance of
// being in a reference is that of being among as many tokens drawn at random.
func (w *workspace) countStems(d *Document, references []string) []stemCounts {
	counts, latest := make([]stemCounts, len(d.terms)), w.ints.take(len(d.terms))
	drawn := 0.0
	for r, tokens := range w.lookUp(d, references) {
		drawn += float64(len(tokens)) / float64(len(references))
		for _, t := range tokens {
			if t >= 0 && latest[t] <= int32(r) {
				latest[t] = int32(r) + 1
				counts[t].held += countScale / int64(len(references))
			}
		}
	}
	for t, term := range d.terms {
		counts[t].texts = countScale
		counts[t].expected = int64(-countScale * math.Expm1(-drawn*float64(term.count)/float64(len(d.tokens))))
	}
	return counts
}

func (t *tally) add(d *Document, counts []stemCounts) {
	t.total.texts += countScale
	for k, c := range counts {
		id := t.stems.Add(d.terms[k].stem)
		if int(id) == len(t.counts) {
			t.counts = append(t.counts, stemCounts{})
		}
		sum := &t.counts[id]
		*sum = stemCounts{sum.texts + c.texts, sum.held + c.held, sum.expected + c.expected}
		t.total.held += c.held
		t.total.expected += c.expected
	}
}

// priorTables averages over all corpora but one.
func (all tallies) priorTables(leftOut int) priorTables {
	result := priorTables{}
	for code, corpora := range all {
		var used []*tally
		for _, k := range slices.Sorted(maps.Keys(corpora)) {
			if k != leftOut {
				used = append(used, corpora[k])
			}
		}
		result[code] = newPriorTable(used)
	}
	return result
}

func newPriorTable(corpora []*tally) *priorTable {
	type sums struct{ texts, share, lift, weight float64 }
	byStem := map[string]sums{}
	for _, t := range corpora {
		// Summaries of some genres quote more than those of others.
		quoting := float64(1+t.total.held) / float64(1+t.total.expected)
		for id, c := range t.counts {
			s := byStem[t.stems.Word(uint32(id))]
			held, expected := float64(c.held)/countScale, quoting*float64(c.expected)/countScale
			s.texts += float64(c.texts) / countScale
			s.share += float64(c.texts) / float64(t.total.texts) / float64(len(corpora))
			weight := (held + expected) / (held + expected + 2*liftPrior) // how much this corpus knows
			s.lift += weight * math.Log((held+liftPrior)/(expected+liftPrior))
			s.weight += weight
			byStem[t.stems.Word(uint32(id))] = s
		}
	}
	const fewestTexts = 5 // A model must not give away the rare words of a private text.
	rounded := func(x float64) float32 {
		return float32(min(max(math.Round(x/priorStep), math.MinInt8), math.MaxInt8) * priorStep)
	}
	l := new(priorTable)
	for _, stem := range slices.Sorted(maps.Keys(byStem)) {
		if s := byStem[stem]; s.share >= leastCommon && s.texts >= fewestTexts {
			l.stems.Add(stem)
			commonness, lift := math.Log1p(s.share/leastCommon), 2*s.lift/(s.weight+1)
			l.entries = append(l.entries, prior{rounded(commonness), rounded(lift)})
		}
	}
	return l
}
