package translate

import (
	"context"
	"errors"
	"fmt"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// Index is a collection prepared for searching. It is immutable and safe for
// concurrent use.
type Index struct {
	candidates *Vectors
	byLanguage []parallel.Lazy[targets] // of the queries
	err        error                    // why it cannot be searched
}

// NewIndex prepares candidates for searching, and shares their memory. If they are
// nil or too many, [Index.Search] says so. In a space of more than three languages,
// the first search from each indexes their words for it.
func NewIndex(candidates *Vectors) *Index {
	if err := checkComparable(candidates, candidates); err != nil {
		return &Index{err: err}
	}
	space := candidates.space
	x := &Index{candidates: candidates, byLanguage: make([]parallel.Lazy[targets], len(space.sides))}
	ctx, budget := memory.Open(parallel.Limit(context.Background(), space.workers))
	defer budget.Close()
	for _, from := range space.sides {
		if candidates.wording != nil && !space.keepsTokens() && from != candidates.side && x.err == nil {
			_, x.err = x.targetsFor(ctx, from)
		}
	}
	return x
}

// Search returns the k candidates likeliest to translate each query, best first
// and ties by index. The queries may be in any language of the candidates' space,
// and the result for one does not depend on the others. There may be fewer than k,
// since a candidate needs a cosine above zero or a rare word of the query.
//
// The candidates with the nearest vectors, at least k, and those with the query's
// rare words are scored by all the evidence that the package's overview lists. A
// score is the cosine, raised or lowered by the rest, so it may be above 1 or
// below 0. It only ranks: [Align] and [Check] give probabilities. In a space of
// the [Paper] method or of format version 1 the score is the cosine alone, and the
// search is exact.
//
// In d dimensions it takes 2d operations for each query and candidate, and some
// tens of microseconds for each query.
func (x *Index) Search(ctx context.Context, queries *Vectors, k int) (found [][]vsm.Match, err error) {
	defer fault.Prefix("translate", &err)
	switch {
	case x == nil || x.candidates == nil && x.err == nil:
		return nil, errors.New("the Index is not from NewIndex")
	case x.err != nil:
		return nil, x.err
	case k < 1:
		return nil, fmt.Errorf("k is %d, want 1 or more", k)
	}
	if err := checkComparable(x.candidates, queries); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, queries.space.workers))
	defer budget.Close()
	k = min(k, x.candidates.Len())
	nearest, err := x.nearest(ctx, queries, k)
	if err != nil {
		return nil, err
	}
	matches := make([][]vsm.Match, queries.Len())
	if queries.wording == nil {
		err = parallel.For(ctx, len(matches), func(i int) error {
			matches[i] = matchesOf(nearest[i].Sorted())
			for rank, m := range matches[i] {
				matches[i][rank].Score = cosine(m.Score)
			}
			return nil
		})
	} else {
		err = x.rescore(ctx, queries, nearest, k, matches)
	}
	if err != nil {
		return nil, err
	}
	return matches, nil
}

// nearest returns the candidates with the greatest cosines: k, or a shortlist.
func (x *Index) nearest(ctx context.Context, queries *Vectors, k int) ([]topk.Heap, error) {
	heaps, err := newHeaps(ctx, queries.Len(), func(i int) int {
		if queries.wording == nil {
			return k
		}
		return max(k, shortlistSize(queries.wording, i))
	})
	if err != nil {
		return nil, err
	}
	return heaps, scan(ctx, queries.rows, x.candidates.rows, heaps, nil, nil)
}

func matchesOf(items []topk.Item) []vsm.Match {
	matches := make([]vsm.Match, len(items))
	for rank, item := range items {
		matches[rank] = vsm.Match(item)
	}
	return matches
}

// rescore sets the matches of each query to the best k by all the evidence.
func (x *Index) rescore(ctx context.Context, queries *Vectors, nearest []topk.Heap, k int,
	matches [][]vsm.Match) error {
	t, err := x.targetsFor(ctx, queries.side)
	if err != nil {
		return err
	}
	return t.eachSource(ctx, queries.wording, func(j *judge, i int) {
		items := j.addByWords(nearest[i].Sorted(), queries, i, x.candidates)
		j.rescore(items)
		matches[i] = matchesOf(items[:min(k, len(items))])
	})
}

func (x *Index) targetsFor(ctx context.Context, from *side) (*targets, error) {
	return x.byLanguage[from.number].Get(ctx, func() (*targets, error) {
		t, err := x.candidates.targetsFor(ctx, from)
		if err != nil {
			return nil, err
		}
		features, err := hubFeaturesOf(ctx, x.candidates, from, t)
		if err != nil {
			return nil, err
		}
		t.hubness = make([]float64, len(features))
		for j := range features {
			t.hubness[j] = dot(hubWeights[:], features[j][:])
		}
		return t, nil
	})
}

// These tell how much of a hub a candidate is, without a look at the queries.
const (
	hubCosine = iota // with the nearest reference texts of the queries' language
	hubKnown         // the part of its words that the lexicon knows, and so finds in many texts
	hubFeatureCount
)

type hubFeatures [hubFeatureCount]float64

func hubFeaturesOf(ctx context.Context, candidates *Vectors, from *side, t *targets) ([]hubFeatures, error) {
	heaps, err := newHeaps(ctx, candidates.Len(), func(int) int { return hubNeighbors })
	if err != nil {
		return nil, err
	}
	if err := scan(ctx, candidates.rows, from.samples, heaps, nil, nil); err != nil {
		return nil, err
	}
	features := make([]hubFeatures, len(heaps))
	for j := range features {
		features[j] = hubFeatures{hubCosine: meanOfBest(heaps[j].Sorted()), hubKnown: t.words.Known(j)}
	}
	return features, nil
}
