package sidecar

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

type poseRequest struct {
	Position    geom.Vec `api:"required"`
	Velocity    geom.Vec
	Yaw, Pitch  float64
	Orientation geom.Quat
	Stance      codec.Label
	Extra       claim.Extra
	Time        *clock.Micros
}

// place gives the pose to one of the room's three calls that take one.
func (c *conn) place(r *room, q *poseRequest, call func(claim.Pose) error) error {
	s, err := r.current()
	if err != nil {
		return err
	}
	stance, err := stanceIndex(s.Terms.Rules, "stance", q.Stance)
	if err != nil {
		return err
	}
	return call(claim.Pose{
		Time: c.roomTime(r, q.Time), Body: claim.Body{Position: q.Position, Orientation: q.Orientation, Stance: stance},
		Velocity: q.Velocity, Yaw: q.Yaw, Pitch: q.Pitch, Extra: q.Extra,
	})
}

func (c *conn) pose(r *room, q *poseRequest) (none, error) { return none{}, c.place(r, q, r.Pose) }

func (c *conn) spawn(r *room, q *poseRequest) (none, error) { return none{}, c.place(r, q, r.Spawn) }

func (c *conn) teleport(r *room, q *poseRequest) (none, error) {
	return none{}, c.place(r, q, r.Teleport)
}

func (c *conn) frame(r *room, q *poseRequest) (*viewReply, error) {
	if err := c.place(r, q, r.Pose); err != nil {
		return nil, err
	}
	return c.view(r, nil)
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

func (c *conn) view(r *room, _ *none) (*viewReply, error) {
	s, err := r.current()
	if err != nil {
		return nil, err
	}
	view := c.views.take(r)
	poses := c.views.described[:0]
	for _, d := range view {
		poses = append(poses, drawn{d, s.Terms.Rules.Stance(d.Stance).Name})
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
