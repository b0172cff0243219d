package sidecar

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// acting names the body that an op is for. With 0 that is the member's own.
type acting struct{ Body claim.BodyID }

func (a acting) in(r *room) *peer.Game { return r.As(a.Body) }

func (a acting) status(r *room) (s peer.Status, err error) {
	err = a.in(r).Status(&s)
	return s, err
}

type poseRequest struct {
	acting
	Position    geom.Vec `api:"required"`
	Velocity    geom.Vec
	Yaw, Pitch  float64
	Orientation geom.Quat
	Stance      codec.Label
	Hurtboxes   claim.Hurtboxes
	On          claim.BodyID
	Extra       claim.Extra
	Time        *clock.Micros
}

// poseOf returns the pose that a request gives. Its fields have a prefix in errors.
func (c *conn) poseOf(r *room, in *rules.Rules, q *poseRequest, prefix string) (claim.Pose, error) {
	if q.Body != 0 {
		who, known := r.Identify(q.Body)
		if !known || (who.Added() && in.Body(who.Kind) == nil) {
			return claim.Pose{}, nil // it has no stances: the room refuses it, or passes it over as removed
		}
		in = in.Of(who.Kind)
	}
	stance, err := stanceIndex(in, prefix+"stance", q.Stance)
	return claim.Pose{
		Body:     claim.Body{Position: q.Position, Orientation: q.Orientation, Stance: stance, Hurtboxes: q.Hurtboxes},
		Velocity: q.Velocity, Yaw: q.Yaw, Pitch: q.Pitch, Extra: q.Extra, On: q.On, Time: c.roomTime(r, q.Time),
	}, err
}

// place gives the pose to one of the room's three calls that take one.
func (c *conn) place(r *room, q *poseRequest, call func(*peer.Game, claim.Pose) error) (none, error) {
	s, err := q.status(r)
	if err != nil {
		return none{}, err
	}
	pose, err := c.poseOf(r, s.Terms.Rules, q, "")
	if err != nil {
		return none{}, err
	}
	return none{}, call(q.in(r), pose)
}

func (c *conn) pose(r *room, q *poseRequest) (none, error) { return c.place(r, q, (*peer.Game).Pose) }

func (c *conn) spawn(r *room, q *poseRequest) (none, error) { return c.place(r, q, (*peer.Game).Spawn) }

func (c *conn) teleport(r *room, q *poseRequest) (none, error) {
	return c.place(r, q, (*peer.Game).Teleport)
}

type frameRequest struct {
	poseRequest
	Position *geom.Vec // may be left out if Bodies is given
	Bodies   []listedPose
}

type listedPose struct {
	poseRequest
	Body claim.BodyID `api:"required"`
}

func (c *conn) frame(r *room, q *frameRequest) (*viewReply, error) {
	var err error
	switch {
	case q.Position == nil && (q.Bodies == nil || q.poseRequest != poseRequest{acting: q.acting, Time: q.Time}):
		err = invalid("position", "position is missing")
	case q.Bodies == nil:
		q.poseRequest.Position = *q.Position
		_, err = c.pose(r, &q.poseRequest)
	default:
		err = c.poseAll(r, q)
	}
	if err != nil {
		return nil, err
	}
	return c.view(r, &q.acting)
}

// poseAll gives the room the poses of a frame's bodies, and then its own if it has one. Its time stands for any of theirs
// that is left out.
func (c *conn) poseAll(r *room, q *frameRequest) error {
	s, err := q.status(r)
	if err != nil {
		return err
	}
	poses := make([]peer.BodyPose, len(q.Bodies), len(q.Bodies)+1)
	for i := range q.Bodies {
		listed := &q.Bodies[i]
		listed.acting.Body, listed.Time = listed.Body, cmp.Or(listed.Time, q.Time)
		poses[i].ID = listed.Body
		if poses[i].Pose, err = c.poseOf(r, s.Terms.Rules, &listed.poseRequest, fmt.Sprintf("bodies[%d].", i)); err != nil {
			return err
		}
	}
	if q.Position != nil {
		q.poseRequest.Position = *q.Position
		own, err := c.poseOf(r, s.Terms.Rules, &q.poseRequest, "")
		if err != nil {
			return err
		}
		poses = append(poses, peer.BodyPose{ID: q.Body, Pose: own})
	}
	err = r.Poses(poses)
	refusal := coded(err)
	if refusal == nil || !strings.HasPrefix(refusal.Field, "[") {
		return err
	}
	if refusal.Code == claim.ErrNoBody {
		return claim.Errorf(refusal.Code, "", "%s; give this frame only bodies", refusal.Message)
	}
	if field, own := strings.CutPrefix(refusal.Field, fmt.Sprintf("[%d].", len(q.Bodies))); own {
		return claim.Errorf(refusal.Code, field, "%s", refusal.Message)
	}
	return claim.Errorf(refusal.Code, "bodies"+refusal.Field, "%s", refusal.Message)
}

type drawn struct {
	claim.Drawn
	StanceName string
}

type viewReply struct {
	View   uint64
	Poses  []drawn
	Status status
}

func (c *conn) view(r *room, q *acting) (*viewReply, error) {
	s, err := q.status(r)
	if err != nil {
		return nil, err
	}
	poses := c.views.described[:0]
	for _, d := range c.views.take(r, q.in(r)) {
		d.Hurtboxes = d.Fitted(s.Terms.Rules)
		poses = append(poses, drawn{d, d.StanceIn(s.Terms.Rules).Name})
	}
	c.views.described = poses
	return &viewReply{c.views.last, poses, describeStatus(&s)}, nil
}

func stanceIndex(r *rules.Rules, field string, stance codec.Label) (uint8, error) {
	unknown := func(given string) error {
		return invalid(field, "the rules have no stance %s; their stances are %s",
			given, listed(r.Stances, func(s rules.Stance) string { return s.Name }))
	}
	if !stance.Named {
		if stance.Number < 0 || stance.Number >= int64(len(r.Stances)) {
			return 0, unknown(fmt.Sprint("number ", stance.Number))
		}
		return uint8(stance.Number), nil
	}
	index, ok := r.StanceIndex(stance.Name)
	if !ok {
		return 0, unknown(fmt.Sprintf("%.64q", stance.Name))
	}
	return index, nil
}
