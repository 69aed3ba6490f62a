package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scatter walks a list of postings backwards for each of n terms. The lists
// are short and far apart, so what it gains over Go is fetching the next ones
// early. It trusts the postings, which only the kernel package writes.
func scatter() {
	const termBytes, lookahead = 16, 3
	TEXT("scatterAsm", NOSPLIT, "func(out *float64, terms *byte, n int, rows *int32, weights *float64, first int)")
	Pragma("noescape")
	out, term, n := param("out"), param("terms"), param("n")
	rows, weights, first := param("rows"), param("weights"), param("first")
	from, p, row, x := GP64(), GP64(), GP64(), XMM()
	posting := func(base reg.Register, size, offset int) Mem {
		return Mem{Base: base, Index: p, Scale: uint8(size), Disp: offset}
	}
	// loop takes that many postings at a time from the end of [from, p).
	loop := func(name string, count int, done LabelRef) {
		Label(name)
		LEAQ(at(p, -count), row)
		CMPQ(row, from)
		JLT(done)
		CMPL(posting(rows, 4, -4*count), first.(reg.GPVirtual).As32())
		JLT(done)
		if count > 1 {
			PREFETCHT0(posting(weights, 8, -5*cacheLine))
			PREFETCHT0(posting(rows, 4, -3*cacheLine))
		}
		// The rows of a list differ, so all the loads can precede the stores.
		// The rows of a list differ, so all the loads can precede the stores.
		sums, places := make([]Op, count), make([]Op, count)
		for k := range count {
			row := GP64()
			sums[k], places[k] = XMM(), Mem{Base: out, Index: row, Scale: 8}
			MOVLQSX(posting(rows, 4, -4*(k+1)), row)
			VMOVSD(posting(weights, 8, -8*(k+1)), sums[k])
			VFMADD213SD(places[k], x, sums[k])
		}
		for k := range count {
			VMOVSD(sums[k], places[k])
		}
		SUBQ(Imm(uint64(count)), p)
		JMP(LabelRef(name))
	}

	Label("term")
	CMPQ(n, Imm(lookahead))
	JLE(LabelRef("fetched"))
	MOVLQSX(at(term, lookahead*termBytes+4), p)
	for line := range 5 {
		PREFETCHT0(posting(weights, 8, -1-line*cacheLine))
		if line < 3 {
			PREFETCHT0(posting(rows, 4, -1-line*cacheLine))
		}
	}
	Label("fetched")
	MOVLQSX(at(term, 0), from)
	MOVLQSX(at(term, 4), p)
	VMOVSD(at(term, 8), x)
	loop("four", 4, "one")
	loop("one", 1, "next")
	Label("next")
	ADDQ(Imm(termBytes), term)
	DECQ(n)
	JNZ(LabelRef("term"))
	RET()
}
