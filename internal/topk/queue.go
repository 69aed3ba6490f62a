package topk

// Queue gives up its items best first, for when the number wanted is not known
// or scores fall meanwhile. After Init, the best is at index 0.
type Queue []Item

// Init puts the items in order, in linear time.
func (q Queue) Init() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

// Lower gives the best item a lower score.
func (q Queue) Lower(score float64) {
	q[0].Score = score
	q.sink(0)
}

// Pop removes the best item.
func (q *Queue) Pop() {
	last := len(*q) - 1
	(*q)[0], *q = (*q)[last], (*q)[:last]
	q.sink(0)
}

func (q Queue) sink(i int) {
	for child := 2*i + 1; child < len(q); i, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1].before(q[child]) {
			child++
		}
		if q[i].before(q[child]) {
			return
		}
		q[i], q[child] = q[child], q[i]
	}
}
