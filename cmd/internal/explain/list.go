package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// maxListed is how many shots a list has, and how many are taken from each log.
	maxListed = 10
	// settleTime is how long after a shot's last hit its verdicts are waited for.
	settleTime = 5 * clock.Second
	// diedSpan is how long after a hit its shooter may hear of a death that came before it.
	diedSpan = clock.Second / 2
	// maxOpen is how many hits of one log wait at once.
	maxOpen = 4096
)

// List is the first shots that were not applied as seen.
type List struct {
	Shots    []Listed `json:"shots"`
	Warnings []string `json:"warnings"`
}

// Listed is one of them.
type Listed struct {
	Shot string `json:"shot"` // as Read takes it
	What string `json:"what"`
}

type shotID struct {
	shooter claim.MemberID
	number  uint64
}

// Find lists shots worth explaining. Each log is searched by itself, so that nothing is held from one to the next: its
// writer's hits against the entries that it heard, the claims that it did not accept, and its game's reports.
func Find(path string) (*List, error) {
	known, found := names{}, map[shotID]string{}
	var search *searching
	warnings, err := logs.Read(path, func(record.Header) func(*record.Record) {
		search.settle(clock.Never)
		search = &searching{names: known, found: found, deaths: map[claim.MemberID]death{}}
		return search.add
	})
	if err != nil {
		return nil, err
	}
	search.settle(clock.Never)
	list := &List{Shots: []Listed{}, Warnings: append([]string{}, warnings...)}
	ids := slices.SortedFunc(maps.Keys(found), func(a, b shotID) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.shooter, b.shooter))
	})
	for _, id := range ids[:min(len(ids), maxListed)] {
		list.Shots = append(list.Shots, Listed{known.handle(id.shooter, id.number), found[id]})
	}
	return list, nil
}

// open is what one of the writer's shots has done to one member so far.
type open struct {
	shot          shotID
	target        claim.MemberID
	life          uint32
	at            clock.Micros
	seen, applied float64
	reason        claim.Reason
}

type death struct {
	life uint32
	at   clock.Micros
}

type searching struct {
	names  names
	found  map[shotID]string
	listed int
	self   claim.MemberID
	open   []open
	deaths map[claim.MemberID]death

	reports comparing
}

func (s *searching) add(r *record.Record) {
	s.settle(r.At - settleTime)
	s.reports.add(s.self, r)
	switch v := &r.Entry.Verdict; {
	case r.Type == record.TypeTerms && r.Terms != nil:
		s.self = r.Member
		s.names.learn(r.Terms)
	case r.Type == record.TypeHit:
		o := s.opened(r.Claim.Shot, r.Claim.Target, r.At)
		o.seen, o.life = o.seen+r.Damage, r.Claim.Life
	case r.Type == record.TypeEntry:
		if _, named := s.names[r.Entry.Target]; named && r.Entry.Died {
			s.deaths[r.Entry.Target] = death{r.Entry.Life, r.At}
		}
		if v.Shooter == s.self && v.Shot != 0 {
			o := s.opened(v.Shot, r.Entry.Target, r.At)
			o.applied, o.reason = o.applied+v.Damage, cmp.Or(v.Reason, o.reason)
		}
	case r.Type == record.TypeRuling && r.Ruling.Claim != 0 && (r.As == record.Authority || r.As == record.Second):
		id := shotID{r.Ruling.Shooter, r.Ruling.Shot}
		if v = &r.Ruling.Verdict; v.Reason != "" && v.Reason != claim.ReasonWrongLife && s.found[id] == "" {
			s.list(id, fmt.Sprintf("its claim on %s was %s for %s", s.names.safe(r.Claim.Target), v.Outcome, v.Reason))
		}
	}
}

func (s *searching) opened(number uint64, target claim.MemberID, at clock.Micros) *open {
	id := shotID{s.self, number}
	i := slices.IndexFunc(s.open, func(o open) bool { return o.shot == id && o.target == target })
	if i < 0 {
		s.open = append(s.open[max(0, len(s.open)+1-maxOpen):], open{shot: id, target: target})
		i = len(s.open) - 1
	}
	s.open[i].at = at
	return &s.open[i]
}

// settle closes what was last heard of before a time. It does nothing before the first log.
func (s *searching) settle(before clock.Micros) {
	if s == nil {
		return
	}
	defer s.settleReports(before)
	for ; len(s.open) > 0 && s.open[0].at < before; s.open = s.open[1:] {
		o := &s.open[0]
		died := s.deaths[o.target]
		moot := o.reason == claim.ReasonWrongLife || (o.applied == 0 && died.life == o.life && died.at < o.at+diedSpan)
		if moot || claim.Points(o.seen) == claim.Points(o.applied) {
			continue
		}
		what := fmt.Sprintf("saw %s damage to %s, who took %s",
			number(o.seen), s.names.safe(o.target), number(o.applied))
		if o.reason != "" && o.reason != claim.ReasonMode {
			what += fmt.Sprintf(" (%s)", o.reason)
		}
		s.list(o.shot, what)
	}
}

func (s *searching) list(id shotID, what string) {
	if s.listed++; s.listed <= maxListed && id.number != 0 {
		s.found[id] = what
	}
}
