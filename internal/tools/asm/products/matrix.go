package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows     = 6
	stripVectors = 8
	cacheLine    = 64
)

// tile keeps tileRows rows of a panel's width in registers, and adds to them
// or subtracts from them one outer product for each term.
func tile(v variant) {
	n := v.panel()
	sum := func(i, j int) reg.Register { return v.vec(i*n + j) }
	ofB := func(j int) reg.Register { return v.vec(tileRows*n + j) }
	ofA := func(i int) reg.Register { return v.vec(tileRows*n + n + i%2) }
	eachSum := func(c [tileRows]reg.Register, do func(sum reg.Register, m Mem)) {
		for i, row := range c {
			for j := range n {
				do(sum(i, j), at(row, j*v.vector))
			}
		}
	}

	c := rowPointers("c", "cStep")
	Comment("The next tile is usually the one to the right.")
	for _, row := range c {
		for offset := 0; offset < n*v.vector; offset += cacheLine {
			PREFETCHT0(at(row, n*v.vector+offset))
		}
	}
	for i := range tileRows * n {
		zero(i)
	}
	unless("load", v.ref("loaded"))
	eachSum(c, func(sum reg.Register, m Mem) { VMOVUPS(m, sum) })
	v.label("loaded")

	a := rowPointers("a", "rowStep")
	b, terms, termStep, offset := param("b"), param("terms"), param("termStep"), GP64()
	XORQ(offset, offset)
	ahead := param("ahead")
	ADDQ(a[0], ahead)
	loop := func(name string, update func(x, y, sum Op)) {
		v.label(name)
		for j := range n {
			VMOVUPS(at(b, j*v.vector), ofB(j))
		}
		for i, row := range a {
			v.broadcast(Mem{Base: row, Index: offset, Scale: 1}, ofA(i))
			for j := range n {
				update(ofB(j), ofA(i), sum(i, j))
			}
		}
		PREFETCHT0(Mem{Base: ahead, Index: offset, Scale: 1})
		ADDQ(U32(n*v.vector), b)
		ADDQ(termStep, offset)
		DECQ(terms)
		JNZ(v.ref(name))
	}
	CMPQ(param("sign"), Imm(0))
	JLT(v.ref("subtract"))
	loop("add", v.mulAdd)
	JMP(v.ref("store"))
	loop("subtract", v.mulSub)

	v.label("store")
	eachSum(rowPointers("c", "cStep"), func(sum reg.Register, m Mem) { VMOVUPS(sum, m) })
}

// rowPointers repeats the last row if there are fewer than tileRows, so a
// short tile stores the same sums more than once and needs no code of its own.
func rowPointers(base, stride string) (pointers [tileRows]reg.Register) {
	pointers[0] = param(base)
	step, rows := param(stride), param("rows")
	for i := 1; i < tileRows; i++ {
		pointers[i] = GP64()
		LEAQ(Mem{Base: pointers[i-1], Index: step, Scale: 1}, pointers[i])
		CMPQ(rows, Imm(uint64(i)))
		CMOVQLE(pointers[i-1], pointers[i])
	}
	return pointers
}

// gather keeps one row of a strip in registers, and adds to it a multiple of a
// row of b for each entry of a sparse row. It checks each index that it reads.
func gather(v variant) {
	arg := func(name string) Mem {
		field, err := Param(name).Resolve()
		if err != nil {
			panic(err)
		}
		return field.Addr
	}
	c, idx, val, b := param("c"), param("idx"), param("val"), param("b")
	rowStep, panelStep, top, height := param("rowStep"), param("panelStep"), param("top"), param("height")
	i, entry, end, row := GP64(), GP64(), GP64(), GP64()
	weight, ok := v.vec(stripVectors), GP8()
	element := func(base, index reg.Register, ahead int) Mem {
		return Mem{Base: base, Index: index, Scale: 8, Disp: ahead}
	}

	XORQ(i, i)
	v.label("row")
	MOVQ(element(param("from"), i, 0), entry)
	MOVQ(element(param("to"), i, 0), end)
	INCQ(i)
	CMPQ(end, arg("entries"))
	JHI(v.ref("fail"))

	Comment("Fetch the start of a later run, and its sums.")
	LEAQ(at(i, 1), row)
	CMPQ(row, arg("rows"))
	JGE(v.ref("fetched"))
	MOVQ(element(param("from"), row, 0), row)
	for offset := 0; offset < 4*cacheLine; offset += cacheLine {
		PREFETCHT0(element(idx, row, offset))
		PREFETCHT0(element(val, row, offset))
	}
	MOVQ(arg("cStep"), row)
	for offset := 0; offset < stripVectors*v.vector; offset += cacheLine {
		PREFETCHT0(Mem{Base: c, Index: row, Scale: 2, Disp: offset})
	}
	v.label("fetched")

	for j := range stripVectors {
		zero(j)
	}
	unless("load", v.ref("loaded"))
	for j := range stripVectors {
		VMOVUPS(at(c, j*v.vector), v.vec(j))
	}
	v.label("loaded")
	CMPQ(entry, end)
	JCC(v.ref("store"))

	v.label("entry")
	MOVQ(element(idx, entry, 0), row)
	SUBQ(top, row)
	CMPQ(row, height)
	JCC(v.ref("fail"))
	IMULQ(rowStep, row)
	ADDQ(b, row)
	if v.element == 4 {
		low := register(stripVectors, 16)
		VMOVSD(element(val, entry, 0), low)
		VCVTSD2SS(low, low, low)
		v.broadcast(low, weight)
	} else {
		v.broadcast(element(val, entry, 0), weight)
	}
	for j := range stripVectors {
		if j > 0 && j%v.panel() == 0 {
			ADDQ(panelStep, row)
		}
		v.mulAdd(at(row, j%v.panel()*v.vector), weight, v.vec(j))
	}
	INCQ(entry)
	CMPQ(entry, end)
	JCS(v.ref("entry"))

	v.label("store")
	for j := range stripVectors {
		VMOVUPS(v.vec(j), at(c, j*v.vector))
	}
	ADDQ(arg("cStep"), c)
	CMPQ(i, arg("rows"))
	JLT(v.ref("row"))
	MOVB(Imm(1), ok)
	JMP(v.ref("done"))
	v.label("fail")
	MOVB(Imm(0), ok)
	v.label("done")
	Store(ok, Return("ok"))
}

// copyRows copies n bytes, a positive multiple of cacheLine, from each row. It
// fetches ahead, because the processor does not follow strides across pages.
func copyRows(v variant) {
	dst, dstStep, src, srcStep := param("dst"), param("dstStep"), param("src"), param("srcStep")
	rows, n, ahead, offset := param("rows"), param("n"), GP64(), GP64()
	v.label("row")
	LEAQ(Mem{Base: src, Index: srcStep, Scale: 8}, ahead)
	XORQ(offset, offset)
	v.label("line")
	PREFETCHT0(Mem{Base: ahead, Index: offset, Scale: 1})
	for part := 0; part < cacheLine; part += v.vector {
		VMOVUPS(Mem{Base: src, Index: offset, Scale: 1, Disp: part}, v.vec(0))
		VMOVUPS(v.vec(0), Mem{Base: dst, Index: offset, Scale: 1, Disp: part})
	}
	ADDQ(Imm(cacheLine), offset)
	CMPQ(offset, n)
	JLT(v.ref("line"))
	PREFETCHT0(Mem{Base: ahead, Index: offset, Scale: 1, Disp: -1})
	ADDQ(dstStep, dst)
	ADDQ(srcStep, src)
	DECQ(rows)
	JNZ(v.ref("row"))
}

// transpose takes rows and cols that are positive multiples of 8. It goes along
// eight rows of src at a time, and every variant uses 32-byte vectors: each is
// loaded as two halves from different rows, and then shuffled within the halves.
func transpose(v variant) {
	half := 16 / v.element // elements in half a vector
	y := func(i int) reg.Register { return register(i, 32) }
	dstStep, srcStep, rows := param("dstStep"), param("srcStep"), param("rows")
	dstColumn, srcRow := param("dst"), param("src")
	dst, upper, lower, srcStep3 := GP64(), GP64(), GP64(), GP64()
	LEAQ(Mem{Base: srcStep, Index: srcStep, Scale: 2}, srcStep3)
	source := func(i int) Mem {
		base := []reg.Register{upper, lower}[i/4]
		index := []reg.Register{nil, srcStep, srcStep, srcStep3}[i%4]
		return Mem{Base: base, Index: index, Scale: []uint8{0, 1, 2, 1}[i%4]}
	}

	v.label("rows")
	MOVQ(dstColumn, dst)
	MOVQ(srcRow, upper)
	LEAQ(Mem{Base: srcRow, Index: srcStep, Scale: 4}, lower)
	cols := param("cols")
	v.label("columns")
	for r := range 4 {
		first := r/half*2*half + r%half
		VMOVUPS(source(first), register(r, 16))
		VINSERTF128(Imm(1), source(first+half), y(r), y(r))
	}
	low, high := pick(v, VUNPCKLPS, VUNPCKLPD), pick(v, VUNPCKHPS, VUNPCKHPD)
	low(y(1), y(0), y(4))
	low(y(3), y(2), y(5))
	high(y(1), y(0), y(6))
	high(y(3), y(2), y(7))
	for r := 4; r < 8; r += 2 {
		if v.element == 4 {
			for _, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
				unpack(y(r+1), y(r), y(0))
				VMOVUPS(y(0), at(dst, 0))
				ADDQ(dstStep, dst)
			}
		} else {
			VMOVUPS(y(r), at(dst, 0))
			VMOVUPS(y(r+1), at(dst, 32))
			ADDQ(dstStep, dst)
		}
	}
	ADDQ(Imm(16), upper)
	ADDQ(Imm(16), lower)
	SUBQ(Imm(uint64(half)), cols)
	JGT(v.ref("columns"))
	ADDQ(Imm(uint64(8*v.element)), dstColumn)
	LEAQ(Mem{Base: srcRow, Index: srcStep, Scale: 8}, srcRow)
	SUBQ(Imm(8), rows)
	JGT(v.ref("rows"))
}
