package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// Lazy holds a value that its first user builds. Unlike with sync.Once, those
// who wait can be cancelled, and if the builder is, the next takes over.
type Lazy[T any] struct {
	value    atomic.Pointer[T]
	once     sync.Once
	building chan struct{}
	rent     atomic.Int64 // see Pays
}

// Get returns the value, calling build if there is none yet.
func (l *Lazy[T]) Get(ctx context.Context, build func() (*T, error)) (*T, error) {
	if v := l.value.Load(); v != nil {
		return v, nil
	}
	l.once.Do(func() { l.building = make(chan struct{}, 1) })
	select {
	case l.building <- struct{}{}:
		defer func() { <-l.building }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if v := l.value.Load(); v != nil {
		return v, nil
	}
	v, err := build()
	if err != nil {
		return nil, err
	}
	l.value.Store(v)
	return v, nil
}

// Pays is for a caller who could do without the value, at the cost of rent. It
// reports whether to get it instead: once the rents add up to the price of building
// it. Nobody then pays more than twice what foresight would have cost.
func (l *Lazy[T]) Pays(rent, price int) bool {
	return l.Peek() != nil || l.rent.Add(int64(rent)) >= int64(price)
}

// Peek returns the value, or nil if there is none yet.
func (l *Lazy[T]) Peek() *T { return l.value.Load() }

// Set gives the value, so that nobody builds it.
func (l *Lazy[T]) Set(value *T) { l.value.Store(value) }
