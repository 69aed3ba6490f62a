package summarize

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/topk"
)

// summarize rates the sentences of d and chooses among them.
func (w *workspace) summarize(d *Document, opts *Options) (Summary, error) {
	if d.words == 0 {
		return Summary{Sentences: []Choice{}, Language: d.Language()}, w.err()
	}
	rating, err := w.rate(d, opts)
	if err != nil {
		return Summary{}, err
	}
	s := selection{w: w, d: d, opts: opts, rating: rating, room: opts.budget(d)}
	s.taken, s.costs = w.ints.take(d.Len()), w.ints.take(d.Len())
	if relevance := w.relevance(d, opts.Query); relevance != nil {
		s.rating, s.bringsContext = w.focus(d, rating, relevance), true
		s.summary.MatchesQuery = true
	}
	s.choose()
	if err := w.err(); err != nil {
		return Summary{}, err
	}
	if len(s.summary.Sentences) == 0 {
		return Summary{}, fmt.Errorf("Options.MaxCost is %d, which is too little for one word", opts.MaxCost)
	}
	slices.SortFunc(s.summary.Sentences, func(a, b Choice) int { return cmp.Or(a.Source-b.Source, a.Index-b.Index) })
	s.summary.Language = d.Language()
	return s.summary, nil
}

// selection is the one step that follows every scorer. It takes the best
// sentence that the budget has room for, again and again. Since values only
// fall, it rates a sentence afresh only when that reaches the head of the queue
// (the lazy greedy algorithm of Minoux 1978).
type selection struct {
	w      *workspace
	d      *Document
	opts   *Options
	rating Rating
	// bringsContext has a sentence that points back bring the one before.
	bringsContext bool

	room    budget
	taken   []int32 // for each sentence, takenItself and takenAsOriginal
	costs   []int32 // for each whole sentence, 1 + its cost once that is known
	summary Summary // in order of rank
}

const takenItself, takenAsOriginal = 1, 2

func (s *selection) choose() {
	waiting := topk.Queue(s.w.items.take(s.d.Len())[:0])
	for i := range s.w.steps(s.d.Len()) {
		if s.d.placements[i].words > 0 {
			waiting = append(waiting, topk.Item{Index: i, Score: s.rating.Value(i, s.room.words)})
		}
	}
	if s.w.err() != nil {
		return
	}
	worst := slices.MaxFunc(waiting, topk.Compare).Score
	waiting.Init()
	var tooLong []topk.Item // best first
	var latest float64      // the value of the last choice
	for len(waiting) > 0 && s.room.sentences > 0 && s.room.words > 0 && s.room.cost > 0 && s.w.err() == nil {
		best := waiting[0]
		if s.isRepeat(best.Index) {
			waiting.Pop()
			continue
		}
		if !s.opts.Truncate && !s.fits(s.whole(best)) {
			tooLong = append(tooLong, best)
			waiting.Pop()
			continue
		}
		if value := s.rating.Value(best.Index, s.room.words); value < best.Score {
			waiting.Lower(value)
			continue
		}
		waiting.Pop()
		isFirst, isSubstitute := len(s.summary.Sentences) == 0, len(tooLong) > 0
		switch {
		case isSubstitute && isFirst && s.isFarBelow(best, tooLong[0], worst) && s.takeCut(tooLong[0]):
			return
		case isSubstitute && !isFirst && s.rating.IsFiller(best.Index, best.Score, latest):
		case !s.opts.Truncate || s.fits(s.whole(best)):
			s.take(s.whole(best))
			s.bringContext(best.Index)
			latest = best.Score
		case s.takeCut(best):
			return
		}
	}
	for i := 0; i < len(tooLong) && len(s.summary.Sentences) == 0 && s.w.err() == nil; i++ {
		s.takeCut(tooLong[i])
	}
}

// isFarBelow reports whether the start of the best sentence says more than all
// of a shorter one, which is so if that is nearer in value to the worst.
func (s *selection) isFarBelow(shorter, best topk.Item, worst float64) bool {
	return shorter.Score < best.Score/2+worst/2 || s.rating.IsFiller(shorter.Index, shorter.Score, best.Score)
}

func (s *selection) isRepeat(i int) bool {
	saysTheSame := s.taken[s.d.placements[i].original]&takenAsOriginal != 0
	return s.taken[i]&takenItself != 0 || saysTheSame && !s.opts.KeepRepeats
}

// candidate is a sentence or its start, and its number of words.
type candidate struct {
	Choice
	words int
}

func (s *selection) whole(item topk.Item) candidate {
	choice := Choice{Sentence: s.d.sentences[item.Index], Index: item.Index, Score: item.Score}
	return candidate{choice, int(s.d.placements[item.Index].words)}
}

func (c candidate) cut(words int) candidate {
	_, next := firstWords(c.Text, words)
	c.Sentence = c.Sentence.cut(len(strings.TrimRightFunc(c.Text[:next], unicode.IsSpace)))
	c.Truncated, c.words = true, words
	return c
}

func (s *selection) fits(c candidate) bool {
	return c.words <= s.room.words && (s.opts.MaxCost == 0 || s.cost(c) <= s.room.cost)
}

// cost asks about each whole sentence once, since a tokenizer may be slow.
func (s *selection) cost(c candidate) int {
	if known := s.costs[c.Index]; known > 0 && !c.Truncated {
		return int(known) - 1
	}
	cost := s.opts.cost(c.Choice)
	if cost < 0 {
		s.w.fail(fmt.Errorf("Options.Cost gave %d for sentence %d, want 0 or more", cost, c.Index))
	}
	if !c.Truncated && cost < math.MaxInt32 {
		s.costs[c.Index] = int32(cost) + 1
	}
	return cost
}

// takeCut takes as much of a sentence as fits, and reports whether any did.
func (s *selection) takeCut(item topk.Item) bool {
	c := s.whole(item)
	words := min(c.words-1, s.room.words)
	if s.opts.MaxCost > 0 {
		words = sort.Search(words, func(n int) bool { return !s.fits(c.cut(n + 1)) })
	}
	if words > 0 {
		s.take(c.cut(words))
	}
	return words > 0
}

func (s *selection) take(c candidate) {
	cost := s.cost(c)
	// A summary must not keep its whole text in memory.
	c.Text, c.Speaker, c.Rank = strings.Clone(c.Text), strings.Clone(c.Speaker), len(s.summary.Sentences)
	s.summary.Sentences = append(s.summary.Sentences, c.Choice)
	s.summary.Words += c.words
	s.summary.Cost += cost
	s.room = budget{s.room.sentences - 1, s.room.words - c.words, s.room.cost - cost}
	s.taken[c.Index] |= takenItself
	s.taken[s.d.placements[c.Index].original] |= takenAsOriginal
	s.rating.Take(c.Index)
}

// bringContext takes the sentence that i leans on, if there is room.
func (s *selection) bringContext(i int) {
	if !s.bringsContext || s.room.sentences == 0 || !s.d.pointsBack(i) {
		return
	}
	previous := s.d.previous(i)
	c := s.whole(topk.Item{Index: previous, Score: s.rating.Value(previous, s.d.words)})
	if c.words > 0 && !s.isRepeat(previous) && s.fits(c) {
		s.take(c)
	}
}
