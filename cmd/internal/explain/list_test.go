package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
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
		c := claim.Claim{Number: number, Shot: number, Target: 2, Life: 1}
		verdict := claim.Verdict{Shooter: 1, Shot: number, Claim: number, Damage: 14}
		entry := claim.Entry{Target: 2, Authority: 2, Number: number, Verdict: verdict}
		return []record.Record{{Type: record.TypeHit, Claim: c, Damage: 14}, {Type: record.TypeEntry, Entry: entry}}
	}
	list := matchLogs{slices.Concat(
		scripted("a")[0][:1],
		[]record.Record{shot(1, 0), report(1, 0, 2, 14)}, hit(1),
		[]record.Record{shot(2, 7), report(0, 7, 0, 0)}, hit(2),
		[]record.Record{report(0, 8, 2, 9), shot(3, 8)},
		[]record.Record{report(99, 0, 2, 9), shot(4, 0)}, hit(4),
	)}.fold(0).list()
	if !slices.Equal(list.Shots, []Listed{
		{"a:2", "the game reported 0 damage to b, not 14"}, {"a:3", "the game reported 9 damage to b, not 0"},
	}) {
		t.Error(list.Text())
	}
}

func TestAShotsChecksAreTheReferees(t *testing.T) {
	l := scripted("a")
	terms := l[0][0].Terms
	referee := claim.Member{ID: 3, Name: "ref", Role: claim.Referee, Contact: claim.Contact{Key: claim.Key{3}}}
	terms.Members, terms.Rules.Referee = append(terms.Members, referee), referee.Key.String()
	l[1][3].Fault = claim.ReasonTooOld
	l = append(l, []record.Record{{Type: record.TypeTerms, Member: 3, Terms: terms}, l[1][3]})
	s := l.story(t, "a", 1)
	if r := &s.Rulings[0]; r.By != "ref" || !coherent(r) || !strings.Contains(s.Text(), "poses had stopped") {
		t.Error(s.Text())
	}
}

func TestTheListAndTheStoryAgree(t *testing.T) {
	for name, c := range map[string]struct {
		play          func(*script.Room)
		listed, story string
	}{
		"the host settles a claim long after it was seen": {
			func(s *script.Room) {
				s.Now += 10 * clock.Second
				s.Enter(script.Entry(1, script.A, 14), script.A, script.C)
				s.Remove(script.B, 0)
			},
			"", "b took 14 damage, as the shooter saw.",
		},
		"the host's verdict replaces a void one": {
			func(s *script.Room) {
				s.Enter(script.Entry(1, script.B, 0), script.B)
				s.Enter(script.Entry(1, script.A, 14), script.A, script.C)
				s.Remove(script.B, 0)
			},
			"", "b took 14 damage, as the shooter saw.",
		},
		"an entry is past a leave's cut": {
			func(s *script.Room) {
				s.Enter(script.Entry(1, script.B, 14), script.B, script.C)
				s.Remove(script.B, 0)
			},
			"saw 14 damage to b, who took 0", "b took no damage, but the shooter saw 14: b's verdict is void.",
		},
		"an entry is past a handover's cut": {
			func(s *script.Room) {
				s.Enter(script.Entry(1, script.B, 14), script.B)
				s.HandOver(0)
			},
			"saw 14 damage to b, who took 0", "b took no damage, but the shooter saw 14: b's verdict is void.",
		},
	} {
		s := script.New()
		s.Hit(1)
		c.play(s)
		dir := s.Write(t)
		list, err := Find(dir)
		if err != nil {
			t.Fatal(err)
		}
		if first := append(list.Shots, Listed{})[0]; first.What != c.listed {
			t.Errorf("%s: %s", name, list.Text())
		}
		if story, err := Read(dir, "a:1"); err != nil || !slices.Equal(story.Endings, []string{c.story}) {
			t.Errorf("%s: %+v, %v", name, story, err)
		}
	}
}

func TestTheListHasWithheldHits(t *testing.T) {
	s := script.New()
	hit := claim.Claim{Shot: 1, Target: script.B}
	s.Log(record.Record{Type: record.TypeWithheld, Claim: hit, Fault: claim.ReasonMovement}, script.A)
	list, err := Find(s.Write(t))
	if err != nil || !slices.Equal(list.Shots, []Listed{{"a:1", "its daemon withheld a hit on b (movement)"}}) {
		t.Errorf("%+v, %v", list, err)
	}
}
