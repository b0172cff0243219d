package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// endings says what came of the shot, in a sentence or two for each member that anyone found it to hit.
func (d *dossier) endings() []string {
	var targets []claim.MemberID
	for i := range d.notes {
		var target claim.MemberID
		switch n := &d.notes[i]; {
		case n.Type == record.TypeHit || (n.Type == record.TypeRuling && (n.Ruling.Claim != 0 || n.Ruling.Damage > 0)):
			target = n.Claim.Target
		case n.Type == record.TypeEntry:
			target = n.Entry.Target
		case n.Type == record.TypeReport && n.Damage > 0:
			target = n.Member
		}
		if target != 0 && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	var endings []string
	for _, target := range targets {
		endings = append(endings, d.ending(target))
	}
	refusal := d.find(record.TypeRuling, func(n *note) bool {
		return n.As == record.Authority && n.Ruling.Outcome == claim.Refused && n.Claim.Target == 0
	})
	withheld := d.find(record.TypeWithheld, func(*note) bool { return true })
	switch {
	case len(endings) > 0:
		return endings
	case withheld != nil:
		return []string{fmt.Sprintf("No damage: the shooter's daemon showed no hit on %s, which would have been refused %s.",
			d.names.safe(withheld.Claim.Target), because(withheld.Fault, claim.Refused))}
	case refusal != nil:
		return []string{fmt.Sprintf("No damage: the shot was refused %s.", because(refusal.Ruling.Reason, claim.Refused))}
	case d.arrival(d.shot.Shooter) != nil:
		return []string{"A miss: the shooter saw no hit, and these logs show no damage."}
	}
	return []string{"These logs show no claim and no damage."}
}

// tally is the damage to one member, by each account.
type tally struct {
	seen, applied, second, reported float64
	entries                         []uint64
	hasSecond                       bool
	reporter                        claim.MemberID
}

func (d *dossier) tally(target claim.MemberID) (t tally) {
	for i := range d.notes {
		switch n := &d.notes[i]; {
		case n.Type == record.TypeHit && n.Claim.Target == target:
			t.seen += n.Damage
		case n.Type == record.TypeEntry && n.Entry.Target == target && !slices.Contains(t.entries, n.Entry.Number):
			t.applied, t.entries = t.applied+n.Entry.Verdict.Damage, append(t.entries, n.Entry.Number)
		case n.As == record.Second && n.Claim.Target == target:
			t.second, t.hasSecond = t.second+n.Ruling.Damage, true
		case n.Type == record.TypeReport && n.Member == target && cmp.Or(t.reporter, n.by) == n.by:
			t.reported, t.reporter = t.reported+n.Damage, n.by
		}
	}
	return t
}

func (d *dossier) ending(target claim.MemberID) string {
	t, name := d.tally(target), d.names.safe(target)
	applied := fmt.Sprintf("%s took %s damage", name, number(t.applied))
	if t.applied == 0 {
		applied = name + " took no damage"
	}
	asSeen := false
	switch {
	case d.arrival(d.shot.Shooter) == nil:
	case !d.claimed(target):
		applied += ", and the shooter saw no hit"
	case claim.Points(t.seen) == claim.Points(t.applied):
		applied, asSeen = applied+", as the shooter saw", true
	default:
		applied += ", but the shooter saw " + number(t.seen)
	}
	if why := d.why(target, &t); why != "" && !asSeen {
		applied += ": " + why
	}
	sentences := []string{applied + "."}
	if t.hasSecond {
		sentences = append(sentences, fmt.Sprintf("The second answer, which is not applied, was %s.", number(t.second)))
	}
	if d.find(record.TypeReport, func(*note) bool { return true }) != nil {
		sentences = append(sentences, fmt.Sprintf("The game reported %s.", number(t.reported)))
	}
	return strings.Join(sentences, " ")
}

// why returns the reason that damage was not as it was claimed, if there is one.
func (d *dossier) why(target claim.MemberID, t *tally) string {
	authority := d.authority(target)
	name := d.names.safe(authority)
	var verdicts, entered []*claim.Verdict
	for i := range d.notes {
		if n := &d.notes[i]; n.As == record.Authority && (n.Claim.Target == target || n.Claim.Target == 0) {
			verdicts = append(verdicts, &n.Ruling.Verdict)
		} else if n.Type == record.TypeEntry && n.Entry.Target == target {
			entered = append(entered, &n.Entry.Verdict)
		}
	}
	if len(entered) == 0 && d.unanswered(func(doubt *record.Doubt) bool { return doubt.Target == target }) {
		return name + " left the claim unanswered"
	}
	verdicts = append(entered, verdicts...) // what was received comes before the authority's own word
	for _, v := range verdicts {
		if v.Reason == claim.ReasonWrongLife {
			return verify.Sentence(v.Reason, v.Outcome)
		} else if v.Reason != "" && v.Reason != claim.ReasonMode {
			return fmt.Sprintf("%s was %s %s", subject(v.Claim), v.Outcome, because(v.Reason, v.Outcome))
		}
	}
	once := d.mode() == rules.Lead || d.mode() == rules.Victim || d.mode() == rules.Shadow
	switch {
	case len(verdicts) > 0 && verdicts[0].Claim == 0:
		return name + " judged the shot for itself"
	case len(verdicts) > 0 && len(t.entries) == 0:
		return name + " reached a verdict, but no log has its entry"
	case len(verdicts) > 0 || !d.claimed(target):
		return ""
	case d.writers[authority] && once:
		return "the shot was sent once, and " + name + " never judged it, so it was lost"
	case d.writers[authority]:
		return name + " logged no verdict"
	case d.mode() == rules.Shooter:
		return "no verdict was heard, and " + name + "'s log would say why"
	}
	return name + " found a miss or never had the shot, and its log would say which"
}
