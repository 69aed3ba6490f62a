package postings

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomWindow(random *rand.Rand) *window {
	sums := new(window)
	for i := range sums {
		sums[i] = uint16(random.Uint32())
	}
	return sums
}

func TestAddListEqualsItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 40 {
		for first := 0; first < MaxDocuments; first += windowPlaces {
			list := make([]posting, n)
			for i := range list {
				place := first + random.IntN(min(2*windowPlaces, MaxDocuments-first))
				list[i] = posting(place)<<16 | posting(uint16(random.Uint32()))
			}
			slices.Sort(list)
			got, weight := randomWindow(random), uint16(random.Uint32())
			want := *got
			if addList(got, list, first, weight) != addListPortable(&want, list, first, weight) || *got != want {
				t.Fatalf("%d postings from place %d differ", n, first)
			}
		}
	}
}

func TestAddRowEqualsItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for n := vectorPlaces; n < 10*vectorPlaces; n += vectorPlaces {
		row := make([]uint8, n)
		for i := range row {
			row[i] = uint8(random.Uint32())
		}
		got, weight := randomWindow(random), uint16(random.Uint32())
		want := *got
		addRow(got[:n], row, weight)
		addRowPortable(want[:n], row, weight)
		if *got != want {
			t.Fatalf("%d places differ", n)
		}
	}
}

func TestCollectEqualsItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, cut := range []uint16{0, 1, 1<<15 - 1, 1 << 15, 60_000, 65_400, 1<<16 - 1} {
		for _, n := range []int{vectorPlaces, 3 * vectorPlaces, windowPlaces} {
			got := randomWindow(random)
			got[5] = cut
			want := *got
			var gotFound, wantFound found
			scanned, count := collect(got[:n], cut, &gotFound)
			wantScanned, wantCount := collectPortable(want[:n], cut, &wantFound)
			if scanned != wantScanned || count != wantCount || gotFound != wantFound || *got != want {
				t.Fatalf("a cut of %d among %d places differs", cut, n)
			}
		}
	}
}

func TestFindPeaksEqualsItsTwin(t *testing.T) {
	sums := randomWindow(rand.New(rand.NewPCG(4, 4)))
	for n := vectorPlaces; n <= windowPlaces; n += vectorPlaces {
		var got, want peaks
		findPeaks(sums[:n], &got)
		findPeaksPortable(sums[:n], &want)
		if got != want {
			t.Fatalf("%d places differ", n)
		}
	}
}
