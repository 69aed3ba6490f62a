package input

import "iter"

// Values returns a stream that ends at the first error of seq, and a function
// that gives that error afterwards, as bufio.Scanner's Err does.
func Values[T any](seq iter.Seq2[T, error]) (iter.Seq[T], func() error) {
	var failure error
	return func(yield func(T) bool) {
		for v, err := range seq {
			if failure = err; err != nil || !yield(v) {
				return
			}
		}
	}, func() error { return failure }
}
