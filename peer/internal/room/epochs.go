package room

import (
	"bytes"
	"crypto/ed25519"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	// An old epoch is kept for the shots that were fired in it, and for members that lag. It outlasts any silence that
	// a member can come back from.
	epochLife = 15 * clock.Second
	maxEpochs = 128
	// maxPending is how many states can wait for their issuer's turn to be host.
	maxPending = 16
	// lagLimit is how long a member may go without progress towards the epoch in force before it is sent what it lacks.
	lagLimit = 1500 * clock.Millisecond
	// astrayLimit gives a member that has been silent for as long as it can the time to catch up afterwards.
	astrayLimit = 2 * silenceLimit
)

// signingContext keeps a signature of a state from being valid for anything else that the same key signs.
const signingContext = "hitclaim state 1\x00"

type epoch struct {
	terms  *claim.Terms
	signed wire.Message
	ended  clock.Micros
}

// offer is a state that has arrived, with the message that it came in.
type offer struct {
	state   *wire.State
	signed  wire.Message
	arrival clock.Micros
	partial bool // only the start of the state could be read
}

// TermsOf returns the terms of an epoch, or nil.
func (r *Room) TermsOf(e claim.Epoch) *claim.Terms {
	if found := find(r.epochs, func(kept *epoch) bool { return kept.terms.Epoch == e }); found != nil {
		return found.terms
	}
	return nil
}

// receiveState takes a state from any member. Who signed it decides whether it counts.
func (r *Room) receiveState(now clock.Micros, m *wire.Message) error {
	o := offer{state: new(wire.State), signed: *m, arrival: now}
	o.signed.Data = slices.Clone(m.Data)
	err := r.codec.DecodeState(o.signed.Data, o.state)
	if o.partial = err != nil; o.partial && (o.state.Room != r.id || o.state.Epoch.Host == 0) {
		return err
	}
	if len(r.pending) == maxPending {
		r.pending = slices.Delete(r.pending, 0, 1)
	}
	r.pending = append(r.pending, o)
	r.reconsider(now)
	return err
}

// reconsider adopts each waiting state whose issuer is now the rightful host, and drops those that never will be.
func (r *Room) reconsider(now clock.Micros) {
	for i := 0; i < len(r.pending); i++ {
		o := r.pending[i]
		key, rightful := r.issuer(o.state)
		stale := now > o.arrival+silenceLimit || (r.state != nil && o.state.Epoch.Number <= r.state.Epoch.Number)
		if !stale && (!rightful || !r.leadsTo(o.state)) {
			continue
		}
		r.pending = slices.Delete(r.pending, i, i+1)
		if i--; stale || !ed25519.Verify(key[:], signedBytes(o.signed.Data), o.signed.Signature[:]) {
			continue
		}
		if o.partial {
			r.outgrown("its state holds a value that this version does not know")
			return
		}
		if !r.fits(o.state) {
			continue
		}
		parsed, err := r.rulesOf(o.state)
		if err != nil {
			r.outgrown(err.Error())
			return
		}
		if checkLoadouts(o.state, parsed) != nil {
			continue
		}
		scene, err := r.place(&parsed.Level)
		if err != nil {
			r.env.Excluded(err)
			return
		}
		r.adopt(now, o, parsed, scene)
		i = -1 // it may have made another's issuer the host
	}
}

// leadsTo reports whether this member's books can carry on into a state. They cannot across a change of authority whose
// cuts it has not had, or into a branch that lacks one which it has; nor can it take back a member that it has removed.
func (r *Room) leadsTo(s *wire.State) bool {
	return r.state == nil || ((s.Tenure == r.state.Tenure || s.Tenure == s.Epoch.Number) &&
		!slices.ContainsFunc(s.Members, func(m wire.Seat) bool { return r.former(m.ID) != nil }))
}

// issuer returns the key of the member that a state names as its host, and whether that member may issue states now. It
// may if, as far as this member can tell, everyone of longer standing has gone.
func (r *Room) issuer(s *wire.State) (key claim.Key, rightful bool) {
	if r.state == nil {
		return r.joining.host, s.Epoch.Host == r.joining.hostID
	}
	for _, m := range r.state.Members {
		if m.ID == s.Epoch.Host {
			return m.Key, m.ID != r.self
		}
		if !r.missing(m.ID, silenceLimit/2) {
			break
		}
	}
	return key, false
}

// fits reports whether this member can live in a state. A host is trusted with the room, but not to crash its members.
func (r *Room) fits(s *wire.State) bool {
	ids, keys := map[claim.MemberID]bool{}, map[claim.Key]bool{}
	for _, m := range s.Members {
		if ids[m.ID] || keys[m.Key] || (m.ID == r.self) != (m.Key == r.key) {
			return false
		}
		ids[m.ID], keys[m.Key] = true, true
	}
	return s.Room == r.id && ids[r.self] && s.Members[0].ID == s.Epoch.Host
}

func (r *Room) rulesOf(s *wire.State) (*rules.Rules, error) {
	if r.state != nil && bytes.Equal(s.Rules, r.state.Rules) {
		return r.Terms().Rules, nil
	}
	parsed := new(rules.Rules)
	return parsed, parsed.UnmarshalText(s.Rules)
}

func termsOf(s *wire.State, parsed *rules.Rules, scene *level.Scene) *claim.Terms {
	terms := &claim.Terms{
		Room: s.Room, Epoch: s.Epoch, Round: s.Round, Tenure: s.Tenure, Warming: s.Warming, Rules: parsed, Level: scene,
	}
	for _, m := range s.Members {
		terms.Members = append(terms.Members, m.Member)
	}
	return terms
}

func (r *Room) adopt(now clock.Micros, o offer, parsed *rules.Rules, scene *level.Scene) {
	s, terms := o.state, termsOf(o.state, parsed, scene)
	if r.state == nil {
		r.joining = joining{}
	} else {
		r.epochs[len(r.epochs)-1].ended = now
	}
	if r.state, r.takeOverAt = s, clock.Never; scene != nil {
		r.level = scene.Level()
	}
	r.epochs = append(r.epochs, epoch{terms: terms, signed: o.signed, ended: clock.Never})
	r.contacts++
	r.updateWatched(now)
	r.env.Adopted(s, terms)
}

// epochAt returns the number of the epoch that was in force at a time in the last epochLife.
func (r *Room) epochAt(t clock.Micros) uint64 {
	i := slices.IndexFunc(r.epochs, func(e epoch) bool { return e.ended > t })
	return r.epochs[i].terms.Epoch.Number
}

func (r *Room) expire(now clock.Micros) {
	for len(r.epochs) > maxEpochs || now > r.epochs[0].ended+epochLife {
		r.epochs = slices.Delete(r.epochs, 0, 1)
	}
}

// noteEpoch takes a member's word for the epoch that it has. One that is stuck behind, because the host died before its
// copy got through or cannot reach it, is sent what it lacks.
func (r *Room) noteEpoch(now clock.Micros, id claim.MemberID, reported claim.Epoch) {
	w, number := r.watched[id], reported.Number
	// A host that took over while cut off can come back to members who went on under the old one. They will never take its
	// epochs. Removing them makes a partition of it, which heals like any other.
	if !r.hosting() || r.TermsOf(reported) != nil {
		w.alignedAt = now
	}
	w.astray = now >= w.alignedAt+astrayLimit
	if number > w.epoch || w.epoch >= r.state.Epoch.Number {
		w.epoch, w.progressAt = max(w.epoch, number), now
	}
	if now >= w.progressAt+lagLimit && !r.hosting() {
		r.passOn(id)
	}
}

// passOn sends a member the epochs that it has not reported, each once.
func (r *Room) passOn(id claim.MemberID) {
	w := r.watched[id]
	for i := range r.epochs {
		if e := &r.epochs[i]; e.terms.Epoch.Number > max(w.epoch, w.forwarded) {
			w.forwarded = e.terms.Epoch.Number
			r.env.Post(id, &e.signed)
		}
	}
}
