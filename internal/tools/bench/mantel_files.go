package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/mantel"
)

// mantelFileJobs read files and match their labels, in the library and in its program.
func mantelFileJobs() []job {
	// The flags may name a third matrix, z.
	program := func(input string, peers []peer, sizes []int, flags func(e *env, z string) []string) job {
		return job{name: "examples/mantel", input: input, sizes: sizes, peers: peers,
			prepare: func(e *env, n int) func() error {
				var paths [3]string
				for k, m := range mantelDistances(n, len(paths)) {
					paths[k] = e.share("xyz"[k:k+1]+".csv", mantelCSV(m))
				}
				return e.program("mantel", append(flags(e, paths[2]), paths[0], paths[1])...)
			}}
	}
	return []job{
		{
			name: "mantel.Read", input: "a CSV file of # objects", sizes: []int{100, 1000},
			peers: mantelPeer("pandas", "read"),
			prepare: func(e *env, n int) func() error {
				text := mantelCSV(mantelDistances(n, 1)[0])
				e.share("x.csv", text)
				return func() error { return discard(mantel.Read(bytes.NewReader(text), mantel.ReadOptions{})) }
			},
		},
		{
			name: "mantel.ReadTable", input: "a CSV file of # rows of 200 abundances", sizes: []int{500, 5000},
			peers: mantelPeer("pandas", "read"),
			prepare: func(e *env, n int) func() error {
				text := mantelCSV(mantelTable(e, "table", n, 200, mantelAbundance))
				e.share("x.csv", text)
				return func() error { return discard(mantel.ReadTable(bytes.NewReader(text), mantel.ReadOptions{})) }
			},
		},
		{
			name: "mantel.MatchShared, Test", input: "# objects in two orders, r only", sizes: []int{200, 2000},
			peers: mantelPeer("scikit-bio", "match"),
			prepare: func(e *env, n int) func() error {
				opts := mantel.Options{NoPermutations: true}
				m := mantelShare(e, opts, mantelDistances(n, 2)...)
				x, y := &mantel.Labeled{Matrix: m[0]}, &mantel.Labeled{Matrix: m[1]}
				for i, other := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
					x.Labels, y.Labels = append(x.Labels, fmt.Sprint("site", i)), append(y.Labels, fmt.Sprint("site", other))
				}
				e.share("labels.json", must(json.Marshal([][]string{x.Labels, y.Labels})))
				return func() error {
					matched := must(mantel.MatchShared(x, y))
					return discard(mantel.Test(e.ctx, matched[0], matched[1], opts))
				}
			},
		},
		program("two CSV files of # objects", mantelPeer("scikit-bio", "program"), []int{100, 1000},
			func(*env, string) []string { return nil }),
		program("-control -regress -limits, three CSV files of # objects", mantelPeer("ecodist", "ecodist_program"),
			[]int{50, 500}, func(_ *env, z string) []string { return []string{"-regress", "-limits", "-control", z} }),
		program("-correlogram -plot, two CSV files of # objects",
			[]peer{{name: "vegan", function: "mantel_peers.vegan_program", maxSize: 70}}, []int{70, 700},
			func(e *env, _ string) []string { return []string{"-correlogram", "-plot", e.dir} }),
		program("-space, three CSV files of # objects", nil, []int{50, 500},
			func(_ *env, z string) []string { return []string{"-space", z} }),
		{
			name: "examples/mantel", input: "-distance bray,euclidean, two tables of # rows", sizes: []int{100, 1000},
			peers: mantelPeer("scikit-bio", "table_program"),
			prepare: func(e *env, n int) func() error {
				x := mantelTable(e, "x", n, 200, mantelAbundance)
				y := mantelTable(e, "y", n, 10, (*rand.Rand).NormFloat64)
				return e.program("mantel", "-distance", "bray,euclidean",
					e.share("x.csv", mantelCSV(x)), e.share("y.csv", mantelCSV(y)))
			},
		},
	}
}

// mantelCSV writes a matrix with labels, as pandas does.
func mantelCSV(m *mat.Dense) (text []byte) {
	n, cols := m.Dims()
	for j := range cols {
		text = fmt.Appendf(text, ",site%d", j)
	}
	for i := range n {
		text = fmt.Appendf(text, "\nsite%d", i)
		for _, v := range m.RawRowView(i) {
			text = strconv.AppendFloat(append(text, ','), v, 'g', -1, 64)
		}
	}
	return append(text, '\n')
}
