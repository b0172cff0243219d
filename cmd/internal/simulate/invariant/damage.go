package invariant

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// entered checks an entry as its authority writes it, whether or not it will count in the end.
func (c *Checker) entered(author *incarnation, e *claim.Entry) {
	c.entries[entryID{e.Target, e.Authority, e.Tenure, e.Number}] = e
	c.noteCircumstances(author, e)
	v := &e.Verdict
	heard := author.heard[numbered{v.Shooter, v.Shot}]
	if e.Kind == claim.EntryVerdict && v.Reason == claim.ReasonUnknownShot {
		c.counts["claims without a known shot"]++
	}
	if e.Kind == claim.EntryAdjust && v.Shooter != 0 {
		c.counts["kills that a game gave"]++
	}
	c.checkAlive(author, e, heard.shot)
	if v.Damage == 0 {
		return
	}
	if heard.shot == nil || !heard.sound {
		c.object(KnownShot, "%d gave %g damage for shot %d of %d", author.id, v.Damage, v.Shot, v.Shooter)
		return
	}
	w := heard.shot.weapon()
	c.counts["damage traced to a shot: "+string(w.Kind)]++
	if heard.shot.Kind != "" {
		c.counts["damage traced to a shot of an added body"]++
	}
	if author.known[e.Target] != nil {
		c.counts["damage traced to a shot at an added body"]++
	}
	c.checkEffect(author, e, heard.shot)
	if v.Damage > w.Damage*float64(w.Pellets)*cmp.Or(heard.shot.Power, 1)+0.001 {
		c.object(KnownShot, "shot %d of %d did %g damage, more than a %s can", v.Shot, v.Shooter, v.Damage, w.Name)
	}
	if offence := author.late[numbered{v.Shooter, v.Claim}]; offence != "" {
		c.object(Cover, "%d gave %g damage for claim %d of %d, %s", author.id, v.Damage, v.Claim, v.Shooter, offence)
	}
	if door := author.barred[blowOf(v, e.Target)]; door != "" {
		c.object(ShutDoor, "%d gave %d %g damage for shot %d of %d, through %s", author.id, e.Target, v.Damage, v.Shot, v.Shooter, door)
	}
}

// checkEffect holds a verdict to whom its weapon affects, and how.
func (c *Checker) checkEffect(author *incarnation, e *claim.Entry, shot *fired) {
	v, w := &e.Verdict, shot.weapon()
	if v.Heals != w.Heals || (v.Heals && (e.Died || e.Health > shot.terms.Rules.Health)) {
		c.object(Healing, "%d entered %+v for shot %d of %d, of a %s", author.id, e.Vitals, v.Shot, v.Shooter, w.Name)
	}
	if v.Shooter == e.Target && !slices.Contains(w.Affects, rules.Self) {
		c.object(KnownShot, "shot %d of %d, of a %s, hit its own shooter", v.Shot, v.Shooter, w.Name)
	}
	for what, is := range map[string]bool{
		"healing": v.Heals, "self-damage": v.Shooter == e.Target, "a pickup": shot.Weapon != "", "a grenade": w.Bounces > 0,
		"a power": shot.Power != 0, "a cone": shot.Cone != 0, "a volley": w.Volley > 1,
	} {
		if is {
			c.counts["damage traced to a shot with "+what]++
		}
	}
}
