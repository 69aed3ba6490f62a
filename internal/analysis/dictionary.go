package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Entry is what a [Dictionary] makes of a word.
type Entry struct {
	// Term numbers the word's stem in Dictionary.Terms.
	Term uint32
	// Stop is set for a stop word.
	Stop bool
}

// Dictionary turns words into numbered stems, analysing each distinct word once.
// It forms no n-grams. It is not safe for concurrent use: keep one a goroutine,
// in a pool if it should outlive a call. Numbers depend on the texts seen
// before, so they must not decide a result.
//
//	for d.Scanner.Reset(text); d.Scanner.Next(); {
//		entry := d.Lookup()
//	}
type Dictionary struct {
	// Scanner has the analyzer's rules.
	Scanner token.Scanner
	// Terms holds the stems met so far.
	Terms intern.Table

	analyzer *Analyzer
	words    intern.Table
	entries  []Entry // of the words

	chunks  *chunkCache // for AppendTerms
	metStop bool        // which the cache may then hold
}

// NewDictionary returns an empty dictionary.
func (a *Analyzer) NewDictionary() *Dictionary {
	return &Dictionary{analyzer: a, Scanner: token.Scanner{Rules: a.Rules}}
}

// Lookup returns the entry of the scanner's current word.
func (d *Dictionary) Lookup() Entry { return d.entry(d.Scanner.Intern(&d.words)) }

// LookupWord returns the entry of a token that was found some other way.
func (d *Dictionary) LookupWord(word string) Entry { return d.entry(d.words.Add(word)) }

func (d *Dictionary) entry(id uint32) Entry {
	if int(id) == len(d.entries) {
		d.entries = append(d.entries, d.analyze(d.words.Word(id)))
	}
	return d.entries[id]
}

func (d *Dictionary) analyze(word string) Entry {
	bare, stop := d.analyzer.bare(word)
	return Entry{d.Terms.Add(d.analyzer.stem(bare)), stop}
}

// stopTerm stands for a stop word in the cache.
const stopTerm = oneTerm - 1

// AppendTerms appends the terms of a text, stop words apart. It is several times
// faster than a loop over Lookup, but only for rules under which a word depends
// on nothing outside its chunk: see [token.InChunk].
func (d *Dictionary) AppendTerms(terms []uint32, text string) []uint32 {
	if d.chunks == nil || d.chunks.len() > maxWords || len(d.chunks.lists) > maxBytes/4 {
		d.chunks = new(chunkCache)
	}
	n := len(terms)
	terms = d.chunks.append(terms, text, d.appendChunk)
	d.Scanner.Reset("")
	if !d.metStop {
		return terms
	}
	return terms[:n+len(slices.DeleteFunc(terms[n:], func(term uint32) bool { return term == stopTerm }))]
}

func (d *Dictionary) appendChunk(terms []uint32, chunk string) []uint32 {
	if d.isKoreanStopWord(chunk) {
		return terms
	}
	for d.Scanner.Reset(chunk); d.Scanner.Next(); {
		var entry Entry
		if len(chunk) <= maxChunk && !d.Scanner.IsUnspaced() {
			entry = d.analyze(spelling(chunk, &d.Scanner)) // The cache alone need remember it.
		} else {
			entry = d.Lookup()
		}
		if entry.Stop {
			entry.Term, d.metStop = stopTerm, true
		}
		terms = append(terms, entry.Term)
	}
	return terms
}

// isKoreanStopWord finds the stop words that the scanner would cut into syllables.
func (d *Dictionary) isKoreanStopWord(chunk string) bool {
	first, _ := utf8.DecodeRuneInString(chunk)
	if first < utf8.RuneSelf || !d.Scanner.Fold || !unicode.Is(unicode.Hangul, first) {
		return false
	}
	return d.analyzer.StopWords.Has(strings.TrimRightFunc(chunk, unicode.IsPunct))
}

// spelling returns the scanner's word, with no copy if the text has it so.
func spelling(text string, s *token.Scanner) string {
	if written := text[s.Start:s.End]; written == string(s.Bytes()) {
		return written
	}
	return string(s.Bytes())
}

// What a dictionary may keep from text to text.
const maxWords, maxBytes = 1 << 17, 4 << 20

// Trim bounds the dictionary to some megabytes, by forgetting everything once
// it has outgrown that. Call it between texts: it voids the numbers given out.
func (d *Dictionary) Trim() {
	if max(d.words.Len(), d.Terms.Len()) > maxWords || max(d.words.Size(), d.Terms.Size()) > maxBytes {
		*d = *d.analyzer.NewDictionary()
	}
}

// Footprint returns about how many bytes the words and stems take.
func (d *Dictionary) Footprint() int {
	const entryBytes = 8
	return d.words.Footprint() + d.Terms.Footprint() + entryBytes*cap(d.entries)
}
