// Package property seeds the property tests.
package property

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Check tests a property on the same cases each time, unless -rapid.seed asks
// for others.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, holds)
}

// OddPieces are hard to cut or to fold.
var OddPieces = strings.Split("a|Z|I|i|7|word|Abcdefghijkl| | |\n|'|’|-|/|:|\x00|é|É|e\u0301|\u0307|İ|ı|Σ|σ|Ж|я|\u00ad|\u200d|语|ー|ก|\u0e49|"+
	"क|\u094d|\u1112|\u1161|𐐀|Ⱥ|\u212a|\uf900|🎉|\xff|\xc3|\xe4\xb8|\x80", "|")

// OddText draws up to so many of the [OddPieces].
func OddText(most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(OddPieces), 0, most), func(pieces []string) string { return strings.Join(pieces, "") })
}
