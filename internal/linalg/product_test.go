package linalg

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/testkit"
)

// onEveryPath runs the tests with each set of inner loops that the processor has.
func onEveryPath(t *testing.T, tests ...func(*testing.T)) {
	best := active
	defer func() { active = best }()
	for active = portable; active <= best; active++ {
		for _, test := range tests {
			t.Run([...]string{"portable", "avx2", "avx512"}[active], test)
		}
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// randomMatrix has values in [-1, 1], and NaN between its rows.
func randomMatrix[T Float](r *rand.Rand, rows, cols int) Matrix[T] {
	m := NewMatrix[T](rows, cols+3)
	for i := range m.Data {
		m.Data[i] = T(math.NaN())
	}
	m = m.Columns(0, cols)
	for i := range rows {
		for j := range m.Row(i) {
			m.Row(i)[j] = T(2*r.Float64() - 1)
		}
	}
	return m
}

func transposed[T Float](m Matrix[T]) Matrix[T] {
	out := NewMatrix[T](m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			out.Row(j)[i] = v
		}
	}
	return out
}

func naiveMul[T Float](a, b Matrix[T]) Dense {
	out := NewDense(a.Rows, b.Cols)
	for i := range a.Rows {
		row := out.Row(i)
		for k, x := range a.Row(i) {
			for j, y := range b.Row(k) {
				row[j] += float64(x) * float64(y)
			}
		}
	}
	return out
}

// tolerance is 4ε for each term of a sum of products of values in [-1, 1].
func tolerance[T Float](terms int) float64 {
	if sizeOf[T]() == 4 {
		return float64(terms+1) * 0x1p-21
	}
	return float64(terms+1) * 0x1p-50
}

// near compares the part of got that form asks for, and checks that nothing
// was written between the rows of a [randomMatrix].
func near[T, U Float](t testkit.Fataler, what string, got Matrix[T], want Matrix[U], form Form, tolerance float64) {
	t.Helper()
	for i := range want.Rows {
		row := got.Row(i)
		for j, w := range want.Row(i) {
			wanted := (form&Upper == 0 || j >= i) && (form&Lower == 0 || j <= i)
			if wanted && !(math.Abs(float64(row[j])-float64(w)) <= tolerance) {
				t.Fatalf("%s: [%d,%d] of %d×%d is %v, want %v ± %g", what, i, j, got.Rows, got.Cols, row[j], w, tolerance)
			}
		}
		for _, v := range got.Data[i*got.Stride:][got.Cols:got.Stride] {
			if !math.IsNaN(float64(v)) {
				t.Fatalf("%s: wrote past row %d of %d×%d", what, i, got.Rows, got.Cols)
			}
		}
	}
}

func TestProduct(t *testing.T) { onEveryPath(t, testProduct[float64], testProduct[float32]) }

func testProduct[T Float](t *testing.T) {
	r := seeded()
	shapes := [][3]int{{0, 3, 4}, {3, 0, 4}, {3, 4, 0}, {blockRows + 7, 3, 5}, {7, 2*blockDepth + 5, 70}, {5, 9, 600}, {140, 5, 140}}
	for n := 1; n <= 2*panelWidth[T]()+13; n++ {
		shapes = append(shapes, [3]int{1 + n%13, 1 + n%11, n})
	}
	for _, shape := range shapes {
		m, k, n := shape[0], shape[1], shape[2]
		a, b, start := randomMatrix[T](r, m, k), randomMatrix[T](r, k, n), randomMatrix[T](r, m, n)
		for mode, weights := range map[Form][2]float64{0: {0, 1}, Add: {1, 1}, Subtract: {1, -1}} {
			want := naiveMul(a, b)
			for i := range m {
				for j, v := range start.Row(i) {
					want.Row(i)[j] = weights[0]*float64(v) + weights[1]*want.Row(i)[j]
				}
			}
			for _, form := range []Form{0, TransposeA, TransposeB, TransposeA | TransposeB, Upper, Lower | TransposeB} {
				x, y, dst := a, b, start
				if form&TransposeA != 0 {
					x = transposed(a)
				}
				if form&TransposeB != 0 {
					y = transposed(b)
				}
				dst.Data = slices.Clone(start.Data)
				testkit.OK(t, Product(t.Context(), dst, x, y, form|mode))
				near(t, fmt.Sprintf("form %06b, %d terms", form|mode, k), dst, want, form, tolerance[T](k))
			}
		}
	}
}

func TestProductsRoundAlike(t *testing.T) {
	testkit.Procs(t, 5)
	onEveryPath(t, testProductsRoundAlike[float64], testProductsRoundAlike[float32])
}

func testProductsRoundAlike[T Float](t *testing.T) {
	const n, k = 271, 263
	r, ctx := seeded(), t.Context()
	a := randomMatrix[T](r, n, k)
	copy(a.Row(n-1), a.Row(2))
	want := NewMatrix[T](n, n)
	testkit.OK(t, MulT(parallel.Limit(ctx, 1), want, a, a))
	near(t, "one worker", want, naiveMul(a, transposed(a)), 0, tolerance[T](k))
	near(t, "symmetry", want, transposed(want), 0, 0)
	near(t, "equal rows", want.Slice(2, 3), want.Slice(n-1, n), 0, 0)

	packed, err := Pack(ctx, transposed(a))
	testkit.OK(t, err)
	for name, mul := range map[string]func(dst, rows Matrix[T]) error{
		"Mul":  func(dst, rows Matrix[T]) error { return Mul(ctx, dst, rows, transposed(a)) },
		"Pack": func(dst, rows Matrix[T]) error { return packed.Mul(ctx, dst, rows) },
	} {
		for _, span := range [][2]int{{0, n}, {100, 101}, {5, 16}, {9, 9}} {
			got := randomMatrix[T](r, span[1]-span[0], n)
			testkit.OK(t, mul(got, a.Slice(span[0], span[1])))
			near(t, name, got, want.Slice(span[0], span[1]), 0, 0)
		}
	}
	got := randomMatrix[T](r, n, n)
	testkit.OK(t, Gram(ctx, got, a))
	near(t, "Gram", got, want, 0, 0)
}

func TestMirror(t *testing.T) { onEveryPath(t, testMirror[float64], testMirror[float32]) }

func testMirror[T Float](t *testing.T) {
	for _, n := range []int{0, 1, 2, 63, 64, 65, 71, 72, 203} {
		m := randomMatrix[T](seeded(), n, n)
		before := Convert[T](m)
		testkit.OK(t, Mirror(t.Context(), m))
		near(t, "upper", m, before, Upper, 0)
		near(t, "lower", m, transposed(before), Lower, 0)
	}
}

func TestVectors(t *testing.T) { onEveryPath(t, testVectors[float64], testVectors[float32]) }

func testVectors[T Float](t *testing.T) {
	r := seeded()
	for n := range 200 {
		x, y := randomMatrix[T](r, 1, n), randomMatrix[T](r, 1, n)
		testkit.Near(t, "Dot", float64(Dot(x.Row(0), y.Data)), naiveMul(x, transposed(y)).Data[0], tolerance[T](n))
		want := Convert[float64](y)
		for j, v := range x.Row(0) {
			want.Data[j] += 0.75 * float64(v)
		}
		Axpy(0.75, x.Row(0), y.Data)
		near(t, "Axpy", y, want, 0, tolerance[T](1))
	}
}

func TestMat(t *testing.T) {
	d := randomMatrix[float64](seeded(), 3, 2)
	single := Convert[float32](d).Mat()
	testkit.Near(t, "a float32 element", single.At(2, 1), d.Row(2)[1], 1e-7)
	d.Mat().Set(2, 1, 7)
	testkit.Near(t, "a shared element", d.Row(2)[1], 7, 0)
	if !NewDense(0, 3).Mat().IsEmpty() {
		t.Error("a matrix with no rows is not empty")
	}
}

func TestShapesAreChecked(t *testing.T) {
	ctx, square, wide := t.Context(), NewDense(3, 3), NewDense(3, 4)
	s := randomSparse(seeded(), 3, 4, uniform(0.5))
	packed, err := Pack(ctx, square)
	testkit.OK(t, err)
	inverted, err := Invert[float64](ctx, s)
	testkit.OK(t, err)
	_, notSquare := Factorize(ctx, wide)
	for _, err := range []error{
		Mul(ctx, wide, square, square), Mul(ctx, square, wide, square), MulT(ctx, square, square, wide),
		Gram(ctx, wide, square), Mirror(ctx, wide), packed.Mul(ctx, square, wide), MulSparse(ctx, square, s, square),
		Inner(ctx, wide, s, s), Inner(ctx, square, s, s.Transpose()), inverted.Inner(ctx, wide, s), notSquare,
	} {
		testkit.Fails(t, err, ", want ")
	}
	testkit.Fails(t, Mul(ctx, square, Dense{3, 3, 3, make([]float64, 8)}, square), "8 values do not make a 3×3 matrix")
}

func TestProductsCancel(t *testing.T) {
	r := seeded()
	const n = 600
	a, dst, s := positiveDefinite[float64](r, n), NewDense(n, n), randomSparse(r, n, n, zipf)
	c, err := Factorize(t.Context(), Convert[float64](a))
	testkit.OK(t, err)
	for name, work := range map[string]func(context.Context) error{
		"Mul":       func(ctx context.Context) error { return Mul(ctx, dst, a, a) },
		"Pack":      func(ctx context.Context) error { _, err := Pack(ctx, a); return err },
		"MulSparse": func(ctx context.Context) error { return MulSparse(ctx, dst, s, a) },
		"Inner":     func(ctx context.Context) error { return Inner(ctx, dst, s, s) },
		"Factorize": func(ctx context.Context) error { _, err := Factorize(ctx, Convert[float64](a)); return err },
		"Solve":     func(ctx context.Context) error { return c.Solve(ctx, dst) },
		"Inverse":   func(ctx context.Context) error { return c.Inverse(ctx, dst) },
	} {
		t.Run(name, func(t *testing.T) { testkit.Cancels(t, work) })
	}
}

func TestCopiesAreRefused(t *testing.T) {
	d, s := NewDense(2000, 2000), randomSparse(seeded(), 2000, 2000, uniform(0.2))
	testkit.MemoryLimit(t, 20<<20)
	_, err := Pack(t.Context(), d)
	testkit.Fails(t, err, memory.ErrTooLarge.Error()+": a copy of a 2000×2000 matrix")
	testkit.Fails(t, Inner(t.Context(), d, s, s), memory.ErrTooLarge.Error()+": a copy of a 2000×2000 matrix")
	_, err = Invert[float64](t.Context(), csr.Matrix{Cols: 1 << 30, Ptr: []int{0}})
	testkit.Fails(t, err, memory.ErrTooLarge.Error()+": an index of 1073741824 columns")
}
