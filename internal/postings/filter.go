package postings

import "slices"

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
	cursors []cursor // of each required clause in turn, and then of the excluded terms
	ends    []int    // of the clauses
	places  []uint16
}

// open starts on a segment, and reports whether any document there could pass.
func (f *filter) open(part Part, q *Query) bool {
	f.cursors, f.ends = f.cursors[:0], f.ends[:0]
	for _, clause := range q.Require {
		if !f.openAny(part, clause) {
			return false
		}
		f.ends = append(f.ends, len(f.cursors))
	}
	f.openAny(part, q.Exclude)
	return true
}

// openAny adds cursors for those of the terms that are there, and reports
// whether any is.
func (f *filter) openAny(part Part, terms []uint32) bool {
	before := len(f.cursors)
	for _, term := range terms {
		if c, ok := part.open(term); ok {
			f.cursors = append(f.cursors, c)
		}
	}
	return len(f.cursors) > before
}

// few returns in order the places that satisfy the rarest clause, if they are so
// few that visiting them beats a scan of all the documents.
func (f *filter) few(documents int) (places []uint16, ok bool) {
	const selectiveRatio = 64
	var rarest []cursor
	least, start := documents/selectiveRatio+1, 0
	for _, end := range f.ends {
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
	for _, end := range f.ends {
		if !anyHolds(f.cursors[start:end], place) {
			return false
		}
		start = end
	}
	return !anyHolds(f.cursors[start:], place)
}

// anyHolds reports whether one of the terms is at a place, and moves their
// cursors no further than that.
func anyHolds(cursors []cursor, place int) bool {
	for i := range cursors {
		c := &cursors[i]
		rest := c.postings
		for len(rest) > 0 && rest[0].place() < place {
			rest = rest[1:]
		}
		c.postings = rest
		if len(rest) > 0 && rest[0].place() == place || c.row != nil && c.row[place] != 0 {
			return true
		}
	}
	return false
}
