package rouge

import (
	"strings"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/text"
)

// sentenceBreak is the token between sentences.
const sentenceBreak = "\n"

// document is a text as numbered terms.
type document struct {
	passage
	// uncut, if it has sentences, replaces passage for the metrics that go by
	// sentences. See perlUncut.
	uncut   passage
	dropped int
}

// passage is a run of terms and where its sentences end. None is empty.
type passage struct {
	tokens []uint32
	ends   []int
}

func (p *passage) reset() { p.tokens, p.ends = p.tokens[:0], p.ends[:0] }

func (p *passage) endSentence() {
	if len(p.tokens) > p.start(len(p.ends)) {
		p.ends = append(p.ends, len(p.tokens))
	}
}

func (p *passage) start(sentence int) int {
	if sentence == 0 {
		return 0
	}
	return p.ends[sentence-1]
}

func (p *passage) sentence(i int) []uint32 { return p.tokens[p.start(i):p.ends[i]] }

func (d *document) reset() {
	d.passage.reset()
	d.uncut.reset()
	d.dropped = 0
}

// bySentence returns what the metrics that go by sentences compare.
func (d *document) bySentence() *passage {
	if len(d.uncut.ends) > 0 {
		return &d.uncut
	}
	return &d.passage
}

// split reports whether going by sentences differs from taking the text whole.
func (d *document) split() bool { return len(d.ends) > 1 || len(d.uncut.ends) > 0 }

func (d *document) capacity() int { return cap(d.tokens) + cap(d.uncut.tokens) }

// renumber makes d a copy of src, whose terms are numbered by another lexicon.
func (d *document) renumber(src *document, from, to *text.Lexicon) {
	translate := func(dst, src *passage) {
		dst.tokens, dst.ends = sized(dst.tokens, len(src.tokens)), append(dst.ends[:0], src.ends...)
		for i, term := range src.tokens {
			dst.tokens[i] = to.Add(from.Word(term))
		}
	}
	translate(&d.passage, &src.passage)
	translate(&d.uncut, &src.uncut)
	d.dropped = src.dropped
}

// expect makes room for n references.
func (w *workspace) expect(n int) { w.references, w.prepared = sized(w.references, n), nil }

func (w *workspace) readPair(candidate string, references []string) {
	w.expect(len(references))
	w.read(&w.candidate, candidate, w.sentences)
	for i, reference := range references {
		w.read(&w.references[i], reference, w.sentences)
	}
}

// read analyses a text into d: line by line, or else as one sentence.
func (w *workspace) read(d *document, s string, byLine bool) {
	d.reset()
	cut := w.cut(s)
	if byLine && w.opts.Mode == Perl && w.opts.Bytes > 0 {
		w.readLines(&d.uncut, perlUncut(s, w.opts.Bytes), true)
	}
	if !text.IsASCII(cut) {
		if w.opts.Tokenizer == nil && w.opts.Mode == RougeScore {
			cut = pythonLower(cut)
		}
		d.dropped = dropped(cut, w.opts.Tokenizer == nil && w.scanner.ASCII)
	}
	w.readLines(&d.passage, cut, byLine)
}

func (w *workspace) readLines(p *passage, s string, byLine bool) {
	if !byLine && w.opts.Tokenizer == nil {
		w.readSentence(p, s)
		return
	}
	for line := range strings.SplitSeq(s, "\n") {
		if w.readSentence(p, line); w.err != nil {
			return
		}
	}
}

func (w *workspace) readSentence(p *passage, s string) {
	if w.opts.Tokenizer != nil {
		w.tokenize(p, s)
		s = ""
	}
	// A long text is read in pieces, so that it can be cancelled.
	const pieceSize = 1 << 18
	for s != "" && !w.interrupted(min(len(s), pieceSize)) {
		end := len(s)
		if end > pieceSize {
			if i := strings.IndexAny(s[pieceSize:], " \t\n,.。，"); i >= 0 {
				end = pieceSize + i
			}
		}
		w.scanner.Reset(s[:end])
		p.tokens, s = w.dictionary.AppendTerms(p.tokens, &w.scanner), s[end:]
	}
	p.endSentence()
}

// tokenize adds the tokens that the caller's tokenizer finds in a line.
func (w *workspace) tokenize(p *passage, line string) {
	if w.interrupted(len(line)) || line == "" {
		return
	}
	for _, token := range w.opts.Tokenizer(line) {
		if entry := w.dictionary.LookupWord(token); !entry.Stop {
			p.tokens = append(p.tokens, entry.Term)
		}
	}
}

// adopt takes ready-made tokens into d.
func (w *workspace) adopt(d *document, tokens []string) {
	d.reset()
	for _, token := range tokens {
		if token == sentenceBreak {
			d.endSentence()
		} else {
			d.tokens = append(d.tokens, w.dictionary.Terms.Add(token))
		}
	}
	d.endSentence()
}

// spell is the inverse of adopt.
func (w *workspace) spell(p *passage) []string {
	tokens := make([]string, 0, len(p.tokens)+len(p.ends))
	for i := range p.ends {
		if i > 0 {
			tokens = append(tokens, sentenceBreak)
		}
		for _, term := range p.sentence(i) {
			tokens = append(tokens, w.dictionary.Terms.Word(term))
		}
	}
	return tokens
}

func (s *Scorer) rules() text.Rules {
	// Apostrophes part words in every language, as they do in rouge-score.
	return text.Rules{ASCII: s.opts.Mode != Unicode, Turkish: s.language.Rules().Turkish}
}

// stopSet holds the stop words as the scanner would give them.
func (s *Scorer) stopSet(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	scanner := text.Scanner{Rules: s.rules()}
	for _, word := range words {
		if scanner.Reset(word); s.opts.Tokenizer == nil && scanner.Next() && scanner.End-scanner.Start == len(word) {
			word = string(scanner.Bytes())
		}
		set[word] = true
	}
	return set
}

// analyze returns the term of a word, and whether it is a stop word.
func (w *workspace) analyze(word string) (term string, stop bool) {
	const longestUnstemmed = 3
	switch {
	case w.stop[word]:
		return word, true
	case !w.opts.Stem:
		return word, false
	case w.language != nil:
		return w.stemmer.Stem(w.language, word), false
	case utf8.RuneCountInString(word) <= longestUnstemmed:
		return word, false
	case w.opts.Mode == Perl:
		return perlStem(word, !w.opts.NoExceptions), false
	}
	return nltkStem(word), false
}

// cut applies the length limit.
func (w *workspace) cut(s string) string {
	switch words, bytes := w.opts.Words, w.opts.Bytes; {
	case words > 0 && w.opts.Mode == Perl:
		return perlFirstWords(s, words)
	case words > 0:
		for w.scanner.Reset(s); w.scanner.Next(); {
			if words--; words == 0 {
				return s[:w.scanner.End]
			}
		}
	case bytes > 0:
		return firstBytes(s, bytes, w.opts.Mode == Perl)
	}
	return s
}

// firstBytes returns the first n bytes of s, not counting line breaks. Unless
// raw, a carriage return is part of a line break and no character is cut.
func firstBytes(s string, n int, raw bool) string {
	end := 0
	for ; end < len(s) && n > 0; end++ {
		if s[end] != '\n' && (raw || s[end] != '\r') {
			n--
		}
	}
	for !raw && end > 0 && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// pythonLower lowers the two characters outside ASCII that give an ASCII letter
// in Python: the Kelvin sign, and İ, whose dot then ends the word.
func pythonLower(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u212a", "k"), "İ", "i\u0307")
}

// dropped counts the bytes that are not UTF-8 and, if only ASCII is kept, the
// other characters that could be part of a word.
func dropped(s string, onlyASCII bool) int {
	if !onlyASCII && utf8.ValidString(s) {
		return 0
	}
	n := 0
	for i, r := range s {
		switch {
		case r < utf8.RuneSelf:
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)), onlyASCII && text.InWord(r):
			n++
		}
	}
	return n
}
