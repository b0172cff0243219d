package sidecar

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
)

// views is the latest views that a connection was handed, numbered from 1, and the shots that it fired in them.
type views struct {
	last uint64
	ring [keptViews]struct {
		room *room
		view claim.View
	}
	shots     []shotView // newest last
	described []drawn    // reused from reply to reply
}

type shotView struct {
	room       *room
	shooter    claim.BodyID
	shot, view uint64
}

func (v *views) take(r *room, viewer *peer.Game) claim.View {
	v.last++
	kept := &v.ring[v.last%keptViews]
	kept.room, kept.view = r, viewer.View(kept.view[:0])
	return kept.view
}

// find returns a view of a room by its number, or the latest for 0, and the number that it has.
func (v *views) find(r *room, number uint64) (claim.View, uint64, error) {
	for n := v.last; n > 0 && v.last-n < keptViews; n-- {
		if kept := &v.ring[n%keptViews]; kept.room == r && (number == 0 || number == n) {
			return kept.view, n, nil
		}
	}
	if number == 0 {
		return nil, 0, claim.Errorf(errUnknownView, "view",
			"this connection has no view of the room; call frame or view first")
	}
	return nil, 0, claim.Errorf(errUnknownView, "view",
		"view %d is not of this room, or not among this connection's last %d", number, keptViews)
}

func (v *views) fired(s shotView) { v.shots = append(v.shots[max(0, len(v.shots)-keptShots+1):], s) }

// cited returns the view that a claim names or, for 0, the one in which its shot was fired.
func (v *views) cited(r *room, shooter claim.BodyID, shot, number uint64) (claim.View, error) {
	if number == 0 {
		number = v.ofShot(r, shooter, shot)
	}
	if number == 0 {
		return nil, claim.Errorf(errUnknownView, "view", "this connection has no view for shot %d; give one", shot)
	}
	view, _, err := v.find(r, number)
	return view, err
}

// ofShot looks from the newest, since shots count from 1 again when the member joins afresh.
func (v *views) ofShot(r *room, shooter claim.BodyID, shot uint64) uint64 {
	for _, s := range slices.Backward(v.shots) {
		if s.room == r && s.shooter == shooter && s.shot == shot {
			return s.view
		}
	}
	return 0
}
