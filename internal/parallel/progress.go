package parallel

import "sync"

// Progress passes the count of finished work to a caller's callback, one call
// at a time and never decreasing. A nil *Progress reports nothing.
type Progress struct {
	mu          sync.Mutex
	report      func(done, total int)
	done, total int
}

// NewProgress returns a Progress for total units of work, or nil if report is
// nil.
func NewProgress(report func(done, total int), total int) *Progress {
	if report == nil {
		return nil
	}
	return &Progress{report: report, total: total}
}

// Add reports that n more units are done.
func (p *Progress) Add(n int) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
	p.report(p.done, p.total)
}
