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
	// Progress, if not nil, is told how much of the work is done.
	Progress func(done, total int) `json:"-"`
}

// Pair is a document and its translation.
type Pair struct {
	// Source and Target are the documents' rows in their collections.
	Source int `json:"source"`
	Target int `json:"target"`
	// Score is the cosine of their vectors alone. It is not the score by which
	// pairs are chosen, which also weighs their words: judge them by Confidence.
	Score float64 `json:"score"`
	// Confidence estimates the probability that one translates the other.
	Confidence float64 `json:"confidence"`
}

const leastConfidence = 0.6

// Align pairs the documents of two collections one to one, and leaves out
// those that have no partner. The pairs are in order of their sources.
//
// Each document is compared with the nearest of the other collection, by the
// score s of [Index.Search]. Some documents, the hubs, are close to everything,
// so pairs are taken best first by
//
//	2·s(x, y) − h(x) − h(y)
//
// where h is the mean of a document's four best scores (Conneau and others, "Word
// translation without parallel data", 2018). A pair's confidence rises with its
// evidence and its lead over the rivals of both documents. It falls if the pair
// is less close than translations usually are, and if few other documents have a
// partner, so unrelated collections give almost no pairs. Texts that state
// different numbers, as "4711 Euro" and "8256 euros" do, get at most 0.2, unless they
// share many more or are long and the numbers round. Copies of one document are
// paired in order.
//
// In d dimensions, it takes 2d operations for each source and target. It copies
// a collection that has repeats, and takes a few kilobytes for each document.
func Align(ctx context.Context, sources, targets *Vectors, opts AlignOptions) (results []Pair, err error) {
	defer fault.Prefix("translate", &err)
	err = cmp.Or(fault.NotNegative("AlignOptions.Workers", opts.Workers), checkComparable(sources, targets))
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(sources.space.limit(ctx, opts.Workers))
	defer budget.Close()
	m, err := match(ctx, sources, targets, opts.Progress)
	if err != nil {
		return nil, err
	}
	confidence, err := m.confidences(ctx)
	if err != nil {
		return nil, err
	}
	var pairs []Pair
	for i, l := range m.links {
		if confidence[i] >= leastConfidence || opts.KeepUnlikely {
			from, to := m.a.copies[l.source], m.b.copies[l.target]
			score := cosine(float64(m.a.rows.Dot(l.source, m.b.rows, l.target)))
			for c := range min(len(from), len(to)) {
				pairs = append(pairs, Pair{from[c], to[c], score, confidence[i]})
			}
		}
	}
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.Source, q.Source) })
	return pairs, nil
}

// matching is two collections and the links between them.
type matching struct {
	a, b     *collection
	links    []link
	evidence [][]evidence // on the neighbours of each source, or nil if only cosines count
}

// link joins a row of each collection.
type link struct {
	source, target int
	score          float64
}

func match(ctx context.Context, sources, targets *Vectors, report func(done, total int)) (m matching, err error) {
	if m.a, err = newCollection(ctx, sources); err != nil {
		return m, err
	}
	if m.b, err = newCollection(ctx, targets); err != nil {
		return m, err
	}
	if sources.wording == nil {
		if err := findNeighbors(ctx, m.a, m.b, parallel.NewProgress(report, m.a.rows.Rows)); err != nil {
			return m, err
		}
		m.links, err = assign(ctx, m.a, m.b, joinShortlists(m.a, m.b))
		return m, err
	}
	progress := parallel.NewProgress(report, 2*m.a.rows.Rows)
	if err := findNeighbors(ctx, m.a, m.b, progress); err != nil {
		return m, err
	}
	if m.evidence, err = rescoreNeighbors(ctx, m.a, m.b, progress); err != nil {
		return m, err
	}
	m.links, err = assign(ctx, m.a, m.b, m.a.nearest)
	return m, err
}

// assign links sources one to one with targets that are offered to them, in order
// of their scores corrected for hubness. Unlike an optimal assignment, this never
// breaks up a good pair to place two documents that have no partner.
func assign(ctx context.Context, a, b *collection, offered [][]topk.Item) ([]link, error) {
	offers := make([]link, 0, neighbors*len(a.copies))
	for i, items := range offered[:len(a.copies)] {
		for _, item := range items {
			if item.Index < len(b.copies) { // It is no sample.
				offers = append(offers, link{i, item.Index, item.Score})
			}
		}
	}
	order := make([]topk.Item, len(offers))
	for k, l := range offers {
		order[k] = topk.Item{Index: k, Score: 2*l.score - a.hubness(l.source) - b.hubness(l.target)}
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
