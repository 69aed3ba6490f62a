package parallel

import (
	"context"
	"iter"
	"sync"
	"time"
)

// patience is how long a feed waits for a batch to fill. A file fills one in
// well under a millisecond, and a person does not notice the delay.
const patience = 20 * time.Millisecond

// feed gathers a sequence into batches. A sequence can block for as long as it
// likes, so it runs in a goroutine of its own. That takes turns with the
// feed's user, as a coroutine would, and runs beside it only during a pause.
type feed[T any] struct {
	// The reader signals on filled and then waits for resume. It closes filled
	// at the end of the sequence.
	filled, resume chan struct{}
	state          feedState
	panicked       error

	mu    sync.Mutex
	batch Batch[T]
	size  int // of the batch
	full  int
}

type feedState int

const (
	flowing feedState = iota // the reader waits for its turn
	paused                   // the sequence has not given its next item
	ended
)

func startFeed[T any](items iter.Seq[T], full int, size func(T) int) *feed[T] {
	f := &feed[T]{filled: make(chan struct{}, 1), resume: make(chan struct{}), full: full}
	go func() {
		defer close(f.filled)
		defer func() { f.panicked = withStack(recover()) }()
		_, wanted := <-f.resume
		if !wanted {
			return
		}
		for item := range items {
			if f.add(item, size(item)) {
				f.filled <- struct{}{}
				_, wanted = <-f.resume
			}
			if !wanted {
				return
			}
		}
	}()
	return f
}

// add reports whether the item ends the reader's turn.
func (f *feed[T]) add(item T, size int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.batch.Items = append(f.batch.Items, item)
	f.size += size
	return f.size >= f.full
}

// next returns a full batch, or what has come before a pause, the end of the
// sequence or the end of the context.
func (f *feed[T]) next(ctx context.Context) (Batch[T], feedState) {
	var timeout <-chan time.Time
	if f.state == flowing {
		f.resume <- struct{}{}
		timeout = time.After(patience)
	}
	select {
	case <-timeout:
		f.state = paused
	case <-ctx.Done():
		f.state = paused
	case _, open := <-f.filled:
		f.state = flowing
		if !open {
			f.state = ended
		}
	}
	if f.state == ended && f.panicked != nil {
		panic(f.panicked)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	b := f.batch
	f.batch, f.size = Batch[T]{b.First + len(b.Items), make([]T, 0, len(b.Items))}, 0
	if f.state == paused {
		f.size = f.full // The next item ends the pause.
	}
	return b, f.state
}

// stop waits for the sequence to return, unless it is in a pause. It then
// returns at its next item.
func (f *feed[T]) stop() {
	close(f.resume)
	timeout := time.After(patience)
	if f.state != paused {
		timeout = nil
	}
	for open := true; open; {
		select {
		case _, open = <-f.filled:
		case <-timeout:
			return
		}
	}
}
