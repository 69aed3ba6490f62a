package enum

import "testing"

type shade int

var shades = Names[shade]{"light", "dark"}

func TestNames(t *testing.T) {
	var v shade
	if err := shades.Unmarshal(&v, []byte("Dark")); err != nil || shades.String(v) != "dark" {
		t.Errorf("got %v, error %v", v, err)
	}
	const want = `unknown enum.shade "dim": the known ones are light, dark`
	if err := shades.Unmarshal(&v, []byte("dim")); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if _, err := shades.Marshal(2); err == nil || shades.String(2) != "enum.shade(2)" {
		t.Errorf("2 passed for a shade: %s", shades.String(2))
	}
}
