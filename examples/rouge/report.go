package main

import (
	"context"
	"fmt"
	"iter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/rouge"
)

// summary is the result for a corpus, or for one group of its pairs.
type summary struct {
	group       value
	pairs       int
	mean        rouge.Scores
	estimates   []rouge.Estimate   // nil without -interval
	comparisons []rouge.Comparison // nil without -against
}

// report is all that is printed of the means.
type report struct {
	summary
	groups    []summary // in order of appearance
	signature string
	noBreaks  bool
}

// report takes the means of some scores, and resamples them if that is wanted.
func (s *settings) report(ctx context.Context, results iter.Seq2[scored, error], files []string) (r report, err error) {
	// The mean alone takes constant memory.
	var kept []scored
	keep := s.resamples() || s.fields.group != ""
	r.mean, err = s.scorer.MeanSeq(func(yield func(rouge.Scores, error) bool) {
		for one, err := range results {
			r.pairs++
			if keep {
				kept = append(kept, one)
			}
			if !yield(one.Scores, err) {
				return
			}
		}
	})
	if err != nil {
		return r, err
	}
	r.signature = s.scorer.Signature()
	if s.resamples() {
		r.signature += "|" + s.bootstrap.Signature()
	}
	r.estimates, err = s.estimate(ctx, scoresOf(kept))
	if err == nil && s.against != "" {
		r.comparisons, err = s.compare(ctx, kept, files)
	}
	if err == nil && s.fields.group != "" {
		r.groups, err = s.summarizeGroups(ctx, kept)
	}
	return r, err
}

func scoresOf(results []scored) []rouge.Scores {
	scores := make([]rouge.Scores, len(results))
	for i, result := range results {
		scores[i] = result.Scores
	}
	return scores
}

func (s *settings) estimate(ctx context.Context, scores []rouge.Scores) ([]rouge.Estimate, error) {
	if !s.interval {
		return nil, nil
	}
	s.bootstrap.Progress = cli.Progress("resampling")
	return s.scorer.Bootstrap(ctx, scores, s.bootstrap)
}

func (s *settings) summarizeGroups(ctx context.Context, results []scored) (groups []summary, err error) {
	members := map[value][]rouge.Scores{}
	for _, result := range results {
		group := result.group.normalized()
		if members[group] == nil {
			groups = append(groups, summary{group: group})
		}
		members[group] = append(members[group], result.Scores)
	}
	for i := range groups {
		g, scores := &groups[i], members[groups[i].group]
		g.pairs = len(scores)
		g.mean, err = s.scorer.Mean(scores)
		if err == nil {
			g.estimates, err = s.estimate(ctx, scores)
		}
		if err != nil {
			return nil, err
		}
	}
	return groups, nil
}

// compare tests the first system's scores against those of the other.
func (s *settings) compare(ctx context.Context, first []scored, files []string) ([]rouge.Comparison, error) {
	var second []scored
	seen := survey{separated: true} // The other system need not use the separator.
	for result, err := range s.score(ctx, append([]string{s.against}, files[1:]...), &seen) {
		if err != nil {
			return nil, err
		}
		second = append(second, result)
	}
	ours, theirs := input.Name(files[0]), input.Name(s.against)
	if len(first) != len(second) {
		return nil, fmt.Errorf("%s has %d pairs but %s has %d", ours, len(first), theirs, len(second))
	}
	if i := firstDisplaced(first, second); i >= 0 {
		return nil, fmt.Errorf("pair %d is %v in %s but %v in %s: the test needs them in the same order",
			i+1, first[i].id, ours, second[i].id, theirs)
	}
	s.bootstrap.Progress = cli.Progress("testing")
	return s.scorer.Compare(ctx, scoresOf(first), scoresOf(second), s.bootstrap)
}

// firstDisplaced returns the first place where b has an id that a has only
// elsewhere, or −1. Ids that the two do not share say nothing about the order.
func firstDisplaced(a, b []scored) int {
	known := map[value]bool{}
	for _, result := range a {
		known[result.id] = result.id != ""
	}
	for i := range b {
		if b[i].id != a[i].id && known[b[i].id] {
			return i
		}
	}
	return -1
}
