package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/verify/record"
)

func (d *dossier) tell(warnings []string) *Story {
	d.reconcile()
	s := &Story{
		Shooter: d.names.raw(d.shot.Shooter), ShooterID: d.shot.Shooter, Number: d.number, Tag: d.shot.Tag,
		Mode: d.mode(), Epoch: d.shot.Epoch, Endings: d.endings(), Events: d.events(), Rulings: d.rulings(),
		Absent: []string{}, Warnings: append([]string{}, warnings...),
		Discrepancies: append([]string{}, d.discrepancies...),
	}
	if d.weapon != nil {
		s.Weapon = d.weapon.Name
	}
	if d.terms != nil {
		for _, m := range d.terms.Members {
			if !d.writers[m.ID] {
				s.Absent = append(s.Absent, m.Name)
			}
		}
	}
	if d.full {
		s.Warnings = append(s.Warnings, fmt.Sprintf("only the first %d records about the shot are shown", maxNotes))
	}
	return s
}

func (d *dossier) since(n *note) *float64 {
	at, known := d.elapsed(n)
	if !known {
		return nil
	}
	return new(math.Round(max(0, at).Millis()*10) / 10)
}

func (d *dossier) events() []Event {
	events := []Event{}
	for i := range d.notes {
		n := &d.notes[i]
		for _, text := range d.sentences(n) {
			told := func(e Event) bool { return e.Text == text }
			if n.Type == record.TypeResend && slices.ContainsFunc(events, told) {
				continue // a shot that was sent again has a receipt each time
			}
			events = append(events, Event{d.since(n), n.by != d.shot.Shooter, d.names.raw(n.by), n.Type, text})
		}
	}
	// At one time, what the shooter did is the cause of the rest.
	rank := func(e Event) (at float64, place int) {
		if e.AtMs == nil {
			return math.Inf(1), 0
		}
		if e.Estimated {
			return *e.AtMs, 1
		}
		return *e.AtMs, 0
	}
	slices.SortStableFunc(events, func(a, b Event) int {
		atA, placeA := rank(a)
		atB, placeB := rank(b)
		return cmp.Or(cmp.Compare(atA, atB), cmp.Compare(placeA, placeB))
	})
	return events
}

// rulings returns the checks worth reading: the authority's on each claim, or else one witness's, and those on the shot
// wherever it mattered. A plain miss has those of the referee, or else of one receiver.
func (d *dossier) rulings() []Ruling {
	all, told := []Ruling{}, map[uint64]bool{}
	for _, witnesses := range []bool{false, true} {
		for i := range d.notes {
			n := &d.notes[i]
			v := &n.Ruling.Verdict
			switch {
			case n.Type != record.TypeRuling || witnesses != (n.As == record.Witness || n.As == record.Abstained):
			case witnesses && told[v.Claim]:
			case v.Claim != 0 || v.Damage > 0 || d.claimed(n.Claim.Target):
				all, told[v.Claim] = append(all, d.ruling(n)), true
			}
		}
	}
	if len(all) > 0 {
		return all
	}
	heard := func(n *note) bool { return n.by != d.shot.Shooter }
	faulted := func(n *note) bool { return heard(n) && n.Fault != "" }
	refereed := func(n *note) bool { return d.terms != nil && n.by == d.terms.Referee() }
	n := cmp.Or(d.find(record.TypeShot, refereed), d.find(record.TypeShot, faulted), d.find(record.TypeShot, heard))
	if n == nil {
		return all
	}
	if judged := d.find(record.TypeRuling, func(r *note) bool { return r.by == n.by }); judged != nil {
		return append(all, d.ruling(judged))
	}
	return append(all, Ruling{By: d.names.raw(n.by), Reason: n.Fault, Checks: d.checks(n)})
}

func (d *dossier) ruling(n *note) Ruling {
	v := &n.Ruling.Verdict
	r := Ruling{
		By: d.names.raw(n.by), As: n.As, Claim: v.Claim, Outcome: v.Outcome, Reason: v.Reason, Damage: v.Damage,
		Checks: d.checks(n),
	}
	if n.Claim.Target != 0 {
		r.Target = d.names.raw(n.Claim.Target)
	}
	return r
}
