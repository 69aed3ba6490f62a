package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/vsm"
)

func mantelJobs() []job {
	test := func(input string, opts mantel.Options, peers []peer, sizes ...int) job {
		return job{name: "mantel.Test", input: input, sizes: sizes,
			peers: peers, assembly: opts.Method == mantel.Pearson && opts.Strata == nil,
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, opts, mantelDistances(n, 2)...)
				return func() error { return discard(mantel.Test(e.ctx, m[0], m[1], opts)) }
			}}
	}
	strata := make([]int, 500)
	for i := range strata {
		strata[i] = i % 5
	}
	return append([]job{
		test("# unrelated objects, 999 permutations", mantel.Options{}, mantelPeer("scikit-bio", "test"), 100, 500, 2592),
		test("# unrelated objects, 199 permutations", mantel.Options{Permutations: 199}, mantelPeer("scikit-bio", "test"), 6729),
		test("# unrelated objects, 99 permutations", mantel.Options{Permutations: 99}, mantelPeer("scikit-bio", "test"), 2592),
		test("Spearman, # objects, 999 permutations", mantel.Options{Method: mantel.Spearman},
			mantelPeer("scikit-bio", "test"), 259, 2592),
		test("Kendall, # objects, 999 permutations", mantel.Options{Method: mantel.Kendall}, mantelPeer("scikit-bio", "test"), 20, 200),
		test("# objects in 5 strata, 999 permutations", mantel.Options{Strata: strata}, mantelPeer("vegan", "strata"), 500),
		{
			name: "mantel.Test", input: "cosines of # Europarl texts, en and fr, 999 permutations", sizes: []int{2592},
			headline: 2592,
			peers:    mantelPeer("scikit-bio", "test"), assembly: true,
			prepare: func(e *env, n int) func() error {
				var cosines []*mat.Dense
				for _, docs := range mantelEuroparl(e, n, "en", "fr") {
					cosines = append(cosines, must(vsm.Cosine(e.ctx, docs, docs)))
				}
				mantelShare(e, mantel.Options{}, cosines...)
				return func() error { return discard(mantel.Test(e.ctx, cosines[0], cosines[1], mantel.Options{})) }
			},
		},
		{
			name: "mantel.TestPartial", input: "# objects, 999 permutations", sizes: []int{50, 500},
			peers: mantelPeer("vegan", "partial"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 3)...)
				return func() error { return discard(mantel.TestPartial(e.ctx, m[0], m[1], m[2], mantel.Options{})) }
			},
		},
		{
			name: "mantel.TestAll", input: "4 matrices of # objects, 999 permutations", sizes: []int{70, 700},
			peers: mantelPeer("scikit-bio", "all_pairs"),
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 4)...)
				return func() error { return discard(mantel.TestAll(e.ctx, m, mantel.Options{})) }
			},
		},
		{
			name: "mantel.Correlogram", input: "# objects, 999 permutations", sizes: []int{70, 700},
			peers: []peer{{name: "vegan", function: "mantel_peers.correlogram", maxSize: 70}},
			prepare: func(e *env, n int) func() error {
				m := mantelShare(e, mantel.Options{}, mantelDistances(n, 2)...)
				return func() error {
					return discard(mantel.Correlogram(e.ctx, m[0], m[1], mantel.CorrelogramOptions{}))
				}
			},
		},
		{
			name: "mantel.TestCosine", input: "# Europarl texts, en and fr, 999 permutations", sizes: []int{250, 2500},
			peers: mantelPeer("scikit-bio", "cosine"),
			prepare: func(e *env, n int) func() error {
				m := mantelShareDocuments(e, mantel.Options{}, mantelEuroparl(e, n, "en", "fr"))
				return func() error { return discard(mantel.TestCosine(e.ctx, m[0], m[1], mantel.Options{})) }
			},
		},
		{
			name: "mantel.TestCosine", input: "# made-up documents of 30 terms, 19 permutations",
			sizes:   []int{10_000, 100_000},
			peers:   []peer{{name: "SciPy", function: "mantel_peers.sparse_cosine", maxSize: 10_000}},
			prepare: func(e *env, n int) func() error { return mantelZipfTest(e, n, mantel.Options{Permutations: 19}) },
		},
		{
			name: "mantel.TestCosine", input: "# made-up documents of 30 terms, r, Z and the bound",
			sizes: []int{100_000, 1_000_000},
			peers: []peer{{name: "SciPy", function: "mantel_peers.sparse_cosine", maxSize: mantelMostShared}},
			prepare: func(e *env, n int) func() error {
				return mantelZipfTest(e, n, mantel.Options{NoPermutations: true})
			},
		},
		{
			name: "mantel.TestAllCosine", input: "# Europarl texts in 8 languages, r only", sizes: []int{250, 2500},
			peers: mantelPeer("scikit-bio", "cosine"),
			prepare: func(e *env, n int) func() error {
				opts := mantel.Options{NoPermutations: true}
				m := mantelShareDocuments(e, opts, mantelEuroparl(e, n, "en", "fr", "it", "es", "pt", "de", "nl", "da"))
				return func() error { return discard(mantel.TestAllCosine(e.ctx, m, opts)) }
			},
		},
		{
			name: "mantel.Test", input: "# objects, 1% of pairs missing, 999 permutations", sizes: []int{50, 500},
			peers: mantelPeer("vegan", "missing"),
			prepare: func(e *env, n int) func() error {
				m, opts := mantelDistances(n, 2), mantel.Options{SkipMissing: true}
				for i := range n {
					for j := i * 37 % 100; j < i; j += 100 {
						m[0].Set(i, j, math.NaN())
						m[0].Set(j, i, math.NaN())
					}
				}
				mantelShare(e, opts, m...)
				return func() error { return discard(mantel.Test(e.ctx, m[0], m[1], opts)) }
			},
		},
	}, slices.Concat(mantelTableJobs(), mantelFileJobs())...)
}

func mantelPeer(name, function string) []peer {
	return []peer{{name: name, function: "mantel_peers." + function}}
}

// mantelDistances returns the distances within independent sets of random
// points. Having no association, they need the most sums in float64.
func mantelDistances(n, count int) []*mat.Dense {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	all := make([]*mat.Dense, count)
	for k := range all {
		points := make([][2]float64, n)
		for i := range points {
			points[i] = [2]float64{random.Float64(), random.Float64()}
		}
		all[k] = mat.NewDense(n, n, nil)
		for i, p := range points {
			row := all[k].RawRowView(i)
			for j, q := range points {
				dx, dy := p[0]-q[0], p[1]-q[1]
				row[j] = math.Sqrt(dx*dx + dy*dy)
			}
		}
	}
	return all
}

// mantelShare writes the options and the condensed matrices for the peers.
func mantelShare(e *env, opts mantel.Options, matrices ...*mat.Dense) (all []mat.Matrix) {
	mantelShareOptions(e, opts)
	for k, m := range matrices {
		n, _ := m.Dims()
		pairs := make([]byte, 0, 4*n*n)
		for i := range n {
			pairs = must(binary.Append(pairs, binary.LittleEndian, m.RawRowView(i)[i+1:]))
		}
		e.share(fmt.Sprintf("%d.f64", k), pairs)
		all = append(all, m)
	}
	return all
}

func mantelShareOptions(e *env, opts mantel.Options) {
	e.share("options.json", must(json.Marshal(struct {
		Method         mantel.Method
		Permutations   int
		NoPermutations bool
	}{opts.Method, opts.Permutations, opts.NoPermutations})))
}

func mantelShareDocuments(e *env, opts mantel.Options, all []*vsm.Matrix) []*vsm.Matrix {
	mantelShareOptions(e, opts)
	for k, m := range all {
		e.share(fmt.Sprintf("%d.csr", k), must(json.Marshal(*csr.Of(m))))
	}
	return all
}

func mantelEuroparl(e *env, n int, languages ...string) (all []*vsm.Matrix) {
	for _, language := range languages {
		texts := e.lines("data/parallel/europarl/" + language + ".txt.gz")[:n]
		_, docs, err := vsm.Fit(e.ctx, texts, vsm.Paper(language))
		check(err)
		all = append(all, docs)
	}
	return all
}

// mantelMostShared is the most documents that are written out for a peer.
const mantelMostShared = 100_000

func mantelZipfTest(e *env, n int, opts mantel.Options) func() error {
	m := []*vsm.Matrix{mantelZipf(n, 1), mantelZipf(n, 2)}
	if n <= mantelMostShared {
		mantelShareDocuments(e, opts, m)
	}
	return func() error { return discard(mantel.TestCosine(e.ctx, m[0], m[1], opts)) }
}

// mantelZipf returns documents of 15 to 45 draws from 50,000 terms, which are
// about as uneven as the words of a language without its stop words.
func mantelZipf(n int, seed uint64) *vsm.Matrix {
	const terms = 50_000
	random := rand.New(rand.NewPCG(seed, 0))
	zipf := rand.NewZipf(random, 1.05, 20, terms-1)
	rows := csr.Matrix{Rows: n, Cols: terms, Ptr: []int{0}}
	for range n {
		for range 15 + random.IntN(31) {
			rows.Idx, rows.Val = append(rows.Idx, int(zipf.Uint64())), append(rows.Val, random.Float64())
		}
		rows.Ptr = append(rows.Ptr, len(rows.Idx))
	}
	return must(vsm.FromCSR(rows.CSR(), nil))
}
