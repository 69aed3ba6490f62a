package rouge

import "math"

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
	if k > len(f.table)+stripSize {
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
	if len(a) > len(b) {
		a, b = b, a
	}
	w.row = zeroed(w.row, len(a)+1)
	for i := 0; i < len(b) && !w.interrupted(len(a)); i++ {
		w.nextRow(w.row, a, b[i])
	}
	// Rounding must not carry a ratio past 1.
	c.hits = min(w.row[len(a)].score, c.candidate, c.reference)
	return c
}

// nextRow moves a row of the table on by one word. Cell j is for tokens[:j].
func (w *workspace) nextRow(row []cell, tokens []uint32, word uint32) {
	var diagonal cell
	left := 0.0
	row = row[1:][:len(tokens)]
	for j, term := range tokens {
		above, run := row[j], 0
		if term == word {
			left, run = w.lengthen(diagonal), diagonal.run+1
		} else {
			left = larger(left, above.score)
		}
		row[j], diagonal = cell{left, run}, above
	}
}

// lengthen returns the score of a cell whose run gains a word.
func (w *workspace) lengthen(c cell) float64 {
	before, after := w.weights.of(c.run), w.weights.of(c.run+1)
	if w.opts.Mode == Perl {
		return c.score + after - before // The script's rounding settles ties.
	}
	return c.score - before + after // Identical texts score exactly 1.
}

// larger is max for numbers that are not negative, whose bits are in the same
// order. It needs no branch and no test for NaN.
func larger(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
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
