package replay

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Body is an added body while one member owns it. Its poses are in that member's log, and on that member's clock.
type Body struct {
	ID    recorded.BodyID `json:"id"`
	Name  string          `json:"name"`
	Kind  string          `json:"kind"`
	Owner claim.MemberID  `json:"owner"`
	// Until is when it was removed or passed on, or else when its owner's log ends. It stays at its last pose till then.
	Until clock.Micros `json:"until_us"`

	track
	removed *clock.Micros // on its owner's clock
}

type holding struct {
	body  recorded.BodyID
	owner claim.MemberID
}

// body finds or starts one. It returns nil for a body or an owner that the fold does not know.
func (r *reading) body(id recorded.BodyID, owner claim.MemberID) *Body {
	b, known, member := r.bodies[holding{id, owner}], r.fold.Body(id), r.member(owner)
	if b == nil && known != nil && member != nil {
		b = &Body{ID: id, Kind: known.Kind, Owner: owner, track: track{owner: member, kind: known.Kind}}
		r.bodies[holding{id, owner}] = b
		r.match.Bodies = append(r.match.Bodies, b)
	}
	return b
}

// trackOf returns nil if the logs do not know the body.
func (r *reading) trackOf(id recorded.BodyID, owner claim.MemberID) *track {
	if b := r.body(id, owner); b != nil {
		return &b.track
	}
	if m := r.member(claim.MemberID(id)); m != nil {
		return &m.track
	}
	return nil
}

func (r *reading) addRemoval(self *Member, rec *record.Record) {
	if b := r.bodies[holding{recorded.BodyID(rec.Body.ID), self.ID}]; b != nil {
		b.removed = new(rec.At)
	}
}

// settleBodies names each body and says when it ends, once the clocks are aligned.
func (r *reading) settleBodies(folded *recorded.Match) {
	bodies := r.match.Bodies
	for _, b := range bodies {
		b.Name = folded.Body(b.ID).Name()
		b.Until = *cmp.Or(b.removed, &b.owner.last) + b.owner.shift
	}
	slices.SortStableFunc(bodies, func(a, b *Body) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Until, b.Until))
	})
	// A crashed host's bodies stand where they were until the next host takes them.
	for i := 1; i < len(bodies); i++ {
		if last, next := bodies[i-1], bodies[i]; last.ID == next.ID && len(next.poses) > 0 {
			last.Until = next.poses[0].time + next.owner.shift
		}
	}
}

// Poses returns those between two times of the match, and one more at each end to blend with.
func (b *Body) Poses(from, to clock.Micros) []Pose {
	if from >= b.Until || b.after(to-b.owner.shift) == 0 {
		return []Pose{}
	}
	return b.track.Poses(from, to)
}

// At returns the body's pose at a time of the match, if it had one.
func (b *Body) At(t clock.Micros) (p claim.Pose, posed bool) {
	i := b.after(t - b.owner.shift)
	if i == 0 || t >= b.Until {
		return p, false
	}
	return claim.Pose{Body: b.blend(i, t-b.owner.shift), Alive: b.poses[i-1].alive}, true
}
