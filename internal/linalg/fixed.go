package linalg

//go:generate go run -C ../tools/asm ./fixed -pkg linalg -out ../../linalg/fixed_amd64.s -stubs ../../linalg/fixed_amd64.go

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// FixedOne is the integer that stands for 1 in a [Fixed].
const FixedOne = 1<<15 - 1

const (
	fixedScale    = float32(1.0 / (FixedOne * FixedOne))
	fixedPadding  = 32 // a row is stored as a multiple of so many elements
	fixedTileRows = 6
	maxFixedWidth = 64
)

// Fixed holds vectors of length 1 or less as rows of 16-bit integers. Their
// products take half the time and memory of float32 ones. The sums cannot
// overflow and are exact, so every processor gives the same.
type Fixed struct {
	Rows, Cols int
	data       []int16 // goes on for a tile past the last row
}

// NewFixed returns a matrix of zeros.
func NewFixed(rows, cols int) Fixed {
	m := Fixed{Rows: rows, Cols: cols}
	m.data = make([]int16, (rows+fixedTileRows)*m.stride())
	return m
}

func (m Fixed) stride() int { return parallel.RoundUp(max(m.Cols, 1), fixedPadding) }

// Row returns row i, sharing the storage of m.
func (m Fixed) Row(i int) []int16 { return m.padded(i)[:m.Cols] }

func (m Fixed) padded(i int) []int16 {
	stride := m.stride()
	return m.data[: m.Rows*stride : m.Rows*stride][i*stride : (i+1)*stride]
}

// Slice returns rows [lo, hi), sharing the storage of m.
func (m Fixed) Slice(lo, hi int) Fixed { return Fixed{hi - lo, m.Cols, m.data[lo*m.stride():]} }

// SetRow sets row i to scale·v, whose length must not be above 1, rounded.
func (m Fixed) SetRow(i int, v []float32, scale float32) {
	const shift = FixedOne + 1 // makes every value positive, so that truncating rounds down
	row := m.Row(i)[:len(v)]
	for j, x := range v {
		row[j] = int16(int32(float32(x*(scale*FixedOne))+(shift+0.5)) - shift)
	}
}

// Dot returns the inner product of row i of m and row j of other, which must
// have as many columns.
func (m Fixed) Dot(i int, other Fixed, j int) float32 {
	x := m.padded(i)
	return float32(fixedDot(x, other.padded(j)[:len(x)])) * fixedScale
}

func fixedDotPortable(x, y []int16) (sum int32) {
	y = y[:len(x)]
	for k, v := range x {
		sum += int32(v) * int32(y[k])
	}
	return sum
}

// PackedFixed is a copy of a [Fixed] b, prepared for products a·bᵀ. It is safe
// for concurrent use.
type PackedFixed struct {
	rows, cols, stride int
	// A panel holds width rows, interleaved two elements at a time.
	width  int
	panels []int16
}

// PackFixed prepares b for products a·bᵀ.
func PackFixed(ctx context.Context, b Fixed) (*PackedFixed, error) {
	p := new(PackedFixed)
	return p, p.Set(ctx, b)
}

// Set is [PackFixed] in the memory of p.
func (p *PackedFixed) Set(ctx context.Context, b Fixed) error {
	p.rows, p.cols, p.stride, p.width = b.Rows, b.Cols, b.stride(), fixedWidth()
	if size := parallel.RoundUp(b.Rows, p.width) * p.stride; len(p.panels) < size {
		p.panels = make([]int16, size)
	}
	return parallel.Blocks(ctx, b.Rows, maxFixedWidth, func(lo, hi int) error {
		memory.Touch(p.panels[lo*p.stride : parallel.RoundUp(hi, p.width)*p.stride])
		const run = fixedPadding // one cache line of each row at a time
		for k := 0; k < p.stride; k += run {
			for i := lo; i < hi; i++ {
				from := (*[run]int16)(b.data[i*p.stride+k:])
				to := p.panel(i / p.width)[k*p.width+2*(i%p.width):]
				for t := 0; t < run; t += 2 {
					*(*[2]int16)(to[t*p.width:]) = [2]int16(from[t:])
				}
			}
		}
		return nil
	})
}

func (p *PackedFixed) panel(i int) []int16 {
	return p.panels[i*p.width*p.stride:][:p.width*p.stride]
}

// Mul overwrites dst with as many columns of a·bᵀ as it has, exactly as [Fixed.Dot]
// would.
func (p *PackedFixed) Mul(ctx context.Context, dst Matrix[float32], a Fixed) error {
	err := cmp.Or(checkShape(a.Rows, a.Cols, a.Rows, p.cols), dst.check(a.Rows, min(dst.Cols, p.rows)))
	if err != nil {
		return err
	}
	// A step keeps a few panels in the cache while a band of rows passes.
	const band = 64 * fixedTileRows
	across := parallel.CeilDiv(dst.Cols, maxFixedWidth)
	ctx = limitWorkers(ctx, parallel.RoundUp(a.Rows, fixedTileRows), dst.Cols, p.stride)
	return parallel.For(ctx, parallel.CeilDiv(a.Rows, band)*across, func(step int) error {
		top, left := step/across*band, step%across*maxFixedWidth
		var room [fixedTileRows * maxFixedWidth]float32
		edge := Matrix[float32]{fixedTileRows, p.width, p.width, room[:]}
		for i := top; i < min(top+band, a.Rows); i += fixedTileRows {
			rows := a.data[i*p.stride:][:fixedTileRows*p.stride]
			for j := left; j < min(left+maxFixedWidth, dst.Cols); j += p.width {
				c := dst.Slice(i, min(i+fixedTileRows, a.Rows)).Columns(j, min(j+p.width, dst.Cols))
				if c.Rows == edge.Rows && c.Cols == edge.Cols {
					fixedTile(c, rows, p.panel(j/p.width))
				} else {
					fixedTile(edge, rows, p.panel(j/p.width))
					c.copyFrom(edge)
				}
			}
		}
		return nil
	})
}

// fixedTilePortable is the tile for a panel of one row.
func fixedTilePortable(c Matrix[float32], a, b []int16) {
	for i := 0; i < fixedTileRows; i += 3 {
		rows := a[i*len(b):]
		x, y, z := rows[:len(b)], rows[len(b):][:len(b)], rows[2*len(b):][:len(b)]
		var sx, sy, sz int32
		for k, v := range b {
			sx, sy, sz = sx+int32(v)*int32(x[k]), sy+int32(v)*int32(y[k]), sz+int32(v)*int32(z[k])
		}
		for r, sum := range [...]int32{sx, sy, sz} {
			c.Data[(i+r)*c.Stride] = float32(sum) * fixedScale
		}
	}
}
