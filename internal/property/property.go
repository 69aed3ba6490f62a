// Package property seeds the property tests.
package property

import (
	"flag"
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
