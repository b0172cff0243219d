package room

import (
	"crypto/ed25519"
	"errors"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// How the host makes a new epoch. epochs.go is how members take one.

// draft returns a copy of the state for the host to change and publish.
func (r *Room) draft() *wire.State {
	s := *r.state
	s.Epoch = claim.Epoch{Number: s.Epoch.Number + 1, Host: r.self}
	s.Members, s.Former, s.Banned, s.Settled = slices.Clone(s.Members), slices.Clone(s.Former), slices.Clone(s.Banned), nil
	s.Cuts = nil
	return &s
}

func (r *Room) publish(now clock.Micros, s *wire.State) {
	r.sendAndAdopt(now, s, r.Terms().Rules, r.Terms().Level)
}

// publishWith publishes a state with other rules. The host plays by what the others will read, not by what it was given.
func (r *Room) publishWith(now clock.Micros, s *wire.State, given *rules.Rules) error {
	parsed := new(rules.Rules)
	err := given.Validate()
	if err == nil {
		s.Rules, err = given.MarshalText()
	}
	if err == nil {
		err = parsed.UnmarshalText(s.Rules)
	}
	if err == nil {
		err = checkLoadouts(s, parsed)
	}
	if err == nil && parsed.Mode == rules.Server && parsed.Referee == "" {
		err = errors.New("server mode needs a referee; set referee to the key of a daemon that joins as one")
	}
	if err != nil {
		return claim.Errorf(claim.ErrInvalid, "rules", "%v", err)
	}
	scene, err := r.place(&parsed.Level)
	if err != nil {
		return err
	}
	if r.state != nil && !parsed.Level.SameGround(&r.Terms().Rules.Level) {
		s.Round = r.state.Round + 1 // no life, and no shot, carries over to other ground
	}
	r.sendAndAdopt(now, s, parsed, scene)
	return nil
}

// sendAndAdopt sends first, so that a joiner's link starts with the state that explains what follows.
func (r *Room) sendAndAdopt(now clock.Micros, s *wire.State, parsed *rules.Rules, scene *level.Scene) {
	r.seatReferee(now, s, parsed)
	signed := wire.Message{Kind: wire.KindState, Data: r.codec.EncodeState(nil, s)}
	_ = r.codec.DecodeState(signed.Data, s) // so that any figure that the wire cut short is the same here
	copy(signed.Signature[:], ed25519.Sign(r.config.Key, signedBytes(signed.Data)))
	for _, m := range s.Members {
		if m.ID != r.self {
			r.env.Open(m.ID, m.Key)
			r.env.Post(m.ID, &signed)
		}
	}
	r.adopt(now, offer{state: s, signed: signed}, parsed, scene)
}

func signedBytes(state []byte) []byte { return append([]byte(signingContext), state...) }
