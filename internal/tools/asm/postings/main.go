// Command postings generates the inner loops of search. Their portable twins, in
// internal/postings/kernels.go, say what they compute.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are as in package postings.
const (
	windowPlaces  = 1 << 14
	vectorPlaces  = 64
	collectPlaces = 16
)

// prefetchBytes is how far ahead a list or a row is fetched. A query reads too
// many of them by turns for the processor to follow.
const prefetchBytes = 1024

func main() {
	ConstraintExpr("amd64,!purego")
	addList()
	addRow()
	collect()
	findPeaks()
	Generate()
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

// broadcast returns a vector of a 16-bit parameter.
func broadcast(name string) reg.VecVirtual {
	v := YMM()
	VMOVQ(param(name), v.AsX())
	VPBROADCASTW(v.AsX(), v)
	return v
}

func addList() {
	TEXT("addListAsm", NOSPLIT, "func(sums *uint16, list *uint32, n, first int, weight uint16) int")
	Pragma("noescape")
	Doc("addListAsm is addListPortable for n postings.")
	sums, list, n, first, weight := param("sums"), param("list"), param("n"), param("first"), param("weight")
	SUBQ(first, sums) // Now it is indexed by place.
	SUBQ(first, sums)
	end, i, next := first, GP64(), GP64()
	ADDQ(U32(windowPlaces), end)
	XORQ(i, i)
	field := func(k, offset int) Mem { return Mem{Base: list, Index: i, Scale: 4, Disp: 4*k + offset} }
	place := func(k int) reg.Register {
		r := GP64()
		MOVWLZX(field(k, 2), r.As32())
		return r
	}
	add := func(k int, place reg.Register) {
		product := GP64()
		MOVWLZX(field(k, 0), product.As32())
		IMULQ(weight, product)
		SHRL(U8(16), product.As32())
		INCL(product.As32())
		ADDW(product.As16(), Mem{Base: sums, Index: place, Scale: 2})
	}

	// Places rise, so a run of postings is in the window if its last one is.
	for _, loop := range []struct {
		run        int
		name, exit string
	}{{4, "four", "one"}, {1, "one", "done"}} {
		Label(loop.name)
		LEAQ(Mem{Base: i, Disp: loop.run}, next)
		CMPQ(next, n)
		JGT(LabelRef(loop.exit))
		last := place(loop.run - 1)
		CMPQ(last, end)
		JGE(LabelRef(loop.exit))
		PREFETCHT0(field(0, prefetchBytes))
		for k := range loop.run - 1 {
			add(k, place(k))
		}
		add(loop.run-1, last)
		MOVQ(next, i)
		JMP(LabelRef(loop.name))
	}
	Label("done")
	Store(i, ReturnIndex(0))
	RET()
}

func addRow() {
	TEXT("addRowAVX2", NOSPLIT, "func(sums *uint16, row *uint8, n int, weight uint16)")
	Pragma("noescape")
	Doc("addRowAVX2 is addRowPortable for n places, a positive multiple of 64.")
	sums, row, n, weight, zero := param("sums"), param("row"), param("n"), broadcast("weight"), YMM()
	VPXOR(zero, zero, zero)
	Label("next")
	PREFETCHT0(Mem{Base: row, Disp: prefetchBytes})
	for at := 0; at < vectorPlaces; at += 32 {
		// Unpacking puts each impact in the high byte of a word. It works within
		// halves of a vector, so the middle quarters change places first.
		impacts, low, high := YMM(), YMM(), YMM()
		VPERMQ(U8(0b11_01_10_00), Mem{Base: row, Disp: at}, impacts)
		VPUNPCKLBW(impacts, zero, low)
		VPUNPCKHBW(impacts, zero, high)
		for half, words := range []reg.Register{low, high} {
			sum := Mem{Base: sums, Disp: 2*at + 32*half}
			VPMULHUW(weight, words, words)
			VPADDW(sum, words, words)
			VMOVDQU(words, sum)
		}
	}
	ADDQ(U32(vectorPlaces), row)
	ADDQ(U32(2*vectorPlaces), sums)
	SUBQ(U32(vectorPlaces), n)
	JGT(LabelRef("next"))
	VZEROUPPER()
	RET()
}

func collect() {
	TEXT("collectAVX2", NOSPLIT, "func(sums *uint16, length int, cut uint16, out *uint32) (scanned, n int)")
	Pragma("noescape")
	Doc("collectAVX2 is collectPortable for a length that is a positive multiple of 64.")
	sums, length, cut, out := param("sums"), param("length"), broadcast("cut"), param("out")
	scanned, n, mask, zero := GP64(), GP64(), GP64(), YMM()
	XORQ(scanned, scanned)
	XORQ(n, n)
	VPXOR(zero, zero, zero)
	const vectors = vectorPlaces / 16
	vector := func(v int) Mem { return Mem{Base: sums, Index: scanned, Scale: 2, Disp: 32 * v} }
	// reaches sets the lanes in which x is at least the cut.
	reaches := func(x Op) reg.Register {
		short := YMM()
		VPSUBUSW(x, cut, short)
		VPCMPEQW(zero, short, short)
		return short
	}

	Label("next")
	greatest := YMM()
	VMOVDQU(vector(0), greatest)
	for v := 1; v < vectors; v++ {
		VPMAXUW(vector(v), greatest, greatest)
	}
	VPMOVMSKB(reaches(greatest), mask.As32())
	TESTL(mask.As32(), mask.As32())
	JNZ(LabelRef("some"))
	Label("clear")
	for v := range vectors {
		VMOVDQU(zero, vector(v))
	}
	ADDQ(U32(vectorPlaces), scanned)
	CMPQ(n, U8(collectPlaces))
	JGE(LabelRef("done"))
	CMPQ(scanned, length)
	JLT(LabelRef("next"))
	Label("done")
	Store(scanned, Return("scanned"))
	Store(n, Return("n"))
	VZEROUPPER()
	RET()

	Label("some") // Make a mask with a bit for each place, and list those that are set.
	XORQ(mask, mask)
	for v := 0; v < vectors; v += 2 {
		packed, half := YMM(), GP64()
		VPACKSSWB(reaches(vector(v+1)), reaches(vector(v)), packed)
		VPERMQ(U8(0b11_01_10_00), packed, packed)
		VPMOVMSKB(packed, half.As32())
		SHLQ(U8(16*v), half)
		ORQ(half, mask)
	}
	Label("list")
	index, sum := GP64(), GP32()
	TZCNTQ(mask, index)
	ADDQ(scanned, index)
	MOVWLZX(Mem{Base: sums, Index: index, Scale: 2}, sum)
	SHLL(U8(16), index.As32())
	ORL(index.As32(), sum)
	MOVL(sum, Mem{Base: out, Index: n, Scale: 4})
	INCQ(n)
	BLSRQ(mask, mask)
	JNZ(LabelRef("list"))
	JMP(LabelRef("clear"))
}

func findPeaks() {
	TEXT("findPeaksAVX2", NOSPLIT, "func(sums *uint16, n int, out *uint16)")
	Pragma("noescape")
	Doc("findPeaksAVX2 is findPeaksPortable for n sums, a positive multiple of 64.")
	sums, n, out := param("sums"), param("n"), param("out")
	step, minusOne, highByte := YMM(), YMM(), YMM()
	VPXOR(step, step, step)
	VPCMPEQW(step, step, minusOne)
	VPSLLW(U8(8), minusOne, highByte)
	peaks := []reg.Register{YMM(), YMM(), YMM(), YMM()}
	for _, peak := range peaks {
		VMOVDQU(step, peak)
	}
	Label("next")
	for v, peak := range peaks {
		key := YMM()
		VPAND(Mem{Base: sums, Disp: 32 * v}, highByte, key)
		VPOR(step, key, key)
		VPMAXUW(key, peak, peak)
	}
	VPSUBW(minusOne, step, step)
	ADDQ(U32(2*vectorPlaces), sums)
	SUBQ(U32(vectorPlaces), n)
	JGT(LabelRef("next"))
	for v, peak := range peaks {
		VMOVDQU(peak, Mem{Base: out, Disp: 32 * v})
	}
	VZEROUPPER()
	RET()
}
