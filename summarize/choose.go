package summarize

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/topk"
)

// summarize rates the sentences of d and chooses among them.
func (w *workspace) summarize(d *Document, opts *Options) (Summary, error) {
	if d.words == 0 {
		return Summary{Language: d.Language()}, w.err()
	}
	r, err := w.rate(d, opts)
	if err != nil {
		return Summary{}, err
	}
	if opts.Query != "" {
		r = w.focus(d, r, opts.Query)
	}
	choices := w.choose(d, r, opts, opts.Truncate)
	if len(choices) == 0 {
		choices = w.choose(d, r, opts, true)
	}
	if err := w.err(); err != nil {
		return Summary{}, err
	}
	slices.SortFunc(choices, func(a, b Choice) int { return cmp.Or(a.Source-b.Source, a.Index-b.Index) })
	summary := Summary{Sentences: choices, Language: d.Language()}
	for i, c := range choices {
		choices[i].Text = strings.Clone(c.Text) // A summary must not keep its whole text in memory.
		summary.Words += CountWords(c.Text)
	}
	return summary, nil
}

// choose is the selection step of every scorer: it takes the best sentence
// that the budget has room for, again and again. Since values only fall, it
// rates a sentence afresh only when that reaches the head of the queue.
func (w *workspace) choose(d *Document, r rating, opts *Options, truncate bool) []Choice {
	room := opts.budget(d)
	waiting := topk.Queue(w.items.take(d.Len())[:0])
	for i := range w.steps(d.Len()) {
		if words := int(d.placements[i].words); words > 0 && (truncate || words <= room.words) {
			waiting = append(waiting, topk.Item{Index: i, Score: r.value(i, room.words)})
		}
	}
	waiting.Init()
	var choices []Choice
	passedOver := false
	taken := w.ints.take(d.Len()) // 1 for the original of each sentence chosen
	for len(waiting) > 0 && room.sentences > 0 && room.words > 0 && w.err() == nil {
		best := &waiting[0]
		l := &d.placements[best.Index]
		fits := int(l.words) <= room.words
		if !fits && !truncate || taken[l.original] > 0 && !opts.KeepRepeats {
			passedOver = passedOver || !fits && !truncate
			waiting.Pop()
			continue
		}
		if value := r.value(best.Index, room.words); value < best.Score {
			waiting.Lower(value)
			continue
		}
		if passedOver && len(choices) > 0 && r.isFiller(best.Index, best.Score, choices[len(choices)-1].Score) {
			waiting.Pop()
			continue
		}
		choice := Choice{Sentence: d.sentences[best.Index], Index: best.Index, Rank: len(choices), Score: best.Score}
		if !fits {
			choice.truncate(room.words)
		}
		choices, taken[l.original] = append(choices, choice), 1
		room = budget{room.sentences - 1, room.words - int(l.words)}
		r.take(best.Index)
		waiting.Pop()
	}
	return choices
}

func (c *Choice) truncate(words int) {
	_, next := firstWords(c.Text, words)
	c.Text = strings.TrimRightFunc(c.Text[:next], unicode.IsSpace)
	c.End, c.Truncated = c.Start+len(c.Text), true
}
