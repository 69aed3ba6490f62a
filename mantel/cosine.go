package mantel

import (
	"context"
	"fmt"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/kernel"
	"github.com/lexspace/lexspace/vsm"
)

// TestCosine is [Test] on the cosine similarities among the documents of x and
// those among the documents of y. Row i of both is the same object, such as a
// text and its translation; the vocabularies may differ. A zero row has cosine
// 0 with every document.
func TestCosine(ctx context.Context, x, y *vsm.Matrix, opts Options) (_ Result, err error) {
	defer fault.Prefix("mantel", &err)
	return only(testDocuments(ctx, []string{"x", "y"}, []*vsm.Matrix{x, y}, opts))
}

// TestAllCosine is [TestCosine] for every two of the matrices, in the order of
// [TestAll]. Each matrix is prepared once.
func TestAllCosine(ctx context.Context, matrices []*vsm.Matrix, opts Options) (_ []Pair, err error) {
	defer fault.Prefix("mantel", &err)
	return testDocuments(ctx, indexedNames(len(matrices)), matrices, opts)
}

func documentCount(name string, m *vsm.Matrix) (int, error) {
	if m == nil {
		return 0, fmt.Errorf("%s is nil", name)
	}
	n, _ := m.Dims()
	return n, nil
}

func testDocuments(ctx context.Context, names []string, inputs []*vsm.Matrix, opts Options) ([]Pair, error) {
	n, err := commonSize(names, inputs, documentCount)
	if err != nil {
		return nil, err
	}
	ctx, t, err := newTester(ctx, n, opts)
	if err != nil {
		return nil, err
	}
	if err := t.checkDense(len(inputs), len(inputs)); err != nil {
		return nil, err
	}
	matrices := make([]*matrix, len(inputs))
	for k, input := range inputs {
		unit := kernel.View(input.CSR()).Unit()
		square := kernel.NewDense(n, n)
		if err := kernel.InnerUpper(ctx, square, unit); err != nil {
			return nil, err
		}
		if matrices[k], err = derivedMatrix(ctx, "the cosine matrix of "+names[k], kernel.Triangle{N: n, Stride: n, Data: square.Data}); err != nil {
			return nil, err
		}
		if matrices[k], err = matrices[k].forMethod(ctx, opts.Method); err != nil {
			return nil, err
		}
	}
	return t.runAll(ctx, len(matrices), func(i, j int) (statistic, error) {
		return correlate(ctx, matrices[i], matrices[j], opts.Method)
	})
}
