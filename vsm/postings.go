package vsm

import (
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/kernel"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// posting is a term's weight in one document. Single precision halves the
// index; it only picks candidates, whose scores come from the matrix.
type posting struct {
	document int32
	weight   float32
}

// postings lists, for each term, the documents that hold it. The weights are
// scaled so that no document is longer than 1.
type postings struct {
	starts   []int
	all      []posting
	divisors []float64 // of each document
}

func (p *postings) of(column int) []posting { return p.all[p.starts[column]:p.starts[column+1]] }

func newPostings(ctx context.Context, docs *Matrix) (*postings, error) {
	rows := docs.rows
	if err := memory.Check(8*(float64(rows.Len())+3*float64(rows.Cols)), "an index of %d documents", rows.Rows); err != nil {
		return nil, err
	}
	p := &postings{starts: make([]int, rows.Cols+2), divisors: make([]float64, rows.Rows)}
	longest := 1.0
	for i := range rows.Rows {
		if i%1024 == 1023 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		columns, weights := rows.Row(i)
		for _, j := range columns {
			p.starts[j+2]++
		}
		if p.divisors[i] = docs.scoring.divisor(weights); docs.scoring != scoreCosine {
			longest = max(longest, kernel.Norm(weights))
		}
	}
	accumulate(p.starts)
	p.all = make([]posting, rows.Len())

	// Each goroutine fills the lists of its own run of columns, with
	// starts[j+1] as the cursor of list j.
	bounds := make([]int, parallel.Workers(ctx, rows.Len()/stride)+1)
	for part := range bounds {
		bounds[part], _ = slices.BinarySearch(p.starts[1:], rows.Len()/(len(bounds)-1)*part)
	}
	bounds[len(bounds)-1] = rows.Cols
	err := parallel.For(ctx, len(bounds)-1, func(part int) error {
		for i := range rows.Rows {
			if i%1024 == 1023 && ctx.Err() != nil {
				return ctx.Err()
			}
			columns, weights := rows.Row(i)
			divisor := p.divisors[i] * longest
			k, _ := slices.BinarySearch(columns, bounds[part])
			for ; k < len(columns) && columns[k] < bounds[part+1]; k++ {
				cursor := &p.starts[columns[k]+1]
				p.all[*cursor] = posting{int32(i), float32(weights[k] / divisor)}
				*cursor++
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// checkResult refuses a search whose matches might not fit in memory.
func (p *postings) checkResult(queries kernel.Sparse, k int) error {
	const matchBytes = 16
	k = min(k, len(p.divisors))
	if memory.Fits(matchBytes * float64(queries.Rows) * float64(k)) {
		return nil
	}
	var most float64
	for i := range queries.Rows {
		columns, _ := queries.Row(i)
		most += float64(min(k, p.count(columns)))
	}
	return memory.Check(matchBytes*most, "%d matches for each of %d queries", k, queries.Rows)
}

// count returns the length of the lists of the given terms.
func (p *postings) count(columns []int) int {
	n := 0
	for _, j := range columns {
		n += len(p.of(j))
	}
	return n
}
