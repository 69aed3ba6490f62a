package summarize

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
)

// Scorer rates sentences for a summary. [TextAll] and [TextSeq] call it from
// several goroutines at once. For one whose scores depend on what has been
// chosen, see [Adaptive].
type Scorer interface {
	// Score returns a finite number for each sentence of d. Higher is better,
	// and ties go to the earlier sentence.
	Score(ctx context.Context, d *Document) ([]float64, error)
}

// Method is a [Scorer] that needs neither training nor settings.
type Method int

// The methods. None compares pairs of sentences, so each takes memory in
// proportion to the text.
const (
	// Coverage predicts which words and pairs of words a person would put in a
	// summary, and takes in turn the sentence that adds most of them for its
	// length. It is the most accurate method, and the only one that avoids saying
	// the same thing twice. [Fit] trains it on other texts.
	Coverage Method = iota
	// ERBS is [EntropyRelevance] with the paper's γ of 1.2, over [Later] sentences.
	ERBS
	// Lead takes the opening sentences.
	Lead
	// Random takes sentences in an order drawn from Options.Seed.
	Random
	// Luhn rates a sentence by its densest run of words that recur in the text:
	// their number squared, over the length of the run. More than four other
	// words in a row end a run (Luhn 1958).
	Luhn
	// LSA rates a sentence by its length in the three leading dimensions of the
	// singular value decomposition of the tf-idf matrix, whose rows are of length 1.
	LSA
	// HITS is a sentence's authority in the backward graph, in which a sentence
	// points to each earlier one with the terms they share, over the earlier
	// one's length.
	HITS
	// LexRank is PageRank, damped by 0.85, on the tf-idf cosines of the sentences,
	// with no threshold. The scores have a mean of 1.
	LexRank
	// TextRank is the same on the product of two sentences' term counts, over the
	// sum of the logarithms of their lengths.
	TextRank
)

var methodNames = enum.Names[Method]{
	"coverage", "erbs", "lead", "random", "luhn", "lsa", "hits", "lexrank", "textrank",
}

// String returns the method's name in lower case.
func (m Method) String() string { return methodNames.String(m) }

// MarshalText returns the method's name.
func (m Method) MarshalText() ([]byte, error) { return methodNames.Marshal(m) }

// UnmarshalText sets m to the method of that name, in any letter case.
func (m *Method) UnmarshalText(name []byte) error { return methodNames.Unmarshal(m, name) }

// Score rates every sentence of d as for the first choice under zero [Options].
func (m Method) Score(ctx context.Context, d *Document) ([]float64, error) { return score(ctx, m, d) }

func (m Method) check() error { return methodNames.Check("the method", m) }

func (m Method) rate(w *workspace, d *Document, opts *Options) (Rating, error) {
	switch m {
	case Coverage:
		model, err := defaultModel()
		if err != nil {
			return nil, err
		}
		return model.rate(w, d, opts)
	case ERBS:
		return erbs{paperGamma, Later}.rate(w, d, opts)
	case Luhn:
		return rounded(w.luhn(d)), nil
	case LSA:
		return rounded(w.lsa(d, w.unitWeights(d))), nil
	case HITS:
		return rounded(w.hits(d)), nil
	case LexRank:
		return rounded(w.lexRank(d)), nil
	case TextRank:
		return rounded(w.textRank(d)), nil
	case Random:
		scores, random := w.floats.take(d.Len()), rand.New(rand.NewPCG(opts.Seed, uint64(d.words)))
		for i := range scores {
			scores[i] = random.Float64()
		}
		return fixed(scores), nil
	default:
		return fixed(w.positions(d)), nil
	}
}

// rater is a scorer of this package.
type rater interface {
	Scorer
	check() error
	rate(w *workspace, d *Document, opts *Options) (Rating, error)
}

// builtIn returns nil for a caller's own scorer. It names the types, since a
// caller's type that embeds one of them has its methods too.
func builtIn(s Scorer) rater {
	switch s.(type) {
	case Method, *Method, *Model, erbs, oracle, Adaptive:
		return s.(rater)
	}
	return nil
}

func checkScorer(s Scorer) error {
	if m, ok := s.(*Method); ok && m == nil {
		return errors.New("the method is nil")
	}
	if r := builtIn(s); r != nil {
		return r.check()
	}
	return nil
}

// chargeScoring charges for the few numbers that any scorer keeps for each
// token and sentence. Those that take much more charge for it themselves.
func (w *workspace) chargeScoring(d *Document) bool {
	const bytesPerToken, bytesPerSentence = 16, 96
	return w.charge(len(d.tokens), bytesPerToken) && w.charge(d.Len(), bytesPerSentence)
}

// rate applies the scorer of opts.
func (w *workspace) rate(d *Document, opts *Options) (Rating, error) {
	if !w.chargeScoring(d) {
		return nil, w.err()
	}
	if r := builtIn(opts.Scorer); r != nil {
		return r.rate(w, d, opts)
	}
	scores, err := opts.Scorer.Score(w.ctx, d)
	if err != nil {
		return nil, fault.At(err, "Options.Scorer")
	}
	if len(scores) != d.Len() {
		return nil, fmt.Errorf("Options.Scorer gave %d scores for %d sentences", len(scores), d.Len())
	}
	for i, s := range scores {
		w.checkValue(i, s)
	}
	return fixed(scores), w.err()
}

func (w *workspace) checkValue(i int, value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		w.fail(fmt.Errorf("Options.Scorer gave sentence %d the score %v", i, value))
	}
}

// score is the Score method of every built-in scorer.
func score(ctx context.Context, r rater, d *Document) (_ []float64, err error) {
	defer fault.Prefix(packageName, &err)
	if d == nil {
		return nil, errNilDocument
	}
	if err := r.check(); err != nil || d.Len() == 0 {
		return nil, err
	}
	w := newWorkspace(ctx)
	defer w.release()
	rating, err := w.rate(d, &Options{Sentences: defaultSentences, Scorer: r})
	if err != nil {
		return nil, err
	}
	scores := make([]float64, d.Len())
	for i := range w.steps(d.Len()) {
		scores[i] = rating.Value(i, d.words)
	}
	if err := w.err(); err != nil {
		return nil, err
	}
	return scores, nil
}

// rounded keeps the last bits of a sum from breaking a tie.
func rounded(scores []float64) fixed {
	for i, s := range scores {
		scores[i] = round(s)
	}
	return scores
}

func round(x float64) float64 { return math.RoundToEven(x*1e9) / 1e9 }
