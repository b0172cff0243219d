package contract

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// play puts each attack through the shooter's judge. Nobody dies, so attacks cannot affect each other.
func (s *stage) play() archive {
	found := archive{}
	for i := range s.attacks {
		found[s.attacks[i].id] = []*evidence{s.playOne(&s.attacks[i])}
	}
	return found
}

func (s *stage) playOne(a *staged) *evidence {
	e := &evidence{stage: s}
	body := a.at(a.frame).Body
	shot := claim.Shot{Shooter: 1, Number: a.id, Origin: body.Muzzle(s.rules), Direction: a.aim, Cone: a.cone}.Rounded()
	attack := claim.Attack{
		Rules: s.rules, Weapon: a.weapon, Level: s.scene, Origin: shot.Origin, Direction: shot.Direction.Unit(),
		Pellets: claim.AppendPellets(nil, claim.RoomID{}, &shot, a.weapon), Buffer: a.buffer,
		Shooter: claim.MemberID(a.attacker), Power: a.power,
		Watcher: scribe{label{attack: a.id, firstFrame: a.frame, mask: a.weapon.Mask}, e},
	}
	view := make(claim.View, len(s.targets))
	var affected claim.View
	for frame := a.frame; !attack.Over(); frame++ {
		affected = affected[:0]
		for i := range s.targets {
			k := s.targets[i].at(frame)
			view[i].Member = claim.MemberID(s.targets[i].id)
			view[i].ID = view[i].Member.Body()
			view[i].Pose = claim.Pose{Life: 1, Alive: true, Breaks: k.breaks, Body: k.Body}
			if s.affects(a, &s.targets[i]) {
				affected = append(affected, view[i])
			}
		}
		attack.Meshes = view.AppendMeshes(attack.Meshes[:0], s.scene, attack.Shooter.Body())
		body = a.at(frame).Body
		now := claim.Moment{Elapsed: s.rules.FrameTime(frame - a.frame), Muzzle: body.Muzzle(s.rules)}
		hits, _ := attack.Judge(nil, now, affected) // its one error is an overflow, which it has put in a sample
		for i := range hits {
			e.blows = append(e.blows, s.blowOf(a.weapon, &hits[i], frame))
		}
	}
	return e
}

func (s *stage) blowOf(w *rules.Weapon, hit *claim.Hit, frame int) blow {
	b := blow{frame: frame, target: uint64(hit.Target), damage: hit.Damage, heals: hit.Heals, burst: hit.Origin}
	b.bounces = min(len(hit.Legs.Turns()), w.Bounces) // any further legs are its drop and its rest
	for pellet := range hit.Parts.Len() {
		if part, struck := hit.Parts.Part(pellet); struck {
			if name := hit.StanceIn(s.rules).Parts[part].Name; !slices.Contains(b.parts, name) {
				b.parts = append(b.parts, name)
			}
		}
	}
	return b
}

// scribe is a Watcher with no ring: a scenario's size was bounded when it was read.
type scribe struct {
	label
	into *evidence
}

func (s scribe) Probe(p claim.Probe) { s.into.samples = append(s.into.samples, s.sample(p)) }
