package vsm

import (
	"context"
	"strings"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/store"
)

// stemWords holds a word of the texts for each term of a vocabulary, or nothing if
// the terms are not stems. A word that is its own stem is left empty.
type stemWords struct {
	text   string
	starts []int // by column, and then the end
}

// findStemWords chooses for each stem the word that gave it most often, and of
// equals the first by its bytes.
func findStemWords(ctx context.Context, c *Counts, t *wordTerms, columns []int32, v *Vocabulary) (stemWords, error) {
	if c.analyzer.steps.Stem == nil || c.analyzer.steps.Verbatim() {
		return stemWords{}, nil
	}
	bytes := intBytes*float64(c.words.Len()+2*v.Len()) + float64(c.words.Size())
	if err := memory.Charge(ctx, bytes, "the words of %d stems", v.Len()); err != nil {
		return stemWords{}, err
	}
	occurrences := memory.Zeros[int64](c.words.Len())
	for i := 0; i < len(c.chunks) && ctx.Err() == nil; i++ {
		for _, e := range c.chunks[i].entries {
			occurrences[e.word()] += int64(e.count())
		}
	}
	before := func(a, b uint32) bool {
		return occurrences[a] > occurrences[b] || occurrences[a] == occurrences[b] && c.words.Word(a) < c.words.Word(b)
	}
	best := make([]uint32, v.Len()) // 1 + a word, or 0
	err := inStrides(ctx, len(occurrences), func(lo, hi int) error {
		for word := uint32(lo); word < uint32(hi); word++ {
			for _, term := range t.termsOf(word) {
				j := columns[term]
				if j != unknown && occurrences[word] > 0 && (best[j] == 0 || before(word, best[j]-1)) {
					best[j] = word + 1
				}
			}
		}
		return nil
	})
	var text strings.Builder
	starts := make([]int, v.Len()+1)
	for j, word := range best {
		if word > 0 && c.words.Word(word-1) != v.Term(j) {
			text.WriteString(c.words.Word(word - 1))
		}
		starts[j+1] = text.Len()
	}
	return stemWords{text.String(), starts}, err
}

// of returns the word of column j, if it has one.
func (s stemWords) of(j int) string {
	if s.starts == nil {
		return ""
	}
	return s.text[s.starts[j]:s.starts[j+1]]
}

func (s stemWords) write(w *store.Writer) {
	w.String(s.text)
	w.Int(max(len(s.starts)-1, 0))
	for j := range len(s.starts) - 1 {
		w.Int(len(s.of(j)))
	}
}

func readStemWords(r *store.Reader, terms int) stemWords {
	text, lengths := r.String(), r.Ints()
	if len(lengths) == 0 {
		return stemWords{}
	}
	starts := make([]int, 1, len(lengths)+1)
	for j, n := range lengths {
		if n > len(text)-starts[j] {
			break
		}
		starts = append(starts, starts[j]+n)
	}
	r.Check(len(lengths) == terms && len(starts) == terms+1, "its words do not fit its terms")
	return stemWords{text, starts}
}

// findWords gives each term the first word of the texts that it comes from.
func (a *analyzer) findWords(ctx context.Context, terms []Term, texts []string) error {
	waiting := map[string]*Term{}
	for k := range terms {
		terms[k].Word, waiting[terms[k].Text] = terms[k].Text, &terms[k]
	}
	for _, text := range texts {
		tokens, err := a.tokens(text)
		if err != nil {
			return err
		}
		for t := range tokens {
			if len(waiting) == 0 || ctx.Err() != nil {
				return ctx.Err()
			}
			if term := waiting[t.Term]; term != nil && t.Start < t.End {
				term.Word = text[t.Start:t.End]
				delete(waiting, t.Term)
			}
		}
	}
	return nil
}
