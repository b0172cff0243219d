package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Link is what a receiver has measured of its link to a shooter.
type Link struct {
	// Offset is a slow average of the shooter's stamps less the times they arrived.
	Offset clock.Micros `json:"offset_us"`
	// LastPing is the round trip of the last completed ping; there is one a second.
	LastPing clock.Micros `json:"last_ping_us"`
	// RoundTrip is the smoothed round trip.
	RoundTrip clock.Micros `json:"round_trip_us"`
	// ShortTrip is about the shortest of the recent round trips. Unlike RoundTrip, it recovers at once from a stall.
	ShortTrip clock.Micros `json:"-"`
	// Jitter estimates the standard deviation of the delay from the shooter.
	Jitter clock.Micros `json:"jitter_us"`
	// ClockLimit is the latest that the shooter's clock can read now, if it runs no faster than the receiver's. It is
	// clock.Never before the first stamp.
	ClockLimit clock.Micros `json:"-"`
}

// OutOfReach reports whether the link is so long that every claim across it is older than max_rewind.
func (l *Link) OutOfReach(r *rules.Rules) bool { return l.ShortTrip+r.ViewDelay > r.MaxRewind }

// MostRaise is the most by which a view is ever delayed beyond view_delay.
const MostRaise = 100 * clock.Millisecond

// Raise returns by how much more than view_delay a member is drawn across the link, given what its poses need. A smoother view
// must cost no hit, so it takes only the time that claims have to spare before the cap. The other modes rewind by view_delay.
func (l *Link) Raise(r *rules.Rules, need clock.Micros) clock.Micros {
	if r.Mode != rules.Shooter {
		return 0
	}
	spare := r.RewindCap - r.ViewDelay - l.RoundTrip - 2*l.Jitter - r.PoseInterval()
	return max(0, min(need-r.ViewDelay, spare, MostRaise))
}

// Figures are the measurements behind a verdict, each beside its limit. A claim that is refused for anything
// but its age leaves those from Deviation on at zero.
type Figures struct {
	Link Link `json:"link"`

	Origin      float64 `json:"origin"` // from the shot's origin to the muzzle, less what movement explains
	OriginLimit float64 `json:"origin_limit"`
	Walled      bool    `json:"walled,omitempty"` // the origin, or an impact, is through a wall
	Path        float64 `json:"path,omitempty"`   // from an impact to where its flight puts it; the limit is OriginLimit
	Aside       float64 `json:"aside,omitempty"`  // from an impact to the path, less the radius; the limit is a centimetre

	// Leg is the one at fault in a projectile's claim, counting the first as 0. Walled or LegFault says how.
	Leg      int       `json:"leg,omitempty"`
	LegFault PathFault `json:"leg_fault,omitempty"`

	// Uncaused is set if all that is wrong with an impact is that nothing was there. A member
	// that it struck may have told the shooter otherwise.
	Uncaused bool `json:"uncaused,omitempty"`

	// Animated is set if the cited stance has parts that move, so that what the claim hit rests on its target's word.
	Animated bool         `json:"animated,omitempty"`
	Mesh     claim.BodyID `json:"mesh,omitempty"` // the body whose mesh was in the way

	// Blockers is how many other bodies were in a pellet's way, and Blocker is one of them.
	Blocker  claim.BodyID `json:"blocker,omitempty"`
	Blockers int          `json:"blockers,omitempty"`
	// Pierced is one of the receiver's own bodies that was very probably in a pellet's way, though not surely.
	Pierced claim.BodyID `json:"pierced,omitempty"`

	Deviation float64 `json:"deviation"` // from the cited pose to the history
	Tolerance float64 `json:"tolerance"`
	Inexact   float64 `json:"inexact"`            // from the cited pose to the rebuilt one
	Unheld    bool    `json:"unheld,omitempty"`   // not then in the cited life or stance: no tolerance would do
	Misnamed  bool    `json:"misnamed,omitempty"` // the view cannot have been drawn from the named poses

	Backtrack      clock.Micros `json:"backtrack_us"` // how much older than the estimate the cited time is
	BacktrackLimit clock.Micros `json:"backtrack_limit_us"`
	Slowness       clock.Micros `json:"slowness_us,omitempty"` // the share of that limit which the shooter's slow frames add
	Reversed       bool         `json:"reversed,omitempty"`    // it is older than an earlier shot's: no slack would do

	Ahead      clock.Micros `json:"ahead_us,omitempty"` // how much newer than the estimate a blow is
	AheadLimit clock.Micros `json:"ahead_limit_us,omitempty"`

	Hidden clock.Micros `json:"hidden_us,omitempty"` // how long the target had been out of sight; measured in shadow mode

	RewindCap clock.Micros `json:"rewind_cap_us"`
	JudgedAt  clock.Micros `json:"judged_at_us"` // time of the pose that the verdict rests on, on the target's clock
	Life      uint32       `json:"life"`         // the target's, when the verdict was reached
}

// Ruling is a verdict with its grounds.
type Ruling struct {
	claim.Verdict
	Piercing float64 `json:"piercing"` // the share of the damage that armour cannot stop
	Figures  Figures `json:"figures"`
}
