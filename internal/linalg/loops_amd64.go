//go:build !purego

package linalg

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// active is the set of inner loops in use. Only tests change it.
var active = func() instructions {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return portable
	case cpu.X86.HasAVX512F:
		return avx512
	}
	return avx2
}()

// variant chooses among the four bodies of each assembly function.
func variant[T Float]() int { return 2*int(active-avx2) + sizeOf[T]()/8 }

// span returns the address of x, and panics unless x[last] exists. Handing it to
// the assembly is sound: T holds no pointer, and last is as far as that goes.
func span[T Float | term](x []T, last int) *byte {
	_ = x[last]
	return (*byte)(unsafe.Pointer(unsafe.SliceData(x)))
}

func dotVectors[T Float](x, y []T) T {
	var sum [1]T
	dotAsm(variant[T](), span(sum[:], 0), span(x, 0), span(y, len(x)-1), len(x)*sizeOf[T]())
	return sum[0]
}

func axpyVectors[T Float](alpha T, x, y []T) {
	axpyAsm(variant[T](), span([]T{alpha}, 0), span(x, 0), span(y, len(x)-1), len(x)*sizeOf[T]())
}

func tileVectors[T Float](c Matrix[T], a []T, rowStep, termStep, ahead int, panel []T, mode Form) {
	size, width, sign := sizeOf[T](), panelWidth[T](), 1
	if mode == Subtract {
		sign = -1
	}
	terms := len(panel) / width
	tileAsm(variant[T](), span(c.Data, (c.Rows-1)*c.Stride+width-1), c.Stride*size, c.Rows,
		span(a, (c.Rows-1)*rowStep+(terms-1)*termStep), rowStep*size, termStep*size, ahead*rowStep*size,
		span(panel, width-1), terms, sign, mode != 0)
}

func gatherVectors[T Float](c Matrix[T], a runs, b strip[T], mode Form) {
	size, width, panel, height := sizeOf[T](), stripWidth[T](), panelWidth[T](), b.bottom-b.top
	_, _ = a.from[c.Rows-1], a.to[c.Rows-1]
	if !gatherAsm(variant[T](), span(c.Data, (c.Rows-1)*c.Stride+width-1), c.Stride*size, c.Rows,
		&a.from[0], &a.to[0], &a.idx[0], &a.val[0], min(len(a.idx), len(a.val)),
		span(b.data, (height-1)*b.rowStep+(width/panel-1)*b.panelStep+panel-1),
		b.top, height, b.rowStep*size, b.panelStep*size, mode != 0) {
		panic("linalg: sparse index out of range")
	}
}

func transposeVectors[T Float](dst, src Matrix[T]) {
	size := sizeOf[T]()
	transposeAsm(variant[T](), span(dst.Data, (src.Cols-1)*dst.Stride+src.Rows-1), dst.Stride*size,
		span(src.Data, (src.Rows-1)*src.Stride+src.Cols-1), src.Stride*size, src.Rows, src.Cols)
}

func copyVectors[T Float](dst, src Matrix[T]) {
	size := sizeOf[T]()
	copyAsm(variant[T](), span(dst.Data, (src.Rows-1)*dst.Stride+src.Cols-1), dst.Stride*size,
		span(src.Data, (src.Rows-1)*src.Stride+src.Cols-1), src.Stride*size, src.Rows, src.Cols*size)
}

func scatterFused[T Float](out []T, terms []term, v *Inverted[T], first int) {
	if len(v.row) > 0 {
		scatterAsm(variant[T](), span(out, len(out)-1), span(terms, 0), len(terms),
			&v.row[0], span(v.weight, 0), first, len(out))
	}
}
