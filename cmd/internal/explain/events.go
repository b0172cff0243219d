package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/hitclaim/hitclaim/verify/record"
)

// events returns what each log has of the shot, in order of time.
func (t teller) events() []Event {
	events := []Event{}
	t.narrate(func(stamp recorded.Stamp, kind record.Type, format string, args ...any) {
		e := Event{
			Estimated: stamp.By != t.shot.Owner, Log: t.Name(stamp.By), Type: kind, seq: stamp.Seq,
			Text: t.member(stamp.By) + " " + fmt.Sprintf(format, args...),
		}
		if at, known := t.shot.Elapsed(stamp); known {
			e.AtMs = new(math.Round(max(0, at).Millis()*10) / 10)
		}
		// A shot that was sent again has a receipt each time.
		same := func(told Event) bool { return told.Text == e.Text }
		if kind != record.TypeResend || !slices.ContainsFunc(events, same) {
			events = append(events, e)
		}
	})
	// At one time, what the shooter did is the cause of the rest.
	at := func(e Event) float64 { return *cmp.Or(e.AtMs, new(math.Inf(1))) }
	place := map[bool]int{true: 1}
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(at(a), at(b)), place[a.Estimated]-place[b.Estimated], a.seq-b.seq)
	})
	return events
}

// narrator is told what the writer of a record did.
type narrator func(stamp recorded.Stamp, kind record.Type, format string, args ...any)

func (t teller) narrate(say narrator) {
	t.narrateShooter(say)
	for _, c := range t.shot.Copies {
		if fault := t.shot.Logged(c.By, nil).Fault; c.By != t.shot.Owner && fault != "" {
			say(c.Stamp, record.TypeShot, "receives the shot, which fails %s", fault)
		} else if c.By != t.shot.Owner {
			say(c.Stamp, record.TypeShot, "receives the shot")
		}
	}
	for _, r := range t.rulings() {
		say(r.Stamp, record.TypeRuling, "%s", t.judged(r))
	}
	for _, e := range t.entries() {
		t.narrateEntry(say, e)
	}
	for _, d := range t.shot.Doubts {
		if !t.early(d.Claim) {
			say(d.Stamp, record.TypeDoubt, "%s", t.doubted(d))
		}
	}
	t.narrateCustody(say)
	for _, r := range t.shot.Reports {
		found := "a miss"
		if r.Target != 0 {
			found = number(r.Damage) + " damage to " + t.body(r.Target)
		}
		say(r.Stamp, record.TypeReport, "logs the game's report: %s", found)
	}
}

func (t teller) narrateShooter(say narrator) {
	for _, c := range t.shot.Copies {
		if c.By == t.shot.Owner && !t.shot.Differs(c) {
			say(c.Stamp, record.TypeShot, "fires%s%s", t.forBody(), t.delivery())
		}
	}
	asLogged := map[uint64]bool{0: true} // the claims that were received under their logged numbers, and the shot
	for _, c := range t.shot.Claims {
		if c.Hit != nil {
			say(c.Hit.Stamp, record.TypeHit, "%s", t.seen(c))
			asLogged[c.Number] = c.Number == c.Hit.Claim.Number
		}
	}
	for _, h := range t.shot.Withheld {
		say(h.Stamp, record.TypeWithheld, "finds a hit on %s, and withholds it: it would fail %s",
			t.body(recorded.BodyID(h.Claim.Target)), h.Fault)
	}
	for _, r := range t.shot.Receipts {
		if asLogged[r.Claim] {
			say(r.Stamp, record.TypeResend, "hears that %s has %s, which was sent %s",
				t.member(r.Keeper), subject(r.Claim), times(r.Copies))
		}
	}
}

func (t teller) forBody() string {
	if body := t.Body(t.shot.Shooter); body != nil {
		return " for " + terminal.Escape(body.Name())
	}
	return ""
}

func (t teller) delivery() string {
	return map[rules.Mode]string{
		rules.Lead:    ", and sends the shot once",
		rules.Victim:  ", and sends the shot once",
		rules.Shadow:  ", and sends the shot once to be judged, and reliably for its claims",
		rules.Shooter: ", and sends the shot reliably",
		rules.Server:  ", and sends the shot reliably",
	}[t.shot.Mode()]
}

func (t teller) seen(c *recorded.Claim) string {
	seen := &c.Hit.Claim
	text := fmt.Sprintf("sees %s to %s (%s)",
		t.amount(c.Hit.Damage), t.body(c.Target), t.parts(c.Target, seen.Stance, &seen.Parts)+t.hurtbox(seen))
	if w := t.shot.Weapon; w != nil && w.Kind == rules.Melee {
		text += fmt.Sprintf(" in frame %d", seen.Frame)
	} else if w != nil && w.Kind == rules.Projectile {
		text += fmt.Sprintf(" after %s of flight", ms(seen.Flight))
	}
	if t.shot.Mode() == rules.Shooter || t.shot.Mode() == rules.Shadow {
		text += fmt.Sprintf(", and sends claim %d", c.Number)
	}
	return text
}

// judged tells of a ruling on a claim or, in a mode where the keeper tests the shot for itself, on the shot.
func (t teller) judged(r *recorded.Ruling) string {
	own := r.Target == recorded.BodyID(r.By)
	switch {
	case r.Claim != 0:
		as := map[record.Standing]string{
			record.Witness: " as a witness", record.Abstained: " without the poses that it names, and abstains",
			record.Second: " for a second answer",
		}[r.As]
		return fmt.Sprintf("verifies claim %d%s: %s", r.Claim, as, t.verdict(r.Target, &r.Verdict)) + t.mesh(r)
	case r.Reason == claim.ReasonWrongLife && own:
		return "is dead, or not in the life that was hit: wrong_life"
	case r.Reason == claim.ReasonWrongLife && t.Body(r.Target) != nil:
		return fmt.Sprintf("finds %s dead or removed, or not in the life that was hit: wrong_life", t.body(r.Target))
	case r.Outcome == claim.Refused:
		return fmt.Sprintf("refuses the shot: %s", r.Reason)
	case r.Target == 0:
		return "has played the shot out, and it hits nobody else"
	}
	against := "its present pose"
	if r.Age > 0 {
		against = "its pose of " + ms(r.Age) + " before"
	}
	if t.Body(r.Target) != nil {
		against = t.body(r.Target) + ", in " + against
	} else if !own {
		against = t.body(r.Target) + "'s" + strings.TrimPrefix(against, "its")
	}
	seen := recorded.First(t.shot.Claims, func(c *recorded.Claim) bool { return c.Target == r.Target && c.Hit != nil })
	if seen != nil && r.Figures.JudgedAt != 0 {
		// Both times are on the target's clock.
		if off := r.Figures.JudgedAt - seen.Hit.Claim.Time; off >= clock.Millisecond {
			against += ", " + ms(off) + " newer than the shooter saw"
		} else if off <= -clock.Millisecond {
			against += ", " + ms(-off) + " older than the shooter saw"
		}
	}
	return fmt.Sprintf("judges the shot against %s: %s", against, t.harm(r.Target, &r.Verdict))
}

// narrateEntry tells of an entry where it is made and where the shooter hears of it, or failing both, in one other log.
func (t teller) narrateEntry(say narrator, e *recorded.Entry) {
	target, verdict := t.body(e.Body), t.verdict(e.Body, &e.Verdict)
	result := fmt.Sprintf("%s has %s health and %s armour", target, number(e.Health), number(e.Armour))
	if e.Died {
		result = target + " dies"
	}
	copies := recorded.Where(e.Copies, func(c recorded.Copy[claim.Entry]) bool {
		same := c.Message.Number == e.Number && t.verdict(e.Body, &c.Message.Verdict) == verdict
		return e.Status != recorded.Unsent && same && (e.VoidedBy == nil || e.Received())
	})
	made := slices.IndexFunc(copies, func(c recorded.Copy[claim.Entry]) bool { return c.By == e.Keeper })
	for i, c := range copies {
		switch {
		case i == made && t.shot.SettledAgain(e):
			say(c.Stamp, record.TypeEntry, "settles claim %d as the custodian, in entry %d: %s", e.Verdict.Claim, e.Number, result)
		case i == made:
			say(c.Stamp, record.TypeEntry, "enters the verdict in the ledger, as entry %d: %s", e.Number, result)
		case made >= 0 && c.By == t.shot.Owner:
			say(c.Stamp, record.TypeEntry, "hears the verdict on %s: %s", target, verdict)
		case c.By == t.shot.Owner || (made < 0 && t.Log(t.shot.Owner) == nil && i == 0):
			say(c.Stamp, record.TypeEntry, "hears %s's verdict, entry %d: %s; %s",
				t.member(e.Keeper), e.Number, verdict, result)
		}
	}
}

func (t teller) doubted(doubt *recorded.Doubt) string {
	about := t.member(doubt.Against)
	before := func(c recorded.Copy[claim.Entry]) bool { return c.By == doubt.By && c.At <= doubt.At }
	answered := func(e *recorded.Entry) bool {
		return e.Verdict.Claim == doubt.Claim && slices.ContainsFunc(e.Copies, before)
	}
	switch {
	case doubt.Flag == claim.FlagFalseVerdicts:
		return fmt.Sprintf("disputes %s's verdict on claim %d: it gave %s, and should have given %s",
			about, doubt.Claim, t.amount(doubt.Measured), number(doubt.Limit))
	case doubt.Flag == claim.FlagUnanswered && doubt.Excused:
		return fmt.Sprintf("hears from %s that claim %d never reached it", about, doubt.Claim)
	case doubt.Flag == claim.FlagUnanswered && slices.ContainsFunc(t.shot.Entries, answered):
		return fmt.Sprintf("counts claim %d as unanswered by %s, whose verdict has another claim's digest",
			doubt.Claim, about)
	case doubt.Flag == claim.FlagUnanswered:
		return fmt.Sprintf("counts claim %d as unanswered by %s", doubt.Claim, about)
	case doubt.Flag == claim.FlagReplay:
		return fmt.Sprintf("receives claim %d again, to no effect", doubt.Claim)
	}
	return fmt.Sprintf("doubts %s: %s", about, doubt.Flag)
}
