package vsm

// Pairs above a cosine t are found by prefix filtering (Bayardo, Ma and Srikant
// 2007; Anastasiu and Karypis 2014).
//
//  1. Order each unit row's terms from the rarest. Its prefix ends where the
//     length of the rest, its tail, falls below t.
//  2. Two rows whose first common term is in a tail have a cosine below t. So index
//     only the prefixes, and sum their products.
//  3. What a sum lacks is at most the product of the two lengths that remain.
//     Compute the cosine only where that bound reaches t.

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// boundRounding is the slack of the bounds, which are made from float32 values.
	boundRounding = 1e-6
	// tailShare of the threshold is where a prefix really ends. Indexing that little
	// more halves the time on character trigrams, as few candidates then pass.
	tailShare = 0.95
	// rarityLevels is how many bands of about equal postings the terms fall in.
	// They show where a prefix ends, so that only it need be sorted.
	rarityLevels = 64
)

// prefixFilter is a join with the prefixes of both sides.
type prefixFilter struct {
	*join
	least    float64  // the threshold, less the slack
	maxTail  float64  // the length that every tail is below
	rarities []rarity // by column
	ofA, ofB []prefix
	// The prefixes of a, by the rank of a term and then by row.
	starts   []int
	postings []prefixEntry
	// productCost estimates the time to compare all pairs, in postings visited.
	productCost float64
}

// rarity is a term's place among all, from the rarest.
type rarity struct {
	rank  int32
	level uint8
}

// prefix is the rarest terms of a row.
type prefix struct {
	entries []prefixEntry
	norm    float64 // of the whole row
	end     int32   // the rank of the last entry
	tail    float32 // the length of the unit row after it
}

// prefixEntry is a weight of a unit row, and the length of the row after it.
type prefixEntry struct {
	id           int32 // in a prefix, the term's rank; in the postings, the row
	weight, rest float32
}

const prefixEntryBytes = 12

func newPrefixFilter(ctx context.Context, j *join) (*prefixFilter, error) {
	const columnBytes, rowBytes = 32, 48
	bytes := columnBytes*float64(j.a.Cols) + rowBytes*(float64(j.a.Rows)+float64(j.b.Rows))
	if err := memory.Charge(ctx, bytes, "an index of %d×%d", j.a.Rows, j.a.Cols); err != nil {
		return nil, err
	}
	f := &prefixFilter{join: j, least: j.threshold - boundRounding}
	f.maxTail = tailShare * max(f.least, 0)
	err := f.rankTerms(ctx)
	if err == nil {
		f.ofA, err = f.prefixes(ctx, j.a)
		f.ofB = f.ofA
	}
	if err == nil && !j.within {
		f.ofB, err = f.prefixes(ctx, j.b)
	}
	if err != nil {
		return nil, err
	}
	return f, f.invert(ctx)
}

// rankTerms sets the rarities and the cost of a full product.
func (f *prefixFilter) rankTerms(ctx context.Context) error {
	keys := memory.Zeros[uint64](f.a.Cols) // the rows of a that hold a column, and then the column
	for columns := range slices.Chunk(f.a.Columns(), stride) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, j := range columns {
			keys[j] += 1 << 32
		}
	}
	for j := range keys {
		keys[j] |= uint64(j)
	}
	sortPairs(keys, make([]uint64, len(keys)), uint32(f.a.Rows))

	// Dense columns, and clearing and scanning the cosines, go by vectors.
	const denseCost, pairCost = 1.0 / 20, 0.5
	rows, perRow := float64(f.a.Rows), pairCost*float64(f.a.Rows)
	f.rarities = make([]rarity, len(keys))
	var before float64
	for rank, key := range keys {
		df := float64(key >> 32)
		f.rarities[uint32(key)] = rarity{int32(rank), uint8(rarityLevels * before / float64(f.a.Len()+1))}
		before += df
		perRow += df / rows * min(df, denseCost*rows)
	}
	f.productCost = perRow * float64(f.b.Rows)
	if f.within {
		f.productCost /= 2
	}
	return nil
}

func (f *prefixFilter) prefixes(ctx context.Context, rows csr.Matrix) ([]prefix, error) {
	const blockSize = 256
	all := make([]prefix, rows.Rows)
	return all, parallel.Blocks(ctx, rows.Rows, blockSize, func(lo, hi int) error {
		var keys []uint64
		entries := 0
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			all[i], keys = f.prefixOf(rows, i, keys[:0])
			entries += cap(all[i].entries)
		}
		return memory.Charge(ctx, prefixEntryBytes*float64(entries), "the rarest terms of %d rows", rows.Rows)
	})
}

// prefixOf returns the prefix of row i, and keys for use again.
func (f *prefixFilter) prefixOf(rows csr.Matrix, i int, keys []uint64) (prefix, []uint64) {
	columns, weights := rows.Row(i)
	p := prefix{norm: csr.Norm(weights)}
	if p.norm == 0 {
		return p, keys
	}
	var squares [rarityLevels]float64
	for k, j := range columns {
		w := weights[k] / p.norm
		squares[f.rarities[j].level] += w * w
	}
	maxSquare := f.maxTail * f.maxTail
	last, rest := rarityLevels-1, 0.0
	for ; last > 0 && rest+squares[last] < maxSquare; last-- {
		rest += squares[last]
	}
	for k, j := range columns {
		if r := f.rarities[j]; int(r.level) <= last {
			keys = append(keys, uint64(r.rank)<<32|uint64(k))
		}
	}
	slices.Sort(keys)
	for n := len(keys) - 1; n >= 0; n-- {
		rank, w := int32(keys[n]>>32), weights[uint32(keys[n])]/p.norm
		if p.entries == nil && rest+w*w >= maxSquare {
			p.entries, p.end, p.tail = make([]prefixEntry, n+1), rank, float32(math.Sqrt(rest))
		}
		if p.entries != nil {
			p.entries[n] = prefixEntry{rank, float32(w), float32(math.Sqrt(rest))}
		}
		rest += w * w
	}
	return p, keys
}

// invert makes the postings.
func (f *prefixFilter) invert(ctx context.Context) (err error) {
	f.starts = make([]int, f.a.Cols+2)
	for i := 0; i < len(f.ofA) && ctx.Err() == nil; i++ {
		for _, e := range f.ofA[i].entries {
			f.starts[e.id+2]++
		}
	}
	csr.Accumulate(f.starts)
	if f.postings, err = memory.Make[prefixEntry](ctx, f.starts[f.a.Cols+1], "the postings"); err != nil {
		return err
	}
	for i := 0; i < len(f.ofA) && ctx.Err() == nil; i++ {
		for _, e := range f.ofA[i].entries {
			f.postings[f.starts[e.id+1]] = prefixEntry{int32(i), e.weight, e.rest}
			f.starts[e.id+1]++ // a cursor, which ends where the next term starts
		}
	}
	return ctx.Err()
}

// pays reports whether the filter is faster than comparing all pairs, by its work
// on a few rows.
func (f *prefixFilter) pays() bool {
	const samples, postingCost = 16, 2
	p, step, cost := f.newProber(), f.b.Rows/samples+1, 0.0
	for i := step / 2; i < f.b.Rows && cost <= f.productCost; i += step {
		work := 0
		for _, row := range p.candidates(i) {
			work += f.a.Ptr[row+1] - f.a.Ptr[row]
		}
		cost += float64(step) * float64(work+postingCost*p.visited)
	}
	return cost <= f.productCost
}

// prober is one goroutine's means of finding the matches of a row of b.
type prober struct {
	*prefixFilter
	overlaps []overlap // by row of a; zero between calls
	met      []int32   // the rows that have one
	visited  int       // postings, in the last call
	dense    []float64 // the row of b by column; zero between calls
}

// overlap is the product of two prefixes, and the rows' lengths after their last
// common term. The lengths are negated, so that a zero overlap is none.
type overlap struct {
	sum          float64
	restA, restB float32
}

func (f *prefixFilter) proberBytes() float64 { return (16+4)*float64(f.a.Rows) + 8*float64(f.a.Cols) }

func (f *prefixFilter) newProber() *prober {
	return &prober{prefixFilter: f, overlaps: memory.Zeros[overlap](f.a.Rows), met: make([]int32, f.a.Rows+1),
		dense: memory.Zeros[float64](f.a.Cols)}
}

// candidates returns, in order, the rows of a whose bounds reach the threshold.
func (p *prober) candidates(i int) []int32 {
	b, end, overlaps, met, n := &p.ofB[i], int32(p.partners(i)), p.overlaps, p.met, 0
	p.visited = 0
	for _, e := range b.entries {
		postings := p.postings[p.starts[e.id]:p.starts[e.id+1]]
		k := 0
		for ; k < len(postings) && postings[k].id < end; k++ {
			posting := postings[k]
			o := &overlaps[posting.id]
			met[n] = posting.id
			n += o.isNone()
			*o = overlap{o.sum + float64(e.weight*posting.weight), -posting.rest, -e.rest}
		}
		p.visited += k
	}
	kept := met[:0]
	for _, row := range met[:n] {
		if p.mayReach(overlaps[row], &p.ofA[row], b) {
			kept = append(kept, row)
		}
		overlaps[row] = overlap{}
	}
	slices.Sort(kept)
	return kept
}

// mayReach reports whether the cosine of two rows can reach the threshold. Their
// overlap has every common term up to the end of the prefix that ends first.
func (f *prefixFilter) mayReach(o overlap, a, b *prefix) bool {
	need, restA, restB := f.least-o.sum, float64(-o.restA), float64(-o.restB)
	switch {
	case f.maxTail*restA < need && f.maxTail*restB < need: // as most do, with no need to read a
		return false
	case a.end < b.end:
		return float64(a.tail)*restB >= need
	}
	return float64(b.tail)*restA >= need
}

// isNone returns 1 for the zero overlap, and otherwise 0. Adding that is faster
// than a branch, which would go either way.
func (o *overlap) isNone() int { return int(^math.Float32bits(o.restA) >> 31) }

// verify offers the candidates with their cosines.
func (p *prober) verify(i int, candidates []int32, matches *csr.Builder) {
	if len(candidates) == 0 {
		return
	}
	columns, weights := p.b.Row(i)
	for k, j := range columns {
		p.dense[j] = weights[k] / p.ofB[i].norm
	}
	for _, row := range candidates {
		p.offer(matches, int(row), p.a.RowDot(int(row), p.dense)/p.ofA[row].norm)
	}
	for _, j := range columns {
		p.dense[j] = 0
	}
}
