package postings

import (
	"iter"
	"slices"
)

// Set is a set of places in a segment. The zero value is empty.
type Set []uint64

// Has reports whether the set holds a place.
func (s Set) Has(place int) bool { return place>>6 < len(s) && s[place>>6]&(1<<(place&63)) != 0 }

// Add puts a place in the set.
func (s *Set) Add(place int) {
	*s = append(*s, make(Set, max(0, place>>6+1-len(*s)))...)
	(*s)[place>>6] |= 1 << (place & 63)
}

// filter tests the places of one segment, in rising order, against a query's
// required and excluded terms.
type filter struct {
	cursors  []cursor // of each required clause in turn, and then of each excluded group
	ends     []int    // of those
	required int      // how many are clauses
	places   []uint16
}

// Holding yields the places that are not deleted and satisfy the clauses, which are
// as in [Query.Require].
func (p Part) Holding(clauses [][]uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		var f filter
		if !f.open(p, &Query{Require: clauses}) {
			return
		}
		for place := range p.Len() {
			if !p.Deleted.Has(place) && f.passes(place) && !yield(place) {
				return
			}
		}
	}
}

// open starts on a segment, and reports whether any document there could pass.
func (f *filter) open(part Part, q *Query) bool {
	f.cursors, f.ends, f.required = f.cursors[:0], f.ends[:0], len(q.Require)
	for _, clause := range q.Require {
		if f.openTerms(part, clause) == 0 {
			return false
		}
		f.ends = append(f.ends, len(f.cursors))
	}
	for _, group := range q.Exclude {
		if n := f.openTerms(part, group); n > 0 && n == len(group) {
			f.ends = append(f.ends, len(f.cursors))
		} else {
			f.cursors = f.cursors[:len(f.cursors)-n]
		}
	}
	return true
}

// openTerms adds cursors for those of the terms that are there, and returns their
// number.
func (f *filter) openTerms(part Part, terms []uint32) int {
	before := len(f.cursors)
	for _, term := range terms {
		if c, ok := part.open(term); ok {
			f.cursors = append(f.cursors, c)
		}
	}
	return len(f.cursors) - before
}

func (f *filter) isEmpty() bool { return len(f.ends) == 0 }

// few returns in order the places that satisfy the rarest clause, if they are so
// few that visiting them beats a scan of all the documents.
func (f *filter) few(documents int) (places []uint16, ok bool) {
	const selectiveRatio = 64
	var rarest []cursor
	least, start := documents/selectiveRatio+1, 0
	for _, end := range f.ends[:f.required] {
		count := 0
		for _, c := range f.cursors[start:end] {
			count += len(c.postings) + len(c.row)
		}
		if count < least {
			rarest, least = f.cursors[start:end], count
		}
		start = end
	}
	f.places = f.places[:0]
	for _, c := range rarest {
		for _, p := range c.postings {
			f.places = append(f.places, uint16(p.place()))
		}
	}
	if len(rarest) > 1 {
		slices.Sort(f.places)
		f.places = slices.Compact(f.places)
	}
	return f.places, rarest != nil
}

func (f *filter) passes(place int) bool {
	start := 0
	for k, end := range f.ends {
		held := 0
		for i := start; i < end; i++ {
			if f.cursors[i].seek(place) {
				held++
			}
		}
		if k < f.required && held == 0 || k >= f.required && held == end-start {
			return false
		}
		start = end
	}
	return true
}

// seek moves the cursor up to a place, and reports whether the term is there.
func (c *cursor) seek(place int) bool {
	if c.row != nil {
		return c.row[place] != 0
	}
	rest := c.postings
	for len(rest) > 0 && rest[0].place() < place {
		rest = rest[1:]
	}
	c.postings = rest
	return len(rest) > 0 && rest[0].place() == place
}
