package postings

// A search takes each segment in turn, and each window of its documents:
//
//  1. It adds up the query's impacts in 16-bit sums. Dense terms that together
//     cannot lift a document near the k-th best score are left out (MaxScore:
//     Turtle and Flood, "Query evaluation: strategies and optimizations", 1995).
//  2. It collects the documents whose sums are high enough, and looks up the
//     terms that were left out for those alone.
//  3. A finished sum bounds the true score from both sides. The k-th best lower
//     bound is the floor, and a document whose upper bound reaches the floor
//     becomes a candidate.
//
// At the end it asks for the exact scores of the candidates that are still in
// the running, which are seldom many more than k.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// Term is a term of a query. Its weight is not negative.
type Term struct {
	ID     uint32
	Weight float64
}

// Query asks for the documents with the best scores above zero. A score is the
// sum, over the terms, of the query's weight times the document's.
type Query struct {
	Terms []Term
	// Score returns the exact score of a document.
	Score func(document int) float64
	// Warm, if not nil, reads ahead what Score will for the given documents, so that
	// its waits for memory overlap.
	Warm func(documents []int)
	// Most, if not zero, is a sum that no document exceeds. It makes the sums of
	// a long query finer.
	Most float64
	// Loose says that a score may be any amount below its sum.
	Loose bool
	// Base, if not nil, is a further part of each document's score, right to
	// within BaseError.
	Base      []float32
	BaseError float64
	// Require lists clauses: a match holds one or more terms of each. It holds
	// no whole group of Exclude.
	Require, Exclude [][]uint32
	// Tie orders documents of equal score. Nil means by their numbers.
	Tie func(a, b int) int
}

// Part is a segment as one search sees it.
type Part struct {
	*Segment
	// First is the number of its first document.
	First int
	// Deleted holds the places that must not match.
	Deleted Set
	// Drift is for weights that have changed since the segment was built: each
	// by a factor between 1 and 1 + Drift.
	Drift float64
}

// cursor walks the list of a term in one segment. A dense term has a row, and
// any other postings.
type cursor struct {
	postings []posting // from the current window on
	row      []uint8
	greatest float64 // that the term adds to a score
	weight   uint16  // which multiplies its impacts
}

// Searcher is one goroutine's scratch for searches. The zero value is ready. It
// must be dropped after a panic.
type Searcher struct {
	sums   window // zero between windows
	found  found
	sample []uint16
	warmed uint32 // keeps the compiler from dropping the reads that fill the cache

	query      Query
	k          int
	floor      float64     // the score that a document must be able to reach
	lower      topk.Heap   // lower bounds, by index in candidates
	candidates []topk.Item // upper bounds, by document
	running    []int       // the candidates that reach the last floor
	best       topk.Heap   // exact scores

	// Of the current segment:
	part        Part
	filter      filter
	lists, rows []cursor // the rows by rising weight
	leftOut     int      // how many of the first rows are not in the sums
	leftOutMost int      // the most that those add
	high, low   float64  // the most and the least that 1 in a sum stands for
	excess      int      // the most by which a finished sum is too high
}

const (
	// levels is the sum that stands for the greatest score. The rest of the 16 bits
	// is for a row's impacts, which count as 256ths though they end at 255.
	levels = 65_000
	// termExcess is the most that rounding adds to a sum for each term, apart from
	// the coarse impacts of a row: 1 each from the weight, the impact and the product.
	termExcess = 3
	// maxTerms leaves half of the levels to the score. A longer query touches most
	// documents anyway, and scores them all exactly.
	maxTerms = levels / 2 / termExcess
	// leftOutShare is the part of the floor that the terms left out may add up to.
	// With more, looking them up costs more than adding them would.
	leftOutShare = 0.35
	// roundoff covers the rounding of weights to float32, and of the arithmetic here.
	roundoff = 1e-6
)

// Search returns the k best documents, best first. The slice is the searcher's own.
func (s *Searcher) Search(ctx context.Context, parts []Part, q Query, k int) ([]topk.Item, error) {
	defer s.release()
	s.start(q, k)
	for _, part := range parts {
		if err := s.searchPart(ctx, part); err != nil {
			return nil, err
		}
	}
	if q.Warm != nil {
		s.running = s.running[:0]
		for _, candidate := range s.candidates {
			if candidate.Score >= s.floor {
				s.running = append(s.running, candidate.Index)
			}
		}
		q.Warm(s.running)
	}
	// The best lower bounds go first, as their scores rule out most other candidates.
	for _, item := range s.lower.Items() {
		s.score(s.candidates[item.Index].Index)
		s.candidates[item.Index].Score = math.Inf(-1)
	}
	for i, candidate := range s.candidates {
		if candidate.Score >= s.floor {
			s.score(candidate.Index)
		}
		if i%windowPlaces == windowPlaces-1 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return s.best.Sorted(), nil
}

func (s *Searcher) start(q Query, k int) {
	s.query, s.k, s.floor, s.candidates = q, k, 0, s.candidates[:0]
	s.lower.Reset(k)
	s.best.ResetWith(k, q.Tie)
}

// release lets go of the segments, so that an idle searcher keeps none alive.
func (s *Searcher) release() {
	s.query, s.part, s.best.Tie = Query{}, Part{}, nil
	clear(s.lists[:cap(s.lists)])
	clear(s.rows[:cap(s.rows)])
	clear(s.filter.cursors[:cap(s.filter.cursors)])
}

func (s *Searcher) score(document int) {
	if score := s.query.Score(document); score > 0 {
		s.best.Push(document, score)
		s.raiseFloor(s.best.Floor())
	}
}

func (s *Searcher) raiseFloor(floor float64) {
	if floor > s.floor {
		s.floor = floor
	}
}

func (s *Searcher) searchPart(ctx context.Context, part Part) error {
	s.part = part
	if !s.filter.open(part, &s.query) || !s.openTerms() {
		return nil
	}
	if len(s.lists)+len(s.rows) > maxTerms {
		return s.scoreAll(ctx)
	}
	few, isSelective := s.filter.few(part.Len())
	for first := 0; first < part.Len(); first += windowPlaces {
		if err := ctx.Err(); err != nil {
			return err
		}
		sums := s.sums[:min(windowPlaces, part.rowLength()-first)]
		switch {
		case s.query.Base != nil:
			s.addUp(sums, first)
			s.collectWithBase(sums, first)
		case isSelective:
			s.leaveOut(math.MaxInt32)
			s.addUp(sums, first)
			few = s.collectFew(sums, first, few)
		default:
			s.leaveOut(int(leftOutShare * float64(s.needed())))
			s.addUp(sums, first)
			if s.floor == 0 && !s.query.Loose && s.filter.isEmpty() {
				s.seedFloor(sums, first)
			}
			s.collect(sums, first)
		}
	}
	return nil
}

// openTerms finds the query's terms in the segment, and scales their weights so
// that no sum overflows. It reports whether any document could reach the floor.
func (s *Searcher) openTerms() bool {
	s.lists, s.rows, s.leftOut, s.leftOutMost = s.lists[:0], s.rows[:0], 0, 0
	s.warmed += s.part.warm(s.query.Terms)
	var total, inRows, greatest float64
	for _, term := range s.query.Terms {
		c, ok := s.part.open(term.ID)
		if !ok {
			continue
		}
		c.greatest *= term.Weight
		total, greatest = total+c.greatest, max(greatest, c.greatest)
		if c.row != nil {
			s.rows, inRows = append(s.rows, c), inRows+c.greatest
		} else {
			s.lists = append(s.lists, c)
		}
	}
	if s.query.Most > 0 {
		total = max(greatest, min(total, s.query.Most*(1+roundoff)+inRows/math.MaxUint8))
	}
	terms := min(len(s.lists)+len(s.rows), maxTerms)
	const leastUnit = 1e-300
	unit := max(leastUnit, total/float64(levels-termExcess*terms))
	s.high = unit * max(1, 1+s.part.Drift) * (1 + roundoff)
	s.low = unit * min(1, 1+s.part.Drift) * (1 - roundoff)

	s.excess = termExcess * terms
	for i := range s.lists {
		s.lists[i].weight = uint16(s.lists[i].greatest/unit*(1<<16)/math.MaxUint16) + 1
	}
	for i := range s.rows {
		s.rows[i].weight = uint16(s.rows[i].greatest/unit*(1<<8)/math.MaxUint8) + 1
		s.excess += int(s.rows[i].weight>>8) + 1
	}
	slices.SortFunc(s.rows, func(a, b cursor) int { return cmp.Compare(a.weight, b.weight) })
	return s.query.Base != nil || terms > 0 && s.high*levels >= s.floor
}

// needed returns the least sum with which a document could reach the floor. A
// row's products are rounded down, so each may lack 1.
func (s *Searcher) needed() int {
	return max(1, int(min(s.floor/s.high, 2*levels))) - len(s.rows)
}

// leaveOut takes the lightest rows out of the sums, while they add at most so much.
func (s *Searcher) leaveOut(most int) {
	for s.leftOut < len(s.rows) && s.leftOutMost+int(s.rows[s.leftOut].weight) <= most {
		s.leftOutMost += int(s.rows[s.leftOut].weight)
		s.leftOut++
	}
}

func (s *Searcher) addUp(sums []uint16, first int) {
	for i := range s.lists {
		c := &s.lists[i]
		c.postings = c.postings[addList(&s.sums, c.postings, first, c.weight):]
	}
	for _, c := range s.rows[s.leftOut:] {
		addRow(sums, c.row[first:][:len(sums)], c.weight)
	}
}

// seedFloor takes a first floor from a sample of the window's highest sums. In the
// order of the places, many documents would each be among the best for a while.
func (s *Searcher) seedFloor(sums []uint16, first int) {
	const lanesPerMatch = 3
	if s.k > len(sums)/vectorPlaces {
		return
	}
	pieces := parallel.CeilDiv(lanesPerMatch*s.k, vectorPlaces)
	s.sample = s.sample[:0]
	for piece := range slices.Chunk(sums, parallel.RoundUp(parallel.CeilDiv(len(sums), pieces), vectorPlaces)) {
		var p peaks
		findPeaks(piece, &p)
		for lane := range p {
			if i := p.index(lane); !s.part.Deleted.Has(first + i) {
				s.sample = append(s.sample, piece[i])
			}
		}
		first += len(piece)
	}
	s.raiseFloor(s.low * float64(kthGreatest(s.sample, s.k)-s.excess))
}

// kthGreatest returns the k-th greatest of the sums, or 0 if there are fewer. It
// finds a bit at a time by counting, which has no branch to mispredict.
func kthGreatest(sums []uint16, k int) (kth int) {
	const leastBit = 1 << 6 // The rest would hardly raise the floor.
	for bit := 1 << 15; bit >= leastBit; bit >>= 1 {
		reaching := 0
		for _, sum := range sums {
			if int(sum) >= kth+bit {
				reaching++
			}
		}
		if reaching >= k {
			kth += bit
		}
	}
	return kth
}

// collect considers the places whose sums are high enough, and clears the sums.
func (s *Searcher) collect(sums []uint16, first int) {
	for len(sums) > 0 {
		needed := s.needed()
		scanned, n := collect(sums, uint16(min(max(0, needed-s.leftOutMost), math.MaxUint16)), &s.found)
		for _, p := range s.found[:n] {
			s.finish(first+p.place(), int(uint16(p)), needed)
		}
		sums, first = sums[scanned:], first+scanned
	}
}

// collectFew is collect for a filter that only the given places may pass. It
// returns those past the window.
func (s *Searcher) collectFew(sums []uint16, first int, few []uint16) []uint16 {
	needed := s.needed()
	for ; len(few) > 0 && int(few[0]) < first+len(sums); few = few[1:] {
		s.finish(int(few[0]), int(sums[int(few[0])-first]), needed)
	}
	clear(sums)
	return few
}

// collectWithBase is collect for a query with a base.
func (s *Searcher) collectWithBase(sums []uint16, first int) {
	bases := s.query.Base[s.part.First+first : s.part.First+min(first+len(sums), s.part.Len())]
	high, margin := s.high, s.query.BaseError+s.high*float64(len(s.rows))
	for i, base := range bases {
		if float64(base)+high*float64(sums[i])+margin >= s.floor {
			s.consider(first+i, int(sums[i]), float64(base))
		}
	}
	clear(sums)
}

// finish adds the terms that were left out of a sum, the heaviest first, for as
// long as it could still become what is needed.
func (s *Searcher) finish(place, sum, needed int) {
	rest := s.leftOutMost
	for i := s.leftOut - 1; i >= 0 && sum+rest >= needed; i-- {
		c := &s.rows[i]
		sum, rest = sum+int(rowProduct(c.row[place], c.weight)), rest-int(c.weight)
	}
	if sum >= needed {
		s.consider(place, sum, 0)
	}
}

// consider makes a candidate of a document with a finished sum, if it may match.
func (s *Searcher) consider(place, sum int, base float64) {
	sum += len(s.rows)
	upper := base + s.query.BaseError + s.high*float64(sum)
	if upper < s.floor || !s.passes(place) {
		return
	}
	document := s.part.First + place
	if s.query.Loose {
		s.score(document) // Nothing else gives a lower bound.
		return
	}
	s.lower.Push(len(s.candidates), base-s.query.BaseError+s.low*float64(sum-s.excess))
	s.candidates = append(s.candidates, topk.Item{Index: document, Score: upper})
	s.raiseFloor(s.lower.Floor())
}

func (s *Searcher) passes(place int) bool {
	return place < s.part.Len() && !s.part.Deleted.Has(place) && s.filter.passes(place)
}

// scoreAll scores every document of the segment exactly.
func (s *Searcher) scoreAll(ctx context.Context) error {
	for place := range s.part.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if s.passes(place) {
			s.score(s.part.First + place)
		}
	}
	return nil
}
