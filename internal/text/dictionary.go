package text

// Entry is what a [Dictionary] makes of a word.
type Entry struct {
	// Term numbers the word's stem in Dictionary.Terms.
	Term uint32
	// Stop is set for a stop word.
	Stop bool
}

// Dictionary turns scanned words into numbered terms, analysing each distinct
// word once. It is not safe for concurrent use: keep one a goroutine, in a
// sync.Pool if it should outlive a call. Numbers depend on the texts seen
// before, so they must not decide a result.
type Dictionary struct {
	// Analyze returns a word's term, and whether it is a stop word. It must not
	// keep the word.
	Analyze func(word string) (term string, stop bool)
	// Terms holds the terms met so far.
	Terms Lexicon

	words   Lexicon
	entries []Entry

	memo  *Memo // for AppendTerms
	rules Rules // that the memo holds for
	stops bool  // it holds a stop word
}

// Lookup returns the entry of the scanner's current word.
func (d *Dictionary) Lookup(s *Scanner) Entry { return d.entry(d.words.AddScanned(s)) }

// LookupWord returns the entry of a word that was found some other way.
func (d *Dictionary) LookupWord(word string) Entry { return d.entry(d.words.Add(word)) }

// AppendTerms appends the terms of the words that the scanner has yet to give,
// stop words apart. It is several times faster than a loop over Lookup.
func (d *Dictionary) AppendTerms(terms []uint32, s *Scanner) []uint32 {
	if d.memo == nil || d.rules != s.Rules || d.memo.Len() > maxWords || len(d.memo.lists) > maxBytes/4 {
		d.memo, d.rules = new(Memo), s.Rules
	}
	const stop = single - 1
	text, n := s.text, len(terms)
	terms = d.memo.Append(terms, text[s.End:], func(terms []uint32, chunk string) []uint32 {
		for s.Reset(chunk); s.Next(); {
			var entry Entry
			if len(chunk) <= maxChunk && !s.Unspaced() {
				entry = d.analyze(view(s.Bytes())) // The memo alone need remember it.
			} else {
				entry = d.Lookup(s)
			}
			if entry.Stop {
				entry.Term, d.stops = stop, true
			}
			terms = append(terms, entry.Term)
		}
		return terms
	})
	s.text, s.Start, s.End = text, len(text), len(text)
	if !d.stops {
		return terms
	}
	for _, term := range terms[n:] {
		if terms[n] = term; term != stop {
			n++
		}
	}
	return terms[:n]
}

func (d *Dictionary) analyze(word string) Entry {
	term, stop := d.Analyze(word)
	return Entry{d.Terms.Add(term), stop}
}

func (d *Dictionary) entry(id uint32) Entry {
	if int(id) == len(d.entries) {
		d.entries = append(d.entries, d.analyze(d.words.Word(id)))
	}
	return d.entries[id]
}

const maxWords, maxBytes = 1 << 17, 4 << 20

// Trim bounds the dictionary to some megabytes, by forgetting everything once
// it has outgrown that. Call it between texts: it voids the numbers given out.
func (d *Dictionary) Trim() {
	if max(d.words.Len(), d.Terms.Len()) > maxWords || max(d.words.Size(), d.Terms.Size()) > maxBytes {
		*d = Dictionary{Analyze: d.Analyze}
	}
}
