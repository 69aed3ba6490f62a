package vsm

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/parallel"
)

// sortPairs sorts keys by their upper halves, which are at most limit. Spare is
// as long as keys. It is a radix sort, lowest digit first: slices.Sort would
// make a fit 40% slower, since every other branch is mispredicted.
func sortPairs(keys, spare []uint64, limit uint32) {
	const fewest = 12 // Below this, clearing the digits' counts costs more.
	if len(keys) < fewest {
		slices.Sort(keys)
		return
	}
	width := bits.Len32(limit | 1)
	passes := (width + 7) / 8
	digit := (width + passes - 1) / passes
	mask := uint8(1<<digit - 1)
	from, to := keys, spare
	for pass := range passes {
		shift := uint(32+pass*digit) % 64
		var next [256]uint32
		for _, k := range from {
			next[uint8(k>>shift)&mask]++
		}
		var at uint32
		for d, n := range next[:int(mask)+1] {
			next[d], at = at, at+n
		}
		for _, k := range from {
			d := uint8(k>>shift) & mask
			to[next[d]] = k
			next[d]++
		}
		from, to = to, from
	}
	if passes%2 == 1 {
		copy(keys, from)
	}
}

// sortWords orders numbers by the bytes of their words: by the first few bytes,
// then each run of ties by the next few, and so on. Comparing whole words would
// make a fit of word pairs 15% slower.
func sortWords(ctx context.Context, ids []uint32, words *intern.Table) error {
	const runsPerStep = 64
	keys, spare := make([]uint64, len(ids)), make([]uint64, len(ids))
	for i, id := range ids {
		keys[i] = uint64(id)
	}
	runs := splitRuns(keys, spare, words, 0)
	err := parallel.Blocks(ctx, len(runs), runsPerStep, func(lo, hi int) error {
		for _, run := range runs[lo:hi] {
			sortFrom(keys[run.Min:run.Max], spare[run.Min:run.Max], words, prefixBytes)
		}
		return nil
	})
	for i, k := range keys {
		ids[i] = uint32(k)
	}
	return err
}

const prefixBytes = 4

// splitRuns sorts words, numbered by the lower halves of keys, by their next
// few bytes from depth on. It returns the runs that those leave tied.
func splitRuns(keys, spare []uint64, words *intern.Table, depth int) (runs []Range) {
	for i, k := range keys {
		var prefix [prefixBytes]byte
		word := words.Word(uint32(k))
		copy(prefix[:], word[min(depth, len(word)):])
		keys[i] = uint64(binary.BigEndian.Uint32(prefix[:]))<<32 | uint64(uint32(k))
	}
	sortPairs(keys, spare, 1<<32-1)
	for lo, hi := 0, 1; hi <= len(keys); hi++ {
		if hi == len(keys) || keys[hi]>>32 != keys[lo]>>32 {
			if hi-lo > 1 {
				runs = append(runs, Range{lo, hi})
			}
			lo = hi
		}
	}
	return runs
}

// sortFrom sorts words that agree up to depth.
func sortFrom(keys, spare []uint64, words *intern.Table, depth int) {
	const fewest, deepest = 48, 64 // Comparing wins on short runs and on long common prefixes.
	if len(keys) < fewest || depth > deepest {
		slices.SortFunc(keys, func(a, b uint64) int {
			return strings.Compare(words.Word(uint32(a)), words.Word(uint32(b)))
		})
		return
	}
	for _, run := range splitRuns(keys, spare, words, depth) {
		sortFrom(keys[run.Min:run.Max], spare[run.Min:run.Max], words, depth+prefixBytes)
	}
}
