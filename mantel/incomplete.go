package mantel

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/permsum"
)

// incompletePearson is Pearson's correlation over the pairs that both matrices
// have.
type incompletePearson struct{ x, y *matrix }

func (p incompletePearson) observed(ctx context.Context) (float64, error) {
	return unpermuted(ctx, p, p.x.n, p.x.name, p.y.name)
}

func (p incompletePearson) cost() float64 { return incompletePairCost * float64(p.x.cells()) }

func (p incompletePearson) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, _ bool) error {
	sums, err := sumPermuted(ctx, p.x, p.y, perms, p.rowMoments, moments.merge)
	for k, m := range sums {
		out[k] = estimate{r: m.xy / math.Sqrt(m.xx) / math.Sqrt(m.yy)}
	}
	return err
}

// moments holds the number of pairs, their means, and their centred sums of
// squares and products.
type moments struct{ count, x, y, xx, yy, xy float64 }

// merge pools two sets of pairs (Chan, Golub and LeVeque).
func (a moments) merge(b moments) moments {
	if b.count == 0 {
		return a
	}
	count := a.count + b.count
	dx, dy, part := b.x-a.x, b.y-a.y, b.count/count
	weight := a.count * part
	return moments{
		count, a.x + dx*part, a.y + dy*part,
		a.xx + b.xx + dx*dx*weight, a.yy + b.yy + dy*dy*weight, a.xy + b.xy + dx*dy*weight,
	}
}

func (p incompletePearson) rowMoments(x []float64, order []int32, y []float64) moments {
	for len(y) > 0 && math.IsNaN(x[order[0]]+y[0]) {
		y, order = y[1:], order[1:]
	}
	if len(y) == 0 {
		return moments{}
	}
	// Sums about the first pair are accurate, and zero if a side is constant.
	x0, y0, count := x[order[0]], y[0], 0
	var sx, sy, xx, yy, xy float64
	for j, at := range order[:len(y)] {
		dx, dy := x[at]-x0, y[j]-y0
		if product := dx * dy; !math.IsNaN(product) {
			count++
			sx, sy, xx, yy, xy = sx+dx, sy+dy, xx+dx*dx, yy+dy*dy, xy+product
		}
	}
	c := float64(count)
	return moments{c, x0 + sx/c, y0 - p.y.mean + sy/c, xx - sx*sx/c, yy - sy*sy/c, xy - sx*sy/c}
}
