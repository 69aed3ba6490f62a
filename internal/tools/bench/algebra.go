package main

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/vsm"
)

func randomDense(rows, cols int) *mat.Dense {
	random, cells := rand.New(rand.NewPCG(7, 7)), make([]float64, rows*cols)
	for k := range cells {
		cells[k] = random.Float64()
	}
	return mat.NewDense(rows, cols, cells)
}

func algebraJobs() []job {
	scipy := func(function string) []peer { return []peer{{name: "SciPy", function: "vsm_peers." + function}} }
	return []job{
		withAssembly(matrixJob("vsm.Matrix.Mul", "# passages by 300 dense columns", stemmed, scipy("multiply"),
			func(e *env, _ []string, model *vsm.Model, docs *vsm.Matrix) func() error {
				dense := randomDense(model.Vocabulary().Len(), 300)
				return func() error { return discard(docs.Mul(e.ctx, dense)) }
			})),
		matrixJob("vsm.Matrix.TransposeMul", "# passages by 300 dense columns", stemmed, scipy("multiply_transposed"),
			func(e *env, texts []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				dense := randomDense(len(texts), 300)
				return func() error { return discard(docs.TransposeMul(e.ctx, dense)) }
			}),
		matrixJob("vsm.Stack", "twice # passages", stemmed, scipy("stack"),
			func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				return func() error { return discard(vsm.Stack(e.ctx, docs, docs)) }
			}),
		matrixJob("vsm.Augment", "twice # passages, with their terms (the peer has none)", stemmed, scipy("augment"),
			func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				return func() error { return discard(vsm.Augment(e.ctx, docs, docs)) }
			}),
		{name: "vsm.FromDense", input: "# random rows of 100", sizes: []int{2000, 20_000}, peers: scipy("from_dense"),
			prepare: func(e *env, n int) func() error {
				dense := randomDense(n, 100)
				return func() error { return discard(vsm.FromDense(e.ctx, dense, nil)) }
			}},
	}
}
