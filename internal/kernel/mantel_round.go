package kernel

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// Levels is the greatest magnitude of a scaled cell. Rounded, it is at most
	// one more, and 32 products of such cells fit in an int32.
	Levels = 8190

	panelRows = 16
)

var SlabCols = 1024

// strips is a square int16 matrix with a zero diagonal, padded with zeros to
// whole panels and cut into strips of columns that each lie row by row.
type strips struct {
	n, width  int
	symmetric bool
	data      []int16
}

// from returns the cells of row i from column j to the end of its strip.
func (s *strips) from(i, j int) []int16 {
	strip := j / s.width
	start := (strip*padded(s.n) + i) * s.width
	return s.data[start+j-strip*s.width : start+s.width]
}

// Panels is the rounded matrix that [PermutedSums] permutes. It is stored 16
// rows at a time, with the 16 cells of a column side by side.
type Panels struct{ transpose strips }

// Slabs is the rounded matrix that [PermutedSums] leaves in place. It is
// stored in runs of columns, each of which fits in cache.
type Slabs struct{ strips }

// NewPanels rounds (v - mean)·scale, which must not exceed [Levels], for each
// cell v. Halves holds the upper triangle and, unless the matrix is symmetric,
// the transpose of the lower.
func NewPanels(ctx context.Context, halves []Triangle, mean, scale float64) (*Panels, error) {
	r := rounder{halves[len(halves)-1], halves[0], len(halves) == 1, mean, scale, 0}
	s, err := r.strips(ctx, panelRows)
	return &Panels{s}, err
}

// NewSlabs is [NewPanels] for the other matrix of the product.
func NewSlabs(ctx context.Context, halves []Triangle, mean, scale float64) (*Slabs, error) {
	r := rounder{halves[0], halves[len(halves)-1], len(halves) == 1, mean, scale, 1}
	size := padded(halves[0].N)
	slabs := (size + SlabCols - 1) / SlabCols
	s, err := r.strips(ctx, padded((size+slabs-1)/slabs))
	return &Slabs{s}, err
}

// RoundingBound returns how far a sum of [PermutedSums] may lie from that of
// the scaled n×n matrices, which have the given Frobenius norms.
//
// Each cell is rounded up with a probability equal to its fraction, so the
// errors are independent, have mean 0 and lie in intervals of length 1. By the
// Azuma-Hoeffding inequality a sum is out by t·√(‖Â‖² + ‖B‖²) with a chance
// under 2·exp(-t²), even though mirrored cells share their error. The second
// term covers the bias of fractions that are cut to 16 bits.
func RoundingBound(n int, aNorm, bNorm float64) float64 {
	const t = 6.5 // for a chance under 1e-18
	aNorm += float64(n)
	return t*math.Hypot(aNorm, bNorm) + float64(n)*(aNorm+bNorm)/(1<<16)
}

// rounder rounds a matrix at random, but the same way every time.
type rounder struct {
	upper, lower Triangle
	symmetric    bool
	mean, scale  float64
	stream       uint64 // keeps the errors of the two matrices independent
}

func (r *rounder) strips(ctx context.Context, width int) (strips, error) {
	n, size := r.upper.N, padded(r.upper.N)
	s := strips{n, width, r.symmetric, make([]int16, (size+width-1)/width*width*size)}
	// The stride keeps the rows of a band out of each other's cache sets.
	stride := size | panelRows
	err := parallel.BlocksWith(ctx, size/panelRows, 1+4096/size, func() []int16 { return make([]int16, panelRows*stride) },
		func(band []int16, lo, hi int) error {
			for top := lo * panelRows; top < hi*panelRows; top += panelRows {
				r.band(band, stride, r.upper, top, 0)
				s.setRows(band, stride, top)
				if !r.symmetric {
					r.band(band, stride, r.lower, top, 1)
				}
				s.setColumns(band, stride, top)
			}
			return nil
		})
	return s, err
}

// band rounds 16 rows of a triangle from row and column top.
func (r *rounder) band(band []int16, stride int, t Triangle, top int, side uint64) {
	for k := range panelRows {
		i, row := top+k, band[k*stride:][:stride]
		clear(row[top:])
		if i < t.N {
			roundRow(row[i+1:], t.Row(i), r.mean, r.scale, r.stream<<62|side<<61|uint64(i)<<32)
		}
	}
}

// roundRow adds 16 random bits below the point of each value and cuts them off.
func roundRow(dst []int16, src []float64, mean, scale float64, counter uint64) {
	const offset = 1 << 30 // makes truncation round down, and vanishes from an int16 when taken off
	scale *= 1 << 16
	round := func(v float64, random uint16) int16 {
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

// setRows stores a band of the upper triangle.
func (s *strips) setRows(band []int16, stride, top int) {
	for j, size := top, padded(s.n); j < size; {
		cells := s.from(top, j)
		start, count := cap(s.data)-cap(cells), min(len(cells), size-j)
		for k := range panelRows {
			copy(s.data[start+k*s.width:][:count], band[k*stride+j:])
		}
		j += count
	}
}

// setColumns stores a band of the transposed lower triangle, after setRows.
func (s *strips) setColumns(band []int16, stride, top int) {
	column := s.data[cap(s.data)-cap(s.from(0, top)):]
	for j := top + 1; j < s.n; j++ {
		out := column[j*s.width:][:min(panelRows, j-top)]
		for k := range out {
			out[k] = band[k*stride+j]
		}
	}
}
