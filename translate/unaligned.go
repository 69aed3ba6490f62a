package translate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// ErrTooFewPairs is wrapped by the error of [FitUnaligned] when it finds too few
// translations to learn from.
var ErrTooFewPairs = errors.New("too little to learn from")

// FitUnaligned learns a space from two collections that are not aligned, but in
// which some texts translate each other. It finds those, and fits the space on
// them as [Fit] does. The keys are the two languages. [Align] then pairs the
// collections, or any others on their subjects.
//
// It starts from the names, numbers and borrowed words that translations share,
// in any two scripts, so it needs some hundreds of sentences or some tens of
// paragraphs with a partner. If it finds fewer than 20 pairs, or no more than
// unrelated collections on the same subjects might give, the error wraps
// [ErrTooFewPairs]. That can happen if under a fifth of the texts have a partner.
// Progress is told of the rounds of mining, of which there are up to 12.
//
// A round compares each text with some tens of others, which it looks up by their
// rare words. Memory is linear in the texts.
func FitUnaligned(ctx context.Context, collections map[string][]string, opts Options) (space *Space, err error) {
	defer fault.Prefix("translate", &err)
	names := slices.Sorted(maps.Keys(collections))
	if err := cmp.Or(opts.check(), checkUnaligned(names)); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	var texts [2][]string
	for k, name := range names {
		if texts[k], err = distinctTexts(ctx, collections[name]); err != nil {
			return nil, fault.At(err, "language %s", name)
		}
	}
	progress := parallel.NewProgress(opts.Progress, maxMiningRounds+1)
	pairs, err := mine(ctx, texts, progress)
	if err != nil {
		return nil, err
	}
	if !suffice(pairs, len(texts[0]), len(texts[1])) {
		return nil, fmt.Errorf("%w: of %d texts in %s and %d in %s, only %d may translate each other",
			ErrTooFewPairs, len(texts[0]), names[0], len(texts[1]), names[1], len(pairs))
	}
	rows := rowsOf(pairs)
	defer progress.Add(1)
	opts.Progress = nil
	reference := map[string][]string{names[0]: pickRows(texts[0], rows[0]), names[1]: pickRows(texts[1], rows[1])}
	return Fit(ctx, reference, opts)
}

func checkUnaligned(names []string) error {
	if len(names) != 2 {
		return fmt.Errorf("there are collections in %d languages, want 2", len(names))
	}
	_, _, err := alignedTexts(map[string][]string{names[0]: {""}, names[1]: {""}})
	return err
}

// distinctTexts leaves out blanks and repeats. As each other's rivals, copies would
// all seem doubtful.
func distinctTexts(ctx context.Context, texts []string) ([]string, error) {
	const entryBytes = 64
	if err := checkEncoding(ctx, "text", texts); err != nil {
		return nil, err
	}
	if err := memory.Charge(ctx, entryBytes*float64(len(texts)), "a list of %d texts", len(texts)); err != nil {
		return nil, err
	}
	var distinct []string
	seen := make(map[string]bool, len(texts))
	for _, text := range texts {
		if !seen[text] && !isBlank(text) {
			seen[text], distinct = true, append(distinct, text)
		}
	}
	return distinct, nil
}
