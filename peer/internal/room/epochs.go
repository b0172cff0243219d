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
)

// signingContext keeps a signature of a state from being valid for anything else that the same key signs.
const signingContext = "hitclaim state 1\x00"

func signedBytes(state []byte) []byte { return append([]byte(signingContext), state...) }

type epoch struct {
	terms     *claim.Terms
	rulesData []byte // what terms.Rules was parsed from
	signed    wire.Message
	ended     clock.Micros
}

// epochs holds the recent epochs, oldest first. The last is in force.
type epochs []epoch

func (es epochs) current() *epoch { return &es[len(es)-1] }

func (es epochs) oldest() uint64 {
	if len(es) == 0 {
		return 0
	}
	return es[0].terms.Epoch.Number
}

// terms returns the terms of an epoch, or nil.
func (es epochs) terms(e claim.Epoch) *claim.Terms {
	if found := find(es, func(kept *epoch) bool { return kept.terms.Epoch == e }); found != nil {
		return found.terms
	}
	return nil
}

// at returns the number of the epoch that was in force at a time in the last epochLife.
func (es epochs) at(t clock.Micros) uint64 {
	return es[slices.IndexFunc(es, func(e epoch) bool { return e.ended > t })].terms.Epoch.Number
}

// parseRules returns the rules of a state. Rules that have not changed are shared with the epoch in force.
func (es epochs) parseRules(s *wire.State) (*rules.Rules, error) {
	if len(es) > 0 && bytes.Equal(s.Rules, es.current().rulesData) {
		return es.current().terms.Rules, nil
	}
	return readRules(s)
}

func readRules(s *wire.State) (*rules.Rules, error) {
	text, err := wire.UnpackRules(s.Rules)
	if err != nil {
		return nil, err
	}
	parsed := new(rules.Rules)
	return parsed, parsed.UnmarshalText(text)
}

// begin ends the epoch in force, and starts the next.
func (es *epochs) begin(now clock.Micros, o offer, terms *claim.Terms) {
	if len(*es) > 0 {
		es.current().ended = now
	}
	*es = append(*es, epoch{terms: terms, rulesData: o.state.Rules, signed: o.signed, ended: clock.Never})
}

func (es *epochs) expire(now clock.Micros) {
	for len(*es) > maxEpochs || now > (*es)[0].ended+epochLife {
		*es = slices.Delete(*es, 0, 1)
	}
}

// offer is a state that has arrived, with the message that it came in.
type offer struct {
	state   *wire.State
	signed  wire.Message
	arrival clock.Micros
	partial bool // only the start of the state could be read
}

// receiveState takes a state from any member. Who signed it decides whether it counts.
func (r *Room) receiveState(now clock.Micros, m *wire.Message) error {
	o := offer{state: new(wire.State), signed: *m, arrival: now}
	o.signed.Data = slices.Clone(m.Data)
	err := r.codec.DecodeState(o.signed.Data, o.state)
	o.partial = err != nil
	if o.partial && (o.state.Room != r.id || o.state.Epoch.Host == 0) {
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
		if !stale && (!rightful || !leadsTo(r.state, o.state)) {
			continue
		}
		r.pending = slices.Delete(r.pending, i, i+1)
		i--
		if stale || !ed25519.Verify(key[:], signedBytes(o.signed.Data), o.signed.Signature[:]) {
			continue
		}
		if o.partial {
			r.outgrown("its state holds a value that this version does not know")
			return
		}
		if !fits(o.state, r.id, r.self, r.key) || !r.charges.allows(r.state, o.state) {
			continue
		}
		parsed, err := r.epochs.parseRules(o.state)
		if err != nil {
			r.outgrown(err.Error())
			return
		}
		if checkLoadouts(o.state, parsed) != nil {
			continue
		}
		scene, err := r.levels.place(parsed)
		if err != nil {
			r.env.Excluded(err)
			return
		}
		r.adopt(now, o, parsed, scene)
		i = -1 // it may have made another's issuer the host
	}
}

// issuer returns the key of the member that a state names as its host, and whether that member may issue states now.
// It may if, as far as this member can tell, everyone of longer standing has gone.
func (r *Room) issuer(s *wire.State) (key claim.Key, rightful bool) {
	if r.state == nil {
		return r.joiner.host, s.Epoch.Host == r.joiner.hostID
	}
	for _, m := range r.state.Members {
		if m.ID == s.Epoch.Host {
			return m.Key, m.ID != r.self
		}
		if !r.watched.missing(m.ID, r.env.Silence) {
			break
		}
	}
	return key, false
}

// adopt brings a state into force.
func (r *Room) adopt(now clock.Micros, o offer, parsed *rules.Rules, scene *level.Scene) {
	if r.state == nil {
		r.joiner.stop()
	}
	if scene != nil {
		r.levels.last = scene.Level()
	}
	r.state = o.state
	r.adopted++
	r.epochs.begin(now, o, termsOf(r.state, parsed, scene))
	r.watched.follow(now, r.state, r.self)
	r.lost.follow(now, r.state)
	r.charges.follow(r.state)
	r.env.Adopted(r.state, r.Terms())
}

// passOn sends a member the epochs that it lacks.
func (r *Room) passOn(id claim.MemberID) {
	for _, signed := range r.watched.members[id].forward(r.epochs) {
		r.env.Post(id, signed)
	}
}

// codeVersion is the local API's code for a version that the daemon does not speak.
const codeVersion claim.Code = "version"

// newerHost explains something that a host has said and that no host of this version would.
func newerHost(cause string) error {
	return claim.Errorf(codeVersion, "", "the room seems to need a newer hitclaim; upgrade to play in it: %s", cause)
}

// outgrown leaves a room whose host has signed a state that this version cannot read. To stay would be to play by other
// terms than the rest.
func (r *Room) outgrown(cause string) {
	if r.state == nil { // Leave tells only the members of a state in force
		r.env.Post(r.joiner.hostID, &wire.Message{Kind: wire.KindLeave})
	}
	r.env.Excluded(newerHost(cause))
}
