package wire

import (
	"crypto/sha256"
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/verify"
)

// The place of a name in these lists is its number on the wire, so they only ever grow at the end.
var (
	entryKinds = []claim.EntryKind{claim.EntryVerdict, claim.EntrySpawn, claim.EntryAdjust}
	outcomes   = []claim.Outcome{claim.Refused, claim.Accepted, claim.Rejudged}
	flags      = []claim.Flag{
		claim.FlagForgedShots, claim.FlagForgedClaims, claim.FlagMovedTargets, claim.FlagBacktrack, claim.FlagReplay,
		claim.FlagSpeed, claim.FlagTeleport, claim.FlagFalseVerdicts, claim.FlagUnanswered,
		claim.FlagNoclip, claim.FlagThrough, claim.FlagFolded, claim.FlagUndead,
	}
)

// unknownReason stands for a reason of a later version. The verdict counts all the same, or ledgers would differ.
const unknownReason claim.Reason = "unknown"

const maxReason = 32

// unitSlack is how far the squared length of a rotation or a direction may be from 1. A longer or shorter rotation
// would stretch the hurtboxes that it places.
const unitSlack = 1e-4

// Digest returns the digest of a claim and its shot, which is nil if it was never announced.
func (c *Codec) Digest(shot *claim.Shot, cl *claim.Claim) (d claim.Digest) {
	c.write(c.scratch[:0])
	if shot != nil {
		c.shot(shot)
		c.out = append(c.out, shot.Weapon...) // a pickup, of which the shooter may have told only some
	}
	c.claim(cl)
	c.scratch = c.out
	sum := sha256.Sum256(c.out)
	copy(d[:], sum[:])
	return d
}

func (c *Codec) epoch(e *claim.Epoch) {
	c.count(&e.Number)
	c.id(&e.Host)
}

func (c *Codec) vec(v *geom.Vec) { c.floats(&v.X, &v.Y, &v.Z) }

func (c *Codec) body(b *claim.Body) {
	c.vec(&b.Position)
	q := &b.Orientation
	c.floats(&q.X, &q.Y, &q.Z, &q.W)
	c.require(math.Abs(q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W-1) <= unitSlack)
	c.uint8(&b.Stance)
}

func (c *Codec) shot(s *claim.Shot) {
	c.count(&s.Number)
	c.time(&s.Time)
	c.epoch(&s.Epoch)
	c.uint32(&s.Life)
	c.uint8(&s.Slot)
	c.vec(&s.Origin)
	c.vec(&s.Direction)
	c.require(math.Abs(s.Direction.Dot(s.Direction)-1) <= unitSlack)
	c.uint32(&s.Tag)
	c.floats(&s.Power, &s.Cone)
}

func (c *Codec) parts(p *claim.Parts) {
	if data := c.bin(p[:p.Len()], len(p)); c.reading {
		copy(p[:], data)
	}
}

func (c *Codec) claim(cl *claim.Claim) {
	c.count(&cl.Number)
	c.count(&cl.Shot)
	unsigned(c, &cl.Frame, math.MaxUint16)
	c.time(&cl.Flight)
	c.vec(&cl.Origin)
	c.id(&cl.Target)
	c.require(cl.Target != 0)
	c.uint32(&cl.Life)
	c.time(&cl.Time)
	c.count(&cl.From)
	c.count(&cl.To)
	c.body(&cl.Body)
	c.parts(&cl.Parts)
	c.legs(&cl.Legs)
}

func (c *Codec) legs(legs *claim.Legs) {
	turns := legs.Turns()
	list(c, &turns, claim.MaxLegs, func(c *Codec, turn *claim.Turn) {
		c.time(&turn.Flight)
		c.vec(&turn.Origin)
	})
	if c.reading {
		*legs = claim.NewLegs(turns)
	}
}

func (c *Codec) vitals(v *claim.Vitals) {
	c.points(&v.Health)
	c.points(&v.Armour)
}

func (c *Codec) entry(e *claim.Entry) {
	c.id(&e.Target)
	c.count(&e.Number)
	c.id(&e.Authority)
	c.count(&e.Tenure)
	enum(c, &e.Kind, entryKinds)
	c.uint32(&e.Life)
	c.vitals(&e.Vitals)
	c.bool(&e.Died)
	switch e.Kind {
	case claim.EntryVerdict:
		c.verdict(&e.Verdict)
	case claim.EntryAdjust:
		c.string(&e.Cause, MaxCause)
		c.killer(&e.Verdict)
	case claim.EntrySpawn:
	}
}

func (c *Codec) verdict(v *claim.Verdict) {
	c.id(&v.Shooter)
	c.count(&v.Shot)
	c.count(&v.Claim)
	unsigned(c, &v.Frame, math.MaxUint16)
	c.epoch(&v.Epoch)
	c.array(v.Digest[:])
	signed(c, &v.Age, math.MaxInt64) // of a forged claim, the difference of any two times
	enum(c, &v.Outcome, outcomes)
	c.reason(&v.Reason)
	c.uint8(&v.Stance)
	c.parts(&v.Parts)
	c.points(&v.Damage)
	c.bool(&v.Heals)
}

func (c *Codec) killer(v *claim.Verdict) {
	c.id(&v.Shooter)
	c.count(&v.Shot)
}

// reason goes by name, so that a new check needs no number.
func (c *Codec) reason(r *claim.Reason) {
	name := c.bin([]byte(*r), maxReason)
	if !c.reading || len(name) == 0 {
		return
	}
	*r = unknownReason
	if string(name) == string(claim.ReasonMode) {
		*r = claim.ReasonMode
	}
	checks := verify.Checks()
	for i := range checks {
		if string(name) == string(checks[i].Reason) {
			*r = checks[i].Reason
		}
	}
}

func (c *Codec) book(b *totals.Sum) {
	c.count(&b.Entries)
	c.uint32(&b.Life)
	c.vitals(&b.Vitals)
	c.count(&b.Deaths)
	c.points(&b.Taken)
	c.credits(&b.Credits)
}

// Added is an added body, as a message or a state names it.
type Added struct {
	claim.Identity
	Gone claim.Departure // empty while it exists
}

var endings = []claim.Departure{"", claim.Removed, claim.OverLimit, claim.Left}

func (c *Codec) bodyID(id *claim.BodyID) { unsigned(c, id, math.MaxInt32) }

func (c *Codec) added(a *Added) {
	c.bodyID(&a.ID)
	c.id(&a.Owner)
	c.string(&a.Kind, maxLoadName)
	c.require(a.ID >= claim.FirstAdded && a.Kind != "")
	c.uint8(&a.Team)
	enum(c, &a.Gone, endings)
}

func (c *Codec) credits(credits *totals.Credits) {
	list(c, (*[]totals.Credit)(credits), totals.MaxCredits, func(c *Codec, credit *totals.Credit) {
		c.id(&credit.Shooter)
		c.count(&credit.Answered)
		c.count(&credit.Kills)
		c.points(&credit.Damage)
	})
}

func (c *Codec) spoils(s *totals.Spoils) {
	c.count(&s.Entries)
	c.credits(&s.Credits)
}

// deed codes the messages in which a body does something other than move, fire and reload.
func (c *Codec) deed(m *Message) {
	c.bodyID(&m.Body)
	c.epoch(&m.Epoch)
	c.time(&m.Time)
	switch m.Kind {
	case KindEquip:
		unsigned(c, &m.Slot, rules.MaxSlots-1)
		c.string(&m.Weapon, maxLoadName)
	case KindCancel:
		unsigned(c, &m.Slot, AnySlot)
	case KindImpulse:
		c.vec(&m.Velocity)
	default:
		c.uint32(&m.Entry.Life)
		c.string(&m.Entry.Cause, MaxCause)
		c.killer(&m.Entry.Verdict)
	}
}
