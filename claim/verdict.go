package claim

import "github.com/hitclaim/hitclaim/claim/clock"

// Outcome is what a receiver made of a claim.
type Outcome string

// The outcomes.
const (
	Accepted Outcome = "accepted" // as claimed
	Rejudged Outcome = "rejudged" // the receiver tested the pellets itself; the damage may be zero
	Refused  Outcome = "refused"
)

// Reason names the check that kept a claim from being accepted. docs/verification.md describes each.
type Reason string

// Reasons for refusing.
const (
	ReasonUnknownShot Reason = "unknown_shot"
	ReasonEpoch       Reason = "epoch"
	ReasonWeapon      Reason = "weapon"
	ReasonFireRate    Reason = "fire_rate"
	ReasonAmmo        Reason = "ammo"
	ReasonShooterDead Reason = "shooter_dead"
	ReasonWrongLife   Reason = "wrong_life"
	ReasonFriendly    Reason = "friendly"
	ReasonOrigin      Reason = "origin"
	ReasonMovement    Reason = "movement"
	ReasonFuture      Reason = "future"
	ReasonGeometry    Reason = "geometry"
	ReasonWindow      Reason = "window"
	ReasonPath        Reason = "path"
	ReasonLineOfSight Reason = "line_of_sight"
	ReasonCovered     Reason = "covered"
	ReasonTooOld      Reason = "too_old"
)

// Reasons for rejudging.
const (
	ReasonRewindCap Reason = "rewind_cap"
	ReasonBacktrack Reason = "backtrack"
	ReasonTolerance Reason = "tolerance"
	ReasonExactView Reason = "exact_view"
	ReasonMode      Reason = "mode" // no check failed: in this mode the authority judges every shot itself
)

// Verdict is the answer to a claim or, in a mode where the target judges, to a shot.
type Verdict struct {
	Shooter MemberID     `json:"shooter"`
	Shot    uint64       `json:"shot"`
	Claim   uint64       `json:"claim"`           // 0 if it answers the shot
	Frame   uint16       `json:"frame,omitempty"` // of a swing, which may hit one target more than once
	Epoch   Epoch        `json:"epoch"`           // that it was judged under
	Digest  Digest       `json:"digest,omitzero"`
	Age     clock.Micros `json:"age_us"` // of the cited or rewound time, on arrival
	Outcome Outcome      `json:"outcome"`
	Reason  Reason       `json:"reason,omitempty"`
	Stance  uint8        `json:"stance"` // that Parts refers to
	Parts   Parts        `json:"parts"`
	Damage  float64      `json:"damage"` // before armour and overkill
}

// EntryKind says what a ledger entry records.
type EntryKind string

// The kinds of entry.
const (
	EntryVerdict EntryKind = "verdict"
	EntrySpawn   EntryKind = "spawn"
	EntryAdjust  EntryKind = "adjust"
)

// Entry is one line of the ledger: something that happened to one member, according to its authority.
type Entry struct {
	Target    MemberID  `json:"target"`
	Number    uint64    `json:"number"` // counts the entries about Target, from 1, whoever is the authority
	Authority MemberID  `json:"authority"`
	Tenure    uint64    `json:"tenure,omitempty"` // see Terms.Tenure
	Kind      EntryKind `json:"kind"`
	Life      uint32    `json:"life"`
	Vitals              // after it
	Died      bool      `json:"died,omitempty"`
	Verdict   Verdict   `json:"verdict,omitzero"`
	Cause     string    `json:"cause,omitempty"` // of an adjustment, in the game's words
}

// Tally is a member's totals. Damage is counted before armour and overkill.
type Tally struct {
	Kills  uint64  `json:"kills"`
	Deaths uint64  `json:"deaths"`
	Dealt  float64 `json:"damage_dealt"`
	Taken  float64 `json:"damage_taken"`
}

// Add returns the sum of two tallies.
func (t Tally) Add(u Tally) Tally {
	return Tally{t.Kills + u.Kills, t.Deaths + u.Deaths, Points(t.Dealt + u.Dealt), Points(t.Taken + u.Taken)}
}

// Score is one daemon's line in the folded ledger. The tally covers all its incarnations in the room, and the rest is
// about the latest.
type Score struct {
	Member  MemberID `json:"member"`
	Key     Key      `json:"key"`
	Name    string   `json:"name"`
	Left    bool     `json:"left,omitempty"`
	Entries uint64   `json:"entries"` // how many have been folded
	Life    uint32   `json:"life"`
	Vitals
	Tally
}
