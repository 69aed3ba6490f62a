package translate

import (
	"context"
	"errors"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Space turns documents of several languages into comparable vectors. It is
// immutable and safe for concurrent use.
type Space struct {
	method     Method
	dimensions int
	workers    int
	sides      []*side // in order of their codes
	// lexicons has one from each side to each: see lexicons.go.
	lexicons []parallel.Lazy[lexicon.Lexicon]

	once   sync.Once
	digest string
}

var errNoSpace = errors.New("the Space is not from Fit, FitUnaligned or LoadSpace")

// Fit learns a space from reference texts that are aligned: text i of each
// language is a translation of text i of the others. A thousand sentences or some
// hundreds of paragraphs are enough. More are better, as are those on the subjects
// to be matched. A space of one language matches texts within it.
//
// A key is a BCP 47 tag, such as "de", "pt-BR" or "zh-Hant", or the English name
// of a language that [vsm.Options] knows. Keys that differ in script or region
// are different languages. It is an error if a key is no language, if the sets
// are empty or of unequal length, or if a language has no terms.
//
// The default method also learns which words translate which, from up to 40,000
// sentences or some thousands of paragraphs. With more than three languages, that
// waits for the first use of each pair.
//
// With d dimensions (see [Options]), each language takes d³ operations and 12d²
// bytes, of which the space keeps 4d². All else is linear in the texts.
func Fit(ctx context.Context, reference map[string][]string, opts Options) (space *Space, err error) {
	defer fault.Prefix("translate", &err)
	if err := opts.check(); err != nil {
		return nil, err
	}
	codes, texts, err := alignedTexts(reference)
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	s := &Space{method: opts.Method, dimensions: opts.dimensions(len(texts[0])), workers: opts.Workers}
	progress := parallel.NewProgress(opts.Progress, len(codes))
	for i, code := range codes {
		l, err := s.fitSide(ctx, code, texts[i])
		if err != nil {
			return nil, fault.At(err, "language %s", code)
		}
		s.sides = append(s.sides, l)
		if s.method == Ridge && len(s.sides) == len(codes) {
			if err := s.learnLexicons(ctx, texts); err != nil {
				return nil, err
			}
		}
		progress.Add(1)
	}
	return s, nil
}

// limit returns ctx with a limit on its workers: the given one, or else that of the
// space, which may be nil.
func (s *Space) limit(ctx context.Context, workers int) context.Context {
	if workers == 0 && s != nil {
		workers = s.workers
	}
	return parallel.Limit(ctx, workers)
}

// Languages returns the codes of the space's languages in alphabetical order.
func (s *Space) Languages() []string {
	if s == nil {
		return nil
	}
	var codes []string
	for _, l := range s.sides {
		codes = append(codes, l.code)
	}
	return codes
}

// Transform returns the vector of each text, which is in the given language.
// A vector does not depend on the other texts. That of a text with no known
// term is zero, and only its names and numbers can match.
//
// The language may be more or less precise than the space's, as "en-GB" or "zh"
// is for "en" and "zh-Hans". It is an error if it is in another script, or if
// two of the space's fit it equally well.
//
// With d dimensions, each text takes about 2d² operations, and 2d bytes
// beside about twice its own size.
func (s *Space) Transform(ctx context.Context, texts []string, language string) (vectors *Vectors, err error) {
	defer fault.Prefix("translate", &err)
	l, err := s.sideOf(language)
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, s.workers))
	defer budget.Close()
	if err := chargeVectors(ctx, len(texts), s.dimensions); err != nil {
		return nil, err
	}
	if err := l.unpack(ctx); err != nil {
		return nil, err
	}
	docs, err := l.model.Transform(ctx, texts)
	if err != nil {
		return nil, err
	}
	v := &Vectors{space: s, side: l}
	if v.rows, err = l.place(ctx, *csr.Of(docs), nil); err != nil {
		return nil, err
	}
	if s.hasLexicons() {
		if v.wording, err = describe(ctx, texts); err != nil {
			return nil, err
		}
	}
	return v, nil
}
