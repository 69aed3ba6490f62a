package translate

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
)

// tiny is the reference set of testdata/space.v1.lexspace.
var tiny = map[string][]string{
	"en": {"boats catch fish", "farmers grow wheat", "the wind blows", "fish and wheat"},
	"pl": {"łodzie łowią ryby", "rolnicy uprawiają pszenicę", "wieje wiatr", "ryby i pszenica"},
}

func save(t testing.TB, s *Space) []byte {
	t.Helper()
	var file bytes.Buffer
	testkit.OK(t, s.Save(&file))
	return file.Bytes()
}

func TestSaveAndLoad(t *testing.T) {
	reference, texts := synthetic(1, 120, "en", "zh"), synthetic(2, 5, "zh")["zh"]
	for _, opts := range []Options{{}, {Dimensions: 50}, {Method: Paper}} {
		space := fit(t, reference, opts)
		file := save(t, space)
		loaded, err := LoadSpace(bytes.NewReader(file))
		testkit.OK(t, err)
		if !reflect.DeepEqual(transform(t, loaded, "zh", texts).rows, transform(t, space, "zh", texts).rows) {
			t.Errorf("%+v: the loaded space gives other vectors", opts)
		}
		var vectors bytes.Buffer
		en, zh := transform(t, space, "en", reference["en"][:9]), transform(t, space, "zh", reference["zh"][:9])
		testkit.OK(t, zh.Save(&vectors))
		again, err := LoadVectors(&vectors, loaded)
		testkit.OK(t, err)
		if !reflect.DeepEqual(search(t, en, again, 3), search(t, en, zh, 3)) {
			t.Errorf("%+v: the loaded space and vectors give other matches", opts)
		}
		if !bytes.Equal(save(t, loaded), file) || !bytes.Equal(save(t, fit(t, reference, opts)), file) {
			t.Errorf("%+v: the same space gives other bytes", opts)
		}
	}
}

func TestLoadedSpaceIsSafeForConcurrentUse(t *testing.T) {
	texts := synthetic(1, 150, "en", "ru")
	space := fit(t, texts, Options{})
	file, want := save(t, space), transform(t, space, "en", texts["en"][:3]).rows
	loaded, err := LoadSpace(bytes.NewReader(file))
	testkit.OK(t, err)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			if got, err := loaded.Transform(t.Context(), texts["en"][:3], "en"); err != nil || !reflect.DeepEqual(got.rows, want) {
				t.Errorf("the first vectors differ, with the error %v", err)
			}
		})
	}
	if !bytes.Equal(save(t, loaded), file) {
		t.Error("a space that is partly indexed gives other bytes")
	}
	wg.Wait()
	if room := space.fileBytes(); room < len(file) || room > 2*len(file) {
		t.Errorf("a file of %d bytes is given %d", len(file), room)
	}
}

func TestLoadVersion1(t *testing.T) {
	space, _ := loadVersion1(t)
	file := save(t, space)
	got := transform(t, space, "en", []string{"fish in the wind"})
	if want := naiveSpace(t, Ridge, 4, tiny["en"], []string{"fish in the wind"}); !floats.EqualApprox(widen(got.Row(0)), want[0], rounding) {
		t.Errorf("the vector is %v, want %v", got.Row(0), want[0])
	}
	if m := search(t, got, transform(t, space, "pl", []string{"rolnicy", "wiatr i ryby"}), 1); m[0][0].Index != 1 {
		t.Errorf("the match is %v, want 1", m)
	}
	for cut := 1; cut < len(file); cut += 7 {
		testkit.Fails(t, second(LoadSpace(bytes.NewReader(file[:cut]))), "translate: the file is cut short")
		altered := slices.Clone(file)
		altered[cut] ^= 4
		testkit.Fails(t, second(LoadSpace(bytes.NewReader(altered))), "translate: ")
	}
}

func content(t testing.TB) []byte {
	data, err := store.Unseal(bytes.NewReader(save(t, fit(t, tiny, Options{}))), store.TranslateSpace)
	testkit.OK(t, err)
	return data
}

// useIfLoaded checks that whatever gets past the decoder works.
func useIfLoaded(t *testing.T, data []byte) {
	space, err := LoadSpace(store.Seal(store.TranslateSpace, data))
	if err != nil {
		return
	}
	for _, language := range space.Languages() {
		v, err := space.Transform(t.Context(), slices.Concat(tiny["en"], tiny["pl"]), language)
		if err != nil {
			return
		}
		for i := range v.rows.Rows {
			if norm := floats.Norm(widen(v.Row(i)), 2); norm != 0 {
				testkit.Near(t, "the length of a vector", norm, 1, 1e-3)
			}
		}
		align(t, v, v, AlignOptions{})
	}
}

func TestLoadInconsistentContent(t *testing.T) {
	data := content(t)
	for at := range data {
		for _, b := range []byte{0, 0x7f} {
			altered := slices.Clone(data)
			altered[at] = b
			useIfLoaded(t, altered)
		}
	}
}

func FuzzLoadSpace(f *testing.F) {
	f.Add(content(f))
	f.Fuzz(useIfLoaded)
}

func loadVersion1(t testing.TB) (*Space, []byte) {
	file, err := os.ReadFile("testdata/space.v1.lexspace")
	testkit.OK(t, err)
	space, err := LoadSpace(bytes.NewReader(file))
	testkit.OK(t, err)
	vectors, err := os.ReadFile("testdata/vectors.v1.lexspace")
	testkit.OK(t, err)
	return space, vectors
}

func TestVectorsOfVersion1OpenInAnyCopyOfTheirSpace(t *testing.T) {
	space, file := loadVersion1(t)
	loaded, err := LoadVectors(bytes.NewReader(file), space)
	testkit.OK(t, err)
	other, _ := loadVersion1(t)
	for i, m := range search(t, transform(t, other, "pl", tiny["pl"]), loaded, 1) {
		if m[0].Index != i || m[0].Score < 0.999 {
			t.Errorf("text %d matches %v", i, m)
		}
	}
	// Both are saved in the newest version, and still belong together.
	var again bytes.Buffer
	testkit.OK(t, errors.Join(space.Save(&again), loaded.Save(&again)))
	resaved, err := LoadSpace(&again)
	testkit.OK(t, err)
	for _, r := range []io.Reader{&again, bytes.NewReader(file)} {
		v, err := LoadVectors(r, resaved)
		testkit.OK(t, err)
		if !reflect.DeepEqual(search(t, transform(t, resaved, "pl", tiny["pl"]), v, 4), search(t, transform(t, space, "pl", tiny["pl"]), loaded, 4)) {
			t.Error("the results changed")
		}
	}
	testkit.Fails(t, second(LoadVectors(bytes.NewReader(file), fit(t, tiny, Options{Dimensions: 2}))), "vectors of another space")
	testkit.Fails(t, second(LoadVectors(bytes.NewReader(file), nil)), "the Space is not from")
}

// The files hold a space fitted on tiny, and the vectors of its English.
func TestLoadVersion2(t *testing.T) {
	file, err := os.ReadFile("testdata/space.v2.lexspace")
	testkit.OK(t, err)
	space, err := LoadSpace(bytes.NewReader(file))
	testkit.OK(t, err)
	file, err = os.ReadFile("testdata/vectors.v2.lexspace")
	testkit.OK(t, err)
	english, err := LoadVectors(bytes.NewReader(file), space)
	testkit.OK(t, err)
	queries := transform(t, space, "pl", tiny["pl"])
	got, want := search(t, queries, english, 1), search(t, queries, transform(t, space, "en", tiny["en"]), 1)
	for i, m := range got {
		if m[0].Index != i || m[0].Score == cosine(float64(queries.rows.Dot(i, english.rows, i))) {
			t.Errorf("text %d matches %v, want itself by more than its cosine", i, m)
		}
		testkit.Near(t, "the score", m[0].Score, want[i][0].Score, 1e-3)
	}
}

func FuzzLoadWording(f *testing.F) {
	space := fit(f, tiny, Options{})
	var file bytes.Buffer
	testkit.OK(f, transform(f, space, "en", []string{"Clinton caught 12 fish. Good.", ""}).Save(&file))
	data, err := store.Unseal(&file, store.TranslateVectors)
	testkit.OK(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := LoadVectors(store.Seal(store.TranslateVectors, data), space); err == nil {
			align(t, v, v, AlignOptions{})
		}
	})
}

func FuzzLoadVectors(f *testing.F) {
	space, file := loadVersion1(f)
	data, err := store.Unseal(bytes.NewReader(file), store.TranslateVectors)
	testkit.OK(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := LoadVectors(store.Seal(store.TranslateVectors, data), space); err == nil {
			align(t, v, v, AlignOptions{})
		}
	})
}
