package claim

import "github.com/hitclaim/hitclaim/claim/clock"

// HistorySize is how many poses a History spans: over four seconds at 60 a second.
const HistorySize = 256

// History holds one member's recent poses. They may be added late, out of order or twice. The zero value is empty.
// The pointers that it returns are valid until the next Add.
type History struct {
	ring   [HistorySize]Pose // pose n is at n % HistorySize
	newest uint64
}

// Add stores a pose, and reports whether it did. It turns away a repeat, a pose that is too old to keep, and one whose
// time does not lie between those of its neighbours, so that the history is always in order of time.
func (h *History) Add(p *Pose) bool {
	if p.Number < h.oldest() || h.Numbered(p.Number) != nil {
		return false
	}
	if before := h.Previous(p.Number); before != nil && before.Time >= p.Time {
		return false
	}
	if after := h.next(p.Number); after != nil && after.Time <= p.Time {
		return false
	}
	h.ring[p.Number%HistorySize] = *p
	h.newest = max(h.newest, p.Number)
	return true
}

// Numbered returns the pose with that number, or nil.
func (h *History) Numbered(number uint64) *Pose {
	if p := &h.ring[number%HistorySize]; p.Number == number && number >= h.oldest() {
		return p
	}
	return nil
}

// Newest returns the latest pose, or nil.
func (h *History) Newest() *Pose { return h.Numbered(h.newest) }

// Around returns the last pose at or before t, and the first after it. Either may be nil.
func (h *History) Around(t clock.Micros) (before, after *Pose) {
	for before = h.Newest(); before != nil && before.Time > t; before = h.Previous(before.Number) {
		after = before
	}
	return before, after
}

// Draw returns the member as it was at t. Where there is nothing to blend towards, because poses have run out or the
// next lies across a break, the last one is carried on for at most one pose interval. Then the pose freezes, and its
// time with it, so a drawn time is always one at which the member really was about there.
func (h *History) Draw(t, interval clock.Micros) (d Drawn, ok bool) {
	from, to := h.Around(t)
	if from == nil {
		return d, false
	}
	if to == nil || to.Breaks != from.Breaks {
		t = min(t, from.Time+interval)
		to = from
	}
	return Drawn{Pose: Blend(from, to, t), From: from.Number, To: to.Number}, true
}

func (h *History) oldest() uint64 { return max(h.newest, HistorySize) - HistorySize + 1 }

// Previous returns the latest pose with a lower number, or nil.
func (h *History) Previous(number uint64) *Pose {
	for n := min(number-1, h.newest); n >= h.oldest(); n-- {
		if p := h.Numbered(n); p != nil {
			return p
		}
	}
	return nil
}

func (h *History) next(number uint64) *Pose {
	for n := number + 1; n <= h.newest; n++ {
		if p := h.Numbered(n); p != nil {
			return p
		}
	}
	return nil
}
