// Command chunks generates the inner loops of the analyzer's chunk cache, for
// AVX2, BMI1 and BMI2. Their twins in internal/analysis/window.go say what they do.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("amd64,!purego")
	lower()
	cut()
	pack()
	Generate()
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

func splat(b uint32) reg.VecVirtual {
	r, v := GP32(), YMM()
	MOVL(U32(b), r)
	VMOVD(r, v.AsX())
	VPBROADCASTB(v.AsX(), v)
	return v
}

func lower() {
	TEXT("lowerAsm", NOSPLIT, "func(text *byte, n int)")
	Pragma("noescape")
	text, n := param("text"), param("n")
	// within sets the bytes of x that lie between two others. It compares signed bytes.
	within := func(first, last uint32) func(x reg.VecVirtual) reg.VecVirtual {
		below, above := splat(first-1), splat(last+1)
		return func(x reg.VecVirtual) reg.VecVirtual {
			notBelow, notAbove := YMM(), YMM()
			VPCMPGTB(below, x, notBelow)
			VPCMPGTB(x, above, notAbove)
			VPAND(notBelow, notAbove, notAbove)
			return notAbove
		}
	}
	isLetter, isDigit, small, zero := within('a', 'z'), within('0', '9'), splat(0x20), splat(0)

	Label("block")
	written, lowered, kept := YMM(), YMM(), YMM()
	VMOVDQU(Mem{Base: text}, written)
	VPOR(written, small, lowered)
	VPCMPGTB(written, zero, kept) // outside ASCII
	VPOR(isLetter(lowered), kept, kept)
	VPOR(isDigit(written), kept, kept)
	VPAND(kept, lowered, lowered)
	VMOVDQU(lowered, Mem{Base: text})
	ADDQ(Imm(32), text)
	SUBQ(Imm(32), n)
	JG(LabelRef("block"))
	VZEROUPPER()
	RET()
}

func cut() {
	TEXT("cutAsm", NOSPLIT, "func(edges *uint16, text *byte, n int) int")
	Pragma("noescape")
	edges, text, n := param("edges"), param("text"), param("n")
	flip, least := splat('\''^'/'), splat('/')
	at, before, total := GP64(), GP64(), GP64()
	XORQ(at, at)
	XORQ(before, before)
	XORQ(total, total)

	Label("block")
	inside, changes := GP64(), GP64()
	for half, mask := range []reg.GPVirtual{inside, changes} {
		moved, raised := YMM(), YMM()
		VPXOR(Mem{Base: text, Index: at, Scale: 1, Disp: 32 * half}, flip, moved)
		VPMAXUB(moved, least, raised)
		VPCMPEQB(moved, raised, raised)
		VPMOVMSKB(raised, mask.As32())
	}
	SHLQ(Imm(32), changes)
	ORQ(changes, inside)
	LEAQ(Mem{Base: before, Index: inside, Scale: 2}, changes)
	XORQ(inside, changes)
	SHRQ(Imm(63), inside)
	MOVQ(inside, before)

	// Writing a fixed number of edges, the last of them junk, saves a branch that
	// could not be predicted. Few blocks of prose have more.
	const unrolled = 28
	out, count := GP64(), GP64()
	LEAQ(Mem{Base: edges, Index: total, Scale: 2}, out)
	POPCNTQ(changes, count)
	ADDQ(count, total)
	write := func(n int) {
		for i := range n {
			edge := GP64()
			TZCNTQ(changes, edge)
			BLSRQ(changes, changes)
			ADDQ(at, edge)
			MOVW(edge.As16(), Mem{Base: out, Disp: 2 * i})
		}
		ADDQ(Imm(uint64(2*n)), out)
	}
	write(unrolled)
	Label("more")
	TESTQ(changes, changes)
	JZ(LabelRef("next"))
	write(4)
	JMP(LabelRef("more"))

	Label("next")
	ADDQ(Imm(64), at)
	CMPQ(at, n)
	JLE(LabelRef("block"))
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func pack() {
	TEXT("packAsm", NOSPLIT,
		"func(batch *byte, edges *uint16, n int, text, masks, slots *byte, seedLo, seedHi uint64, shift uint)")
	Pragma("noescape")
	batch, edges, n, text := param("batch"), param("edges"), param("n"), param("text")
	masks, slots, shift := param("masks"), param("slots"), param("shift")
	seedLo, seedHi, multiplier := param("seedLo"), param("seedHi"), GP64()
	MOVQ(U64(0x9e3779b97f4a7c15), multiplier)

	Label("chunk")
	start, length, lo, hi := GP64(), GP64(), GP64(), GP64()
	MOVWQZX(Mem{Base: edges}, start)
	MOVWQZX(Mem{Base: edges, Disp: 2}, length)
	SUBQ(start, length)
	ADDQ(length, length)
	MOVQ(Mem{Base: text, Index: start, Scale: 1}, lo)
	MOVL(Mem{Base: text, Index: start, Scale: 1, Disp: 8}, hi.As32())
	ANDQ(Mem{Base: masks, Index: length, Scale: 8}, lo)
	ANDL(Mem{Base: masks, Index: length, Scale: 8, Disp: 8}, hi.As32())
	MOVQ(lo, Mem{Base: batch})
	MOVL(hi.As32(), Mem{Base: batch, Disp: 8})

	IMULQ(seedLo, lo)
	IMULQ(seedHi, hi)
	ADDQ(hi, lo)
	MOVQ(lo, hi)
	SHRQ(Imm(32), hi)
	XORQ(hi, lo)
	IMULQ(multiplier, lo)
	SHRXQ(shift, lo, lo)
	MOVL(lo.As32(), Mem{Base: batch, Disp: 12})
	ADDQ(lo, lo)
	PREFETCHT0(Mem{Base: slots, Index: lo, Scale: 8})

	ADDQ(Imm(4), edges)
	ADDQ(Imm(16), batch)
	DECQ(n)
	JNZ(LabelRef("chunk"))
	RET()
}
