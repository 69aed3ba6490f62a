package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/permsum"
)

// ErrLabels is wrapped by the error for matrices of which one has a label that
// another lacks.
var ErrLabels = errors.New("the labels differ")

// Match returns views of the matrices with their objects in one order: that of
// the first that has labels. Those that were matched by label then have equal
// Labels. Spellings that Unicode holds equivalent, such as the two of é, are one
// label.
//
// A matrix without labels is taken to be in that order already, and so is one
// with only those that R or pandas makes up (1, 2, …; V1, V2, …; 0, 1, …) if the
// others have different ones. That is an error if the others disagree on the
// order. A label that only some have is an error that wraps [ErrLabels].
func Match(matrices ...*Labeled) (matched []*Labeled, err error) {
	defer fault.Prefix("mantel", &err)
	return matchLabeled(matrices, false)
}

// MatchShared is [Match] for the objects that all the matrices have. If it
// leaves some out, every matrix must have labels.
func MatchShared(matrices ...*Labeled) (matched []*Labeled, err error) {
	defer fault.Prefix("mantel", &err)
	return matchLabeled(matrices, true)
}

func matchLabeled(matrices []*Labeled, shared bool) ([]*Labeled, error) {
	names, inputs := indexedNames("matrices", len(matrices)), make([]mat.Matrix, len(matrices))
	for k, m := range matrices {
		inputs[k] = m
	}
	lists, err := listObjects(names, inputs, squareShape)
	if err == nil {
		err = lists.match(shared)
	}
	if err != nil {
		return nil, err
	}
	matched := make([]*Labeled, len(lists))
	for k, l := range lists {
		matched[k] = &Labeled{l.view(), matrices[k].Name, slices.Clone(l.labels)}
	}
	return matched, nil
}

// objectList is the objects of one input.
type objectList struct {
	matrix mat.Matrix // without its wrapper
	square bool
	n      int
	name   string
	labels []string
	places map[string]int // by labelKey
	order  []int          // the objects to use; nil is all, as they are
}

type objectLists []*objectList

func listObjects(names []string, inputs []mat.Matrix, want shape) (lists objectLists, err error) {
	for k, input := range inputs {
		if err := want.check(names[k], input); err != nil {
			return nil, err
		}
		t := unwrap(input)
		l := &objectList{matrix: t.Matrix, square: want == squareShape, name: cmp.Or(t.Name, names[k]), labels: t.Labels}
		l.n, _ = t.Dims()
		if l.labels != nil && len(l.labels) != l.n {
			return nil, fmt.Errorf("%s has %d objects and %d labels", l.name, l.n, len(l.labels))
		}
		var repeated int
		l.places, repeated = placesOf(l.labels)
		if repeated >= 0 {
			return nil, fmt.Errorf("%s has the label %q twice", l.name, l.labels[repeated])
		}
		lists = append(lists, l)
	}
	return lists, nil
}

// labelKey makes the spellings of an accented letter equal.
func labelKey(label string) string { return norm.NFC.String(label) }

// placesOf indexes the labels, and returns the place of the first that repeats
// another, or -1.
func placesOf(labels []string) (places map[string]int, repeated int) {
	places = make(map[string]int, len(labels))
	for i, label := range labels {
		places[labelKey(label)] = i
		if len(places) <= i {
			return places, i
		}
	}
	return places, -1
}

// isCounting reports whether the labels are those that R or pandas makes up.
func isCounting(labels []string) bool {
	first := one(len(labels) == 0 || labels[0] != "0")
	for i, label := range labels {
		if strings.TrimLeft(label, "VX") != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

func (l *objectList) has(label string) bool {
	_, ok := l.places[labelKey(label)]
	return ok
}

// meansNothingTo reports whether the labels of l are made up and cannot be meant
// to match those of other.
func (l *objectList) meansNothingTo(other *objectList) bool {
	if !isCounting(l.labels) || other.labels == nil {
		return false
	}
	if isCounting(other.labels) {
		return l.labels[0] != other.labels[0]
	}
	return !slices.ContainsFunc(l.labels, other.has)
}

// match sets the order and the labels of those that are matched by label.
func (lists objectLists) match(shared bool) error {
	var named objectLists
	var unnamed *objectList
	for _, l := range lists {
		if len(l.labels) == 0 || slices.ContainsFunc(lists, l.meansNothingTo) {
			unnamed = l
		} else {
			named = append(named, l)
		}
	}
	if len(named) < 2 {
		return nil
	}
	common, err := named.commonLabels(shared)
	if err != nil {
		return err
	}
	for _, l := range named {
		order := make([]int, len(common))
		for i, label := range common {
			order[i] = l.places[labelKey(label)]
		}
		if len(order) < l.n || !slices.IsSorted(order) {
			l.order = order
		}
		if l.order != nil && unnamed != nil {
			return fmt.Errorf("%s and %s do not list the same objects in one order, and %s has no labels to say "+
				"which it follows", named[0].name, named[max(1, slices.Index(named, l))].name, unnamed.name)
		}
		l.labels, l.n = common, len(common)
	}
	return nil
}

// commonLabels returns those that all have, in the order of the first.
func (lists objectLists) commonLabels(shared bool) ([]string, error) {
	first := lists[0]
	common := slices.Clone(first.labels)
	for _, l := range lists[1:] {
		common = slices.DeleteFunc(common, func(label string) bool { return !l.has(label) })
		if shared || len(common) == first.n && l.n == first.n {
			continue
		}
		a, b := first, l
		if len(common) == first.n {
			a, b = b, a
		}
		lacking := slices.IndexFunc(a.labels, func(label string) bool { return !b.has(label) })
		return nil, fmt.Errorf("%w: %s has the label %q and %s does not (they have %d and %d objects)",
			ErrLabels, a.name, a.labels[lacking], b.name, a.n, b.n)
	}
	if len(common) == 0 {
		return nil, fmt.Errorf("%s and the others share no label", first.name)
	}
	return common, nil
}

func (l *objectList) view() mat.Matrix {
	if l.order == nil {
		return l.matrix
	}
	return reordered{l.matrix, l.order, l.square}
}

// reordered shows some rows of a matrix, and if it is square the same columns.
type reordered struct {
	matrix mat.Matrix
	order  []int
	square bool
}

func (r reordered) Dims() (rows, cols int) {
	_, cols = r.matrix.Dims()
	if r.square {
		cols = len(r.order)
	}
	return len(r.order), cols
}

func (r reordered) At(i, j int) float64 {
	if r.square {
		j = r.order[j]
	}
	return r.matrix.At(r.order[i], j)
}

func (r reordered) T() mat.Matrix { return mat.Transpose{Matrix: r} }

// upperTriangle copies that of a square.
func (r reordered) upperTriangle(ctx context.Context) (permsum.Triangle, error) {
	dense, ok := r.matrix.(*mat.Dense)
	if !ok {
		return copyTriangle(ctx, len(r.order), r.At)
	}
	return permsum.NewTriangle(ctx, len(r.order), func(i int, row []float64) {
		from := dense.RawRowView(r.order[i])
		for k, j := range r.order[i+1:] {
			row[k] = from[j]
		}
	})
}
