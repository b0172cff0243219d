package invariant

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// taint is how long before and after a spell of cheating a claim is not held to be honest. A forged message may stand
// for a shot that was fired earlier, or spoil a later one.
const taint = 3 * clock.Second

// allowedDrift is how far apart two clocks may run without any effect.
const allowedDrift = 0.002

// lagPoses is about how many poses an estimate of a link follows. At a low pose rate that outlasts a fault by seconds.
const lagPoses = 50

// wallBar is how long a body hits nothing after it seems to have passed through a wall.
const wallBar = 2 * clock.Second

type span struct{ from, until clock.Micros }

// Cheats notes that the process is a modified client from now on, for a while.
func (w *Watcher) Cheats(length clock.Micros) {
	w.cheated = append(w.cheated, span{w.Now() - taint, w.Now() + length + taint})
}

// Drifts notes that a daemon's clock runs fast or slow by a share.
func (c *Checker) Drifts(key claim.Key, share float64) {
	c.slewed[key] = c.slewed[key] || math.Abs(share) > allowedDrift
}

// circumstances is how things stood when a verdict was entered.
type circumstances struct {
	otherTerms bool // the shot's round was over, or the authority did not have its epoch when it came
	killed     bool // the shooter, which may not have heard yet
	disturbed  bool // a fault had lately held up packets between the shooter, the target and the authority
	thrown     bool // one had done so within the target's last lagPoses poses
	slewed     bool // the clock of the shooter or of the authority
	crowded    bool // the authority knew of more bodies of the shooter's kind than there was room for
	passed     bool // the target, to another owner than the shooter knew
	unpassed   bool // the shooter had passed to the host, and the authority heard of that only after the shot
	unmet      bool // the authority heard that the shooter had joined only after the shot
	struckLate bool // a fault had kept from the authority the poses of another body that the shot hit
	doorLate   bool // see Checker.doorLate
	orphaned   bool // the shooter's owner has stopped, and the authority has passed the body on
	otherLimbs bool // the authority lacked a cited pose, and so measured the distance to other hurtboxes than were drawn
	cornered   bool // see incarnation.cornered
	bridged    bool // see finding.bridged
	removed    bool // the target
	uncaused   bool // the authority found that the projectile burst on nothing

	at   clock.Micros // in the world's time
	ward *incarnation // the target's owner, if the authority was its custodian
}

func (c *Checker) noteCircumstances(author *incarnation, e *claim.Entry) {
	target := c.figure(author, e.Target)
	if target == nil {
		return
	}
	if e.Died && target.lost != e.Life {
		target.lost = e.Life
		target.lostAt = c.Now()
	}
	then := c.circumstancesOf(author, target, &e.Verdict)
	if held := author.terms.CustodyOf(target.owner.id); held != nil && held.Keeper == author.id && target.owner != author {
		then.ward = target.owner
	}
	then.at = c.Now()
	c.answers[e] = then
}

// circumstancesOf returns how things stand as a member rules on a claim.
func (c *Checker) circumstancesOf(author *incarnation, target *figure, v *claim.Verdict) circumstances {
	shot := author.heard[numbered{v.Shooter, v.Shot}].shot
	if shot == nil {
		return circumstances{}
	}
	shooter, kind := shot.by.owner, ""
	then := circumstances{
		otherTerms: author.terms.Round > shot.terms.Round || author.heard[numbered{v.Shooter, v.Shot}].foreign,
		killed:     shot.by.lost >= shot.Life,
		slewed:     c.slewed[shooter.key] || c.slewed[author.key],
		crowded:    author.heard[numbered{shot.Shooter, shot.Number}].crowded,
	}
	if b := author.known[target.id]; b != nil {
		kind = b.Kind
		then.removed = b.removedAt != clock.Never
		then.passed = b.passed && shot.Epoch.Number < b.epoch
	}
	if b := author.known[shot.Shooter]; b != nil {
		then.unpassed = b.passed && b.since > shot.at && b.Owner == shooter.id && shooter != author
		then.orphaned = b.passed && b.Owner != shooter.id && shooter.stopped
	}
	// The last poses of an owner that has stopped may have reached the shooter alone.
	then.disturbed = target.owner.stopped
	parties := []claim.Key{shooter.key, target.owner.key, author.key}
	for _, from := range parties {
		for _, to := range parties {
			then.disturbed = then.disturbed || (from != to && !c.Clear(from, to, 0))
			then.thrown = then.thrown || (from != to && !c.Clear(from, to, lagPoses*shot.terms.Rules.Of(kind).PoseInterval()))
		}
	}
	if at, found := author.cornered[shooter.id]; found {
		then.cornered = shot.at < at+wallBar
	}
	then.unmet = author.met[shooter.id] > shot.at
	then.struckLate = slices.ContainsFunc(shot.hit, func(id claim.MemberID) bool {
		struck := c.figure(author, id)
		return struck != nil && struck.owner != author && !c.Clear(struck.owner.key, author.key, 0)
	})
	found := author.found[numbered{shot.Shooter, v.Claim}]
	then.thrown = then.thrown && !found.reversed // which is no matter of estimates
	then.uncaused = found.uncaused
	then.bridged = found.bridged
	then.otherLimbs = found.otherLimbs && author != target.owner
	then.doorLate = c.doorLate(shooter, author) || c.doorLate(author, shooter)
	return then
}

func (d *debt) honest() bool { return !d.within(d.by.cheated) && !d.shot.early }

func (d *debt) within(spans []span) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return d.at >= s.from && d.at <= s.until })
}

// checkShown holds the damage that each honest shooter was shown against the damage that its claim was given. The
// promise is for a living target, inside the cap.
func (c *Checker) checkShown(books []book, answered map[numbered]*claim.Entry) {
	owners := map[claim.MemberID][]claim.MemberID{}
	for _, b := range books {
		owners[b.body] = b.owners
	}
	for i := range c.owed {
		d := &c.owed[i]
		e := answered[d.numbered]
		// Across a partition, two owners of one body can use the same numbers.
		if e == nil || !d.honest() || !slices.Contains(owners[d.shooter], d.shot.by.owner.id) {
			continue
		}
		v := &e.Verdict
		if l, denied := c.lies[d.numbered]; denied && e.Authority == l.by.id { // see checkLiar
			continue
		}
		if v.Reason == claim.ReasonWrongLife || v.Age > d.shot.terms.Rules.RewindCap {
			continue
		}
		c.counts["shown hits compared with their verdicts"]++
		if math.Abs(v.Damage-d.shown) <= 0.01 {
			continue
		}
		if excuse := c.answers[e].excuse(v); excuse != "" {
			c.counts["shown hits that differed "+excuse]++
			continue
		}
		c.object(ShownLands, "%d was shown %g damage for its claim %d on %d, and was given %g: %s %s, %v old",
			d.shooter, d.shown, d.number, d.target, v.Damage, v.Outcome, v.Reason, v.Age)
	}
}

// excuse returns the fault that explains a verdict and that its shooter could not have known of, or nothing.
func (c circumstances) excuse(v *claim.Verdict) string {
	is := func(reasons ...claim.Reason) bool { return slices.Contains(reasons, v.Reason) }
	switch {
	case c.otherTerms && is(claim.ReasonEpoch):
		return "because the authority had other terms"
	case c.killed && is(claim.ReasonShooterDead):
		return "because the shooter had been killed"
	case c.crowded && is(claim.ReasonEpoch):
		return "because the authority had no room for the shooter"
	case c.passed && v.Age == 0 && is(claim.ReasonTooOld):
		return "because the target had passed to the host"
	case c.unpassed && is(claim.ReasonTooOld):
		return "because the authority had yet to hear that the shooter had passed"
	case c.orphaned && is(claim.ReasonTooOld):
		return "because the shooter had passed to a new host before the authority could read its shot"
	case c.unmet && is(claim.ReasonTooOld):
		return "because the authority had yet to hear that the shooter had joined"
	case c.struckLate && c.uncaused && is(claim.ReasonPath):
		return "because a fault had kept the poses of the body that a projectile met"
	case c.doorLate && (is(claim.ReasonMesh) || (c.uncaused && is(claim.ReasonPath))):
		return "because a fault had kept a door's poses from someone"
	case v.Age == 0 && is(claim.ReasonTooOld):
		return "because the authority joined after them"
	case c.otherLimbs && v.Outcome == claim.Accepted:
		return "because the authority lacked the pose of the limbs whose distance sets the damage"
	case c.cornered && is(claim.ReasonMovement):
		return "because a fault had kept the poses in which the shooter went round a wall"
	case c.bridged && is(claim.ReasonTolerance):
		return "because a held pose had been lost on its way to the shooter"
	case c.slewed && is(claim.ReasonFireRate, claim.ReasonWindow, claim.ReasonPath):
		return "because a clock had been slewed"
	case c.disturbed && is(claim.ReasonTooOld, claim.ReasonOrigin, claim.ReasonTolerance, claim.ReasonExactView),
		c.disturbed && c.uncaused && is(claim.ReasonPath):
		return "because a fault had kept poses from someone"
	case c.thrown && is(claim.ReasonBacktrack, claim.ReasonFuture):
		return "because a fault had thrown the estimates of a link"
	}
	return ""
}
