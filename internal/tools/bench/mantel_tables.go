package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/mantel"
)

// mantelTableJobs start from tables, embeddings and files, or fit several matrices.
func mantelTableJobs() (jobs []job) {
	by := func(name, function string) []peer { return []peer{{name: name, function: "mantel_peers." + function}} }
	metrics := []mantel.Metric{mantel.Euclidean, mantel.Manhattan, mantel.BrayCurtis, mantel.Jaccard, mantel.Cosine}
	for _, metric := range metrics {
		jobs = append(jobs, job{
			name: "mantel.Distances", input: metric.String() + ", # rows of 200 abundances", sizes: []int{500, 5000},
			peers: by("SciPy", "pdist"), oneCore: true, assembly: metric == mantel.Euclidean,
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
			peers: by("NumPy", "embeddings"),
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
			name: "mantel.TestCosine", input: "# documents of 30 terms, r, Z and the bound",
			sizes: []int{100_000, 1_000_000},
			prepare: func(e *env, n int) func() error {
				x, y := mantelZipf(n, 1), mantelZipf(n, 2)
				return func() error {
					return discard(mantel.TestCosine(e.ctx, x, y, mantel.Options{NoPermutations: true}))
				}
			},
		},
		job{
			name: "mantel.Regress", input: "3 predictors of # objects, 999 permutations", sizes: []int{50, 500}, headline: 500,
			peers: by("ecodist", "regress"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 4)...)
				return func() error { return discard(mantel.Regress(e.ctx, m[0], m[1:], mantel.RegressOptions{})) }
			},
		},
		job{
			name: "mantel.TestControlled", input: "2 controls of # objects, 999 permutations", sizes: []int{50, 500},
			peers: by("ecodist", "controlled"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 4)...)
				return func() error {
					return discard(mantel.TestControlled(e.ctx, m[0], m[1], m[2:], mantel.Options{}))
				}
			},
		},
		job{
			name: "mantel.Confidence", input: "# objects, 500 subsamples", sizes: []int{50, 500},
			peers: by("ecodist", "limits"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 2)...)
				return func() error { return discard(mantel.Confidence(e.ctx, m[0], m[1], mantel.ConfidenceOptions{})) }
			},
		},
		job{
			name: "mantel.TestSpatial", input: "# sites, Euclidean, 999 surrogates", sizes: []int{50, 500},
			prepare: func(e *env, n int) func() error {
				m := mantelDistances(n, 3)
				return func() error { return discard(mantel.TestSpatial(e.ctx, m[0], m[1], m[2], mantel.Options{})) }
			},
		},
		job{
			name: "mantel.TestSpatial", input: "# sites, Bray-Curtis, 999 surrogates", sizes: []int{50, 500},
			prepare: func(e *env, n int) func() error {
				x := must(mantel.Distances(e.ctx, mantelTable(e, "table", n, 40, mantelAbundance), mantel.BrayCurtis))
				m := mantelDistances(n, 2)
				return func() error { return discard(mantel.TestSpatial(e.ctx, x, m[0], m[1], mantel.Options{})) }
			},
		},
		job{
			name: "mantel.Read", input: "a CSV file of # objects", sizes: []int{100, 1000}, peers: by("pandas", "read"),
			prepare: func(e *env, n int) func() error {
				text := mantelCSV(mantelDistances(n, 1)[0])
				e.share("x.csv", text)
				return func() error { return discard(mantel.Read(bytes.NewReader(text), mantel.ReadOptions{})) }
			},
		},
		job{
			name: "examples/mantel", input: "-distance bray,euclidean, two tables of # rows", sizes: []int{100, 1000},
			peers: by("scikit-bio", "table_program"),
			prepare: func(e *env, n int) func() error {
				x := mantelTable(e, "x", n, 200, mantelAbundance)
				y := mantelTable(e, "y", n, 10, (*rand.Rand).NormFloat64)
				return e.program("mantel", "-distance", "bray,euclidean",
					e.share("x.csv", mantelCSV(x)), e.share("y.csv", mantelCSV(y)))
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
