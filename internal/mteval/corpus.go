// Package mteval scores translations against references by chrF and BLEU, as
// sacreBLEU 2.6 does by default.
//
// Both are functions of counts that add up over segments. [Corpus.Count] finds
// those once, and the score of the corpus or of a resample comes from their sum.
package mteval

import (
	"context"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/resample"
)

// Corpus is translations of the same segments, in valid UTF-8. There is at least
// one reference, system and segment.
type Corpus struct {
	References, Systems [][]string
	WordGrams           bool // chrF is chrF++
	Tokenizer           Tokenizer
}

// Counts has a row for each segment. For each system in turn, it holds the
// counts of BLEU and then those of chrF.
type Counts struct {
	rows  linalg.Dense
	width int // of one system
}

// Count compares each system with the references, and reports the segments done.
func (c *Corpus) Count(ctx context.Context, progress *parallel.Progress) (*Counts, error) {
	segments, width := len(c.References[0]), bleuCounts+countsPerOrder*characterOrders
	if c.WordGrams {
		width += countsPerOrder * wordOrders
	}
	bytes := 8 * float64(segments) * float64(width) * float64(len(c.Systems))
	if err := memory.Charge(ctx, bytes, "the counts of %d segments", segments); err != nil {
		return nil, err
	}
	counts := &Counts{linalg.NewDense(segments, width*len(c.Systems)), width}

	ctx, scratch := memory.Open(ctx)
	defer scratch.Close()
	ctx, err := parallel.LimitScratch(ctx, c.scratchBytes(), "the longest segment")
	if err != nil {
		return nil, err
	}
	const blockSize, blocksPerWorker = 64, 16 // A few long segments must still spread over the workers.
	size := min(blockSize, 1+segments/(blocksPerWorker*parallel.Workers(ctx, segments)))
	newReader := func() *reader { return &reader{Corpus: c, references: make([]segment, len(c.References))} }
	return counts, parallel.BlocksWith(ctx, segments, size, newReader, func(r *reader, lo, hi int) error {
		for i := lo; i < hi; i++ {
			if err := r.count(ctx, counts.rows.Row(i), i); err != nil {
				return err
			}
		}
		progress.Add(hi - lo)
		return nil
	})
}

// scratchBytes returns what a reader takes for the longest segment, in which it
// holds all the references and compares one at a time with one system.
func (c *Corpus) scratchBytes() float64 {
	const termBytes = 8 // for each byte of text: its character, and its share of the words
	most := 0.0
	for i := range c.References[0] {
		all, reference, candidate := 0.0, 0.0, 0.0
		for _, segments := range c.References {
			all, reference = all+float64(len(segments[i])), max(reference, float64(len(segments[i])))
		}
		for _, segments := range c.Systems {
			candidate = max(candidate, float64(len(segments[i])))
		}
		most = max(most, termBytes*(all+candidate)+ngram.BytesPerPlace*(reference+candidate))
	}
	return most
}

// Segments returns the number of segments.
func (c *Counts) Segments() int { return c.rows.Rows }

func (c *Counts) systems() int { return c.rows.Cols / c.width }

// score takes the sum of some rows.
func (c *Counts) score(sum []float64, system int) (chrF, bleu float64) {
	own := sum[system*c.width:][:c.width]
	return chrFOf(own[bleuCounts:]), bleuOf(own[:bleuCounts])
}

// Scores returns each system's scores on the whole corpus.
func (c *Counts) Scores() (chrF, bleu []float64) {
	sum := make([]float64, c.rows.Cols)
	for i := range c.rows.Rows {
		linalg.Axpy(1, c.rows.Row(i), sum)
	}
	chrF, bleu = make([]float64, c.systems()), make([]float64, c.systems())
	for s := range chrF {
		chrF[s], bleu[s] = c.score(sum, s)
	}
	return chrF, bleu
}

// Resample returns the scores on n random corpora, with a row for each system.
//
// The sums of a block of resamples are a matrix product: how often each segment
// was picked, times its counts. All are whole numbers, so it is exact.
func (c *Counts) Resample(ctx context.Context, n int, draws resample.Draws,
	progress *parallel.Progress) (chrF, bleu linalg.Dense, err error) {
	if err := memory.Charge(ctx, 2*8*float64(n)*float64(c.systems()), "%d resamples", n); err != nil {
		return chrF, bleu, err
	}
	chrF, bleu = linalg.NewDense(c.systems(), n), linalg.NewDense(c.systems(), n)
	const blockSize = 24 // enough to repay reading the counts, and no larger than they are
	ctx, err = parallel.LimitScratch(ctx, 8*blockSize*float64(c.rows.Rows+c.rows.Cols), "a block of resamples")
	if err != nil {
		return chrF, bleu, err
	}
	type block struct {
		picks       []int
		times, sums linalg.Dense
	}
	newBlock := func() block {
		picks := make([]int, min(c.rows.Rows, resample.Chunk))
		return block{picks, linalg.NewDense(blockSize, c.rows.Rows), linalg.NewDense(blockSize, c.rows.Cols)}
	}
	return chrF, bleu, parallel.BlocksWith(ctx, n, blockSize, newBlock, func(b block, lo, hi int) error {
		for i := lo; i < hi; i++ {
			if err := countPicks(ctx, b.times.Row(i-lo), draws, i, b.picks); err != nil {
				return err
			}
		}
		if err := linalg.Mul(parallel.Limit(ctx, 1), b.sums, b.times, c.rows); err != nil {
			return err
		}
		for s := range c.systems() {
			for i := lo; i < hi; i++ {
				chrF.Row(s)[i], bleu.Row(s)[i] = c.score(b.sums.Row(i-lo), s)
			}
		}
		progress.Add(hi - lo)
		return nil
	})
}

// countPicks sets times to how often resample i picks each segment.
func countPicks(ctx context.Context, times []float64, draws resample.Draws, i int, buffer []int) error {
	clear(times)
	return draws.Each(ctx, i, len(times), buffer, func(picks []int) {
		for _, segment := range picks {
			times[segment]++
		}
	})
}
