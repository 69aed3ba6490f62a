package postings

// When dense rows are their own queries, the cosine of two rows serves both, and
// half of the product is enough. A first pass takes the rows in blocks:
//
//  1. It multiplies a block with the rows up to its own, roughly.
//  2. Each rough cosine is offered to the shortlists of both its rows. A shortlist
//     keeps the best, a few more than are wanted.
//
// If the last of a shortlist is clearly below its k-th, the k best are among them,
// and they alone are scored exactly. Any other row is searched as usual.

import (
	"context"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// shortlistLength leaves room for the rows that are as good as tied with the k-th.
func shortlistLength(k int) int { return k + k/4 + 4 }

// shortlistsPay reports whether keeping them costs less than the half that they save.
func (r *run) shortlistsPay() bool {
	const rowsPerEntry = 16
	return r.OwnRows && r.cosine && r.product != nil && shortlistLength(r.K) <= r.rows.Rows/rowsPerEntry
}

// shortlists holds each row's best rough cosines.
type shortlists struct {
	k      int
	margin float64 // the most by which one is wrong

	mu     sync.Mutex
	best   []topk.Heap
	floors []float32 // below which an offer is of no use
}

// offer is a rough cosine for the shortlist of a row.
type offer struct {
	row, other int32
	cosine     float32
}

// lister is one goroutine's scratch for a block.
type lister struct {
	common, rest linalg.Matrix[float32] // the two parts of the cosines
	floors       []float32              // no higher than the shortlists' own
	own          topk.Heap
	offers       []offer
}

// newShortlists takes the rows in blocks of the given size.
func (r *run) newShortlists(ctx context.Context, size int) (*shortlists, error) {
	const heapBytes, entryBytes, cosineBytes = 64, 2 * 16, 4 + 4 + 12 // A cosine's parts, and its offer.
	n, length, p := r.rows.Rows, shortlistLength(r.K), r.product
	if err := memory.Charge(ctx, float64(n)*(heapBytes+entryBytes*float64(length)), "shortlists"); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	rest, longest, err := r.scaledRest(ctx)
	if err != nil {
		return nil, err
	}
	inverted, err := linalg.Invert[float32](ctx, rest)
	if err != nil {
		return nil, err
	}
	if ctx, err = parallel.LimitScratch(ctx, cosineBytes*float64(size)*float64(n), "a search"); err != nil {
		return nil, err
	}
	const float32Step = 1.0 / (1 << 23)
	s := &shortlists{k: r.K, margin: p.errorBound(p.widest) + float32Step*float64(longest), best: make([]topk.Heap, n)}
	s.floors = slices.Repeat([]float32{float32(-s.margin)}, n)
	for i := range s.best {
		s.best[i].Reset(length)
	}
	alone := parallel.Limit(ctx, 1)
	newLister := func() *lister {
		return &lister{common: linalg.NewMatrix[float32](size, n), rest: linalg.NewMatrix[float32](size, n)}
	}
	return s, parallel.BlocksWith(ctx, n, size, newLister, func(l *lister, lo, hi int) error {
		common, others := l.common.Slice(0, hi-lo).Columns(0, hi), l.rest.Slice(0, hi-lo).Columns(0, hi)
		if err := p.packed.Mul(alone, common, p.fixed.Slice(lo, hi)); err != nil {
			return err
		}
		if block := rest.Slice(lo, hi); block.Len() > 0 {
			if err := inverted.Inner(alone, others, block); err != nil {
				return err
			}
			for i := range common.Rows {
				linalg.Axpy(1, others.Row(i), common.Row(i))
			}
		}
		s.add(l, common, lo)
		return nil
	})
}

// scaledRest returns the columns that are not common, of the rows at length 1, and
// the most that a row has.
func (r *run) scaledRest(ctx context.Context) (rest csr.Matrix, longest int, err error) {
	rest = r.product.rest
	if rest.Val, err = memory.Make[float64](ctx, rest.Len(), "the unit rows"); err != nil {
		return rest, 0, err
	}
	err = eachRow(ctx, r.product.rest, func(i int, _ []int, weights []float64) {
		for k, w := range weights {
			rest.Val[rest.Ptr[i]+k] = w / r.divisors[i]
		}
		longest = max(longest, len(weights))
	})
	return rest, longest, err
}

// add offers the cosines of a block, which starts at row first, with the rows before
// each of its own.
func (s *shortlists) add(l *lister, cosines linalg.Matrix[float32], first int) {
	s.mu.Lock()
	l.floors, l.offers = append(l.floors[:0], s.floors[:cosines.Cols]...), l.offers[:0]
	s.mu.Unlock()
	for i := first; i < first+cosines.Rows; i++ {
		l.addRow(i, cosines.Row(i - first)[:i], shortlistLength(s.k))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range l.offers {
		best := &s.best[o.row]
		best.Push(int(o.other), float64(o.cosine))
		s.floors[o.row] = max(s.floors[o.row], float32(best.Floor()))
	}
}

func (l *lister) addRow(i int, cosines []float32, length int) {
	l.own.Reset(length)
	floors, floor := l.floors[:len(cosines)], l.floors[i]
	for j, cosine := range cosines {
		if cosine >= floor {
			l.own.Push(j, float64(cosine))
			floor = max(floor, float32(l.own.Floor()))
		}
		if cosine >= floors[j] {
			l.offers = append(l.offers, offer{int32(j), int32(i), cosine})
		}
	}
	for _, item := range l.own.Items() {
		l.offers = append(l.offers, offer{int32(i), int32(item.Index), float32(item.Score)})
	}
	l.floors[i] = floor
}

// candidates returns the rows that could be among the best for row i, if its
// shortlist has them all. Call it once for each row.
func (s *shortlists) candidates(i int) (rows []topk.Item, ok bool) {
	if s == nil {
		return nil, false
	}
	rows = s.best[i].Sorted()
	n := min(s.k, len(rows))
	for n < len(rows) && rows[n].Score >= rows[s.k-1].Score-2*s.margin {
		n++
	}
	return rows[:n], n < shortlistLength(s.k)
}
