package linalg

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
)

func TestSymmetricSurvivesAFile(t *testing.T) {
	for _, n := range []int{1, 3, 16, 63, 64, 65, 200} {
		m := NewMatrix[float32](n, n)
		for i := range n {
			for j := range n {
				m.Row(i)[j] = -float32(max(i, j)*n+min(i, j)+1) / float32(n*n)
			}
		}
		want, err := Pack(t.Context(), m)
		testkit.OK(t, err)
		var file bytes.Buffer
		testkit.OK(t, store.Save(&file, store.TranslateSpace, func(w *store.Writer) { WriteSymmetric(w, want) }))
		var got *Packed[float32]
		load := func(most float32) error {
			return store.Load(bytes.NewReader(file.Bytes()), store.TranslateSpace, func(r *store.Reader) {
				got = ReadSymmetric(t.Context(), r, n, most)
			})
		}
		testkit.OK(t, load(1))
		if testkit.OK(t, got.Mirror(t.Context())); !reflect.DeepEqual(got, want) {
			t.Errorf("a matrix of %d rows changed", n)
		}
		testkit.Fails(t, load(0.99), "wrong length or size")
	}
}
