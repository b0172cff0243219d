package room

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	// silenceLimit is how long a member can be silent before it has left.
	silenceLimit = 10 * clock.Second
	// goneGrace is how long the host waits before it removes a member that it knows has gone. The claims that the member
	// saw coming must reach the host first.
	goneGrace = 500 * clock.Millisecond
)

// watch is what this member knows of another's presence.
type watch struct {
	since  clock.Micros
	gone   claim.Departure // set once it has said so, or shown it
	goneAt clock.Micros

	epoch      uint64 // the latest that it has reported
	progressAt clock.Micros
	forwarded  uint64
	astray     bool         // it has long been in epochs that the host never had
	alignedAt  clock.Micros // when it last reported an epoch that this member knows, or this one was not the host
}

// Receive takes a message about the room from a member, or from the host that has admitted this one.
func (r *Room) Receive(now clock.Micros, from claim.MemberID, m *wire.Message) error {
	switch {
	case r.over():
	case m.Kind == wire.KindState:
		return r.receiveState(now, m)
	case r.watched[from] == nil:
	case m.Kind == wire.KindStatus:
		r.noteEpoch(now, from, m.Epoch)
	case m.Kind == wire.KindLeave:
		r.markGone(now, from, claim.Left)
	}
	return nil
}

func (r *Room) markGone(now clock.Micros, id claim.MemberID, why claim.Departure) {
	if w := r.watched[id]; w != nil && w.gone == "" {
		w.gone, w.goneAt = why, now
	}
}

// missing reports whether another member has gone, or has been silent for so long.
func (r *Room) missing(id claim.MemberID, silence clock.Micros) bool {
	return id != r.self && (r.watched[id].gone != "" || r.env.Silence(id) >= silence)
}

// departure returns why a member is due to be removed, or nothing.
func (r *Room) departure(now clock.Micros, id claim.MemberID) claim.Departure {
	switch w := r.watched[id]; {
	case w == nil:
	case w.gone != "" && now >= w.goneAt+goneGrace:
		return w.gone
	case r.env.Silence(id) >= silenceLimit || w.astray:
		return claim.Silent
	}
	return ""
}

// removeGone removes those who are due, if this member is the host or everyone before it is among them. So a host that
// leaves, crashes or is cut off is replaced in the same way.
func (r *Room) removeGone(now clock.Micros) {
	var gone []claim.MemberID
	senior := true
	for i := range r.state.Members {
		switch id := r.state.Members[i].ID; {
		case id == r.self:
			senior = false
		case r.departure(now, id) != "":
			gone = append(gone, id)
		case senior:
			return
		}
	}
	if len(gone) == 0 {
		return
	}
	s := r.draft()
	if !r.hosting() {
		if !r.catchUp(now, s) {
			return
		}
		// The old host will not resend its last epochs, and a member that skipped one would miss the cuts in it.
		for id := range r.others {
			r.passOn(id)
		}
	}
	for _, id := range gone {
		r.remove(now, s, id, r.departure(now, id), wire.MaxSettled/len(gone))
	}
	r.publish(now, s)
}

// catchUp keeps a takeover from forking the room, when the old host's last epochs reached others but not this member. It
// gives them time to be passed on, and failing that numbers the draft above them.
func (r *Room) catchUp(now clock.Micros, draft *wire.State) (ready bool) {
	own := r.state.Epoch.Number
	for _, w := range r.watched {
		if w.epoch > own && w.gone == "" {
			draft.Epoch.Number = max(draft.Epoch.Number, min(w.epoch, own+maxEpochs)+1)
		}
	}
	if draft.Epoch.Number > own+1 && r.takeOverAt == clock.Never {
		r.takeOverAt = now + 2*lagLimit
	}
	return draft.Epoch.Number == own+1 || now >= r.takeOverAt
}

// updateWatched follows a change of members.
func (r *Room) updateWatched(now clock.Micros) {
	for id := range r.watched {
		if r.seat(id) == nil {
			delete(r.watched, id)
		}
	}
	for _, f := range r.state.Former {
		if r.lost[f.ID] == nil {
			r.lost[f.ID] = &lost{at: now, calledAt: -clock.Never}
		}
	}
	for id := range r.lost {
		if r.former(id) == nil {
			delete(r.lost, id)
		}
	}
	for id := range r.others {
		if r.watched[id] == nil {
			r.watched[id] = &watch{since: now, epoch: r.seat(id).Joined, progressAt: now, alignedAt: now}
		}
	}
}
