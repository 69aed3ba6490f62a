package parallel

import (
	"fmt"
	"runtime/debug"
)

// Panic carries a worker's panic to the caller's goroutine, with the stack that
// would otherwise be lost: it names the caller's tokenizer or scorer at fault.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("%v\n\n%s", p.Value, p.Stack) }

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// withStack wraps what recover returned, and must be called from the deferred
// function. Nil stays nil.
func withStack(recovered any) error {
	switch p := recovered.(type) {
	case nil:
		return nil
	case *Panic:
		return p
	}
	return &Panic{recovered, debug.Stack()}
}
