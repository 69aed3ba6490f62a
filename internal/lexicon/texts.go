package lexicon

import (
	"context"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// Texts are the tokens and lengths of some texts. They are immutable, and
// depend on no lexicon.
type Texts struct {
	// Words spells the tokens. It may hold more than the texts use.
	Words *intern.Table
	// Lengths counts each text's characters, white space apart.
	Lengths []int

	starts []int // of each text in tokens, and then their end
	tokens []uint32
}

func newTexts(words *intern.Table) Texts { return Texts{Words: words, starts: []int{0}} }

// endText makes a text of the tokens that were appended since the last.
func (t *Texts) endText(length int) {
	t.starts, t.Lengths = append(t.starts, len(t.tokens)), append(t.Lengths, length)
}

// Len returns the number of texts.
func (t Texts) Len() int { return len(t.Lengths) }

// Tokens returns the tokens of text i in order, by their numbers in Words.
func (t Texts) Tokens(i int) []uint32 { return t.span(Span{i, i + 1}) }

// Span is the texts from Start up to, and not including, End.
type Span struct{ Start, End int }

// Len returns the number of texts in the span.
func (s Span) Len() int { return s.End - s.Start }

func (t Texts) span(s Span) []uint32 { return t.tokens[t.starts[s.Start]:t.starts[s.End]] }

// Count returns the number of tokens in some of the texts.
func (t Texts) Count(s Span) int { return len(t.span(s)) }

// Footprint returns about how many bytes the texts take.
func (t Texts) Footprint() int { return 4*len(t.tokens) + 16*t.Len() + t.Words.Footprint() }

// Cut finds the tokens of each text. Bytes that are not UTF-8 separate words.
func Cut(ctx context.Context, texts []string) (Texts, error) {
	const batchBytes = 256 << 10
	bounds, size := []int{0}, 0
	for i, text := range texts {
		size += len(text) + 1
		if size >= batchBytes || i == len(texts)-1 {
			bounds, size = append(bounds, i+1), 0
		}
	}
	parts := make([]Texts, len(bounds)-1)
	err := parallel.For(ctx, len(parts), func(k int) error {
		c := cutter{Texts: newTexts(new(intern.Table))}
		for _, text := range texts[bounds[k]:bounds[k+1]] {
			if err := c.add(ctx, text); err != nil {
				return err
			}
		}
		parts[k] = c.Texts
		return memory.Charge(ctx, 2*float64(c.Footprint()), "the tokens of %d texts", len(texts))
	})
	if err != nil {
		return Texts{}, err
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return Join(parts...), nil
}

// Join returns the texts of all the parts, in order.
func Join(parts ...Texts) Texts {
	all, size := newTexts(new(intern.Table)), 0
	for _, part := range parts {
		size += len(part.tokens)
	}
	all.tokens = make([]uint32, 0, size)
	for _, part := range parts {
		numbers := addWords(all.Words, part.Words)
		for i, length := range part.Lengths {
			for _, token := range part.Tokens(i) {
				all.tokens = append(all.tokens, uint32(numbers[token]))
			}
			all.endText(length)
		}
	}
	return all
}

// addWords adds some words to a table, and returns the number of each there.
func addWords(table, words *intern.Table) []int {
	numbers := make([]int, words.Len())
	for id := range numbers {
		numbers[id] = int(table.Add(words.Word(uint32(id))))
	}
	return numbers
}

// Select returns the given texts, in the given order.
func (t Texts) Select(texts []int) Texts {
	spans := make([]Span, len(texts))
	for k, i := range texts {
		spans[k] = Span{i, i + 1}
	}
	return t.Merge(spans)
}

// Merge returns a text for each span, made of the texts in it.
func (t Texts) Merge(spans []Span) Texts {
	merged, size := newTexts(t.Words), 0
	for _, s := range spans {
		size += len(t.span(s))
	}
	merged.tokens = make([]uint32, 0, size)
	for _, s := range spans {
		merged.tokens = append(merged.tokens, t.span(s)...)
		merged.endText(sum(t.Lengths[s.Start:s.End]))
	}
	return merged
}

// counts returns how often each of some words occurs. They include the texts' own.
func (t Texts) counts(words *intern.Table) []float64 {
	numbers, counts := addWords(words, t.Words), make([]float64, words.Len())
	for _, token := range t.tokens {
		counts[numbers[token]]++
	}
	return counts
}

// eachDistinct visits the first occurrence of each token in each text.
func (t Texts) eachDistinct(visit func(text int, token uint32)) {
	seenIn := make([]int, t.Words.Len()) // 1 + the last text with the token
	for i := range t.Len() {
		for _, token := range t.Tokens(i) {
			if seenIn[token] <= i {
				seenIn[token] = i + 1
				visit(i, token)
			}
		}
	}
}

// occurrences returns a row for each of so many words, with its count in each
// text that has it. Numbers gives the word of each token.
func (t Texts) occurrences(numbers []int, words int) csr.Matrix {
	m := csr.Matrix{Rows: words, Cols: t.Len(), Ptr: make([]int, words+1)}
	t.eachDistinct(func(_ int, token uint32) { m.Ptr[numbers[token]+1]++ })
	csr.Accumulate(m.Ptr)
	m.Idx, m.Val = make([]int, m.Len()), memory.Zeros[float64](m.Len())
	// These are the token's latest cell, and 1 + its text.
	last, seenIn := make([]int, len(numbers)), make([]int, len(numbers))
	for token, word := range numbers {
		last[token] = m.Ptr[word] - 1
	}
	for i := range t.Len() {
		for _, token := range t.Tokens(i) {
			at := last[token] + scalar.OneIf[int](seenIn[token] <= i)
			seenIn[token], last[token], m.Idx[at] = i+1, at, i
			m.Val[at]++
		}
	}
	return m
}
