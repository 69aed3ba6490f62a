package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scatter walks a list of postings backwards for each of n terms, and adds those
// of rows [first, end). The lists are short and far apart, so what it gains over
// Go is fetching the next ones early. It trusts the postings, which only linalg
// writes.
func scatter(v variant) {
	const termBytes, lookahead = 16, 3
	out, term, n := param("out"), param("terms"), param("n")
	rows, weights, first, end := param("rows"), param("weights"), param("first"), param("end")
	from, p, row, x := GP64(), GP64(), GP64(), register(4, 16)
	move := pick(v, VMOVSS, VMOVSD)
	posting := func(base reg.Register, size, offset int) Mem {
		return Mem{Base: base, Index: p, Scale: uint8(size), Disp: offset}
	}
	// reaches jumps to done unless [from, p) has that many postings, and compares
	// the row of the one so far from the end with a limit.
	reaches := func(count int, limit reg.Register, done string) {
		LEAQ(at(p, -count), row)
		CMPQ(row, from)
		JLT(v.ref(done))
		CMPL(posting(rows, 4, -4*count), limit.(reg.GPVirtual).As32())
		JLT(v.ref(done))
	}
	// loop takes that many postings at a time from the end of [from, p).
	loop := func(name string, count int, done string) {
		v.label(name)
		reaches(count, first, done)
		if count > 1 {
			PREFETCHT0(posting(weights, v.element, -5*cacheLine))
			PREFETCHT0(posting(rows, 4, -3*cacheLine))
		}
		// The rows of a list differ, so all the loads can precede the stores.
		places := make([]Op, count)
		for k := range count {
			row := GP64()
			places[k] = Mem{Base: out, Index: row, Scale: uint8(v.element)}
			MOVLQSX(posting(rows, 4, -4*(k+1)), row)
			move(posting(weights, v.element, -v.element*(k+1)), register(k, 16))
			pick(v, VFMADD213SS, VFMADD213SD)(places[k], x, register(k, 16))
		}
		for k := range count {
			move(register(k, 16), places[k])
		}
		SUBQ(Imm(uint64(count)), p)
		JMP(v.ref(name))
	}

	v.label("term")
	CMPQ(n, Imm(lookahead))
	JLE(v.ref("fetched"))
	MOVLQSX(at(term, lookahead*termBytes+4), p)
	for line := range 3 {
		PREFETCHT0(posting(rows, 4, -1-line*cacheLine))
	}
	for line := range 1 + v.element/2 {
		PREFETCHT0(posting(weights, v.element, -1-line*cacheLine))
	}
	v.label("fetched")
	MOVLQSX(at(term, 0), from)
	MOVLQSX(at(term, 4), p)
	VMOVSD(at(term, 8), x)
	if v.element == 4 {
		VCVTSD2SS(x, x, x)
	}
	v.label("skip")
	reaches(1, end, "four")
	DECQ(p)
	JMP(v.ref("skip"))
	loop("four", 4, "one")
	loop("one", 1, "next")
	v.label("next")
	ADDQ(Imm(termBytes), term)
	DECQ(n)
	JNZ(v.ref("term"))
}
