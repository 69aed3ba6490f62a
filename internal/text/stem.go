package text

import "github.com/blevesearch/snowballstem"

// maxStemmed is the length in bytes past which a word is left as it is. No
// language has such words, and the stemmers are quadratic.
const maxStemmed = 128

// Stemmer applies Snowball algorithms. The zero value is ready; it is not safe
// for concurrent use.
type Stemmer struct{ env snowballstem.Env }

// Stem returns the stem of a scanned word in language l. It is never empty.
func (s *Stemmer) Stem(l *Language, word string) string {
	if l == nil || l.stem == nil || len(word) > maxStemmed {
		return word
	}
	s.env.SetCurrent(word)
	l.stem(&s.env)
	if stem := s.env.Current(); stem != "" {
		return stem
	}
	return word
}
