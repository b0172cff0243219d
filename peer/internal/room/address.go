package room

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A member's addresses can change while it is in a room. Its seat follows, so that every member's invites, and the
// answers that send a joiner to the host, name the addresses as they are now.

// moveInterval is the least time between two requests to move a seat, and between two epochs that grant one.
const moveInterval = 2 * clock.Second

// Addresses is where this member can be reached now, and paces the moving of seats.
type Addresses struct {
	own    []string
	moveAt clock.Micros
}

// Set replaces this member's addresses.
func (a *Addresses) Set(addrs []string) { a.own = fitAddrs(addrs) }

// takeMove reports whether a seat is to be moved to some addresses now, and if so puts off the next move.
func (a *Addresses) takeMove(now clock.Micros, seat *wire.Seat, addrs []string) bool {
	if now < a.moveAt || slices.Equal(seat.Addrs, addrs) {
		return false
	}
	a.moveAt = now + moveInterval
	return true
}

// moved returns the draft of a state in which a member has other addresses.
func moved(s *wire.State, member claim.MemberID, addrs []string) *wire.State {
	next := draft(s, s.Members[0].ID)
	seatByID(next, member).Addrs = slices.Clone(addrs)
	return next
}

// tellAddrs has this member's seat brought up to date, if it is not. The request to the host is a join under the ID that
// the member already has. It holds no secret, so it admits nobody.
func (r *Room) tellAddrs(now clock.Micros) {
	switch own := r.Addrs.own; {
	case !r.Addrs.takeMove(now, seatByID(r.state, r.self), own):
	case r.hosting():
		r.publish(now, moved(r.state, r.self, own))
	default:
		request := wire.Join{ID: r.self, Name: r.config.Name, Role: r.config.Role, Addrs: own}
		r.env.Tell(r.state.Members[0].Key, &wire.Message{Kind: wire.KindJoin, Join: request})
	}
}

// Invite returns an invite that names this member and the longest-standing others, so that it outlives any one of them.
func (r *Room) Invite() wire.Invite {
	invite := wire.Invite{Room: r.id, Secret: r.state.Secret, Hidden: r.config.Hidden}
	invite.Contacts = []claim.Contact{{Key: r.key, Addrs: r.Addrs.own}}
	for _, m := range others(r.state, r.self) {
		if invite.Hidden {
			m.Addrs = nil // a relay that another member names may be its own
		}
		invite.Contacts = append(invite.Contacts, m.Contact)
	}
	invite.Contacts = invite.Contacts[:min(len(invite.Contacts), wire.MaxInviteContacts)]
	return invite
}

// fitAddrs returns as many of the addresses as the wire allows, in their order.
func fitAddrs(addrs []string) (fitted []string) {
	total := 0
	for _, addr := range addrs {
		if len(fitted) < claim.MaxAddrs && len(addr) <= claim.MaxAddrLen && total+len(addr) <= wire.MaxContactBytes {
			fitted = append(fitted, addr)
			total += len(addr)
		}
	}
	return fitted
}
