package peer_test

import (
	"crypto/ed25519"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Keepers that give no verdict which is plainly false, and cook their books instead.

// cook has a player change each entry about its own body on the way out.
func (p *player) cook(change func(*claim.Entry)) {
	id := p.id()
	p.filter = func(o *tamper.Outgoing) bool {
		if e := o.Entry; e != nil && e.Target == id {
			change(e)
		}
		return true
	}
}

func asWrongLife(e *claim.Entry) {
	v := &e.Verdict
	v.Outcome, v.Reason, v.Parts, v.Damage = claim.Refused, claim.ReasonWrongLife, claim.Parts{}, 0
}

func TestACookedBookIsTakenAndPutRight(t *testing.T) {
	for name, change := range map[string]func(*claim.Entry){
		"no health, and no death": func(e *claim.Entry) {
			asWrongLife(e)
			e.Health = 0
		},
		"a life that has not begun": func(e *claim.Entry) {
			asWrongLife(e)
			e.Life++
			e.Health = 1000
		},
		"a gap, so that nothing is folded": func(e *claim.Entry) {
			e.Number++
			e.Health = 1000
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, all := foursomeOn(t, steady, sturdy...)
			liar := all[3]
			liar.cook(change)
			shown := s.volley(2, liar, all[1], all[2])
			s.awaitCustody(4*second, liar, all[0])
			s.Run(second)
			equal(t, "taken", s.agree(all...)[liar.name].Taken, shown)
		})
	}
}

func TestEntriesThatTheRulesDoNotAllowCostAKeeperItsBook(t *testing.T) {
	// Each makes the nth entry of a keeper that has been shot twice, and has 960 of its 1,000.
	for name, c := range map[string]struct {
		entries uint64
		make    func(n uint64, e *claim.Entry)
	}{
		"a spawn that its poses lack": {1, func(_ uint64, e *claim.Entry) {
			e.Kind, e.Life, e.Health = claim.EntrySpawn, 2, 1000
		}},
		"more health than a spawn has": {1, func(_ uint64, e *claim.Entry) { e.Health = 1010 }},
		"gains without a pause":        {30, func(n uint64, e *claim.Entry) { e.Health = 961 + float64(n) }},
	} {
		t.Run(name, func(t *testing.T) {
			s, all := foursomeOn(t, steady, sturdy...)
			liar := all[3]
			s.volley(2, liar, all[1])
			for n := range c.entries {
				e := claim.Entry{Target: liar.id(), Authority: liar.id(), Number: 4 + n, Kind: claim.EntryAdjust, Life: 1}
				c.make(n, &e)
				liar.Invent(wire.Message{Kind: wire.KindEntry, Entry: e})
			}
			s.awaitCustody(second, liar, all[0])
		})
	}
}

func TestAKeeperThatCarriesOnFromOtherTotalsThanTheCutLosesItsBook(t *testing.T) {
	s, all := foursomeOn(t, steady, append(sturdy, "bodies.pet={owner='any'}")...)
	liar, leaver := all[3], s.join("leaver")
	leaver.add("pet", 0, geom.Vec{X: -800}) // its passing to the host cuts every book
	s.volley(2, liar, all[1])
	healed := totals.Sum{Entries: 3, Life: 1, Vitals: claim.Vitals{Health: 1000}}
	liar.Invent(wire.Message{Kind: wire.KindBook, Member: liar.id(), Tenure: liar.status().Terms.Epoch.Number + 1, Book: healed})
	leaver.Leave()
	s.Run(second)
	s.awaitCustody(second, liar, all[0])
}

func TestAJoinerThatOpensWithTotalsOfItsOwnLosesItsBook(t *testing.T) {
	s, all := foursomeOn(t, steady, sturdy...)
	liar := s.ask(sim.Config{Name: "liar"})
	liar.frozen = true
	s.await(second, "it is in the room", liar.present)
	opening := totals.Sum{Entries: 1, Life: 1, Vitals: claim.Vitals{Health: 100000}}
	liar.Invent(wire.Message{Kind: wire.KindBook, Member: liar.id(), Tenure: liar.status().Terms.Tenure, Book: opening})
	s.awaitCustody(2*second, liar, all[0])
}

func TestTwoLivesBegunAtOnceAreNoWayToHeal(t *testing.T) {
	s, all := foursomeOn(t, steady, sturdy...)
	liar := all[3]
	s.Run(10 * second)
	s.volley(1, liar, all[1])
	liar.withholdEntries()
	for range 2 {
		liar.Reincarnate()
		s.Run(2 * frame)
	}
	liar.filter = nil
	for n := range uint32(2) {
		liar.Invent(wire.Message{Kind: wire.KindEntry, Entry: claim.Entry{
			Target: liar.id(), Authority: liar.id(), Number: 3 + uint64(n), Kind: claim.EntrySpawn, Life: 2 + n,
			Vitals: claim.Vitals{Health: 1000},
		}})
	}
	s.awaitCustody(second, liar, all[0])
}

func TestShortSilencesDoNotExcuseAKeeperForEver(t *testing.T) {
	s, all := foursomeOn(t, steady, sturdy...)
	liar := all[3]
	liar.withholdEntries()
	s.drop = func(from, _ *sim.Member) bool { return from == liar.Member && s.Now()%(2*second) < 400*ms }
	s.Run(2*second - s.Now()%(2*second) + second)
	all[1].shoot(revolver, liar, torso)
	s.awaitCustody(40*second, liar, all[0])
}

// publish has a host sign and send a state that its own Engine knows nothing of.
func (p *player) publish(state *wire.State) {
	m := wire.Message{Kind: wire.KindState, Data: wire.NewCodec().EncodeState(nil, state)}
	copy(m.Signature[:], ed25519.Sign(p.Key(), append([]byte("hitclaim state 1\x00"), m.Data...)))
	p.Invent(m)
}

func TestAHostCannotListItsCustodyAndKeepItsBook(t *testing.T) {
	for name, forge := range map[string]func(host, next claim.MemberID, epoch uint64) []claim.Custody{
		"twice, and first as its own keeper": func(host, next claim.MemberID, epoch uint64) []claim.Custody {
			return []claim.Custody{{Member: host, Keeper: host, Since: epoch}, {Member: host, Keeper: next, Since: epoch}}
		},
		"from an old epoch, so that there is no cut": func(host, next claim.MemberID, _ uint64) []claim.Custody {
			return []claim.Custody{{Member: host, Keeper: next}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, all := foursomeOn(t, steady, sturdy...)
			host, was := all[0], all[0].id()
			host.Every(ms/50, host.ForgetAccusations)
			all[2].Accuse(was)
			s.Run(second)
			all[3].Accuse(was)
			s.Run(200 * ms)
			state := *host.State()
			state.Epoch.Number++
			state.Custody = forge(was, all[1].id(), state.Epoch.Number)
			host.publish(&state)
			s.await(5*second, "another host", func() bool { return all[2].status().Terms.Host().ID == all[1].id() })
		})
	}
}

// incriminate has a liar accuse and suspect an honest member, so that one more member's word would be enough.
func (p *player) incriminate(victim *player) {
	p.Accuse(victim.id())
	p.Invent(wire.Message{
		Kind: wire.KindSuspicion, Suspicion: claim.Suspicion{Member: victim.id(), Flag: claim.FlagFalseVerdicts, Bad: 4, Of: 4},
	})
}

func (s *scene) expectCleared(victim, liar *player) {
	s.t.Helper()
	for _, p := range but(s.players, liar) {
		equal(s.t, "the keeper", p.keeperOf(victim), victim.id())
		equal(s.t, "flagged", slices.Contains(p.flags(), victim.name+" false_verdicts"), false)
	}
}

func TestABlockerThatLiesToTheTargetTakesNoBook(t *testing.T) {
	for name, alsoShoots := range map[string]bool{"alone": false, "and keeps its own claims from it": true} {
		t.Run(name, func(t *testing.T) {
			q := lineUp(t)
			liar, target := q.blocker, q.target.id()
			liar.move = func(_ float64, p *claim.Pose) { p.Position.X = max(-300, p.Position.X-5) }
			liar.filter = func(o *tamper.Outgoing) bool {
				if o.Pose != nil && o.To == target {
					o.Pose.Position.X = 0
				}
				return o.Claim == nil || o.To != target
			}
			liar.incriminate(q.target)
			q.Run(5 * second)
			shooters := []*player{q.shooter}
			if alsoShoots {
				shooters = append(shooters, liar)
			}
			if q.spray(40, shooters...); q.refusals(q.shooter) < 20 {
				t.Errorf("only %d claims were refused", q.refusals(q.shooter))
			}
			q.expectCleared(q.target, liar)
		})
	}
}

func TestAnOwnerThatMisplacesItsCartTakesNoBookFromItsRidersTarget(t *testing.T) {
	s, host := newScene(t, 1, steady, append(sturdy, "weapons.rifle.magazine=0", "health=100000", "bodies.cart={speed=2100, owner='any'}")...)
	liar, rider, target := s.join("liar"), s.join("rider"), s.join("target")
	cart, targetID := liar.add("cart", 0, geom.Vec{}), target.id()
	cart.move = func(seconds float64, p *claim.Pose) { p.Position = geom.Direction(seconds, 0).Scale(2000) }
	liar.filter = func(o *tamper.Outgoing) bool {
		if o.Pose != nil && o.Body != 0 && o.To == targetID {
			o.Pose.Position.Y += 5000
		}
		return true
	}
	rider.ride(cart.id, geom.Vec{Y: 250})
	s.Run(second)
	must(t, host.Reset()) // everyone starts where they now are
	s.Run(3 * second)
	liar.incriminate(target)
	rider.fireAtWill(target.id)
	s.Run(6 * second)
	equal(t, "refusals", slices.ContainsFunc(rider.verdicts(), func(v claim.Verdict) bool { return v.Reason == claim.ReasonMovement }), true)
	s.expectCleared(target, liar)
}

func TestAnOwnerThatTellsTheTargetOfAnotherTeamTakesNoBook(t *testing.T) {
	s, all := foursomeOn(t, steady, append(sturdy, "friendly_fire=false", "bodies.pet={owner='any', loadout=['revolver']}")...)
	liar, target := all[3], all[1]
	must(t, all[0].SetMember(target.id(), 1, nil))
	s.Run(second)
	next := claim.Identity{ID: liar.add("pet", 2, geom.Vec{X: 800}).id + 1, Owner: liar.id(), Kind: "pet", Team: 1}
	liar.Invent(wire.Message{Kind: wire.KindBodies, Bodies: []wire.Added{{Identity: next}}}, all[0].id(), all[2].id())
	pet := liar.add("pet", 2, geom.Vec{X: -800})
	s.Run(3 * second)
	at, fired := target.pose.Position.Add(geom.Vec{Y: 130}), new(peer.Fired)
	must(t, pet.Fire(peer.Fire{At: &at, View: liar.view}, fired))
	equal(t, "hits", len(fired.Hits), 1)
	s.Run(2 * second)
	equal(t, "the reason", target.rulings(record.Authority)[0].Ruling.Reason, claim.ReasonFriendly)
	s.expectCleared(target, liar)
}
