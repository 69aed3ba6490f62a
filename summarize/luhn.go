package summarize

func (w *workspace) luhn(d *Document) []float64 {
	const maxGap = 4
	scores := w.floats.take(d.Len())
	for i := range w.steps(d.Len()) {
		var start, last, significant int
		for at, t := range d.tokensOf(i) {
			if d.terms[t].stop || d.terms[t].count == 1 {
				continue
			}
			if significant == 0 || at-last-1 > maxGap {
				scores[i] = max(scores[i], density(significant, start, last))
				start, significant = at, 0
			}
			last = at
			significant++
		}
		scores[i] = max(scores[i], density(significant, start, last))
	}
	return scores
}

// density rates a run of tokens, from first to last, that has some significant ones.
func density(significant, first, last int) float64 {
	return float64(significant) * float64(significant) / float64(last-first+1)
}
