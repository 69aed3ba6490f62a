package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

var padding = strings.Repeat("\n", 64)

// checkParse compares Parse with strconv, and reports whether it read all of s.
func checkParse(t *testing.T, s string) bool {
	text := s + padding
	got, end, ok := Parse([]byte(text), 0)
	if !ok {
		return false
	}
	want, err := strconv.ParseFloat(text[:end], 64)
	if err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q: read %q as %v, want %v, %v", s, text[:end], got, want, err)
	}
	return end == len(s)
}

func checkAppend(t *testing.T, v float64) {
	if got, want := string(Append(nil, v)), strconv.FormatFloat(v, 'g', -1, 64); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestEqualsStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		v := (random.Float64() - 0.3) * math.Pow(10, float64(random.IntN(13)-5))
		short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', random.IntN(16), 64), 64)
		fewBits := math.Float64frombits(math.Float64bits(v) &^ (1<<random.IntN(53) - 1)) // These meet ties.
		for _, v := range []float64{v, short, fewBits, math.Nextafter(short, 0)} {
			checkAppend(t, v)
			if s := strconv.FormatFloat(v, 'g', -1, 64); !checkParse(t, s) && v > 1e-9 && v < 1e6 {
				t.Fatalf("%s is left to strconv", s)
			}
			checkParse(t, strconv.FormatFloat(v, "eEf"[random.IntN(3)], random.IntN(30), 64))
		}
		n := random.IntN(math.MaxInt32) >> random.IntN(31)
		if got := string(AppendIndex(nil, n)); got != strconv.Itoa(n) {
			t.Fatalf("got %s, want %d", got, n)
		}
	}
}

func FuzzEqualsStrconv(f *testing.F) {
	for _, s := range []string{"0", "-0.0", "1.", "1e", "1e+", "9.007199254740993e15", "4.5035996273704965e15", "1\xfa"} {
		f.Add(s, 0.0001)
	}
	f.Fuzz(func(t *testing.T, s string, v float64) {
		checkParse(t, s)
		checkAppend(t, v)
	})
}

func BenchmarkConversions(b *testing.B) {
	const v = 0.07453559924999299
	text := append(Append(nil, v), padding...)
	for name, work := range map[string]func(){
		"Parse":       func() { Parse(text, 0) },
		"ParseFloat":  func() { _, _ = strconv.ParseFloat("0.07453559924999299", 64) },
		"Append":      func() { Append(text[:0], v) },
		"AppendFloat": func() { strconv.AppendFloat(text[:0], v, 'g', -1, 64) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
