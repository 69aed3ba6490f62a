// Command permsum generates the loops of the Mantel permutation sums.
package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mostPanels is as in package permsum.
const mostPanels = 3

func main() {
	ConstraintExpr("amd64,!purego")
	panelSums("panelSumsAVX2", 16, reg.S256)
	panelSums("panelSumsAVX512", 32, reg.S512)
	addRows()
	clearRows()
	Generate()
}

// panelSums generates the loop for panels of so many rows, which fill a vector.
func panelSums(name string, panelRows int, vector reg.Spec) {
	TEXT(name, 0, "func(panelCount int, sums *[3]int64, count int, panels *[3]*int16, "+
		"slab *int16, rowBytes, lastRow, cols int, order, rows *int32, permBytes int)")
	Pragma("noescape")
	Doc(fmt.Sprintf("%s adds Σ panel[order[j]][r]·slab[min(rows[r], lastRow)][j], over r < %d and j < cols,",
		name, panelRows),
		"to the sum of each panel, for count permutations. Order and rows move on by",
		"permBytes for each. Cols is a positive multiple of 16.")
	k := kernel{
		remaining: local("count"), sums: local("sums"), orders: local("order"), rows: local("rows"), end: local("cols"),
		panelRows: panelRows, pointers: AllocLocal(8 * panelRows), spilled: AllocLocal(2 * 32),
	}
	// Each instruction set has as many vector registers as its panels have rows. They
	// are named, as avo would choose some that AVX2 lacks.
	for i := range panelRows {
		register, _ := reg.Vector.Lookup(reg.Index(i), vector).(reg.VecPhysical)
		k.v = append(k.v, register)
	}
	SHLQ(Imm(1), k.end)
	for k.panels = 1; k.panels <= mostPanels; k.panels++ {
		CMPQ(Load(Param("panelCount"), GP64()), Imm(uint64(k.panels)))
		JNE(LabelRef(k.label("other")))
		k.body()
		Label(k.label("other"))
	}
	VZEROUPPER()
	RET()
}

// kernel is one body of such a loop, with its variables on the stack.
type kernel struct {
	panels, panelRows                  int
	remaining, sums, orders, rows, end Mem
	pointers                           Mem // to the slab's rows
	spilled                            Mem // for totals that have no register

	// The first nine registers hold a tile, and the next three a sum for each panel.
	// With AVX-512, the last nine hold a second tile.
	v []reg.VecPhysical
}

func (k kernel) label(name string) string { return fmt.Sprintf("%s_%d", name, k.panels) }

// totals returns where a panel keeps its total modulo 2³², and that of the high
// halves of its sums.
func (k kernel) totals(p int) (wrapped, high Op) {
	if free := k.v[9+mostPanels:]; 2*p < len(free) {
		return free[2*p], free[2*p+1]
	}
	return k.spilled, k.spilled.Offset(32)
}

func (k kernel) body() {
	Label(k.label("permutation"))
	rows, v := k.rowPointers(), k.v
	order, offset, list := GP64(), GP64(), Load(Param("panels"), GP64())
	var panels []reg.Register
	VPXOR(reg.X0, reg.X0, reg.X0)
	for p := range k.panels {
		panels = append(panels, GP64())
		MOVQ(Mem{Base: list, Disp: 8 * p}, panels[p])
		wrapped, high := k.totals(p)
		VMOVUPS(v[0], wrapped)
		VMOVUPS(v[0], high)
	}
	MOVQ(k.orders, order)
	XORQ(offset, offset)

	Label(k.label("columns"))
	k.sixteenColumns(rows, panels, order, offset)
	for p := range k.panels {
		wrapped, high := k.totals(p)
		VPSRAD(Imm(16), v[9+p], v[0])
		VPADDD(wrapped, v[9+p], v[1])
		VPADDD(high, v[0], v[0])
		VMOVUPS(v[1], wrapped)
		VMOVUPS(v[0], high)
	}
	ADDQ(Imm(32), offset)
	CMPQ(offset, k.end)
	JB(LabelRef(k.label("columns")))

	Comment("The total of the low halves is what the high ones leave.")
	for p := range k.panels {
		wrapped, high := k.totals(p)
		VMOVUPS(wrapped, v[2])
		VMOVUPS(high, v[3])
		VPSLLD(Imm(16), v[3], v[4])
		VPSUBD(v[4], v[2], v[2])
		total, out := across(v[3]), GP64()
		SHLQ(Imm(16), total)
		ADDQ(across(v[2]), total)
		MOVQ(k.sums, out)
		ADDQ(total, Mem{Base: out, Disp: 8 * p})
	}
	step := Load(Param("permBytes"), GP64())
	ADDQ(step, k.orders)
	ADDQ(step, k.rows)
	ADDQ(Imm(8*mostPanels), k.sums)
	DECQ(k.remaining)
	JNZ(LabelRef(k.label("permutation")))
}

// sixteenColumns sets the sum of each panel. It turns the slab's rows into columns
// once for all the panels.
func (k kernel) sixteenColumns(rows func(r int) reg.Register, panels []reg.Register, order, offset reg.Register) {
	cells := func(r, left int) Mem { return Mem{Base: rows(r), Index: offset, Scale: 1, Disp: 2 * left} }
	multiply := func(j int, column, product reg.VecPhysical) {
		at := GP64()
		MOVL(Mem{Base: order, Index: offset, Scale: 2, Disp: 4 * j}, at.As32())
		SHLL(Imm(uint64(bits.Len(uint(k.panelRows)))), at.As32())
		for p, panel := range panels {
			partners, sum := Mem{Base: panel, Index: at, Scale: 1}, k.v[9+p]
			if j == 0 {
				VPMADDWD(partners, column, sum)
			} else {
				VPMADDWD(partners, column, product)
				VPADDD(product, sum, sum)
			}
		}
	}
	if k.panelRows == 16 {
		k.eachColumnAVX2(cells, multiply)
	} else {
		k.eachColumnAVX512(cells, multiply)
	}
}

// A visitor gets column j of the slab's rows in a register, and a spare one.
type visitor func(j int, column, spare reg.VecPhysical)

// eachColumnAVX2 takes eight columns at a time. A register holds two rows of them.
func (k kernel) eachColumnAVX2(cells func(r, left int) Mem, visit visitor) {
	for left := 0; left < 16; left += 8 {
		for r, tile := range k.v[:8] {
			VMOVDQU(cells(r, left), tile.AsX())
			VINSERTI128(Imm(1), cells(r+8, left), tile, tile)
		}
		columns, spare := transpose(k.v)
		for j, column := range columns {
			visit(left+j, column, spare)
		}
	}
}

// eachColumnAVX512 takes all 16, in a tile for each half of the rows. Transposed, a
// register of a tile has column j in its even lanes and column j+8 in its odd ones.
func (k kernel) eachColumnAVX512(cells func(r, left int) Mem, visit visitor) {
	var halves [2][8]reg.VecPhysical
	var spares [2]reg.VecPhysical
	for half, registers := range [][]reg.VecPhysical{k.v, k.v[len(k.v)-9:]} {
		for r, tile := range registers[:8] {
			VMOVDQU64(cells(16*half+r, 0), tile.AsY())
			VINSERTI64X4(Imm(1), cells(16*half+r+8, 0), tile, tile)
		}
		halves[half], spares[half] = transpose(registers)
	}
	for j := range 8 {
		for odd, lanes := range []uint64{0b10_00_10_00, 0b11_01_11_01} {
			VSHUFI64X2(Imm(lanes), halves[1][j], halves[0][j], spares[0])
			visit(j+8*odd, spares[0], spares[1])
		}
	}
}

// rowPointers finds the slab's rows, and returns what puts one in a register.
// The first few stay in registers, and the others are on the stack.
func (k kernel) rowPointers() func(r int) reg.Register {
	slab, rowBytes := Load(Param("slab"), GP64()), Load(Param("rowBytes"), GP64())
	last, at := Load(Param("lastRow"), GP64()), GP64()
	MOVQ(k.rows, at)
	var held []reg.Register
	for r := range k.panelRows {
		p := GP64()
		MOVL(Mem{Base: at, Disp: 4 * r}, p.As32())
		CMPQ(p, last)
		CMOVQHI(last, p)
		IMULQ(rowBytes, p)
		ADDQ(slab, p)
		if r < 9-k.panels {
			held = append(held, p)
		} else {
			MOVQ(p, k.pointers.Offset(8*r))
		}
	}
	return func(r int) reg.Register {
		if r < len(held) {
			return held[r]
		}
		p := GP64()
		MOVQ(k.pointers.Offset(8*r), p)
		return p
	}
}

// local returns a copy on the stack of a parameter.
func local(name string) Mem {
	slot := AllocLocal(8)
	MOVQ(Load(Param(name), GP64()), slot)
	return slot
}

// transpose transposes the 8×8 words in each 16 bytes of the first eight
// registers, with the help of the ninth. It returns those that hold the result,
// and the one left over.
func transpose(registers []reg.VecPhysical) (v [8]reg.VecPhysical, spare reg.VecPhysical) {
	v, spare = [8]reg.VecPhysical(registers), registers[8]
	stages := [][2]func(...Op){
		{VPUNPCKLWD, VPUNPCKHWD},
		{VPUNPCKLDQ, VPUNPCKHDQ},
		{VPUNPCKLQDQ, VPUNPCKHQDQ},
	}
	for stage, unpack := range stages {
		var out [8]reg.VecPhysical
		run := 1 << stage
		for base := 0; base < len(v); base += 2 * run {
			for k := range run {
				a, b := v[base+k], v[base+run+k]
				unpack[0](b, a, spare)
				unpack[1](b, a, b)
				out[base+2*k], out[base+2*k+1], spare = spare, b, a
			}
		}
		v = out
	}
	return v, spare
}

// across returns the sum of the int32 of v, which must fit in one.
func across(v reg.VecPhysical) reg.GPVirtual {
	x, other, total := reg.X0, reg.X1, GP64()
	if v.Size() == 64 {
		VEXTRACTI64X4(Imm(1), v, reg.Y0)
		VPADDD(reg.Y0, v.AsY(), v.AsY())
	}
	VEXTRACTI128(Imm(1), v.AsY(), x)
	VPADDD(v.AsX(), x, x)
	for _, swap := range []uint64{0b01001110, 0b10110001} {
		VPSHUFD(Imm(swap), x, other)
		VPADDD(other, x, x)
	}
	VMOVD(x, total.As32())
	MOVLQSX(total.As32(), total)
	return total
}
