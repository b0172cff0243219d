// Package record is the log that each member keeps: its types, a writer that never stalls combat, and a reader.
//
// A log is JSON Lines. Summaries are computed from logs and from nothing else. docs/logs.md describes the format.
package record

import (
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
)

// Version is the version of the log's format.
const Version = 1

// Type says what a record is, and so which of its fields are set.
type Type string

// The types of record.
const (
	// TypeHeader is the first line: Header.
	TypeHeader Type = "header"
	// TypeTerms is an epoch coming into force: Terms, and in Member the writer's own ID from here on.
	TypeTerms Type = "terms"
	// TypePose is a pose that the writer sent: Pose.
	TypePose Type = "pose"
	// TypeShot is a shot that the writer fired, or received at At: Shot, and Fault if it failed a check.
	TypeShot Type = "shot"
	// TypeHit is a seen hit, in any mode: Claim, and the Damage that the writer showed for it.
	TypeHit Type = "hit"
	// TypeRuling is the writer's own judgement of what arrived at At: As, Ruling, and Claim (of which only the target
	// is set when it judged a shot).
	TypeRuling Type = "ruling"
	// TypeEntry is a ledger entry that the writer made, or first heard of at At: Entry.
	TypeEntry Type = "entry"
	// TypeLeft is a member's going: Member, Why, and Cut. Entries that it made about itself after number Cut are void;
	// the host's own entries about it follow on from there.
	TypeLeft Type = "left"
	// TypeLink is the quality of a link, once a second: Member and Link.
	TypeLink Type = "link"
	// TypeRoute is a change of route: Member and Route.
	TypeRoute Type = "route"
	// TypeLedger is the writer's whole ledger when a round has settled, when it leaves and when it stops being one
	// incarnation: Ledger, and Settled in the first case.
	TypeLedger Type = "ledger"
	// TypeGap stands for records that could not be written: Missed.
	TypeGap Type = "gap"
)

// Standing says in what capacity a member judged.
type Standing string

// The capacities.
const (
	Authority Standing = "authority" // the verdict counts; one that does no damage in a send-once mode gets no entry
	Witness   Standing = "witness"
	Abstained Standing = "abstained" // a witness that lacked the cited poses; the ruling went by tolerance alone
	Second    Standing = "second"    // the authority's answer to a claim in shadow mode, logged but not applied
)

// Record is one line of a log. It is a plain value, so that the Engine can hand it over without allocating.
type Record struct {
	Type Type         `json:"type"`
	At   clock.Micros `json:"at_us"` // on the writer's clock

	Header  *Header         `json:"header,omitempty"`
	Member  claim.MemberID  `json:"member,omitempty"`
	Terms   *claim.Terms    `json:"terms,omitempty"`
	Pose    claim.Pose      `json:"pose,omitzero"`
	Shot    claim.Shot      `json:"shot,omitzero"`
	Fault   claim.Reason    `json:"fault,omitempty"`
	Claim   claim.Claim     `json:"claim,omitzero"`
	Damage  float64         `json:"damage,omitempty"`
	As      Standing        `json:"as,omitempty"`
	Ruling  verify.Ruling   `json:"ruling,omitzero"`
	Entry   claim.Entry     `json:"entry,omitzero"`
	Why     claim.Departure `json:"why,omitempty"`
	Cut     uint64          `json:"cut,omitempty"`
	Link    verify.Link     `json:"link,omitzero"`
	Route   claim.Route     `json:"route,omitempty"`
	Ledger  []claim.Score   `json:"ledger,omitempty"`
	Settled bool            `json:"settled,omitempty"`
	Missed  uint64          `json:"missed,omitempty"`
}

// Header says whose log it is.
type Header struct {
	Version int          `json:"version"`
	Room    claim.RoomID `json:"room"`
	Key     claim.Key    `json:"key"`
	Name    string       `json:"name"`
	PID     int          `json:"pid,omitempty"`
	Started time.Time    `json:"started,omitzero"` // by the wall clock, at the header's At
}
