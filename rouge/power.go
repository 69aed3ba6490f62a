package rouge

import "math"

// power returns x^y, correctly rounded, for finite x ≥ 0 and y > 0. The last bit
// of a run's weight settles ties in Perl's ROUGE-W, and that of math.Pow differs
// from the C library's about half the time.
func power(x, y float64) float64 {
	if x == 0 || x == 1 {
		return x
	}
	// One Newton step doubles the digits of the logarithm.
	guess := math.Log(x)
	correction := exp(wide{hi: -guess}).times(wide{hi: x}).plus(wide{hi: -1})
	return exp(correction.plus(wide{hi: guess}).times(wide{hi: y})).hi
}

// wide is the unevaluated sum of two floats, good to about 100 bits (Dekker, A
// floating-point technique for extending the available precision, 1971).
type wide struct{ hi, lo float64 }

// normalized needs |hi| ≥ |lo|.
func normalized(hi, lo float64) wide {
	sum := hi + lo
	return wide{sum, lo - (sum - hi)}
}

func (a wide) plus(b wide) wide {
	sum := a.hi + b.hi
	part := sum - a.hi
	return normalized(sum, (a.hi-(sum-part))+(b.hi-part)+a.lo+b.lo)
}

func (a wide) times(b wide) wide {
	product := float64(a.hi * b.hi)
	return normalized(product, math.FMA(a.hi, b.hi, -product)+a.hi*b.lo+a.lo*b.hi)
}

// exp sums a short series for a tiny fraction of x and squares its way back.
func exp(x wide) wide {
	_, size := math.Frexp(x.hi)
	halvings := max(0, size+16)
	scale := math.Ldexp(1, -halvings)
	x = wide{x.hi * scale, x.lo * scale}
	// Below 2⁻¹⁶, the terms from the third on need only a float64.
	square, t := x.times(x), x.hi
	rest := square.hi * t * (1.0/6 + t*(1.0/24+t/120))
	e := x.plus(wide{square.hi / 2, square.lo / 2}).plus(wide{hi: rest}).plus(wide{hi: 1})
	for range halvings {
		e = e.times(e)
	}
	return e
}
