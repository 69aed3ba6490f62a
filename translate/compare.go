package translate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/mteval"
	"github.com/lexspace/lexspace/internal/parallel"
)

// CompareOptions configure [Compare]. The zero value gives sacreBLEU's default
// chrF and BLEU, with a paired bootstrap.
type CompareOptions struct {
	// ChrFPlusPlus adds words and pairs of words to chrF, which makes it chrF++.
	ChrFPlusPlus bool
	// Tokenizer finds the words of BLEU. Zero means [Tokenizer13a], as in sacreBLEU,
	// which gives a BLEU near 0 to any text without spaces between its words. It
	// does not affect chrF, and so not the ranking.
	Tokenizer Tokenizer

	// Baseline names the system that the others are tested against. Empty means
	// the best.
	Baseline string
	// Resamples is the number of random corpora. Zero means 1,000.
	Resamples int
	// Confidence is the intervals' level, below 1. Zero means 0.95.
	Confidence float64
	// Seed fixes the random corpora.
	Seed uint64
	// NoBootstrap gives the scores alone, which is quicker.
	NoBootstrap bool

	// Workers limits the goroutines. Zero means GOMAXPROCS. It never changes a
	// result.
	Workers int
	// Progress, if not nil, is told how many segments and resamples are done.
	Progress func(done, total int) `json:"-"`
}

// Tokenizer is one of sacreBLEU's ways to find the words of BLEU.
type Tokenizer int

// These are the tokenizers.
const (
	// Tokenizer13a cuts at spaces and ASCII punctuation, as mteval-v13a does.
	Tokenizer13a Tokenizer = iota
	// TokenizerChinese also makes a word of each Chinese character.
	TokenizerChinese
	// TokenizerCharacters makes a word of every character. It suits Japanese,
	// Thai and the other scripts that are written without spaces.
	TokenizerCharacters
)

var tokenizerNames = enum.Names[Tokenizer]{"13a", "zh", "char"}

// String returns sacreBLEU's name: "13a", "zh" or "char".
func (t Tokenizer) String() string { return tokenizerNames.String(t) }

// MarshalText returns the name that [Tokenizer.String] gives.
func (t Tokenizer) MarshalText() ([]byte, error) { return tokenizerNames.Marshal(t) }

// UnmarshalText reads a name that [Tokenizer.String] gives.
func (t *Tokenizer) UnmarshalText(name []byte) error { return tokenizerNames.Unmarshal(t, name) }

// System says how near a translation system comes to the references.
type System struct {
	// Name is the system's key in the map given to [Compare].
	Name string `json:"name"`
	// ChrF and BLEU are scores of the whole corpus, from 0 to 100.
	ChrF float64 `json:"chrf"`
	BLEU float64 `json:"bleu"`
	// The bootstraps are zero with CompareOptions.NoBootstrap.
	ChrFBootstrap Bootstrap `json:"chrf_bootstrap,omitzero"`
	BLEUBootstrap Bootstrap `json:"bleu_bootstrap,omitzero"`
}

// Bootstrap says how much a score owes to the choice of segments. Every system
// is scored on the same random corpora, drawn from them with replacement.
type Bootstrap struct {
	// Low and High bound the score's percentile interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Difference is the score less the baseline's, with an interval of its own.
	Difference     float64 `json:"difference"`
	DifferenceLow  float64 `json:"difference_low"`
	DifferenceHigh float64 `json:"difference_high"`
	// P is the two-sided p-value of the difference d,
	//
	//	p = (1 + b) / (1 + m)
	//
	// where in b of the m corpora the difference is at least |d| away from d. It is
	// 1 for the baseline, and for n segments never below 2/2ⁿ, the chance that all
	// favour one of two equal systems. It is not corrected for testing several.
	P float64 `json:"p"`
}

// Compare ranks translation systems by chrF, best first and by name where they
// tie, and gives BLEU beside it. Both equal sacreBLEU 2.6's defaults: case
// counts, and the text is not normalised. To judge translations that have no
// reference, use [Check].
//
// Each of the references is a whole translation, as each system is:
// references[r][i] and systems[name][i] translate segment i. An empty segment
// is scored like any other, and invalid UTF-8 is a [vsm.EncodingError].
//
// ChrF (Popović 2015) is the F₂ of the mean precision and recall of character
// n-grams of length 1 to 6, white space apart, against each segment's best
// reference. BLEU (Papineni et al. 2002) is the geometric mean of the precisions
// of word n-grams of length 1 to 4, with a penalty for being too short.
//
// Time is linear in the text for each pair of a system and a reference, and in
// the segments for each resample. Memory is about 220 bytes for each segment of
// each system.
func Compare(ctx context.Context, references [][]string, systems map[string][]string,
	opts CompareOptions) (ranking []System, err error) {
	defer fault.Prefix("translate", &err)
	names := slices.Sorted(maps.Keys(systems))
	if err := cmp.Or(checkSystems(ctx, references, names, systems), opts.resolve(names)); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	corpus := mteval.Corpus{
		References: references, WordGrams: opts.ChrFPlusPlus, Tokenizer: mteval.Tokenizer(opts.Tokenizer),
	}
	for _, name := range names {
		corpus.Systems = append(corpus.Systems, systems[name])
	}
	progress := parallel.NewProgress(opts.Progress, len(references[0])+opts.Resamples)
	counts, err := corpus.Count(ctx, progress)
	if err != nil {
		return nil, err
	}
	chrF, bleu := counts.Scores()
	for s, name := range names {
		ranking = append(ranking, System{Name: name, ChrF: chrF[s], BLEU: bleu[s]})
	}
	if !opts.NoBootstrap {
		baseline := slices.Index(chrF, slices.Max(chrF))
		if opts.Baseline != "" {
			baseline = slices.Index(names, opts.Baseline)
		}
		if err := bootstrapSystems(ctx, ranking, baseline, counts, opts, progress); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(ranking, func(a, b System) int { return cmp.Compare(b.ChrF, a.ChrF) })
	return ranking, nil
}

const defaultResamples = 1000

// resolve checks the options, and fills in those of the bootstrap if there is one.
func (o *CompareOptions) resolve(names []string) error {
	switch {
	case o.Baseline != "" && !slices.Contains(names, o.Baseline):
		return fmt.Errorf("CompareOptions.Baseline is %q, which is not one of the systems", o.Baseline)
	case o.NoBootstrap && (o.Baseline != "" || o.Resamples != 0 || o.Confidence != 0 || o.Seed != 0):
		return errors.New("CompareOptions.NoBootstrap is set, so Baseline, Resamples, Confidence and Seed have no use")
	case !(o.Confidence >= 0 && o.Confidence < 1):
		return fmt.Errorf("CompareOptions.Confidence is %v, want a share between 0 and 1, such as 0.95", o.Confidence)
	case !o.NoBootstrap:
		o.Resamples, o.Confidence = cmp.Or(o.Resamples, defaultResamples), cmp.Or(o.Confidence, 0.95)
	}
	return cmp.Or(tokenizerNames.Check("CompareOptions.Tokenizer", o.Tokenizer),
		fault.NotNegative("CompareOptions.Resamples", o.Resamples),
		fault.NotNegative("CompareOptions.Workers", o.Workers))
}

func checkSystems(ctx context.Context, references [][]string, names []string, systems map[string][]string) error {
	switch {
	case len(references) == 0:
		return errors.New("there are no references")
	case len(references[0]) == 0:
		return errors.New("references[0] has no segments")
	case len(names) == 0:
		return errors.New("there are no systems to compare")
	}
	for r, segments := range references {
		if err := checkSegments(ctx, segments, len(references[0])); err != nil {
			return fault.At(err, "references[%d]", r)
		}
	}
	for _, name := range names {
		if err := checkSegments(ctx, systems[name], len(references[0])); err != nil {
			return fault.At(err, "system %q", name)
		}
	}
	return nil
}

func checkSegments(ctx context.Context, segments []string, want int) error {
	if len(segments) != want {
		return fmt.Errorf("%d segments, but references[0], which is one whole translation, has %d", len(segments), want)
	}
	return checkEncoding(ctx, "segment", segments)
}

// Signature states the settings behind the scores against so many references,
// as sacreBLEU does, to be published with them.
func (o CompareOptions) Signature(references int) string {
	name, wordOrder := "chrF2", 0
	if o.ChrFPlusPlus {
		name, wordOrder = "chrF2++", 2
	}
	common := fmt.Sprintf("nrefs:%d|case:mixed", references)
	if !o.NoBootstrap {
		common = fmt.Sprintf("nrefs:%d|bs:%d|seed:%d|case:mixed", references, cmp.Or(o.Resamples, defaultResamples), o.Seed)
	}
	return fmt.Sprintf("%s|%s|eff:yes|nc:6|nw:%d|space:no|version:lexspace-1 "+
		"BLEU|%[2]s|eff:no|tok:%[4]v|smooth:exp|version:lexspace-1", name, common, wordOrder, o.Tokenizer)
}
