package parallel

// CeilDiv returns how many parts of size d cover n.
func CeilDiv(n, d int) int { return (n + d - 1) / d }

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return CeilDiv(n, unit) * unit }

// Evenly returns the size, a multiple of unit, of the fewest equal parts of
// about most or less that cover n.
func Evenly(n, most, unit int) int {
	n = max(n, 1)
	return RoundUp(CeilDiv(n, CeilDiv(n, most)), unit)
}
