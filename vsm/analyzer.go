package vsm

import (
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// Languages returns the codes of the languages that have a stemmer and a stop
// list. Any other is accepted too, and has neither.
func Languages() []string {
	var codes []string
	for _, l := range lang.WithStemmers() {
		codes = append(codes, l.Code())
	}
	return codes
}

// LanguageCode returns the code under which the library knows a language that
// is written as for [Options.Language]: "en" for "en-GB" and for "English".
func LanguageCode(name string) (code string, err error) {
	defer fault.Prefix("vsm", &err)
	l, err := lang.Parse(name)
	return l.Code(), err
}

// EncodingError is wrapped by the error for a text that is not valid UTF-8, here
// and in the packages dsir, translate and summarize.
type EncodingError struct {
	// Index is the text's place among those given.
	Index int
	// Offset is that of the first bad byte in the text, or in a ready-made token.
	Offset int
}

// Error gives the offset. The error that wraps it names the text.
func (e *EncodingError) Error() string { return fmt.Sprintf("invalid UTF-8 at byte %d", e.Offset) }

// analyzer is the checked options, and the analysis that they ask for.
type analyzer struct {
	opts  Options
	steps *analysis.Analyzer
}

func newAnalyzer(opts Options) (*analyzer, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	language, err := lang.Parse(opts.Language)
	if err != nil {
		return nil, fmt.Errorf("Options.Language: %w", err)
	}
	opts.Language, opts.StopWords = language.Code(), slices.Clone(opts.StopWords)
	settings := analysis.Default(language)
	if opts.Version1Terms {
		settings = analysis.Version1(language)
	}
	settings.NoNumbers, settings.FoldAccents, settings.ScriptGrams = opts.NoNumbers, opts.FoldAccents, opts.ScriptGrams
	settings.CharGrams, settings.WordGrams = analysis.Range(opts.CharGrams), analysis.Range(opts.WordGrams)
	settings.Rules.Unspaced = token.Pairs
	if opts.CharGrams.Max > 0 && !opts.Version1Terms {
		settings.Rules.Unspaced = token.Runs
	}
	if opts.NoStem || opts.CharGrams.Max > 0 {
		settings.Stem = nil
	}
	if opts.KeepStopWords {
		settings.StopWords, settings.Rules.Acronyms = new(intern.Table), false
	}
	for i, word := range opts.StopWords {
		if at := token.InvalidAt(word); at >= 0 {
			return nil, fmt.Errorf("Options.StopWords[%d]: %w", i, &EncodingError{Index: i, Offset: at})
		}
	}
	settings.AddStopTokens(opts.StopWords)
	if opts.Tokenizer == nil {
		settings.AddStopWords(opts.StopWords)
	}
	return &analyzer{opts, analysis.New(settings)}, nil
}

// sameTerms reports whether two analyzers find the same terms in any text, as
// far as can be seen: tokenizers cannot be compared.
func (a *analyzer) sameTerms(b *analyzer) bool {
	sorted := func(t *intern.Table) []string { return slices.Sorted(slices.Values(t.Words())) }
	x, y := a.steps, b.steps
	return x.Language == y.Language && x.Rules == y.Rules &&
		a.opts.NoStem == b.opts.NoStem && x.NoNumbers == y.NoNumbers &&
		x.FoldAccents == y.FoldAccents && x.CharGrams == y.CharGrams && x.ScriptGrams == y.ScriptGrams &&
		(x.WordGrams == y.WordGrams || !x.JoinsWords() && !y.JoinsWords()) &&
		(a.opts.Tokenizer == nil) == (b.opts.Tokenizer == nil) &&
		slices.Equal(sorted(x.StopWords), sorted(y.StopWords))
}
