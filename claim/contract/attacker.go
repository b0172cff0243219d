package contract

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/claim/source"
)

// leastPower stands in for a power of 0, which a shot takes for 1.
const leastPower = 1e-12

// readAttacker gives an attack the body of the target that makes it, if it names one.
func (s *stage) readAttacker(v *value, a *staged) {
	attacker := v.Key("attacker")
	if !attacker.Given() {
		if !s.rules.Reaches(a.weapon, rules.Enemies) && !s.rules.Reaches(a.weapon, rules.Team) {
			v.Fail("a %s affects only its attacker; name one of the targets, as in attacker = 7", a.weapon.Name)
		}
		return
	}
	for _, key := range bodyKeys {
		if own := v.Key(key); own.Given() && key != "id" && key != "frame" {
			own.Fail("the attacker is a target, and has its own %s; give it there", key)
		}
	}
	body := s.target(uint64(attacker.Int(1, maxID, 0)))
	if body == nil {
		attacker.Fail("there is no target %s; add it under [[targets]]", source.Quote(attacker.node.Text))
		return
	}
	a.attacker = body.id
	a.team = body.team
	a.keyframes = slices.Clone(body.keyframes)
	a.step = body.step
}

// readTrigger takes the power and the cone, with the limits and the defaults that a game's shot has.
func (a *staged) readTrigger(v *value) {
	least, most := a.weapon.Powers()
	a.power = cmp.Or(v.Key("power").Float(least, most, max(least, min(1, most))), leastPower)
	a.cone = v.Key("cone").Float(a.weapon.Cone, max(a.weapon.Cone, a.weapon.MaxCone), 0)
}

// affects reports whether the attack can hit a target. It passes through any other.
func (s *stage) affects(a *staged, target *actor) bool {
	side := rules.Enemies
	if target.id == a.attacker {
		side = rules.Self
	} else if a.team != 0 && a.team == target.team {
		side = rules.Team
	}
	return s.rules.Reaches(a.weapon, side)
}
