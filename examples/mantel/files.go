package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/mantel"
)

var (
	//go:embed species.csv
	species string
	//go:embed kilometres.csv
	kilometres string
)

// files says what to read, and how.
type files struct {
	paths, controls []string
	space           string
	decimal         mantel.Decimal
	missing, shared bool
	lists           map[string][]string // the value for each file, by the name of a flag
}

// fileFlags take a list. Each but the first sets the field of mantel.ReadOptions
// of the same name.
var fileFlags = []struct{ name, usual, usage string }{
	{"distance", "none", "read tables, and take this `list` of distances between their rows: euclidean, " +
		"scaled-euclidean, manhattan, bray, jaccard (of presence), ruzicka, cosine, correlation, great-circle " +
		"(latitude, longitude), or none for a matrix"},
	{"layout", "auto", "`list` of layouts: auto, square, lower, lower-diagonal, upper, upper-diagonal, " +
		"phylip, blocks or pairs"},
	{"labels", "auto", "`list` of the places of labels: auto, none, rows, columns or both"},
	{"triangle", "both", "`list` of the triangles to read from squares: both, lower or upper"},
	{"column", "0", "`list` of the columns, from 1, that hold the values of files with a pair a line"},
}

func (f *files) define(flags *flag.FlagSet) {
	f.lists = map[string][]string{}
	for _, list := range fileFlags {
		flags.Func(list.name, list.usage, func(value string) error {
			f.lists[list.name] = cli.List(value)
			if len(f.lists[list.name]) == 1 {
				f.lists[list.name] = slices.Repeat(f.lists[list.name], 2)
			}
			return nil
		})
	}
	flags.Func("control", "hold the matrix in this `file` constant: the partial test; may be repeated",
		func(path string) error {
			if path != "" {
				f.controls = append(f.controls, path)
			}
			return nil
		})
	flags.StringVar(&f.space, "space", "",
		"keep the autocorrelation of X over the distances in this `file`: the spatial test")
	flags.TextVar(&f.decimal, "decimal", mantel.AutoDecimal, "decimal `mark`: auto, point or comma")
	flags.BoolVar(&f.missing, "skip-missing", false, "leave out pairs that are empty or NA")
	flags.BoolVar(&f.shared, "shared", false, "test the objects whose labels are in every file")
}

// values returns those of a list for the first count files.
func (f *files) values(name string, count int) []string {
	values := slices.Clone(f.lists[name])
	for _, list := range fileFlags {
		for list.name == name && len(values) < count {
			values = append(values, list.usual)
		}
	}
	return values
}

// read returns X, Y, and the controls or the space.
func (f *files) read(ctx context.Context) ([]*mantel.Labeled, error) {
	paths := slices.Concat(f.paths, f.controls)
	if f.space != "" {
		paths = append(paths, f.space)
	}
	load := input.Open
	switch {
	case len(paths) == 0 && len(f.lists) == 0:
		paths = []string{"species.csv", "kilometres.csv"}
		load = func(path string) (io.Reader, func(), error) {
			return strings.NewReader([]string{species, kilometres}[slices.Index(paths, path)]), func() {}, nil
		}
	case len(f.paths) != 2:
		return nil, fmt.Errorf("want two files, X and Y, and got %d (see -h)", len(f.paths))
	}
	for _, list := range fileFlags {
		if count := len(f.lists[list.name]); count > len(paths) {
			return nil, fmt.Errorf("-%s has %d values for %d files", list.name, count, len(paths))
		}
	}
	isMatrix := func(distance string) bool { return strings.EqualFold(distance, "none") }
	if f.missing && !slices.ContainsFunc(f.values("distance", len(paths)), isMatrix) {
		return nil, errors.New("-skip-missing is for matrices, and every file is a table")
	}
	matrices := make([]*mantel.Labeled, len(paths))
	for k, path := range paths {
		text, done, err := load(path)
		if err != nil {
			return nil, err
		}
		matrices[k], err = f.parse(ctx, k, input.Name(path), text)
		done()
		if err != nil {
			return nil, f.nameFlag(err, k)
		}
	}
	return matrices, nil
}

// parse returns the matrix of file k.
func (f *files) parse(ctx context.Context, k int, name string, text io.Reader) (*mantel.Labeled, error) {
	value := func(flag string) []byte { return []byte(f.values(flag, k+1)[k]) }
	opts := mantel.ReadOptions{Name: name, Decimal: f.decimal}
	var err error
	opts.Column, err = strconv.Atoi(string(value("column")))
	if err != nil || opts.Column < 0 {
		return nil, fmt.Errorf("-column has %q, want the number of a column", value("column"))
	}
	err = errors.Join(opts.Layout.UnmarshalText(value("layout")), opts.Labels.UnmarshalText(value("labels")),
		opts.Triangle.UnmarshalText(value("triangle")))
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(string(value("distance")), "none") {
		opts.Missing = f.missing
		return mantel.Read(text, opts)
	}
	var metric mantel.Metric
	if err := metric.UnmarshalText(value("distance")); err != nil {
		return nil, err
	}
	if opts.Layout != mantel.AutoLayout || opts.Triangle != mantel.BothTriangles || opts.Column != 0 {
		return nil, fmt.Errorf("-layout, -triangle and -column do not apply to the table %s", name)
	}
	table, err := mantel.ReadTable(text, opts)
	if bad, ok := errors.AsType[*mantel.ReadError](err); ok && bad.Option == "Missing" {
		bad.Problem, bad.Option = bad.Problem+", and distances need every cell", ""
	}
	if err != nil {
		return nil, err
	}
	distances, err := mantel.Distances(ctx, table, metric)
	return distances, cli.At(err, "%s", name)
}

// nameFlag rewords an error of file k that names a field of mantel.ReadOptions.
func (f *files) nameFlag(err error, k int) error {
	bad, ok := errors.AsType[*mantel.ReadError](err)
	if !ok || bad.Option == "" {
		return err
	}
	place, name := &mantel.ReadError{Name: bad.Name, Line: bad.Line, Problem: bad.Problem}, strings.ToLower(bad.Option)
	if name == "missing" {
		return fmt.Errorf("%w (-skip-missing leaves out such pairs)", place)
	}
	var uses []string
	for _, choice := range bad.Choices {
		if name != "decimal" {
			values := f.values(name, max(2, k+1))
			values[k] = choice
			choice = strings.Join(values, ",")
		}
		uses = append(uses, "-"+name+" "+choice)
	}
	return fmt.Errorf("%w: use %s", place, strings.Join(uses, " or "))
}

// match puts the objects of all the matrices in one order.
func (f *files) match(matrices []*mantel.Labeled) ([]*mantel.Labeled, error) {
	if f.shared {
		matched, err := mantel.MatchShared(matrices...)
		if err == nil && !byLabel(matched) {
			err = errors.New("-shared needs labels of their own in every file")
		}
		return matched, err
	}
	matched, err := mantel.Match(matrices...)
	if errors.Is(err, mantel.ErrLabels) {
		err = fmt.Errorf("%w: -shared tests the objects that they share", err)
	}
	return matched, err
}

// byLabel reports whether labels decided the order of all the matched matrices.
func byLabel(matched []*mantel.Labeled) bool {
	return !slices.ContainsFunc(matched, func(m *mantel.Labeled) bool {
		return m.Labels == nil || !slices.Equal(m.Labels, matched[0].Labels)
	})
}

// readStrata numbers the groups that the lines of a file name for the objects of
// x, and returns those of the objects that were matched.
func readStrata(path string, x, matched *mantel.Labeled) ([]int, error) {
	if path == "" {
		return nil, nil
	}
	lines, err := input.Lines(path)
	if err != nil {
		return nil, err
	}
	if n, _ := x.Dims(); len(lines) != n {
		return nil, fmt.Errorf("%s has %d lines and %s has %d objects", input.Name(path), len(lines), x.Name, n)
	}
	var strata []int
	numbers := map[string]int{}
	for i, line := range lines {
		group := norm.NFC.String(strings.TrimSpace(line))
		if group == "" {
			return nil, input.At(path, i+1, errors.New("the line names no group"))
		}
		if numbers[group] == 0 {
			numbers[group] = len(numbers) + 1
		}
		// Matching keeps the order of X, and may leave objects out.
		if next := len(strata); x.Labels == nil || next < len(matched.Labels) && matched.Labels[next] == x.Labels[i] {
			strata = append(strata, numbers[group])
		}
	}
	return strata, nil
}
