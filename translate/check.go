package translate

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Fault is why a row of an aligned file is no translation.
type Fault int

// These are the faults.
const (
	// NoFault is that of a row that is more likely a translation than not.
	NoFault Fault = iota
	// Unrelated is a target that translates another sentence.
	Unrelated
	// CutShort is a target that translates only a part of its source.
	CutShort
	// Merged is a target that translates its source and more.
	Merged
	// NumbersDiffer is a target that states other numbers than its source.
	NumbersDiffer
	// Untranslated is a target that is its source, or nearly.
	Untranslated
	// Missing is a row of which one side is blank.
	Missing
)

var faultNames = enum.Names[Fault]{
	"none", "unrelated", "cut-short", "merged", "numbers-differ", "untranslated", "missing",
}

// String returns "none", "unrelated", "cut-short", "merged", "numbers-differ",
// "untranslated" or "missing".
func (f Fault) String() string { return faultNames.String(f) }

// MarshalText returns the fault's name.
func (f Fault) MarshalText() ([]byte, error) { return faultNames.Marshal(f) }

// UnmarshalText sets f to the fault of that name.
func (f *Fault) UnmarshalText(name []byte) error { return faultNames.Unmarshal(f, name) }

// Verdict is what [Check] finds of one row.
type Verdict struct {
	// Confidence estimates the probability that the target translates the source.
	Confidence float64 `json:"confidence"`
	// Fault is the likeliest fault if Confidence is under 0.5, and else NoFault.
	Fault Fault `json:"fault,omitempty"`
}

// CheckOptions configure [Check] and [CheckSeq]. The zero value learns from the
// rows themselves, and suits any two languages.
type CheckOptions struct {
	// Space, if not nil, supplies the lexicon, which helps a file of under some
	// thousands of rows, or one that is mostly wrong. One of the [Paper] method or
	// of format version 1 has none, and is an error.
	Space *Space `json:"-"`
	// SourceLanguage and TargetLanguage name two languages of Space. Without a
	// Space they are not needed.
	SourceLanguage, TargetLanguage string
	// Workers limits the goroutines. Zero means the limit of the space, or else
	// GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how many rows Check has judged.
	Progress func(done, total int) `json:"-"`
}

// Check tells for each row of a file that claims to be aligned whether target i
// translates source i and, if not, what is likely wrong. It weighs their words,
// names, numbers, lengths and punctuation, and not their vectors. A row that is
// blank on both sides, or has the same text without letters on both, has no fault.
//
// Rows are judged in blocks of up to 20,000. With no [CheckOptions.Space], the
// first block is judged in five parts, each by a lexicon learnt from the other
// four, and a later block by one learnt from the good rows before it. So no row
// vouches for itself. A few hundred rows teach enough. With some tens, little
// but lengths, names and numbers can be judged: another sentence of the right length
// usually passes, and a good row may be called [Unrelated]. How common each fault is
// is estimated in each block, so a doubtful row fares better in a clean file.
//
// It is an error if the sides are of unequal length or not valid UTF-8. Time is
// linear in the text, and memory beside the result is bounded.
func Check(ctx context.Context, sources, targets []string, opts CheckOptions) (verdicts []Verdict, err error) {
	defer fault.Prefix("translate", &err)
	if len(sources) != len(targets) {
		return nil, fmt.Errorf("there are %d sources but %d targets: aligned texts must be of equal length",
			len(sources), len(targets))
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if verdicts, err = memory.Make[Verdict](ctx, len(sources), "the verdicts"); err != nil {
		return nil, err
	}
	rows := func(yield func(source, target string) bool) {
		for i, source := range sources {
			if !yield(source, targets[i]) {
				return
			}
		}
	}
	progress, done := parallel.NewProgress(opts.Progress, len(sources)), 0
	for verdict, err := range checkRows(ctx, rows, opts) {
		if err != nil {
			return nil, err
		}
		verdicts[done] = verdict
		done++
		progress.Add(1)
	}
	return verdicts, nil
}

// CheckSeq is [Check] for a stream of sources and their targets, which need not
// fit in memory. It yields the same verdicts, in order, a block at a time. A row
// that is not valid UTF-8 yields an error that wraps a [vsm.EncodingError], and the
// stream goes on if the caller does. Any other error is the last.
func CheckSeq(ctx context.Context, rows iter.Seq2[string, string], opts CheckOptions) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		for verdict, err := range checkRows(ctx, rows, opts) {
			fault.Prefix("translate", &err)
			if !yield(verdict, err) {
				return
			}
		}
	}
}

// row is a source and its target.
type row [2]string

func (r row) check(index int) error {
	for k, name := range [...]string{"source", "target"} {
		if err := checkText(name, index, r[k]); err != nil {
			return err
		}
	}
	return nil
}

func checkRows(ctx context.Context, rows iter.Seq2[string, string], opts CheckOptions) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		ctx, budget := memory.Open(opts.Space.limit(ctx, opts.Workers))
		defer budget.Close()
		c, err := newChecker(ctx, opts)
		if rows == nil {
			err = errors.New("the sequence of rows is nil")
		}
		if err != nil {
			yield(Verdict{}, err)
			return
		}
		for block := range blocksOf(ctx, rows) {
			verdicts, err := c.check(ctx, block.Items)
			if err != nil {
				yield(Verdict{}, err)
				return
			}
			for k, verdict := range verdicts {
				err := block.Items[k].check(block.First + k)
				if err != nil {
					verdict = Verdict{}
				}
				if !yield(verdict, err) {
					return
				}
			}
		}
	}
}

func blocksOf(ctx context.Context, rows iter.Seq2[string, string]) iter.Seq[parallel.Batch[row]] {
	// A block has enough rows to learn a good lexicon from, in some 100 MB.
	const blockBytes, mostRows = 8_000_000, 20_000
	pairs := func(yield func(row) bool) {
		rows(func(source, target string) bool { return yield(row{source, target}) })
	}
	size := func(r row) int { return max(blockBytes/mostRows, len(r[0])+len(r[1])) }
	return parallel.Batches(ctx, pairs, blockBytes, size)
}
