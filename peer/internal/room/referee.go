package room

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// warmUp is how long a referee is a witness before it takes over. By then it has measured its links, and has the
// histories and the open claims.
const warmUp = 1500 * clock.Millisecond

// seatReferee settles who is in authority in a draft. If that changes, the draft begins a tenure at this member's books.
func (r *Room) seatReferee(now clock.Micros, s *wire.State, parsed *rules.Rules) {
	if r.state == nil {
		return
	}
	s.Warming = false
	next, present := termsOf(s, parsed, nil).Referee(), r.Terms().Referee()
	if next != 0 && next != present && !r.warm(now, next) {
		s.Warming, next = true, 0
	}
	if next != present {
		s.Tenure, s.Cuts = s.Epoch.Number, r.env.Books()
	}
}

func (r *Room) warm(now clock.Micros, id claim.MemberID) bool {
	w := r.watched[id]
	return id == r.self || (w != nil && now >= w.since+warmUp)
}

// endWarmUp publishes the epoch in which a referee that was waiting takes over.
func (r *Room) endWarmUp(now clock.Micros) {
	if !r.state.Warming || !r.hosting() {
		return
	}
	named := *r.Terms()
	if named.Warming = false; r.warm(now, named.Referee()) {
		r.publish(now, r.draft())
	}
}
