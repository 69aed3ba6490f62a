package summarize

import (
	"cmp"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/scalar"
)

// termSettings say how words become terms. Equal values give equal terms.
type termSettings struct {
	language *lang.Language
	// version1 gives the terms of the models stored in that format.
	version1 bool
	own      *ownTerms // or nil
}

// ownTerms are a caller's stop words and stemmer.
type ownTerms struct {
	stopWords []string
	stem      func(string) string
}

func newTermSettings(language string, stopWords []string, stem func(string) string) (s termSettings, err error) {
	if err := checkInput(stopWords, "word"); err != nil {
		return s, fault.At(err, "StopWords")
	}
	if len(stopWords) > 0 || stem != nil {
		s.own = &ownTerms{slices.Clone(stopWords), stem}
	}
	s.language, err = lang.Parse(language)
	return s, fault.At(err, "Language")
}

func (s termSettings) analyzer() *analysis.Analyzer {
	settings := analysis.Default(s.language)
	if s.version1 {
		settings = analysis.Version1(s.language)
	}
	if s.own != nil {
		settings.AddStopWords(s.own.stopWords)
	}
	if s.hasOwnStemmer() {
		settings.Stem = s.own.stem
	}
	settings.Rules.SkipAddresses = true
	return analysis.New(settings)
}

func (s termSettings) hasOwnStemmer() bool { return s.own != nil && s.own.stem != nil }

// dictionary turns words into the terms of the current document.
type dictionary struct {
	*analysis.Dictionary
	// local gives each key its number in the current document plus 1, or 0.
	local []int32
	keys  []uint32 // those in use
}

// dictionary returns one with no document's terms numbered.
func (w *workspace) dictionary(s termSettings) *dictionary {
	if w.dictionaries[s] == nil {
		// A caller's own settings last for one call, so those of earlier calls are dead.
		maps.DeleteFunc(w.dictionaries, func(old termSettings, _ *dictionary) bool {
			return old.own != nil && old.own != s.own
		})
		w.dictionaries[s] = &dictionary{Dictionary: s.analyzer().NewDictionary()}
	}
	return w.dictionaries[s]
}

// key tells a stop word from a content word of the same stem: "be" and "beings".
func key(e analysis.Entry) uint32 {
	return 2*e.Term + scalar.OneIf[uint32](e.Stop)
}

// number makes an entry the next term of the current document.
func (dict *dictionary) number(k uint32) {
	dict.local = append(dict.local, make([]int32, max(0, int(k)+1-len(dict.local)))...)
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

// maxDictionaryBytes is what a workspace keeps for all languages together. It
// holds about 60,000 words.
const maxDictionaryBytes = 8 << 20

// finish forgets the current document.
func (w *workspace) finish(dict *dictionary) {
	for _, k := range dict.keys {
		dict.local[k] = 0
	}
	dict.keys = dict.keys[:0]
	dict.Scanner.Reset("")
	total := 0
	for _, other := range w.dictionaries {
		total += other.Footprint()
	}
	if total > maxDictionaryBytes {
		clear(w.dictionaries)
	}
}

// analyze completes a document whose sentences have been added.
func (w *workspace) analyze(d *Document) error {
	if !w.charge(d.words, 4) {
		return w.err()
	}
	d.tokens, d.terms = emptied(d.tokens, d.words+d.words/8), d.terms[:0]
	dict := w.dictionary(d.termSettings)
	defer w.finish(dict)
	for i := range w.steps(d.Len()) {
		l := &d.placements[i]
		l.from = int32(len(d.tokens))
		w.scan(d, dict, d.sentences[i].Text)
		l.to, l.length = int32(len(d.tokens)), 0
	}
	w.count(d)
	w.findRepeats(d)
	return w.err()
}

// reanalyze returns the sentences of d with other terms.
func (w *workspace) reanalyze(d *Document, settings termSettings) (*Document, error) {
	other := *d
	other.termSettings, other.placements = settings, slices.Clone(d.placements)
	other.tokens, other.terms, other.counts = nil, nil, csr.Matrix{}
	return &other, w.analyze(&other)
}

// bytesPerTerm covers its place in the document and in a dictionary that grows.
const bytesPerTerm = 256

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
			if len(d.terms)%stepsPerCheck == 0 {
				w.charge(stepsPerCheck, bytesPerTerm)
			}
		}
		d.terms[t].count++
		if len(tokens) > first {
			d.terms[t].capitals += scalar.OneIf[int32](startsUpper(sentence[s.Start:]))
		}
		tokens = append(tokens, t)
		if len(tokens)%stepsPerCheck == 0 && !w.charge(stepsPerCheck, 4) {
			break
		}
	}
	d.tokens = tokens
}

func startsUpper(s string) bool {
	if s[0] < utf8.RuneSelf {
		return 'A' <= s[0] && s[0] <= 'Z'
	}
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

// count fills in the counts of the terms other than stop words.
func (w *workspace) count(d *Document) {
	// One spare cell lets the loop write a term before it knows whether to keep it.
	size := 1
	times := w.ints.take(len(d.terms))
	for t := range d.terms {
		stop := scalar.OneIf[int32](d.terms[t].stop)
		size += int(d.terms[t].count * (1 - stop))
		times[t] = stop // so that no use of a stop word is its first
	}
	if !w.charge(size, csr.CellBytes) {
		return
	}
	ptr := emptied(d.counts.Ptr, d.Len()+1)[:1]
	idx, val := emptied(d.counts.Idx, size)[:size], emptied(d.counts.Val, size)[:size]
	end := 0
	for i := range w.steps(d.Len()) {
		start := end
		for _, t := range d.tokensOf(i) {
			idx[end] = int(t)
			end += scalar.OneIf[int](times[t] == 0)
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
	// firsts is a hash table of the sentences, each as its index plus 1.
	firsts, seed := w.ints.take(1<<bits.Len(uint(2*d.Len()))), rand.Uint64()
	for i := range w.steps(d.Len()) {
		hash := seed
		for _, t := range d.tokensOf(i) {
			hash = (hash ^ hash>>29 + uint64(t) + 1) * 0x9e3779b97f4a7c15
		}
		slot := int(hash>>33) & (len(firsts) - 1)
		for firsts[slot] > 0 && !slices.Equal(d.tokensOf(i), d.tokensOf(int(firsts[slot]-1))) {
			slot = (slot + 1) & (len(firsts) - 1)
		}
		firsts[slot] = cmp.Or(firsts[slot], int32(i)+1)
		d.placements[i].original = firsts[slot] - 1
	}
}

// lookUp returns the tokens of other texts, such as a query, numbered as in d.
// A term that d lacks is −1.
func (w *workspace) lookUp(d *Document, texts []string) [][]int32 {
	dict := w.dictionary(d.termSettings)
	defer w.finish(dict)
	for t := range w.steps(len(d.terms)) {
		dict.number(key(analysis.Entry{Term: dict.Terms.Add(d.terms[t].stem), Stop: d.terms[t].stop}))
	}
	tokens := make([][]int32, len(texts))
	for i := range w.steps(len(texts)) {
		for dict.Scanner.Reset(texts[i]); dict.Scanner.Next(); {
			tokens[i] = append(tokens[i], dict.find(key(dict.Lookup())))
			if len(tokens[i])%stepsPerCheck == 0 && w.err() != nil {
				break
			}
		}
	}
	return tokens
}
