package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestTheListHasReportsThatDiffer(t *testing.T) {
	shot := func(number uint64, tag uint32) record.Record {
		return record.Record{Type: record.TypeShot, Shot: claim.Shot{Shooter: 1, Number: number, Tag: tag}}
	}
	report := func(number uint64, tag uint32, target claim.MemberID, damage float64) record.Record {
		return record.Record{Type: record.TypeReport, Shot: shot(number, tag).Shot, Member: target, Damage: damage}
	}
	hit := func(number uint64) []record.Record {
		c := claim.Claim{Shot: number, Target: 2, Life: 1}
		entry := claim.Entry{Target: 2, Verdict: claim.Verdict{Shooter: 1, Shot: number, Damage: 14}}
		return []record.Record{{Type: record.TypeHit, Claim: c, Damage: 14}, {Type: record.TypeEntry, Entry: entry}}
	}
	s := &searching{names: names{}, found: map[shotID]string{}}
	for _, r := range slices.Concat(
		scripted("a")[0][:1],
		[]record.Record{shot(1, 0), report(1, 0, 2, 14)}, hit(1),
		[]record.Record{shot(2, 7), report(0, 7, 0, 0)}, hit(2),
		[]record.Record{report(0, 8, 2, 9), shot(3, 8)},
		[]record.Record{report(99, 0, 2, 9), shot(4, 0)}, hit(4),
	) {
		s.add(&r)
	}
	s.settle(clock.Never)
	if len(s.found) != 2 || s.found[shotID{1, 2}] != "the game reported 0 damage to b, not 14" ||
		s.found[shotID{1, 3}] != "the game reported 9 damage to b, not 0" {
		t.Error(s.found)
	}
}

func TestAShotsChecksAreTheReferees(t *testing.T) {
	l := scripted("a")
	terms := l[0][0].Terms
	referee := claim.Member{ID: 3, Name: "ref", Role: claim.Referee, Contact: claim.Contact{Key: claim.Key{3}}}
	terms.Members, terms.Rules.Referee = append(terms.Members, referee), referee.Key.String()
	l[1][3].Fault = claim.ReasonTooOld
	l = append(l, []record.Record{{Type: record.TypeTerms, Member: 3, Terms: terms}, l[1][3]})
	s := l.gather(1).dossiers[1].tell(nil)
	if r := &s.Rulings[0]; r.By != "ref" || !coherent(r) || !strings.Contains(s.Text(), "poses had stopped") {
		t.Error(s.Text())
	}
}
