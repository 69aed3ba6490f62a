package rouge

import (
	"math"

	"github.com/lexspace/lexspace/internal/memory"
)

// cell is an entry in the table of weighted common subsequences: the score so
// far, and the length of the run of matches that ends here.
type cell struct {
	score float64
	run   int
}

// runWeights holds f(k) = k^weight for the lengths of run met so far.
type runWeights struct {
	weight float64
	table  []float64
}

func (f *runWeights) use(weight float64) {
	if f.weight != weight {
		f.weight, f.table = weight, f.table[:0]
	}
}

func (f *runWeights) of(k int) float64 {
	const maxGrowth = 64 // The weight of a whole text is not worth a table that long.
	if k > len(f.table)+maxGrowth {
		return power(float64(k), f.weight)
	}
	for k >= len(f.table) {
		f.table = append(f.table, power(float64(len(f.table)), f.weight))
	}
	return f.table[k]
}

// weighted counts ROUGE-W as Lin (2004) defines it.
func (w *workspace) weighted(a, b []uint32, weight float64) counts {
	f := &w.weights
	f.use(weight)
	c := counts{candidate: f.of(len(a)), reference: f.of(len(b))}
	a, b = shorterFirst(a, b)
	w.row = memory.Zeroed(w.row, len(a)+1)
	for i := 0; i < len(b) && !w.interrupted(len(a)); i++ {
		w.nextRow(w.row, a, b[i])
	}
	// Rounding must not carry a ratio past 1.
	c.hits = min(w.row[len(a)].score, c.candidate, c.reference)
	return c
}

// nextRow moves a row of the table on by one word. Cell j is for tokens[:j].
func (w *workspace) nextRow(row []cell, tokens []uint32, word uint32) {
	row = row[1:][:len(tokens)]
	var diagonal cell
	for j, left := 0, 0.0; ; j++ {
		j, diagonal = passMismatches(row, tokens, word, j, left, diagonal)
		if j == len(tokens) {
			return
		}
		left = w.lengthen(diagonal)
		row[j], diagonal = cell{left, diagonal.run + 1}, row[j]
	}
}

// passMismatches fills the row from j up to the next token that equals the word,
// and returns that place with the old value of the cell before it. As a loop of
// its own, with no call in it, it makes ROUGE-W four times as fast.
func passMismatches(row []cell, tokens []uint32, word uint32, j int, left float64, old cell) (int, cell) {
	// Scores are not negative, so their bits are in the same order, and comparing
	// those needs no branch.
	best := math.Float64bits(left)
	for row = row[:len(tokens)]; uint(j) < uint(len(tokens)) && tokens[j] != word; j++ {
		old = row[j]
		best = max(best, math.Float64bits(old.score))
		row[j] = cell{score: math.Float64frombits(best)}
	}
	return j, old
}

// lengthen returns the score of a cell whose run gains a word.
func (w *workspace) lengthen(c cell) float64 {
	before, after := w.weights.of(c.run), w.weights.of(c.run+1)
	if w.opts.Mode == Perl {
		return c.score + after - before // The script's rounding settles ties.
	}
	return c.score - before + after // Identical texts score exactly 1.
}

// markWeighted sets a bit of w.marks for each word of a reference sentence that
// is on its weighted common subsequence with a candidate sentence. It walks back
// as markSubsequences does.
func (w *workspace) markWeighted(reference, candidate []uint32) {
	// Rows run along the shorter sentence, to keep them small.
	down, across := reference, candidate
	turned := len(candidate) > len(reference)
	if turned {
		down, across = across, down
	}
	j := len(across)
	advance := func(i int, row []cell) {
		if !w.interrupted(j) {
			w.nextRow(row, across[:j], down[i])
		}
	}
	w.rows = rewind(w.rows, len(down), len(across)+1, advance, func(i int, above []cell) bool {
		w.row = append(w.row[:0], above[:j+1]...)
		advance(i, w.row)
		for ; j > 0; j-- {
			if down[i] == across[j-1] {
				j--
				place := i
				if turned {
					place = j
				}
				w.marks[place/stripSize] |= 1 << (place % stripSize)
				break
			}
			if up, left := above[j].score, w.row[j-1].score; up > left || up == left && !turned {
				break
			}
		}
		return j > 0 && w.err == nil
	})
}
