//go:build !amd64 || purego

package permsum

var useVectors = false

// Without assembly, nothing calls these.

func panelSums(_ []int64, _, _ []int16, _, _ int, _ Permutations, _, _ int) {
	panic("permsum: no assembly")
}
func addRowsVectors([]float64, []quad, []visit) float64 { panic("permsum: no assembly") }
func clearRowsVectors([]float64, []quad, []visit)       { panic("permsum: no assembly") }
