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
	// Analyze returns a word's term, and whether it is a stop word.
	Analyze func(word string) (term string, stop bool)
	// Terms holds the terms met so far.
	Terms Lexicon

	words   Lexicon
	entries []Entry
}

// Lookup returns the entry of the scanner's current word.
func (d *Dictionary) Lookup(s *Scanner) Entry { return d.entry(d.words.AddScanned(s)) }

// LookupWord returns the entry of a word that was found some other way.
func (d *Dictionary) LookupWord(word string) Entry { return d.entry(d.words.Add(word)) }

// AppendTerms appends the terms of the words that the scanner has yet to give,
// stop words apart.
func (d *Dictionary) AppendTerms(terms []uint32, s *Scanner) []uint32 {
	for s.Next() {
		if entry := d.Lookup(s); !entry.Stop {
			terms = append(terms, entry.Term)
		}
	}
	return terms
}

func (d *Dictionary) entry(id uint32) Entry {
	if int(id) == len(d.entries) {
		term, stop := d.Analyze(d.words.Word(id))
		d.entries = append(d.entries, Entry{d.Terms.Add(term), stop})
	}
	return d.entries[id]
}

// Trim bounds the dictionary to some megabytes, by forgetting everything once
// it has outgrown that. Call it between texts: it voids the numbers given out.
func (d *Dictionary) Trim() {
	const maxWords, maxBytes = 1 << 17, 4 << 20
	if max(d.words.Len(), d.Terms.Len()) > maxWords || max(d.words.Size(), d.Terms.Size()) > maxBytes {
		*d = Dictionary{Analyze: d.Analyze}
	}
}
