package summary

import (
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

var arena = "level.hash=" + level.Arena().Hash()

func TestEveryWeaponLosesNothingOnTheArena(t *testing.T) {
	s := start(t, lossy(0.05), arena).finish(minute).summary(t)
	keepsGuarantees(t, s)
	if s.Lost != 0 || s.MismatchedPct > 0.5 || len(s.Weapons) != 5 {
		t.Errorf("%+v", s)
	}
}

func TestPastTheCapOnlyTheExposedAreHit(t *testing.T) {
	far := impair.Profile{Delay: 160 * time.Millisecond, Jitter: 15 * time.Millisecond}
	s := start(t, far, "past_cap=exposed").finish(minute / 2).summary(t)
	keepsGuarantees(t, s)
	if s.MismatchedPct > 0.5 || s.PastCap < s.SeenHits*9/10 {
		t.Errorf("in the open: %+v", s)
	}

	l := start(t, far, "past_cap=exposed", arena).finish(minute)
	s = l.summary(t)
	keepsGuarantees(t, s)
	for _, records := range l {
		if late, hidden := hitsPastTheCap(t, records, level.Arena()); late < 20 || hidden > 0 {
			t.Errorf("of %d hits past the cap, %d were on a hidden body", late, hidden)
		}
	}
	if s.Reasons[claim.ReasonCovered] == 0 {
		t.Errorf("nobody reached cover: %v", s.Reasons)
	}
}

// hitsPastTheCap counts the damage that a member took from claims past the cap, and how often it was out of sight
// rewind_cap before. It goes by the member's logged poses and rays of its own, not by the verifier's test.
func hitsPastTheCap(t *testing.T, records []record.Record, l *level.Level) (late, hidden int) {
	var (
		poses   claim.History
		r       *rules.Rules
		origins = map[[2]uint64]geom.Vec{}
	)
	for i := range records {
		switch rec := &records[i]; {
		case rec.Type == record.TypeTerms:
			r = rec.Terms.Rules
		case rec.Type == record.TypePose:
			poses.Add(&rec.Pose)
		case rec.Type == record.TypeShot:
			origins[[2]uint64{uint64(rec.Shot.Shooter), rec.Shot.Number}] = rec.Shot.Origin
		case rec.As == record.Authority && rec.Ruling.Damage > 0 && rec.Ruling.Age > r.RewindCap:
			scene, err := l.Place(r.Level)
			if err != nil {
				t.Fatal(err)
			}
			from := origins[[2]uint64{uint64(rec.Ruling.Shooter), rec.Ruling.Shot}]
			if rec.Claim.Origin != (geom.Vec{}) {
				from = rec.Claim.Origin
			}
			was, _ := poses.Draw(rec.At-r.RewindCap, r.PoseInterval())
			if late++; !inSight(scene, from, &was.Body, r) {
				hidden++
			}
		}
	}
	return late, hidden
}

// inSight looks at some 900 points on each part, grown by its slack.
func inSight(scene *level.Scene, from geom.Vec, b *claim.Body, r *rules.Rules) bool {
	for _, part := range r.Stance(b.Stance).Parts {
		for i := range 5 * 16 * 11 {
			out := geom.Direction(float64(i/5%16)*0.3927, float64(i/80-5)*0.314).Scale(part.Shape.Radius + part.Slack)
			if !scene.Blocked(from, b.Place(part.Shape.A.Lerp(part.Shape.B, float64(i%5)/4).Add(out))) {
				return true
			}
		}
	}
	return false
}
