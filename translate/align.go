package translate

import (
	"cmp"
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// AlignOptions configure [Align]. The zero value is the recommended setting.
type AlignOptions struct {
	// KeepUnlikely also returns the pairs whose confidence is under 0.6,
	// for a caller who has a threshold of their own or knows that every
	// document has a partner. One whose nearest are all taken is still left out.
	KeepUnlikely bool
	// Workers limits the goroutines. Zero means the limit of the space.
	Workers int
	// Progress, if not nil, is told how many sources have been compared.
	Progress func(done, total int) `json:"-"`
}

// Pair is a document and its translation.
type Pair struct {
	// Source and Target are the documents' rows in their collections.
	Source int `json:"source"`
	Target int `json:"target"`
	// Score is the cosine of their vectors.
	Score float64 `json:"score"`
	// Confidence estimates the probability that one translates the other.
	Confidence float64 `json:"confidence"`
}

const leastConfidence = 0.6

// Align pairs the documents of two collections one to one, and leaves out
// those that have no partner. The pairs are in order of their sources.
//
// Some documents, the hubs, are close to everything. So each document's eight
// nearest partners are ranked, and pairs taken best first, by
//
//	2·cos(x, y) − h(x) − h(y)
//
// where h is the mean cosine with the four nearest documents of the other
// collection (Conneau and others, "Word translation without parallel data",
// 2018). A pair's confidence rises with its lead over the best rival of either
// document. It falls if the pair is less close than translations usually are,
// and if few other documents have a partner, so unrelated collections give
// almost no pairs. Copies of one document are paired in order.
//
// In d dimensions, it takes 2d operations for each source and target, and
// memory for a copy of the targets, or of both if they have repeats.
func Align(ctx context.Context, sources, targets *Vectors, opts AlignOptions) (results []Pair, err error) {
	defer fault.Prefix("translate", &err)
	err = cmp.Or(fault.NotNegative("AlignOptions.Workers", opts.Workers), checkComparable(sources, targets))
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, cmp.Or(opts.Workers, sources.space.workers)))
	defer budget.Close()
	a, err := newCollection(ctx, sources)
	if err != nil {
		return nil, err
	}
	b, err := newCollection(ctx, targets)
	if err != nil {
		return nil, err
	}
	if err := findNeighbors(ctx, a, b, opts.Progress); err != nil {
		return nil, err
	}
	links, err := assign(ctx, a, b)
	if err != nil {
		return nil, err
	}
	confidence, err := confidences(ctx, a, b, links, usualCloseness(sources.side, targets.side))
	if err != nil {
		return nil, err
	}
	var pairs []Pair
	for i, l := range links {
		if confidence[i] >= leastConfidence || opts.KeepUnlikely {
			from, to := a.copies[l.source], b.copies[l.target]
			for c := range min(len(from), len(to)) {
				pairs = append(pairs, Pair{from[c], to[c], cosine(l.cosine), confidence[i]})
			}
		}
	}
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.Source, q.Source) })
	return pairs, nil
}

// link joins a row of each collection.
type link struct {
	source, target int
	cosine         float64
}

// assign links rows one to one, in order of their cosines corrected for
// hubness. Unlike an optimal assignment, this never breaks up a good pair to
// place two documents that have no partner.
func assign(ctx context.Context, a, b *collection) ([]link, error) {
	offers := make([]link, 0, neighbors*(len(a.copies)+len(b.copies)))
	for i, items := range a.nearest[:len(a.copies)] {
		for _, item := range items {
			offers = append(offers, link{i, item.Index, item.Score})
		}
	}
	for j, items := range b.nearest[:len(b.copies)] {
		for _, item := range items {
			if !slices.Contains(a.nearest[item.Index], topk.Item{Index: j, Score: item.Score}) {
				offers = append(offers, link{item.Index, j, item.Score})
			}
		}
	}
	hasSample := func(l link) bool { return l.source >= len(a.copies) || l.target >= len(b.copies) }
	offers = slices.DeleteFunc(offers, hasSample)
	order := make([]topk.Item, len(offers))
	for k, l := range offers {
		order[k] = topk.Item{Index: k, Score: 2*l.cosine - a.hubness[l.source] - b.hubness[l.target]}
	}
	if err := sortItems(ctx, order); err != nil {
		return nil, err
	}
	var links []link
	takenA, takenB := make([]bool, len(a.copies)), make([]bool, len(b.copies))
	for _, item := range order {
		if l := offers[item.Index]; !takenA[l.source] && !takenB[l.target] {
			takenA[l.source], takenB[l.target] = true, true
			links = append(links, l)
		}
	}
	return links, nil
}

// sortItems puts the best first. Once the context has ended it finds all items
// equal, which ends the sort.
func sortItems(ctx context.Context, items []topk.Item) (err error) {
	var comparisons uint16
	slices.SortFunc(items, func(a, b topk.Item) int {
		comparisons++
		if comparisons == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return 0
		}
		return topk.Compare(a, b)
	})
	return err
}
