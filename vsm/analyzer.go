package vsm

import (
	"context"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// Languages returns the codes of the languages that have a stemmer and a stop
// list. Text in any other works with no [Options.Language].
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

// Terms returns the terms that the options find in a text, in order and before
// any limit on the vocabulary.
func Terms(ctx context.Context, text string, opts Options) (found []string, err error) {
	defer fault.Prefix("vsm", &err)
	a, err := newAnalyzer(opts)
	if err != nil {
		return nil, err
	}
	c := &Counts{analyzer: a, ordered: true}
	if err := c.add(ctx, documents{texts: []string{text}}); err != nil {
		return nil, err
	}
	t, err := newTable(ctx, c)
	if err != nil {
		return nil, err
	}
	var terms []string
	for _, id := range t.sequence(nil, &c.chunks[0], 0) {
		terms = append(terms, t.terms.Word(id))
	}
	return terms, nil
}

// EncodingError is wrapped by the error for a text that is not valid UTF-8, in
// every package of the library.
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
		return nil, err
	}
	opts.Language, opts.StopWords = language.Code(), slices.Clone(opts.StopWords)
	settings := analysis.Settings{
		Rules:     language.Rules(),
		Language:  language,
		NoNumbers: opts.NoNumbers,
		CharGrams: analysis.Range(opts.CharGrams),
		WordGrams: analysis.Range(opts.WordGrams),
	}
	settings.Rules.Pairs = true
	if language != nil && !opts.NoStem && opts.CharGrams.Max == 0 {
		settings.Stem = language.Stem
	}
	if settings.StopWords, err = stopWords(&opts, language, settings.Rules); err != nil {
		return nil, err
	}
	return &analyzer{opts, analysis.New(settings)}, nil
}

// stopWords returns the language's list and the caller's together.
func stopWords(opts *Options, language *lang.Language, rules token.Rules) (*intern.Table, error) {
	stop := new(intern.Table)
	if !opts.KeepStopWords {
		stop = language.StopWords()
	}
	if len(opts.StopWords) == 0 {
		return stop, nil
	}
	stop = intern.TableOf(stop.Words())
	for i, word := range opts.StopWords {
		if err := token.Check(word); err != nil {
			return nil, fmt.Errorf("Options.StopWords[%d]: %w", i, err)
		}
		stop.Add(word)
		if opts.Tokenizer == nil {
			analysis.AddWords(stop, word, rules)
		}
	}
	return stop, nil
}

// sameTerms reports whether two analyzers find the same terms in any text, as
// far as can be seen: tokenizers cannot be compared.
func (a *analyzer) sameTerms(b *analyzer) bool {
	sorted := func(t *intern.Table) []string { return slices.Sorted(slices.Values(t.Words())) }
	x, y := a.steps, b.steps
	return x.Language == y.Language && x.Rules == y.Rules &&
		a.opts.NoStem == b.opts.NoStem && x.NoNumbers == y.NoNumbers &&
		x.CharGrams == y.CharGrams &&
		(x.WordGrams == y.WordGrams || !x.JoinsWords() && !y.JoinsWords()) &&
		(a.opts.Tokenizer == nil) == (b.opts.Tokenizer == nil) &&
		slices.Equal(sorted(x.StopWords), sorted(y.StopWords))
}
