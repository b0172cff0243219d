package peer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

// table is four players of whom nobody dies, at the corners of a square.
func table(t *testing.T) (*scene, []*player) {
	s, host := newScene(t, 1, steady, "health=100000")
	s.modified = true
	players := []*player{host, s.join("b"), s.join("c"), s.join("d")}
	for i, p := range players {
		p.pose.Position = geom.Vec{X: float64(i%2) * 900, Z: float64(i/2) * 900}
	}
	s.Run(3 * second)
	return s, players
}

// brawl has each player shoot each other in turn, and then lets everything be answered.
func (s *scene) brawl(players []*player) {
	for round := range 30 {
		for i, p := range players {
			_, _ = p.tryShoot(rifle, players[(i+1+round%3)%4].id(), torso) // a target that lies may not be drawn
		}
		s.Run(120 * ms)
	}
	s.Run(6 * second)
}

// flags lists what a player's game has been told, as "name flag".
func (p *player) flags() (flags []string) {
	for _, e := range p.eventsOf(peer.EventFlag) {
		flags = append(flags, fmt.Sprint(p.status().Terms.Member(e.Member).Name, " ", e.Flag))
	}
	slices.Sort(flags)
	return flags
}

func (p *player) doubts(flag claim.Flag) (doubts []record.Doubt) {
	for _, r := range p.records {
		if r.Type == record.TypeDoubt && r.Doubt.Flag == flag {
			doubts = append(doubts, r.Doubt)
		}
	}
	return doubts
}

func editEntries(edit func(*claim.Entry)) func(*tamper.Outgoing) bool {
	return func(o *tamper.Outgoing) bool {
		if o.Entry != nil {
			edit(o.Entry)
		}
		return true
	}
}

func refuseAs(reason claim.Reason, older clock.Micros) func(*tamper.Outgoing) bool {
	return editEntries(func(e *claim.Entry) {
		e.Verdict.Outcome, e.Verdict.Reason, e.Verdict.Damage = claim.Refused, reason, 0
		e.Verdict.Age += older
	})
}

func TestALyingTargetLosesItsBook(t *testing.T) {
	for name, filter := range map[string]func(*tamper.Outgoing) bool{
		"geometry":                     refuseAs(claim.ReasonGeometry, 0),
		"tolerance":                    refuseAs(claim.ReasonTolerance, 0),
		"the future":                   refuseAs(claim.ReasonFuture, 0),
		"a life that goes on":          refuseAs(claim.ReasonWrongLife, 0),
		"too old, but not":             refuseAs(claim.ReasonTooOld, 0),
		"an impossible age":            refuseAs(claim.ReasonTooOld, 2*second),
		"damage that it does not take": editEntries(func(e *claim.Entry) { e.Health, e.Armour = 100000, 100 }),
		"answers to other claims":      editEntries(func(e *claim.Entry) { e.Verdict.Digest[0]++ }),
		"no verdicts":                  func(o *tamper.Outgoing) bool { return o.Entry == nil },
	} {
		t.Run(name, func(t *testing.T) {
			s, players := table(t)
			players[1].filter = filter
			s.brawl(players)
			s.awaitCustody(0, players[1], players[0])
			equal(t, "taken", s.agree(but(players, players[1])...)["b"].Taken, 30*14)
		})
	}
}

// In each, the host lies in order to get b flagged.
func TestNoOneLiarGetsAnotherFlagged(t *testing.T) {
	for name, lie := range map[string]func(o *tamper.Outgoing, b claim.MemberID) bool{
		"a good claim for witnesses, and a bad one for the target": func(o *tamper.Outgoing, b claim.MemberID) bool {
			if o.Claim != nil && o.To == b {
				o.Claim.Position.Y += 500
			}
			return true
		},
		"none for the target": func(o *tamper.Outgoing, b claim.MemberID) bool { return o.Claim == nil || o.To != b },
		"the same claim, and other poses for the target": func(o *tamper.Outgoing, b claim.MemberID) bool {
			if o.Pose != nil && o.To == b {
				o.Pose.Position.Y += 200
			}
			return true
		},
		"other poses for witnesses than for the shooter": func(o *tamper.Outgoing, b claim.MemberID) bool {
			if o.Pose != nil && o.To == b {
				o.Pose.Position.X += 40
			}
			return true
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, players := table(t)
			b := players[1].id()
			players[0].filter = func(o *tamper.Outgoing) bool { return lie(o, b) }
			for _, flag := range []claim.Flag{claim.FlagMovedTargets, claim.FlagFalseVerdicts, claim.FlagUnanswered} {
				for range 2 {
					players[0].Invent(wire.Message{Kind: wire.KindSuspicion, Suspicion: claim.Suspicion{Member: b, Flag: flag}})
				}
			}
			s.brawl(players)
			for _, p := range players[1:] {
				if flags := p.flags(); slices.ContainsFunc(flags, func(f string) bool { return f[:2] == "b " }) {
					t.Errorf("%s was told %q", p.name, flags)
				}
			}
		})
	}
}

func TestAClaimThatWasKeptFromItsTargetIsExcused(t *testing.T) {
	s, players := table(t)
	b := players[1].id()
	players[0].filter = func(o *tamper.Outgoing) bool { return o.Claim == nil || o.To != b }
	players[0].shoot(rifle, players[1], torso)
	s.Run(6 * second)
	doubts := players[2].doubts(claim.FlagUnanswered)
	equal(t, "doubts", len(doubts), 1)
	equal(t, "excused", doubts[0].Excused, true)
	equal(t, "damage on a witness's word", s.agree(players...)["b"].Taken, 0)
}

func TestAnOutageIsNoEvidence(t *testing.T) {
	s, players := table(t)
	s.After(second, func() { s.cut(players[1]) })
	s.After(9*second, func() { s.drop = nil })
	s.brawl(players)
	s.Run(5 * second)
	for _, p := range players {
		for _, r := range p.records {
			if r.Doubt.Stretch > 2 || r.Doubt.Shooter != 0 { // the first stretches have the step to its corner
				t.Fatalf("%s: %+v", p.name, r.Doubt)
			}
		}
	}
}

func TestTheRefereesWordIsEnough(t *testing.T) {
	s, shooter, target, _ := refereed(t, steady)
	referee := shooter.status().Terms.Referee()
	shooter.filter = func(o *tamper.Outgoing) bool { return o.Shot == nil || o.To != referee }
	shooter.fireAtWill(target.id)
	s.Run(2 * second)
	equal(t, "flags", target.flags(), []string{"host forged_claims"})
	equal(t, "grounds", len(target.eventsOf(peer.EventFlag)[0].Grounds), 1)
}
