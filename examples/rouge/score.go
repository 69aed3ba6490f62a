package main

import (
	"context"
	"iter"
	"sync"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/rouge"
)

// scored is the result for one item.
type scored struct {
	rouge.Scores
	label
}

// score streams the scores of the pairs in the files, or ends with an error. What
// it has seen is in the survey once it ends.
func (s *settings) score(ctx context.Context, files []string, seen *survey) iter.Seq2[scored, error] {
	return cli.Counted("scoring", func(yield func(scored, error) bool) {
		var unreadable error
		var labels labelQueue
		labelled := s.jsonl || s.csv
		seen.separator = s.separator
		pairs := func(yield func(rouge.Pair) bool) {
			for it, err := range s.items(files) {
				if err != nil {
					unreadable = err
					return
				}
				seen.prepare(&it.Pair)
				if labelled {
					labels.push(it.label)
				}
				if !yield(it.Pair) {
					return
				}
			}
			unreadable = seen.check(files)
		}
		for scores, err := range s.scorer.ScoreSeq(ctx, pairs) {
			result := scored{Scores: scores}
			if labelled && err == nil {
				result.label = labels.pop()
			}
			if !yield(result, err) || err != nil {
				return
			}
		}
		if unreadable != nil {
			yield(scored{}, unreadable)
		}
	})
}

// labelQueue holds the labels of the pairs that are being scored. ScoreSeq reads
// those in another goroutine.
type labelQueue struct {
	mu     sync.Mutex
	labels []label
}

func (q *labelQueue) push(l label) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.labels = append(q.labels, l)
}

func (q *labelQueue) pop() label {
	q.mu.Lock()
	defer q.mu.Unlock()
	first := q.labels[0]
	q.labels = q.labels[1:]
	return first
}
