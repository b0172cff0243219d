package peer_test

import (
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

func editPoses(edit func(to claim.MemberID, p *claim.Pose)) func(*tamper.Outgoing) bool {
	return func(o *tamper.Outgoing) bool {
		if o.Pose != nil {
			edit(o.To, o.Pose)
		}
		return true
	}
}

// forgeBook has b announce a book in which every claim to come is answered.
func forgeBook(players []*player, entries uint64) {
	b, book := players[1], totals.Sum{Entries: entries, Life: 9, Vitals: claim.Vitals{Health: 900000}}
	for _, p := range players {
		book.Credits = append(book.Credits, totals.Credit{Shooter: p.id(), Answered: 1 << 40})
	}
	b.Invent(wire.Message{Kind: wire.KindBook, Member: b.id(), Book: book})
}

// wildBreak has b announce a break that no history can hold.
func wildBreak(players []*player) {
	b := players[1]
	p := players[0].drawn(b.id()).Pose
	p.Number, p.Time = 1<<40, p.Time-second
	b.Invent(wire.Message{Kind: wire.KindBreak, Epoch: b.status().Terms.Epoch, Pose: p})
}

// Whatever b does, before a referee takes over or after, the 30 hits on it count, or else none of its own do.
func TestNoLieOutlastsARefereesComing(t *testing.T) {
	for name, lie := range map[string]func(players []*player, referee *player){
		"a book that answers everything": func(players []*player, _ *player) { forgeBook(players, 2) },
		"a book that is full":            func(players []*player, _ *player) { forgeBook(players, 1<<53) },
		"a claim on a life to come": func(players []*player, _ *player) {
			b := players[1]
			junk := claim.Claim{Number: 1, Shot: 99, Target: b.id(), Life: 1e6, Body: players[0].drawn(b.id()).Body}
			b.Invent(wire.Message{Kind: wire.KindClaim, Claim: junk})
		},
		"a wild break, and poses of an old life": func(players []*player, _ *player) {
			wildBreak(players)
			players[1].filter = editPoses(func(_ claim.MemberID, p *claim.Pose) { p.Life = 0 })
		},
		"pose numbers that empty a history": func(players []*player, _ *player) {
			players[1].filter = editPoses(func(_ claim.MemberID, p *claim.Pose) { p.Number *= claim.HistorySize })
		},
		"a long round trip": func(players []*player, referee *player) {
			referee.scene.Line(referee.Member, players[1].Member).Set(impair.Profile{Delay: 900 * time.Millisecond})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, players := table(t)
			referee := s.joinAs(sim.Config{Name: "referee", Role: claim.Referee})
			s.Run(2 * second)
			lie(players, referee)
			s.Run(4 * second)
			must(t, players[0].Set(referee.named()))
			s.Run(2 * second)
			s.brawl(players)
			score := s.agree(players[0], players[2], referee)["b"]
			if (score.Taken != 30*14 && score.Dealt > 0) || score.Health > 100000 {
				t.Errorf("b's score is %+v, after %+v", score, players[0].verdicts()[0])
			}
		})
	}
}

func TestATargetCannotGetTheRefereeFlagged(t *testing.T) {
	s, players := table(t)
	referee := s.joinAs(sim.Config{Name: "referee", Role: claim.Referee})
	must(t, players[0].Set(referee.named()))
	id := referee.id()
	players[1].filter = editPoses(func(to claim.MemberID, p *claim.Pose) {
		if to == id {
			p.Position.Y += 300
		}
	})
	s.Run(3 * second)
	s.brawl(players)
	for _, e := range players[2].eventsOf(peer.EventFlag) {
		equal(t, "who is flagged", e.Member, players[1].id())
	}
}

func TestASilentTargetCannotHide(t *testing.T) {
	for name, hide := range map[string]func(players []*player){
		"behind a book": func(players []*player) { forgeBook(players, 2) },
		"behind junk": func(players []*player) {
			b := players[1]
			body := players[0].drawn(b.id()).Body
			shot := claim.Shot{Number: 1, Time: b.Now(), Life: 1, Direction: b.pose.Position.Unit()}
			b.Invent(wire.Message{Kind: wire.KindShot, Shot: shot})
			for n := range uint64(1100) {
				b.Invent(wire.Message{Kind: wire.KindClaim, Claim: claim.Claim{Number: n + 1, Shot: 1, Target: b.id(), Body: body}})
				b.scene.Run(26 * ms)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, players := table(t)
			players[1].filter = func(o *tamper.Outgoing) bool { return o.Entry == nil }
			hide(players)
			s.Run(2 * second)
			s.brawl(players)
			s.awaitCustody(0, players[1], players[0])
		})
	}
}

func TestNoPoseSwitchesTheMovementCheckOff(t *testing.T) {
	for name, hide := range map[string]func(players []*player){
		"a wild break": wildBreak,
		"lives that it never announces": func(players []*player) {
			players[1].filter = editPoses(func(_ claim.MemberID, p *claim.Pose) {
				if n := uint32(p.Number / 10 % 2); n == 1 {
					p.Life, p.Breaks = p.Life+n, p.Breaks+n
				}
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, players := table(t)
			hide(players)
			players[1].move = zigzag(2800, 1)
			s.Run(7 * second)
			equal(t, "its shot", players[1].verdict(players[1].shoot(rifle, players[3], torso)).Reason, claim.ReasonMovement)
		})
	}
}

func TestHealsCannotBeSavedUp(t *testing.T) {
	s, shooter, target, referee := refereed(t, steady, "health=1000")
	must(t, shooter.Reset())
	s.Run(12 * second)
	must(t, target.Adjust(peer.Adjustment{Health: -990, Cause: "fall"}))
	for ago := 10 * second; ago > 0; ago -= clock.Second {
		target.Invent(wire.Message{
			Kind: wire.KindSupply, Epoch: target.status().Terms.Epoch, Time: target.Now() - ago,
			Change: claim.Vitals{Health: 50}, Cause: "pickup",
		})
	}
	s.Run(second)
	equal(t, "health", s.agree(shooter, referee)["target"].Health, 110)
}
