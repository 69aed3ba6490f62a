package linalg

// The truncated SVD is randomized subspace iteration (Halko, Martinsson and Tropp
// 2011) on G = a·aᵀ or aᵀ·a, whichever is smaller. It starts from a random basis
// with some more columns than are wanted, and repeats:
//
//  1. Make the basis orthonormal.
//  2. Rotate it to the best estimates of G's eigenvectors in its span (Rayleigh
//     and Ritz), and stop if the wanted ones are good enough.
//  3. Multiply it by a Chebyshev polynomial of G that is small below the least of
//     the estimated eigenvalues (Zhou and Saad 2007). That takes about half the
//     products of plain powers.

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	minSpareColumns = 10
	// maxRounds ends the search among singular values that are all but equal,
	// where any mixture of their vectors is as good.
	maxRounds = 40
	// maxDegree bounds a filter, since the next estimates allow a better one.
	maxDegree = 8
	// maxGrowth bounds how far a filter may favour the first eigenvector, whose
	// rounding errors would otherwise swamp the last.
	maxGrowth = 1e7
	// negligible is the ratio to the greatest eigenvalue that is rounding error.
	negligible = 1e-13
)

// SVD is the leading part of a singular value decomposition a = U·Σ·Vᵀ. The
// product of a and V is U·Σ.
type SVD struct {
	// Values are positive, and the greatest is first.
	Values []float64
	// V has an orthonormal column for each, whose largest element is positive.
	V Dense
}

// TruncatedSVD returns the k greatest singular values of a and their right
// vectors, or fewer if the rank of a is less. Each eigenpair (σ², x) of G has a
// residual ‖Gx − σ²x‖ of at most tolerance·σ², and σ an error of about the square
// of that. V is charged, and the working memory until it returns.
func TruncatedSVD(ctx context.Context, a csr.Matrix, k int, tolerance float64, seed uint64) (SVD, error) {
	if csr.Norm(a.Val[a.Ptr[0]:a.Ptr[a.Rows]]) == 0 {
		return SVD{V: NewDense(a.Cols, 0)}, ctx.Err()
	}
	k = min(k, a.Rows, a.Cols)
	bytes := 8 * float64(a.Cols) * float64(k)
	if err := memory.Charge(ctx, bytes, "%d singular vectors of %d terms", k, a.Cols); err != nil {
		return SVD{}, err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	s, err := newSubspace(ctx, a, k, seed)
	if err != nil {
		return SVD{}, err
	}
	for round := 1; ; round++ {
		if err := s.orthonormalize(ctx); err != nil {
			return SVD{}, err
		}
		if err := s.rotate(ctx); err != nil {
			return SVD{}, err
		}
		found := min(k, s.rank())
		excess := s.residual(found) / tolerance
		// A random basis can fit a flat spectrum well and yet miss its peaks.
		searched := round > 1 || s.basis.Cols == s.basis.Rows
		if excess <= 1 && searched || round == maxRounds {
			return s.svd(ctx, found)
		}
		if err := s.filter(ctx, found, excess, min(round+1, maxDegree)); err != nil {
			return SVD{}, err
		}
	}
}

// subspace is the state of the iteration.
type subspace struct {
	// G is outer·inner. The transposed one of them is divided by scale², so that
	// no square overflows.
	outer, inner csr.Matrix
	wide         bool // outer is a
	scale        float64

	basis, image, spare Dense     // the image is G·basis
	between             Dense     // inner·basis
	values              []float64 // the estimated eigenvalues, greatest first
}

func newSubspace(ctx context.Context, a csr.Matrix, k int, seed uint64) (*subspace, error) {
	short, long := min(a.Rows, a.Cols), max(a.Rows, a.Cols)
	width := min(k+max(minSpareColumns, k/4), short)
	elements := float64(width) * (3*float64(short) + float64(long) + 4*float64(width))
	if err := memory.Charge(ctx, 8*elements, "%d dimensions of a matrix of %d×%d", k, a.Rows, a.Cols); err != nil {
		return nil, err
	}
	transposed, err := a.Transposed(ctx)
	if err != nil {
		return nil, err
	}
	s := &subspace{outer: transposed, inner: a, wide: a.Rows < a.Cols,
		scale: max(slices.Max(transposed.Val), -slices.Min(transposed.Val)),
		basis: NewDense(short, width), image: NewDense(short, width), spare: NewDense(short, width),
		between: NewDense(long, width)}
	for p, v := range transposed.Val {
		transposed.Val[p] = v / s.scale / s.scale
	}
	if s.wide {
		s.outer, s.inner = a, transposed
	}
	random := rand.NewPCG(seed, 0)
	for i := 0; i < short && ctx.Err() == nil; i++ {
		for j := range width {
			s.basis.Row(i)[j] = float64(int64(random.Uint64())) / math.MaxInt64
		}
	}
	return s, ctx.Err()
}

// apply overwrites dst with G·x.
func (s *subspace) apply(ctx context.Context, dst, x Dense) error {
	if err := MulSparse(ctx, s.between, s.inner, x); err != nil {
		return err
	}
	return MulSparse(ctx, dst, s.outer, s.between)
}

// orthonormalize divides the basis by the Cholesky factor of its Gram matrix. If
// the columns were close to dependent that is inexact, but leaves them further
// apart for the next pass (Fukaya et al. 2020).
func (s *subspace) orthonormalize(ctx context.Context) error {
	const maxPasses = 5
	const shift = 1e-10  // of the diagonal, for a Gram matrix that rounding has made singular
	const minPivot = 0.1 // the part of a column's length outside the span of those before, for an exact pass
	width := s.basis.Cols
	gram := NewDense(width, width)
	for range maxPasses {
		if err := Product(ctx, gram, s.basis, s.basis, TransposeA|Lower); err != nil {
			return err
		}
		factor, err := Factorize(ctx, Convert[float64](gram))
		if errors.Is(err, ErrNotPositiveDefinite) {
			for j := range width {
				gram.Row(j)[j] += shift * max(gram.Row(j)[j], 1)
			}
			factor, err = Factorize(ctx, Convert[float64](gram))
		}
		if err != nil {
			return err
		}
		if err := factor.byRows(ctx, s.basis, 0, width, factor.forward); err != nil {
			return err
		}
		exact := true
		for j := range width {
			exact = exact && factor.L.Row(j)[j] > minPivot*math.Sqrt(gram.Row(j)[j])
		}
		if exact {
			break
		}
	}
	return nil
}

// rotate makes the basis the eigenvectors of G within its span, and sets their
// image and values.
func (s *subspace) rotate(ctx context.Context) error {
	width := s.basis.Cols
	projected := NewDense(width, width)
	if err := s.apply(ctx, s.image, s.basis); err != nil {
		return err
	}
	if err := Product(ctx, projected, s.basis, s.image, TransposeA|Upper); err != nil {
		return err
	}
	values, vectors, err := eigen(ctx, projected)
	if err != nil {
		return err
	}
	s.values = values
	for _, m := range []*Dense{&s.basis, &s.image} {
		if err := MulT(ctx, s.spare, *m, vectors); err != nil {
			return err
		}
		*m, s.spare = s.spare, *m
	}
	return nil
}

// rank counts the eigenvalues that are not rounding error.
func (s *subspace) rank() int {
	if n := slices.IndexFunc(s.values, func(v float64) bool { return v <= negligible*s.values[0] }); n >= 0 {
		return n
	}
	return len(s.values)
}

// residual returns the greatest ‖Gx − λx‖/λ of the first k pairs.
func (s *subspace) residual(k int) (worst float64) {
	squares := make([]float64, k)
	for i := range s.basis.Rows {
		x, image := s.basis.Row(i), s.image.Row(i)
		for j, value := range s.values[:k] {
			difference := image[j] - value*x[j]
			squares[j] += difference * difference
		}
	}
	for j, square := range squares {
		worst = max(worst, (math.Sqrt(square)-negligible*s.values[0])/s.values[j])
	}
	return worst
}

// filter multiplies the basis by T(2G/edge − I), where T is a Chebyshev
// polynomial. That is within ±1 for the eigenvalues below the edge, and grows
// fastest above. The degree, up to most, is what makes pair k gain by excess.
func (s *subspace) filter(ctx context.Context, k int, excess float64, most int) error {
	const maxGap = 1e3 // An edge at zero, past the rank, would make the filter infinite.
	edge := max(s.values[len(s.values)-1], s.values[k-1]/maxGap)
	degreeFor := func(gain, value float64) float64 {
		return math.Acosh(max(gain, 2)) / math.Acosh(2*value/edge-1)
	}
	degree := min(float64(most), math.Ceil(degreeFor(excess, s.values[k-1])), degreeFor(maxGrowth, s.values[0]))

	// T₁(y) = y, and Tₙ₊₁(y) = 2y·Tₙ(y) − Tₙ₋₁(y). The spare matrix holds Tₙ₋₁.
	for n := range max(1, int(degree)) {
		twice, older := 1.0, 0.0
		if n > 0 {
			twice, older = 2, 1
			if err := s.apply(ctx, s.image, s.basis); err != nil {
				return err
			}
		}
		const blockSize = 1 << 16
		ofImage := twice * 2 / edge
		err := parallel.Blocks(ctx, len(s.basis.Data), blockSize, func(lo, hi int) error {
			next, basis, image := s.spare.Data[lo:hi], s.basis.Data[lo:hi], s.image.Data[lo:hi]
			for p, before := range next {
				next[p] = ofImage*image[p] - twice*basis[p] - older*before
			}
			return nil
		})
		if err != nil {
			return err
		}
		s.basis, s.spare = s.spare, s.basis
	}
	return nil
}

// svd turns the first k eigenpairs into the result.
func (s *subspace) svd(ctx context.Context, k int) (SVD, error) {
	values, vectors := make([]float64, k), s.basis
	if s.wide { // The basis is U, and V = aᵀ·U·Σ⁻¹.
		vectors = s.between
		if err := MulSparse(ctx, vectors, s.inner, s.basis); err != nil {
			return SVD{}, err
		}
	}
	factors := make([]float64, k) // at first, the largest element of each vector
	for i := 0; i < vectors.Rows && ctx.Err() == nil; i++ {
		for j, v := range vectors.Row(i)[:k] {
			if math.Abs(v) > math.Abs(factors[j]) {
				factors[j] = v
			}
		}
	}
	for j := range values {
		root := math.Sqrt(s.values[j])
		values[j], factors[j] = root*s.scale, math.Copysign(1, factors[j])
		if s.wide {
			factors[j] *= s.scale / root
		}
	}
	v := NewDense(vectors.Rows, k)
	for i := 0; i < v.Rows && ctx.Err() == nil; i++ {
		floats.MulTo(v.Row(i), vectors.Row(i)[:k], factors)
	}
	return SVD{values, v}, ctx.Err()
}

// eigen returns the eigenvalues of a symmetric matrix, greatest first, and its
// eigenvectors as rows. Only the upper triangle counts.
func eigen(ctx context.Context, m Dense) (values []float64, vectors Dense, err error) {
	var decomposition mat.EigenSym
	if !decomposition.Factorize(mat.NewSymDense(m.Rows, m.Data), true) {
		return nil, Dense{}, errors.New("the singular values did not converge")
	}
	values, vectors = decomposition.Values(nil), NewDense(m.Rows, m.Rows)
	slices.Reverse(values)
	for j := range values {
		mat.Col(vectors.Row(j), m.Rows-1-j, decomposition.RawQ())
	}
	return values, vectors, ctx.Err()
}
