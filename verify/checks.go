package verify

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Stage says when a check runs.
type Stage uint8

// The stages, in the order in which they run.
const (
	// Trigger checks ask whether the weapon could fire. A shot that passes them spends its round.
	Trigger Stage = iota + 1
	// Muzzle checks ask where the shot was fired from. The claims of a shot that fails any check so far are refused.
	Muzzle
	// Refereeing checks are those of a referee that judges a shot for itself, in server mode.
	Refereeing
	// Hit checks ask whether a claim holds together.
	Hit
	// Citation checks ask whether the target was, lately enough, where a claim cites it. Their figures are all measured
	// whatever the verdict, so that a log can be replayed under other limits.
	Citation
)

// Check is one row of the table of checks. The verifier, the evidence against cheats, the wire, the tools that read logs
// and a test of the manual all go by this table.
type Check struct {
	Reason claim.Reason
	Stage  Stage
	Kinds  []rules.Kind // of the weapons that it is for; nil: all
	// Claimless is set for a check on a claim that also runs when a shot is judged without one.
	Claimless bool
	// Evidence is the flag that a failure counts towards. It is empty if a bad link can cause one.
	Evidence claim.Flag
	Key      string // of the rule that bounds it, if one does
	Sentence string // completes "the claim was not accepted because"

	// One of these two reports whether a shot, or a claim, fails.
	shot  func(announcement) bool
	claim func(*inquiry) bool
	// instead returns the pose against which a claim that fails is rejudged. Without it, the claim is refused.
	instead func(*inquiry) *claim.Pose
	read    func(*Logged) Reading
}

// Outcome returns what becomes of a claim that fails the check.
func (c *Check) Outcome() claim.Outcome {
	if c.instead != nil {
		return claim.Rejudged
	}
	return claim.Refused
}

func (c *Check) isFor(w *rules.Weapon) bool {
	return c.Kinds == nil || (w != nil && slices.Contains(c.Kinds, w.Kind))
}

var (
	guns        = []rules.Kind{rules.Hitscan}
	blades      = []rules.Kind{rules.Melee}
	projectiles = []rules.Kind{rules.Projectile}
	lasting     = []rules.Kind{rules.Melee, rules.Projectile}
)

// checks run in this order, and the first that fails decides. Those on time come before those on place. Otherwise a claim
// could fail on its pose on purpose, and be rejudged at a time that it had no right to cite.
var checks = []Check{
	{
		Reason: claim.ReasonUnknownShot, Stage: Trigger, shot: announcement.outOfOrder, Evidence: claim.FlagForgedShots,
		Sentence: "the shot was never announced, or is out of order",
	}, {
		Reason: claim.ReasonEpoch, Stage: Trigger, shot: announcement.unknownEpoch,
		Sentence: "it was fired under terms that were unknown or no longer in force",
	}, {
		Reason: claim.ReasonWeapon, Stage: Trigger, shot: announcement.emptySlot, Evidence: claim.FlagForgedShots,
		Sentence: "the shooter had no weapon in that slot",
	}, {
		Reason: claim.ReasonFireRate, Stage: Trigger, shot: announcement.tooSoon, Evidence: claim.FlagForgedShots,
		Key: "interval", read: readFireRate,
		Sentence: "it was fired sooner than the weapon allows",
	}, {
		Reason: claim.ReasonAmmo, Stage: Trigger, shot: announcement.noAmmo, Evidence: claim.FlagForgedShots,
		Key:      "magazine",
		Sentence: "the magazine was empty or being changed",
	}, {
		Reason: claim.ReasonPower, Stage: Trigger, shot: announcement.overpowered, Evidence: claim.FlagForgedShots,
		Key:      "max_power",
		Sentence: "it had a power that the weapon does not give, or had not had time to charge",
	}, {
		Reason: claim.ReasonCone, Stage: Trigger, shot: announcement.offCone, Evidence: claim.FlagForgedShots,
		Key:      "cone",
		Sentence: "its spread was narrower or wider than the weapon's",
	}, {
		Reason: claim.ReasonShooterDead, Stage: Trigger, shot: announcement.firedDead,
		Sentence: "the shooter was dead",
	}, {
		Reason: claim.ReasonTooOld, Stage: Muzzle, shot: announcement.unseen, Key: "max_rewind", read: readUnseen,
		Sentence: "the shooter's poses had stopped",
	}, {
		Reason: claim.ReasonMovement, Stage: Muzzle, shot: announcement.misplaced, Key: "movement",
		Sentence: "the shooter had moved beyond the rules, or nobody could have drawn it there yet",
	}, {
		Reason: claim.ReasonOrigin, Stage: Muzzle, shot: announcement.offMuzzle, Evidence: claim.FlagForgedShots,
		Key: "origin_tolerance", read: readMuzzle,
		Sentence: "it did not start from where the shooter was",
	}, {
		Reason: claim.ReasonTooOld, Stage: Refereeing, shot: announcement.late, Key: "max_rewind",
		Sentence: "the shot reached the referee too late to be judged",
	}, {
		Reason: claim.ReasonWeapon, Stage: Hit, claim: (*inquiry).overreaches, Evidence: claim.FlagForgedClaims,
		Key: "targets", read: noted("the claim's pellets and targets"),
		Sentence: "the weapon could not have made that hit",
	}, {
		Reason: claim.ReasonWindow, Stage: Hit, Kinds: blades, claim: (*inquiry).outsideWindow,
		Evidence: claim.FlagForgedClaims, Key: "last_frame", read: readWindow,
		Sentence: "the blade could not strike at that point of its swing",
	}, {
		Reason: claim.ReasonShooterDead, Stage: Hit, Kinds: blades, claim: (*inquiry).struckDead, read: noted("at the blow"),
		Sentence: "the shooter was dead by the time of the blow",
	}, {
		Reason: claim.ReasonMovement, Stage: Hit, Kinds: blades, claim: (*inquiry).struckMisplaced, Key: "movement",
		read:     noted("at the blow"),
		Sentence: "by the time of the blow the shooter had moved beyond the rules",
	}, {
		Reason: claim.ReasonOrigin, Stage: Hit, Kinds: blades, claim: (*inquiry).offHand, Evidence: claim.FlagForgedClaims,
		Key: "origin_tolerance", read: readHand,
		Sentence: "the blade was not where the shooter was",
	}, {
		Reason: claim.ReasonPath, Stage: Hit, Kinds: projectiles, claim: (*inquiry).offPath,
		Evidence: claim.FlagForgedClaims, Key: "origin_tolerance", read: readPath,
		Sentence: "the projectile could not have struck there at that time",
	}, {
		Reason: claim.ReasonFriendly, Stage: Hit, Claimless: true, claim: (*inquiry).friendly, Key: "friendly_fire",
		Sentence: "the rules do not let that weapon of the shooter's affect that target",
	}, {
		Reason: claim.ReasonWrongLife, Stage: Hit, Claimless: true, claim: (*inquiry).citesWrongLife,
		Sentence: "that life had ended",
	}, {
		Reason: claim.ReasonFuture, Stage: Hit, claim: (*inquiry).citesFuture,
		Sentence: "it cited a time that the target had not reached",
	}, {
		Reason: claim.ReasonGeometry, Stage: Hit, claim: (*inquiry).misses, Evidence: claim.FlagForgedClaims, Key: "slack",
		Sentence: "the attack does not reach the parts that it named",
	}, {
		Reason: "arc", Stage: Hit, Kinds: blades, claim: (*inquiry).outsideArc, Evidence: claim.FlagForgedClaims, Key: "arc",
		Sentence: "the target was outside the arc of the swing",
	}, {
		Reason: claim.ReasonLineOfSight, Stage: Hit, claim: (*inquiry).walledOff, Evidence: claim.FlagForgedClaims,
		Sentence: "the level was in the way",
	}, {
		Reason: claim.ReasonMesh, Stage: Hit, claim: (*inquiry).meshed, Key: "mesh", read: readMesh,
		Sentence: "a mesh that a body carries was in the way throughout",
	}, {
		Reason: claim.ReasonThrough, Stage: Hit, Kinds: guns, claim: (*inquiry).passesThrough, Evidence: claim.FlagThrough,
		Key: "targets", read: readThrough,
		Sentence: "another body was in the way throughout",
	}, {
		Reason: claim.ReasonTooOld, Stage: Citation, claim: (*inquiry).tooOld, Key: "max_rewind", read: readAge,
		Sentence: "it arrived too late to be judged",
	}, {
		Reason: claim.ReasonCovered, Stage: Citation, claim: (*inquiry).covered, Key: "rewind_cap", read: readCover,
		Sentence: "it arrived late, and the target had reached cover",
	}, {
		Reason: claim.ReasonRewindCap, Stage: Citation, claim: (*inquiry).pastCap, instead: (*inquiry).poseForVictim,
		Key: "rewind_cap", read: readCap,
		Sentence: "the pose that it cited was older than the rewind cap",
	}, {
		Reason: claim.ReasonBacktrack, Stage: Citation, claim: (*inquiry).backtracks, instead: (*inquiry).poseAtEstimate,
		Evidence: claim.FlagBacktrack, Key: "backtrack_slack", read: readBacktrack,
		Sentence: "it cited an older pose than the shooter should have been seeing",
	}, {
		Reason: claim.ReasonFuture, Stage: Citation, Kinds: lasting, claim: (*inquiry).runsAhead,
		instead: (*inquiry).poseAtBlow, Key: "backtrack_slack", read: readAhead,
		Sentence: "it cited a newer pose than the shooter could have been seeing at the blow",
	}, {
		Reason: claim.ReasonTolerance, Stage: Citation, claim: (*inquiry).strays, instead: (*inquiry).poseAtCitedTime,
		Evidence: claim.FlagMovedTargets, Key: "tolerance", read: readTolerance,
		Sentence: "the target was not where it was said to be",
	}, {
		Reason: claim.ReasonExactView, Stage: Citation, claim: (*inquiry).inexactView, instead: (*inquiry).poseRebuilt,
		Evidence: claim.FlagMovedTargets, Key: "exact_view", read: readExactView,
		Sentence: "the pose that it cited is not the one that the shooter had to draw",
	},
}

// Checks returns the table, in the order in which the checks run. It must not be changed.
func Checks() []Check { return checks }

// Counts reports whether a failure for some reason is evidence for a flag.
func Counts(reason claim.Reason, flag claim.Flag) bool {
	for i := 0; reason != "" && i < len(checks); i++ {
		if c := &checks[i]; c.Reason == reason && c.Evidence == flag {
			return true
		}
	}
	return false
}

// Forged reports whether a claim that is refused for a reason is false in itself, whatever the network did.
func Forged(reason claim.Reason) bool {
	return Counts(reason, claim.FlagForgedShots) || Counts(reason, claim.FlagForgedClaims)
}

// stages holds the rows of each stage.
var stages = func() (rows [Citation + 1][]*Check) {
	for i := range checks {
		rows[checks[i].Stage] = append(rows[checks[i].Stage], &checks[i])
	}
	return rows
}()

// failedShot returns the first check of a stage that a shot fails, or nothing.
func failedShot(stage Stage, a announcement) claim.Reason {
	for _, c := range stages[stage] {
		if c.isFor(a.Weapon) && c.shot(a) {
			return c.Reason
		}
	}
	return ""
}

// failedClaim returns the first check of a stage that a claim fails, or nil.
func failedClaim(stage Stage, q *inquiry) *Check {
	for _, c := range stages[stage] {
		if c.isFor(q.Shot.Weapon) && c.claim(q) {
			return c
		}
	}
	return nil
}
