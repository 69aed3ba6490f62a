package lexicon

import (
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/store"
)

// maxCount is beyond any real count, and keeps sums and products finite.
const maxCount = 1<<31 - 1

// Write encodes the lexicon: its words, their counts in each language, the
// links and the length model.
func (l *Lexicon) Write(w *store.Writer) {
	store.WriteSlice(w, l.words.Words(), w.String)
	for i := range l.words.Len() {
		w.Int(int(l.source.count[i]))
		w.Int(int(l.target.count[i]))
	}
	l.links.Write(w, store.Single)
	w.Float(l.Length.Center)
	w.Float(l.Length.Spread)
}

// Read decodes and checks what [Lexicon.Write] encoded. After a failure, which
// r records, it returns nil.
func Read(r *store.Reader) *Lexicon {
	const maxCenter, leastSpread = 50, 1e-3
	words := readWords(r)
	n, total := words.Len(), 0.0
	source, target := make([]float64, n), make([]float64, n)
	for i := range n {
		source[i], target[i] = float64(r.Int()), float64(r.Int())
		total += source[i] + target[i]
	}
	links := csr.Read(r, store.Single)
	length := LengthModel{r.Float(), r.Float()}
	outOfRange := func(count float64) bool { return count <= 0 || count > maxCount }
	r.Check(links.Rows == n && links.Cols == n, "a lexicon's links do not match its words")
	r.Check(total <= maxCount && !slices.ContainsFunc(links.Val, outOfRange), "a lexicon's count is out of range")
	r.Check(math.Abs(length.Center) < maxCenter && length.Spread > leastSpread, "its lengths are out of range")
	if !r.OK() {
		return nil
	}
	l := newLexicon(words, links, source, target)
	l.Length = length
	return l
}

func readWords(r *store.Reader) *intern.Table {
	list := store.ReadSlice(r, r.String)
	words := intern.TableOf(list)
	r.Check(words.Len() == len(list), "a token is listed twice")
	return words
}

// Write encodes the texts: their words, and each one's length and tokens.
func (t Texts) Write(w *store.Writer) {
	store.WriteSlice(w, t.Words.Words(), w.String)
	w.Ints(t.Lengths)
	for i := range t.Len() {
		store.WriteSlice(w, t.Tokens(i), func(token uint32) { w.Int(int(token)) })
	}
}

// ReadTexts decodes and checks what [Texts.Write] encoded.
func ReadTexts(r *store.Reader) Texts {
	t := newTexts(readWords(r))
	readToken := func() uint32 {
		token := r.Int()
		if token >= t.Words.Len() {
			r.Check(false, "a text has token %d of %d", token, t.Words.Len())
		}
		return uint32(token)
	}
	for _, length := range r.Ints() {
		t.tokens = append(t.tokens, store.ReadSlice(r, readToken)...)
		t.endText(length)
		if !r.Check(length < maxCount/2, "a text's length is out of range") {
			break
		}
	}
	return t
}
