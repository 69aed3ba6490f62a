package mantel

import (
	"slices"

	"github.com/lexspace/lexspace/internal/enum"
)

// Correction is a way to adjust the p-values of a correlogram for their number.
type Correction int

// The corrections. Holm, Bonferroni and BenjaminiHochberg are those of R's
// p.adjust.
const (
	ProgressiveHolm   Correction = iota // Holm's, with each class counting only the nearer ones
	Holm                                // step-down; bounds the chance of any false finding
	Bonferroni                          // p times the number of classes tested
	BenjaminiHochberg                   // bounds the expected share of false findings
	Uncorrected
)

var correctionNames = enum.Names[Correction]{"progressive-holm", "holm", "bonferroni", "benjamini-hochberg", "none"}

// String returns "progressive-holm", "holm", "bonferroni", "benjamini-hochberg"
// or "none".
func (c Correction) String() string { return correctionNames.String(c) }

// MarshalText returns the name of c.
func (c Correction) MarshalText() ([]byte, error) { return correctionNames.Marshal(c) }

// UnmarshalText sets c from its name, in any letter case.
func (c *Correction) UnmarshalText(name []byte) error { return correctionNames.Unmarshal(c, name) }

// apply sets Corrected for the classes that were tested.
func (c Correction) apply(classes []Class) {
	var tested []*Class
	var sorted []float64
	for k := range classes {
		if class := &classes[k]; class.Tested {
			at, _ := slices.BinarySearch(sorted, class.P)
			tested, sorted = append(tested, class), slices.Insert(sorted, at, class.P)
			if c == ProgressiveHolm {
				class.Corrected = Holm.adjust(class.P, sorted)
			}
		}
	}
	if c != ProgressiveHolm {
		for _, class := range tested {
			class.Corrected = c.adjust(class.P, sorted)
		}
	}
}

// adjust corrects p, which is one of the sorted p-values.
func (c Correction) adjust(p float64, sorted []float64) float64 {
	count, adjusted := float64(len(sorted)), p
	switch c {
	case Bonferroni:
		adjusted = p * count
	case Holm:
		for k, other := range sorted {
			if other <= p {
				adjusted = max(adjusted, other*(count-float64(k)))
			}
		}
	case BenjaminiHochberg:
		adjusted = 1
		for k, other := range sorted {
			if other >= p {
				adjusted = min(adjusted, other*count/float64(k+1))
			}
		}
	}
	return min(1, adjusted)
}
