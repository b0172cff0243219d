package explain

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// note is a record about the shot, and whose log it is in.
type note struct {
	record.Record
	by claim.MemberID
}

// dossier is all the records about one shot.
type dossier struct {
	*gathering
	shot   claim.Shot
	terms  *claim.Terms  // nil if unknown
	weapon *rules.Weapon // the same
	notes  []note
	full   bool
	links  map[claim.MemberID]verify.Link  // each writer's to the shooter, at about the time of the shot
	gaps   map[claim.MemberID]clock.Micros // since the slot's previous shot, as far as each writer knew

	firedUnder    map[claim.MemberID]*claim.Terms // by each writer's record of the shot
	discrepancies []string
}

func (d *dossier) mode() rules.Mode {
	if d.terms == nil {
		return ""
	}
	return d.terms.Mode()
}

func (d *dossier) kind() rules.Kind {
	if d.weapon == nil {
		return rules.Hitscan
	}
	return d.weapon.Kind
}

func (d *dossier) authority(target claim.MemberID) claim.MemberID {
	if d.terms == nil {
		return target
	}
	return d.terms.Authority(target)
}

// find returns the first note of a type that matches, or nil.
func (d *dossier) find(t record.Type, match func(*note) bool) *note {
	for i := range d.notes {
		if n := &d.notes[i]; n.Type == t && match(n) {
			return n
		}
	}
	return nil
}

func (d *dossier) hit(number uint64) *note {
	return d.find(record.TypeHit, func(n *note) bool { return n.Claim.Number == number })
}

// arrival returns a member's record of the shot itself.
func (d *dossier) arrival(at claim.MemberID) *note {
	return d.find(record.TypeShot, func(n *note) bool { return n.by == at })
}

// claimed reports whether any log shows that the shooter saw a hit on a member.
func (d *dossier) claimed(target claim.MemberID) bool {
	return d.find(record.TypeHit, func(n *note) bool { return n.Claim.Target == target }) != nil ||
		d.find(record.TypeRuling, func(n *note) bool { return n.Ruling.Claim != 0 && n.Claim.Target == target }) != nil
}

// elapsed returns a note's time after the shot, on the shooter's clock. A link's offset is the shooter's stamps less
// their arrivals, so it lacks the way here, which is taken as half of the round trip.
func (d *dossier) elapsed(n *note) (at clock.Micros, known bool) {
	at = n.At
	if link, linked := d.links[n.by]; d.shot.Time == 0 || (n.by != d.shot.Shooter && !linked) {
		return 0, false
	} else if n.by != d.shot.Shooter {
		at += link.Offset + link.RoundTrip/2
	}
	return at - d.shot.Time, true
}
