package peer_test

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
)

func TestAHeadInsideTheTorsoIsHitWhereItRests(t *testing.T) {
	for _, modified := range []bool{false, true} {
		s, shooter, target := duel(t, poor, "health=100000", "stances.stand.parts.head.reach=60")
		witness := s.join("witness")
		target.modify(modified)
		target.pose.Hurtboxes = claim.NewHurtboxes([]claim.Hurtbox{{{Y: 140}, {Y: 140}}, {{Y: 115}, {Y: 150}}, {{Y: 30}, {Y: 115}}})
		s.Run(5 * second)
		hit := shooter.shoot(rifle, target, head)
		s.Run(second)
		part, _ := hit.Parts.Part(0)
		equal(t, "the part hit", part, head)
		shooter.expect(hit, claim.Accepted, "", hit.Damage)
		equal(t, "flagged", slices.Contains(witness.flags(), "target folded"), modified)
		if told := target.eventsOf(peer.EventBeyondRules); len(told) == 0 || told[0].Beyond.Key != "stances.stand.parts" {
			t.Errorf("the game was told %+v", told)
		}
	}
}
