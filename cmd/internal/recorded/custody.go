package recorded

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Custody is one custodian's keeping of a member's books.
type Custody struct {
	claim.Custody
	Heard []Stamp // where each member's log first has it

	tenures []uint64 // in which it held; a change of the whole room's keepers begins another
}

// Accusation is one member's call for another's books to be put in custody.
type Accusation struct {
	Stamp
	Against claim.MemberID
	Doubt   record.Doubt // the last piece of its evidence
}

// HeardBy returns where a member's log first has the custody, or zero.
func (c *Custody) HeardBy(id claim.MemberID) Stamp {
	return First(c.Heard, func(s Stamp) bool { return s.By == id })
}

func (f *Fold) addCustodies(now Stamp, terms *claim.Terms) {
	m := f.match
	for _, member := range terms.Members {
		held := terms.CustodyOf(member.ID)
		if held == nil {
			continue
		}
		c := First(m.custodies[member.ID], func(c *Custody) bool { return c.Custody == *held })
		if c == nil {
			if !f.fits(len(m.Custodies), f.options.Epochs, "custodies") {
				return
			}
			c = &Custody{Custody: *held}
			m.custodies[member.ID] = append(m.custodies[member.ID], c)
			m.Custodies = append(m.Custodies, c)
		}
		if c.HeardBy(now.By).By == 0 {
			c.Heard = append(c.Heard, now)
		}
		if tenure := terms.TenureOf(member.ID); m.epochs[terms.Epoch] != nil && !slices.Contains(c.tenures, tenure) {
			c.tenures = append(c.tenures, tenure)
		}
	}
}

func (f *Fold) addAccusation(now Stamp, r *record.Record) {
	if m := f.match; f.fits(len(m.Accusations), f.options.Shots, "accusations") {
		m.Accusations = append(m.Accusations, &Accusation{now, r.Member, r.Doubt})
	}
}

// nextCustodian reports whether the log that is being read is of the member that would be given a body's book.
func (f *Fold) nextCustodian(body BodyID) bool {
	terms := f.reader.Terms
	owner := f.match.Owner(body, terms)
	free := func(m claim.Member) bool { return m.ID != owner && terms.CustodyOf(m.ID) == nil }
	return terms.Referee() == 0 && First(terms.Members, free).ID == f.reader.Self
}

// settleCustodies drops those of the side of a partition that lost, and puts the rest in order.
func (m *Match) settleCustodies() {
	lost := func(c *Custody) bool {
		return !slices.ContainsFunc(c.Heard, func(s Stamp) bool { return m.stands(s.By, c.Since) })
	}
	for id, all := range m.custodies {
		m.custodies[id] = slices.DeleteFunc(all, lost)
	}
	m.Custodies = slices.DeleteFunc(m.Custodies, lost)
	slices.SortStableFunc(m.Custodies, func(a, b *Custody) int { return cmp.Compare(a.Since, b.Since) })
}

// custodyOf returns the custody that a body's book was in during a tenure, or nil.
func (m *Match) custodyOf(id BodyID, tenure uint64) *Custody {
	during := func(c *Custody) bool { return slices.Contains(c.tenures, tenure) && m.owned(id, c.Member, tenure) }
	body := m.Body(id)
	if body == nil {
		return First(m.custodies[claim.MemberID(id)], during)
	}
	for _, o := range body.owners {
		if c := First(m.custodies[o.member], during); c != nil {
			return c
		}
	}
	return nil
}

// SettledAgain reports whether an entry is a custodian's verdict on a claim that was made of an earlier keeper.
func (s *Shot) SettledAgain(e *Entry) bool {
	return e.Custody != nil && e.Verdict.Claim != 0 && s.Epoch.Number < e.Custody.Since
}

// followCustodian makes a custodian's ruling the answer to a claim that it settled. It may have ruled as a witness.
func (s *Shot) followCustodian(c *Claim) {
	e := First(c.Entries, s.SettledAgain)
	if e == nil {
		return
	}
	c.Rulings = Where(s.Rulings, func(r *Ruling) bool { return r.By == e.Keeper && r.Claim == c.Number && r.Target == c.Target })
	if len(c.Rulings) > 0 {
		c.Answer = c.Rulings[0]
	}
}

// SinceFirstLie returns how long a custody took to come. It is the longest time, in any one log, from the making or the
// arrival of a claim that the member failed until the news of the custody.
func (m *Match) SinceFirstLie(c *Custody) (span clock.Micros, known bool) {
	lied := func(at Stamp) {
		if heard := c.HeardBy(at.By); at.By != 0 && heard.By != 0 && at.At <= heard.At {
			span = max(span, heard.At-at.At)
			known = true
		}
	}
	for _, s := range m.Shots {
		for _, made := range s.Claims {
			if s.Keeper(made.Target) != c.Member || !s.failed(made, c) {
				continue
			}
			if made.Hit != nil {
				lied(made.Hit.Stamp)
			} else if made.Answer != nil {
				lied(made.Answer.Stamp)
			}
		}
	}
	for _, a := range m.Accusations { // a book that does not add up is a lie about no claim
		if a.Against == c.Member {
			lied(a.Stamp)
		}
	}
	return span, known
}

// failed reports whether the member in custody gave a claim a verdict that was disputed or bettered, or gave it none.
func (s *Shot) failed(made *Claim, c *Custody) bool {
	doubted := func(d *Doubt) bool {
		return d.Against == c.Member && d.Claim == made.Number &&
			(d.Flag == claim.FlagFalseVerdicts || d.Flag == claim.FlagUnanswered)
	}
	applied, _ := made.Applied()
	bettered := func(e *Entry) bool {
		return e.VoidedBy == c && e.Verdict.Claim == made.Number && e.Verdict.Damage < applied
	}
	return slices.ContainsFunc(s.Doubts, doubted) || slices.ContainsFunc(s.Entries, bettered)
}
