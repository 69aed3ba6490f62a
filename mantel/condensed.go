package mantel

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/permsum"
)

// Condensed is a symmetric matrix with a zero diagonal that stores each pair
// once, as SciPy's pdist and R's dist do. It is a [mat.Symmetric], which
// [Test] and the others read in place.
type Condensed struct{ cells permsum.Triangle }

// NewCondensed returns the n×n matrix whose n(n-1)/2 pairs are in the order
//
//	(0,1), (0,2), …, (0,n-1), (1,2), …, (n-2,n-1)
//
// It keeps the slice, without a copy. Any other length is an error.
func NewCondensed(pairs []float64) (*Condensed, error) {
	n := int((1 + math.Sqrt(1+8*float64(len(pairs)))) / 2)
	if fewer := n * (n - 1) / 2; fewer != len(pairs) {
		return nil, fmt.Errorf("mantel: %d values are no condensed matrix: %d objects have %d pairs and %d have %d",
			len(pairs), n, fewer, n+1, fewer+n)
	}
	cells := make(permsum.Triangle, n)
	for i := range cells {
		cells[i], pairs = pairs[:n-1-i], pairs[n-1-i:]
	}
	return &Condensed{cells}, nil
}

// Dims returns the number of objects, twice.
func (c *Condensed) Dims() (rows, cols int) { return len(c.cells), len(c.cells) }

// SymmetricDim returns the number of objects.
func (c *Condensed) SymmetricDim() int { return len(c.cells) }

// At returns cell (i, j). It panics if an index is out of range.
func (c *Condensed) At(i, j int) float64 {
	i, j = min(i, j), max(i, j)
	if i < 0 || j >= len(c.cells) {
		panic(mat.ErrIndexOutOfRange)
	}
	if i == j {
		return 0
	}
	return c.cells[i][j-i-1]
}

// T returns c, which is its own transpose.
func (c *Condensed) T() mat.Matrix { return c }
