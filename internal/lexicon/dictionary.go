package lexicon

import (
	"context"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
)

// Dictionary gives each source token at most one partner among the target tokens.
// It is for finding likely translations among many sentences at little cost.
type Dictionary struct {
	// Partners has a row for each source sentence, with the partners of its tokens,
	// in no order, and the chance that each is in its translation.
	Partners csr.Matrix
	// Occurrences has a row for each word, with the targets that have it, and the
	// share of targets that do: of those nearby, or of all if that is more.
	Occurrences csr.Matrix
}

// Dictionary returns the surest links: those of tokens that stay as they are,
// and those that were seen too often to come from one wrong pair.
func (b *Bitext) Dictionary(ctx context.Context) (Dictionary, error) {
	x, y := b.sides[0].texts, b.sides[1].texts
	if err := memory.Charge(ctx, csr.CellBytes*float64(len(x.tokens)+len(y.tokens)), "an index of words"); err != nil {
		return Dictionary{}, err
	}
	n := b.words.Len()
	targets, inSources := y.occurrences(identity(n), n), make([]int, n)
	x.eachDistinct(func(_ int, e uint32) { inSources[e]++ })
	partners, chances := b.partners(inSources, targets)
	rows, cells := csr.Matrix{Rows: x.Len(), Cols: n, Ptr: make([]int, x.Len()+1)}, 0
	for e, chance := range chances {
		cells += inSources[e] * scalar.OneIf[int](chance > 0)
	}
	rows.Idx, rows.Val = make([]int, 0, cells), make([]float64, 0, cells)
	x.eachDistinct(func(i int, e uint32) {
		if chances[e] > 0 {
			rows.Idx, rows.Val = append(rows.Idx, partners[e]), append(rows.Val, chances[e])
			rows.Ptr[i+1]++
		}
	})
	csr.Accumulate(rows.Ptr)
	setShares(targets)
	return Dictionary{rows, targets}, ctx.Err()
}

// partners returns that of each word and its chance, or 0, given how many sources
// have each word, and which targets do.
func (b *Bitext) partners(inSources []int, targets csr.Matrix) (partners []int, chances []float64) {
	const leastCount, leastChance, mostChance, stayingChance = 1.5, 0.2, 0.9, 0.4
	n, tables := b.words.Len(), [...]csr.Matrix{b.prior, b.learnt}
	partners, chances = make([]int, n), make([]float64, n)
	counts := make([]float64, n)
	for e := range n {
		if b.stays[e] > 0 {
			inTargets := targets.Ptr[e+1] - targets.Ptr[e]
			partners[e], chances[e] = e, stayingChance*min(1, float64(inTargets)/float64(inSources[e]))
		}
		for _, links := range tables {
			idx, val := links.Row(e)
			for k, f := range idx {
				counts[f] += val[k]
			}
		}
		for _, links := range tables {
			idx, _ := links.Row(e)
			for _, f := range idx {
				chance := counts[f] / (b.sides[0].all[e].count + selfCount + unknownCount)
				if counts[f] >= leastCount && chance > max(leastChance, chances[e]) {
					partners[e], chances[e] = f, min(chance, mostChance)
				}
				counts[f] = 0
			}
		}
	}
	return partners, chances
}

func setShares(occurrences csr.Matrix) {
	for w := range occurrences.Rows {
		texts, shares := occurrences.Row(w)
		var nearby Span
		for k, i := range texts {
			for nearby.End < len(texts) && texts[nearby.End] <= i+topicReach {
				nearby.End++
			}
			for texts[nearby.Start] < i-topicReach {
				nearby.Start++
			}
			shares[k] = max(float64(len(texts))/float64(occurrences.Cols), float64(nearby.Len()-1)/(2*topicReach))
		}
	}
}
