package rouge

import (
	"math"
	"math/bits"
	"strings"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
	"github.com/lexspace/lexspace/internal/resample"
)

// This file holds the quirks of ROUGE-1.5.5, apart from those of its stemmer.

// perlRound rounds to five decimals as C's printf does: by the exact binary
// value, and an exact half to even.
func perlRound(x float64) float64 {
	const scale = 1e5
	scaled := float64(x * scale)
	rounded := math.RoundToEven(scaled)
	if math.Abs(scaled-rounded) == 0.5 {
		if lost := math.FMA(x, scale, -scaled); lost != 0 {
			rounded = scaled + math.Copysign(0.5, lost)
		}
	}
	return rounded / scale
}

// perlMerit is the recall by which -f B ranks references. It is rounded for
// some metrics, and for ROUGE-W it is not the recall that is reported.
func perlMerit(m Metric, c counts) float64 {
	switch m.kind {
	case kindL, kindLsum:
		return ratio(c.hits, c.reference)
	case kindW:
		return power(ratio(c.hits, c.weighedOnce), 1/m.weight)
	}
	return perlRound(ratio(c.hits, c.reference))
}

// perlUnigrams returns the words that ROUGE-SU counts singly.
func perlUnigrams(tokens []uint32) []uint32 { return tokens[:max(0, len(tokens)-1)] }

// perlFirstWords applies -l. A word is what lies between ASCII white space, and
// an indented line starts with an empty one.
func perlFirstWords(s string, n int) string {
	isSpace := func(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }
	indented := false
	for i := 0; i < len(s); {
		if isSpace(s[i]) {
			indented = s[i] != '\n' && (indented || i == 0 || s[i-1] == '\n')
			i++
			continue
		}
		if indented {
			if n == 1 {
				return s[:i]
			}
			n, indented = n-1, false
		}
		for i < len(s) && !isSpace(s[i]) {
			i++
		}
		n--
		if n == 0 {
			return s[:i]
		}
	}
	return s
}

// perlUncut returns the text whose sentences ROUGE-L and ROUGE-W compare under
// -b. The script keeps no running total there: it stops only at a line that
// reaches the limit on its own.
func perlUncut(s string, limit int) string {
	start := 0
	for line := range strings.SplitSeq(s, "\n") {
		if len(line) >= limit {
			return s[:start+limit]
		}
		start += len(line) + 1
	}
	return s
}

// perlWeighted counts ROUGE-W as the script does. The weighted subsequences only
// mark words of the reference. Runs are measured there alone, and its size is
// weighed twice.
func (w *workspace) perlWeighted(candidate, reference *document, weight float64) counts {
	f := &w.weights
	f.use(weight)
	c := counts{candidate: f.of(len(candidate.tokens))}
	ours, theirs := candidate.bySentence(), reference.bySentence()
	w.clipHits(candidate, reference)
	for i := 0; i < len(theirs.ends) && w.err == nil; i++ {
		sentence := theirs.sentence(i)
		w.marks = memory.Zeroed(w.marks, strips(len(sentence)+1))
		for j := 0; j < len(ours.ends) && w.err == nil; j++ {
			w.markWeighted(sentence, ours.sentence(j))
		}
		c.hits = w.addRuns(c.hits, sentence)
		c.weighedOnce += f.of(len(sentence))
	}
	ngram.Forget(w.tally, candidate.tokens)
	c.reference = power(c.weighedOnce, weight)
	return c
}

// addRuns adds the weights of the marked runs in a sentence to hits. A marked
// word whose tally is spent does not end a run, which is then carried into the
// next one or lost.
func (w *workspace) addRuns(hits float64, sentence []uint32) float64 {
	run := 0
	for k, marks := range w.marks {
		for ; marks != 0; marks &= marks - 1 {
			next := k*stripSize + bits.TrailingZeros64(marks) + 1
			if spend(w.tally, sentence[next-1:next], 1) == 0 {
				continue
			}
			run++
			if nextIsMarked := w.marks[next/stripSize]&(1<<(next%stripSize)) != 0; !nextIsMarked {
				hits, run = hits+w.weights.of(run), 0
			}
		}
	}
	return hits
}

// perlOrder returns the scores in the order that the script resamples them in:
// that of their numbers, counted from 1, as strings.
func perlOrder(scores []Scores) []Scores {
	ordered := make([]Scores, 0, len(scores))
	var visit func(lo, hi int)
	visit = func(lo, hi int) {
		for number := lo; number <= min(hi, len(scores)); number++ {
			ordered = append(ordered, scores[number-1])
			visit(10*number, 10*number+9)
		}
	}
	visit(1, 9)
	return ordered
}

// perlDraws picks with Perl's drand48, seeded by the number of the resample.
func perlDraws(i, n int) func([]int, int) []int {
	const multiplier, increment, lowSeed = 0x5deece66d, 11, 0x330e // as POSIX has them
	state := uint64(i)<<16 + lowSeed
	return func(picks []int, _ int) []int {
		x, scale := state, float64(n)/(1<<48)
		for k := range picks {
			x = (multiplier*x + increment) & (1<<48 - 1)
			picks[k] = int(float64(int64(x)) * scale)
		}
		state = x
		return picks
	}
}

// perlInterval averages the resampled scores themselves, and interpolates both
// bounds by the fraction that belongs to the upper one.
func perlInterval(sorted []float64, confidence float64) Interval {
	sum := 0.0
	for _, v := range sorted {
		sum += v
	}
	k, percent := float64(len(sorted)), math.Round(confidence*1e10)/1e8 // as typed: 100·0.57 is not 57
	tail := float64(k*((100-percent)/2)) / 100
	upper, part := math.Modf(max(0, k-tail-1))
	low, high := resample.Interpolate(sorted, int(tail), part), resample.Interpolate(sorted, int(upper), part)
	return Interval{perlRound(sum / k), perlRound(low), perlRound(high)}
}
