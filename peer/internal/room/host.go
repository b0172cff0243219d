package room

import (
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// What only the host can do. Each change is one new epoch.

func (r *Room) hosting() bool { return r.state.Members[0].ID == r.self }

// change publishes what edit makes of a draft, unless it fails.
func (r *Room) change(now clock.Micros, edit func(*wire.State) error) error {
	if err := r.mustHost(); err != nil {
		return err
	}
	s := r.draft()
	if err := edit(s); err != nil {
		return err
	}
	r.publish(now, s)
	return nil
}

func (r *Room) mustHost() error {
	if !r.hosting() {
		host := &r.state.Members[0]
		return claim.Errorf(claim.ErrNotHost, "", "only the host can do that, and the host is %q (%d)", host.Name, host.ID)
	}
	return nil
}

// SetRules replaces the rules.
func (r *Room) SetRules(now clock.Micros, next *rules.Rules) error {
	if err := r.mustHost(); err != nil {
		return err
	}
	return r.publishWith(now, r.draft(), next)
}

// SetMember sets a member's team and loadout.
func (r *Room) SetMember(now clock.Micros, id claim.MemberID, team uint8, loadout []string) error {
	return r.change(now, func(s *wire.State) error {
		seat := find(s.Members, func(m *wire.Seat) bool { return m.ID == id })
		if seat == nil {
			return NoMember("member", id)
		}
		seat.Team, seat.Loadout = team, slices.Clone(loadout)
		if err := checkLoadouts(s, r.Terms().Rules); err != nil {
			return claim.Errorf(claim.ErrInvalid, "loadout", "%v", err)
		}
		return nil
	})
}

// Reset starts a round, under the given rules.
func (r *Room) Reset(now clock.Micros, next *rules.Rules) error {
	if err := r.mustHost(); err != nil {
		return err
	}
	s := r.draft()
	s.Round++
	return r.publishWith(now, s, next)
}

// Kick removes a member and bans its key, and with newInvite replaces the secret.
func (r *Room) Kick(now clock.Micros, id claim.MemberID, newInvite bool) error {
	return r.change(now, func(s *wire.State) error {
		switch {
		case r.seat(id) == nil:
			return NoMember("member", id)
		case id == r.self:
			return claim.Errorf(claim.ErrInvalid, "member", "the host cannot kick itself; leave instead")
		case len(s.Banned) == wire.MaxBanned:
			return claim.Errorf(claim.ErrLimit, "", "a room bans at most %d keys; start a new one", wire.MaxBanned)
		}
		s.Banned = append(s.Banned, r.seat(id).Key)
		if newInvite {
			r.random(s.Secret[:])
		}
		r.remove(now, s, id, claim.Kicked, wire.MaxSettled)
		return nil
	})
}

// NoMember returns the error for a field that names nobody in the room.
func NoMember(field string, id claim.MemberID) error {
	return claim.Errorf(claim.ErrInvalid, field, "the room has no member %d", id)
}

func checkLoadouts(s *wire.State, r *rules.Rules) error {
	for _, m := range s.Members {
		if len(m.Loadout) > rules.MaxSlots {
			return fmt.Errorf("a loadout has at most %d slots, not %d", rules.MaxSlots, len(m.Loadout))
		}
		for _, name := range m.Loadout {
			if r.Weapon(name) == nil {
				return fmt.Errorf("the loadout of %q has %q, which is not a weapon of the rules", m.Name, name)
			}
		}
	}
	return nil
}

// remove takes a member out of a draft. Its book is shared out among the seats, so every ledger carries on from the
// host's version of it, whatever else reached them.
func (r *Room) remove(now clock.Micros, s *wire.State, id claim.MemberID, why claim.Departure, entryLimit int) {
	book, cut, entries := r.env.Close(id, entryLimit)
	s.Settled = append(s.Settled, entries...)

	i := slices.IndexFunc(s.Members, func(m wire.Seat) bool { return m.ID == id })
	seen := max(r.lastSeen(now, id), s.Members[i].Joined)
	s.Former = append(s.Former, wire.Former{Seat: s.Members[i], Why: why, Cut: cut, Seen: seen})
	s.Members = slices.Delete(s.Members, i, i+1)
	for seat := range s.Seats {
		seat.Carried = seat.Carried.Add(book.Tally(id, seat.ID))
	}

	if len(s.Former) > wire.MaxFormer {
		oldest := s.Former[0]
		s.Former = slices.Delete(s.Former, 0, 1)
		for seat := range s.Seats {
			if seat.Key == oldest.Key {
				seat.Carried = seat.Carried.Add(oldest.Carried)
				break
			}
		}
	}
}
