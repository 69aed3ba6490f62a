package translate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// CompareOptions configure [Compare]. The zero value is the recommended
// setting.
type CompareOptions struct {
	// Drifting is how many documents to list for each system. Zero means 10.
	Drifting int
	// Workers limits the goroutines. Zero means the limit of the space.
	Workers int
}

// System says how well a translation system keeps documents in their places.
type System struct {
	// Name is the system's key in the map given to [Compare].
	Name string `json:"name"`
	// Score is the cosine of a source's vector and its translation's, over the
	// documents. Its level depends on the space and the languages: even a
	// perfect translation is well below 1.
	Score Interval `json:"score"`
	// Behind is the best system's cosine less this one's, document by document.
	// If its Low is above zero, the system is significantly worse than the best.
	Behind Interval `json:"behind"`
	// Drifting lists the documents with the lowest cosines, lowest first.
	Drifting []vsm.Match `json:"drifting"`
}

// Compare ranks translation systems, best first, by how well each keeps the
// position of every source document relative to the reference set. It needs no
// reference translation of the sources. It sees words lost, added or
// mistranslated, and not their order.
//
// Row i of each system translates row i of sources. A source with no known
// term has no position and is left out; such a translation scores 0. Time is
// linear in the vectors.
func Compare(ctx context.Context, sources *Vectors, systems map[string]*Vectors,
	opts CompareOptions) (result []System, err error) {
	defer fault.Prefix("translate", &err)
	names := slices.Sorted(maps.Keys(systems))
	err = cmp.Or(fault.NotNegative("CompareOptions.Drifting", opts.Drifting),
		fault.NotNegative("CompareOptions.Workers", opts.Workers), checkSystems(sources, names, systems))
	if err != nil {
		return nil, err
	}
	var documents []int
	for i := range sources.rows.Rows {
		if !isZero(sources.rows.Row(i)) {
			documents = append(documents, i)
		}
	}
	if len(documents) == 0 {
		return nil, errors.New("no source document has a known term")
	}
	ctx = parallel.Limit(ctx, cmp.Or(opts.Workers, sources.space.workers))
	ranking, cosines := make([]System, len(names)), map[string][]float64{}
	for s, name := range names {
		scores := make([]float64, len(documents))
		err := parallel.Blocks(ctx, len(documents), 256, func(lo, hi int) error {
			for k, i := range documents[lo:hi] {
				scores[lo+k] = cosine(sources.rows.Dot(i, systems[name].rows, i))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		cosines[name] = scores
		ranking[s] = System{Name: name, Score: estimate(scores, -1, 1)}
		ranking[s].Drifting = lowest(documents, scores, cmp.Or(opts.Drifting, 10))
	}
	slices.SortStableFunc(ranking, func(a, b System) int { return cmp.Compare(b.Score.Mean, a.Score.Mean) })
	for s := 1; s < len(ranking); s++ {
		gaps := cosines[ranking[s].Name]
		for i, best := range cosines[ranking[0].Name] {
			gaps[i] = best - gaps[i]
		}
		ranking[s].Behind = estimate(gaps, -2, 2)
	}
	return ranking, nil
}

func checkSystems(sources *Vectors, names []string, systems map[string]*Vectors) error {
	if err := checkComparable(sources, sources); err != nil {
		return fault.At(err, "sources")
	}
	if len(names) == 0 {
		return errors.New("there are no systems to compare")
	}
	for _, name := range names {
		if err := checkComparable(sources, systems[name]); err != nil {
			return fault.At(err, "system %q", name)
		}
		if n := systems[name].rows.Rows; n != sources.rows.Rows {
			return fmt.Errorf("system %q has %d documents but there are %d sources", name, n, sources.rows.Rows)
		}
	}
	return nil
}

// lowest returns the k documents with the lowest scores.
func lowest(documents []int, scores []float64, k int) []vsm.Match {
	var heap topk.Heap
	heap.Reset(k)
	for i, score := range scores {
		heap.Push(documents[i], -score)
	}
	var matches []vsm.Match
	for _, item := range heap.Sorted() {
		matches = append(matches, vsm.Match{Index: item.Index, Score: -item.Score})
	}
	return matches
}
