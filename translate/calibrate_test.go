package translate

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/testkit"
)

// These tests fit the weights of weights.go, and print a column a line. Those of links depend on those of
// the ranking. They see the reference half of NTREX in some of its languages, and
// Europarl and Debian in Danish, French, Italian and English.
var calibrate = flag.Bool("calibrate", false, "fit the weights of weights.go, and print them")

var calibrationLanguages = []string{"am", "fi", "fr", "hi", "ko", "th", "zh-Hans"}

// lesson is a reference set and other aligned texts, sources before targets.
type lesson struct {
	reference, test [2][]string
}

func (l lesson) vectors(t *testing.T) (sources, targets *Vectors) {
	space := fit(t, map[string][]string{"qaa": l.reference[0], "qab": l.reference[1]}, Options{})
	return transform(t, space, "qaa", l.test[0]), transform(t, space, "qab", l.test[1])
}

func lessons(t *testing.T) (all []lesson) {
	if !*calibrate {
		t.Skip("-calibrate is not set")
	}
	add := func(reference [2][]string, referenceRows []int, test [2][]string, testRows []int) {
		var l lesson
		for k := range 2 {
			side := (k + len(all)) % 2 // Every other lesson goes the other way.
			l.reference[k], l.test[k] = pickRows(reference[side], referenceRows), pickRows(test[side], testRows)
		}
		all = append(all, l)
	}
	// These are documents 0, 2, 4 and 6 of each eight: the reference half.
	eighths, english := ntrexParts(t, 8), readNTREX(t, "en")
	p, q, r, s := eighths[0], eighths[2], eighths[4], eighths[6]
	for _, language := range calibrationLanguages {
		texts := [2][]string{readNTREX(t, language), english}
		add(texts, slices.Concat(p, r), texts, slices.Concat(q, s))
		add(texts, slices.Concat(q, s), texts, slices.Concat(p, r))
		add(texts, slices.Concat(p, q, r), texts, s)
		add(texts, slices.Concat(q, r, s), texts, p)
		add(texts, q[:120], texts, r)
	}
	debates, packages := readCorpus(t, "europarl"), readCorpus(t, "debian-descriptions")
	pair := func(corpus map[string][]string, a, b string) [2][]string { return [2][]string{corpus[a], corpus[b]} }
	order := rand.New(rand.NewPCG(1, 1)).Perm(len(debates["fr"]))
	for _, corpus := range []map[string][]string{debates, packages} {
		add(pair(corpus, "da", "fr"), order[:100], pair(corpus, "da", "fr"), order[2000:2400])
		add(pair(corpus, "fr", "it"), order[:500], pair(corpus, "fr", "it"), order[1000:1800])
		add(pair(corpus, "da", "it"), order[:1500], pair(corpus, "da", "it"), order[1700:2500])
	}
	add(pair(debates, "da", "fr"), order[:1000], pair(packages, "da", "fr"), order[:500])
	add(pair(packages, "da", "it"), order[:1000], pair(debates, "da", "it"), order[:500])
	add(pair(debates, "fr", "en"), order[:2000], [2][]string{readNTREX(t, "fr"), english}, slices.Concat(p, q, r, s))
	add(pair(packages, "fr", "en"), order[:1000], [2][]string{readNTREX(t, "fr"), english}, slices.Concat(p, r))
	add([2][]string{readNTREX(t, "fr"), english}, slices.Concat(p, q, r, s), pair(debates, "fr", "en"), order[:400])
	add(pair(debates, "da", "fr"), order[:15], pair(debates, "da", "fr"), order[100:300])
	// Made-up languages stand for formulaic text, whose words are all known.
	madeUp := pair(synthetic(7, 900, "hi", "ru"), "hi", "ru")
	rows := upTo(900)
	add(madeUp, rows[:400], madeUp, rows[400:])
	add(madeUp, rows[300:], madeUp, rows[:300])
	return all
}

// usefulLessons leaves out the reference sets that are too small to rank well.
func usefulLessons(t *testing.T) []lesson {
	return slices.DeleteFunc(lessons(t), func(l lesson) bool { return len(l.reference[0]) < leastReference })
}

// choice is some options, of which one is right. The log odds of an option are
// its offset plus the weighted sum of its features.
type choice struct {
	options [][]float64
	offsets []float64 // or nil
	right   int
}

// fitChoices returns the likeliest weights, by Newton's method with a weak prior.
func fitChoices(t *testing.T, choices []choice, start ...float64) []float64 {
	const ridge, longestStep, settled, negligible = 1.0, 3.0, 0.03, 0.001
	n := len(choices[0].options[0])
	weights, mean, deviation := make([]float64, n), make([]float64, n), make([]float64, n)
	copy(weights, start)
	for {
		hessian, gradient, loss := mat.NewSymDense(n, nil), make([]float64, n), 0.0
		for _, c := range choices {
			odds := make([]float64, len(c.options))
			copy(odds, c.offsets)
			for k, features := range c.options {
				odds[k] += floats.Dot(weights, features)
			}
			total := floats.LogSumExp(odds)
			loss += total - odds[c.right]
			clear(mean)
			for k, features := range c.options {
				floats.AddScaled(mean, math.Exp(odds[k]-total), features)
			}
			for k, features := range c.options {
				if p := math.Exp(odds[k] - total); p > negligible && p < 1-negligible {
					floats.SubTo(deviation, features, mean)
					hessian.SymRankOne(hessian, p, mat.NewVecDense(n, deviation))
				}
			}
			floats.Add(gradient, c.options[c.right])
			floats.Sub(gradient, mean)
		}
		for a, w := range weights {
			hessian.SetSym(a, a, hessian.At(a, a)+ridge)
			gradient[a] -= ridge * w
		}
		var step mat.VecDense
		testkit.OK(t, step.SolveVec(hessian, mat.NewVecDense(n, gradient)))
		floats.AddScaled(weights, min(1, longestStep/mat.Norm(&step, 2)), step.RawVector().Data)
		if mat.Norm(&step, 2) < settled {
			t.Logf("%d choices, with a mean loss of %.4f", len(choices), loss/float64(len(choices)))
			return weights
		}
	}
}

func literal(weights []float64) string {
	return "{" + strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.3g", weights), "[]"), " ", ", ") + "}"
}

func scaled(x []float64, factor float64) []float64 {
	return floats.ScaleTo(make([]float64, len(x)), factor, x)
}

func TestCalibrateRanking(t *testing.T) {
	var choices []choice
	for _, l := range usefulLessons(t) {
		ctx := t.Context()
		sources, targets := l.vectors(t)
		index := NewIndex(targets)
		nearest, err := index.nearest(ctx, sources, 1)
		testkit.OK(t, err)
		prepared, err := index.targetsFor(ctx, sources.side)
		testkit.OK(t, err)
		hubs, err := hubFeaturesOf(ctx, targets, sources.side, prepared)
		testkit.OK(t, err)
		some := make([]choice, sources.Len())
		testkit.OK(t, prepared.eachSource(ctx, sources.wording, func(j *judge, i int) {
			some[i].right = -1
			for k, item := range j.addByWords(nearest[i].Sorted(), sources, i, targets) {
				e := j.weigh(item.Index, item.Score)
				features := e.rankFeatures()
				some[i].options = append(some[i].options, slices.Concat(features[:], hubs[item.Index][:]))
				if item.Index == i {
					some[i].right = k
				}
			}
		}))
		choices = append(choices, slices.DeleteFunc(some, func(c choice) bool { return c.right < 0 })...)
	}
	weights := fitChoices(t, choices, slices.Concat(scaled(rankWeights[:], scoreUnit), scaled(hubWeights[:], -scoreUnit))...)
	unit, n := weights[0], len(rankFeatures{})
	floats.Scale(1/unit, weights)
	floats.Scale(-1, weights[n:])
	t.Logf("\nscoreUnit = %.3g\nrankWeights = rankFeatures%s\nhubWeights = hubFeatures%s",
		unit, literal(weights[:n]), literal(weights[n:]))
}

// overlapping draws up to so many rows for each side, of which a share is on both.
func overlapping(rng *rand.Rand, rows, most int, share float64) (sources, targets []int) {
	order := rng.Perm(rows)
	n := min(most, int(float64(rows)/(2-share)))
	common := int(share*float64(n) + rng.Float64())
	return order[:n], order[n-common : min(rows, 2*n-common)]
}

// rightLinks is a matching, with the features of its links and whether each is right.
type rightLinks struct {
	matching
	features []linkFeatures
	right    []bool
}

func newRightLinks(t *testing.T, sources, targets *Vectors, from, to []int) rightLinks {
	m, err := match(t.Context(), selectRows(t, sources, from), selectRows(t, targets, to), nil)
	testkit.OK(t, err)
	r := rightLinks{matching: m}
	r.features, err = m.features(t.Context())
	testkit.OK(t, err)
	for _, l := range m.links {
		r.right = append(r.right, from[m.a.copies[l.source][0]] == to[m.b.copies[l.target][0]])
	}
	return r
}

func TestCalibrateLinks(t *testing.T) {
	var all []rightLinks
	rng := rand.New(rand.NewPCG(1, 2))
	for _, l := range lessons(t) {
		sources, targets := l.vectors(t)
		for _, most := range []int{1, 1, 1, 2, 2, 3, 5, 10, 30, 100, math.MaxInt} {
			for _, share := range []float64{1, 0.8, 0.5, 0.2, 0.1, 0.05, 0.03, 0} {
				from, to := overlapping(rng, sources.Len(), most, share)
				all = append(all, newRightLinks(t, sources, targets, from, to))
			}
		}
		rows := upTo(sources.Len()) // In order, its halves are mostly on other subjects.
		all = append(all, newRightLinks(t, sources, targets, rows[:len(rows)/2], rows[len(rows)/2:]))
	}
	p := make([][]float64, len(all))
	for pass := range passes {
		var choices []choice
		none := make([]float64, len(linkFeatures{}))
		for k, r := range all {
			if pass > 0 {
				r.addExpectations(r.features, p[k])
			}
			for i, right := range r.right {
				choices = append(choices, choice{options: [][]float64{none, r.features[i][:]}, right: scalar.OneIf[int](right)})
			}
		}
		start := weightsOfPass(pass)
		weights := fitChoices(t, choices, start[:]...)
		fmt.Printf("%s,\n", literal(weights))
		for k, r := range all {
			p[k] = probabilities(r.features, linkFeatures(weights))
		}
	}
}

// damage returns target i with a fault, or as it is if it cannot have that one.
// Where tidy is set, the punctuation does not give the fault away.
func damage(rng *rand.Rand, sources, targets []string, i int, fault Fault, tidy bool) string {
	text, next := []rune(targets[i]), targets[(i+1)%len(targets)]
	body := []rune(strings.TrimRightFunc(targets[i], unicode.IsPunct))
	switch fault {
	case Unrelated:
		return next
	case CutShort:
		part := string(body[:int((0.3+0.4*rng.Float64())*float64(len(body)))])
		if tidy {
			return part + string(text[len(body):])
		}
		return part
	case Merged:
		if tidy {
			return string(body) + " " + next
		}
		return targets[i] + " " + next
	case NumbersDiffer:
		if at := slices.IndexFunc(text, func(r rune) bool { return r >= '1' && r <= '9' }); at >= 0 {
			text[at] = '1' + (text[at]-'0'+rng.Int32N(8))%9
		}
	case Untranslated:
		return sources[i]
	}
	return string(text)
}

func TestCalibrateFaults(t *testing.T) {
	var choices []choice
	rng := rand.New(rand.NewPCG(1, 3))
	for _, l := range lessons(t) {
		// The lexicon is that of a reference set, or of a file, large or tiny.
		reference, err := newRowBlock(t.Context(), l.reference[0], l.reference[1])
		testkit.OK(t, err)
		choices = append(choices, faultChoices(t, rng, l.test, reference, false)...)
		whole := [2][]string{slices.Concat(l.test[0], l.reference[0]), slices.Concat(l.test[1], l.reference[1])}
		for _, n := range []int{8, 40, 120, min(700, len(whole[0]))} {
			rows := [2][]string{whole[0][:n], whole[1][:n]}
			choices = append(choices, faultChoices(t, rng, rows, nil, false)...)
			if n == 120 {
				choices = append(choices, faultChoices(t, rng, rows, nil, true)...)
			}
		}
	}
	var start []float64
	for fault := range modelledFaults {
		for _, weights := range faultWeights {
			start = append(start, weights[fault])
		}
	}
	weights := fitChoices(t, choices, start...)
	for fault := range slices.Chunk(weights, len(rowFeatures{})) {
		fmt.Printf("%s,\n", literal(fault))
	}
}

// faultChoices damages a third of the rows, or shifts them all. The offsets take out how often it makes
// each fault, so that the weights give likelihood ratios.
func faultChoices(t *testing.T, rng *rand.Rand, texts [2][]string, reference *rowBlock, shifted bool) (choices []choice) {
	shares := []float64{0.6, 0.1, 0.1, 0.1, 0.1}
	if shifted {
		shares = []float64{0.1, 0.85, 0.02, 0.02, 0.04} // as the block would estimate them
	}
	faults, damaged := make([]Fault, len(texts[0])), slices.Clone(texts[1])
	for i := range faults {
		fault := Fault(max(0, rng.IntN(10)-5))
		if shifted {
			fault = Unrelated
		}
		if damaged[i] = damage(rng, texts[0], texts[1], i, fault, rng.IntN(2) == 0); damaged[i] != texts[1][i] {
			faults[i] = fault
		}
	}
	shares[NumbersDiffer] /= 4 // About so many texts have a number.
	b, err := newRowBlock(t.Context(), texts[0], damaged)
	testkit.OK(t, err)
	all := upTo(len(faults))
	if reference == nil {
		testkit.OK(t, b.weighInFolds(t.Context(), slices.DeleteFunc(all, func(i int) bool { return faults[i] != NoFault && i%3 > 0 && !shifted })))
	} else {
		lex, err := lexicon.Train(t.Context(), reference.sources.tokens, reference.targets.tokens)
		testkit.OK(t, err)
		testkit.OK(t, b.weigh(t.Context(), lex, all))
	}
	for i, features := range b.features() {
		c := choice{right: int(faults[i])}
		for k, share := range shares {
			option := make([]float64, modelledFaults*len(features))
			if k > 0 {
				copy(option[(k-1)*len(features):], features[:])
			}
			c.options, c.offsets = append(c.options, option), append(c.offsets, math.Log(share))
		}
		choices = append(choices, c)
	}
	return choices
}
