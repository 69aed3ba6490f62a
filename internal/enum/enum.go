// Package enum gives typed constants their names.
package enum

import (
	"fmt"
	"slices"
	"strings"
)

// Names holds the names of the constants 0, 1, … of type T.
type Names[T ~int] []string

// Check returns an error unless v is one of the constants. What names the
// value, as in "Options.Method".
func (n Names[T]) Check(what string, v T) error {
	if v < 0 || int(v) >= len(n) {
		return fmt.Errorf("%s is %d, which is none of %s", what, int(v), strings.Join(n, ", "))
	}
	return nil
}

// String returns the name of v.
func (n Names[T]) String(v T) string {
	if v < 0 || int(v) >= len(n) {
		return fmt.Sprintf("%T(%d)", v, int(v))
	}
	return n[v]
}

// Marshal returns the name of v, for a MarshalText method.
func (n Names[T]) Marshal(v T) ([]byte, error) {
	if err := n.Check(fmt.Sprintf("%T", v), v); err != nil {
		return nil, err
	}
	return []byte(n[v]), nil
}

// Unmarshal sets v to the constant of that name, in any letter case, for an
// UnmarshalText method.
func (n Names[T]) Unmarshal(v *T, name []byte) error {
	i := slices.IndexFunc(n, func(known string) bool { return strings.EqualFold(known, string(name)) })
	if i < 0 {
		return fmt.Errorf("unknown %T %q: the known ones are %s", *v, name, strings.Join(n, ", "))
	}
	*v = T(i)
	return nil
}
