package cli

import (
	"fmt"
	"slices"
	"strings"
)

// Choose sets *v to the place of a flag's value among names, in any letter case.
func Choose[T ~int](v *T, value []byte, names []string) error {
	i := slices.Index(names, strings.ToLower(string(value)))
	if i < 0 {
		return fmt.Errorf("unknown value %q: the known ones are %s", value, strings.Join(names, ", "))
	}
	*v = T(i)
	return nil
}
