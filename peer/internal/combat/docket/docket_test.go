package docket

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/combat/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster/rostertest"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	ms    = clock.Millisecond
	start = 1100 * ms // when the claim arrives
)

// witness is member 1, who has just judged member 2's rifle hit on member 3. With lost set it lacks the cited pose.
func witness(t *testing.T, lost bool) (*Docket, *file) {
	t.Helper()
	room := rostertest.New(t, 1)
	tracks := track.New(room, false)
	books := ledger.New(room, tracks)
	d := New(room, tracks, books, wire.NewCodec())
	for _, m := range room.Others {
		d.Add(books.Add(tracks.Add(m)))
	}
	shooter, target := tracks.Body(2), tracks.Body(3)
	tracks.ReceiveBreak(0, shooter, room.Terms, rostertest.Standing(1, geom.Vec{}))
	tracks.ReceiveBreak(0, target, room.Terms, rostertest.Standing(1, geom.Vec{Z: -1000}))
	cited := rostertest.Standing(2, geom.Vec{Z: -1000})
	if !lost {
		tracks.ReceivePose(cited.Time, target, cited)
	}
	d.ReceiveShot(start, start, shooter, &claim.Shot{
		Shooter: 2, Number: 1, Time: 1050 * ms, Epoch: room.Terms.Epoch, Life: 1, Slot: 3,
		Origin: geom.Vec{Y: 170}, Direction: geom.Vec{Y: -50, Z: -1000}.Unit(),
	})
	hit := claim.Cite(&claim.Drawn{Member: 3, Pose: *cited, From: 2, To: 2}, claim.Parts{2})
	hit.Number, hit.Shot = 1, 1
	d.ReceiveClaim(start, start, shooter, &hit)
	return d, d.file(3)
}

// keeperSays hands the docket member 3's verdict, as the witness would have given it but for a change.
func keeperSays(d *Docket, f *file, change func(*claim.Verdict)) {
	e := claim.Entry{Target: 3, Authority: 3, Number: 1, Kind: claim.EntrySpawn, Life: 1, Vitals: claim.Vitals{Health: 100}}
	d.ReceiveEntry(start, d.room.Member(3), &e)
	e.Number, e.Kind, e.Verdict = 2, claim.EntryVerdict, f.claims[0].Verdict
	change(&e.Verdict)
	e.Health -= e.Verdict.Damage
	d.ReceiveEntry(start+100*ms, d.room.Member(3), &e)
}

func TestAClaimWaitsForItsPoseAndIsThenJudgedWithoutIt(t *testing.T) {
	d, f := witness(t, true)
	d.RuleWaiting(start + poseWait - 1)
	if len(d.waiting) != 1 || len(f.claims) != 0 {
		t.Fatal("it did not wait")
	}
	d.RuleWaiting(start + poseWait)
	rulings := rostertest.Logged(d.room.Out, record.TypeRuling)
	if len(rulings) != 1 || rulings[0].As != record.Abstained || f.claims[0].state != judged || f.claims[0].proof.sure {
		t.Errorf("the rulings are %+v", rulings)
	}
}

func TestAVerdictIsDisputedOnlyIfItIsClearlyWrong(t *testing.T) {
	refused := func(reason claim.Reason, age clock.Micros) func(*claim.Verdict) {
		return func(v *claim.Verdict) { v.Reason, v.Age, v.Damage = reason, age, 0 }
	}
	for name, c := range map[string]struct {
		change func(*claim.Verdict)
		want   state
	}{
		"the same":            {func(*claim.Verdict) {}, answered},
		"late":                {refused(claim.ReasonTooOld, 600*ms), answered},
		"called late":         {refused(claim.ReasonTooOld, 200*ms), disputed},
		"called off its path": {refused(claim.ReasonPath, 0), disputed},
		"behind a body":       {refused(claim.ReasonThrough, 0), answered},
		"called a miss":       {refused(claim.ReasonGeometry, 0), disputed},
		"on something else":   {func(v *claim.Verdict) { v.Digest[0]++ }, disputed},
	} {
		d, f := witness(t, false)
		keeperSays(d, f, c.change)
		doubts := len(rostertest.Logged(d.room.Out, record.TypeDoubt))
		if got := f.claims[0].state; got != c.want || (doubts == 1) != (got == disputed) {
			t.Errorf("%s: state %d, with %d doubts", name, got, doubts)
		}
	}
}

func TestAKeeperThatIsSilentIsNotAsked(t *testing.T) {
	d, f := witness(t, false) // its link has had no packet
	for now := start; now < 10*clock.Second; now += 100 * ms {
		d.Advance(now)
	}
	if f.claims[0].state != judged || len(rostertest.Sent(d.room.Out, 3, wire.KindQuestion)) > 0 {
		t.Errorf("the claim is in state %d", f.claims[0].state)
	}
}

func TestAClaimThatIsDisownedIsUnansweredButItsVerdictStillCounts(t *testing.T) {
	d, f := witness(t, false)
	f.claims[0].state = asked
	d.ReceiveDisowning(start, d.room.Member(3), &wire.Message{Member: 2, Claim: claim.Claim{Target: 3, Number: 1}})
	doubts := rostertest.Logged(d.room.Out, record.TypeDoubt)
	if f.claims[0].state != unanswered || len(doubts) != 1 || !doubts[0].Doubt.Excused {
		t.Errorf("state %d, with the doubts %+v", f.claims[0].state, doubts)
	}
	keeperSays(d, f, func(*claim.Verdict) {})
	if f.claims[0].state != answered || f.book.Totals.Taken != 14 {
		t.Errorf("state %d, with the totals %+v", f.claims[0].state, f.book.Totals)
	}
}

func TestACutTakesAVoidedClaimBackToJudged(t *testing.T) {
	d, f := witness(t, false)
	keeperSays(d, f, func(*claim.Verdict) {})
	rostertest.Appoint(start, d.room)
	d.ledger.Cut(start, f.book, nil)
	d.Reopen(start, f.book)
	if c := f.claims[0]; c.state != judged || c.askAt != start+askAfter {
		t.Errorf("state %d, to be asked after at %v", c.state, c.askAt)
	}
}

func TestTheHostSettlesAnOpenClaimOnABodyThatGoes(t *testing.T) {
	d, f := witness(t, false)
	f.book.Totals = totals.Sum{Entries: 1, Life: 1, Vitals: claim.Vitals{Health: 10}}
	final, cut, entries := d.Settle(3, 8)
	if cut != 1 || len(entries) != 1 || !entries[0].Died || entries[0].Authority != 1 || final.Deaths != 1 {
		t.Errorf("cut at %d, with %+v", cut, entries)
	}
}

func TestAWaitingClaimIsNotJudgedByAShotThatHasTakenItsShotsPlace(t *testing.T) {
	d, _ := witness(t, true)
	later := d.track.Body(2).Known(1).Shot
	later.Number += 256
	d.ReceiveShot(start, start, d.track.Body(2), &later)
	d.RuleWaiting(start + poseWait)
	if got := rostertest.Logged(d.room.Out, record.TypeRuling)[0].Ruling.Reason; got != claim.ReasonUnknownShot {
		t.Errorf("the reason is %q", got)
	}
}
