package cli

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls step for 0 to n−1 on all processors, and returns the error of the
// lowest step that failed.
func Each(ctx context.Context, n int, step func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, n)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error {
			errs[i] = step(i)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return cmp.Or(errs...)
	}
	return ctx.Err()
}
