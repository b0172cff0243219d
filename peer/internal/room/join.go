package room

import (
	"crypto/subtle"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	askInterval = 200 * clock.Millisecond
	// joinLimit is long enough for a dead host to be replaced meanwhile.
	joinLimit   = 20 * clock.Second
	maxContacts = 2 * claim.MaxMembers
)

// joining is an attempt to get in, for the first time or from the lighter side of a partition.
type joining struct {
	id       claim.MemberID // 0: there is no attempt
	secret   wire.Secret
	contacts []claim.Contact
	askAt    clock.Micros
	deadline clock.Micros
	level    string // the hash that the host has asked for

	hostID claim.MemberID // set once admitted
	host   claim.Key
}

func (j *joining) asks(key claim.Key) bool {
	return slices.ContainsFunc(j.contacts, func(c claim.Contact) bool { return c.Key == key })
}

// Join starts to ask the members that an invite names.
func (r *Room) Join(now clock.Micros, invite wire.Invite) {
	r.id = invite.Room
	r.joining = joining{id: r.newID(), secret: invite.Secret, askAt: now, deadline: now + joinLimit}
	for _, c := range invite.Contacts {
		r.addContact(c)
	}
}

// Suggest names another member to ask, while this one is joining.
func (r *Room) Suggest(c claim.Contact) {
	if r.state == nil && r.out == nil {
		r.addContact(c)
	}
}

// Secret returns the secret of the room's invites, as far as this member knows it.
func (r *Room) Secret() wire.Secret {
	if r.state == nil {
		return r.joining.secret
	}
	return r.state.Secret
}

func (r *Room) addContact(c claim.Contact) {
	j := &r.joining
	if had := len(j.contacts); c.Key != r.key && had < maxContacts {
		if j.contacts = withContact(j.contacts, c); len(j.contacts) > had {
			r.contacts++
		}
	}
}

// ask repeats the request until the host has answered it.
func (r *Room) ask(now clock.Micros) {
	switch j := &r.joining; {
	case j.id == 0 || now < j.askAt:
	case now >= j.deadline && r.state != nil:
		r.stopYielding() // the other side has gone quiet again
	case now >= j.deadline:
		r.close(claim.Errorf(claim.ErrUnreachable, "", "the room's host did not answer within %v", joinLimit))
	case j.hostID == 0:
		j.askAt = now + askInterval
		request := wire.Join{
			ID: j.id, Secret: j.secret, Name: r.config.Name, Role: r.config.Role, Addrs: r.config.Addrs, Level: j.level,
		}
		for _, c := range j.contacts {
			r.env.Tell(c.Key, &wire.Message{Kind: wire.KindJoin, Join: request})
		}
	}
}

// Stranger takes a message that came outside any link.
func (r *Room) Stranger(now clock.Micros, from claim.Key, m *wire.Message) {
	switch {
	case r.over() || from == r.key:
	case m.Kind == wire.KindAnswer:
		r.receiveAnswer(now, from, &m.Answer)
	case r.state == nil:
	case m.Kind == wire.KindJoin:
		if answer, ok := r.consider(now, from, &m.Join); ok {
			answer.Joiner = m.Join.ID
			r.env.Tell(from, &wire.Message{Kind: wire.KindAnswer, Answer: answer})
		}
	case m.Kind == wire.KindBeacon:
		r.receiveBeacon(now, from, &m.Beacon)
	}
}

// consider decides on a request to join. With no answer, the joiner will ask again.
func (r *Room) consider(now clock.Micros, key claim.Key, j *wire.Join) (answer wire.Answer, ok bool) {
	seat, before, host := r.seatOf(key), r.formerOf(key), r.state.Members[0]
	pinned := r.Terms().Rules.Level.Hash
	cutOff := before != nil && before.Why == claim.Silent // and so may have missed a change of invite
	switch {
	case seat != nil && seat.ID == j.ID:
		return wire.Answer{Reply: wire.Admitted, Host: r.self}, r.hosting()
	case slices.Contains(r.state.Banned, key):
		return wire.Answer{Reply: wire.Banned}, true
	case !cutOff && subtle.ConstantTimeCompare(j.Secret[:], r.state.Secret[:]) == 0:
		return wire.Answer{Reply: wire.WrongSecret}, true
	case r.seat(j.ID) != nil || r.former(j.ID) != nil:
		return answer, false // a late copy from an incarnation that is over
	case seat != nil:
		r.markGone(now, seat.ID, claim.Silent) // it has restarted, and there is no need to wait out its silence
		return answer, false
	case !r.hosting():
		return wire.Answer{Reply: wire.AskHost, Contact: host.Contact}, true
	case r.joining.id != 0 && !r.breaksTie(key):
		return answer, false // two sides that each joined the other would both be gone
	case len(r.state.Members) == claim.MaxMembers:
		return wire.Answer{Reply: wire.Full}, true
	case pinned != "" && j.Level != pinned:
		return wire.Answer{Reply: wire.NeedLevel, Level: pinned}, true
	}
	if r.joining.id != 0 {
		r.stopYielding()
	}
	s := r.draft()
	member := claim.Member{
		ID: j.ID, Contact: claim.Contact{Key: key, Addrs: j.Addrs}, Name: j.Name, Role: j.Role, Joined: s.Epoch.Number,
	}
	if before != nil {
		member.Team, member.Loadout = before.Team, before.Loadout
	}
	s.Members = append(s.Members, wire.Seat{Member: member})
	if checkLoadouts(s, r.Terms().Rules) != nil { // the rules have lost a weapon since it left
		s.Members[len(s.Members)-1].Loadout = nil
	}
	r.publish(now, s)
	return wire.Answer{Reply: wire.Admitted, Host: r.self}, true
}

func (r *Room) receiveAnswer(now clock.Micros, from claim.Key, a *wire.Answer) {
	j := &r.joining
	if !j.asks(from) || a.Joiner != j.id || j.hostID != 0 {
		return
	}
	if a.Reply == wire.NeedLevel && r.held(a.Level) != nil {
		if j.level != a.Level {
			j.level, j.askAt = a.Level, now
		}
		return
	}
	if r.state != nil && (a.Reply == wire.WrongSecret || a.Reply == wire.Full || a.Reply >= wire.NeedLevel) {
		return // it has a room to play on in
	}
	switch a.Reply {
	case wire.Admitted:
		if a.Host == 0 {
			return
		}
		if r.state != nil {
			r.env.Restarting()
			r.forget()
		}
		r.self, j.hostID, j.host, j.deadline = j.id, a.Host, from, now+joinLimit
		r.env.Open(a.Host, from)
	case wire.AskHost:
		r.addContact(a.Contact)
	case wire.WrongSecret:
		r.close(claim.Errorf(claim.ErrBadInvite, "invite", "the room no longer takes this invite; ask for a new one"))
	case wire.Full:
		r.close(claim.Errorf(claim.ErrRoomFull, "",
			"the room is full: it holds %d members, spectators included", claim.MaxMembers))
	case wire.Banned:
		r.close(errKicked)
	case wire.NeedLevel:
		r.close(r.lacksLevel(a.Level))
	default:
		r.close(newerHost(fmt.Sprintf("it refused with reply %d, which this version does not know", a.Reply)))
	}
}

var errKicked = claim.Errorf(claim.ErrKicked, "", "the host has kicked this daemon from the room")
