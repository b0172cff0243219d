package peer

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// EventKind says what an event is, and so which of its fields are set.
type EventKind string

// The kinds of event. In those about shots, hits and entries, Member is a body, and Body says what it is.
const (
	// EventTerms: a new epoch is in force. Terms has its rules, round and members, and Member is this member's own
	// ID. It is the first event of a room, and comes again with a new ID if the member had to join afresh.
	EventTerms EventKind = "terms"
	// EventJoined: Member is in the room. A joiner gets one for each member that was there before it.
	EventJoined EventKind = "joined"
	// EventLeft: Member has gone, for the reason in Why.
	EventLeft EventKind = "left"
	// EventBodyAdded: Body is in the room. A joiner gets one for each added body that was there before it.
	EventBodyAdded EventKind = "body_added"
	// EventBodyRemoved: Body has gone, for the reason in Why.
	EventBodyRemoved EventKind = "body_removed"
	// EventBodyPassed: Body was Member's, who was the host, and is now the new host's. It stands where it was until that
	// member's game poses it.
	EventBodyPassed EventKind = "body_passed"
	// EventShot: Member fired Shot, and the shot passed its checks. A projectile is to be drawn as having Flown that long.
	EventShot EventKind = "shot"
	// EventHit: this member's Shot, a swing or a projectile, has made Hit on Member, in the view just taken or in a
	// frame that the game missed. It has been claimed, and its damage is to be shown at once.
	EventHit EventKind = "hit"
	// EventBurst: this member's Shot, a projectile, has burst at Point, having Flown that long.
	EventBurst EventKind = "burst"
	// EventVerdict: Entry answers a claim or a shot against Member. Every claim that this member sends in shooter
	// mode gets exactly one. Point is where the blow came from, if this member had the claim first.
	EventVerdict EventKind = "verdict"
	// EventHealth: Entry has Member's newest health, armour and life.
	EventHealth EventKind = "health"
	// EventDeath: Entry killed Member. Entry.Verdict.Shooter is the killer, or 0.
	EventDeath EventKind = "death"
	// EventMessage: Member sent Data.
	EventMessage EventKind = "message"
	// EventRoute: packets now reach Member by Route, or do not if that is empty.
	EventRoute EventKind = "route"
	// EventCap: claims over the link to Member have begun (PastCap) or ceased to arrive past the rewind cap.
	EventCap EventKind = "cap"
	// EventBeyondRules: one of this member's bodies has broken the rule in Beyond. If by its movement, it hits nothing
	// while that lasts. If by a hurtbox, that is clamped.
	EventBeyondRules EventKind = "beyond_rules"
	// EventFlag: two members, or the referee, have seen Member cheat in the way that Flag names; Grounds has their
	// evidence. A flood needs only this member's own. It comes once for each flag, and nothing follows unless the host kicks.
	EventFlag EventKind = "flag"
	// EventCustody: two members have found Member's verdicts false or missing, and another keeps its books from now on. Custody
	// says who. It comes again when that keeper changes.
	EventCustody EventKind = "custody"
	// EventSettled: the round that Epoch ended, by a reset or by turning damage off, has had its last claim answered.
	// Ledger and Bodies have the scores at that moment. If damage is off, every member has the same kills, deaths and damage in
	// it; but if Member is not 0, that one had not answered after 15 s, and may differ.
	EventSettled EventKind = "settled"
	// EventMissed: the queue was full, and Missed events were dropped here. The ledger is still whole.
	EventMissed EventKind = "missed"
	// EventClosed: this member is out of the room for good. Err says why, unless it chose to leave.
	EventClosed EventKind = "closed"
)

// Event is something that a game may want to show or act on.
type Event struct {
	Kind    EventKind
	Member  claim.MemberID
	Body    claim.Identity
	Terms   *claim.Terms
	Why     claim.Departure
	Shot    claim.Shot
	Flown   clock.Micros
	Hit     claim.Hit
	Point   geom.Vec
	Entry   claim.Entry
	Data    []byte
	Route   claim.Route
	PastCap bool
	Epoch   claim.Epoch
	Ledger  []claim.Score
	Bodies  []claim.BodyScore
	Flag    claim.Flag
	Grounds []claim.Suspicion
	Custody claim.Custody
	Beyond  BeyondRules
	Missed  uint64
	Err     error
}

// BeyondRules is movement, of a body or a hurtbox, that a rule does not allow.
type BeyondRules struct {
	Key string // of the rule to change, such as "movement.dash"
	// Seen and Limit are in the key's own units, with times in milliseconds. For movement.teleport they are how far the
	// body went in one step, and how far it could have gone without a teleport.
	Seen, Limit float64
	Body        claim.BodyID
}

// MaxEvents is how many events wait for a game before later ones are dropped, and counted in an EventMissed.
const MaxEvents = 8192

type eventQueue []Event

func (q *eventQueue) push(e Event) {
	switch n := len(*q); {
	case n < MaxEvents || e.Kind == EventClosed:
		*q = append(*q, e)
	case (*q)[n-1].Kind == EventMissed:
		(*q)[n-1].Missed++
	default:
		*q = append(*q, Event{Kind: EventMissed, Missed: 1})
	}
}

func (q *eventQueue) drain(dst []Event) []Event {
	dst = append(dst, *q...)
	clear(*q)
	*q = (*q)[:0]
	return dst
}
