package summarize

import (
	"cmp"
	"fmt"

	"github.com/lexspace/lexspace/internal/fault"
)

const (
	packageName      = "summarize"
	defaultSentences = 3
)

// Options say how long a summary is and how its sentences are chosen. The zero
// value gives three sentences by the [Coverage] model.
//
// Sentences, Words, Ratio and MaxCost are the budget. Zero sets no limit, and a
// summary keeps within all that are set. A sentence that does not fit is passed
// over, and the last of the budget stays unused rather than go to a poor one. If
// the best sentence exceeds the whole budget and none that fits comes near it,
// the summary is that sentence, cut.
type Options struct {
	// Sentences is the most sentences to take.
	Sentences int
	// Words is the most words to take. [CountWords] counts them.
	Words int
	// Ratio is the greatest share of the sentences to take, up to 1. It is
	// rounded down, but not below one sentence.
	Ratio float64
	// MaxCost is the most that the sentences may cost together. It is an error if
	// not even a word fits.
	MaxCost int
	// Cost measures a line of [Summary.String] with its line feed, for example in
	// a language model's tokens. Nil counts bytes. [TextAll] and [TextSeq] call it
	// from several goroutines at once.
	Cost func(line string) int `json:"-"`
	// Truncate cuts the last sentence chosen, so as to use all of Words or
	// MaxCost. That is how summarisers are compared; whole sentences read better.
	Truncate bool

	// Scorer rates the sentences: a [Method], a fitted [Model], or one of the
	// caller's own. Nil means [Coverage].
	Scorer Scorer
	// Query is a question or some keywords. The sentences most relevant to it are
	// taken, and the scorer decides between close ones. One that opens by pointing
	// back, as with "He" or "However", brings the one before if the budget allows.
	// A query has no effect if the text has none of its words, nor any like them:
	// see [Summary.MatchesQuery].
	Query string
	// KeepRepeats lets a summary hold sentences that have the same words in the
	// same order, apart from letter case, endings and punctuation.
	KeepRepeats bool

	// Language is a BCP 47 tag such as "en" or "pt-BR", or a name such as
	// "english". If it is empty, each text's is detected. "und" turns that off.
	// In a language with no stop list, words are neither stemmed nor dropped.
	Language string
	// Format is recognised unless it is named.
	Format Format
	// Abbreviations end no sentence: see [SplitOptions].
	Abbreviations []string
	// StopWords are dropped beside those of the language, in any letter case.
	StopWords []string
	// Stemmer replaces the language's stemmer. It is given words in lower case, and
	// by [TextAll] and [TextSeq] from several goroutines at once.
	Stemmer func(word string) string `json:"-"`

	// Seed drives the [Random] method.
	Seed uint64
	// Workers is the most texts that [TextAll] and [TextSeq] summarise at once. Zero
	// means GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how many texts [TextAll] has finished.
	Progress func(done, total int) `json:"-"`
}

// check validates the options and fills in the defaults.
func (o *Options) check() (reading, error) {
	if o.Sentences == 0 && o.Words == 0 && o.Ratio == 0 && o.MaxCost == 0 {
		o.Sentences = defaultSentences
	}
	if o.Scorer == nil {
		o.Scorer = Coverage
	}
	terms, err := newTermSettings(o.Language, o.StopWords, o.Stemmer)
	if !(o.Ratio >= 0 && o.Ratio <= 1) {
		err = fmt.Errorf("Options.Ratio is %v, want 0 to 1", o.Ratio)
	}
	format, formatErr := layoutOptions(o.Format, o.Abbreviations)
	return reading{terms, format}, cmp.Or(err, formatErr,
		fault.NotNegative("Options.Sentences", o.Sentences),
		fault.NotNegative("Options.Words", o.Words),
		fault.NotNegative("Options.MaxCost", o.MaxCost),
		fault.NotNegative("Options.Workers", o.Workers),
		fault.At(checkScorer(o.Scorer), "Options.Scorer"),
		fault.At(checkInput([]string{o.Query}, ""), "Options.Query"))
}
