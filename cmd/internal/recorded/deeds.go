package recorded

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// lately is how long before a shot a cancel, or a pickup that was ignored, is taken to bear on it.
	lately = clock.Second
	// maxShotDeeds is how many deeds are given for one shot, besides its weapon's pickup. The latest are kept.
	maxShotDeeds = 8
)

// deedID tells a deed from the others, whichever log it is in.
type deedID struct {
	body    BodyID
	kind    record.DeedKind
	time    clock.Micros
	slot    uint8
	ignored bool
}

func (f *Fold) addDeed(body BodyID, d record.Deed) {
	d.Kind = Clip(d.Kind)
	d.Weapon = Clip(d.Weapon)
	id := deedID{body, d.Kind, d.Time, d.Slot, d.Ignored}
	if f.knows(body) && !f.deeds[id] && f.fits(len(f.deeds), f.options.Shots, "deeds") {
		f.deeds[id] = true
		f.match.deeds[body] = append(f.match.deeds[body], d)
	}
}

// Deeds returns what the shooter did that bears on the shot, in order of time: the pickup of its weapon, a cancel in its
// slot just before it or during its swing, and the impulses that were in force.
func (s *Shot) Deeds() (deeds []record.Deed) {
	if s.Fired == nil || s.Terms == nil {
		return nil
	}
	fired, until := s.Fired.Time, s.Fired.Time
	if s.Weapon != nil && s.Weapon.Kind == rules.Melee {
		until += s.Terms.Rules.Lasts(s.Weapon)
	}
	pushes := s.Terms.Rules.Of(s.Fired.Kind).Movement.ImpulseLasts()
	var pickup []record.Deed
	for _, d := range slices.SortedStableFunc(slices.Values(s.match.deeds[s.Shooter]), byTime) {
		ago, slot := fired-d.Time, d.Slot == s.Fired.Slot
		switch {
		case d.Time > until:
		case d.Kind == record.Equip && slot && !d.Ignored && ago >= 0 && d.Weapon == s.Fired.Weapon:
			pickup = []record.Deed{d}
		case d.Kind == record.Equip && slot && d.Ignored && ago <= lately,
			d.Kind == record.Cancel && (slot || d.Slot == rules.MaxSlots) && ago <= lately,
			d.Kind == record.Impulse && ago <= pushes:
			deeds = append(deeds, d)
		}
	}
	deeds = append(pickup, deeds[max(0, len(deeds)-maxShotDeeds):]...)
	slices.SortStableFunc(deeds, byTime)
	return deeds
}

func byTime(a, b record.Deed) int { return cmp.Compare(a.Time, b.Time) }
