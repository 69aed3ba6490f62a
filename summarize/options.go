package summarize

import (
	"fmt"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

const (
	packageName      = "summarize"
	defaultSentences = 3
)

// Options say how long a summary is and how its sentences are chosen. The zero
// value gives three sentences by the [Coverage] model.
//
// Sentences, Words and Ratio are the budget. Zero sets no limit, and a summary
// keeps within all that are set.
type Options struct {
	// Sentences is the most sentences to take.
	Sentences int
	// Words is the most words to take. [CountWords] counts them. A sentence that
	// does not fit is passed over, and [Coverage] leaves the last words unused
	// rather than spend them on a poor sentence. If none fits, the best is cut.
	Words int
	// Ratio is the greatest share of the sentences to take, up to 1. It is
	// rounded down, but not below one sentence.
	Ratio float64
	// Truncate cuts the last sentence chosen, so as to use all of Words. That is
	// how summarisers are compared; whole sentences read better.
	Truncate bool

	// Scorer rates the sentences: a [Method], a fitted [Model], or one of the
	// caller's own. Nil means [Coverage].
	Scorer Scorer
	// Query favours the sentences that hold its words, the rarer in the text the
	// more. It has no effect if it is empty or none of them occurs.
	Query string
	// KeepRepeats lets a summary hold sentences that have the same words in the
	// same order, apart from letter case, endings and punctuation.
	KeepRepeats bool

	// Language is written as "en", "en-GB" or "english". If it is empty, each
	// text gets the language whose stop list fits it; if none does, words are
	// neither stemmed nor dropped.
	Language string
	// Seed drives the [Random] method.
	Seed uint64
	// Workers is the most texts that [TextAll] and [TextSeq] summarise at once. Zero
	// means GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how many texts [TextAll] has finished.
	Progress func(done, total int) `json:"-"`
}

// check validates the options, fills in the defaults and parses the language.
func (o *Options) check() (*lang.Language, error) {
	switch {
	case o.Sentences < 0:
		return nil, fmt.Errorf("Options.Sentences is %d, want 0 or more", o.Sentences)
	case o.Words < 0:
		return nil, fmt.Errorf("Options.Words is %d, want 0 or more", o.Words)
	case !(o.Ratio >= 0 && o.Ratio <= 1):
		return nil, fmt.Errorf("Options.Ratio is %v, want 0 to 1", o.Ratio)
	case o.Sentences == 0 && o.Words == 0 && o.Ratio == 0:
		o.Sentences = defaultSentences
	}
	if o.Scorer == nil {
		o.Scorer = Coverage
	}
	if err := checkScorer(o.Scorer); err != nil {
		return nil, fault.At(err, "Options.Scorer")
	}
	if err := token.Check(o.Query); err != nil {
		return nil, fault.At(err, "Options.Query")
	}
	if err := fault.NotNegative("Options.Workers", o.Workers); err != nil {
		return nil, err
	}
	return lang.Parse(o.Language)
}

// budget is the room left in a summary.
type budget struct{ sentences, words int }

// budget returns the limits for d, which are never more than it holds.
func (o *Options) budget(d *Document) budget {
	b := budget{d.Len(), d.words}
	if o.Sentences > 0 {
		b.sentences = min(b.sentences, o.Sentences)
	}
	if o.Ratio > 0 {
		const slack = 1e-9 // 0.29 × 100 is just under 29
		b.sentences = min(b.sentences, max(1, int(o.Ratio*float64(d.Len())+slack)))
	}
	if o.Words > 0 {
		b.words = min(b.words, o.Words)
	}
	return b
}
