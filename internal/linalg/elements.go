package linalg

//go:generate go run -C ../tools/asm ./elements -pkg linalg -out ../../linalg/elements_amd64.s -stubs ../../linalg/elements_amd64.go

import "math"

// inVectors returns how many of n values the assembly takes, four at a time.
func inVectors(n int) int {
	if active == portable {
		return 0
	}
	return n / 4 * 4
}

// Roots replaces each value by the square root of its magnitude.
func Roots(x []float64) {
	done := inVectors(len(x))
	if done > 0 {
		rootsAsm(&x[0], done)
	}
	for i := done; i < len(x); i++ {
		x[i] = math.Sqrt(math.Abs(x[i]))
	}
}

// Rotate replaces x and the first len(x) values of y by cos·x + sin·y and
// cos·y - sin·x.
func Rotate(x, y []float64, cos, sin float64) {
	y = y[:len(x):len(y)]
	done := inVectors(len(x))
	if done > 0 {
		rotateAsm(&x[0], &y[0], done, cos, sin)
	}
	for i := done; i < len(x); i++ {
		x[i], y[i] = cos*x[i]+sin*y[i], cos*y[i]-sin*x[i]
	}
}
