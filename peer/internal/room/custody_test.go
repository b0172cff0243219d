package room

import (
	"crypto/ed25519"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

func keyNumbered(n claim.MemberID) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(append(make([]byte, 31), byte(n)))
}

func accusationOf(room claim.RoomID, accused, by, signer claim.MemberID) wire.Accusation {
	a := wire.Accusation{Accused: claim.Key(keyNumbered(accused)[32:]), By: claim.Key(keyNumbered(by)[32:])}
	copy(a.Signature[:], ed25519.Sign(keyNumbered(signer), accusedBytes(room, a.Accused)))
	return a
}

func TestAHostTakesABookOnlyWithTwoGenuineAccusations(t *testing.T) {
	present := &wire.State{Epoch: claim.Epoch{Number: 5, Host: 1}}
	for id := claim.MemberID(1); id <= 4; id++ {
		contact := claim.Contact{Key: claim.Key(keyNumbered(id)[32:])}
		present.Members = append(present.Members, wire.Seat{Member: claim.Member{ID: id, Contact: contact}})
	}
	here, first := present.Room, accusationOf(present.Room, 4, 1, 1)
	taking := func(keeper claim.MemberID, second wire.Accusation) *wire.State {
		next := draft(present, 1)
		next.Custody = []claim.Custody{{Member: 4, Keeper: keeper, Since: 6}}
		next.Accusations = []wire.Accusation{first, second}
		return next
	}
	proper := taking(1, accusationOf(here, 4, 2, 2))
	if !new(charges).allows(present, proper) {
		t.Fatal("a proper custody was refused")
	}
	for name, next := range map[string]*wire.State{
		"one accuser twice":     taking(1, first),
		"a forged signature":    taking(1, accusationOf(here, 4, 2, 1)),
		"a stranger":            taking(1, accusationOf(here, 4, 9, 9)),
		"the accused itself":    taking(1, accusationOf(here, 4, 4, 4)),
		"one against another":   taking(1, accusationOf(here, 3, 2, 2)),
		"one from another room": taking(1, accusationOf(claim.RoomID{1}, 4, 2, 2)),
		"a keeper out of turn":  taking(3, accusationOf(here, 4, 2, 2)),
	} {
		if new(charges).allows(present, next) {
			t.Errorf("custody was allowed with %s", name)
		}
	}
	for name, change := range map[string]func(*wire.State){
		"ended":     func(s *wire.State) { s.Custody = nil },
		"suspended": func(s *wire.State) { s.Custody[0].Keeper = 4 },
		"cut again": func(s *wire.State) { s.Custody[0].Since = 7 },
	} {
		next := draft(proper, 1)
		next.Custody = slices.Clone(next.Custody)
		if change(next); new(charges).allows(proper, next) {
			t.Errorf("custody was %s", name)
		}
	}
}
