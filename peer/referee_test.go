package peer_test

import (
	"crypto/ed25519"
	"fmt"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

func (p *player) named() string {
	return fmt.Sprintf("referee=%x", p.Key().Public().(ed25519.PublicKey))
}

// refereed is a duel with a referee in authority.
func refereed(t *testing.T, profile impair.Profile, settings ...string) (s *scene, shooter, target, referee *player) {
	t.Helper()
	s, shooter, target = duel(t, profile)
	referee = s.joinAs(sim.Config{Name: "referee", Role: claim.Referee})
	must(t, shooter.Set(append(settings, referee.named())...))
	s.Run(3 * second)
	return s, shooter, target, referee
}

func TestTheRefereeKeepsEveryBook(t *testing.T) {
	s, shooter, target, referee := refereed(t, steady)
	must(t, target.Adjust(peer.Adjustment{Health: -80, Armour: -100, Cause: "fall"}))
	s.Run(second)
	must(t, target.Adjust(peer.Adjustment{Health: 10, Cause: "pickup"}))
	s.Run(second)
	for _, want := range []float64{10, 0} {
		shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 20)
		s.Run(second)
		equal(t, "the target's own health", target.status().Health, want)
	}
	equal(t, "alive", target.status().Alive, false)
	s.await(3*second, "a spawn", func() bool { return target.status().Alive })
	equal(t, "health, before the referee has heard", target.status().Health, 100)
	s.Run(second)
	score := s.agree(shooter, target, referee)["target"]
	equal(t, "the score", []float64{score.Health, float64(score.Life), float64(score.Deaths)}, []float64{100, 2, 1})
	for _, e := range shooter.eventsOf(peer.EventVerdict) {
		equal(t, "authority", e.Entry.Authority, referee.id())
	}
	equal(t, "the target's rulings as a witness", len(target.rulings(record.Witness)), 2)
}

func TestATargetsLiesChangeNothingUnderAReferee(t *testing.T) {
	for name, lie := range map[string]func(p *player){
		"its own entries": func(p *player) {
			e := claim.Entry{Target: p.id(), Authority: p.id(), Number: 2, Kind: claim.EntrySpawn, Life: 1}
			e.Tenure, e.Health = p.status().Terms.Tenure, 1000
			p.Invent(wire.Message{Kind: wire.KindEntry, Entry: e})
		},
		"a huge pickup": func(p *player) {
			p.Invent(wire.Message{Kind: wire.KindSupply, Change: claim.Vitals{Armour: 51}, Cause: "pickup"})
		},
		"another life in its poses": func(p *player) {
			p.filter = func(o *tamper.Outgoing) bool {
				if o.Pose != nil {
					o.Pose.Life, o.Pose.Breaks = uint32(2+o.Pose.Number/20), uint32(2+o.Pose.Number/20)
				}
				return true
			}
		},
		"no poses for the referee": func(p *player) {
			p.move = zigzag(700, 0.4)
			referee := p.status().Terms.Referee()
			p.filter = func(o *tamper.Outgoing) bool { return o.Pose == nil || o.To != referee }
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, shooter, target, referee := refereed(t, steady)
			shooter.shoot(revolver, target, torso)
			s.Run(second)
			lie(target)
			s.Run(second)
			shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 20)
			s.Run(second)
			equal(t, "vitals", s.agree(shooter, referee)["target"].Vitals, claim.Vitals{Health: 72, Armour: 88})
		})
	}
}

func TestANewLifeCostsADeathButANewRoundDoesNot(t *testing.T) {
	s, shooter, target, referee := refereed(t, steady)
	must(t, shooter.Reset())
	s.Run(second)
	equal(t, "deaths after a reset", s.agree(shooter, target, referee)["target"].Deaths, 0)

	pose := shooter.drawn(target.id()).Pose
	pose.Number, pose.Time, pose.Life, pose.Breaks = pose.Number+100, target.Now()+second, pose.Life+1, pose.Breaks+1
	target.Invent(wire.Message{Kind: wire.KindBreak, Epoch: target.status().Terms.Epoch, Pose: pose})
	s.Run(second)
	equal(t, "deaths", s.agree(shooter, referee)["target"].Deaths, 1)
}

func TestAClaimReachesTheRefereeBeforeItsPose(t *testing.T) {
	s, shooter, target, referee := refereed(t, link(20*time.Millisecond, 0, 0), "tolerance=0", "max_tolerance=0")
	s.Line(target.Member, referee.Member).Set(impair.Profile{Delay: 130 * time.Millisecond})
	target.move = zigzag(1400, 0.2)
	for range 5 {
		s.Run(770 * ms)
		shooter.expect(shooter.shoot(rifle, target, torso), claim.Accepted, "", 14)
	}
	for _, r := range referee.rulings(record.Authority) {
		equal(t, "deviation", r.Ruling.Figures.Deviation, 0)
	}
}

func TestNamingAPoseThatDoesNotExistEscapesNothing(t *testing.T) {
	_, shooter, target, _ := refereed(t, steady)
	for _, to := range []uint64{12, 1000} {
		shooter.scene.Run(second)
		shooter.filter = func(o *tamper.Outgoing) bool {
			if o.Claim != nil {
				o.Claim.To, o.Claim.Position.X = o.Claim.From+to+8, 5
			}
			return true
		}
		shooter.expect(shooter.shoot(revolver, target, torso), claim.Rejudged, claim.ReasonExactView, 20)
	}
}

// However authority changes hands, each claim gets one verdict, and the ledgers end the same.
func TestAuthorityPassesWithoutLosingAClaim(t *testing.T) {
	for name, change := range map[string]func(s *scene, host, referee *player){
		"dismissed and named again": func(s *scene, host, referee *player) {
			for _, setting := range []string{"referee=", referee.named(), "referee="} {
				must(t, host.Set(setting))
				s.Run(330 * ms)
			}
		},
		"it leaves":  func(_ *scene, _, referee *player) { referee.Leave() },
		"it crashes": func(_ *scene, _, referee *player) { referee.Crash() },
		"its last verdicts miss the host": func(s *scene, host, referee *player) {
			s.drop = func(from, to *sim.Member) bool { return from == referee.Member && to == host.Member }
			s.Run(second)
			referee.Crash()
		},
		"it restarts": func(s *scene, _, referee *player) {
			referee.Crash()
			s.joinAs(sim.Config{Name: "referee", Role: claim.Referee, Key: referee.Key()})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, host, target, referee := refereed(t, link(100*time.Millisecond, 15*time.Millisecond, 0.05), "health=1000")
			other := s.join("other")
			must(t, host.Reset())
			s.Run(2 * second)
			hits, stop := other.fireAtWill(target.id)
			s.Run(second)
			change(s, host, referee)
			s.Run(13 * second)
			stop()
			s.Run(2 * second)

			score, answered := s.agree(host, target, other)["target"], map[uint64]int{}
			for _, v := range other.verdicts() {
				answered[v.Claim]++
			}
			for _, hit := range *hits {
				equal(t, fmt.Sprint("verdicts on claim ", hit.Number), answered[hit.Number], 1)
			}
			equal(t, "deaths, and whether the target knows", score.Deaths, 1)
			equal(t, "the target's life", target.status().Life, score.Life)
			if score.Taken < 1100 {
				t.Errorf("%d hits did only %v", len(*hits), score.Taken)
			}
		})
	}
}

func TestServerModeJudgesAtItsOwnEstimate(t *testing.T) {
	s, shooter, target, referee := refereed(t, steady, "mode=server", "health=1000")
	target.move = zigzag(700, 0.6)
	// A stamp that is 100 ms out would move the target by more than its width.
	shooter.filter = func(o *tamper.Outgoing) bool {
		if o.Claim != nil {
			t.Error("a claim was sent")
		}
		if o.Shot != nil {
			o.Shot.Time -= 100 * ms
		}
		if o.Pose != nil {
			o.Pose.Time -= 100 * ms
		}
		return true
	}
	for range 5 {
		s.Run(530 * ms)
		hit := shooter.shoot(rifle, target, torso)
		shooter.expect(hit, claim.Rejudged, claim.ReasonMode, 14)
		if age := shooter.verdict(hit).Age; (age - 150*ms).Abs() > 5*ms {
			t.Errorf("it rewound by %v", age)
		}
	}
	target.move = nil
	target.moveTo(0, -200)
	shooter.expect(shooter.hitOf(shooter.launch(sword, target, torso), target), claim.Rejudged, claim.ReasonMode, 20)
	target.moveTo(0, -1500)
	shooter.expect(shooter.hitOf(shooter.launch(rocket, target, torso), target), claim.Rejudged, claim.ReasonMode, 45)

	shooter.filter = nil
	referee.Leave()
	s.Run(2 * second)
	shooter.expect(shooter.shoot(rifle, target, torso), claim.Accepted, "", 14)
	equal(t, "server mode with no referee named", code(shooter.Set("referee=")), claim.ErrInvalid)
}

func TestServerModeKeepsItsLimits(t *testing.T) {
	last := func(referee *player) claim.Verdict {
		referee.scene.Run(2 * second)
		rulings := referee.rulings(record.Authority)
		return rulings[max(0, len(rulings)-2)].Ruling.Verdict // the last is the one that ends each shot
	}
	t.Run("the cap", func(t *testing.T) {
		_, shooter, target, referee := refereed(t, link(320*time.Millisecond, 0, 0), "mode=server")
		shooter.shoot(rifle, target, torso)
		equal(t, "rewound by", last(referee).Age, 250*ms)
	})
	t.Run("a teleport", func(t *testing.T) {
		s, shooter, target, referee := refereed(t, steady, "mode=server", "movement.teleport=true")
		target.pose.Position.X = 500
		must(t, target.Teleport(target.pose))
		s.Run(2 * frame)
		shooter.shoot(rifle, target, torso)
		equal(t, "damage", last(referee).Damage, 0)
	})
	for reason, shift := range map[claim.Reason]clock.Micros{claim.ReasonTooOld: 0, claim.ReasonFireRate: 400 * ms} {
		t.Run(string(reason), func(t *testing.T) {
			s, shooter, target, referee := refereed(t, steady, "mode=server")
			shooter.filter = func(o *tamper.Outgoing) bool {
				if o.Shot != nil {
					o.Shot.Time += shift
				}
				return true
			}
			if shift == 0 {
				s.cut(shooter)
				s.After(400*ms, func() { s.drop = nil })
			}
			shooter.shoot(rifle, target, torso)
			equal(t, "reason", last(referee).Reason, reason)
		})
	}
	t.Run("a repeat", func(t *testing.T) {
		s, shooter, target, referee := refereed(t, steady, "mode=server")
		fired, err := shooter.tryShoot(rifle, target.id(), torso)
		must(t, err)
		shooter.Invent(wire.Message{Kind: wire.KindShot, Shot: fired.Shot})
		s.Run(second)
		equal(t, "damage taken", s.agree(shooter, target, referee)["target"].Taken, 14)
	})
}

func TestARefereeJudgesInTheTargetsPlace(t *testing.T) {
	for _, mode := range []string{"lead", "victim", "shadow"} {
		s, shooter, target, referee := refereed(t, steady, "mode="+mode)
		shooter.expect(shooter.shoot(rifle, target, torso), claim.Rejudged, claim.ReasonMode, 14)
		s.Run(2 * second)
		equal(t, mode+": damage taken", s.agree(shooter, target, referee)["target"].Taken, 14)
		equal(t, mode+": the target's rulings", len(target.rulings(record.Authority)), 0)
	}
}

func TestAGameKeepsItsOwnHealth(t *testing.T) {
	s, shooter, target := duel(t, steady, "mode=shadow", "game_health=true", "health=10")
	hit := shooter.shoot(revolver, target, head)
	shooter.expect(hit, claim.Rejudged, claim.ReasonMode, 20)
	must(t, target.Report(peer.Report{Shooter: shooter.id(), Shot: hit.Shot, Target: target.id(), Damage: 7}))
	report := target.records[len(target.records)-1]
	equal(t, "the report", []float64{float64(report.Shot.Shooter), report.Damage}, []float64{float64(shooter.id()), 7})
	for _, nonsense := range []peer.Report{{}, {Shot: 1, Tag: 1}, {Shot: 2}, {Shot: 1, Shooter: 5}, {Shot: 1, Target: 5}} {
		equal(t, fmt.Sprintf("%+v", nonsense), code(shooter.Report(nonsense)), claim.ErrInvalid)
	}
	s.Run(2 * second)
	score := s.agree(shooter, target)["target"]
	equal(t, "health and damage taken", []float64{score.Health, score.Taken}, []float64{10, 20})
}

func TestAKillingShotGetsItsSecondAnswer(t *testing.T) {
	s, shooter, target := duel(t, steady, "mode=shadow", "health=10")
	shooter.shoot(revolver, target, head)
	s.Run(second)
	equal(t, "alive", target.status().Alive, false)
	equal(t, "the second answer", target.rulings(record.Second)[0].Ruling.Outcome, claim.Accepted)
}
