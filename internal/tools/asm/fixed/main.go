// Command fixed generates the inner products of 16-bit fixed-point vectors.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

func main() {
	ConstraintExpr("amd64,!purego")
	tile("fixedTileAVX2", reg.S256, 2)
	tile("fixedTileVNNI", reg.S512, 4)
	dot()
	Generate()
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

// tile multiplies tileRows rows by a panel that is the given number of vectors
// wide. Each 32-bit lane of the panel holds two consecutive terms of a column.
func tile(name string, spec reg.Spec, vectors int) {
	TEXT(name, NOSPLIT, "func(c *float32, cStep int, a *int16, aStep int, panel *int16, pairs int, scale *float32)")
	Pragma("noescape")
	Doc(name + " overwrites 6 rows of c with scaled sums. Steps are in bytes.")
	size, fused := int(spec.Size()), spec == reg.S512
	vec := func(i int) reg.Register { return reg.Vector.Lookup(reg.Index(i), spec) }
	sum := func(row, v int) reg.Register { return vec(row*vectors + v) }
	column := func(v int) reg.Register { return sum(tileRows, v) }
	pair, product := column(vectors), column(vectors+1)

	upper, step, panel, pairs := param("a"), param("aStep"), param("panel"), param("pairs")
	lower := GP64()
	LEAQ(Mem{Base: upper, Index: step, Scale: 2}, lower)
	ADDQ(step, lower)
	for i := range tileRows * vectors {
		if fused {
			VPXORD(vec(i), vec(i), vec(i))
		} else {
			VPXOR(vec(i), vec(i), vec(i))
		}
	}
	Label("next")
	PREFETCHT0(Mem{Base: panel, Disp: 2048})
	for v := range vectors {
		VMOVUPS(Mem{Base: panel, Disp: v * size}, column(v))
	}
	for row := range tileRows {
		from := Mem{Base: []reg.Register{upper, lower}[row/3]}
		if row%3 > 0 {
			from.Index, from.Scale = step, uint8(row%3)
		}
		VPBROADCASTD(from, pair)
		for v := range vectors {
			if fused {
				VPDPWSSD(column(v), pair, sum(row, v))
			} else {
				VPMADDWD(column(v), pair, product)
				VPADDD(product, sum(row, v), sum(row, v))
			}
		}
	}
	ADDQ(U32(4), upper)
	ADDQ(U32(4), lower)
	ADDQ(U32(vectors*size), panel)
	DECQ(pairs)
	JNZ(LabelRef("next"))

	c, cStep := param("c"), param("cStep")
	VBROADCASTSS(Mem{Base: param("scale")}, pair)
	for row := range tileRows {
		for v := range vectors {
			VCVTDQ2PS(sum(row, v), product)
			VMULPS(pair, product, product)
			VMOVUPS(product, Mem{Base: c, Disp: v * size})
		}
		ADDQ(cStep, c)
	}
	VZEROUPPER()
	RET()
}

func dot() {
	TEXT("fixedDotAVX2", NOSPLIT, "func(x, y *int16, n int) int32")
	Pragma("noescape")
	Doc("fixedDotAVX2 sums n products, a positive multiple of 32.")
	x, y, n := param("x"), param("y"), param("n")
	sum, term := YMM(), YMM()
	VPXOR(sum, sum, sum)
	Label("next")
	for _, at := range []int{0, 32} {
		VMOVDQU(Mem{Base: x, Disp: at}, term)
		VPMADDWD(Mem{Base: y, Disp: at}, term, term)
		VPADDD(term, sum, sum)
	}
	ADDQ(U32(64), x)
	ADDQ(U32(64), y)
	SUBQ(U32(32), n)
	JNZ(LabelRef("next"))

	half, total := XMM(), GP32()
	VEXTRACTI128(U8(1), sum, half)
	VPADDD(sum.AsX(), half, half)
	VPHADDD(half, half, half)
	VPHADDD(half, half, half)
	VMOVD(half, total)
	Store(total, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
