package claim_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

func TestADirectHitComesBeforeTheSplashOnANearerShooter(t *testing.T) {
	r := rules.Default()
	w := r.Weapon("rocket")
	var view claim.View
	for i, z := range []float64{0, -50} {
		body := claim.Body{Position: geom.Vec{Z: z}, Orientation: geom.Yaw(0)}
		view = append(view, claim.Drawn{Member: claim.MemberID(i + 1), Pose: claim.Pose{Alive: true, Body: body}})
	}
	a := claim.Attack{Rules: r, Weapon: w, Shooter: 1, Origin: geom.Vec{Y: 130}, Direction: geom.Vec{Z: -1}}
	hits, err := a.Judge(nil, claim.Moment{Elapsed: clock.Second}, view)
	if err != nil || len(hits) != 2 {
		t.Fatalf("%d hits, and error %v", len(hits), err)
	}
	if hits[0].Target != 2 || !a.Direct(&hits[0].Claim) {
		t.Errorf("the first claim is on body %d, and does not show what set the rocket off", hits[0].Target)
	}
}
