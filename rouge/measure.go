package rouge

import "github.com/lexspace/lexspace/internal/memory"

// score measures the candidate against the references, into values.
func (w *workspace) score(values []Score) Scores {
	w.sizeTables()
	w.overlaps = memory.Zeroed(w.overlaps, len(w.references))
	for i, m := range w.opts.Metrics {
		c, score := w.combine(m), &values[i]
		score.Metric, score.Hits, score.CandidateSize, score.ReferenceSize = m, c.hits, c.candidate, c.reference
		score.Precision, score.Recall, score.F = w.derive(m, c)
	}
	dropped := w.candidate.dropped
	for r := range w.references {
		dropped += w.references[r].dropped
	}
	return Scores{values, dropped}
}

// combine counts a metric over all the references.
func (w *workspace) combine(m Metric) (total counts) {
	pool := w.opts.Combine == Pooled || len(w.references) == 1
	best := -1.0
	for r := 0; r < len(w.references) && !w.interrupted(len(w.candidate.tokens)); r++ {
		c := w.count(m, r)
		if pool {
			total.add(c)
		} else if merit := w.merit(m, c); merit > best {
			total, best = c, merit
		}
	}
	return total
}

// merit is what the best reference has most of.
func (s *Scorer) merit(m Metric, c counts) float64 {
	if s.opts.Combine == BestRecall && s.opts.Mode == Perl {
		return perlMerit(m, c)
	}
	_, recall, f := s.derive(m, c)
	if s.opts.Combine == BestRecall {
		return recall
	}
	return f
}

// count counts a metric against reference r.
func (w *workspace) count(m Metric, r int) counts {
	candidate, reference := &w.candidate, &w.references[r]
	a, b := candidate.tokens, reference.tokens
	switch {
	case m.kind == kindN:
		n := int(m.n)
		return countsOf(w.sharedGrams(r, n), max(0, len(a)-n+1), max(0, len(b)-n+1))
	case m.kind == kindS, m.kind == kindSU:
		return w.skipBigrams(a, b, m)
	case m.kind == kindW && w.opts.Mode == Perl:
		return w.perlWeighted(candidate, reference, m.weight)
	case m.kind == kindW:
		return w.weighted(a, b, m.weight)
	case w.bySentence(m) && (candidate.split() || reference.split()):
		return w.unionSubsequence(candidate, reference)
	}
	return countsOf(w.subsequence(r), len(a), len(b))
}
