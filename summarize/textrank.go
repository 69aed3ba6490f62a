package summarize

import "cmp"

// textRank's edges depend on the lengths of both sentences. So within a term
// it pools the sentences of each length, and pairs the lengths, which are few.
func (w *workspace) textRank(d *Document) []float64 {
	classOf, closeness := w.lengthClasses(d)
	l := w.links(d, d.counts.Val)

	// The pools of term t are classes[starts[t]:starts[t+1]], and link k
	// belongs to the one numbered poolOf[k] among them.
	starts := w.ints.take(l.len() + 1)
	classes, poolOf := w.ints.take(len(l.sentences))[:0], w.ints.take(len(l.sentences))
	latest := w.ints.take(len(closeness)) // for each class, 1 + the place of its latest pool
	for t := range w.steps(l.len()) {
		for k := l.starts[t]; k < l.starts[t+1]; k++ {
			class := classOf[l.sentences[k]]
			if latest[class] <= starts[t] {
				classes = append(classes, class)
				latest[class] = int32(len(classes))
			}
			poolOf[k] = latest[class] - 1 - starts[t]
		}
		starts[t+1] = int32(len(classes))
	}

	given, received := w.floats.take(len(closeness)), w.floats.take(len(closeness))
	return w.pageRank(d.Len(), func(y, x []float64) {
		clear(y)
		for t := range w.steps(l.len()) {
			sentences, counts := l.term(t)
			pools, poolOf := classes[starts[t]:starts[t+1]], poolOf[l.starts[t]:]
			for k, i := range sentences {
				given[poolOf[k]] += counts[k] * x[i]
			}
			for p, class := range pools {
				var sum float64
				for q, other := range pools {
					sum += closeness[class][other] * given[q]
				}
				received[p] = sum
			}
			for k, i := range sentences {
				y[i] += counts[k] * (received[poolOf[k]] - closeness[classOf[i]][classOf[i]]*counts[k]*x[i])
			}
			clear(given[:len(pools)])
		}
	})
}

// lengthClasses numbers the distinct lengths of the sentences. The closeness
// of two is 1 over the sum of their logarithms, or 1 if that is 0. Since c
// classes take c²/2 terms to make, the table is no larger than the text.
func (w *workspace) lengthClasses(d *Document) (classOf []int32, closeness [][]float64) {
	longest := int32(0)
	for _, l := range d.placements {
		longest = max(longest, l.length)
	}
	numbers, classOf := w.ints.take(int(longest)+1), w.ints.take(d.Len())
	logs, ln := w.floats.take(d.Len())[:0], logarithms()
	for i, l := range d.placements {
		if numbers[l.length] == 0 {
			logs = append(logs, ln.of(l.length))
			numbers[l.length] = int32(len(logs))
		}
		classOf[i] = numbers[l.length] - 1
	}
	closeness = make([][]float64, len(logs))
	for a := range closeness {
		closeness[a] = w.floats.take(len(logs))
		for b := range closeness[a] {
			closeness[a][b] = 1 / cmp.Or(logs[a]+logs[b], 1)
		}
	}
	return classOf, closeness
}
