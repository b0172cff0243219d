package room

import (
	"bytes"
	"crypto/ed25519"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/docs/golden"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// adopter is an Env that only takes terms.
type adopter struct {
	Env
	terms *claim.Terms
}

func (a *adopter) Adopted(_ *wire.State, terms *claim.Terms) { a.terms = terms }

func TestGoldenSignedStateIsAdopted(t *testing.T) {
	pinned, codec, env := golden.Bytes(t, "state.hex"), wire.NewCodec(), new(adopter)
	r := New(env, codec, Config{Key: ed25519.NewKeyFromSeed(pinned["joiner's seed"])})
	r.id, r.self = claim.RoomID{1}, 9
	r.joiner.admitted(0, 8, claim.Key(pinned["host's key"]))
	m := wire.Message{Kind: wire.KindState, Signature: [ed25519.SignatureSize]byte(pinned["signature"])}
	m.Data = slices.Concat(pinned["before the rules"], pinned["rules"], pinned["after the rules"])
	if text, err := wire.UnpackRules(pinned["rules"]); err != nil || !bytes.Equal(text, golden.Read(t, "rules.toml")) {
		t.Errorf("the rules are %q: %v", text, err)
	}
	if err := r.Receive(0, 8, &m); err != nil || env.terms == nil {
		t.Fatalf("it was not adopted: %v", err)
	}
	if got := env.terms; got.Host().Name != "ana" || got.Weapon(9, 0).Damage != 14 {
		t.Errorf("got %+v", got)
	}
}
