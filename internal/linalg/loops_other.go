//go:build !amd64 || purego

package linalg

// active is the set of inner loops in use. Only tests change it.
var active = portable

// Without assembly, nothing calls these.

func dotVectors[T Float](_, _ []T) T                                { panic("linalg: no assembly") }
func axpyVectors[T Float](T, []T, []T)                              { panic("linalg: no assembly") }
func tileVectors[T Float](Matrix[T], []T, int, int, int, []T, Form) { panic("linalg: no assembly") }
func gatherVectors[T Float](Matrix[T], runs, strip[T], Form)        { panic("linalg: no assembly") }
func transposeVectors[T Float](_, _ Matrix[T])                      { panic("linalg: no assembly") }
func copyVectors[T Float](_, _ Matrix[T])                           { panic("linalg: no assembly") }
func scatterFused[T Float]([]T, []term, *Inverted[T], int)          { panic("linalg: no assembly") }
