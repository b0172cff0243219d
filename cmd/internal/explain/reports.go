package explain

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

// compared is one shot, as the game reported it and as the same log has it otherwise.
type compared struct {
	shot        shotID // its number is 0 while a report by tag waits for it
	tag         uint32
	at          clock.Micros
	found, game map[claim.MemberID]float64 // damage, by target; game is empty without a report
	heard, moot bool
}

// comparing searches one log for shots on which the game's report differs.
type comparing struct {
	recent []*compared
	claims bool // the mode has them
}

func (c *comparing) latest(match func(*compared) bool) *compared {
	for _, shot := range slices.Backward(c.recent) {
		if match(shot) {
			return shot
		}
	}
	return nil
}

// opened returns the recent shot that matches, or else starts one.
func (c *comparing) opened(r *record.Record, match func(*compared) bool) *compared {
	shot := c.latest(func(o *compared) bool { return o.shot.shooter == r.Shot.Shooter && match(o) })
	if shot == nil {
		shot = &compared{
			shot: shotID{r.Shot.Shooter, r.Shot.Number}, tag: r.Shot.Tag, at: r.At,
			found: map[claim.MemberID]float64{}, game: map[claim.MemberID]float64{},
		}
		c.recent = append(c.recent[max(0, len(c.recent)+1-maxOpen):], shot)
	}
	return shot
}

func (c *comparing) add(self claim.MemberID, r *record.Record) {
	found := func(id shotID, target claim.MemberID, damage float64, reason claim.Reason) {
		if shot := c.latest(func(o *compared) bool { return o.shot == id }); shot != nil && len(shot.found) < maxNames {
			shot.found[target] += damage
			shot.moot = shot.moot || reason == claim.ReasonWrongLife
		}
	}
	switch v := &r.Entry.Verdict; {
	case r.Type == record.TypeTerms && r.Terms != nil && r.Terms.Rules != nil:
		c.claims = r.Terms.Mode() == rules.Shooter || r.Terms.Mode() == rules.Shadow
	case r.Type == record.TypeShot:
		shot := c.opened(r, func(o *compared) bool { // a report may have come first
			return o.shot.number == r.Shot.Number || o.shot.number == 0 && o.tag == r.Shot.Tag
		})
		shot.shot.number, shot.tag, shot.heard = r.Shot.Number, r.Shot.Tag, true
	case r.Type == record.TypeReport:
		shot := c.opened(r, func(o *compared) bool {
			return o.shot.number == r.Shot.Number && r.Shot.Number != 0 || o.tag == r.Shot.Tag && r.Shot.Number == 0
		})
		if len(shot.game) < maxNames {
			shot.game[r.Member] += r.Damage
		}
	case r.Type == record.TypeHit:
		found(shotID{self, r.Claim.Shot}, r.Claim.Target, r.Damage, "")
	case r.Type == record.TypeRuling && r.Ruling.Claim != 0 && r.Ruling.Shooter != self:
		found(shotID{r.Ruling.Shooter, r.Ruling.Shot}, r.Claim.Target, r.Ruling.Damage, r.Ruling.Reason)
	case r.Type == record.TypeEntry && !c.claims && v.Shooter != self:
		found(shotID{v.Shooter, v.Shot}, r.Entry.Target, v.Damage, v.Reason)
	}
}

// settleReports lists the differences on shots that came before a time.
func (s *searching) settleReports(before clock.Micros) {
	for c := &s.reports; len(c.recent) > 0 && c.recent[0].at < before; c.recent = c.recent[1:] {
		o := c.recent[0]
		if len(o.game) == 0 || o.moot || !o.heard {
			continue
		}
		targets := slices.AppendSeq(slices.Collect(maps.Keys(o.found)), maps.Keys(o.game))
		slices.Sort(targets)
		for _, t := range targets {
			if t != 0 && claim.Points(o.found[t]) != claim.Points(o.game[t]) && s.found[o.shot] == "" {
				s.list(o.shot, fmt.Sprintf("the game reported %s damage to %s, not %s",
					number(o.game[t]), s.names.safe(t), number(o.found[t])))
			}
		}
	}
}
