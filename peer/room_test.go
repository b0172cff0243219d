package peer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// crowd is a room of players named p0 (the host) onwards.
func crowd(t *testing.T, n int, settings ...string) (*scene, []*player) {
	t.Helper()
	s, _ := newScene(t, 1, steady, settings...)
	for i := 1; i < n; i++ {
		s.join(fmt.Sprint("p", i))
	}
	s.Run(2 * second)
	return s, s.players
}

func names(p *player) (list []string) {
	for _, m := range p.status().Terms.Members {
		list = append(list, m.Name)
	}
	return list
}

func TestJoinerGetsTheRulesAndTheLedger(t *testing.T) {
	s, shooter, target := duel(t, steady, "weapons.revolver.damage=30")
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 30)
	late := s.joinAs(sim.Config{Name: "late", Role: claim.Spectator}) // by way of the target, who is not the host
	s.Run(second)
	equal(t, "rules", late.status().Terms.Rules, shooter.status().Terms.Rules)
	equal(t, "dealt", s.agree(shooter, target, late)["host"].Dealt, 30)
	equal(t, "members announced", len(late.eventsOf(peer.EventJoined)), 2)
	equal(t, "bodies that it draws", len(late.view), 2)
	equal(t, "bodies that the shooter draws", len(shooter.view), 1)
	equal(t, "a spectator's pose", code(late.Pose(claim.Pose{})), claim.ErrNoBody)
}

func TestJoinSurvivesTheLossOfAnyOnePacket(t *testing.T) {
	for lost := range 60 {
		s, players := crowd(t, 2)
		joiner := s.ask(sim.Config{Name: "joiner"})
		n := 0
		s.drop = func(from, to *sim.Member) bool {
			if from == joiner.Member || to == joiner.Member {
				n++
				return n-1 == lost
			}
			return false
		}
		s.Run(2 * second)
		s.agree(players[0], players[1], joiner)
		joiner.expect(joiner.shoot(revolver, players[1], torso), claim.Accepted, "", 20)
	}
}

func TestRestartTwentyTimes(t *testing.T) {
	for _, n := range []int{0, 2} { // the host first, or never
		s, players := crowd(t, 3, endless...)
		target, other, member := players[1], players[2-n], players[n]
		ids := map[claim.MemberID]bool{}
		for range 20 {
			member.expect(member.shoot(rifle, target, torso), claim.Accepted, "", 14)
			ids[member.id()] = true
			member.Crash()
			invite, err := target.Invite()
			must(t, err)
			pose := member.pose
			member = s.askWith(sim.Config{Name: member.name, Key: member.Key()}, invite)
			member.pose = pose
			s.await(3*second, "it is back", member.present)
			s.Run(second)
		}
		equal(t, "incarnations", len(ids), 20)
		scores := s.agree(target, other, member)
		equal(t, "lines in the ledger", len(scores), 3)
		equal(t, "damage over all its incarnations", scores[member.name].Dealt, 20*14)
	}
}

func TestRoomHoldsThirtyTwo(t *testing.T) {
	s, host := newScene(t, 1, steady, "pose_rate=5")
	invite, err := host.Invite()
	must(t, err)
	for i := 1; i < claim.MaxMembers; i++ {
		s.askWith(sim.Config{Name: fmt.Sprint("m", i), Role: []claim.Role{claim.Player, claim.Spectator}[i%2]}, invite)
	}
	s.Run(4 * second)
	equal(t, "members", len(s.agree(s.players...)), claim.MaxMembers)
	equal(t, "the next", code(s.askWith(sim.Config{Name: "extra"}, invite).closed()), claim.ErrRoomFull)
}

func TestKickedMemberStaysOut(t *testing.T) {
	s, players := crowd(t, 4)
	host, first, second := players[0], players[1], players[2]
	invite, err := host.Invite()
	must(t, err)
	equal(t, "a kick by another", code(first.Kick(second.id(), false)), claim.ErrNotHost)

	must(t, host.Kick(first.id(), false))
	equal(t, "why it is out", code(first.closed()), claim.ErrKicked)
	equal(t, "its return", code(s.askWith(sim.Config{Name: "p1", Key: first.Key()}, invite).closed()), claim.ErrKicked)
	friend := s.askWith(sim.Config{Name: "friend"}, invite)
	s.await(peerPatience, "a friend gets in", friend.present)

	must(t, host.Kick(second.id(), true))
	equal(t, "a new key on the old invite", code(s.askWith(sim.Config{Name: "p2"}, invite).closed()), claim.ErrBadInvite)
	s.join("later")
	s.Run(peerPatience)
	equal(t, "members", names(players[3]), []string{"host", "p3", "friend", "later"})
}

const peerPatience = 3 * second

func TestJoinGivesUpOnADeadRoom(t *testing.T) {
	s, host := newScene(t, 1, steady)
	invite, err := host.Invite()
	must(t, err)
	host.Crash()
	equal(t, "why", code(s.askWith(sim.Config{Name: "joiner"}, invite).closed()), claim.ErrUnreachable)
}

func TestOnlyTheHostChangesTheRoom(t *testing.T) {
	_, host, other := duel(t, steady)
	epoch := host.status().Terms.Epoch
	for _, err := range []error{other.Set("mode=lead"), other.Reset(), other.SetMember(other.id(), 1, nil)} {
		equal(t, "code", code(err), claim.ErrNotHost)
	}
	for _, err := range []error{
		host.Set("mode=none"), host.SetMember(1, 0, nil), host.SetMember(other.id(), 0, []string{"spoon"}),
		host.SetRules(&rules.Rules{}), host.Kick(host.id(), false),
	} {
		equal(t, "code", code(err), claim.ErrInvalid)
	}
	equal(t, "epoch", host.status().Terms.Epoch, epoch)
}

func TestLongestStandingMemberTakesOver(t *testing.T) {
	for name, leave := range map[string]func(*player){"crash": (*player).Crash, "leave": (*player).Leave} {
		t.Run(name, func(t *testing.T) {
			s, p := crowd(t, 4)
			leave(p[0])
			s.Run(200 * ms)
			p[3].expect(p[3].shoot(revolver, p[2], torso), claim.Accepted, "", 20) // with no host
			s.Run(map[string]clock.Micros{"crash": 11 * second, "leave": second}[name])
			equal(t, "members", names(p[3]), []string{"p1", "p2", "p3"})
			must(t, p[1].Set("mode=victim"))
			s.Run(second)
			equal(t, "dealt", s.agree(p[1:]...)["p3"].Dealt, 20)
			equal(t, "mode", p[3].status().Terms.Rules.Mode, rules.Victim)
		})
	}
}

func TestEpochThatReachedOneMemberOutlivesItsHost(t *testing.T) {
	s, p := crowd(t, 3)
	s.drop = func(from, to *sim.Member) bool { return from == p[0].Member && to == p[1].Member }
	must(t, p[0].Set("mode=lead"))
	s.Run(100 * ms)
	p[0].Crash()
	s.Run(12 * second)
	s.agree(p[1:]...)
	equal(t, "mode", p[1].status().Terms.Rules.Mode, rules.Lead)
}

func TestVerdictReachesSomeAndItsAuthorityCrashes(t *testing.T) {
	for deaf := range 3 { // the host, the shooter or a witness
		s, p := crowd(t, 4)
		shooter, target := p[1], p[3]
		s.drop = func(from, to *sim.Member) bool { return from == target.Member && to == p[deaf].Member }
		hit := shooter.shoot(revolver, target, torso)
		s.Run(200 * ms)
		target.Crash()
		s.Run(12 * second)
		equal(t, "dealt", s.agree(p[:3]...)["p1"].Dealt, 20)
		shooter.expect(hit, claim.Accepted, "", 20)
	}
}

func TestPullingTheCableSavesNobody(t *testing.T) {
	for _, c := range []struct{ shooter, target int }{{1, 2}, {0, 2}, {1, 0}, {2, 0}} {
		for _, pull := range []func(*player){(*player).Crash, (*player).Leave} {
			s, p := crowd(t, 3, "health=10")
			shooter, target, third := p[c.shooter], p[c.target], p[3-c.shooter-c.target]
			first := shooter.shoot(revolver, target, torso)
			id := target.id()
			pull(target)
			s.Run(400 * ms)
			fired, err := shooter.tryShoot(revolver, id, torso) // at the frozen body
			must(t, err)
			s.Run(12 * second)
			shooter.expect(first, claim.Accepted, "", 20)
			shooter.expect(fired.Hits[0], claim.Refused, claim.ReasonWrongLife, 0)
			scores := s.agree(shooter, third)
			equal(t, "kills", scores[shooter.name].Kills, 1)
			equal(t, "deaths", scores[target.name].Deaths, 1)
		}
	}
}

func TestShortPartitionLosesNothing(t *testing.T) {
	s, p := crowd(t, 4, endless...)
	s.cut(p[2], p[3])
	across := p[0].shoot(rifle, p[2], torso)
	p[3].expect(p[3].shoot(rifle, p[2], torso), claim.Accepted, "", 14)
	s.Run(8 * second)
	s.drop = nil
	p[0].expect(across, claim.Refused, claim.ReasonTooOld, 0)
	s.Run(2 * second)
	equal(t, "dealt during the partition", s.agree(p...)["p3"].Dealt, 14)
}

func TestLongPartitionHeals(t *testing.T) {
	for _, c := range []struct {
		members int
		side    []int
		host    string
	}{
		{2, []int{1}, "host"},
		{4, []int{2, 3}, "host"}, // between equals, the longer-standing host stays
		{4, []int{1}, "host"},
		{5, []int{0}, "p1"}, // one member that was cut off does not undo the play of four
		{5, []int{0, 4}, "p1"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			s, p := crowd(t, c.members, endless...)
			p[0].expect(p[0].shoot(rifle, p[1], torso), claim.Accepted, "", 14)
			s.Run(second)
			var side []*player
			for _, i := range c.side {
				side = append(side, p[i])
			}
			s.cut(side...)
			s.Run(30 * second)
			equal(t, "members on the side", len(names(side[0])), len(side))
			s.drop = nil
			s.Run(5 * second)
			scores := s.agree(p...)
			equal(t, "host", names(p[0])[0], c.host)
			equal(t, "members", len(names(p[0])), c.members)
			equal(t, "dealt before the partition", scores["host"].Dealt, 14)
			p[1].expect(p[1].shoot(rifle, p[0], torso), claim.Accepted, "", 14)
		})
	}
}

func TestMemberThatJoinedTheLighterSideFollowsIt(t *testing.T) {
	s, p := crowd(t, 4)
	s.cut(p[3])
	s.Run(12 * second)
	invite, err := p[3].Invite()
	must(t, err)
	late := s.askWith(sim.Config{Name: "late"}, invite)
	s.cut(p[3], late)
	s.await(peerPatience, "it is in", late.present)
	s.drop = nil
	s.Run(20 * second)
	equal(t, "members", len(s.agree(s.players...)), 5)
}

func TestEveryShotIsJudgedUnderItsOwnEpoch(t *testing.T) {
	s, host := newScene(t, 3, link(100*time.Millisecond, 15*time.Millisecond, 0.05), append(endless, "mode=victim")...)
	shooter, target := s.join("shooter"), s.join("target")
	s.Run(2 * second)
	hits, stop := shooter.fireAtWill(target.id)
	damage := map[claim.Epoch]float64{host.status().Terms.Epoch: 14}
	modes := map[claim.Epoch]string{host.status().Terms.Epoch: "victim"}
	for i := range 40 {
		s.Run(730 * ms)
		mode := []string{"shadow", "shooter", "lead", "shooter", "victim"}[i%5]
		must(t, host.Set("mode="+mode, fmt.Sprint("weapons.rifle.damage=", i+1)))
		damage[host.status().Terms.Epoch], modes[host.status().Terms.Epoch] = float64(i+1), mode
	}
	stop()
	s.Run(3 * second)

	epochs := map[uint64]claim.Epoch{}
	for _, r := range shooter.records {
		if r.Type == record.TypeShot {
			epochs[r.Shot.Number] = r.Shot.Epoch
		}
	}
	judged, total := map[uint64]int{}, 0.0
	for _, v := range shooter.verdicts() {
		judged[v.Shot]++
		total += v.Damage
		equal(t, "epoch", v.Epoch, epochs[v.Shot])
		equal(t, "damage", v.Damage, damage[v.Epoch])
		equal(t, "judged by claim", v.Claim != 0, modes[v.Epoch] == "shooter")
	}
	for _, hit := range *hits {
		if n := judged[hit.Shot]; n > 1 || (n == 0 && modes[epochs[hit.Shot]] == "shooter") {
			t.Errorf("shot %d in %s mode has %d verdicts", hit.Shot, modes[epochs[hit.Shot]], n)
		}
	}
	equal(t, "damage in the ledger", s.agree(host, shooter, target)["target"].Taken, total)
}

func TestResetVoidsOlderShotsAndSettles(t *testing.T) {
	s, p := crowd(t, 3)
	old := p[1].shoot(revolver, p[0], torso)
	must(t, p[0].Reset())
	p[1].expect(old, claim.Refused, claim.ReasonEpoch, 0)
	s.Run(second)
	for _, member := range p {
		equal(t, "settled events", len(member.eventsOf(peer.EventSettled)), 1)
		equal(t, "life", member.status().Life, 2)
	}
	p[1].expect(p[1].shoot(revolver, p[0], torso), claim.Accepted, "", 20)
	s.Run(second)
	equal(t, "deaths", s.agree(p...)["host"].Deaths, 0)
}

func TestLedgersAgreeTheMomentARoundSettles(t *testing.T) {
	for seed := range uint64(8) {
		mode := []string{"mode=shooter", "mode=victim"}[seed%2]
		s, host := newScene(t, seed, link(200*time.Millisecond, 30*time.Millisecond, 0.2), append(endless, mode)...)
		a, b := s.join("a"), s.join("b")
		s.Run(2 * second)
		a.fireAtWill(b.id)
		b.fireAtWill(host.id)
		s.Run(3 * second)
		must(t, host.Set("damage=false"))
		s.Run(5 * second)
		final, err := host.Ledger()
		must(t, err)
		for _, p := range s.players {
			var settled [][]claim.Score
			for _, r := range p.records {
				if r.Settled {
					settled = append(settled, r.Ledger)
				}
			}
			equal(t, p.name+"'s ledger on settling", settled, [][]claim.Score{final})
		}
	}
}

func TestEveryoneLeavesAtAboutOneTimeWithoutWaiting(t *testing.T) {
	s, p := crowd(t, 4)
	for _, member := range p {
		member.Leave()
		s.Run(40 * ms)
	}
	s.Run(300 * ms)
	for _, member := range p {
		equal(t, member.name+"'s last event", member.eventsOf(peer.EventClosed), []peer.Event{{Kind: peer.EventClosed}})
	}
}

// Beacons from before a member rejoined can arrive after it has. They must not put it out again.
func TestAHealedRoomStaysWhole(t *testing.T) {
	for seed := range uint64(8) {
		s, host := newScene(t, seed, link(100*time.Millisecond, 30*time.Millisecond, 0.05))
		s.join("b")
		away := []*player{s.join("c"), s.join("d")}
		s.Run(second)
		s.cut(away...)
		s.Run(12 * second)
		s.drop = nil
		s.Run(4 * second)
		equal(t, "members that the host saw go", len(host.eventsOf(peer.EventLeft)), 2)
		equal(t, "members", len(host.status().Terms.Members), 4)
	}
}
