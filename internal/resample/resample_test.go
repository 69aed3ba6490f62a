package resample

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func randomValues(n, distinct int) []float64 {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range values {
		values[i] = float64(random.IntN(distinct))
	}
	return values
}

func TestSort(t *testing.T) {
	for _, distinct := range []int{1, 3, 1 << 30} {
		values := randomValues(200_000, distinct)
		want := slices.Sorted(slices.Values(values))
		testkit.OK(t, Sort(t.Context(), values))
		if !slices.Equal(values, want) {
			t.Errorf("%d distinct values are not sorted", distinct)
		}
	}
}

// fuse is a context that ends when it has been asked so many times.
type fuse struct {
	context.Context
	left *int
}

func (f fuse) Err() error {
	*f.left--
	if *f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestSortIsGivenUpMidway(t *testing.T) {
	values, left := randomValues(1<<20, 1<<30), 5
	if err := Sort(fuse{t.Context(), &left}, values); !errors.Is(err, context.Canceled) || slices.IsSorted(values) {
		t.Errorf("got %v, want a cancelled sort", err)
	}
}

func TestDrawsAreEven(t *testing.T) {
	const items, resamples = 130, 4000
	for want, draws := range map[float64]Draws{1: WithReplacement(7), 0.5: Halves(7)} {
		var picked [items]float64
		for i := range resamples {
			testkit.OK(t, draws.Each(t.Context(), i, items, make([]int, 100), func(picks []int) {
				for _, item := range picks {
					picked[item]++
				}
			}))
		}
		for _, times := range picked {
			testkit.Near(t, "the picks of an item", times/resamples, want, 0.07)
		}
	}
}

func TestInterval(t *testing.T) {
	if low, high := Interval([]float64{0, 10, 30}, 0.5); low != 5 || high != 20 {
		t.Errorf("got %v to %v, want 5 to 20", low, high)
	}
}
