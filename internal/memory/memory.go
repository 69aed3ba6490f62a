// Package memory refuses work that would not fit, before it allocates.
//
// Each public call opens one [Budget], which travels in its context, and
// charges to it whatever grows with the input:
//
//	ctx, budget := memory.Open(ctx)
//	defer budget.Close()
//	...
//	err := memory.Charge(ctx, 8*float64(n), "the scores of %d pairs", n)
//
// A charge must pass two tests. The call's total, which depends on its input alone,
// must be within [Limit]. And the process must have room for it beside its
// heap and the other calls under way: see process.go.
package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"
)

// ErrTooLarge is wrapped by every refusal. The public packages export it.
var ErrTooLarge = errors.New("too large")

const (
	// defaultLimit applies when the program sets no limit of its own.
	defaultLimit = min(16<<30, math.MaxInt/2)
	// alwaysFits is a total for which asking about the limits would cost more
	// than allocating.
	alwaysFits = 8 << 20
)

// Limit returns the most memory that one call may take: GOMEMLIMIT, or 16 GiB
// if that is not set, and never more than the system grants the process.
func Limit() float64 {
	limit := debug.SetMemoryLimit(-1)
	if limit == math.MaxInt64 {
		limit = defaultLimit
	}
	return min(float64(limit), granted().heap(), math.MaxInt)
}

// Budget is the memory that one call has taken. Its workers share it. Sizes are
// float64s so that a product of dimensions cannot overflow.
type Budget struct {
	context.Context

	mu       sync.Mutex
	outer    float64 // what the enclosing calls had taken when this one began
	charged  float64
	promised float64 // by the process; runs a little ahead of charged
}

type budgetKey struct{}

// Value makes the budget its own context, which saves an allocation a call.
func (b *Budget) Value(key any) any {
	if key == (budgetKey{}) {
		return b
	}
	return b.Context.Value(key)
}

// Open starts the budget of a call. Within another call it starts from what
// that one has taken, and Close gives back only what was charged since. So it
// also serves for a stage whose memory is temporary.
func Open(ctx context.Context) (context.Context, *Budget) {
	b := &Budget{Context: ctx, outer: taken(ctx)}
	return b, b
}

// Close ends the call.
func (b *Budget) Close() {
	if b.promised > 0 {
		process.settle(b.promised)
		b.promised = 0
	}
}

func taken(ctx context.Context) float64 {
	b, ok := ctx.Value(budgetKey{}).(*Budget)
	if !ok {
		return 0
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.outer + b.charged
}

// Fits reports whether the call could take that many more bytes. It is for
// choosing between a fast way and a frugal one.
func Fits(ctx context.Context, bytes float64) bool {
	total := taken(ctx) + bytes
	return total <= alwaysFits || total <= Limit()
}

// Charge adds bytes to the call's budget, or returns an error wrapping
// [ErrTooLarge]. The format and its arguments name the work, as in "the cosines
// of %d documents". With no budget open, the bytes are judged alone.
//
// Charge what the input needs, and never a multiple of the number of workers:
// parallel.LimitScratch deals with what each of them takes.
func Charge(ctx context.Context, bytes float64, format string, args ...any) error {
	b, ok := ctx.Value(budgetKey{}).(*Budget)
	if !ok {
		_, b = Open(ctx)
		defer b.Close()
	}
	if refusal := b.charge(bytes); refusal != "" {
		return fmt.Errorf("%w: %s would take %s", ErrTooLarge, fmt.Sprintf(format, args...), refusal)
	}
	return nil
}

func (b *Budget) charge(bytes float64) (refusal string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	charged := b.charged + bytes
	if total := b.outer + charged; total > alwaysFits && total > Limit() {
		return fmt.Sprintf("%s of memory and the limit is %s (GOMEMLIMIT or else 16 GiB, or what the system grants)",
			size(total), size(Limit()))
	}
	if charged > max(alwaysFits, b.promised) {
		// Asking ahead keeps a call of many small charges from asking each time.
		more := max(charged-b.promised, b.promised/32)
		if !process.promise(more) {
			return fmt.Sprintf("%s more memory, for which the process has no room now", size(more))
		}
		b.promised += more
	}
	b.charged = charged
	return ""
}

// CheckHeld is for a value that grows through many small calls, none of which
// would be refused. It refuses the next once the bytes already held are past the
// limit, or the process has no room to spare.
func CheckHeld(ctx context.Context, held float64, what string) error {
	const spare = alwaysFits + 1<<20 // enough for the process to be asked
	if held < spare {
		return nil
	}
	if Fits(ctx, held) {
		return Charge(ctx, spare, "%s", what) // What is held is in the heap already.
	}
	return Charge(ctx, held, "%s", what)
}

// Make charges for n values and allocates them. What names them, as in "the
// weights".
func Make[T any](ctx context.Context, n int, what string) ([]T, error) {
	if err := Charge(ctx, float64(n)*float64(reflect.TypeFor[T]().Size()), "%s", what); err != nil {
		return nil, err
	}
	return make([]T, n), nil
}

// Zeros is make for a table that is read before it is written. Reading a fresh
// page maps a shared page of zeros, and the first write must then interrupt
// every other core to replace it. Writing the zeros first spares that.
func Zeros[T any](n int) []T {
	table := make([]T, n)
	Touch(table)
	return table
}

// Resized returns n arbitrary values, in the memory of a buffer if that has the room.
func Resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// Zeroed is [Resized] with zeros.
func Zeroed[T any](buffer []T, n int) []T {
	buffer = Resized(buffer, n)
	clear(buffer)
	return buffer
}

// Touch writes a zero to each page of a slice. Call it before a long copy or
// clear of fresh memory: on AMD's processors under a hypervisor, a page fault
// within copy or clear takes ten times as long as one in a plain store.
func Touch[T any](fresh []T) {
	const pageBytes = 4096
	var zero T
	step := max(1, pageBytes/max(1, int(reflect.TypeFor[T]().Size())))
	for i := 0; i < len(fresh); i += step {
		fresh[i] = zero
	}
}

// Copy returns a copy of s with the given capacity, by way of [Touch].
func Copy[T any](s []T, capacity int) []T {
	fresh := make([]T, len(s), capacity)
	Touch(fresh)
	copy(fresh, s)
	return fresh
}

// GrowBuffer is [bytes.Buffer.Grow] by way of [Touch].
func GrowBuffer(b *bytes.Buffer, n int) {
	if b.Available() < n {
		*b = *bytes.NewBuffer(append(Zeros[byte](2*b.Len() + n)[:0], b.Bytes()...))
	}
}

func size(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}
