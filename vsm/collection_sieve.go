package vsm

import (
	"cmp"
	"slices"

	"github.com/lexspace/lexspace/internal/postings"
	"github.com/lexspace/lexspace/internal/scalar"
)

const sieveSlots = 1 << 11

// sieve picks the terms of a query out of a document's. Merging the two lists
// would mispredict a branch at most of the query's terms.
type sieve struct {
	// By the low bits of a term: 1 + the index of a term of the query, or 0.
	slots  [sieveSlots]uint32
	passed []int
}

func (s *sieve) add(query []postings.Term) {
	for i, t := range query {
		s.slots[t.ID%sieveSlots] = uint32(i) + 1
	}
}

func (s *sieve) remove(query []postings.Term) {
	for _, t := range query {
		s.slots[t.ID%sieveSlots] = 0
	}
}

// pass returns the indexes of the terms that the query may have.
func (s *sieve) pass(terms []uint32) []int {
	s.passed = slices.Grow(s.passed[:0], len(terms))
	passed, n := s.passed[:len(terms)], 0
	for k, term := range terms {
		passed[n] = k
		n += scalar.OneIf[int](s.slots[term%sieveSlots] != 0)
	}
	return passed[:n]
}

// find returns the index in the query, which is sorted, of a term that passed.
func (s *sieve) find(query []postings.Term, term uint32) (int, bool) {
	if i := int(s.slots[term%sieveSlots]) - 1; query[i].ID == term {
		return i, true
	}
	return slices.BinarySearchFunc(query, term, func(t postings.Term, term uint32) int { return cmp.Compare(t.ID, term) })
}
