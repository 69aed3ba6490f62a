package store

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

type record struct {
	Name   string
	Flag   bool
	Ints   []int
	Floats []float64
	Small  []float32
	Inner  *record
}

func (v *record) save(w io.Writer) error {
	return Save(w, VSMModel, func(w *Writer) {
		w.String(v.Name)
		w.Bool(v.Flag)
		w.Ints(v.Ints)
		WriteFloats(w, v.Floats, Double)
		WriteFloats(w, v.Small, Single)
		if w.Bool(v.Inner != nil); v.Inner != nil {
			w.Nested(v.Inner.save)
		}
	})
}

func (v *record) load(r io.Reader) error {
	return Load(r, VSMModel, func(r *Reader) {
		v.Name, v.Flag = r.String(), r.Bool()
		v.Ints, v.Floats, v.Small = r.Ints(), ReadFloats[float64](r, Double), ReadFloats[float32](r, Single)
		if r.Bool() {
			v.Inner = new(record)
			r.Nested(v.Inner.load)
		}
	})
}

func sample(n int) *record {
	v := &record{Name: strings.Repeat("né", n), Flag: true}
	for i := range n {
		v.Ints, v.Floats, v.Small = append(v.Ints, i*1021), append(v.Floats, 1/float64(i+1)), append(v.Small, float32(i)/3)
	}
	return v
}

func saved(t *testing.T, body func(*Writer)) io.Reader {
	var file bytes.Buffer
	if err := Save(&file, VSMModel, body); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestRoundTripAcrossChunks(t *testing.T) {
	want := sample(200_000)
	want.Inner = sample(100_001)
	var file bytes.Buffer
	if err := errors.Join(want.save(&file), want.save(&file)); err != nil {
		t.Fatal(err)
	}
	for range 2 { // The first load must leave the second file whole.
		got := new(record)
		if err := got.load(iotest.HalfReader(&file)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("the value changed; error %v", err)
		}
	}
}

func TestEveryCutAndFlipIsAnError(t *testing.T) {
	var file bytes.Buffer
	if err := sample(5).save(&file); err != nil {
		t.Fatal(err)
	}
	data := file.Bytes()
	for i := range data {
		if err := new(record).load(bytes.NewReader(data[:i])); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: %v", i, err)
		}
		for bit := range 8 {
			data[i] ^= 1 << bit
			if new(record).load(bytes.NewReader(data)) == nil {
				t.Errorf("bit %d of byte %d changed unnoticed", bit, i)
			}
			data[i] ^= 1 << bit
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, err := range map[string]error{
		"not a lexspace file":  new(record).load(strings.NewReader("PK\x03\x04")),
		"the file is empty":    new(record).load(strings.NewReader("")),
		"format version 3":     new(record).load(strings.NewReader(magic + "\x03\x00\x00\x00")),
		`holds a "vsm.Model"`:  Load(saved(t, func(*Writer) {}), VSMMatrix, func(*Reader) {}),
		"data follows":         Load(saved(t, func(w *Writer) { w.Int(1) }), VSMModel, func(*Reader) {}),
		"content ends early":   new(record).load(saved(t, func(*Writer) {})),
		"number is not finite": Load(saved(t, func(w *Writer) { w.Float(math.NaN()) }), VSMModel, func(r *Reader) { r.Float() }),
		"integer is out of":    Load(saved(t, func(w *Writer) { w.Int(-1) }), VSMModel, func(r *Reader) { r.Int() }),
		"timeout":              new(record).load(iotest.ErrReader(iotest.ErrTimeout)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFalseLengthAllocatesLittle(t *testing.T) {
	file := saved(t, func(w *Writer) { w.Int(math.MaxInt) })
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := Load(file, VSMModel, func(r *Reader) { ReadFloats[float64](r, Double) })
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
		t.Errorf("allocated %d bytes; error %v", used, err)
	}
}
