package peer_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// endless keeps a target alive and a rifle loaded.
var endless = []string{"health=1000000", "weapons.rifle.magazine=0"}

func TestOneShotFromFireToLedger(t *testing.T) {
	s, shooter, target := duel(t, steady)
	witness := s.join("witness")
	s.Run(second)

	hit := shooter.shoot(revolver, target, torso)
	equal(t, "damage shown", hit.Damage, 20)
	s.Run(51 * ms)
	equal(t, "target's vitals after one way", target.status().Vitals, claim.Vitals{Health: 86, Armour: 94})
	shooter.expect(hit, claim.Accepted, "", 20)
	s.Run(second)

	scores := s.agree(shooter, target, witness)
	equal(t, "dealt", scores["host"].Dealt, 20)
	equal(t, "taken", scores["target"].Taken, 20)
	seen := witness.rulings(record.Witness)
	equal(t, "witness's rulings", len(seen), 1)
	equal(t, "witness's outcome", seen[0].Ruling.Outcome, claim.Accepted)
	equal(t, "witness's digest", seen[0].Ruling.Digest, shooter.verdict(hit).Digest)
	if off := seen[0].Ruling.Age - shooter.verdict(hit).Age; off.Abs() > 2*frame {
		t.Errorf("the witness's idea of the age is %v out", off)
	}
}

// tally shoots at a zigzagging target for a while, and counts what became of the hits that the shooter saw.
func tally(t *testing.T, profile impair.Profile, settings ...string) (seen, lost, mismatched int) {
	t.Helper()
	s, shooter, target := duel(t, profile, append(settings, endless...)...)
	target.move = zigzag(1400, 0.205)
	s.Run(10 * second)
	hits, stop := shooter.fireAtWill(target.id)
	s.Run(100 * second)
	stop()
	s.Run(3 * second)
	s.agree(shooter, target)

	applied := map[uint64]float64{}
	for _, r := range target.rulings(record.Authority) {
		if _, twice := applied[r.Ruling.Shot]; twice {
			t.Fatalf("shot %d was judged twice", r.Ruling.Shot)
		}
		applied[r.Ruling.Shot] = r.Ruling.Damage
	}
	for _, hit := range *hits {
		if damage, judged := applied[hit.Shot]; !judged {
			lost++
		} else if damage != hit.Damage {
			mismatched++
		}
	}
	if len(*hits) < 900 {
		t.Fatalf("only %d hits were seen", len(*hits))
	}
	return len(*hits), lost, mismatched
}

func TestWhatBecomesOfSeenHits(t *testing.T) {
	const ping, jitter = 100 * time.Millisecond, 15 * time.Millisecond
	type percent struct{ least, most float64 }
	for _, c := range []struct {
		mode             string
		link             impair.Profile
		lost, mismatched percent
	}{
		{"mode=shooter", link(ping, jitter, 0.05), percent{0, 0}, percent{0, 0.1}},
		{"mode=shooter", link(ping, jitter, 0.2), percent{0, 0}, percent{0, 0.5}},
		{"mode=shooter", link(ping/2, 3*jitter, 0), percent{0, 0}, percent{0, 0.5}},
		{"past_cap=exposed", link(320*time.Millisecond, jitter, 0.05), percent{0, 0}, percent{0, 0.1}},
		{"mode=victim", link(ping, 0, 0), percent{0, 0}, percent{0, 0}},
		{"mode=victim", link(ping, jitter, 0.05), percent{3, 7}, percent{3, 35}},
		{"mode=victim", link(ping, jitter, 0.2), percent{16, 24}, percent{3, 35}},
		{"mode=shadow", link(ping, jitter, 0.2), percent{16, 24}, percent{3, 35}},
		{"mode=lead", link(ping, 0, 0), percent{0, 0}, percent{50, 100}},
	} {
		t.Run(fmt.Sprint(c.mode, c.link), func(t *testing.T) {
			t.Parallel()
			seen, lost, mismatched := tally(t, c.link, c.mode)
			check := func(what string, n int, want percent) {
				if got := 100 * float64(n) / float64(seen); got < want.least || got > want.most {
					t.Errorf("%.2f%% of %d hits %s, want %v%% to %v%%", got, seen, what, want.least, want.most)
				}
			}
			check("lost", lost, c.lost)
			check("mismatched", mismatched, c.mismatched)
		})
	}
}

func TestShadowLogsBothAnswersAndAppliesOne(t *testing.T) {
	s, shooter, target := duel(t, steady, "mode=shadow")
	hit := shooter.shoot(revolver, target, torso)
	shooter.expect(hit, claim.Rejudged, claim.ReasonMode, 20)

	// The next shot's one datagram is lost. Its claim still arrives, and shows what was missed.
	s.Run(second)
	s.cut(shooter)
	shooter.shoot(revolver, target, torso)
	s.drop = nil
	s.Run(second)
	equal(t, "judged as victim", len(target.rulings(record.Authority)), 1)
	second := target.rulings(record.Second)
	equal(t, "second answers", len(second), 2)
	equal(t, "second outcome", second[1].Ruling.Outcome, claim.Accepted)
	equal(t, "damage taken", s.agree(shooter, target)["target"].Taken, 20)
	equal(t, "repeats", target.Stats().Repeats, 0)
}

func TestDuplicatedPacketsApplyOnce(t *testing.T) {
	for _, mode := range []string{"shooter", "victim", "shadow", "lead"} {
		s, shooter, target := duel(t, link(100*time.Millisecond, 15*time.Millisecond, 0), "mode="+mode)
		s.Fault = func(_, _ *sim.Member, _ []byte) int { return 3 }
		hit := shooter.shoot(revolver, target, torso)
		s.Run(3 * second)
		equal(t, mode+" verdict", shooter.verdict(hit).Damage, 20)
		equal(t, mode+" damage", s.agree(shooter, target)["target"].Taken, 20)
	}
}

func TestLostDamageRecordIsRepaired(t *testing.T) {
	s, shooter, target := duel(t, steady, "mode=victim")
	s.drop = func(from, _ *sim.Member) bool { return from == target.Member }
	first := shooter.shoot(rifle, target, torso)
	s.Run(100 * ms)
	s.drop = nil
	next := shooter.shoot(rifle, target, torso)
	s.Run(200 * ms)
	equal(t, "verdicts heard before the repair", len(shooter.verdicts()), 1)
	shooter.verdict(next)
	shooter.verdict(first)
	equal(t, "damage", s.agree(shooter, target)["target"].Taken, 28)
	health := shooter.eventsOf(peer.EventHealth)
	equal(t, "the last health shown", health[len(health)-1].Entry.Vitals, target.status().Vitals)
}

func TestSameSeedSameRun(t *testing.T) {
	run := func() []record.Record {
		s, shooter, target := duel(t, link(100*time.Millisecond, 15*time.Millisecond, 0.2))
		s.join("witness")
		target.move = zigzag(700, 0.3)
		shooter.fireAtWill(target.id)
		s.Run(10 * second)
		return target.records
	}
	first := run()
	if len(first) < 50 {
		t.Fatalf("the log has only %d records", len(first))
	}
	if !reflect.DeepEqual(first, run()) {
		t.Error("one seed gave two logs")
	}
}
