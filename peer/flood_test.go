package peer_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

func (p *player) floodFlags() (events, records int) {
	for _, e := range p.eventsOf(peer.EventFlag) {
		if e.Flag == claim.FlagFlood {
			events++
		}
	}
	for _, r := range p.records {
		if r.Type == record.TypeFlag && r.Grounds[0].Flag == claim.FlagFlood {
			records++
		}
	}
	return events, records
}

// invented returns a flood of messages, each frame as many as the flooder's links will carry.
func invented(message func(self peer.Status, target claim.MemberID, n uint64) wire.Message) func(*scene, []*player) {
	return func(_ *scene, p []*player) {
		var n uint64
		self, target := p[3].status(), p[1].id()
		p[3].Every(frame, func() {
			for range 40 {
				n++
				p[3].Invent(message(self, target, n))
			}
		})
	}
}

// injected returns a flood of packets that pass through no link, 12,000 a second to each member.
func injected(change func(lastSent []byte) []byte) func(*scene, []*player) {
	return func(s *scene, p []*player) {
		last := map[*sim.Member][]byte{}
		s.Fault = func(from, to *sim.Member, packet []byte) int {
			if from == p[3].Member {
				last[to] = packet
			}
			return 1
		}
		p[3].Every(frame, func() {
			for _, to := range p[:3] {
				for range 200 {
					to.Inject(p[3].Member, change(last[to.Member]))
				}
			}
		})
	}
}

var floods = map[string]func(*scene, []*player){
	"valid packets":     injected(func(last []byte) []byte { return last }),
	"malformed packets": injected(func([]byte) []byte { return []byte{0xc1} }),
	"shots": invented(func(self peer.Status, _ claim.MemberID, n uint64) wire.Message {
		shot := claim.Shot{Number: n, Epoch: self.Terms.Epoch, Life: self.Life, Direction: geom.Vec{X: 1}}
		return wire.Message{Kind: wire.KindShot, Shot: shot}
	}),
	"claims": invented(func(_ peer.Status, target claim.MemberID, n uint64) wire.Message {
		body := claim.Body{Orientation: geom.Yaw(0)}
		return wire.Message{Kind: wire.KindClaim, Claim: claim.Claim{Number: n, Shot: n, Target: target, Body: body}}
	}),
	"data": invented(func(peer.Status, claim.MemberID, uint64) wire.Message {
		return wire.Message{Kind: wire.KindData, Data: []byte("spam")}
	}),
	"entries": invented(func(self peer.Status, _ claim.MemberID, n uint64) wire.Message {
		return wire.Message{Kind: wire.KindEntry, Entry: claim.Entry{
			Kind: claim.EntryAdjust, Target: self.ID, Authority: self.ID, Tenure: self.Terms.Tenure, Number: n,
			Life: self.Life, Vitals: self.Vitals, Cause: "spam",
		}}
	}),
}

func TestFloodCostsTheOthersNothingAndIsReported(t *testing.T) {
	for name, flood := range floods {
		t.Run(name, func(t *testing.T) {
			s, p := crowd(t, 4)
			must(t, p[0].Reset("health=100000"))
			s.Run(second)
			heap := liveHeap()
			flood(s, p)
			hits, stop := p[0].fireAtWill(p[1].id)
			s.Run(10 * second)
			events, records := len(p[1].events), len(p[1].records)
			s.Run(10 * second)
			stop()
			s.Run(second)
			t.Logf("%d events and %d records in the first 10 s, and %d and %d in the next 11", events, records,
				len(p[1].events)-events, len(p[1].records)-records)

			verdicts := p[0].verdicts()
			equal(t, "verdicts", len(verdicts), len(*hits))
			if len(verdicts) < 100 || slices.ContainsFunc(verdicts, func(v claim.Verdict) bool {
				return v.Outcome != claim.Accepted || v.Age > 180*ms
			}) {
				t.Errorf("verdicts: %+v", verdicts)
			}
			// The honest fight alone makes about 190 events and 220 records in that time.
			if events, records := len(p[1].events)-events, len(p[1].records)-records; events > 200 || records > 230 {
				t.Errorf("the flood goes on: %d events and %d records in 11 s", events, records)
			}
			for _, member := range p[:3] {
				events, records := member.floodFlags()
				equal(t, member.name+"'s reports", []int{events, records}, []int{1, 1})
				equal(t, "missed events", len(member.eventsOf(peer.EventMissed)), 0)
			}
			s.agreeOn(p[1], p[0], p[1], p[2])

			// What is left without the flooder's own queues, and what the test has kept, is the others' Engines.
			p[3].Crash()
			s.Run(second)
			*p[3].Member = sim.Member{}
			for _, member := range p {
				member.events, member.records = nil, nil
			}
			if grown := liveHeap() - heap; grown > 2<<20 {
				t.Errorf("three Engines grew by %d bytes", grown)
			}
			runtime.KeepAlive(s)
		})
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// agreeOn fails unless the players have the same vitals for a member.
func (s *scene) agreeOn(member *player, players ...*player) {
	s.t.Helper()
	for _, p := range players {
		scores, err := p.Ledger()
		must(s.t, err)
		i := slices.IndexFunc(scores, func(score claim.Score) bool { return score.Member == member.id() })
		equal(s.t, p.name+"'s copy", scores[i].Vitals, member.status().Vitals)
	}
}

func TestBusiestHonestMemberIsNoFloodAfterAnyOutage(t *testing.T) {
	for name, outage := range map[string]struct {
		begin func(*scene, []*player)
		span  clock.Micros
	}{
		"partition":      {func(s *scene, p []*player) { s.cut(p[1]) }, 9 * second},
		"pause":          {func(_ *scene, p []*player) { p[2].Pause(9 * second) }, 9 * second},
		"one way":        {func(s *scene, p []*player) { s.deafen([2]*player{p[1], p[2]}) }, 40 * second},
		"unacknowledged": {func(s *scene, p []*player) { s.deafen([2]*player{p[2], p[1]}) }, 40 * second},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := crowd(t, 3)
			must(t, p[0].Reset("health=100000"))
			s.Run(second)
			p[1].fireAtWill(p[2].id)
			sent, busy, to := 0, true, p[2].id()
			p[1].Every(frame, func() {
				_ = p[1].Adjust(peer.Adjustment{Armour: -0.001, Cause: "poison"}) // it is never dead
				for busy && p[1].Send(to, []byte("chat")) == nil {
					sent++
				}
			})
			s.Run(second)
			outage.begin(s, p)
			s.Run(outage.span)
			s.drop = nil
			s.Run(15 * second)
			busy = false
			s.Run(second)
			for _, member := range p {
				events, _ := member.floodFlags()
				equal(t, "reports", events, 0)
			}
			equal(t, "messages", len(p[2].eventsOf(peer.EventMessage)), sent)
		})
	}
}

// chatter floods everyone but those spared with a game's bytes, until they have all muted it.
func (s *scene) chatter(p *player, spared ...claim.MemberID) {
	p.Every(frame, func() {
		for range 5 {
			p.Invent(wire.Message{Kind: wire.KindData, Data: []byte("x")}, spared...)
		}
	})
	s.Run(8 * second)
}

func TestFloodHidesNoOtherCheatFromTheHost(t *testing.T) {
	s, p := crowd(t, 4)
	s.chatter(p[3], p[0].id())
	p[3].move = zigzag(6000, 1)
	s.Run(20 * second)
	equal(t, "the host has the flag", slices.Contains(p[0].flags(), p[3].name+" speed"), true)
}

func TestShotsAtAFlooderKeepTheirVerdictsWithoutClaims(t *testing.T) {
	s, p := crowd(t, 3, "mode=victim")
	s.chatter(p[2])
	_, stop := p[0].fireAtWill(p[2].id)
	s.Run(10 * second)
	stop()
	s.Run(3 * second)
	kills := int(s.agree(p[0], p[1])["host"].Kills)
	if verdicts := len(p[0].verdicts()); kills == 0 || verdicts < 10*kills {
		t.Errorf("%d verdicts for %d kills", verdicts, kills)
	}
	for _, member := range p[:2] {
		equal(t, member.name+"'s deaths seen", len(member.eventsOf(peer.EventDeath)), kills)
	}
}

func TestEveryAdjustmentThatIsTakenCountsAndIsNoFlood(t *testing.T) {
	for _, referee := range []bool{false, true} {
		s, p := crowd(t, 2)
		if referee {
			s.addReferee(p[0])
		}
		must(t, p[0].Reset("health=10000", "movement.teleport=true"))
		s.Run(2 * second)
		taken, burning := 0.0, true
		p[1].Every(second/360, func() {
			if !burning {
				return
			}
			if err := p[1].Adjust(peer.Adjustment{Health: -1, Cause: "fire"}); err == nil {
				taken++
			} else {
				equal(t, "error", code(err), claim.ErrLimit)
				equal(t, "a teleport's error", code(p[1].Teleport(claim.Pose{})), claim.ErrLimit)
			}
		})
		s.cut(p[1])
		s.Run(9 * second)
		s.drop = nil
		s.Run(51 * second)
		burning = false
		s.Run(second)
		equal(t, "calls taken", taken > 60*32, true)
		equal(t, "health", p[1].status().Health, 10000-taken)
		equal(t, "flags", len(p[0].eventsOf(peer.EventFlag)), 0)
	}
}
