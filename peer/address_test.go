package peer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

func TestEveryInviteFollowsMembersToNewAddresses(t *testing.T) {
	s, host := newScene(t, 1, link(80*time.Millisecond, 10*time.Millisecond, 0.2))
	mover, other := s.join("mover"), s.join("other")
	must(t, host.Move("host's"))
	must(t, mover.Move("mover's"))
	s.await(20*second, "the new addresses", func() bool {
		invite, err := other.Invite()
		must(t, err)
		named := invite.Contacts()
		return fmt.Sprint(named[1].Addrs, named[2].Addrs) == "[host's] [mover's]"
	})
	settled := host.status().Terms.Epoch
	s.Run(10 * second)
	equal(t, "the epoch once nobody moves", host.status().Terms.Epoch, settled)
}

func TestAMemberThatKeepsMovingCostsFewEpochsAndNoHit(t *testing.T) {
	s, shooter, target := duel(t, steady, "weapons.revolver.damage=30")
	before := shooter.status().Terms.Epoch.Number
	for i := range 100 {
		must(t, shooter.Move(fmt.Sprint(i)))
		must(t, target.Move(fmt.Sprint(i)))
		s.Run(second / 10)
	}
	if epochs := shooter.status().Terms.Epoch.Number - before; epochs == 0 || epochs > 6 {
		t.Errorf("%d epochs in 10 s", epochs)
	}
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 30)
}
