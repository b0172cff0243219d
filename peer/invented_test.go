package peer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// A modified client can also send messages that an Engine never would.

var upright = claim.Body{Orientation: geom.Quat{W: 1}}

func accepted(p *player) (n int) {
	for _, v := range p.verdicts() {
		if v.Outcome == claim.Accepted {
			n++
		}
	}
	return n
}

// The cheat fires its rifle as the revolver, of which it has six rounds and no more.
func TestMisdatedMessagesGiveNoAmmunition(t *testing.T) {
	spawn := func(at clock.Micros, life uint32) wire.Message {
		return wire.Message{Kind: wire.KindBreak, Pose: claim.Pose{Time: at, Life: life, Alive: true, Body: upright}}
	}
	for name, cheat := range map[string]func(p *player, life *uint32){
		"a spawn to come": func(p *player, life *uint32) { p.Invent(spawn(p.Now()+3600*second, *life+1)) },
		"a spawn long ago": func(p *player, life *uint32) {
			*life++
			p.Invent(spawn(1, *life))
		},
		"pickups long ago": func(p *player, _ *uint32) {
			for i := range clock.Micros(6) {
				p.Invent(wire.Message{Kind: wire.KindSupply, Slot: revolver, Rounds: 1, Time: i * 60 * second})
			}
			p.Invent(wire.Message{Kind: wire.KindReload, Slot: revolver, Time: 1})
		},
	} {
		s, shooter, target := duel(t, steady, "health=1000", "weapons.revolver.reserve=0", "adjust.rounds=1", "adjust.interval=60s")
		life := uint32(1)
		shooter.filter = onShots(func(shot *claim.Shot) { shot.Slot, shot.Life = revolver, life })
		s.Run(20 * second)
		for i := range 12 {
			if shooter.shoot(rifle, target, torso); i == 5 {
				cheat(shooter, &life)
			}
			s.Run(400 * ms)
		}
		if n := accepted(shooter); n < 6 || n > 7 { // one pickup is its due
			t.Errorf("%s: %d hits were accepted", name, n)
		}
	}
}

func TestShooterCannotRunThroughNumbersForATightSpread(t *testing.T) {
	s, shooter, target := duel(t, steady)
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 20)
	s.Run(second)
	shooter.filter = func(o *tamper.Outgoing) bool {
		switch {
		case o.Shot != nil:
			o.Shot.Number += 100
		case o.Claim != nil:
			o.Claim.Shot += 100
		}
		return o.Pose == nil
	}
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Refused, claim.ReasonFireRate, 0)
}

func TestStampsCannotFallAsNumbersRise(t *testing.T) {
	s, shooter, target := duel(t, steady)
	shooter.filter = func(o *tamper.Outgoing) bool { return o.Pose == nil }
	s.Run(400 * ms)
	shooter.expect(shooter.shoot(rifle, target, torso), claim.Accepted, "", 14)
	shooter.filter = func(o *tamper.Outgoing) bool {
		if o.Shot != nil {
			o.Shot.Time -= 300 * ms
		}
		return o.Pose == nil
	}
	shooter.expect(shooter.shoot(rifle, target, torso), claim.Refused, claim.ReasonUnknownShot, 0)
}

func TestInflatedPingDoesNotRewindPastMaxRewind(t *testing.T) {
	s, shooter, target := forgersDuel(t, steady)
	shooter.Every(frame, func() {
		stamps := wire.Stamps{Sent: shooter.Now(), Echoes: true, Echo: target.Now() - 3*second}
		shooter.Invent(wire.Message{Kind: wire.KindStatus, Stamps: stamps})
	})
	s.Run(3 * second)
	old := *shooter.drawn(target.id())
	target.pose.Position.X = 5000
	for range 5 {
		s.Run(600 * ms)
		old.Time = shooter.drawn(target.id()).Time - 200*ms
		shooter.expect(missAndClaim(t, shooter, old, 0), claim.Rejudged, claim.ReasonRewindCap, 0)
	}
}

func TestJunkClaimsDoNotDisarmTheirTarget(t *testing.T) {
	s, p := crowd(t, 3, endless...)
	junk := claim.Claim{Target: p[1].id(), Body: upright}
	p[2].Every(frame, func() {
		for range 20 {
			junk.Number++
			p[2].Invent(wire.Message{Kind: wire.KindClaim, Claim: junk})
		}
	})
	s.Run(2 * second)
	hits, stop := p[1].fireAtWill(p[0].id)
	s.Run(3 * second)
	stop()
	s.Run(second)
	allAccepted(t, p[1], len(*hits))
	if n := len(p[2].verdicts()); n > 128+6*40 {
		t.Errorf("%d junk claims were answered in six seconds", n)
	}
}

func TestAbsurdBookDoesNotBreakTheRoom(t *testing.T) {
	s, p := crowd(t, 3)
	id := p[2].id()
	p[2].Invent(wire.Message{Kind: wire.KindBook, Book: totals.Sum{Entries: 5, Deaths: 1 << 53}})
	p[2].Invent(wire.Message{Kind: wire.KindEntry, Entry: claim.Entry{Target: id, Authority: id, Number: 6, Kind: claim.EntrySpawn, Died: true}})
	s.Run(second)
	p[2].Leave()
	s.Run(2 * second)
	p[0].expect(p[0].shoot(revolver, p[1], torso), claim.Accepted, "", 20)
	s.agree(p[:2]...)
}
