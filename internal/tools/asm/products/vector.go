package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sweep emits a loop that calls step for as long as x and y have that many of
// their n bytes left.
func (v variant) sweep(name string, bytes int, x, y, n reg.Register, step func()) {
	v.label(name)
	CMPQ(n, U32(bytes))
	JLT(v.ref(name + "_done"))
	step()
	ADDQ(U32(bytes), x)
	ADDQ(U32(bytes), y)
	SUBQ(U32(bytes), n)
	JMP(v.ref(name))
	v.label(name + "_done")
}

// dot sums in four vectors, then in one, then in its first element.
func dot(v variant) {
	x, y, n := param("x"), param("y"), param("n")
	add, total, spare := pick(v, VADDPS, VADDPD), register(0, 16), register(4, 16)
	step := func(vectors int) func() {
		return func() {
			for j := range vectors {
				VMOVUPS(at(x, j*v.vector), v.vec(4))
				v.mulAdd(at(y, j*v.vector), v.vec(4), v.vec(j))
			}
		}
	}
	for j := range 4 {
		zero(j)
	}
	v.sweep("four", 4*v.vector, x, y, n, step(4))
	v.sweep("one", v.vector, x, y, n, step(1))
	add(v.vec(1), v.vec(0), v.vec(0))
	add(v.vec(3), v.vec(2), v.vec(2))
	add(v.vec(2), v.vec(0), v.vec(0))
	if v.vector == 64 {
		VEXTRACTF64X4(Imm(1), v.vec(0), register(4, 32))
		add(register(4, 32), register(0, 32), register(0, 32))
	}
	VEXTRACTF128(Imm(1), register(0, 32), spare)
	add(spare, total, total)
	for lanes := 16 / v.element; lanes > 1; lanes /= 2 {
		pick(v, VHADDPS, VHADDPD)(total, total, total)
	}
	move := pick(v, VMOVSS, VMOVSD)
	v.sweep("tail", v.element, x, y, n, func() {
		move(at(x, 0), spare)
		pick(v, VFMADD231SS, VFMADD231SD)(at(y, 0), spare, total)
	})
	move(total, at(param("sum"), 0))
}

// axpy rounds the tail as it does the rest.
func axpy(v variant) {
	x, y, n := param("x"), param("y"), param("n")
	v.broadcast(at(param("alpha"), 0), v.vec(0))
	v.sweep("one", v.vector, x, y, n, func() {
		VMOVUPS(at(y, 0), v.vec(1))
		v.mulAdd(at(x, 0), v.vec(0), v.vec(1))
		VMOVUPS(v.vec(1), at(y, 0))
	})
	move, sum := pick(v, VMOVSS, VMOVSD), register(1, 16)
	v.sweep("tail", v.element, x, y, n, func() {
		move(at(y, 0), sum)
		pick(v, VFMADD231SS, VFMADD231SD)(at(x, 0), register(0, 16), sum)
		move(sum, at(y, 0))
	})
}
