package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/mantel"
)

// mantelTableJobs start from tables and embeddings, or fit several matrices.
func mantelTableJobs() (jobs []job) {
	metrics := []mantel.Metric{mantel.Euclidean, mantel.Manhattan, mantel.BrayCurtis, mantel.Jaccard, mantel.Cosine}
	for _, metric := range metrics {
		jobs = append(jobs, job{
			name: "mantel.Distances", input: metric.String() + ", # rows of 200 abundances", sizes: []int{500, 5000},
			peers: mantelPeer("SciPy", "pdist"), oneCore: true, assembly: metric == mantel.Euclidean,
			prepare: func(e *env, n int) func() error {
				table := mantelTable(e, "table", n, 200, mantelAbundance)
				e.share("metric", []byte(metric.String()))
				return func() error { return discard(mantel.Distances(e.ctx, table, metric)) }
			},
		})
	}
	embeddings := func(input string, opts mantel.Options) job {
		return job{
			name: "mantel.TestCosine", input: "# embeddings of 384, " + input, sizes: []int{2000, 20_000},
			peers: mantelPeer("NumPy", "embeddings"),
			prepare: func(e *env, n int) func() error {
				mantelShareOptions(e, opts)
				x := mantelTable(e, "x", n, 384, (*rand.Rand).NormFloat64)
				y := mantelTable(e, "y", n, 384, (*rand.Rand).NormFloat64)
				return func() error { return discard(mantel.TestCosine(e.ctx, x, y, opts)) }
			},
		}
	}
	return append(jobs,
		embeddings("r only", mantel.Options{NoPermutations: true}),
		embeddings("19 permutations", mantel.Options{Permutations: 19}),
		job{
			name: "mantel.CKA", input: "# embeddings of 384", sizes: []int{2000, 20_000}, peers: mantelPeer("NumPy", "cka"),
			prepare: func(e *env, n int) func() error {
				x := mantelTable(e, "x", n, 384, (*rand.Rand).NormFloat64)
				y := mantelTable(e, "y", n, 384, (*rand.Rand).NormFloat64)
				return func() error { return discard(mantel.CKA(e.ctx, x, y)) }
			},
		},
		job{
			name: "mantel.Distances", input: "great-circle, # places", sizes: []int{500, 5000},
			peers: mantelPeer("scikit-learn", "haversine"), oneCore: true,
			prepare: func(e *env, n int) func() error {
				places := mantelTable(e, "table", n, 2, func(r *rand.Rand) float64 { return 180*r.Float64() - 90 })
				return func() error { return discard(mantel.Distances(e.ctx, places, mantel.GreatCircle)) }
			},
		},
		job{
			name: "mantel.DistancesFunc", input: "Chebyshev's, # rows of 200 abundances", sizes: []int{50, 500},
			peers: mantelPeer("SciPy", "pdist_function"), oneCore: true,
			prepare: func(e *env, n int) func() error {
				table := mantelTable(e, "table", n, 200, mantelAbundance)
				chebyshev := func(a, b []float64) float64 { return floats.Distance(a, b, math.Inf(1)) }
				return func() error { return discard(mantel.DistancesFunc(e.ctx, table, chebyshev)) }
			},
		},
		job{
			name: "mantel.Regress", input: "3 predictors of # objects, 999 permutations", sizes: []int{50, 500}, headline: 500,
			peers: mantelPeer("ecodist", "regress"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 4)...)
				return func() error { return discard(mantel.Regress(e.ctx, m[0], m[1:], mantel.RegressOptions{})) }
			},
		},
		job{
			name: "mantel.TestControlled", input: "2 controls of # objects, 999 permutations", sizes: []int{50, 500},
			peers: mantelPeer("ecodist", "controlled"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 4)...)
				return func() error {
					return discard(mantel.TestControlled(e.ctx, m[0], m[1], m[2:], mantel.Options{}))
				}
			},
		},
		job{
			name: "mantel.Confidence", input: "# objects, 500 subsamples", sizes: []int{50, 500},
			peers: mantelPeer("ecodist", "limits"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 2)...)
				return func() error { return discard(mantel.Confidence(e.ctx, m[0], m[1], mantel.ConfidenceOptions{})) }
			},
		},
		job{
			name: "mantel.TestSpatial", input: "# sites, Euclidean, 999 surrogates", sizes: []int{50, 500},
			peers: mantelPeer("NumPy and SciPy", "spatial"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 3)...)
				return func() error { return discard(mantel.TestSpatial(e.ctx, m[0], m[1], m[2], mantel.Options{})) }
			},
		},
		job{
			name: "mantel.TestSpatial", input: "# sites, Bray-Curtis, 999 surrogates", sizes: []int{50, 500},
			peers: mantelPeer("NumPy and SciPy", "spatial"),
			prepare: func(e *env, n int) func() error {
				x := must(mantel.Distances(e.ctx, mantelTable(e, "table", n, 40, mantelAbundance), mantel.BrayCurtis))
				m := mantelShare(e, mantel.Options{}, append([]*mat.Dense{mat.DenseCopyOf(x)}, mantelDistances(n, 2)...)...)
				return func() error { return discard(mantel.TestSpatial(e.ctx, m[0], m[1], m[2], mantel.Options{})) }
			},
		},
	)
}

// mantelAbundance is a count that is often 0 and sometimes large.
func mantelAbundance(random *rand.Rand) float64 {
	return math.Floor(math.Exp(1.5 * random.NormFloat64()))
}

// mantelTable returns a random table, and shares its cells under a name.
func mantelTable(e *env, name string, rows, cols int, draw func(*rand.Rand) float64) *mat.Dense {
	random, cells := rand.New(rand.NewPCG(uint64(rows), uint64(name[0]))), make([]float64, rows*cols)
	for k := range cells {
		cells[k] = draw(random)
	}
	e.share(name+".rows", must(binary.Append(nil, binary.LittleEndian, cells)))
	return mat.NewDense(rows, cols, cells)
}
