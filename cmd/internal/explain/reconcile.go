package explain

import (
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A modified client's log need not say what it sent. So the story goes by those who received a shot or an entry.

// clockDoubt is how far out a time from another log may be, besides the link's round trip.
const clockDoubt = 20 * clock.Millisecond

// reconcile leaves out the records that are not of the shot as it was received, and says why. It may be called again.
func (d *dossier) reconcile() {
	d.reconcileShot()
	d.dropEarlyClaims()
	d.reconcileClaims()
	d.reconcileEntries()
}

func (d *dossier) remark(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.discrepancies, text) {
		d.discrepancies = append(d.discrepancies, text)
	}
}

func (d *dossier) drop(match func(*note) bool) {
	d.notes = slices.DeleteFunc(d.notes, func(n note) bool { return match(&n) })
}

// received returns the version of a message that most of its receivers logged. Its sender's log only breaks a tie.
func received[Version comparable](notes []note, sender claim.MemberID, version func(*note) Version) (best note) {
	votes, most := map[Version]int{}, 0
	for i := range notes {
		n := &notes[i]
		v := version(n)
		if votes[v]++; n.by != sender {
			votes[v]++
		}
		if votes[v] > most {
			best, most = *n, votes[v]
		}
	}
	return best
}

func (d *dossier) reconcileShot() {
	shooter := d.shot.Shooter
	copies := slices.DeleteFunc(slices.Clone(d.notes), func(n note) bool { return n.Type != record.TypeShot })
	if len(copies) == 0 {
		return
	}
	version := func(n *note) claim.Shot { return claim.Shot{Time: n.Shot.Time, Slot: n.Shot.Slot} }
	sent := received(copies, shooter, version)
	if d.shot = sent.Shot; d.firedUnder[sent.by] != nil {
		d.terms = d.firedUnder[sent.by]
		d.weapon = d.terms.Weapon(shooter, d.shot.Slot)
	}
	for i := range copies {
		switch n := &copies[i]; {
		case version(n) == version(&sent):
		case n.by == shooter:
			d.remark("%s's log has another shot under this number than the one that was received, and its records "+
				"of that shot are left out.", d.names.safe(shooter))
			// Entries, and receipts for the shot, answer what was sent.
			d.drop(func(o *note) bool {
				receipt := o.Type == record.TypeResend && o.Claim.Number == 0
				return o.by == shooter && o.Type != record.TypeEntry && !receipt
			})
		default:
			d.remark("%s logged another shot under this number than the one that is told of here.", d.names.safe(n.by))
		}
	}
}

// claimNumber returns the number, as it was sent, of the claim that a record answers.
func (n *note) claimNumber() uint64 {
	return max(n.Ruling.Claim, n.Entry.Verdict.Claim, n.Doubt.Claim)
}

// dropEarlyClaims leaves out claims that came before the shot was fired. One that only outran it is still its own.
func (d *dossier) dropEarlyClaims() {
	early := func(n *note) bool {
		at, known := d.elapsed(n)
		refused := n.Ruling.Reason == claim.ReasonUnknownShot || n.Entry.Verdict.Reason == claim.ReasonUnknownShot
		return refused && n.claimNumber() != 0 && known && at < -clockDoubt-d.links[n.by].RoundTrip
	}
	for {
		i := slices.IndexFunc(d.notes, func(n note) bool { return early(&n) })
		if i < 0 {
			return
		}
		number := d.notes[i].claimNumber()
		d.remark("Claim %d named this shot before it was fired, was refused for unknown_shot, and is left out.", number)
		d.drop(func(n *note) bool { return n.claimNumber() == number })
	}
}

// reconcileClaims gives the shooter's hits the numbers that they were received under.
func (d *dossier) reconcileClaims() {
	renumbered := map[uint64]bool{}
	for i := range d.notes {
		hit := &d.notes[i]
		if hit.Type != record.TypeHit {
			continue
		}
		c := &hit.Claim
		same := func(n *note) bool {
			o := &n.Claim
			return n.Ruling.Claim != 0 && o.Target == c.Target && o.Time == c.Time && o.Frame == c.Frame
		}
		exact := func(n *note) bool { return same(n) && n.Ruling.Claim == c.Number }
		if sent := d.find(record.TypeRuling, same); sent != nil && d.find(record.TypeRuling, exact) == nil {
			d.remark("Claim %d is claim %d in %s's log.", sent.Ruling.Claim, c.Number, d.names.safe(hit.by))
			renumbered[c.Number], c.Number = true, sent.Ruling.Claim
		}
	}
	d.drop(func(n *note) bool { return n.Type == record.TypeResend && renumbered[n.Claim.Number] })
}

// question is what an entry answers.
type question struct {
	authority, target claim.MemberID
	claim             uint64
	frame             uint16
}

func questionOf(e *claim.Entry) question {
	return question{e.Authority, e.Target, e.Verdict.Claim, e.Verdict.Frame}
}

func (d *dossier) reconcileEntries() {
	var order []question
	copies := map[question][]note{}
	for i := range d.notes {
		if n := &d.notes[i]; n.Type == record.TypeEntry {
			q := questionOf(&n.Entry)
			if copies[q] = append(copies[q], *n); len(copies[q]) == 1 {
				order = append(order, q)
			}
		}
	}
	for _, q := range order {
		d.reconcileEntry(q, copies[q])
	}
}

func (d *dossier) reconcileEntry(q question, copies []note) {
	answers := func(n *note) bool { return n.Type == record.TypeEntry && questionOf(&n.Entry) == q }
	version := func(n *note) claim.Verdict {
		v := &n.Entry.Verdict
		return claim.Verdict{Outcome: v.Outcome, Reason: v.Reason, Damage: claim.Points(v.Damage)}
	}
	sent := received(copies, q.authority, version)
	if !slices.ContainsFunc(copies, func(n note) bool { return n.by != q.authority }) {
		about := fmt.Sprintf("%s's own log answers %s on %s with \"%s\"", d.names.safe(q.authority),
			subject(q.claim), d.names.safe(q.target), d.verdict(&sent.Entry.Verdict))
		if d.unanswered(func(doubt *record.Doubt) bool { return doubt.Claim == q.claim }) {
			d.remark("%s, but no other log received that entry, so it is not counted.", about)
			d.drop(answers)
		} else if slices.ContainsFunc(d.notes, func(n note) bool { return n.by != q.authority }) {
			d.remark("%s, which no other log bears out.", about)
		}
		return
	}
	for i := range copies {
		if n := &copies[i]; version(n) != version(&sent) {
			d.remark("%s's log differs on %s: it has \"%s\", where the entry that was received has \"%s\".",
				d.names.safe(n.by), subject(q.claim), d.verdict(&n.Entry.Verdict), d.verdict(&sent.Entry.Verdict))
		}
	}
	// The authority's copy goes as well if it has another number, or the entry would count twice.
	numbered := func(n *note) bool {
		same := func(o note) bool { return o.by != q.authority && o.Entry.Number == n.Entry.Number }
		return slices.ContainsFunc(copies, same)
	}
	d.drop(func(n *note) bool { return answers(n) && (version(n) != version(&sent) || !numbered(n)) })
}

// unanswered reports whether any log counts such a claim as unanswered.
func (d *dossier) unanswered(match func(*record.Doubt) bool) bool {
	return d.find(record.TypeDoubt, func(n *note) bool {
		return n.Doubt.Flag == claim.FlagUnanswered && !n.Doubt.Excused && match(&n.Doubt)
	}) != nil
}
