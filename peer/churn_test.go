package peer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// churn puts a room through a random run of faults. Whoever is in it afterwards must have the same epoch and ledger.
func churn(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	s, _ := newScene(t, seed, link(100*time.Millisecond, 15*time.Millisecond, 0.05), "pose_rate=10")
	for i := 1; i < 5; i++ {
		s.join(fmt.Sprint("p", i))
	}
	s.Run(second)
	live := slices.Clone(s.players)
	for range 5 {
		i := random.IntN(len(live))
		switch p := live[i]; random.IntN(6) {
		case 0:
			s.cut(p, live[random.IntN(len(live))])
		case 1:
			s.drop = nil
		case 2:
			if invite, err := live[(i+1)%len(live)].Invite(); err == nil {
				p.Crash()
				live[i] = s.askWith(sim.Config{Name: p.name, Key: p.Key()}, invite)
			}
		case 3:
			for _, q := range live {
				_ = q.Reset() // works for each side's host
			}
		case 4:
			if len(live) > 3 {
				p.Crash()
				live = slices.Delete(live, i, i+1)
			}
		case 5:
			s.cut(p)
		}
		for _, p := range live {
			if len(p.view) > 0 {
				_, _ = p.tryShoot(revolver, p.view[0].Member, torso) // it may be dead, or out of rounds
			}
		}
		s.Run([]clock.Micros{100 * ms, second, 6 * second, 10 * second, 13 * second}[random.IntN(5)])
	}
	s.drop = nil
	s.Run(45 * second)
	s.agree(slices.DeleteFunc(live, func(p *player) bool { return !p.present() })...)
}

func FuzzChurn(f *testing.F) {
	for _, seed := range []uint64{1, 2, 3, 6, 21, 27} {
		f.Add(seed)
	}
	f.Fuzz(churn)
}

func TestHostRestartsAfterItsLastEpochsReachedOnlySome(t *testing.T) {
	for deaf := 1; deaf <= 2; deaf++ {
		s, p := crowd(t, 3)
		s.drop = func(from, to *sim.Member) bool { return from == p[0].Member && to == p[deaf].Member }
		must(t, p[0].Reset())
		must(t, p[0].Set("health=160"))
		s.Run(100 * ms)
		p[0].Crash()
		invite, err := p[1].Invite()
		must(t, err)
		back := s.askWith(sim.Config{Name: "host", Key: p[0].Key()}, invite)
		s.Run(8 * second)
		s.agree(p[1], p[2], back)
		equal(t, "health in the rules", back.status().Terms.Rules.Health, 160)
		p[1].expect(p[1].shoot(revolver, p[2], torso), claim.Accepted, "", 20)
		for _, member := range p[1:] {
			settled := member.eventsOf(peer.EventSettled)
			equal(t, "settled events", len(settled), 1)
			equal(t, "member unheard", settled[0].Member, 0)
		}
	}
}

func TestRoundSettlesThoughTwoMembersCannotReachEachOther(t *testing.T) {
	s, p := crowd(t, 3)
	s.drop = func(from, to *sim.Member) bool { return from != p[0].Member && to != p[0].Member }
	must(t, p[0].Reset())
	s.Run(16 * second)
	for i, unheard := range []claim.MemberID{0, p[2].id(), p[1].id()} {
		equal(t, "member unheard", p[i].eventsOf(peer.EventSettled)[0].Member, unheard)
	}
}

func TestMemberThatWasCutOffOutlivesAChangeOfInvite(t *testing.T) {
	s, p := crowd(t, 5)
	s.cut(p[4])
	s.Run(12 * second)
	must(t, p[0].Kick(p[3].id(), true))
	s.drop = nil
	s.Run(5 * second)
	s.agree(p[0], p[1], p[2], p[4])
}
