package verify

// The checks that refuse a claim. Each reports whether the claim fails it.

// weapon: the claim takes more than the weapon gives. It names no pellet or one that the weapon lacks, a pellet or a
// target that the shot has hit already, or a later moment although hitscan has only one.
func (q *inquiry) weapon() bool {
	c := &q.Claim
	pellets := c.Parts.Len()
	return q.overclaimed || pellets == 0 || pellets > q.Shot.Weapon.Pellets || c.Frame != 0 || c.Flight != 0
}

// friendly: under the shot's epoch, this shooter does this target no damage.
func (q *inquiry) friendly() bool { return !q.Shot.Terms.MayDamage(q.Shot.Shooter, q.Claim.Target) }

// wrongLife: the target is not, or no longer, in that life.
func (q *inquiry) wrongLife(life uint32) bool {
	present := q.Target.Newest()
	return present == nil || !present.Alive || present.Life != life
}

// future: the claim cites a time that the target has not reached, or one well after the shot itself. The second would
// let a shooter save up shots under old stamps and spend them on fresh views.
func (q *inquiry) future() bool {
	if q.Claim.Time > q.Target.Newest().Time+q.rules.PoseInterval() {
		return true
	}
	return q.Acks != nil && q.Claim.Time > q.Shot.Time-q.Link.Offset+q.rules.MaxRewind
}

// geometry: the pellets do not hit the cited pose in the cited parts.
func (q *inquiry) geometry() bool { return !q.attack.Fits(&q.Claim.Body, &q.Claim.Parts) }

// tooOld: the claim took longer than anything is rewound. It is the network's fault, and no evidence against anyone.
func (q *inquiry) tooOld() bool { return q.ruling.Age > q.rules.MaxRewind }
