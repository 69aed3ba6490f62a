package vsm

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/intern"
)

// Vocabulary names the columns of a matrix. It is immutable and safe for
// concurrent use. The nil *Vocabulary has no terms.
type Vocabulary struct {
	terms intern.Table
	words stemWords

	once   sync.Once
	digest [sha256.Size]byte
}

// NewVocabulary returns the vocabulary of the given terms, in that order. A
// repeated term is an error.
func NewVocabulary(terms []string) (*Vocabulary, error) {
	v := new(Vocabulary)
	v.terms.Grow(len(terms))
	for j, term := range terms {
		if first := int(v.terms.Add(term)); first != j {
			return nil, fmt.Errorf("vsm: terms %d and %d are both %.40q", first, j, term)
		}
	}
	return v, nil
}

// Len returns the number of terms.
func (v *Vocabulary) Len() int {
	if v == nil {
		return 0
	}
	return v.terms.Len()
}

// Term returns the term of column j. As in gonum, it panics if there is none.
func (v *Vocabulary) Term(j int) string {
	if j < 0 || j >= v.Len() {
		panic(mat.ErrColAccess)
	}
	return v.terms.Word(uint32(j))
}

// Word returns a word to show for the term of column j. For a stem it is the word
// of the fitted texts that gave it most often, with its case folded. Any other
// term is its own word, and so are the terms of a fit with [Options.WordGrams] and
// those from a file of format version 1.
func (v *Vocabulary) Word(j int) string {
	term := v.Term(j)
	return cmp.Or(v.words.of(j), term)
}

// Terms returns a list of all the terms, by column.
func (v *Vocabulary) Terms() []string {
	if v == nil {
		return nil
	}
	return v.terms.Words()
}

// Column returns the column of a term, and whether the vocabulary has it. The
// term must be as the analysis leaves it, which [Terms] shows.
func (v *Vocabulary) Column(term string) (int, bool) {
	if v != nil {
		if j, ok := v.terms.Find(term); ok {
			return int(j), true
		}
	}
	return 0, false
}

// Equal reports whether two vocabularies have the same terms in the same order,
// so that their matrices can be compared. Only the first call takes time.
func (v *Vocabulary) Equal(other *Vocabulary) bool {
	if v == other || v == nil || other == nil {
		return v == other
	}
	return v.Len() == other.Len() && v.fingerprint() == other.fingerprint()
}

func (v *Vocabulary) fingerprint() [sha256.Size]byte {
	v.once.Do(func() {
		all := make([]byte, 0, v.terms.Size()+v.Len())
		for j := range v.Len() {
			all = append(binary.AppendUvarint(all, uint64(len(v.Term(j)))), v.Term(j)...)
		}
		v.digest = sha256.Sum256(all)
	})
	return v.digest
}
