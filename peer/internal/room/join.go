package room

import (
	"bytes"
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

// joiner asks to be let in, for the first time or from the lighter side of a partition.
type joiner struct {
	key     claim.Key // this member's
	changes uint64    // counts changes to contacts

	id       claim.MemberID // 0: there is no attempt under way
	secret   wire.Secret
	contacts []claim.Contact
	askAt    clock.Micros
	deadline clock.Micros
	level    string // the hash that the host has asked for

	hostID claim.MemberID // set once admitted
	host   claim.Key
}

// start begins an attempt to get in as a new incarnation.
func (j *joiner) start(now clock.Micros, id claim.MemberID, secret wire.Secret) {
	*j = joiner{key: j.key, changes: j.changes, id: id, secret: secret, askAt: now, deadline: now + joinLimit}
}

func (j *joiner) stop() { *j = joiner{key: j.key, changes: j.changes + 1} }

func (j *joiner) asks(key claim.Key) bool {
	return slices.ContainsFunc(j.contacts, func(c claim.Contact) bool { return c.Key == key })
}

// add names another member to ask.
func (j *joiner) add(c claim.Contact) {
	if c.Key != j.key && len(j.contacts) < maxContacts && !j.asks(c.Key) {
		j.contacts = append(j.contacts, c)
		j.changes++
	}
}

// request returns what to send to each contact, and puts off the next request.
func (j *joiner) request(now clock.Micros, c *Config, addrs []string) wire.Join {
	j.askAt = now + askInterval
	return wire.Join{ID: j.id, Secret: j.secret, Name: c.Name, Role: c.Role, Addrs: addrs, Level: j.level}
}

// admitted ends the asking, and starts the wait for the host's first state.
func (j *joiner) admitted(now clock.Micros, hostID claim.MemberID, host claim.Key) {
	j.hostID, j.host = hostID, host
	j.deadline = now + joinLimit
}

// mayAdmit reports whether this member, as host, may admit another. Two sides that each joined the other would both be
// gone. After several partitions each can take the other for the heavier, and the lower key then stays.
func (j *joiner) mayAdmit(other claim.Key) bool {
	return j.id == 0 || (j.asks(other) && bytes.Compare(j.key[:], other[:]) < 0)
}

// Join starts to ask the members that an invite names.
func (r *Room) Join(now clock.Micros, invite wire.Invite) {
	r.id = invite.Room
	r.joiner.start(now, newID(r.config.Random), invite.Secret)
	for _, c := range invite.Contacts {
		r.joiner.add(c)
	}
}

// Suggest names another member to ask, while this one is joining.
func (r *Room) Suggest(c claim.Contact) {
	if r.state == nil && r.out == nil {
		r.joiner.add(c)
	}
}

// Secret returns the secret of the room's invites, as far as this member knows it.
func (r *Room) Secret() wire.Secret {
	if r.state == nil {
		return r.joiner.secret
	}
	return r.state.Secret
}

// ask repeats the request until the host has answered it.
func (r *Room) ask(now clock.Micros) {
	switch j := &r.joiner; {
	case j.id == 0 || now < j.askAt:
	case now >= j.deadline && r.state != nil:
		j.stop() // the other side has gone quiet again
	case now >= j.deadline:
		r.close(claim.Errorf(claim.ErrUnreachable, "", "the room's host did not answer within %v", joinLimit))
	case j.hostID == 0:
		request := j.request(now, &r.config, r.Addrs.own)
		for _, c := range j.contacts {
			r.env.Tell(c.Key, &wire.Message{Kind: wire.KindJoin, Join: request})
		}
	}
}

// consider decides on a request to join. With no answer, the joiner will ask again.
func (r *Room) consider(now clock.Micros, key claim.Key, j *wire.Join) (answer wire.Answer, ok bool) {
	seat, before := seatByKey(r.state, key), formerByKey(r.state, key)
	pinned := r.Terms().Rules.Level.Hash
	cutOff := before != nil && before.Why == claim.Silent // and so may have missed a change of invite
	switch {
	case seat != nil && seat.ID == j.ID:
		if r.hosting() && r.Addrs.takeMove(now, seat, j.Addrs) {
			r.publish(now, moved(r.state, seat.ID, j.Addrs))
		}
		return wire.Answer{Reply: wire.Admitted, Host: r.self}, r.hosting()
	case slices.Contains(r.state.Banned, key):
		return wire.Answer{Reply: wire.Banned}, true
	case !cutOff && subtle.ConstantTimeCompare(j.Secret[:], r.state.Secret[:]) == 0:
		return wire.Answer{Reply: wire.WrongSecret}, true
	case knows(r.state, j.ID):
		return answer, false // a late copy from an incarnation that is over
	case seat != nil:
		r.watched.markGone(now, seat.ID, claim.Silent) // it has restarted, and there is no need to wait out its silence
		return answer, false
	case !r.hosting():
		return wire.Answer{Reply: wire.AskHost, Contact: r.state.Members[0].Contact}, true
	case !r.joiner.mayAdmit(key):
		return answer, false
	case len(r.state.Members) == claim.MaxMembers:
		return wire.Answer{Reply: wire.Full}, true
	case pinned != "" && j.Level != pinned:
		return wire.Answer{Reply: wire.NeedLevel, Level: pinned}, true
	}
	if r.joiner.id != 0 {
		r.joiner.stop()
	}
	s := draft(r.state, r.self)
	addMember(s, r.Terms().Rules, key, j)
	r.publish(now, s)
	return wire.Answer{Reply: wire.Admitted, Host: r.self}, true
}

func (r *Room) receiveAnswer(now clock.Micros, from claim.Key, a *wire.Answer) {
	j := &r.joiner
	if !j.asks(from) || a.Joiner != j.id || j.hostID != 0 {
		return
	}
	if a.Reply == wire.NeedLevel && r.levels.held(a.Level) != nil {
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
			r.state = nil
			r.epochs, r.pending = nil, nil
			r.watched.members, r.lost.calls = nil, nil
		}
		r.self = j.id
		j.admitted(now, a.Host, from)
		r.env.Open(a.Host, from)
	case wire.AskHost:
		j.add(a.Contact)
	case wire.WrongSecret:
		r.close(claim.Errorf(claim.ErrBadInvite, "invite", "the room no longer takes this invite; ask for a new one"))
	case wire.Full:
		r.close(claim.Errorf(claim.ErrRoomFull, "",
			"the room is full: it holds %d members, spectators included", claim.MaxMembers))
	case wire.Banned:
		r.close(errKicked)
	case wire.NeedLevel:
		r.close(r.levels.lacks(a.Level))
	default:
		r.close(newerHost(fmt.Sprintf("it refused with reply %d, which this version does not know", a.Reply)))
	}
}
