//go:build !amd64 || purego

package permsum

// active is the set of inner loops in use. Only tests change it.
var active = portable

// Without assembly, nothing calls these.

func panelSums([]together, []Panels, []int16, int, int, Permutations, int, int) { panic("no assembly") }
func addRowsVectors([]float64, []quad, []visit) float64                         { panic("no assembly") }
func clearRowsVectors([]float64, []quad, []visit)                               { panic("no assembly") }
