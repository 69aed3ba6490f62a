package pairwise

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestSumsEqualThePlainLoopToTheLastBit(t *testing.T) {
	defer func(best instructions) { active = best }(active)
	random := rand.New(rand.NewPCG(1, 2))
	for ; active >= portable; active-- {
		for n := 1; n < 40; n++ {
			cols, first := 1+random.IntN(9), random.IntN(n)
			cells := make([]float64, n*cols)
			for k := range cells {
				cells[k] = random.NormFloat64()
			}
			table, err := NewTable(t.Context(), n, cols, func(i int, row []float64) error {
				copy(row, cells[i*cols:])
				return nil
			})
			testkit.OK(t, err)
			sums := make([][]float64, 1+random.IntN(n-first))
			for r := range sums {
				sums[r] = make([]float64, n-1-first-r)
			}
			for term := range Product + 1 {
				testkit.OK(t, table.Sums(t.Context(), term, first, sums))
				for r, row := range sums {
					for k, got := range row {
						var want float64
						for c := range cols {
							a, b := cells[(first+r)*cols+c], cells[(first+r+1+k)*cols+c]
							want += []float64{float64((a - b) * (a - b)), math.Abs(a - b), float64(a * b)}[term]
						}
						if term == RootSquared {
							want = math.Sqrt(want)
						}
						testkit.Near(t, "a sum", got, want, 0)
					}
				}
			}
		}
	}
}
