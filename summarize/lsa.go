package summarize

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

const (
	lsaDimensions = 3
	// Lanczos's method starts again from its best vector after this many steps.
	lanczosSteps, lanczosRestarts = 32, 20
	// lanczosTolerance bounds the residual, as a share of the eigenvalue.
	lanczosTolerance = 1e-10
)

// lsa returns √Σ λ·v² over the leading eigenpairs (λ, v) of A·Aᵀ, where A is
// the counts of d with the given weights. It finds the pairs one by one, each at
// right angles to those before, so that an eigenvalue that occurs twice is found twice.
func (w *workspace) lsa(d *Document, weights []float64) []float64 {
	n := d.Len()
	l, diagonal := w.links(d, weights), w.floats.take(n)
	for i := range w.steps(n) {
		row := weights[d.counts.Ptr[i]:d.counts.Ptr[i+1]]
		diagonal[i] = floats.Dot(row, row)
	}
	solver := lanczos{w: w, negligible: 1e-13 * floats.Max(diagonal), product: func(y, x []float64) {
		w.product(&l, y, x)
		for i, square := range diagonal {
			y[i] += square * x[i]
		}
	}}
	scores, random := w.floats.take(n), rand.New(rand.NewPCG(1, 1))
	for found := range min(n, lsaDimensions) {
		vector := solver.vector(found, n)
		for i := range vector {
			vector[i] = random.Float64()
		}
		value := solver.leading(found)
		for i, v := range vector {
			scores[i] += value * v * v
		}
	}
	for i, square := range scores {
		scores[i] = oneIf[float64](diagonal[i] > 0) * math.Sqrt(max(0, square))
	}
	return scores
}

// lanczos finds leading eigenpairs of a positive semidefinite matrix.
type lanczos struct {
	w          *workspace
	product    func(y, x []float64)
	negligible float64 // a residual that is rounding error
	// basis is orthonormal: the eigenvectors found, then the Lanczos vectors.
	basis [lsaDimensions + lanczosSteps][]float64
}

func (l *lanczos) vector(k, n int) []float64 {
	if l.basis[k] == nil {
		l.w.charge(n, 8) // A refusal ends the iteration.
		l.basis[k] = l.w.floats.take(n)
	}
	return l.basis[k]
}

// leading turns the starting vector basis[found] into the next eigenvector,
// and returns its eigenvalue.
func (l *lanczos) leading(found int) (value float64) {
	start := l.basis[found]
	n := len(start)
	var diagonal, beside, ritz [lanczosSteps]float64
	for range lanczosRestarts {
		floats.Scale(1/l.orthogonalize(found), start)
		steps, converged := 0, false
		for !converged && steps < lanczosSteps {
			last, next := l.basis[found+steps], l.vector(found+steps+1, n)
			l.product(next, last)
			diagonal[steps] = floats.Dot(next, last)
			floats.AddScaled(next, -diagonal[steps], last)
			if steps > 0 {
				floats.AddScaled(next, -beside[steps-1], l.basis[found+steps-1])
			}
			norm := l.orthogonalize(found + steps + 1)
			beside[steps] = norm
			steps++
			exhausted := norm <= l.negligible || found+steps == n || l.w.err() != nil
			if exhausted || steps%4 == 0 {
				value = leadingPair(diagonal[:steps], beside[:steps], ritz[:steps])
				converged = exhausted || norm*math.Abs(ritz[steps-1]) <= lanczosTolerance*value
			}
			if !converged {
				floats.Scale(1/norm, next)
			}
		}
		floats.Scale(ritz[0], start)
		for k := 1; k < steps; k++ {
			floats.AddScaled(start, ritz[k], l.basis[found+k])
		}
		if converged {
			break
		}
	}
	return value
}

// orthogonalize makes basis[k] orthogonal to the vectors before it, and
// returns its length.
func (l *lanczos) orthogonalize(k int) float64 {
	v := l.basis[k]
	for j := range l.w.steps(k) {
		floats.AddScaled(v, -floats.Dot(v, l.basis[j]), l.basis[j])
	}
	return math.Sqrt(floats.Dot(v, v))
}

// leadingPair returns the greatest eigenvalue of the tridiagonal matrix T with
// the given diagonal and positive values beside it, and sets its unit vector.
//
// Above that eigenvalue σ·I − T is positive definite, so Newton's method on
// its determinant descends to it, and inverse iteration needs no pivoting.
func leadingPair(diagonal, beside, vector []float64) float64 {
	var bound, previous float64
	for k, a := range diagonal {
		bound, previous = max(bound, previous+math.Abs(a)+beside[k]), beside[k]
	}
	if bound == 0 {
		clear(vector)
		vector[0] = 1
		return 0
	}
	const maxNewtonSteps = 1000 // It takes about ten.
	margin := 1e-13 * bound
	shift, step := bound+2*margin, 0.0
	var inverses [lanczosSteps]float64 // of the pivots of σ·I − T
	for range maxNewtonSteps {
		shift -= step * (1 - 1e-3) // Stopping short keeps the shift above the eigenvalue.
		var slope, ratio, logSlope float64
		for k, a := range diagonal {
			pivot := shift - a
			if k > 0 {
				pivot -= ratio * beside[k-1]
			}
			slope = 1 + ratio*ratio*slope
			inverses[k] = 1 / max(pivot, 1e-17*bound)
			ratio = beside[k] * inverses[k]
			logSlope += slope * inverses[k]
		}
		step = 1 / logSlope
		if step <= margin {
			break
		}
	}
	for k := range vector {
		vector[k] = 1
	}
	for range 2 {
		last := len(vector) - 1
		for k := range last {
			vector[k+1] += beside[k] * inverses[k] * vector[k]
		}
		vector[last] *= inverses[last]
		for k := last - 1; k >= 0; k-- {
			vector[k] = (vector[k] + beside[k]*vector[k+1]) * inverses[k]
		}
		floats.Scale(1/floats.Norm(vector, 2), vector)
	}
	return shift
}
