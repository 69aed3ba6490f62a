package translate

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
)

// checker judges the blocks of one file, in order.
type checker struct {
	// lexicon is the space's, or that of earlier rows, or nil.
	lexicon *lexicon.Lexicon
	learns  bool
	// lesson holds the good rows of the last block, if the lexicon is yet to
	// learn from them.
	lesson *[2]lexicon.Texts
}

func newChecker(ctx context.Context, opts CheckOptions) (*checker, error) {
	if err := fault.NotNegative("CheckOptions.Workers", opts.Workers); err != nil {
		return nil, err
	}
	lex, err := opts.Space.lexiconNamed(ctx, "CheckOptions", opts.SourceLanguage, opts.TargetLanguage)
	return &checker{lexicon: lex, learns: lex == nil}, err
}

// rowBlock is the rows of a block that have text on both sides.
type rowBlock struct {
	sources, targets *wording // Their tokens have the same numbers.
	compareStops     bool
	copied           []float64 // the probability that each is untranslated
	evidence         []evidence
}

func (c *checker) check(ctx context.Context, rows []row) ([]Verdict, error) {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	verdicts := make([]Verdict, len(rows))
	var places []int
	var sources, targets []string
	for k, r := range rows {
		switch blankSource, blankTarget := isBlank(r[0]), isBlank(r[1]); {
		case blankSource && blankTarget, r.needsNoTranslation():
			verdicts[k].Confidence = 1
		case blankSource || blankTarget:
			verdicts[k].Fault = Missing
		default:
			places, sources, targets = append(places, k), append(sources, r[0]), append(targets, r[1])
		}
	}
	if len(places) == 0 {
		return verdicts, ctx.Err()
	}
	b, err := newRowBlock(ctx, sources, targets)
	if err != nil {
		return nil, err
	}
	judged, err := c.judge(ctx, b)
	for k, verdict := range judged {
		verdicts[places[k]] = verdict
	}
	return verdicts, err
}

// needsNoTranslation reports whether both sides are one text without letters, such as
// a number or a line of stars.
func (r row) needsNoTranslation() bool {
	source := strings.TrimFunc(r[0], isInvisible)
	return source == strings.TrimFunc(r[1], isInvisible) && !strings.ContainsFunc(source, unicode.IsLetter)
}

func isBlank(text string) bool { return strings.TrimFunc(text, isInvisible) == "" }

func newRowBlock(ctx context.Context, sources, targets []string) (*rowBlock, error) {
	both, err := describe(ctx, slices.Concat(sources, targets))
	if err != nil {
		return nil, err
	}
	n, all := len(sources), upTo(2*len(sources))
	b := &rowBlock{sources: both.pick(all[:n]), targets: both.pick(all[n:]), evidence: make([]evidence, n)}
	b.compareStops, b.copied = usesStops(sources) && usesStops(targets), findCopies(b.sources.tokens, b.targets.tokens)
	return b, memory.Charge(ctx, 2*both.footprint(), "the words of %d rows", n)
}

func (c *checker) judge(ctx context.Context, b *rowBlock) (verdicts []Verdict, err error) {
	if c.lesson != nil {
		if c.lexicon, err = lexicon.Train(ctx, c.lesson[0], c.lesson[1]); err != nil {
			return nil, err
		}
		c.lesson = nil
	}
	n := len(b.evidence)
	if c.lexicon != nil {
		if err = b.weigh(ctx, c.lexicon, upTo(n)); err == nil {
			verdicts, err = b.verdicts(ctx)
		}
	} else {
		verdicts, err = b.judgeByItself(ctx)
	}
	if good := goodRows(verdicts); c.learns && 2*len(good) > n {
		c.lesson = &[2]lexicon.Texts{b.sources.tokens.Select(good), b.targets.tokens.Select(good)}
	}
	return verdicts, err
}

func goodRows(verdicts []Verdict) (rows []int) {
	for i, verdict := range verdicts {
		if verdict.Fault == NoFault {
			rows = append(rows, i)
		}
	}
	return rows
}

// judgeByItself learns from the rows that are no copies. If many turn out to be
// faulty, it learns once more without them.
func (b *rowBlock) judgeByItself(ctx context.Context) (verdicts []Verdict, err error) {
	const clean = 0.9 // the share of good rows above which the rest do no harm
	n := len(b.evidence)
	teachers := slices.DeleteFunc(upTo(n), func(i int) bool { return b.copied[i] > 0.5 })
	for range 2 {
		if err := b.weighInFolds(ctx, teachers); err != nil {
			return nil, err
		}
		if verdicts, err = b.verdicts(ctx); err != nil {
			return nil, err
		}
		good := goodRows(verdicts)
		if share := float64(len(good)) / float64(len(teachers)+1); share > clean || share < 1-clean {
			break
		}
		teachers = good
	}
	return verdicts, nil
}

// weighInFolds weighs each row with a lexicon learnt from the teachers of the
// other folds. The words of a source decide its fold, so that repeats share one.
func (b *rowBlock) weighInFolds(ctx context.Context, teachers []int) error {
	const folds = 5
	n := len(b.evidence)
	foldOf := make([]uint64, n)
	for i := range foldOf {
		foldOf[i] = b.sources.digest(i) % folds
	}
	for fold := range uint64(folds) {
		others := slices.DeleteFunc(slices.Clone(teachers), func(i int) bool { return foldOf[i] == fold })
		ctx, budget := memory.Open(ctx)
		lex, err := lexicon.Train(ctx, b.sources.tokens.Select(others), b.targets.tokens.Select(others))
		if err == nil {
			err = b.weigh(ctx, lex, slices.DeleteFunc(upTo(n), func(i int) bool { return foldOf[i] != fold }))
		}
		budget.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// weigh finds the evidence on some of the rows.
func (b *rowBlock) weigh(ctx context.Context, lex *lexicon.Lexicon, rows []int) error {
	t, err := newTargets(ctx, b.targets.pick(rows), lex, b.compareStops)
	if err != nil {
		return err
	}
	return t.eachSource(ctx, b.sources.pick(rows), func(j *judge, k int) {
		b.evidence[rows[k]] = j.weigh(k, 0)
	})
}
