package summarize

import "math"

// These were tuned on the training texts, where the optimum is broad.
const (
	// A bigram is worth more than a unigram, but less so if it is only predicted.
	// Version 1 models did not make that difference.
	knownBigramWorth, predictedBigramWorth = 3, 1.5
	// A sentence's gain is divided by a power of its length: nearly 1 where words
	// are scarce, and less where only sentences are counted.
	powerForWords, powerForSentences = 0.9, 0.7
	// padding is added to that length in a summary of whole sentences. It costs no
	// accuracy, and keeps out short sentences that say little.
	padding = 3
	// fillerShare is how much of the previous choice's value a sentence needs if
	// it is only next because better ones are too long.
	fillerShare = 0.4
)

// coverage rates a sentence by how many n-grams of a reference summary it can
// be expected to add, for its length.
type coverage struct {
	d     *Document
	grams *ngrams
	// expected is, for each n-gram, the chance that a reference holds it more
	// often than the summary so far does, or from 1 up how many times more. A use
	// takes 1 off, or failing that keeps the share kept.
	expected, kept []float64
	// Unless the references are known, a gain is weighted by how well its sentence
	// stands alone, and by how little of it has been said: said is 1 for each
	// bigram of the summary.
	weights    []float64
	bestWeight float64
	said       []int32
	// The gain is divided by (tokens + padding)^power.
	padding     int32
	power       float64
	bigramWorth float64
	// saved holds what cover overwrote: a unigram's and a bigram's for each token.
	saved []float64
}

func (w *workspace) newCoverage(d *Document, opts *Options) *coverage {
	longest := int32(0)
	for i := range d.placements {
		longest = max(longest, d.placements[i].to-d.placements[i].from)
	}
	grams := w.ngrams(d)
	c := &coverage{
		d: d, grams: grams, expected: w.floats.take(grams.len()), kept: w.floats.take(grams.len()),
		power: powerForWords, bigramWorth: knownBigramWorth, saved: w.floats.take(2 * int(longest)),
	}
	if opts.Words == 0 && opts.MaxCost == 0 {
		c.power = powerForSentences
	}
	if !opts.Truncate {
		c.padding = padding
	}
	return c
}

// expect sets the chance that a reference holds n-gram k, and the chance that it
// then holds it once more.
func (c *coverage) expect(k int, chance, again float64) {
	const almostSure = 0.999
	c.expected[k], c.kept[k] = min(chance, almostSure), again
}

func (c *coverage) Value(i, words int) float64 {
	l := &c.d.placements[i]
	from, to := int(l.from), int(l.to)
	if words < int(l.words) {
		to = from + int(int64(to-from)*int64(words)/int64(l.words))
	}
	if to <= from {
		return 0
	}
	gain := c.cover(from, to)
	for at := to - 1; at >= from; at-- {
		c.expected[c.d.tokens[at]] = c.saved[2*(at-from)]
		if at < to-1 {
			c.expected[c.grams.pairs[at]] = c.saved[2*(at-from)+1]
		}
	}
	if c.weights != nil {
		gain *= c.weights[i] * c.freshness(c.grams.pairs[from:to-1])
	}
	return round(gain * math.Exp(-c.power*logarithms().of(int32(to-from)+c.padding)))
}

// freshness is 1 while at least half of some bigrams are new to the summary,
// and falls to 0 with the last of them. A reader minds a paraphrase more than
// ROUGE does.
func (c *coverage) freshness(pairs []int32) float64 {
	fresh := int32(len(pairs))
	for _, pair := range pairs {
		fresh -= c.said[pair]
	}
	return min(1, float64(2*fresh+1)/float64(len(pairs)+1))
}

func (c *coverage) Take(i int) {
	from, to := int(c.d.placements[i].from), int(c.d.placements[i].to)
	c.cover(from, to)
	for at := from; at < to-1 && c.said != nil; at++ {
		c.said[c.grams.pairs[at]] = 1
	}
}

func (c *coverage) IsFiller(i int, value, better float64) bool {
	return c.weights != nil && (value < fillerShare*better || c.weights[i] <= fragmentDiscount*c.bestWeight)
}

// cover uses the n-grams of a run of tokens and returns their worth.
func (c *coverage) cover(from, to int) float64 {
	var unigrams, bigrams float64
	for at := from; at < to; at++ {
		unigrams += c.use(c.d.tokens[at], 2*(at-from))
		if at < to-1 {
			bigrams += c.use(c.grams.pairs[at], 2*(at-from)+1)
		}
	}
	return unigrams + c.bigramWorth*bigrams
}

func (c *coverage) use(gram int32, slot int) float64 {
	const negligible = 1e-12 // Smaller numbers would end up as slow subnormal ones.
	expected := c.expected[gram]
	c.saved[slot] = expected
	if expected >= 1 {
		c.expected[gram] = expected - 1
		return 1
	}
	if expected > negligible {
		c.expected[gram] = expected * c.kept[gram]
	}
	return expected
}
