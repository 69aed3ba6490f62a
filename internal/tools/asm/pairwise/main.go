// Command pairwise generates the loops that sum a term over the columns of
// every two rows of a table.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The shape of a tile, as in package pairwise.
const (
	tileRows   = 4
	panelWidth = 16
)

// terms are in the order of pairwise.Term. Each puts its value in dst. None
// fuses a multiplication with the addition, so every processor rounds alike.
var terms = []struct {
	name string
	emit func(a, b, noSign, dst Op)
}{
	{"root", func(a, b, _, dst Op) { VSUBPD(a, b, dst); VMULPD(dst, dst, dst) }},
	{"absolute", func(a, b, noSign, dst Op) { VSUBPD(a, b, dst); VANDPD(noSign, dst, dst) }},
	{"product", func(a, b, _, dst Op) { VMULPD(a, b, dst) }},
}

func main() {
	ConstraintExpr("amd64,!purego")
	tile("tileAVX2", 4, []reg.VecPhysical{
		reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12,
		reg.Y13,
	})
	tile("tileAVX512", 8, []reg.VecPhysical{
		reg.Z0, reg.Z1, reg.Z2, reg.Z3, reg.Z4, reg.Z5, reg.Z6, reg.Z7, reg.Z8, reg.Z9, reg.Z10, reg.Z11, reg.Z12,
		reg.Z13,
	})
	Generate()
}

// tile keeps the sums of four rows with two vectors of rows in registers.
func tile(name string, lanes int, v []reg.VecPhysical) {
	TEXT(name, NOSPLIT, "func(term int, sums, rows, panel *float64, cols int)")
	Pragma("noescape")
	Doc(name + " is tileGo for one or more columns.")
	sums, rows, panel := Load(Param("sums"), GP64()), Load(Param("rows"), GP64()), Load(Param("panel"), GP64())
	term, end, mask := Load(Param("term"), GP64()), Load(Param("cols"), GP64()), GP64()
	totals, ofPanel, ofRow, value, noSign, one := v[:2*tileRows], v[8:10], v[10], v[11], v[12], v[13]
	IMUL3Q(U32(8*panelWidth), end, end)
	broadcast := func(bits uint64, dst reg.VecPhysical) {
		MOVQ(U64(bits), mask)
		VMOVQ(mask, dst.AsX())
		VBROADCASTSD(dst.AsX(), dst)
	}
	broadcast(1<<63-1, noSign)
	broadcast(math.Float64bits(1), one)
	for k, t := range terms {
		CMPQ(term, Imm(uint64(k)))
		JNE(LabelRef("after_" + t.name))
		for left := 0; left < panelWidth; left += 2 * lanes {
			at, loop := GP64(), t.name+string(rune('a'+left))
			XORQ(at, at)
			for _, total := range totals {
				VXORPD(total, total, total)
			}
			Label(loop)
			for j, vector := range ofPanel {
				VMOVUPD(Mem{Base: panel, Index: at, Scale: 1, Disp: 8 * (left + j*lanes)}, vector)
			}
			for i := range tileRows {
				VBROADCASTSD(Mem{Base: rows, Index: at, Scale: 1, Disp: 8 * i}, ofRow)
				for j, vector := range ofPanel {
					t.emit(ofRow, vector, noSign, value)
					// Adding 1·value rounds the same, and relieves the adders, which
					// also do the subtractions.
					if j == 1 && t.name != "product" {
						VFMADD231PD(value, one, totals[2*i+j])
					} else {
						VADDPD(value, totals[2*i+j], totals[2*i+j])
					}
				}
			}
			ADDQ(U32(8*panelWidth), at)
			CMPQ(at, end)
			JB(LabelRef(loop))
			for k, total := range totals {
				if t.name == "root" {
					VSQRTPD(total, total)
				}
				VMOVUPD(total, Mem{Base: sums, Disp: 8 * (k/2*panelWidth + left + k%2*lanes)})
			}
		}
		Label("after_" + t.name)
	}
	VZEROUPPER()
	RET()
}
