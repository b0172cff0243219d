package explain

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
)

// plainReasons completes "the claim was refused because".
var plainReasons = map[claim.Reason]string{
	claim.ReasonUnknownShot: "the shot was never announced, or is out of order",
	claim.ReasonEpoch:       "it was fired under terms that were unknown or no longer in force",
	claim.ReasonWeapon:      "the weapon could not have made that hit",
	claim.ReasonFireRate:    "it was fired sooner than the weapon allows",
	claim.ReasonAmmo:        "the magazine was empty or being changed",
	claim.ReasonShooterDead: "the shooter was dead",
	claim.ReasonWrongLife:   "that life had ended",
	claim.ReasonFriendly:    "the rules do not let the shooter hurt that target",
	claim.ReasonOrigin:      "it did not start from where the shooter was",
	claim.ReasonMovement:    "the shooter had moved beyond the rules, or nobody could have drawn it there yet",
	claim.ReasonFuture:      "it cited a pose newer than the shooter could have seen",
	claim.ReasonGeometry:    "the attack does not reach the parts that it named",
	claim.ReasonWindow:      "the blade could not strike at that point of its swing",
	claim.ReasonPath:        "the projectile could not have struck there at that time",
	claim.ReasonLineOfSight: "the level was in the way",
	claim.ReasonCovered:     "it arrived late, and the target had reached cover",
	claim.ReasonTooOld:      "it arrived too late to be judged",
	claim.ReasonRewindCap:   "the pose that it cited was older than the rewind cap",
	claim.ReasonBacktrack:   "it cited an older pose than the shooter should have been seeing",
	claim.ReasonTolerance:   "the target was not where it was said to be",
	claim.ReasonExactView:   "the pose that it cited is not the one that the shooter had to draw",
}

// because gives a reason in plain words, and then its code, by which lists are filtered.
func because(reason claim.Reason) string {
	if words, known := plainReasons[reason]; known {
		return fmt.Sprintf("because %s (%s)", words, reason)
	}
	return fmt.Sprintf("for %s", reason)
}
