package recorded

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/verify/record"
)

const a, b, c = script.A, script.B, script.C

func fold(options Options, logs ...[]record.Record) *Match {
	f := NewFold(options)
	for _, records := range logs {
		f.Open(*records[0].Header)
		for i := range records {
			f.Add(&records[i])
		}
	}
	return f.Match(nil)
}

func refereed(damage float64) claim.Entry { return secondTenure(c, damage) }

func secondTenure(keeper claim.MemberID, damage float64) claim.Entry {
	e := script.Entry(1, keeper, damage)
	e.Tenure = 2
	return e
}

func TestWhichEntriesCount(t *testing.T) {
	for name, test := range map[string]struct {
		play    func(*script.Room)
		want    []Status // in rising order
		applied float64
		dissent int
	}{
		"one that all received": {
			func(s *script.Room) { s.Enter(script.Entry(1, b, 14), a, b, c) }, []Status{Counts}, 14, 0,
		},
		"one within a leave's cut": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 14), a, b)
			s.Remove(b, 1)
		}, []Status{Counts}, 14, 0},
		"the host's, past a leave's cut": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 5), b, c)
			s.Enter(script.Entry(1, a, 14), a, c)
			s.Remove(b, 0)
		}, []Status{Counts, AfterLeave}, 14, 0},
		"the referee's, past a handover's cut": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 5), b)
			s.HandOver(0)
			s.Enter(refereed(14), a, b, c)
		}, []Status{Counts, AfterHandover}, 14, 0},
		"the custodian's, past its cut": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 0), a, b, c)
			s.TakeCustody(0)
			s.Enter(secondTenure(a, 14), a, b, c)
		}, []Status{Counts, AfterCustody}, 14, 0},
		"the owner's, within a custodian's cut": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 14), a, b, c)
			s.TakeCustody(1)
		}, []Status{Counts}, 14, 0},
		"not the owner's, in custody": {func(s *script.Room) {
			s.TakeCustody(0)
			s.Enter(secondTenure(b, 0), b)
			s.Enter(secondTenure(a, 14), a, c)
		}, []Status{Counts, LostSide}, 14, 0},
		"the custodian's, on a claim that the owner left unanswered": {func(s *script.Room) {
			doubt := record.Doubt{Flag: claim.FlagUnanswered, Shooter: a, Shot: 1, Claim: 1, Target: b}
			s.Log(record.Record{Type: record.TypeDoubt, Member: b, Doubt: doubt}, a)
			s.TakeCustody(0)
			s.Enter(secondTenure(a, 14), a)
		}, []Status{Counts}, 14, 0},
		"the referee's, past a custodian's": {func(s *script.Room) {
			s.TakeCustody(0)
			s.Enter(secondTenure(a, 5), a)
			s.HandOver(0)
			e := refereed(14)
			e.Tenure = 3
			s.Enter(e, a, b, c)
		}, []Status{Counts, AfterHandover}, 14, 0},
		"not that of a member who was cut off alone": {func(s *script.Room) {
			alone := *s.Logs[c-1][1].Terms
			alone.Epoch = claim.Epoch{Number: 2, Host: c}
			alone.Members = alone.Members[2:]
			s.Enter(script.Entry(1, c, 5), c)
			s.Log(record.Record{Type: record.TypeLeft, Member: b}, c)
			s.Log(record.Record{Type: record.TypeTerms, Member: c, Terms: &alone}, c)
			s.Enter(script.Entry(1, b, 14), a, b)
			s.Remove(c, 0)
		}, []Status{Counts, LostSide}, 14, 0},
		"what was received, not what its keeper logged": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 14), b)
			s.Enter(script.Entry(1, b, 0), a)
		}, []Status{Counts}, 0, 1},
		"once, if its keeper logged another number": {func(s *script.Room) {
			own := script.Entry(1, b, 14)
			own.Number = 7
			s.Enter(own, b)
			s.Enter(script.Entry(1, b, 14), a, c)
		}, []Status{Counts}, 14, 1},
		"one that may be on its way": {
			func(s *script.Room) { s.Enter(script.Entry(1, b, 14), b) }, []Status{Counts}, 14, 0,
		},
		"not one that a witness missed": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 14), b)
			doubt := record.Doubt{Flag: claim.FlagUnanswered, Shooter: a, Shot: 1, Claim: 1, Target: b}
			s.Log(record.Record{Type: record.TypeDoubt, Member: b, Doubt: doubt}, c)
		}, []Status{Unsent}, 0, 0},
		"not one that the shooter never heard": {func(s *script.Room) {
			s.Enter(script.Entry(1, b, 14), b)
			s.Now += 2 * verdictWait
			s.Log(record.Record{Type: record.TypePose}, a)
		}, []Status{Unsent}, 0, 0},
	} {
		s := script.New()
		s.Hit(1)
		test.play(s)
		for range 2 { // the order of the logs does not matter
			slices.Reverse(s.Logs[:])
			m := fold(Options{}, s.Logs[:]...)
			var statuses []Status
			dissent := 0
			for _, e := range m.Entries {
				statuses = append(statuses, e.Status)
				dissent += len(e.Dissent())
			}
			slices.Sort(statuses)
			effects := m.Shots[0].Effects()
			if !slices.Equal(statuses, test.want) || dissent != test.dissent || len(effects) != 1 ||
				effects[0].Seen != 14 || effects[0].Applied != test.applied {
				t.Errorf("%s: %v, %d dissenting, %+v", name, statuses, dissent, effects[0])
			}
		}
	}
}

func TestACustodyIsTimedFromTheFirstFalseVerdict(t *testing.T) {
	s := script.New()
	s.Hit(1)
	s.Enter(script.Entry(1, b, 14), a, b, c)
	s.Now += clock.Second
	s.Hit(2)
	s.Enter(script.Entry(2, b, 0), a, b, c)
	s.Now += 2 * clock.Second
	s.TakeCustody(1)
	again := script.Entry(2, a, 14)
	again.Tenure = 2
	s.Enter(again, a, b, c)
	m := fold(Options{}, s.Logs[:]...)
	if span, known := m.SinceFirstLie(m.Custodies[0]); !known || span != 2*clock.Second || len(m.Custodies) != 1 {
		t.Errorf("%v, in %+v", span, m.Custodies)
	}
}

func TestALogThatBeginsAfterAHandoverKeepsItsEntries(t *testing.T) {
	s := script.New()
	s.HandOver(0)
	s.Enter(refereed(14), a)
	late := slices.Delete(s.Logs[0], 1, 3) // the first terms, and the handover
	if m := fold(Options{}, late); !m.Entries[0].Counts() {
		t.Errorf("%+v", m.Entries[0])
	}
}

func TestAHitFollowsItsShotToTheNumberThatItWasSentUnder(t *testing.T) {
	s := script.New()
	shot := func(number uint64, at clock.Micros) record.Record {
		return record.Record{Type: record.TypeShot, Shot: claim.Shot{Shooter: a, Number: number, Time: at}}
	}
	s.Log(shot(1, 20), a)
	s.Log(record.Record{Type: record.TypeHit, Claim: claim.Claim{Number: 1, Shot: 1, Target: b, Time: 9}}, a)
	s.Log(shot(1, 10), b, c)
	s.Log(shot(2, 20), b, c)
	ruling := record.Record{Type: record.TypeRuling, As: record.Authority, Claim: claim.Claim{Target: b, Time: 9}}
	ruling.Ruling.Verdict = claim.Verdict{Shooter: a, Shot: 2, Claim: 5}
	s.Log(ruling, b)
	m := fold(Options{}, s.Logs[:]...)
	forged, honest := m.Shots[0], m.Shots[1]
	if !forged.Displaced || len(forged.Claims) != 0 || len(honest.Claims) != 1 || honest.Claims[0].Hit == nil {
		t.Errorf("%+v\n%+v", forged, honest)
	}
}

func TestLimits(t *testing.T) {
	s := script.New()
	for number := range uint64(4) {
		s.Hit(number + 1)
		ruling := record.Record{Type: record.TypeRuling, As: record.Witness, Claim: claim.Claim{Target: b}}
		ruling.Ruling.Verdict = script.Entry(number+1, b, 14).Verdict
		s.Log(ruling, b, c)
	}
	for range maxShotRecords {
		s.Log(record.Record{Type: record.TypeReport, Shot: claim.Shot{Shooter: a, Number: 2}}, c)
	}
	m := fold(Options{Shots: 2, Witnessed: 4}, s.Logs[:]...)
	if len(m.Shots) != 3 || len(m.Shots[0].Rulings) != 1 || len(m.Shots[2].Rulings) != 2 ||
		len(m.Shots[1].Reports) >= maxShotRecords || !strings.Contains(fmt.Sprint(m.Warnings), "first 2 shots") {
		t.Errorf("%d shots, and warnings %q", len(m.Shots), m.Warnings)
	}
}

func TestAMemberThatLeftAfterAnEarlierRoundDoesNotRemain(t *testing.T) {
	s := script.New()
	s.Log(record.Record{Type: record.TypeLedger, Settled: true, Ledger: []claim.Score{{}}}, a, b, c)
	s.Log(record.Record{Type: record.TypeLeft, Member: c, Why: claim.Left}, a, b)
	s.Remove(c, 0)
	s.Enter(script.Entry(1, b, 14), a, b)
	if m := fold(Options{}, s.Logs[:]...); len(m.Remaining) != 2 || m.Remains(c) {
		t.Errorf("%+v", m.Remaining)
	}
}
