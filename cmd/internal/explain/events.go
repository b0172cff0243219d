package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

// sentences puts a record in words. One that adds nothing has none.
func (d *dossier) sentences(n *note) []string {
	who := d.names.safe(n.by)
	one := func(format string, args ...any) []string { return []string{who + " " + fmt.Sprintf(format, args...)} }
	switch {
	case n.Type == record.TypeShot && n.by == d.shot.Shooter:
		return one("fires%s", d.delivery())
	case n.Type == record.TypeShot && n.Fault != "":
		return one("receives the shot, which fails %s", n.Fault)
	case n.Type == record.TypeShot:
		return one("receives the shot")
	case n.Type == record.TypeHit:
		return one("%s", d.seen(n))
	case n.Type == record.TypeWithheld:
		return one("finds a hit on %s, and withholds it: it would fail %s", d.names.safe(n.Claim.Target), n.Fault)
	case n.Type == record.TypeResend:
		return one("hears that %s has %s, which was sent %s",
			d.names.safe(n.Member), subject(n.Claim.Number), times(n.Copies))
	case n.Type == record.TypeRuling && n.Ruling.Claim == 0:
		return one("%s", d.judged(n))
	case n.Type == record.TypeRuling:
		return one("%s", d.verified(n))
	case n.Type == record.TypeEntry:
		if text := d.entered(n); text != "" {
			return one("%s", text)
		}
	case n.Type == record.TypeDoubt:
		return one("%s", d.doubted(n))
	case n.Type == record.TypeReport && n.Member == 0:
		return one("logs the game's report: a miss")
	case n.Type == record.TypeReport:
		return one("logs the game's report: %s damage to %s", number(n.Damage), d.names.safe(n.Member))
	}
	return nil
}

func (d *dossier) delivery() string {
	return map[rules.Mode]string{
		rules.Lead:    ", and sends the shot once",
		rules.Victim:  ", and sends the shot once",
		rules.Shadow:  ", and sends the shot once to be judged, and reliably for its claims",
		rules.Shooter: ", and sends the shot reliably",
		rules.Server:  ", and sends the shot reliably",
	}[d.mode()]
}

func (d *dossier) seen(n *note) string {
	c := &n.Claim
	text := fmt.Sprintf("sees %s damage to %s (%s)",
		number(n.Damage), d.names.safe(c.Target), d.parts(c.Stance, &c.Parts))
	if d.kind() == rules.Melee {
		text += fmt.Sprintf(" in frame %d", c.Frame)
	} else if d.kind() == rules.Projectile {
		text += fmt.Sprintf(" after %s of flight", ms(c.Flight))
	}
	if d.mode() == rules.Shooter || d.mode() == rules.Shadow {
		text += fmt.Sprintf(", and sends claim %d", c.Number)
	}
	return text
}

// judged tells of a ruling in a mode where the authority tests the shot for itself.
func (d *dossier) judged(n *note) string {
	v, target := &n.Ruling.Verdict, n.Claim.Target
	switch {
	case v.Reason == claim.ReasonWrongLife && target == n.by:
		return "is dead, or not in the life that was hit: wrong_life"
	case v.Outcome == claim.Refused:
		return fmt.Sprintf("refuses the shot: %s", v.Reason)
	case target == 0:
		return "has played the shot out, and it hits nobody else"
	}
	against := "its present pose"
	if v.Age > 0 {
		against = "its pose of " + ms(v.Age) + " before"
	}
	if target != n.by {
		against = d.names.safe(target) + "'s" + strings.TrimPrefix(against, "its")
	}
	// Both times are on the target's clock.
	if seen := d.find(record.TypeHit, func(h *note) bool { return h.Claim.Target == target }); seen != nil &&
		n.Ruling.Figures.JudgedAt != 0 {
		if off := n.Ruling.Figures.JudgedAt - seen.Claim.Time; off >= clock.Millisecond {
			against += ", " + ms(off) + " newer than the shooter saw"
		} else if off <= -clock.Millisecond {
			against += ", " + ms(-off) + " older than the shooter saw"
		}
	}
	return fmt.Sprintf("judges the shot against %s: %s", against, d.harm(v))
}

func (d *dossier) verified(n *note) string {
	as := map[record.Standing]string{
		record.Witness: " as a witness", record.Abstained: " without the poses that it names, and abstains",
		record.Second: " for a second answer",
	}[n.As]
	return fmt.Sprintf("verifies claim %d%s: %s", n.Ruling.Claim, as, d.verdict(&n.Ruling.Verdict))
}

// entered tells of an entry where it is made and where the shooter hears of it, or failing both, in one other log.
func (d *dossier) entered(n *note) string {
	e := &n.Entry
	result := fmt.Sprintf("%s has %s health and %s armour", d.names.safe(e.Target), number(e.Health), number(e.Armour))
	if e.Died {
		result = d.names.safe(e.Target) + " dies"
	}
	same := func(o *note) bool { return o.Entry.Target == e.Target && o.Entry.Number == e.Number }
	made := d.find(record.TypeEntry, func(o *note) bool { return same(o) && o.by == e.Authority })
	switch {
	case n == made:
		return fmt.Sprintf("enters the verdict in the ledger, as entry %d: %s", e.Number, result)
	case made != nil && n.by == d.shot.Shooter:
		return fmt.Sprintf("hears the verdict on %s: %s", d.names.safe(e.Target), d.verdict(&e.Verdict))
	case n.by == d.shot.Shooter || (made == nil && !d.writers[d.shot.Shooter] && n == d.find(record.TypeEntry, same)):
		return fmt.Sprintf("hears %s's verdict, entry %d: %s; %s",
			d.names.safe(e.Authority), e.Number, d.verdict(&e.Verdict), result)
	}
	return ""
}

func (d *dossier) doubted(n *note) string {
	doubt, about := &n.Doubt, d.names.safe(n.Member)
	answered := func(e *note) bool { return e.by == n.by && e.Entry.Verdict.Claim == doubt.Claim && e.At <= n.At }
	switch {
	case doubt.Flag == claim.FlagFalseVerdicts:
		return fmt.Sprintf("disputes %s's verdict on claim %d: it gave %s damage, and should have given %s",
			about, doubt.Claim, number(doubt.Measured), number(doubt.Limit))
	case doubt.Flag == claim.FlagUnanswered && doubt.Excused:
		return fmt.Sprintf("hears from %s that claim %d never reached it", about, doubt.Claim)
	case doubt.Flag == claim.FlagUnanswered && d.find(record.TypeEntry, answered) != nil:
		return fmt.Sprintf("counts claim %d as unanswered by %s, whose verdict has another claim's digest",
			doubt.Claim, about)
	case doubt.Flag == claim.FlagUnanswered:
		return fmt.Sprintf("counts claim %d as unanswered by %s", doubt.Claim, about)
	case doubt.Flag == claim.FlagReplay:
		return fmt.Sprintf("receives claim %d again, to no effect", doubt.Claim)
	}
	return fmt.Sprintf("doubts %s: %s", about, doubt.Flag)
}

func (d *dossier) verdict(v *claim.Verdict) string {
	switch {
	case v.Reason == claim.ReasonMode:
		return d.harm(v)
	case v.Outcome == claim.Refused:
		return fmt.Sprintf("refused for %s", v.Reason)
	case v.Reason == "":
		return fmt.Sprintf("%s, %s", v.Outcome, d.harm(v))
	}
	return fmt.Sprintf("%s for %s, %s", v.Outcome, v.Reason, d.harm(v))
}

func (d *dossier) harm(v *claim.Verdict) string {
	if v.Parts.Len() == 0 && v.Damage == 0 {
		return "a miss"
	}
	return fmt.Sprintf("%s damage (%s)", number(v.Damage), d.parts(v.Stance, &v.Parts))
}

// parts names what was hit, with the number of pellets in each if the weapon has several.
func (d *dossier) parts(stance uint8, hit *claim.Parts) string {
	var order []string
	pellets := map[string]int{}
	for pellet := range hit.Len() {
		part, struck := hit.Part(pellet)
		if !struck {
			continue
		}
		name := fmt.Sprint("part ", part)
		if d.terms != nil {
			if all := d.terms.Rules.Stances; int(stance) < len(all) && part < len(all[stance].Parts) {
				name = all[stance].Parts[part].Name
			}
		}
		if pellets[name]++; pellets[name] == 1 {
			order = append(order, name)
		}
	}
	for i, name := range order {
		if d.weapon != nil && d.weapon.Pellets > 1 {
			order[i] = fmt.Sprintf("%s ×%d", name, pellets[name])
		}
	}
	return cmp.Or(strings.Join(order, ", "), "no part")
}
