package sim

import "github.com/hitclaim/hitclaim/claim/clock"

type task struct {
	at    clock.Micros
	order uint64
	do    func()
}

func (t *task) before(u *task) bool { return t.at < u.at || (t.at == u.at && t.order < u.order) }

// agenda is a binary heap of tasks, soonest first. Package heap would allocate for each, and every packet is one.
type agenda []task

func (a *agenda) push(t task) {
	*a = append(*a, t)
	heap, hole := *a, len(*a)-1
	for hole > 0 && t.before(&heap[(hole-1)/2]) {
		heap[hole], hole = heap[(hole-1)/2], (hole-1)/2
	}
	heap[hole] = t
}

func (a *agenda) pop() task {
	heap, n := *a, len(*a)-1
	first, last, hole := heap[0], heap[n], 0
	for child := 1; child < n; child = 2*hole + 1 {
		if child+1 < n && heap[child+1].before(&heap[child]) {
			child++
		}
		if last.before(&heap[child]) {
			break
		}
		heap[hole], hole = heap[child], child
	}
	heap[hole] = last
	heap[n], *a = task{}, heap[:n]
	return first
}
