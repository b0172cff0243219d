package invariant

import "github.com/hitclaim/hitclaim/claim"

// entered checks an entry as its authority writes it, whether or not it will count in the end.
func (c *Checker) entered(author *incarnation, e *claim.Entry) {
	c.entries[entryID{e.Target, e.Authority, e.Tenure, e.Number}] = e
	c.noteCircumstances(author, e)
	v := &e.Verdict
	heard := author.heard[numbered{v.Shooter, v.Shot}]
	if e.Kind == claim.EntryVerdict && v.Reason == claim.ReasonUnknownShot {
		c.counts["claims without a known shot"]++
	}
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
	if v.Damage > w.Damage*float64(w.Pellets) {
		c.object(KnownShot, "shot %d of %d did %g damage, more than a %s can", v.Shot, v.Shooter, v.Damage, w.Name)
	}
	if offence := author.late[numbered{v.Shooter, v.Claim}]; offence != "" {
		c.object(Cover, "%d gave %g damage for claim %d of %d, %s", author.id, v.Damage, v.Claim, v.Shooter, offence)
	}
	if door := author.barred[blowOf(v, e.Target)]; door != "" {
		c.object(ShutDoor, "%d gave %d %g damage for shot %d of %d, through %s", author.id, e.Target, v.Damage, v.Shot, v.Shooter, door)
	}
}
