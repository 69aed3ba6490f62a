package rouge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
)

// Options configures a [Scorer]. The zero value gives ROUGE-1, ROUGE-2 and
// ROUGE-L on the unstemmed words of any script.
type Options struct {
	// Mode chooses whose rules apply. Zero means [Unicode].
	Mode Mode
	// Metrics lists what to measure. Empty means N(1), N(2) and L().
	Metrics []Metric

	// Stem compares the stems of words. English, named or not, gets the Porter
	// stemmer of the mode's tool, which leaves words of up to three letters
	// alone; any other Language gets its Snowball stemmer, if it has one.
	Stem bool
	// Language chooses the stemmer, the letters that count as the same (Russian
	// е and ё), and the abbreviations that end no sentence. It is any BCP 47 tag,
	// or a name such as "french". It is not detected: empty means the same as "en",
	// and suits any language if Stem is not set. Only Unicode mode takes another.
	Language string
	// Split says where sentences end, for [Lsum], and in Perl mode for [L] and
	// [W]. Zero means the mode's own rule.
	Split Split
	// NoExceptions stems in Perl mode without the table of irregular forms, as
	// the script does where its database was rebuilt empty: a common accident
	// behind published scores.
	NoExceptions bool
	// StopWords are dropped before stemming, and before n-grams are formed. An
	// entry that is not exactly one word, such as "can't", matches nothing; but
	// a Korean one of several syllables matches where it stands alone.
	StopWords []string
	// Tokenizer, if not nil, replaces the mode's way of finding the words of a
	// line, or of a sentence where prose is split. Its tokens are not folded; Stem
	// and StopWords still apply. It must be safe for concurrent use.
	Tokenizer func(line string) []string `json:"-"`

	// Words cuts the candidate and each reference after that many words, stop
	// words included. In Perl mode, and with a Tokenizer, it counts what lies
	// between spaces, as the script's -l does. Zero means no limit.
	Words int
	// Bytes cuts each text after that many bytes, line breaks not counted, as
	// the script's -b does. Zero means no limit. Set Words or Bytes, not both.
	Bytes int

	// Combine is the rule for several references. Zero means the mode's own.
	Combine Combine
	// PrecisionWeight is α, up to 1, in
	//
	//	F = 1 / (α/P + (1−α)/R)
	//
	// It is the script's -p, and 1/(1+β²) for an F-β score. Zero means 0.5.
	PrecisionWeight float64

	// Workers is the most goroutines that work on a corpus. Zero means
	// GOMAXPROCS. It never changes a result.
	Workers int
	// Progress, if not nil, is told how many pairs [Scorer.ScoreAll] has scored.
	Progress func(done, total int) `json:"-"`
}

// resolve checks the options and fills in what zero stands for. It returns the
// language, which is nil for English.
func (o *Options) resolve() (*lang.Language, error) {
	language, err := lang.Parse(o.Language)
	if err != nil {
		return nil, fmt.Errorf("Options.Language: %w", err)
	}
	if language.Code() == "en" {
		language = nil
	}
	err = cmp.Or(
		modeNames.Check("Options.Mode", o.Mode), combineNames.Check("Options.Combine", o.Combine),
		splitNames.Check("Options.Split", o.Split),
		fault.NotNegative("Options.Words", o.Words), fault.NotNegative("Options.Bytes", o.Bytes),
		fault.NotNegative("Options.Workers", o.Workers), checkMetrics(o.Metrics))
	switch {
	case err != nil:
		return nil, err
	case language != nil && o.Mode != Unicode:
		return nil, fmt.Errorf("Options.Language is %q, but mode %v knows only English: use mode %v",
			o.Language, o.Mode, Unicode)
	case o.NoExceptions && (o.Mode != Perl || !o.Stem):
		return nil, fmt.Errorf("Options.NoExceptions needs Stem and mode %v", Perl)
	case o.Words > 0 && o.Bytes > 0:
		return nil, errors.New("Options.Words and Options.Bytes are both set, want at most one")
	case !(o.PrecisionWeight >= 0 && o.PrecisionWeight <= 1):
		return nil, fmt.Errorf("Options.PrecisionWeight is %v, want 0 to 1", o.PrecisionWeight)
	}

	o.Metrics = slices.Clone(o.Metrics)
	if len(o.Metrics) == 0 {
		o.Metrics = []Metric{N(1), N(2), L()}
	}
	o.PrecisionWeight = cmp.Or(o.PrecisionWeight, 0.5)
	if o.Mode == Perl {
		o.Combine = cmp.Or(o.Combine, Pooled)
	}
	if o.Mode == Unicode {
		o.Split = cmp.Or(o.Split, SplitProse)
	}
	o.Combine, o.Split = cmp.Or(o.Combine, BestF), cmp.Or(o.Split, SplitLines)
	return language, nil
}

func checkMetrics(metrics []Metric) error {
	for i, m := range metrics {
		if err := m.check(); err != nil {
			return fmt.Errorf("Options.Metrics[%d]: %w", i, err)
		}
		if slices.Contains(metrics[:i], m) {
			return fmt.Errorf("Options.Metrics has %v twice", m)
		}
	}
	return nil
}

// Mode is a set of rules for finding words, stemming, counting and rounding.
type Mode int

// The modes.
const (
	// Unicode follows rouge-score but keeps the words of every script: runs of
	// letters, digits and marks. They are folded, so that "ﬁn" is "fin", "STRASSE"
	// is "Straße", and Arabic and Hebrew need no vowel marks. Each character of
	// Chinese, Japanese, Korean, Thai, Lao, Khmer and Burmese is a word. On ASCII
	// English it equals RougeScore to the last bit, with or without Stem, except
	// that it splits prose for [Lsum].
	Unicode Mode = iota
	// RougeScore equals Google's rouge-score 0.1.2, which drops every letter
	// outside ASCII.
	RougeScore
	// Perl equals the script ROUGE-1.5.5, which drops those letters too, pools
	// several references and rounds to five decimals.
	Perl
)

var modeNames = enum.Names[Mode]{"unicode", "rouge-score", "perl"}

// String returns "unicode", "rouge-score" or "perl".
func (m Mode) String() string { return modeNames.String(m) }

// MarshalText returns the name that [Mode.String] gives.
func (m Mode) MarshalText() ([]byte, error) { return modeNames.Marshal(m) }

// UnmarshalText reads a name that [Mode.String] gives.
func (m *Mode) UnmarshalText(name []byte) error { return modeNames.Unmarshal(m, name) }

// Split is a rule for where sentences end. A line feed always ends one.
type Split int

// The rules for sentences.
const (
	// SplitByMode is SplitProse in Unicode mode and otherwise SplitLines.
	SplitByMode Split = iota
	// SplitLines takes each line for one sentence, as rouge-score and the script do.
	SplitLines
	// SplitProse also cuts each line at its stops, as summarize.Split cuts a
	// paragraph. The text may be in lower case, with spaces before its stops.
	SplitProse
)

var splitNames = enum.Names[Split]{"by-mode", "lines", "prose"}

// String returns "by-mode", "lines" or "prose".
func (s Split) String() string { return splitNames.String(s) }

// MarshalText returns the name that [Split.String] gives.
func (s Split) MarshalText() ([]byte, error) { return splitNames.Marshal(s) }

// UnmarshalText reads a name that [Split.String] gives.
func (s *Split) UnmarshalText(name []byte) error { return splitNames.Unmarshal(s, name) }

// Combine is a rule for scoring against several references. It applies to each
// metric on its own, and of references that tie the first wins.
type Combine int

// The rules for references.
const (
	// ByMode is Pooled in Perl mode and otherwise BestF.
	ByMode Combine = iota
	// BestF keeps the reference with the highest F, as rouge-score's
	// score_multi does.
	BestF
	// BestRecall keeps the reference with the highest recall: the script's -f B.
	BestRecall
	// Pooled divides the sum of the hits by the sum of the sizes, counting the
	// candidate once for each reference: the script's -f A.
	Pooled
)

var combineNames = enum.Names[Combine]{"by-mode", "best-f", "best-recall", "pooled"}

// String returns "by-mode", "best-f", "best-recall" or "pooled".
func (c Combine) String() string { return combineNames.String(c) }

// MarshalText returns the name that [Combine.String] gives.
func (c Combine) MarshalText() ([]byte, error) { return combineNames.Marshal(c) }

// UnmarshalText reads a name that [Combine.String] gives.
func (c *Combine) UnmarshalText(name []byte) error { return combineNames.Unmarshal(c, name) }
