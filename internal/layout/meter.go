package layout

import (
	"context"

	"github.com/lexspace/lexspace/internal/memory"
)

// meter stops a reader once its context is done or its memory is refused.
type meter struct {
	ctx     context.Context
	charges bool // to the budget in ctx
	err     error
	steps   int
	owed    float64
}

// step notes a small piece of work that keeps so many bytes, and reports whether
// to go on. It asks the context only now and then.
func (m *meter) step(bytes int) bool {
	const stepsPerPoll, maxOwed = 1024, 1 << 20
	m.steps++
	m.owed += float64(bytes)
	if m.err == nil && (m.steps%stepsPerPoll == 0 || m.owed > maxOwed) {
		m.err = m.ctx.Err()
		if m.err == nil && m.charges {
			m.err = memory.Charge(m.ctx, m.owed, "reading this text")
		}
		m.owed = 0
	}
	return m.err == nil
}
