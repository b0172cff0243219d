package sidecar

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
)

type equipRequest struct {
	acting
	Slot   uint8  `api:"required"`
	Weapon string `api:"required"`
}

func (*conn) equip(r *room, q *equipRequest) (none, error) {
	return none{}, q.in(r).Equip(q.Slot, q.Weapon)
}

type cancelRequest struct {
	acting
	Slot *uint8
}

func (*conn) cancel(r *room, q *cancelRequest) (none, error) {
	switch {
	case q.Slot == nil:
		return none{}, q.in(r).Cancel(peer.AnySlot)
	case *q.Slot == peer.AnySlot:
		return none{}, invalid("slot", "there is no slot %d", *q.Slot)
	}
	return none{}, q.in(r).Cancel(*q.Slot)
}

type impulseRequest struct {
	acting
	Velocity geom.Vec `api:"required"`
}

func (*conn) impulse(r *room, q *impulseRequest) (none, error) {
	return none{}, q.in(r).Impulse(q.Velocity)
}

type dieRequest struct {
	acting
	peer.Death
}

func (*conn) die(r *room, q *dieRequest) (none, error) { return none{}, q.in(r).Die(q.Death) }

type trajectoryRequest struct {
	acting
	Shooter claim.MemberID
	Shot    uint64 `api:"required"`
	Flight  clock.Micros
}

type trajectoryReply struct {
	Position, Velocity geom.Vec
	Over               bool
	Legs               []claim.Leg
	End                claim.Turn
}

func (*conn) trajectory(r *room, q *trajectoryRequest) (*trajectoryReply, error) {
	path, err := q.in(r).Trajectory(q.Shooter, q.Shot)
	if err != nil {
		return nil, err
	}
	reply := &trajectoryReply{Over: q.Flight >= path.End.Flight, End: claim.Turn{Flight: path.End.Flight, Origin: path.End.Point}}
	reply.Position, reply.Velocity = path.At(q.Flight)
	for i := range path.Len() {
		reply.Legs = append(reply.Legs, *path.Leg(i))
	}
	return reply, nil
}
