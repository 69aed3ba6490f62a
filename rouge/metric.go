package rouge

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Metric is one member of the ROUGE family, made by [N], [L], [Lsum], [W], [S]
// or [SU]. Metrics can be compared with ==. The zero value is not a metric.
//
// Each counts the hits between a candidate and a reference. Precision is the
// hits over the candidate's size, and recall the hits over the reference's. The
// costs below are for a candidate of c words and a reference of r.
type Metric struct {
	kind   kind
	n      int32 // the length of an n-gram, or the widest gap
	weight float64
}

type kind uint8

const (
	kindN kind = iota + 1
	kindL
	kindLsum
	kindW
	kindS
	kindSU
)

var kindNames = [...]string{kindN: "", kindL: "L", kindLsum: "Lsum", kindW: "W", kindS: "S", kindSU: "SU"}

// AnyGap makes [S] and [SU] count pairs of words at any distance: ROUGE-S* and
// ROUGE-SU*.
const AnyGap = math.MaxInt32

const (
	usualWeight = 1.2
	maxWeight   = 5 // Perl mode raises a length to the weight twice, which must not overflow.
)

// N returns ROUGE-N, for n of 1 or more. It counts the runs of n words that the
// texts share, each as often as it occurs in both. Runs cross line breaks. A
// text of fewer than n words scores 0, even against itself. Time is linear.
func N(n int) Metric { return Metric{kind: kindN, n: saturate(n)} }

// L returns ROUGE-L: the length of a longest common subsequence of the two
// texts. In [Perl] mode it is [Lsum], which is what the script calls ROUGE-L.
// It takes c·r/64 steps.
func L() Metric { return Metric{kind: kindL} }

// Lsum returns summary-level ROUGE-L, on the sentences of [Options.Split]. A word
// of the reference is a hit if it lies on the longest common subsequence of its
// sentence and any sentence of the candidate, and no word is a hit more often
// than the candidate has it. It takes 2c steps for each sentence of the
// reference, and for each further 64 words in one.
func Lsum() Metric { return Metric{kind: kindLsum} }

// W returns ROUGE-W, a common subsequence in which a run of k adjacent words
// counts f(k) = k^weight. The weight is between 1 and 5, and usually 1.2.
//
//	P = f⁻¹(WLCS / f(c))    R = f⁻¹(WLCS / f(r))
//
// That is the paper's definition, over the whole texts. [Perl] mode has the
// script's, which goes by sentences, overlooks gaps in the candidate and gives
// identical texts a recall below 1. It takes c·r steps, or 4·c·r in Perl mode.
func W(weight float64) Metric { return Metric{kind: kindW, weight: weight} }

// S returns ROUGE-S, which counts the ordered pairs of words that have at most
// gap words between them: S(4) is ROUGE-S4, and S([AnyGap]) is ROUGE-S*. It
// takes c+r steps for each of gap+1 distances or for each distinct word that
// the texts share, whichever are fewer.
func S(gap int) Metric { return Metric{kind: kindS, n: saturate(gap)} }

// SU returns ROUGE-SU, which counts single words as well as the pairs of [S].
// [Perl] mode leaves out the last word of each text, as the script does.
func SU(gap int) Metric { return Metric{kind: kindSU, n: saturate(gap)} }

func saturate(n int) int32 { return int32(max(math.MinInt32, min(n, math.MaxInt32))) }

func (m Metric) check() error {
	switch {
	case m.kind == 0:
		return errors.New("the zero Metric is not a metric")
	case m.kind == kindN && m.n < 1:
		return fmt.Errorf("the n of ROUGE-N is %d, want 1 or more", m.n)
	case m.n < 0:
		return fmt.Errorf("the gap of ROUGE-S is %d, want 0 or more", m.n)
	case m.kind == kindW && !(m.weight >= 1 && m.weight <= maxWeight):
		return fmt.Errorf("the weight of ROUGE-W is %v, want 1 to %d", m.weight, maxWeight)
	}
	return nil
}

// String returns a name in the style of rouge-score: rouge2, rougeL, rougeLsum,
// rougeW (of weight 1.2), rougeW-2, rougeS4 or rougeSU*.
func (m Metric) String() string {
	switch {
	case m.kind == 0:
		return "rouge.Metric{}"
	case m.kind == kindW && m.weight != usualWeight:
		return "rougeW-" + strconv.FormatFloat(m.weight, 'g', -1, 64)
	case m.kind == kindL, m.kind == kindLsum, m.kind == kindW:
		return "rouge" + kindNames[m.kind]
	case m.kind != kindN && m.n == AnyGap:
		return "rouge" + kindNames[m.kind] + "*"
	}
	return "rouge" + kindNames[m.kind] + strconv.Itoa(int(m.n))
}

// MarshalText returns the name that [Metric.String] gives.
func (m Metric) MarshalText() ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("rouge: %w", err)
	}
	return []byte(m.String()), nil
}

// UnmarshalText reads a name as [Metric.String] gives it or as the Perl script
// prints it (ROUGE-2, ROUGE-W-1.2, ROUGE-SU4), in any letter case.
func (m *Metric) UnmarshalText(name []byte) error {
	parsed, err := parseMetric(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(string(name)), "rouge"), "-"))
	if err != nil {
		return fmt.Errorf("rouge: unknown metric %q: want one such as %s", name,
			"rouge1, rouge2, rougeL, rougeLsum, rougeW, rougeS4 or rougeSU*")
	}
	if err := parsed.check(); err != nil {
		return fmt.Errorf("rouge: metric %q: %w", name, err)
	}
	*m = parsed
	return nil
}

func parseMetric(name string) (Metric, error) {
	switch name {
	case "l":
		return L(), nil
	case "lsum":
		return Lsum(), nil
	case "w":
		return W(usualWeight), nil
	case "s", "s*":
		return S(AnyGap), nil
	case "su", "su*":
		return SU(AnyGap), nil
	}
	if rest, ok := strings.CutPrefix(name, "w"); ok {
		weight, err := strconv.ParseFloat(strings.TrimPrefix(rest, "-"), 64)
		return W(weight), err
	}
	metric := N
	if rest, ok := strings.CutPrefix(name, "su"); ok {
		metric, name = SU, rest
	} else if rest, ok := strings.CutPrefix(name, "s"); ok {
		metric, name = S, rest
	}
	n, err := strconv.Atoi(name)
	return metric(n), err
}
