package audit

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// posing returns a log that claims to be another daemon's, and if id is not 0 another incarnation's.
func posing(log []record.Record, key claim.Key, id claim.MemberID) []record.Record {
	return edited(log, func(r *record.Record) {
		if r.Header != nil {
			r.Header.Key = key
		}
		if r.Terms != nil && id != 0 {
			if r.Member = id; r.Terms.Member(id) == nil {
				r.Terms.Members = append(r.Terms.Members, claim.Member{ID: id, Contact: claim.Contact{Key: key}})
			}
		}
	})
}

// crowned returns a log whose terms make its writer the referee.
func crowned(log []record.Record) []record.Record {
	return edited(log, func(r *record.Record) {
		if r.Terms != nil {
			self := r.Terms.Member(r.Member)
			self.Role, r.Terms.Rules.Referee = claim.Referee, self.Key.String()
		}
	})
}

func TestOneLiarFlagsNobody(t *testing.T) {
	liar, other := framing(honestRoom()["bot3"]), member(honestRoom()["bot3"], "bot4")
	for name, c := range map[string]struct {
		logs    room // in place of those with their names; nil removes one
		warning string
	}{
		"alone":          {room{}, ""},
		"given twice":    {room{"copy": liar}, "claim to be the same member's"},
		"another's key":  {room{"copy": posing(liar, other.Key, 0), "bot4": nil}, "is not counted"},
		"another's ID":   {room{"copy": posing(liar, liar[0].Header.Key, other.ID)}, "is not counted"},
		"both":           {room{"copy": posing(liar, other.Key, other.ID)}, "claim to be the same member's"},
		"a new ID":       {room{"copy": posing(liar, other.Key, 7)}, "is not counted"},
		"as the referee": {room{"bot3": crowned(liar)}, "names a referee that other logs"},
		"as the referee, with no other log": {
			room{"bot3": crowned(liar), "bot1": nil, "bot2": nil, "bot4": nil}, "too small to flag anyone",
		},
		"an invented member": {
			room{"bot3": posing(posing(liar, claim.Key{7}, 7), liar[0].Header.Key, member(liar, "bot3").ID),
				"copy": posing(liar, claim.Key{7}, 7)}, "is not counted",
		},
		"false rules": {room{"bot3": edited(liar, func(r *record.Record) {
			if r.Terms != nil {
				r.Terms.Rules.ExactView = false
			}
		})}, "names rules that other logs"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			logs := honestRoom()
			logs["bot3"] = liar
			for name, log := range c.logs {
				if logs[name] = log; log == nil {
					delete(logs, name)
				}
			}
			report := audited(t, logs.write(t))
			wantFlagged(t, report)
			wantWarning(t, report, c.warning)
			if len(report.Players) > 4 {
				t.Errorf("an invented player is listed:\n%s", report.Text())
			}
		})
	}
}

// This shows that the forgery above is good enough, so that it is the rule which stops it.
func TestTwoLiarsAreBelieved(t *testing.T) {
	logs := honestRoom()
	logs["bot3"], logs["bot4"] = framing(logs["bot3"]), framing(logs["bot4"])
	wantFlagged(t, audited(t, logs.write(t)), "bot2")
}

func TestAForgedRefereeIsNotBelieved(t *testing.T) {
	logs := refereedRoom()
	logs["referee"] = framing(logs["referee"])
	report := audited(t, logs.write(t))
	wantFlagged(t, report, "bot1")
	if len(report.Players[1].Uncorroborated) == 0 {
		t.Errorf("the lone finding is not shown:\n%s", report.Text())
	}
}

func TestARefereeIsEnough(t *testing.T) {
	logs := refereedRoom()
	logs["referee"] = framing(logs["referee"])
	referee, accused := member(logs["bot3"], "referee"), member(logs["bot3"], "bot2")

	alone, err := Options{Referee: referee.Key}.Dir(logs.only("referee").write(t))
	if err != nil {
		t.Fatal(err)
	}
	wantFlagged(t, alone, "bot1", "bot2")

	// bot3 saw nothing itself, but heard the referee raise the flag.
	last := slices.IndexFunc(logs["bot3"], func(r record.Record) bool { return r.Type == record.TypeLedger })
	logs["bot3"] = slices.Insert(logs["bot3"], last, record.Record{
		Type: record.TypeFlag, Member: accused.ID,
		Grounds: []claim.Suspicion{{Flag: claim.FlagTeleport, By: referee.ID}},
	})
	wantFlagged(t, audited(t, logs.only("referee", "bot3").write(t)), "bot1", "bot2")
}

func TestACheatCannotEscapeByItsLog(t *testing.T) {
	own := cheatedRoom()["bot1"]
	for name, log := range map[string][]record.Record{
		"withheld": nil,
		"cleaned": slices.DeleteFunc(slices.Clone(own), func(r record.Record) bool {
			return r.Header == nil && r.Terms == nil
		}),
		"of another room":  edited(own[:1], func(r *record.Record) { r.Header.Room[0]++ }),
		"of a new version": edited(own[:1], func(r *record.Record) { r.Header.Version++ }),
		"as the referee":   crowned(own),
		"as a witness's":   posing(own, member(own, "bot2").Key, member(own, "bot2").ID),
		"with no witnesses": edited(own, func(r *record.Record) {
			if r.Terms != nil {
				r.Terms.Members = r.Terms.Members[:1]
				r.Terms.Members[0].Name, r.Terms.Members[0].Role = "bot2", claim.Spectator
			}
		}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			logs := cheatedRoom()
			logs["bot1"] = log
			wantFlag(t, audited(t, logs.write(t)), FlagInhumanAim)
		})
	}
}

func TestOneLiarDoesNotMoveTheFigures(t *testing.T) {
	logs := honestRoom()
	want := audited(t, logs.write(t)).Players[1]
	logs["bot3"] = edited(logs["bot3"], func(r *record.Record) {
		r.Entry.Verdict.Outcome, r.Entry.Verdict.Reason = claim.Refused, claim.ReasonGeometry
		r.Entry.Verdict.Damage = 0
	})
	if got := audited(t, logs.write(t)).Players[1]; want.Hits == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOneTargetMakesNoFinding(t *testing.T) {
	var hits byTarget
	stooge, writer := claim.Key{1}, claim.Key{2}
	for i := range 500 {
		hits.add(stooge, true, Example{})
		hits.add(writer, i%10 == 0, Example{})
	}
	if trial := hits.trial(writer, FlagInhumanAim, centreRate, ""); trial.finding() != nil {
		t.Errorf("a target that stands still got its shooter a finding: %+v", trial.count)
	}
	if trial := hits.trial(stooge, FlagInhumanAim, centreRate, ""); trial.finding() == nil {
		t.Error("the target has no finding of its own")
	}
}

func TestSmoothingIsNotNudging(t *testing.T) {
	for name, c := range map[string]struct {
		inexact []string
		want    []string
	}{
		"everyone":       {[]string{"bot1", "bot2", "bot3", "bot4"}, nil},
		"all but a liar": {[]string{"bot1", "bot2", "bot3"}, nil},
		"one":            {[]string{"bot2"}, []string{"bot2"}},
	} {
		t.Run(name, func(t *testing.T) {
			var h hearing
			for file, log := range honestRoom() {
				w := newWitness(file, *log[0].Header)
				for _, r := range edited(log, func(r *record.Record) {
					if r.Terms != nil {
						r.Terms.Rules.ExactView = false
					}
				}) {
					if m := w.present[r.Ruling.Shooter]; m != nil && slices.Contains(c.inexact, m.Name) {
						r.Ruling.Figures.Inexact = 9
					}
					for w.add(&r); r.Type == record.TypeRuling && r.Copies < 4; r.Copies++ { // the match is short
						w.add(&r)
					}
				}
				h.take(w)
			}
			report, err := h.report()
			if err != nil {
				t.Fatal(err)
			}
			wantFlagged(t, report, c.want...)
		})
	}
}
