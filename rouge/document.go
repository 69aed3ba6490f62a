package rouge

import (
	"strings"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/token"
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

// renumber makes d a copy of src, whose terms are numbered by another table.
func (d *document) renumber(src *document, from, to *intern.Table) {
	translate := func(dst, src *passage) {
		dst.tokens, dst.ends = memory.Resized(dst.tokens, len(src.tokens)), append(dst.ends[:0], src.ends...)
		for i, term := range src.tokens {
			dst.tokens[i] = to.Add(from.Word(term))
		}
	}
	translate(&d.passage, &src.passage)
	translate(&d.uncut, &src.uncut)
	d.dropped = src.dropped
}

// expect makes room for n references.
func (w *workspace) expect(n int) { w.references, w.prepared = memory.Resized(w.references, n), nil }

// choose settles where the words of a pair will be numbered.
func (w *workspace) choose(p *Pair) {
	w.onSlate = w.slate != nil && p.size()+len(p.References) <= analysis.SlateSize && isMostlyASCII(p.Candidate)
	if w.onSlate {
		w.slate.Wipe()
	}
}

// isMostlyASCII allows for curly quotes and some accents.
func isMostlyASCII(s string) bool {
	const sampleSize, mostExtraBytes = 64, 8
	s = s[:min(len(s), sampleSize)]
	return token.IsASCII(s) || len(s)-utf8.RuneCountInString(s) <= mostExtraBytes
}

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
	if w.splitsProse() && w.opts.Mode == Perl { // The script's limits go by lines.
		s = w.breakSentences(s)
	}
	cut := w.cut(s)
	if w.splitsProse() && w.opts.Mode != Perl {
		cut = w.breakSentences(cut)
	}
	if byLine && w.opts.Mode == Perl && w.opts.Bytes > 0 {
		w.readLines(&d.uncut, perlUncut(s, w.opts.Bytes), true)
	}
	if !token.IsASCII(cut) {
		if w.opts.Tokenizer == nil && w.opts.Mode == RougeScore {
			cut = pythonLower(cut)
		}
		d.dropped = dropped(cut, w.opts.Tokenizer == nil && w.dictionary.Scanner.ASCII)
	}
	w.readLines(&d.passage, cut, byLine)
}

func (w *workspace) readLines(p *passage, s string, byLine bool) {
	for s != "" && w.err == nil {
		sentence, rest := s, ""
		if byLine || w.opts.Tokenizer != nil {
			sentence, rest, _ = strings.Cut(s, "\n")
		}
		w.readSentence(p, sentence)
		s = rest
	}
}

// readSentence reads a long sentence in pieces, so that it can be given up.
func (w *workspace) readSentence(p *passage, s string) {
	const pieceSize = 1 << 18
	const tokenBytes, endBytes = 8, 16 // twice their size, for append's copy
	for !w.interrupted(1+min(len(s), pieceSize)) && s != "" {
		end, before := len(s), len(p.tokens)
		switch {
		case w.onSlate:
			p.tokens = w.slate.AppendTerms(p.tokens, s)
		case w.opts.Tokenizer != nil:
			w.tokenize(p, s)
		default:
			end = token.NextBoundary(s, pieceSize)
			p.tokens = w.dictionary.AppendTerms(p.tokens, s[:end])
		}
		w.textBytes += tokenBytes*float64(len(p.tokens)-before) + endBytes
		s = s[end:]
	}
	p.endSentence()
}

// tokenize adds the tokens that the caller's tokenizer finds in a line.
func (w *workspace) tokenize(p *passage, line string) {
	for _, token := range w.opts.Tokenizer(strings.TrimSuffix(line, "\r")) {
		if entry := w.dictionary.LookupWord(token); !entry.Stop {
			p.tokens = append(p.tokens, entry.Term)
		}
		if w.interrupted(len(token)) {
			return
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
