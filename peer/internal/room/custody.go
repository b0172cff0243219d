package room

import (
	"crypto/ed25519"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Two members' accusations put a third's books in custody, which the host publishes as an epoch. Accusations are signed and
// travel with the state, so a host can take no book without them. A host that will not give up its own is removed.

// custodyWait is how long a host has to put its own books in custody. It is longer than warmUp.
const custodyWait = 3 * clock.Second

// accusingContext keeps the signature of an accusation from being valid for anything else.
const accusingContext = "hitclaim accusation 1\x00"

func accusedBytes(room claim.RoomID, accused claim.Key) []byte {
	return slices.Concat([]byte(accusingContext), room[:], accused[:])
}

// charges is the genuine accusations that this member has heard: at most two against any key.
type charges struct {
	heard     []wire.Accusation
	overdueAt clock.Micros // for the host; 0 while it owes no custody of its own books
}

func knowsKey(s *wire.State, key claim.Key) bool {
	return seatByKey(s, key) != nil || formerByKey(s, key) != nil
}

// against returns the accusations of a key by those whom a state knows.
func (c *charges) against(s *wire.State, key claim.Key) (found []wire.Accusation) {
	for _, a := range c.heard {
		if a.Accused == key && knowsKey(s, a.By) {
			found = append(found, a)
		}
	}
	return found
}

// hear keeps an accusation if it is genuine and adds something. It reports whether that is the second.
func (c *charges) hear(s *wire.State, a wire.Accusation) (second bool) {
	earlier := c.against(s, a.Accused)
	if len(earlier) == 2 || (len(earlier) == 1 && earlier[0].By == a.By) || !knowsKey(s, a.Accused) || !knowsKey(s, a.By) ||
		a.By == a.Accused || !ed25519.Verify(a.By[:], accusedBytes(s.Room, a.Accused), a.Signature[:]) {
		return false
	}
	c.heard = append(c.heard, a)
	return len(earlier) == 1
}

// follow takes in the accusations of a state, and drops those of daemons that it has forgotten.
func (c *charges) follow(s *wire.State) {
	c.heard = slices.DeleteFunc(c.heard, func(a wire.Accusation) bool { return !knowsKey(s, a.Accused) || !knowsKey(s, a.By) })
	for _, a := range s.Accusations {
		c.hear(s, a)
	}
}

// proves reports whether a state comes with what it needs to put a key in custody.
func (c *charges) proves(s *wire.State, key claim.Key) bool {
	all := charges{heard: c.against(s, key)}
	for _, a := range s.Accusations {
		if a.Accused == key {
			all.hear(s, a)
		}
	}
	return len(all.heard) >= 2
}

// allows reports whether the custody of one state may follow that of another. Custody begins only with proof and never ends,
// and a custodian stays for as long as it can, since each change is a cut.
func (c *charges) allows(s, next *wire.State) bool {
	for i, held := range next.Custody {
		seat := seatByID(next, held.Member)
		if seat == nil || held.Since > next.Epoch.Number || (held.Keeper != held.Member && held.Keeper != custodian(next)) {
			return false
		}
		if custodyOf(next, held.Member) != &next.Custody[i] { // it is listed twice
			return false
		}
		if s == nil {
			continue
		}
		was := custodyOf(s, held.Member)
		if was == nil && !c.proves(next, seat.Key) {
			return false
		}
		if (was == nil || was.Keeper != held.Keeper) && held.Since <= s.Epoch.Number { // the books would pass without a cut
			return false
		}
	}
	return s == nil || !slices.ContainsFunc(s.Custody, func(was claim.Custody) bool {
		held := custodyOf(next, was.Member)
		return seatByID(next, was.Member) != nil && (held == nil || (was.Keeper == custodian(next) && *held != was))
	})
}

func custodyOf(s *wire.State, id claim.MemberID) *claim.Custody {
	return find(s.Custody, func(c *claim.Custody) bool { return c.Member == id })
}

// custodian returns the longest-standing member that is not in custody, or 0.
func custodian(s *wire.State) claim.MemberID {
	for _, m := range s.Members {
		if custodyOf(s, m.ID) == nil {
			return m.ID
		}
	}
	return 0
}

// Accuse tells the room that this member has found another's verdicts false or missing.
func (r *Room) Accuse(id claim.MemberID) {
	seat := seatByID(r.state, id)
	if seat == nil {
		return
	}
	a := wire.Accusation{Accused: seat.Key, By: r.key}
	copy(a.Signature[:], ed25519.Sign(r.config.Key, accusedBytes(r.id, seat.Key)))
	r.postAccusation(a)
	r.receiveAccusation(a)
}

// receiveAccusation passes on the two that make a case, since their accusers may have told only some.
func (r *Room) receiveAccusation(a wire.Accusation) {
	if r.charges.hear(r.state, a) {
		for _, a := range r.charges.against(r.state, a.Accused) {
			r.postAccusation(a)
		}
	}
}

func (r *Room) postAccusation(a wire.Accusation) {
	for _, m := range others(r.state, r.self) {
		r.env.Post(m.ID, &wire.Message{Kind: wire.KindAccusation, Accusation: a})
	}
}

// seatCustodian settles the custody of a draft.
func (r *Room) seatCustodian(now clock.Micros, s *wire.State) {
	s.Custody = slices.DeleteFunc(slices.Clone(s.Custody), func(c claim.Custody) bool { return seatByID(s, c.Member) == nil })
	s.Accusations = nil
	begun := len(s.Custody)
	for seat := range s.Seats {
		found := r.charges.against(s, seat.Key)
		if len(found) < 2 || slices.Contains(s.Accusations, found[0]) {
			continue
		}
		s.Accusations = append(s.Accusations, found[:2]...)
		if seatByID(s, seat.ID) != nil && custodyOf(s, seat.ID) == nil {
			by := [2]claim.MemberID{latestID(s, found[0].By), latestID(s, found[1].By)}
			s.Custody = append(s.Custody, claim.Custody{Member: seat.ID, By: by})
		}
	}
	// New custody waits for its custodian. Otherwise the liar would be its own keeper meanwhile, and cut its own books.
	if keeper := custodian(s); keeper != 0 && !r.watched.warm(now, keeper, r.self) {
		s.Custody = s.Custody[:begun]
	}
	for i := range s.Custody {
		held, keeper := &s.Custody[i], custodian(s)
		if keeper == 0 || (keeper != held.Keeper && !r.watched.warm(now, keeper, r.self)) {
			keeper = held.Member
		}
		if keeper != held.Keeper {
			held.Keeper, held.Since = keeper, s.Epoch.Number
		}
	}
}

func latestID(s *wire.State, key claim.Key) claim.MemberID {
	if seat := seatByKey(s, key); seat != nil {
		return seat.ID
	}
	return formerByKey(s, key).ID
}

// owesCustody reports whether a member still keeps books that it should not.
func (r *Room) owesCustody(m *wire.Seat) bool {
	if held := custodyOf(r.state, m.ID); held != nil {
		return held.Keeper == held.Member && custodian(r.state) != 0
	}
	return len(r.charges.against(r.state, m.Key)) == 2
}

// enforceCustody has a host publish the custody that is due, and any other member give up on a host that keeps its own books.
func (r *Room) enforceCustody(now clock.Micros) {
	c, host := &r.charges, &r.state.Members[0]
	switch {
	case len(c.heard) < 2:
	case r.hosting():
		if !slices.ContainsFunc(r.state.Members, func(m wire.Seat) bool { return r.owesCustody(&m) }) {
			return
		}
		s := draft(r.state, r.self)
		if r.seatCustodian(now, s); !slices.Equal(s.Custody, r.state.Custody) {
			r.publish(now, s)
		}
	case !r.owesCustody(host):
		c.overdueAt = 0
	case c.overdueAt == 0:
		c.overdueAt = now + custodyWait
	case now >= c.overdueAt:
		c.overdueAt = 0
		r.watched.markGone(now, host.ID, claim.Silent)
	}
}
