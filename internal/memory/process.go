package memory

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
)

// grant is what the system lets the heap have, in bytes, or +Inf.
type grant struct {
	physical  float64 // the machine's memory, or a control group's limit
	addresses float64 // under ulimit -v or -d, less what the runtime reserves beside the heap
}

var granted = sync.OnceValue(systemGrant)

// grantedNow measures the addresses again. In a program that links the C library,
// as any that imports net may, each new thread takes some for a stack and a
// malloc arena, so room is kept for one more.
func grantedNow() grant {
	const threadBytes = (8 + 64) << 20
	g := granted()
	if !math.IsInf(g.addresses, 1) {
		g.addresses = heapAddresses()
		if runtime.NumCgoCall() > 0 {
			g.addresses -= threadBytes
		}
	}
	return g
}

// heap returns how large the live heap may grow. The rest is left for garbage
// and for workers' scratch memory. Addresses need the wider margin, since the
// runtime never gives one back and free ones need not be adjacent.
func (g grant) heap() float64 { return min(g.physical*15/16, g.addresses*3/4) }

// process is the one piece of state that calls share. Without it, three calls
// that each fit could together end the program.
var process ledger

// ledger tells how much the heap will hold once the calls under way have
// allocated what they were promised.
type ledger struct {
	mu       sync.Mutex
	promised float64 // to those calls, whether allocated yet or not
	others   float64 // the most that the heap holds beside that
}

// promise reports whether the process has room for bytes more, and if so keeps
// it for the caller. It collects garbage before it says no.
func (l *ledger) promise(bytes float64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.hasRoom(bytes) {
		runtime.GC()
		if !l.hasRoom(bytes) {
			return false
		}
	}
	l.promised += bytes
	return true
}

func (l *ledger) hasRoom(bytes float64) bool {
	heap := readHeap()
	if l.promised == 0 || heap.used < l.others {
		l.others = heap.used
	}
	coming := bytes + max(0, l.others+l.promised-heap.used)
	now := grantedNow()
	if heap.used+coming > now.heap() {
		return false
	}
	// A large allocation needs one run of addresses. Fresh ones are sure to
	// give it, and freed ones likely to if there are plenty.
	const arenaBytes = 64 << 20 // the unit in which the runtime reserves them
	fresh, freed := now.addresses-heap.mapped, heap.mapped-heap.used
	return coming+arenaBytes <= fresh || 1.5*coming <= freed
}

// settle ends a promise. The call's result may live on.
func (l *ledger) settle(bytes float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.promised -= bytes
	l.others += bytes
}

// CollectIfCramped collects garbage if it is about to use up the addresses of a
// process under ulimit -v. The runtime knows nothing of that limit, and would
// wait for the heap to double. Long loops call it between their steps.
func CollectIfCramped() {
	if granted().addresses > defaultLimit*2 {
		return
	}
	addresses := grantedNow().addresses
	if heap := readHeap(); heap.used > addresses*5/8 && heap.used-heap.live > addresses/16 {
		runtime.GC()
	}
}

// heapSize is the state of the heap, in bytes.
type heapSize struct {
	live   float64 // at the last collection
	used   float64 // garbage included
	mapped float64 // free pages included
}

func readHeap() heapSize {
	samples := [...]metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples[:])
	value := func(i int) float64 { return float64(samples[i].Value.Uint64()) }
	return heapSize{live: value(0), used: value(1), mapped: value(1) + value(2) + value(3) + value(4)}
}
