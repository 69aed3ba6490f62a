package vsm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
)

// ErrTooLarge is wrapped by the error for work that would not fit in memory.
// The limit is GOMEMLIMIT if that is set, and otherwise 16 GiB or what the
// system grants the process, whichever is less.
var ErrTooLarge = memory.ErrTooLarge

// Options say how text becomes weighted terms. The zero value keeps every word
// of any script as it is written, in lower case, and weights it as
// scikit-learn's TfidfVectorizer does.
type Options struct {
	// Language selects a stemmer and a stop list. It is written as "en", "EN",
	// "en-GB" or "english"; [Languages] lists those that have them. Empty
	// means neither, and suits any language. So do "zh", "ja" and the other
	// languages that are written without spaces.
	Language string
	// NoStem leaves the words of the language unstemmed.
	NoStem bool
	// KeepStopWords turns the language's stop list off.
	KeepStopWords bool
	// NoNumbers drops every word that has a digit.
	NoNumbers bool
	// StopWords are dropped as well. They are split like any text, so letter
	// case does not matter; with a Tokenizer they must equal its tokens.
	StopWords []string
	// Tokenizer replaces the built-in word splitter. Nil means that one.
	Tokenizer Tokenizer `json:"-"`

	// WordGrams makes the terms runs of Min to Max words, joined by spaces,
	// after stop words are dropped. Zero means single words.
	WordGrams Range
	// CharGrams makes the terms runs of Min to Max characters within each
	// unstemmed word, which is padded with a space on each side. Zero means
	// words. It excludes WordGrams.
	CharGrams Range

	// MinDF and MaxDF keep only the terms that occur in at least and at most
	// that many documents. Zero means no limit.
	MinDF, MaxDF int
	// MinShare and MaxShare do the same with a share of the documents, in
	// [0, 1]. Zero means no limit.
	MinShare, MaxShare float64
	// MaxTerms keeps, of the remaining terms, that many with the most
	// occurrences; ties go to the first in the vocabulary's order. Zero means
	// all.
	MaxTerms int

	// Weighting turns counts into weights.
	Weighting Weighting

	// Workers is the most goroutines that the fit, the model and its matrices
	// use for one call. Zero means GOMAXPROCS. It changes no result and is not
	// saved.
	Workers int
}

// Tokenizer cuts a text into tokens, which are used as they come, with no
// change of case; empty ones are ignored. Stop words, stemming and n-grams
// still apply as the options say. It is called from several goroutines at
// once.
type Tokenizer func(text string) []string

// Range is the lengths from Min to Max, both included. They are at most 32.
type Range struct{ Min, Max int }

// Paper returns the setting of Besançon and Rajman: stems without stop words
// or numbers, the terms found in 1% to 10% of the documents, and the weight
//
//	w = (1 + ln tf) · ln(N/df)
//
// It is for reproducing their experiment, on hundreds of documents or more.
func Paper(language string) Options {
	return Options{
		Language:  language,
		NoNumbers: true,
		MinShare:  0.01,
		MaxShare:  0.1,
		Weighting: Weighting{TF: TFLog, IDF: IDFPlain, Norm: NormNone},
	}
}

func (o Options) check() error {
	err := cmp.Or(
		o.WordGrams.check("Options.WordGrams"), o.CharGrams.check("Options.CharGrams"),
		fault.NotNegative("Options.MinDF", o.MinDF), fault.NotNegative("Options.MaxDF", o.MaxDF), fault.NotNegative("Options.MaxTerms", o.MaxTerms),
		checkShare("Options.MinShare", o.MinShare), checkShare("Options.MaxShare", o.MaxShare),
		o.Weighting.check(), fault.NotNegative("Options.Workers", o.Workers),
	)
	switch {
	case err != nil:
		return err
	case o.WordGrams.Max > 1 && o.CharGrams.Max > 0:
		return errors.New("Options.WordGrams and Options.CharGrams are both set, want one of them")
	case o.MaxDF > 0 && o.MinDF > o.MaxDF:
		return fmt.Errorf("Options.MinDF is %d, above MaxDF, %d", o.MinDF, o.MaxDF)
	case o.MaxShare > 0 && o.MinShare > o.MaxShare:
		return fmt.Errorf("Options.MinShare is %v, above MaxShare, %v", o.MinShare, o.MaxShare)
	}
	return nil
}

func (r Range) check(field string) error {
	if r != (Range{}) && (r.Min < 1 || r.Max < r.Min || r.Max > analysis.MaxGram) {
		return fmt.Errorf("%s is %v, want 1 ≤ Min ≤ Max ≤ %d", field, r, analysis.MaxGram)
	}
	return nil
}

func checkShare(field string, share float64) error {
	if !(share >= 0 && share <= 1) {
		return fmt.Errorf("%s is %v, want 0 to 1", field, share)
	}
	return nil
}

// keeps reports whether a term found in df of n documents is within the limits.
func (o *Options) keeps(df, n int) bool {
	// Dividing rounds 7/100 to the number that is written 0.07; 0.07·100 exceeds 7.
	share := float64(df) / float64(n)
	return df >= max(1, o.MinDF) && share >= o.MinShare &&
		(o.MaxDF == 0 || df <= o.MaxDF) && (o.MaxShare == 0 || share <= o.MaxShare)
}
