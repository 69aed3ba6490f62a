// Command products generates the inner loops of the matrix products.
//
// Each function has four bodies, for float32 and float64 with AVX2 and with
// AVX-512, and its first argument chooses among them. Strides are in bytes.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("amd64,!purego")
	function("tileAsm", "c *byte, cStep, rows int, "+
		"a *byte, rowStep, termStep, ahead int, b *byte, terms, sign int, load bool", "", tile)
	function("gatherAsm", "c *byte, cStep, rows int, from, to, idx *int, val *float64, entries int, "+
		"b *byte, top, height, rowStep, panelStep int, load bool", "(ok bool)", gather)
	function("transposeAsm", "dst *byte, dstStep int, src *byte, srcStep, rows, cols int", "", transpose)
	function("copyAsm", "dst *byte, dstStep int, src *byte, srcStep, rows, n int", "", copyRows)
	function("dotAsm", "sum, x, y *byte, n int", "", dot)
	function("axpyAsm", "alpha, x, y *byte, n int", "", axpy)
	function("scatterAsm", "out, terms *byte, n int, rows *int32, weights *byte, first, end int", "", scatter)
	Generate()
}

// variant is an element type and a vector width, both in bytes.
type variant struct{ element, vector int }

// variants is in the order of linalg's variant function.
var variants = []variant{{4, 32}, {8, 32}, {4, 64}, {8, 64}}

func function(name, params, results string, body func(variant)) {
	TEXT(name, NOSPLIT, fmt.Sprintf("func(variant int, %s) %s", params, results))
	Pragma("noescape")
	chosen := param("variant")
	for i, v := range variants[1:] {
		CMPQ(chosen, Imm(uint64(i+1)))
		JEQ(v.ref("start"))
	}
	for i, v := range variants {
		if i > 0 {
			v.label("start")
		}
		body(v)
		VZEROUPPER()
		RET()
	}
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

// unless jumps to the label if the named bool is false.
func unless(name string, label LabelRef) {
	flag := Load(Param(name), GP8())
	TESTB(flag, flag)
	JZ(label)
}

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func (v variant) ref(name string) LabelRef {
	return LabelRef(fmt.Sprintf("f%dx%d_%s", 8*v.element, v.vector/v.element, name))
}

func (v variant) label(name string) { Label(string(v.ref(name))) }

// panel returns the vectors in a row of a panel.
func (v variant) panel() int { return v.vector / 16 }

// vec returns vector register i.
func (v variant) vec(i int) reg.Register { return register(i, v.vector) }

func register(i, bytes int) reg.Register {
	spec := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes]
	return reg.Vector.Lookup(reg.Index(i), spec)
}

func zero(i int) {
	if i < 16 {
		VXORPS(register(i, 16), register(i, 16), register(i, 16))
	} else {
		VPXORQ(register(i, 64), register(i, 64), register(i, 64))
	}
}

// pick returns the instruction for the element type.
func pick[F any](v variant, single, double F) F {
	if v.element == 4 {
		return single
	}
	return double
}

func (v variant) broadcast(from, to Op) { pick(v, VBROADCASTSS, VBROADCASTSD)(from, to) }
func (v variant) mulAdd(x, y, sum Op)   { pick(v, VFMADD231PS, VFMADD231PD)(x, y, sum) }
func (v variant) mulSub(x, y, sum Op)   { pick(v, VFNMADD231PS, VFNMADD231PD)(x, y, sum) }
