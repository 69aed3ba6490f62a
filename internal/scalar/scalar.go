// Package scalar holds the functions of one number that package math lacks.
package scalar

import "math"

// OneIf returns 1 or 0. It compiles to no branch, so an inner loop can count with
// it where a branch could not be predicted.
func OneIf[T int | int32 | uint32 | float32 | float64](b bool) T {
	var n int32
	if b {
		n = 1
	}
	return T(n)
}

// Logistic turns log odds into a probability.
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
