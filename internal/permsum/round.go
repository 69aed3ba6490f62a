package permsum

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// Levels is the greatest magnitude of a scaled cell. Rounded, it is at most
	// one more, and 32 products of such cells fit in an int32.
	Levels = 8190

	mostPanelRows = 32
	slabStep      = 16   // columns that the assembly takes at a time
	slabCols      = 2048 // are as many as it can sum without overflow
)

// panelRows returns how many int16 fill a vector register.
func panelRows() int {
	if active == avx512 {
		return mostPanelRows
	}
	return mostPanelRows / 2
}

// Scaling maps a cell v to (v - Mean)·Scale, which must not exceed [Levels].
type Scaling struct{ Mean, Scale float64 }

// Panels is the rounded square matrix that [PermutedSums] permutes. It is
// stored a few rows at a time, with the cells of a column side by side. Its
// diagonal and its padding are zero.
type Panels [][]int16

// NewPanels rounds the matrix with the given upper triangle and transposed
// lower triangle, which are the same if it is symmetric. It takes 2n² bytes.
func NewPanels(ctx context.Context, upper, lower Triangle, s Scaling) (Panels, error) {
	n, size, height := len(upper), padded(len(upper)), panelRows()
	p := make(Panels, size/height)
	for k := 0; k < len(p) && ctx.Err() == nil; k++ {
		p[k] = make([]int16, height*size)
	}
	// An odd multiple of 16 keeps the rows of a band out of each other's cache sets.
	stride := size + 16
	roundBand := func(band []int16, t Triangle, top int) {
		for r := range height {
			i, row := top+r, band[r*stride:][:stride]
			clear(row[top:])
			if i < n {
				s.round(row[i+1:], t[i], uint64(i)<<32)
			}
		}
	}
	newBand := func() []int16 { return make([]int16, height*stride) }
	return p, parallel.BlocksWith(ctx, size, RowsPerStep(size), newBand, func(band []int16, lo, hi int) error {
		for top := lo; top < hi; top += height {
			// The rows of the lower band are columns of the panels from here down.
			roundBand(band, lower, top)
			for below := top; below < size; below += height {
				tile := p[below/height][top*height:]
				for r := range height {
					copy(tile[r*height:][:height], band[r*stride+below:])
				}
			}
			if !csr.SameStorage(upper[0], lower[0]) {
				roundBand(band, upper, top)
			}
			for j := top + 1; j < n; j++ {
				column := p[top/height][j*height:][:min(height, j-top)]
				for r := range column {
					column[r] = band[r*stride+j]
				}
			}
		}
		return nil
	})
}

// Slabs is the rounded triangle that [PermutedSums] leaves in place, cut into
// runs of columns. A slab holds the rows that reach into it, and then a row of
// zeros that stands for all the others.
type Slabs struct {
	n, width int
	slabs    [][]int16
}

// from returns the cells of row i from column j > i to the end of its slab or
// of the row.
func (s *Slabs) from(i, j int) []int16 {
	slab := j / s.width
	left := slab * s.width
	return s.slabs[slab][i*s.width:][j-left : min(s.width, s.n-left)]
}

// NewSlabs rounds a triangle. It takes at most 2n² bytes, and nearer n² if n is
// large.
func NewSlabs(ctx context.Context, t Triangle, s Scaling) (*Slabs, error) {
	b := &Slabs{n: len(t), width: parallel.Evenly(len(t), slabCols, slabStep)}
	for left := 0; left < b.n && ctx.Err() == nil; left += b.width {
		b.slabs = append(b.slabs, make([]int16, min(b.n, left+b.width)*b.width))
	}
	return b, parallel.Blocks(ctx, b.n, RowsPerStep(b.n), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			for j := i + 1; j < b.n; {
				cells := b.from(i, j)
				// The top bit keeps these errors independent of those of any panels.
				s.round(cells, t[i][j-i-1:][:len(cells)], 1<<63|uint64(i)<<32|uint64(j))
				j += len(cells)
			}
		}
		return nil
	})
}

// round adds 16 random bits below the point of each scaled value, and cuts off
// the fraction. The counter seeds the bits.
func (s Scaling) round(dst []int16, src []float64, counter uint64) {
	const offset = 1 << 30 // keeps the values positive, so that truncation rounds down
	mean, scale := s.Mean, s.Scale*(1<<16)
	round := func(v float64, random uint16) int16 {
		// The inner conversion forbids a fused multiply-add, which rounds differently.
		return int16((int32(float64((v-mean)*scale)+offset)+int32(random))>>16) - offset>>16
	}
	for ; len(src) >= 4 && len(dst) >= 4; src, dst, counter = src[4:], dst[4:], counter+1 {
		bits := Mix(counter)
		dst[0], dst[1] = round(src[0], uint16(bits)), round(src[1], uint16(bits>>16))
		dst[2], dst[3] = round(src[2], uint16(bits>>32)), round(src[3], uint16(bits>>48))
	}
	for j, v := range src {
		dst[j] = round(v, uint16(Mix(counter)>>(16*j)))
	}
}

// RoundingBound returns how far a sum of products over both triangles of two
// rounded n×n matrices may lie from that of the scaled ones, which have the
// given Frobenius norms.
//
// Each cell is rounded up with a probability equal to its fraction, so the
// errors are independent, have mean 0 and lie in intervals of length 1. By the
// Azuma-Hoeffding inequality a sum is out by t·√(‖Â‖² + ‖B‖²) with a chance
// under 2·exp(-t²), even though mirrored cells share their random bits. The
// second term covers the bias of fractions that are cut to 16 bits.
func RoundingBound(n int, aNorm, bNorm float64) float64 {
	const t = 6.5 // for a chance under 1e-18
	aNorm += float64(n)
	return t*math.Hypot(aNorm, bNorm) + float64(n)*(aNorm+bNorm)/(1<<16)
}
