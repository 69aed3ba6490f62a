package summarize

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/lang"
)

// dictionary turns the words of one language into terms.
type dictionary struct {
	*analysis.Dictionary
	// local gives each key its number in the current document plus 1, or 0.
	local []int32
	keys  []uint32 // those in use
}

// dictionary returns that of a language, with no document's terms numbered.
func (w *workspace) dictionary(l *lang.Language) *dictionary {
	dict := w.dictionaries[l]
	if dict == nil {
		settings := analysis.Settings{Rules: l.Rules(), Language: l, StopWords: l.StopWords(), Stem: l.Stem}
		settings.Rules.SkipAddresses = true
		dict = &dictionary{Dictionary: analysis.New(settings).NewDictionary()}
		w.dictionaries[l] = dict
	}
	return dict
}

// key tells a stop word from a content word of the same stem: "be" and "beings".
func key(e analysis.Entry) uint32 {
	return 2*e.Term + oneIf[uint32](e.Stop)
}

// number makes an entry the next term of the current document.
func (dict *dictionary) number(k uint32) {
	if int(k) >= len(dict.local) {
		dict.local = append(dict.local, make([]int32, int(k)+1-len(dict.local))...)
	}
	dict.keys = append(dict.keys, k)
	dict.local[k] = int32(len(dict.keys))
}

// find returns the number of a key in the current document, or −1.
func (dict *dictionary) find(k uint32) int32 {
	if int(k) >= len(dict.local) {
		return -1
	}
	return dict.local[k] - 1
}

// finish forgets the current document.
func (dict *dictionary) finish() {
	for _, k := range dict.keys {
		dict.local[k] = 0
	}
	dict.keys = dict.keys[:0]
	dict.Scanner.Reset("")
	if dict.Trim(); dict.Terms.Len() == 0 {
		dict.local, dict.keys = nil, nil
	}
}

// analyze completes a document whose sentences have been added.
func (w *workspace) analyze(d *Document) error {
	d.tokens, d.terms = emptied(d.tokens, d.words+d.words/8), d.terms[:0]
	dict := w.dictionary(d.language)
	defer dict.finish()
	for i := range w.steps(d.Len()) {
		l := &d.placements[i]
		l.from = int32(len(d.tokens))
		w.scan(d, dict, d.sentences[i].Text)
		l.to = int32(len(d.tokens))
	}
	w.count(d)
	w.findRepeats(d)
	return w.ctx.Err()
}

// scan appends the tokens of a sentence.
func (w *workspace) scan(d *Document, dict *dictionary, sentence string) {
	s, tokens := &dict.Scanner, d.tokens
	first := len(tokens)
	for s.Reset(sentence); s.Next(); {
		entry := dict.Lookup()
		t := dict.find(key(entry))
		if t < 0 {
			t = int32(len(d.terms))
			dict.number(key(entry))
			d.terms = append(d.terms, term{stem: dict.Terms.Word(entry.Term), stop: entry.Stop})
		}
		d.terms[t].count++
		if len(tokens) > first {
			initial := sentence[s.Start]
			d.terms[t].capitals += oneIf[int32](initial-'A' <= 'Z'-'A')
			if initial >= utf8.RuneSelf && startsUpperRune(sentence[s.Start:]) {
				d.terms[t].capitals++
			}
		}
		if tokens = append(tokens, t); len(tokens)%stepsPerLook == 0 && w.ctx.Err() != nil {
			break
		}
	}
	d.tokens = tokens
}

func startsUpperRune(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

// count fills in the counts of the terms other than stop words.
func (w *workspace) count(d *Document) {
	// One spare cell lets the loop write a term before it knows whether to keep it.
	size := 1
	times := w.ints.take(len(d.terms))
	for t := range d.terms {
		stop := oneIf[int32](d.terms[t].stop)
		size += int(d.terms[t].count * (1 - stop))
		times[t] = stop // so that no use of a stop word is its first
	}
	ptr := emptied(d.counts.Ptr, d.Len()+1)[:1]
	idx, val := emptied(d.counts.Idx, size)[:size], emptied(d.counts.Val, size)[:size]
	end := 0
	for i := range w.steps(d.Len()) {
		start := end
		for _, t := range d.tokensOf(i) {
			idx[end] = int(t)
			end += oneIf[int](times[t] == 0)
			times[t]++
		}
		for k := start; k < end; k++ {
			t := idx[k]
			val[k] = float64(times[t])
			d.placements[i].length += times[t]
			d.terms[t].spread++
			times[t] = 0
		}
		ptr = append(ptr, end)
	}
	d.counts = csr.Matrix{Rows: d.Len(), Cols: len(d.terms), Ptr: ptr, Idx: idx[:end], Val: val[:end]}
}

// findRepeats links each sentence to the first with the same tokens.
func (w *workspace) findRepeats(d *Document) {
	const manySentences = 1 << 10 // whose table would be slow to clear
	firsts := w.hashes
	if clear(firsts); d.Len() > manySentences {
		firsts = make(map[uint64]int32)
	}
	for i := range w.steps(d.Len()) {
		const prime = 0x9e3779b97f4a7c15
		var hash uint64
		for _, t := range d.tokensOf(i) {
			hash = (hash ^ hash>>29 + uint64(t) + 1) * prime
		}
		first, seen := firsts[hash]
		// Sentences that only share a hash take the next free one.
		for ; seen && !slices.Equal(d.tokensOf(i), d.tokensOf(int(first))); first, seen = firsts[hash] {
			hash++
		}
		if !seen {
			first, firsts[hash] = int32(i), int32(i)
		}
		d.placements[i].original = first
	}
}

// lookUp returns the tokens of other texts, such as a query, numbered as in d.
// A term that d lacks is −1.
func (w *workspace) lookUp(d *Document, texts []string) [][]int32 {
	dict := w.dictionary(d.language)
	defer dict.finish()
	for t := range w.steps(len(d.terms)) {
		dict.number(key(analysis.Entry{Term: dict.Terms.Add(d.terms[t].stem), Stop: d.terms[t].stop}))
	}
	tokens := make([][]int32, len(texts))
	for i := range w.steps(len(texts)) {
		for dict.Scanner.Reset(texts[i]); dict.Scanner.Next(); {
			tokens[i] = append(tokens[i], dict.find(key(dict.Lookup())))
			if len(tokens[i])%stepsPerLook == 0 && w.ctx.Err() != nil {
				break
			}
		}
	}
	return tokens
}
