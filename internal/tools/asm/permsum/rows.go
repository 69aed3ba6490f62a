package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of package permsum's quad and visit.
const (
	quadBytes  = 48
	quadValues = 16
	visitBytes = 16
	lookAhead  = 16
	cacheLine  = 64
)

func addRows() {
	TEXT("addRowsAsm", NOSPLIT, "func(total *float64, quads, visits *int32, count int) float64")
	Pragma("noescape")
	Doc("addRowsAsm is addRowsGo for one or more visits. It reads lookAhead visits beyond",
		"them, to fetch their rows.")
	total, quads := Load(Param("total"), GP64()), Load(Param("quads"), GP64())
	sum, weight, cells, upper, scaled := reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4
	VXORPD(sum, sum, sum)
	eachVisit(quads, func(visit reg.Register) {
		Comment("Fetch the first lines of a later row, and none beyond its end.")
		line, end := rowOf(quads, visit, lookAhead)
		DECQ(end)
		for range 8 {
			PREFETCHT0(Mem{Base: line})
			ADDQ(Imm(cacheLine), line)
			CMPQ(line, end)
			CMOVQHI(end, line)
		}
		VBROADCASTSD(Mem{Base: visit, Disp: 8}, weight)
	}, func(quad reg.Register) {
		at := cellsOf(total, quad)
		VMOVSD(at[0], cells.AsX())
		VMOVHPD(at[1], cells.AsX(), cells.AsX())
		VMOVSD(at[2], upper.AsX())
		VMOVHPD(at[3], upper.AsX(), upper.AsX())
		VINSERTF128(Imm(1), upper.AsX(), cells, cells)
		VMULPD(Mem{Base: quad, Disp: quadValues}, weight, scaled)
		VFMADD231PD(scaled, cells, sum)
		VADDPD(scaled, cells, cells)
		VEXTRACTF128(Imm(1), cells, upper.AsX())
		VMOVSD(cells.AsX(), at[0])
		VMOVHPD(cells.AsX(), at[1])
		VMOVSD(upper.AsX(), at[2])
		VMOVHPD(upper.AsX(), at[3])
	})
	VEXTRACTF128(Imm(1), sum, upper.AsX())
	VADDPD(upper.AsX(), sum.AsX(), sum.AsX())
	VHADDPD(sum.AsX(), sum.AsX(), sum.AsX())
	VZEROUPPER()
	Store(sum.AsX(), ReturnIndex(0))
	RET()
}

func clearRows() {
	TEXT("clearRowsAsm", NOSPLIT, "func(total *float64, quads, visits *int32, count int)")
	Pragma("noescape")
	Doc("clearRowsAsm is clearRowsGo for one or more visits.")
	total, quads, zero := Load(Param("total"), GP64()), Load(Param("quads"), GP64()), GP64()
	XORQ(zero, zero)
	eachVisit(quads, func(reg.Register) {}, func(quad reg.Register) {
		for _, cell := range cellsOf(total, quad) {
			MOVQ(zero, cell)
		}
	})
	RET()
}

// eachVisit loops over the visits and the quads of their rows, none of which is
// empty.
func eachVisit(quads reg.Register, begin, body func(reg.Register)) {
	visit, count := Load(Param("visits"), GP64()), Load(Param("count"), GP64())
	Label("visit")
	begin(visit)
	quad, end := rowOf(quads, visit, 0)
	Label("quad")
	body(quad)
	ADDQ(Imm(quadBytes), quad)
	CMPQ(quad, end)
	JB(LabelRef("quad"))
	ADDQ(Imm(visitBytes), visit)
	DECQ(count)
	JNZ(LabelRef("visit"))
}

// rowOf returns the bounds of the row of the visit that lies ahead.
func rowOf(quads, visit reg.Register, ahead int) (start, end reg.GPVirtual) {
	start, end = GP64(), GP64()
	for k, bound := range []reg.GPVirtual{start, end} {
		MOVL(Mem{Base: visit, Disp: ahead*visitBytes + 4*k}, bound.As32())
		IMUL3Q(Imm(quadBytes), bound, bound)
		ADDQ(quads, bound)
	}
	return start, end
}

func cellsOf(total, quad reg.Register) (cells [4]Mem) {
	for k := range cells {
		column := GP64()
		MOVL(Mem{Base: quad, Disp: 4 * k}, column.As32())
		cells[k] = Mem{Base: total, Index: column, Scale: 8}
	}
	return cells
}
