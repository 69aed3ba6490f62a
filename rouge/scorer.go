package rouge

import (
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/lang"
)

// Scorer measures candidates against references. It is immutable and safe for
// concurrent use. Keep one for all the texts: it remembers the stems that it
// has found, in at most a few tens of megabytes for each goroutine. A nil or zero
// Scorer has the default options.
type Scorer struct {
	opts       Options        // resolved
	language   *lang.Language // nil for English
	analyzer   *analysis.Analyzer
	sentences  bool // a metric goes sentence by sentence
	workspaces sync.Pool
}

// New returns a Scorer, or an error naming the option that is wrong.
func New(opts Options) (scorer *Scorer, err error) {
	defer fault.Prefix("rouge", &err)
	language, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	s := &Scorer{opts: opts, language: language}
	s.analyzer, s.opts.StopWords = newAnalyzer(&opts, language), nil
	s.sentences = slices.ContainsFunc(opts.Metrics, s.bySentence)
	return s, nil
}

var defaultScorer = sync.OnceValue(func() *Scorer {
	s, _ := New(Options{}) // The zero options are valid.
	return s
})

func (s *Scorer) orDefault() *Scorer {
	if s == nil || s.opts.Metrics == nil {
		return defaultScorer()
	}
	return s
}

func (s *Scorer) bySentence(m Metric) bool {
	return m.kind == kindLsum || s.opts.Mode == Perl && (m.kind == kindL || m.kind == kindW)
}

// Split returns where the scorer ends sentences: [SplitLines] or [SplitProse]. If
// none of its metrics depends on that, it returns [SplitByMode].
func (s *Scorer) Split() Split {
	s = s.orDefault()
	if !s.sentences {
		return SplitByMode
	}
	return s.opts.Split
}

// Metrics returns what the scorer measures, in the order of [Scores.Values].
func (s *Scorer) Metrics() []Metric { return slices.Clone(s.orDefault().opts.Metrics) }

// Score compares a candidate with its references. Note the order: rouge-score
// takes the reference first. [Options.Split] says where sentences end.
//
// Scoring cannot fail. A text without words scores 0, and so does a candidate
// without references. Memory is linear in the texts, and each metric states its
// time. For texts whose length you do not control, use [Scorer.ScoreAll], which
// can be cancelled and refuses a pair that would take minutes.
func (s *Scorer) Score(candidate string, references ...string) Scores {
	s = s.orDefault()
	w := s.workspace()
	w.choose(&Pair{candidate, references})
	w.readPair(candidate, references)
	return w.finish()
}

// ScoreTokens is [Scorer.Score] for texts that are already cut into tokens. The
// token "\n" ends a sentence. The others are compared exactly as they are: no
// option that concerns words or lengths applies.
func (s *Scorer) ScoreTokens(candidate []string, references ...[]string) Scores {
	s = s.orDefault()
	w := s.workspace()
	w.expect(len(references))
	w.adopt(&w.candidate, candidate)
	for i, tokens := range references {
		w.adopt(&w.references[i], tokens)
	}
	return w.finish()
}

// Tokens returns what the scorer compares of a text: its words after the length
// limit, stop words and stemming, with the token "\n" between sentences. Prose
// is split only if one of the scorer's metrics goes by sentences.
func (s *Scorer) Tokens(text string) []string {
	w := s.orDefault().workspace()
	d := &w.candidate
	w.read(d, text, true)
	tokens := w.spell(&d.passage)
	w.release()
	return tokens
}

// References holds the references of one item, analysed once for scoring many
// candidates. It is immutable and safe for concurrent use. A nil or zero value
// has no references.
type References struct {
	scorer    *Scorer
	terms     intern.Table
	documents []document // numbered by terms
	short     []string   // the texts, if they are short
}

// Prepare analyses references for [References.Score].
func (s *Scorer) Prepare(references ...string) *References {
	r := &References{scorer: s.orDefault(), documents: make([]document, len(references))}
	w := r.scorer.workspace()
	w.readPair("", references)
	for i := range references {
		r.documents[i].renumber(&w.references[i], &w.dictionary.Terms, &r.terms)
	}
	// Reading so little again costs less than keeping a dictionary of the candidates' words.
	const shortSize = 1 << 10
	if w.slate != nil && (&Pair{References: references}).size() <= shortSize {
		r.short = slices.Clone(references)
	}
	w.release()
	return r
}

// Score gives the same result as [Scorer.Score] with the prepared references.
func (r *References) Score(candidate string) Scores {
	if r == nil || r.scorer == nil {
		return defaultScorer().Score(candidate)
	}
	if r.short != nil {
		return r.scorer.Score(candidate, r.short...)
	}
	w := r.scorer.workspace()
	if w.prepared != r {
		w.expect(len(r.documents))
		for i := range r.documents {
			w.references[i].renumber(&r.documents[i], &r.terms, &w.dictionary.Terms)
		}
		w.prepared = r
	}
	w.read(&w.candidate, candidate, r.scorer.sentences)
	return w.finish()
}
