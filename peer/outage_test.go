package peer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// What an outage excuses, and that a liar cannot borrow the excuse.

// fastRifles returns a room in which nobody dies or reloads.
func fastRifles(t *testing.T, members int) (*scene, []*player) {
	t.Helper()
	s, p := crowd(t, members)
	must(t, p[0].Reset("health=100000", "weapons.rifle.interval=33ms", "weapons.rifle.magazine=0"))
	s.Run(second)
	return s, p
}

func TestEveryClaimMadeInAnOutageIsEntered(t *testing.T) {
	for span, begin := range map[clock.Micros]func(*scene, []*player){
		9 * second:  func(s *scene, p []*player) { s.cut(p[1]) },
		30 * second: func(s *scene, p []*player) { s.deafen([2]*player{p[1], p[2]}) },
	} {
		s, p := fastRifles(t, 1)
		s.modified = true // or it would soon stop claiming
		p = append(p, s.join("p1"), s.join("p2"))
		s.Run(2 * second)
		hits, stop := p[1].fireAtWill(p[2].id)
		s.Run(second)
		begin(s, p)
		s.Run(span)
		stop()
		s.drop = nil
		s.Run(20 * second)
		entered := 0
		for _, hit := range *hits {
			entered += p[2].entered(p[1], hit)
		}
		if entered != len(*hits) || entered < 250 {
			t.Errorf("after %v, %d claims have %d entries", span, len(*hits), entered)
		}
	}
}

func TestNewRefereeHearsOfABusyShootersOpenClaim(t *testing.T) {
	s, p := fastRifles(t, 3)
	_, stop := p[1].fireAtWill(p[2].id)
	s.Run(12 * second)
	stop()
	s.Run(500 * ms)
	s.deafen([2]*player{p[1], p[2]})
	open := p[1].shoot(revolver, p[2], torso)
	s.addReferee(p[0])
	p[1].shoot(revolver, p[2], torso)
	s.Run(300 * ms)
	must(t, p[0].Set("referee="))
	s.drop = nil
	s.Run(20 * second)
	entries := 0
	for _, r := range p[0].records {
		if r.Entry.Verdict.Claim == open.Number {
			entries++
		}
	}
	equal(t, "entries", entries, 1)
}

func TestTargetThatCannotHearItsShootersIsNotFlagged(t *testing.T) {
	s, p := fastRifles(t, 4)
	p[1].fireAtWill(p[2].id)
	p[3].fireAtWill(p[2].id)
	s.Run(second)
	s.deafen([2]*player{p[1], p[2]}, [2]*player{p[3], p[2]})
	s.Run(20 * second)
	s.drop = nil
	s.Run(10 * second)
	equal(t, "flags", len(p[0].eventsOf(peer.EventFlag)), 0)
}

func TestSilentTargetCannotPretendForEverThatItHasAReferee(t *testing.T) {
	s, p := fastRifles(t, 4)
	s.addReferee(p[0])
	s.Run(2 * second)
	p[3].StopStamps()
	must(t, p[0].Set("referee="))
	s.Run(2 * second)
	p[3].filter = func(o *tamper.Outgoing) bool { return o.Entry == nil }
	p[1].fireAtWill(p[3].id)
	p[2].fireAtWill(p[3].id)
	s.Run(40 * second)
	equal(t, "its keeper", p[0].keeperOf(p[3]), p[0].id())
}

func TestHitHeldBehindAStrangersNameDoesNotLand(t *testing.T) {
	_, p := crowd(t, 3)
	p[1].Invent(wire.Message{Kind: wire.KindQuestion, Member: 12345, Claim: claim.Claim{Target: 12345, Number: 1}})
	p[1].expect(p[1].shoot(revolver, p[2], torso), claim.Refused, claim.ReasonTooOld, 0)
}

func TestSidesHealThoughOneHasMembersThatTheOtherNeverHeardOf(t *testing.T) {
	s, p := crowd(t, 2)
	behind := p[1]
	// The first to join gets its own epoch and the next together. So it starts to listen in the later one.
	first := s.ask(sim.Config{Name: "first"})
	s.drop = func(_, to *sim.Member) bool { return to == behind.Member || to == first.Member }
	s.Run(second)
	other := s.join("other")
	s.drop = func(_, to *sim.Member) bool { return to == behind.Member }
	s.await(2*second, "the first is in", first.present)
	p[0].Crash()
	s.Run(20 * second)
	s.drop = nil
	s.Run(30 * second)
	equal(t, "members", len(names(first)), 3)
	s.agree(behind, first, other)
}

func TestSidesHealThoughEachTakesTheOtherForTheHeavier(t *testing.T) {
	s, p := crowd(t, 3)
	seats := p[0].status().Terms.Members
	p[2].Crash() // so each has lost two, and believes a weight of two
	s.cut(p[0])
	s.Run(15 * second)
	for i, host := range p[:2] {
		own, other := seats[i], seats[1-i]
		beacon := wire.Beacon{Sender: own.ID, Host: own.ID, Joined: own.Joined, Contact: own.Contact, Weight: 2}
		host.Every(frame, func() {
			if host.present() && len(names(host)) == 1 {
				host.Tell(other.Key, wire.Message{Kind: wire.KindBeacon, Beacon: beacon})
			}
		})
	}
	s.drop = nil
	s.Run(10 * second)
	equal(t, "members", len(names(p[0])), 2)
	s.agree(p[0], p[1])
}
