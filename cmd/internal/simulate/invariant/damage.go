package invariant

import "github.com/hitclaim/hitclaim/claim"

// entered checks an entry as its authority writes it, whether or not it will count in the end.
func (c *Checker) entered(author *incarnation, e *claim.Entry) {
	c.entries[entryID{e.Target, e.Authority, e.Tenure, e.Number}] = e
	c.noteCircumstances(author, e)
	v := &e.Verdict
	shot := c.shot(v.Shooter, v.Shot)
	known := shot != nil && author.heard[numbered{v.Shooter, v.Shot}]
	if e.Kind == claim.EntryVerdict && v.Reason == claim.ReasonUnknownShot {
		c.counts["claims without a known shot"]++
	}
	if v.Damage == 0 {
		return
	}
	if !known {
		c.object(KnownShot, "%d gave %g damage for shot %d of %d", author.id, v.Damage, v.Shot, v.Shooter)
		return
	}
	w := shot.terms.Weapon(v.Shooter, shot.Slot)
	c.counts["damage traced to a shot: "+string(w.Kind)]++
	if v.Damage > w.Damage*float64(w.Pellets) {
		c.object(KnownShot, "shot %d of %d did %g damage, more than a %s can", v.Shot, v.Shooter, v.Damage, w.Name)
	}
	if offence := author.late[numbered{v.Shooter, v.Claim}]; offence != "" {
		c.object(Cover, "%d gave %g damage for claim %d of %d, %s", author.id, v.Damage, v.Claim, v.Shooter, offence)
	}
}

func (c *Checker) shot(shooter claim.MemberID, number uint64) *fired {
	if m := c.members[shooter]; m != nil {
		return m.fired[number]
	}
	return nil
}
