package translate

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// wording is what is kept of some texts to compare them word by word. It depends
// on no space, and is immutable.
type wording struct {
	tokens   lexicon.Texts
	surfaces []surface
}

// surface is what a text may share with its translation in any language.
type surface struct {
	sounds  []sound
	numbers []number
	// innerStops counts the sentences that end inside the text, or seem to.
	innerStops int
	// stopped is set if the text ends as a sentence does, and not as a title.
	stopped bool
}

// textBytes is what a wording takes for a text with no words.
const textBytes = 80

// describe returns the wording of the texts.
func describe(ctx context.Context, texts []string) (*wording, error) {
	tokens, err := lexicon.Cut(ctx, texts)
	if err != nil {
		return nil, err
	}
	const textsPerStep = 64
	w := &wording{tokens, make([]surface, len(texts))}
	newFinder := func() *soundFinder { return new(soundFinder) }
	err = parallel.BlocksWith(ctx, len(texts), textsPerStep, newFinder, func(f *soundFinder, lo, hi int) error {
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			w.surfaces[i] = surfaceOf(texts[i], f)
		}
		return memory.Charge(ctx, surfaceBytes(w.surfaces[lo:hi]), "the names and numbers of %d texts", len(texts))
	})
	if err != nil {
		return nil, err
	}
	return w, ctx.Err()
}

func surfaceOf(text string, f *soundFinder) surface {
	// A text of more bytes than this has nearly every sound, and its first part
	// has numbers enough.
	const most = 1 << 18
	stopped := endsSentence(text)
	text = norm.NFKC.String(strings.ToValidUTF8(text[:min(len(text), most)], ""))
	return surface{slices.Clone(f.find(text)), numbersOf(text), countInnerStops(text), stopped}
}

func surfaceBytes(surfaces []surface) (bytes float64) {
	for _, s := range surfaces {
		bytes += float64(textBytes + 2*len(s.sounds) + 8*len(s.numbers))
	}
	return bytes
}

// isStop is not char.IsStop, which is free to change: files of vectors hold what this finds.
func isStop(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '.' || r == '?' || r == '!'
	}
	return r == '…' || unicode.Is(unicode.Sentence_Terminal, r)
}

// followsStop reports whether a character may come after the end of a sentence.
func followsStop(r rune) bool {
	return isInvisible(r) || unicode.In(r, unicode.Quotation_Mark, unicode.Pe)
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text, followsStop))
	return isStop(last)
}

// countInnerStops passes over the full stops inside numbers and addresses, and
// those after initials and short abbreviations.
func countInnerStops(text string) (n int) {
	const leastLetters = 3
	text = strings.TrimRightFunc(text, func(r rune) bool { return followsStop(r) || isStop(r) })
	wordStart := 0
	for i, r := range text {
		switch {
		case r == ' ':
			wordStart = i + 1
		case r == '.':
			next, _ := utf8.DecodeRuneInString(text[i+1:])
			if i-wordStart >= leastLetters && followsStop(next) {
				n++
			}
			wordStart = i + 1
		case isStop(r):
			n++
		}
	}
	return n
}

// usesStops reports whether texts commonly end in a stop. Thai ones do not, nor
// do those that were stripped of punctuation.
func usesStops(texts []string) bool {
	stopped := 0
	for _, text := range texts {
		if endsSentence(text) {
			stopped++
		}
	}
	return 4*stopped > len(texts)
}

// pick returns the wording of the given texts. That of nil is nil.
func (w *wording) pick(rows []int) *wording {
	if w == nil {
		return nil
	}
	return &wording{w.tokens.Select(rows), pickRows(w.surfaces, rows)}
}

// chargeCopy charges for what pick takes.
func (w *wording) chargeCopy(ctx context.Context, rows []int) error {
	if w == nil {
		return nil
	}
	var bytes float64
	for _, i := range rows {
		bytes += float64(textBytes + 4*len(w.tokens.Tokens(i)))
	}
	return memory.Charge(ctx, bytes, "the words of %d texts", len(rows))
}

// joinWordings returns the texts of all the parts, which are all nil or none.
func joinWordings(parts []*wording) *wording {
	if parts[0] == nil {
		return nil
	}
	var surfaces []surface
	tokens := make([]lexicon.Texts, len(parts))
	for k, part := range parts {
		tokens[k], surfaces = part.tokens, append(surfaces, part.surfaces...)
	}
	return &wording{lexicon.Join(tokens...), surfaces}
}

func (w *wording) footprint() float64 {
	if w == nil {
		return 0
	}
	return float64(w.tokens.Footprint()) + surfaceBytes(w.surfaces)
}

// digest returns a number that is the same for texts of the same wording, and
// almost never for others. That of nil is 0.
func (w *wording) digest(i int) (digest uint64) {
	if w == nil {
		return 0
	}
	const prime = 1099511628211 // of the FNV hash
	for _, token := range w.tokens.Tokens(i) {
		digest = (digest ^ uint64(token+1)) * prime
	}
	for _, s := range w.surfaces[i].sounds {
		digest = (digest ^ uint64(s)) * prime
	}
	return digest
}
