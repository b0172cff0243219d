package sidecar

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

type claimRequest struct {
	acting
	Shot   uint64 `api:"required"`
	View   uint64
	Claims []claimed `api:"required"`
}

type claimed struct {
	Target claim.MemberID `api:"required"`
	Parts  []*codec.Label `api:"required"`
	Pose   *citedPose
	Frame  *uint16
	Flight *clock.Micros
	Origin *geom.Vec
	Legs   []claim.Turn
}

// citedPose takes every field of a view's pose, so that a game can change one and send it back.
type citedPose struct {
	drawn
	Life     uint32       `api:"required"`
	Time     clock.Micros `api:"required"`
	Position geom.Vec     `api:"required"`
	Stance   codec.Label
}

type claimReply struct {
	Shot uint64
	Hits []hit
}

func (c *conn) claim(r *room, q *claimRequest) (*claimReply, error) {
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	claims := make([]claim.Given, len(q.Claims))
	for i, given := range q.Claims {
		field := fmt.Sprintf("claims[%d]", i)
		var d claim.Drawn
		if given.Pose != nil {
			target, _ := r.Identify(given.Target.Body()) // a claim on one that is unknown is left out
			d, err = given.Pose.of(given.Target, target.Kind, s.Terms.Rules, field+".pose")
		} else {
			d, err = c.views.drawn(r, s.ID, q, &given, field+".target")
		}
		if err != nil {
			return nil, err
		}
		parts, err := partIndexes(d.StanceIn(s.Terms.Rules), field+".parts", given.Parts)
		if err != nil {
			return nil, err
		}
		claims[i] = given.complete(claim.Cite(&d, parts))
	}
	hits, err := q.in(r).ClaimAsGiven(q.Shot, claims, nil)
	return &claimReply{q.Shot, describeHits(s.Terms.Rules, hits)}, err
}

// complete adds what the game gave of the blow or the impact.
func (given *claimed) complete(cited claim.Claim) claim.Given {
	c := claim.Given{Claim: cited, HasOrigin: given.Origin != nil, HasFlight: given.Flight != nil}
	c.Legs = claim.NewLegs(given.Legs)
	if given.Frame != nil {
		c.Frame = *given.Frame
	}
	if c.HasFlight {
		c.Flight = *given.Flight
	}
	if c.HasOrigin {
		c.Origin = *given.Origin
	}
	return c
}

// later reports whether the hit came after the frame in which its shot was fired.
func (given *claimed) later() bool {
	c := given.complete(claim.Claim{})
	return c.Frame != 0 || c.Flight != 0 || (c.HasOrigin && !c.HasFlight)
}

func (p *citedPose) of(target claim.MemberID, kind string, r *rules.Rules, field string) (d claim.Drawn, err error) {
	d = p.Drawn
	d.ID, d.Kind = target.Body(), kind
	d.Life, d.Time = p.Life, p.Time
	d.Position = p.Position
	d.Orientation = cmp.Or(d.Orientation, geom.Yaw(d.Yaw))
	d.Stance, err = stanceIndex(r.Of(kind), field+".stance", p.Stance)
	return d, err
}

func (v *views) drawn(r *room, self claim.MemberID, q *claimRequest, given *claimed, field string) (claim.Drawn, error) {
	view, err := v.cited(r, cmp.Or(q.Body, self.Body()), q.Shot, q.View)
	if given.later() {
		view, _, err = v.find(r, q.View)
	}
	if err != nil {
		_, badShot := q.in(r).Claim(q.Shot, nil, nil) // no view would help a shot that is too old, so say that first
		return claim.Drawn{}, cmp.Or(badShot, err)
	}
	isTarget := func(d claim.Drawn) bool { return d.Target() == given.Target }
	if given.Target == self && !slices.ContainsFunc(view, isTarget) { // the member's own view lacks it
		view = q.in(r).View(nil)
	}
	i := slices.IndexFunc(view, isTarget)
	if i < 0 {
		return claim.Drawn{}, invalid(field, "body %d is not in that view", given.Target)
	}
	return view[i], nil
}

// partIndexes reads a part for each pellet. Null, -1 and "" are misses.
func partIndexes(stance *rules.Stance, field string, given []*codec.Label) (parts claim.Parts, err error) {
	if len(given) > rules.MaxPellets {
		return parts, invalid(field, "a shot has at most %d pellets", rules.MaxPellets)
	}
	if len(stance.Parts) == 0 {
		return parts, invalid(field, "that body is scenery, and has no parts")
	}
	for pellet, label := range given {
		if label == nil || *label == (codec.Label{Number: -1}) || *label == (codec.Label{Named: true}) {
			continue
		}
		index, name := label.Number, fmt.Sprint("number ", label.Number)
		if label.Named {
			index = int64(slices.IndexFunc(stance.Parts, func(p rules.Part) bool { return p.Name == label.Name }))
			name = fmt.Sprintf("%.64q", label.Name)
		}
		if index < 0 || index >= int64(len(stance.Parts)) {
			return parts, invalid(fmt.Sprintf("%s[%d]", field, pellet), "stance %q has no part %s; its parts are %s",
				stance.Name, name, listed(stance.Parts, func(p rules.Part) string { return p.Name }))
		}
		parts.Set(pellet, int(index))
	}
	return parts, nil
}
