package claim

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// Toll is whom one shot has hit so far. It holds claims to what the weapon gives. The zero value is nobody.
type Toll struct {
	count   int
	targets [rules.MaxTargets]MemberID
	marks   [rules.MaxTargets]uint32 // for hitscan a bit for each pellet, and for melee the frame of the last blow
	burst   Burst
}

// Take adds a claim, unless it is one too many: on a target that has been hit (but for a blade, once its cooldown is
// over), past the weapon's limit of targets, or from a second burst of one projectile.
func (t *Toll) Take(w *rules.Weapon, c *Claim) bool {
	mark, burst := uint32(c.Frame), Burst{c.Origin, c.Flight}
	switch i := t.find(c.Target); {
	case i >= 0 && w.Kind == rules.Melee && w.Rehit > 0 && int(c.Frame) >= int(t.marks[i])+w.Rehit &&
		int(c.Frame) <= w.LastFrame:
		t.marks[i] = mark
		return true
	case i >= 0 || t.count == len(t.targets):
		return false
	case w.Kind == rules.Hitscan:
		mark = 0
		for p := range c.Parts.Len() {
			if _, hit := c.Parts.Part(p); hit && t.Spent(w, p, 0) {
				return false
			} else if hit {
				mark |= 1 << p
			}
		}
	case t.count >= w.TargetLimit(), w.Kind == rules.Projectile && t.count > 0 && burst != t.burst:
		return false
	}
	t.targets[t.count], t.marks[t.count], t.burst = c.Target, mark, burst
	t.count++
	return true
}

// Spent reports whether a hitscan pellet has hit all the bodies that it can, not counting one.
func (t *Toll) Spent(w *rules.Weapon, pellet int, but MemberID) bool {
	bodies := 0
	for i := range t.count {
		if t.targets[i] != but && t.marks[i]>>pellet&1 != 0 {
			bodies++
		}
	}
	return w.Kind == rules.Hitscan && bodies >= w.TargetLimit()
}

func (t *Toll) find(target MemberID) int { return slices.Index(t.targets[:t.count], target) }
