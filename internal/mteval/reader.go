package mteval

import (
	"context"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
)

// segment is a text as numbered terms.
type segment struct {
	characters []uint32 // without white space
	chrFWords  []uint32 // only for chrF++
	bleuWords  []uint32
}

// reader is the memory that one goroutine counts in.
type reader struct {
	*Corpus
	candidate  segment
	references []segment

	words     intern.Table // and the characters beyond the Basic Multilingual Plane
	terms     uint32       // more than the number of any character that was read
	counter   ngram.Counter
	bleuWords [][]uint32 // of each reference
}

// count fills the row of segment i.
func (r *reader) count(ctx context.Context, row []float64, i int) error {
	const maxWords = 1 << 10 // Numbers need last only for a segment, and a small table is quicker.
	if r.words.Len() > 4*maxWords {
		r.words = intern.Table{}
	} else if r.words.Len() > maxWords {
		r.words.Reset()
	}
	r.bleuWords = r.bleuWords[:0]
	for k, segments := range r.References {
		if err := r.read(ctx, &r.references[k], segments[i]); err != nil {
			return err
		}
		r.bleuWords = append(r.bleuWords, r.references[k].bleuWords)
	}
	width := len(row) / len(r.Systems)
	for s, segments := range r.Systems {
		if err := r.read(ctx, &r.candidate, segments[i]); err != nil {
			return err
		}
		if terms := max(int(r.terms), r.words.Len()); terms > len(r.counter.ByTerm) {
			r.counter.ByTerm = memory.Zeros[uint64](2 * terms)
		}
		own := row[s*width:][:width]
		if err := r.countBLEU(ctx, own[:bleuCounts]); err != nil {
			return err
		}
		if err := r.countChrF(ctx, own[bleuCounts:]); err != nil {
			return err
		}
	}
	return nil
}

// read takes a long text in pieces, so that it can be given up.
func (r *reader) read(ctx context.Context, s *segment, text string) error {
	s.characters, s.chrFWords, s.bleuWords = s.characters[:0], s.chrFWords[:0], s.bleuWords[:0]
	for piece := range pieces(text) {
		s.characters = r.appendCharacters(s.characters, piece)
		if r.WordGrams {
			s.chrFWords = r.appendChrFWords(s.chrFWords, piece)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if r.Tokenizer == Characters {
		s.bleuWords = append(s.bleuWords, s.characters...)
		return nil
	}
	var err error
	s.bleuWords, err = r.appendBLEUWords(ctx, s.bleuWords, text)
	return err
}

// grams returns the number of n-grams in a text.
func grams(terms []uint32, n int) float64 { return float64(max(0, len(terms)-n+1)) }
