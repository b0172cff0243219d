package peer_test

import (
	"crypto/ed25519"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// Packets reach an Engine only after the transport has proved who sent them, so these are a member's doing.

func TestBadPacketsAreCountedAndDropped(t *testing.T) {
	s, shooter, target := duel(t, steady)
	outsider := s.join("outsider")
	s.Run(second)
	var captured []byte
	s.Fault = func(from, to *sim.Member, packet []byte) int {
		if from == shooter.Member && to == target.Member && captured == nil {
			captured = packet
		}
		return 1
	}
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 20)
	before := target.Stats()

	target.Inject(shooter.Member, captured) // replayed
	target.Inject(outsider.Member, captured)
	for _, bad := range [][]byte{nil, captured[:len(captured)-1], {0xc1}, slices.Repeat(captured, 20)} {
		target.Inject(shooter.Member, bad)
	}
	after := target.Stats()
	equal(t, "malformed", after.Malformed-before.Malformed, 4)
	equal(t, "stray", after.Stray-before.Stray, 1)
	s.Run(second)
	equal(t, "damage", s.agree(shooter, target, outsider)["target"].Taken, 20)
}

// One member's packets are damaged at random. The other two must not panic, and must go on hitting each other.
func garbled(t *testing.T, seed uint64) {
	s, p := crowd(t, 3, endless...)
	a, b, rogue := p[0], p[1], p[2]
	first, rogueID := a.id(), rogue.id()
	rogue.fireAtWill(func() claim.MemberID { return first })
	b.fireAtWill(func() claim.MemberID { return rogueID })
	random := rand.New(rand.NewPCG(seed, 0))
	s.Fault = func(from, _ *sim.Member, packet []byte) int {
		for from == rogue.Member && random.IntN(2) == 0 {
			packet[random.IntN(len(packet))] ^= byte(1 << random.IntN(8))
		}
		return 1
	}
	for range 8 {
		s.Run(second)
		a.expect(a.shoot(revolver, b, torso), claim.Accepted, "", 20)
		_ = a.Reload(revolver)
		s.Run(second)
	}
	if a.Stats().Malformed == 0 {
		t.Error("nothing was counted as malformed")
	}
}

func FuzzGarbledMember(f *testing.F) {
	for seed := range uint64(6) {
		f.Add(seed)
	}
	f.Fuzz(garbled)
}

// wired is a driver with no network: packets go straight to the other Engines.
type wired struct {
	*peer.Game
	engine *peer.Engine
	key    claim.Key
	now    *clock.Micros
	all    *[]*wired
	out    peer.Output
}

func (w *wired) Enter() clock.Micros { return *w.now }

func (w *wired) Exit() {
	w.engine.Advance(*w.now, &w.out)
	for _, p := range w.out.Packets {
		for _, to := range *w.all {
			if to.key == p.To {
				to.engine.Receive(*w.now, w.key, p.Data)
			}
		}
	}
}

func TestSteadyPathFromShotToVerdictDoesNotAllocate(t *testing.T) {
	r, err := rules.Default().With("health=1000000", "weapons.shotgun.magazine=0", "weapons.shotgun.interval=50ms")
	must(t, err)
	now, all := second, []*wired{}
	for i := range 3 {
		w := &wired{now: &now, all: &all}
		config := peer.Config{Key: ed25519.NewKeyFromSeed(append(make([]byte, 31), byte(i))), Name: "p", Seed: [32]byte{byte(i)}, Log: true}
		copy(w.key[:], config.Key[32:])
		if i == 0 {
			w.engine, err = peer.Create(now, config, r)
		} else {
			invite, _ := all[0].Invite()
			w.engine, err = peer.Join(now, config, invite)
		}
		must(t, err)
		w.Game, all = w.engine.Game(w), append(all, w)
	}
	var (
		view     claim.View
		events   []peer.Event
		fired    peer.Fired
		accepted int
	)
	round := func() {
		for range 4 {
			now += frame
			for i, w := range all {
				_ = w.Pose(claim.Pose{Body: claim.Body{Position: geom.Vec{Z: -500 * float64(i)}}}) // fails while joining
				events = w.Events(events[:0])
				for j := range events {
					if i == 0 && events[j].Kind == peer.EventVerdict && events[j].Entry.Verdict.Outcome == claim.Accepted {
						accepted++
					}
				}
			}
		}
		view = all[0].View(view[:0])
		must(t, all[0].Fire(peer.Fire{Direction: geom.Vec{Y: -50, Z: -500}, View: view}, &fired))
	}
	for range 100 {
		round()
	}
	accepted = 0
	equal(t, "allocations", testing.AllocsPerRun(199, round), 0)
	if accepted < 200 {
		t.Errorf("only %d claims were accepted meanwhile", accepted)
	}
}
