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
// The limit is GOMEMLIMIT, or 16 GiB if that is unset, and never more than the
// system grants the process. Every package's ErrTooLarge is this value.
var ErrTooLarge = memory.ErrTooLarge

// Options say how text becomes weighted terms. The zero value keeps every word
// of any script with its case and form folded, and weights it as
// scikit-learn's TfidfVectorizer does.
type Options struct {
	// Language is any BCP 47 tag, such as "en", "pt-BR" or "pl", or a name such
	// as "english". It selects the rules for apostrophes and variant letters, and
	// for the [Languages] that have them a stemmer and a stop list. Empty suits
	// any text.
	Language string
	// NoStem leaves the words of the language unstemmed.
	NoStem bool
	// KeepStopWords turns the language's stop list off.
	KeepStopWords bool
	// NoNumbers drops every word that has a digit.
	NoNumbers bool
	// FoldAccents lets a word without accents find the word with them: "école"
	// gives the term of "ecole" as well as its own, so that an exact match still
	// scores highest. Word n-grams have only the plain form. A [Collection] folds
	// accents unless [CollectionOptions] say otherwise.
	FoldAccents bool
	// StopWords are dropped as well. They are split like any text, so letter
	// case does not matter; with a Tokenizer they must equal its tokens.
	StopWords []string
	// Tokenizer replaces the built-in word splitter. Nil means that one.
	Tokenizer Tokenizer `json:"-"`

	// WordGrams makes the terms runs of Min to Max words, joined by spaces,
	// after stop words are dropped. Zero means single words.
	WordGrams Range
	// CharGrams makes the terms runs of Min to Max characters within each
	// unstemmed word, which is padded with a space on each side. In a script
	// without spaces the word is the whole run. Zero means words. It excludes
	// WordGrams.
	CharGrams Range
	// ScriptGrams keeps CharGrams for alphabets, and gives other scripts the
	// lengths that suit them: 1 and 2 for Chinese and Japanese, 1 to 3 for Korean
	// and Ethiopic, and 2 to 4 for Thai and its neighbours.
	ScriptGrams bool
	// Version1Terms finds the terms of models stored in format version 1, which
	// load with it set: words only in lower case and NFC, cut at all punctuation,
	// and the stop lists of that version.
	Version1Terms bool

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
	// Vocabulary fixes the terms and their columns, in place of those limits; the
	// texts give only the weights. Its terms are as the analysis leaves them, so
	// stems if there is a Language: see [Terms]. One that no text has keeps its
	// column, with the idf of df = 0, or of df = 1 where that would be infinite.
	Vocabulary *Vocabulary `json:"-"`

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
// or numbers, with no folding beyond case, the terms found in 1% to 10% of the
// documents, and the weight
//
//	w = (1 + ln tf) · ln(N/df)
//
// It is for reproducing their experiment, on hundreds of documents or more.
func Paper(language string) Options {
	return Options{
		Language:      language,
		NoNumbers:     true,
		Version1Terms: true,
		MinShare:      0.01,
		MaxShare:      0.1,
		Weighting:     Weighting{TF: TFLog, IDF: IDFPlain, Norm: NormNone},
	}
}

func (o Options) check() error {
	err := cmp.Or(
		o.WordGrams.check("Options.WordGrams"), o.CharGrams.check("Options.CharGrams"),
		fault.NotNegative("Options.MinDF", o.MinDF), fault.NotNegative("Options.MaxDF", o.MaxDF),
		fault.NotNegative("Options.MaxTerms", o.MaxTerms),
		checkShare("Options.MinShare", o.MinShare), checkShare("Options.MaxShare", o.MaxShare),
		o.Weighting.check(), fault.NotNegative("Options.Workers", o.Workers),
	)
	switch {
	case err != nil:
		return err
	case o.WordGrams.Max > 1 && o.CharGrams.Max > 0:
		return errors.New("Options.WordGrams and Options.CharGrams are both set, want one of them")
	case o.ScriptGrams && (o.CharGrams.Max == 0 || o.Version1Terms):
		return errors.New("Options.ScriptGrams needs CharGrams, and excludes Version1Terms")
	case o.Vocabulary != nil && (max(o.MinDF, o.MaxDF, o.MaxTerms) > 0 || max(o.MinShare, o.MaxShare) > 0):
		return errors.New("Options.Vocabulary is set, so there can be no limit on document frequency or terms")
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
