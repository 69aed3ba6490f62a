// Package fault gives the public packages one style of error.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// prefixed is an error that names the package that the user called.
type prefixed struct {
	pkg string
	err error
}

func (p *prefixed) Error() string { return p.pkg + ": " + p.err.Error() }
func (p *prefixed) Unwrap() error { return p.err }

// Prefix puts a package's name before *err, in place of the name of any
// package that it called. A context's error stays bare. Defer it in each entry
// point.
func Prefix(pkg string, err *error) {
	if *err != nil && !isContext(*err) {
		*err = &prefixed{pkg, bare(*err)}
	}
}

// At puts a place, such as "language fr", before an error that may come from
// another of the library's packages. Nil and a context's error stay as they
// are.
func At(err error, format string, args ...any) error {
	if err == nil || isContext(err) {
		return err
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), bare(err))
}

func isContext(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func bare(err error) error {
	if p, ok := err.(*prefixed); ok { //nolint:errorlint // Only the outermost name is dropped.
		return p.err
	}
	return err
}

// NotNegative validates a count in which zero stands for the default. Field
// names it, as in "Options.Workers".
func NotNegative(field string, n int) error {
	if n < 0 {
		return fmt.Errorf("%s is %d, want 0 or more", field, n)
	}
	return nil
}
