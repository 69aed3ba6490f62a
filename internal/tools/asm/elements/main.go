// Command elements generates the AVX2 loops of linalg that treat each element of a
// row on its own. None fuses a multiplication with an addition.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 4

func main() {
	ConstraintExpr("amd64,!purego")
	roots()
	rotate()
	Generate()
}

func roots() {
	TEXT("rootsAsm", NOSPLIT, "func(x *float64, n int)")
	Pragma("noescape")
	Doc("rootsAsm is Roots for a positive multiple of 4 values.")
	x, bits, noSign := Load(Param("x"), GP64()), GP64(), YMM()
	MOVQ(U64(math.MaxInt64), bits)
	VMOVQ(bits, noSign.AsX())
	VPBROADCASTQ(noSign.AsX(), noSign)
	eachVector(func(at func(reg.Register) Mem) {
		v := YMM()
		VANDPD(at(x), noSign, v)
		VSQRTPD(v, v)
		VMOVUPD(v, at(x))
	})
}

func rotate() {
	TEXT("rotateAsm", NOSPLIT, "func(x, y *float64, n int, cos, sin float64)")
	Pragma("noescape")
	Doc("rotateAsm is Rotate for a positive multiple of 4 values.")
	x, y, cos, sin := Load(Param("x"), GP64()), Load(Param("y"), GP64()), YMM(), YMM()
	VBROADCASTSD(Load(Param("cos"), XMM()), cos)
	VBROADCASTSD(Load(Param("sin"), XMM()), sin)
	eachVector(func(at func(reg.Register) Mem) {
		cosX, sinX, cosY, sinY := YMM(), YMM(), YMM(), YMM()
		VMOVUPD(at(x), sinX)
		VMOVUPD(at(y), sinY)
		VMULPD(cos, sinX, cosX)
		VMULPD(sin, sinX, sinX)
		VMULPD(cos, sinY, cosY)
		VMULPD(sin, sinY, sinY)
		VADDPD(sinY, cosX, cosX)
		VSUBPD(sinX, cosY, cosY)
		VMOVUPD(cosX, at(x))
		VMOVUPD(cosY, at(y))
	})
}

// eachVector loops over n values, and ends the function.
func eachVector(body func(at func(row reg.Register) Mem)) {
	n, i := Load(Param("n"), GP64()), GP64()
	XORQ(i, i)
	Label("vector")
	body(func(row reg.Register) Mem { return Mem{Base: row, Index: i, Scale: 8} })
	ADDQ(Imm(lanes), i)
	CMPQ(i, n)
	JB(LabelRef("vector"))
	VZEROUPPER()
	RET()
}
