package linalg

//go:generate go run -C ../tools/asm ./products -pkg linalg -out ../../linalg/products_amd64.s -stubs ../../linalg/products_amd64.go

// instructions names a set of inner loops.
type instructions uint8

const (
	portable instructions = iota
	avx2
	avx512
)

// The shapes of the inner loops, which the generator repeats.
const (
	tileRows      = 6
	maxPanelWidth = 64
	cacheLine     = 64 // in bytes
)

// panelWidth returns the columns of a tile: four vectors of 64 bytes, or two
// of 32.
func panelWidth[T Float]() int {
	return [...]int{portable: 4, avx2: 64 / sizeOf[T](), avx512: 256 / sizeOf[T]()}[active]
}

// stripWidth returns the columns that [gather] sums at once: eight vectors, or
// a whole number of panels.
func stripWidth[T Float]() int {
	return [...]int{portable: 8, avx2: 256 / sizeOf[T](), avx512: 512 / sizeOf[T]()}[active]
}

// Dot returns the inner product of x and the first len(x) values of y.
func Dot[T Float](x, y []T) T {
	y = y[:len(x):len(y)]
	if active != portable && len(x) > 0 {
		return dotVectors(x, y)
	}
	var s0, s1, s2, s3 T
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Axpy adds alpha·x to the first len(x) values of y.
func Axpy[T Float](alpha T, x, y []T) {
	y = y[:len(x):len(y)]
	if active != portable && len(x) > 0 {
		axpyVectors(alpha, x, y)
		return
	}
	for i, v := range x {
		y[i] += alpha * v
	}
}

// tile sets c, of up to tileRows rows and panelWidth columns, to a·panel, or
// with the mode Add or Subtract updates it. Term k of row i of a is
// a[i*rowStep+k*termStep]. Row ahead, if it exists, is fetched into the cache.
func tile[T Float](c Matrix[T], a []T, rowStep, termStep, ahead int, panel []T, mode Form) {
	if active != portable {
		tileVectors(c, a, rowStep, termStep, ahead, panel, mode)
		return
	}
	// Subtracting is adding to the negated sums.
	sign := T(1)
	if mode == Subtract {
		sign = -1
	}
	for i := 0; i < c.Rows; i += 2 {
		next := min(i+1, c.Rows-1)
		c0, c1 := c.Row(i), c.Row(next)
		var sums [2][4]T
		if mode != 0 {
			for j := range 4 {
				sums[0][j], sums[1][j] = sign*c0[j], sign*c1[j]
			}
		}
		addTwoRows(&sums, a[i*rowStep:], a[next*rowStep:], termStep, panel)
		for j := range 4 {
			c0[j], c1[j] = sign*sums[0][j], sign*sums[1][j]
		}
	}
}

// addTwoRows has as many sums as fit the registers of any 64-bit processor.
func addTwoRows[T Float](sums *[2][4]T, a0, a1 []T, termStep int, panel []T) {
	s0, s1, s2, s3 := sums[0][0], sums[0][1], sums[0][2], sums[0][3]
	t0, t1, t2, t3 := sums[1][0], sums[1][1], sums[1][2], sums[1][3]
	a0 = a0[:len(a1)]
	for j, k := 0, 0; j < len(panel)-1; j, k = j+4, k+termStep {
		x, y := a0[k], a1[k]
		b0, b1 := panel[j], panel[j+1]
		s0, t0, s1, t1 = s0+x*b0, t0+y*b0, s1+x*b1, t1+y*b1
		// The bounds checks here keep the compiler from doing all eight
		// multiplications first, and running out of registers.
		b3, b2 := panel[j+3], panel[j+2]
		s2, t2, s3, t3 = s2+x*b2, t2+y*b2, s3+x*b3, t3+y*b3
	}
	*sums = [2][4]T{{s0, s1, s2, s3}, {t0, t1, t2, t3}}
}

// strip is stripWidth columns of rows [top, bottom) of a matrix. The part of
// row top+i in panel p starts at data[i*rowStep+p*panelStep].
type strip[T Float] struct {
	data               []T
	top, bottom        int
	rowStep, panelStep int
}

// runs is a run of entries from each of some sparse rows: those of row i are
// [from[i], to[i]).
type runs struct {
	from, to []int
	idx      []int
	val      []float64
}

// gather sets c, of stripWidth columns, to a·b, or with the mode Add updates
// it. It rounds as [tile] does, and panics if a names a row that b lacks.
func gather[T Float](c Matrix[T], a runs, b strip[T], mode Form) {
	if active != portable {
		gatherVectors(c, a, b, mode)
		return
	}
	left, right := b.data, b.data[b.panelStep:]
	for i := range c.Rows {
		out := (*[8]T)(c.Row(i))
		if mode == 0 {
			*out = [8]T{}
		}
		s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
		idx := a.idx[a.from[i]:a.to[i]]
		val := a.val[a.from[i]:][:len(idx)]
		for k, j := range idx {
			at := (j - b.top) * b.rowStep
			x, l := T(val[k]), left[at:at+4:at+4]
			s0, s1, s2, s3 = s0+x*l[0], s1+x*l[1], s2+x*l[2], s3+x*l[3]
			r := right[at : at+4 : at+4]
			s4, s5, s6, s7 = s4+x*r[0], s5+x*r[1], s6+x*r[2], s7+x*r[3]
		}
		*out = [8]T{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

// scatter adds to out, from element first on, each term's multiple of its
// column of v, as far as out reaches. Neither out nor terms may be empty.
func scatter[T Float](out []T, terms []term, v *Inverted[T], first int) {
	if active != portable {
		scatterFused(out, terms, v, first)
		return
	}
	for _, t := range terms {
		rows, weights := v.row[t.from:t.to], v.weight[t.from:t.to]
		for p := len(rows) - 1; p >= 0 && int(rows[p]) >= first; p-- {
			if row := int(rows[p]); row < len(out) {
				out[row] += T(t.value) * weights[p]
			}
		}
	}
}

// transpose overwrites dst with srcᵀ. Whole squares of eight go fastest.
func transpose[T Float](dst, src Matrix[T]) {
	const side = 8
	rows, cols := src.Rows/side*side, src.Cols/side*side
	if active != portable && rows > 0 && cols > 0 {
		transposeVectors(dst, src.Slice(0, rows).Columns(0, cols))
	} else {
		for i := 0; i < rows; i += 4 {
			r0, r1, r2, r3 := src.Row(i), src.Row(i+1), src.Row(i+2), src.Row(i+3)
			for j := range cols {
				out := (*[4]T)(dst.Data[j*dst.Stride+i:])
				out[0], out[1], out[2], out[3] = r0[j], r1[j], r2[j], r3[j]
			}
		}
	}
	for i := range src.Rows {
		if i == rows {
			cols = 0 // None of the last rows is done.
		}
		for j := cols; j < src.Cols; j++ {
			dst.Data[j*dst.Stride+i] = src.Data[i*src.Stride+j]
		}
	}
}

// copyFrom copies the rows of m, in the columns that it and src both have.
func (m Matrix[T]) copyFrom(src Matrix[T]) {
	cols := min(m.Cols, src.Cols)
	if active != portable && m.Rows > 0 && cols > 0 && cols*sizeOf[T]()%cacheLine == 0 {
		copyVectors(m, src.Slice(0, m.Rows).Columns(0, cols))
		return
	}
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}
