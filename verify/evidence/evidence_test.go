package evidence

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

const self, suspect = 1, 2

func observer() *Observer {
	o := new(Observer)
	terms := &claim.Terms{Rules: rules.Default(), Members: []claim.Member{{ID: 1}, {ID: 2}, {ID: 3}, {ID: 4}}}
	o.Add(&record.Record{Type: record.TypeTerms, Member: self, Terms: terms})
	return o
}

// feed gives n rulings on the suspect's claims, of which every so many fail, and counts the suspicions raised.
func feed(o *Observer, target claim.MemberID, reason claim.Reason, n, every int) (raised int) {
	for i := range n {
		r := record.Record{Type: record.TypeRuling, As: record.Witness, Claim: claim.Claim{Target: target}}
		if r.Ruling.Shooter, r.Ruling.Claim = suspect, 1; i%every == 0 {
			r.Ruling.Reason = reason
		}
		raised += len(o.Add(&r))
	}
	return raised
}

func TestASuspicionNeedsARate(t *testing.T) {
	o := observer()
	if n := feed(o, 3, claim.ReasonGeometry, 10000, 10); n != 0 {
		t.Errorf("one in ten raised %d", n)
	}
	if n := feed(o, 3, claim.ReasonGeometry, 200, 8); n != 1 {
		t.Errorf("one in eight, after long good conduct, raised %d", n)
	}
	want := claim.Suspicion{Member: suspect, Flag: claim.FlagForgedClaims, By: self, Bad: 1025, Of: 10200}
	if got := o.Suspicions(); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatTheNetworkCausesIsNoEvidence(t *testing.T) {
	for _, reason := range []claim.Reason{
		claim.ReasonTooOld, claim.ReasonRewindCap, claim.ReasonCovered, claim.ReasonWrongLife, claim.ReasonShooterDead,
		claim.ReasonEpoch, claim.ReasonFuture,
	} {
		if n := feed(observer(), self, reason, 100, 1); n != 0 {
			t.Errorf("%s raised %d", reason, n)
		}
	}
}

func TestAnothersWordNeedsASecond(t *testing.T) {
	o := observer()
	for _, step := range []struct {
		target claim.MemberID
		want   int
	}{{3, 0}, {99, 0}, {4, 1}, {self, 0}} {
		if n := feed(o, step.target, claim.ReasonTolerance, 50, 1); n != step.want {
			t.Errorf("claims on %d raised %d", step.target, n)
		}
	}
	if n := feed(observer(), self, claim.ReasonTolerance, 50, 1); n != 1 {
		t.Errorf("claims on the observer raised %d", n)
	}
	o = observer()
	feed(o, 3, claim.ReasonTolerance, 50, 1)
	o.Forget(3)
	if n := feed(o, 4, claim.ReasonTolerance, 50, 1); n != 0 {
		t.Error("one who came back under a new ID counted twice")
	}
}

func TestAFlagNeedsTwoKeysOrTheReferee(t *testing.T) {
	var jury Jury
	speed, replay := claim.Suspicion{Flag: claim.FlagSpeed}, claim.Suspicion{Flag: claim.FlagReplay}
	for i, vote := range []struct {
		claim.Suspicion
		key     byte
		referee bool
		grounds int
	}{
		{speed, 1, false, 0}, {speed, 1, false, 0}, {speed, 2, false, 2}, {speed, 3, false, 0}, {replay, 4, true, 1},
	} {
		if got := jury.Hear(vote.Suspicion, claim.Key{vote.key}, vote.referee); len(got) != vote.grounds {
			t.Errorf("vote %d raised %+v", i, got)
		}
	}
}
