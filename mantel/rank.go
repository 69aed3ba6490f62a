package mantel

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// rank returns the halves with each value replaced by its rank among all of
// them, counted from 0. Tied values share the average, and NaN stays.
//
// It is a sample sort that needs no indexes: the values are dealt into buckets
// that fit in cache, ranked there, and collected in the order they were dealt.
func rank(ctx context.Context, halves []permsum.Triangle) (ranks []permsum.Triangle, err error) {
	ranks = make([]permsum.Triangle, len(halves))
	for side, half := range halves {
		ranks[side], err = permsum.NewTriangle(ctx, len(half), func(int, []float64) {})
		if err != nil {
			return nil, err
		}
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	n := len(halves[0])
	const dealtBytes = (8 + 1) / 2.0 // a value and its bucket, for half of the square
	if err := chargeSquares(ctx, dealtBytes*float64(len(halves)), n); err != nil {
		return nil, err
	}
	d := deal{rows: slices.Concat(halves...), buckets: make([][]uint8, len(halves)*n)}
	d.chooseEdges(len(halves) * (n * (n - 1) / 2))
	starts, err := d.count(ctx)
	if err != nil {
		return nil, err
	}
	err = d.walk(ctx, d.rows, func(row []float64, buckets []uint8, next *cursors) {
		for k, b := range buckets {
			d.dealt[b][next[b]] = row[k]
			next[b]++
		}
	})
	if err != nil {
		return nil, err
	}
	err = parallel.ForWith(ctx, missingBucket, func() *sorter { return new(sorter) }, func(s *sorter, b int) error {
		return s.rank(ctx, d.dealt[b], starts[b])
	})
	if err != nil {
		return nil, err
	}
	return ranks, d.walk(ctx, slices.Concat(ranks...), func(row []float64, buckets []uint8, next *cursors) {
		for k, b := range buckets {
			row[k] = d.dealt[b][next[b]]
			next[b]++
		}
	})
}

// missingBucket is the last bucket, where NaN goes.
const missingBucket = 255

// cursors holds a place for each bucket.
type cursors [missingBucket + 1]int

// deal assigns the cells of a matrix to buckets of increasing values.
type deal struct {
	rows    [][]float64
	buckets [][]uint8                    // of each cell
	edges   [missingBucket + 1]uint64    // the least key of each bucket
	dealt   [missingBucket + 1][]float64 // the values in each
	first   []cursors                    // where each step of a walk starts
}

// sortKey returns an integer in the order of v, with NaN last.
func sortKey(v float64) uint64 {
	if math.IsNaN(v) {
		return math.MaxUint64
	}
	b := math.Float64bits(v + 0) // Adding 0 turns -0 into 0.
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

// chooseEdges takes the quantiles of a sample. A value that is common enough
// to be two of them gets a bucket of its own.
func (d *deal) chooseEdges(cells int) {
	const samplesPerBucket, leastBucket = 8, 2048
	used := min(missingBucket, 1+cells/leastBucket)
	var sample []uint64
	for k := range uint64(2 * samplesPerBucket * used) { // Half of a square is outside the triangle.
		row, j := d.rows[permsum.Mix(2*k)%uint64(len(d.rows))], permsum.Mix(2*k+1)%uint64(len(d.rows[0]))
		if j < uint64(len(row)) && !math.IsNaN(row[j]) {
			sample = append(sample, sortKey(row[j]))
		}
	}
	slices.Sort(sample)
	for b := 1; b <= missingBucket; b++ {
		d.edges[b] = math.MaxUint64
		if b < used && len(sample) > 0 {
			quantile := sample[b*len(sample)/used]
			d.edges[b] = max(quantile, min(quantile, d.edges[b-1])+1)
		}
	}
}

// count classifies the cells, makes room to deal them, and returns the first
// rank of each bucket.
func (d *deal) count(ctx context.Context) (starts cursors, err error) {
	d.first, err = mapRows(ctx, len(d.rows), func(lo, hi int) (sizes cursors) {
		for i := lo; i < hi; i++ {
			d.buckets[i] = make([]uint8, len(d.rows[i]))
			d.classify(d.rows[i], d.buckets[i], &sizes)
		}
		return sizes
	})
	for b, start := 0, 0; b <= missingBucket && err == nil; b++ {
		size := 0
		for step := range d.first {
			d.first[step][b], size = size, size+d.first[step][b]
		}
		d.dealt[b], starts[b], err = make([]float64, size), start, ctx.Err()
		start += size
	}
	return starts, err
}

// classify finds buckets by binary search. It has no branch to mispredict, and
// takes a level for many cells at once so that the searches overlap.
func (d *deal) classify(row []float64, buckets []uint8, sizes *cursors) {
	var keys [256]uint64
	for len(row) > 0 {
		size := min(len(row), len(keys))
		batch := buckets[:size]
		for k, v := range row[:size] {
			keys[k] = sortKey(v)
		}
		for half := uint8(128); half > 0; half /= 2 {
			for k, b := range batch {
				_, below := bits.Sub64(keys[uint8(k)], d.edges[b|half], 0)
				batch[k] = b | half&uint8(below-1)
			}
		}
		for _, b := range batch {
			sizes[b]++
		}
		row, buckets = row[size:], buckets[size:]
	}
}

// walk visits each row with the places of its cells among the dealt values.
func (d *deal) walk(ctx context.Context, rows [][]float64, visit func([]float64, []uint8, *cursors)) error {
	size := permsum.RowsPerStep(len(rows))
	return parallel.Blocks(ctx, len(rows), size, func(lo, hi int) error {
		next := d.first[lo/size]
		for i := lo; i < hi; i++ {
			visit(rows[i], d.buckets[i], &next)
		}
		return nil
	})
}

// sorter holds the buffers for ranking one bucket.
type sorter struct {
	items, spare []item
	counts       [][]uint32 // for each depth of the recursion
}

type item struct {
	key uint64
	at  int
}

// rank replaces the values by their average ranks, counted from base.
func (s *sorter) rank(ctx context.Context, values []float64, base int) error {
	if !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] }) {
		for k := range values {
			values[k] = float64(base) + float64(len(values)-1)/2
		}
		return nil
	}
	s.items, s.spare = slices.Grow(s.items[:0], len(values)), slices.Grow(s.spare[:0], len(values))
	items := s.items[:len(values)]
	for k, v := range values {
		items[k] = item{sortKey(v), k}
	}
	s.sort(ctx, items, 0)
	for lo, hi := 0, 1; lo < len(items); lo, hi = hi, hi+1 {
		for hi < len(items) && items[hi].key == items[lo].key {
			hi++
		}
		for _, it := range items[lo:hi] {
			values[it.at] = float64(base) + float64(lo+hi-1)/2
		}
	}
	return ctx.Err()
}

// sort spreads the items over about as many bins as there are items, sorts
// crowded bins likewise, and leaves the rest to one insertion sort.
func (s *sorter) sort(ctx context.Context, items []item, depth int) {
	const crowded, maxBinBits = 24, 18 // Insertion is faster up to the one; the other fits the L2 cache.
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, it := range items {
		low, high = min(low, it.key), max(high, it.key)
	}
	if low == high || len(items) > cellsPerCheck && ctx.Err() != nil {
		return
	}
	shift := uint(max(0, bits.Len64(high-low)-min(maxBinBits, bits.Len(uint(len(items)))+1))) & 63
	if depth == len(s.counts) {
		s.counts = append(s.counts, nil)
	}
	s.counts[depth] = append(s.counts[depth][:0], make([]uint32, (high-low)>>shift+1)...)
	next, spare := s.counts[depth], s.spare[:len(items)]
	copy(spare, items)
	for _, it := range spare {
		next[(it.key-low)>>shift]++
	}
	var at uint32
	for bin, size := range next {
		next[bin], at = at, at+size
	}
	for _, it := range spare {
		bin := (it.key - low) >> shift
		items[next[bin]] = it
		next[bin]++
	}
	var start uint32
	for _, end := range next {
		if end-start > crowded {
			s.sort(ctx, items[start:end], depth+1)
		}
		start = end
	}
	if len(items) > cellsPerCheck && ctx.Err() != nil {
		return
	}
	for k := 1; k < len(items); k++ {
		for j := k; j > 0 && items[j].key < items[j-1].key; j-- {
			items[j], items[j-1] = items[j-1], items[j]
		}
	}
}
