// Command permsum generates the AVX2 loops of the Mantel permutation sums.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const panelRows = 16

// The vector registers are named, as avo would choose some that AVX2 lacks.
var (
	tileRegisters      = [9]reg.VecPhysical{reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8}
	sum, wrapped, high = reg.Y9, reg.Y10, reg.Y11
)

func main() {
	ConstraintExpr("amd64,!purego")
	panelSums()
	addRows()
	clearRows()
	Generate()
}

func panelSums() {
	TEXT("panelSumsAsm", NOSPLIT, "func(sums *int64, count int, panel, slab *int16, "+
		"rowBytes, lastRow, cols int, order, rows *int32, permBytes int)")
	Pragma("noescape")
	Doc("panelSumsAsm adds Σ panel[order[j]][r]·slab[min(rows[r], lastRow)][j], over r < 16 and j < cols,",
		"to each of count sums. Order and rows move on by permBytes for each sum. Cols",
		"is a positive multiple of 16.")

	remaining, sums, orders, rows, end := local("count"), local("sums"), local("order"), local("rows"), local("cols")
	SHLQ(Imm(1), end)
	panel := Load(Param("panel"), GP64())

	Label("permutation")
	held, spilled := rowPointers(rows)
	order, offset := GP64(), GP64()
	MOVQ(orders, order)
	XORQ(offset, offset)
	VPXOR(wrapped, wrapped, wrapped)
	VPXOR(high, high, high)

	Label("columns")
	for tile := range 2 {
		Comment("Turn 16 rows of 8 cells into 8 columns of 16.")
		for r, v := range tileRegisters[:8] {
			p := GP64()
			MOVQ(spilled.Offset(8*r), p)
			VMOVDQU(Mem{Base: held[r], Index: offset, Scale: 1, Disp: 16 * tile}, v.AsX())
			VINSERTI128(Imm(1), Mem{Base: p, Index: offset, Scale: 1, Disp: 16 * tile}, v, v)
		}
		v := transpose()
		for j, column := range v {
			at := GP64()
			MOVL(Mem{Base: order, Index: offset, Scale: 2, Disp: 4 * (8*tile + j)}, at.As32())
			SHLL(Imm(5), at.As32())
			VPMADDWD(Mem{Base: panel, Index: at, Scale: 1}, column, column)
		}
		for step := 1; step < len(v); step *= 2 {
			for j := 0; j < len(v); j += 2 * step {
				VPADDD(v[j+step], v[j], v[j])
			}
		}
		if tile == 0 {
			VMOVDQA(v[0], sum)
		} else {
			VPADDD(v[0], sum, sum)
		}
	}
	Comment("Keep the total modulo 2³², and the total of the high halves.")
	VPADDD(sum, wrapped, wrapped)
	VPSRAD(Imm(16), sum, sum)
	VPADDD(sum, high, high)
	ADDQ(Imm(32), offset)
	CMPQ(offset, end)
	JB(LabelRef("columns"))

	Comment("The total of the low halves is what the high ones leave.")
	VPSLLD(Imm(16), high, sum)
	VPSUBD(sum, wrapped, wrapped)
	total, out := across(high), GP64()
	SHLQ(Imm(16), total)
	ADDQ(across(wrapped), total)
	MOVQ(sums, out)
	ADDQ(total, Mem{Base: out})

	step := Load(Param("permBytes"), GP64())
	ADDQ(step, orders)
	ADDQ(step, rows)
	ADDQ(Imm(8), sums)
	DECQ(remaining)
	JNZ(LabelRef("permutation"))
	VZEROUPPER()
	RET()
}

// rowPointers finds the slab's 16 rows. The first 8 pointers are held in
// registers and the others on the stack.
func rowPointers(rows Mem) (held []reg.Register, spilled Mem) {
	spilled = AllocLocal(8 * panelRows / 2)
	slab, rowBytes := Load(Param("slab"), GP64()), Load(Param("rowBytes"), GP64())
	last, at := Load(Param("lastRow"), GP64()), GP64()
	MOVQ(rows, at)
	for r := range panelRows {
		p := GP64()
		MOVL(Mem{Base: at, Disp: 4 * r}, p.As32())
		CMPQ(p, last)
		CMOVQHI(last, p)
		IMULQ(rowBytes, p)
		ADDQ(slab, p)
		if r < panelRows/2 {
			held = append(held, p)
		} else {
			MOVQ(p, spilled.Offset(8*(r-len(held))))
		}
	}
	return held, spilled
}

// local returns a copy on the stack of a parameter.
func local(name string) Mem {
	slot := AllocLocal(8)
	MOVQ(Load(Param(name), GP64()), slot)
	return slot
}

// transpose transposes the 8×8 words in each half of the first eight tile
// registers, and returns those that hold the result.
func transpose() [8]reg.VecPhysical {
	v, spare := [8]reg.VecPhysical(tileRegisters[:8]), tileRegisters[8]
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
	return v
}

// across returns the sum of the eight int32 of v, which must fit in one.
func across(v reg.VecPhysical) reg.GPVirtual {
	x, other, total := reg.X0, reg.X1, GP64()
	VEXTRACTI128(Imm(1), v, x)
	VPADDD(v.AsX(), x, x)
	for _, swap := range []uint64{0b01001110, 0b10110001} {
		VPSHUFD(Imm(swap), x, other)
		VPADDD(other, x, x)
	}
	VMOVD(x, total.As32())
	MOVLQSX(total.As32(), total)
	return total
}
