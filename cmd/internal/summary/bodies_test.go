package summary

import (
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

const torso = 1

func scene(t *testing.T, settings ...string) *script.Scene {
	t.Helper()
	return script.NewScene(t, []string{"a", "b", "c", "d"}, append(settings, "health=100000", "bodies.grunt.health=60",
		"bodies.grunt.armour=0", "bodies.grunt.pose_rate=20", "bodies.pet.owner=any")...)
}

func TestEnemiesAreCountedThroughTheirHostsCrash(t *testing.T) {
	for mode, count := range map[string]int{"shooter": 100, "victim": 20, "shadow": 20, "lead": 20} {
		t.Run(mode, func(t *testing.T) {
			room := scene(t, "mode="+mode)
			stop := room.Horde(count)
			room.Run(4 * clock.Second)
			room.Players[0].Crash()
			room.Run(14 * clock.Second)
			stop()
			logs := roomLogs(room.Finish())
			s := logs.summary(t)
			keepsGuarantees(t, s)
			hits := logs.count(func(r *record.Record) bool { return r.Type == record.TypeHit })
			grunts := s.Bodies[0]
			if s.SeenHits != hits || grunts.Added != count || grunts.Deaths == 0 || grunts.DamageDealt == 0 {
				t.Errorf("the logs have %d hits:\n%s", hits, s.Text())
			}
			if mode == "shooter" && (s.Mismatched+s.UnseenHits > 0 || s.Matched < hits/2) {
				t.Error(s.Text())
			}
			if s.Tick.SlowestPct < 99 || s.Tick.LatePct > 0 {
				t.Errorf("the enemies' poses were taken for their owner's: %+v", s.Tick)
			}
			slices.Reverse(logs[:])
			if again := logs.summary(t); again.Matched != s.Matched || again.Moot != s.Moot || !again.LedgersAgree {
				t.Errorf("in the other order:\n%s", again.Text())
			}
		})
	}
}

func TestEnemiesUnderARefereeAndAcrossAPartition(t *testing.T) {
	for name, trouble := range map[string]func(*script.Scene){
		"referee": func(room *script.Scene) {
			room.Referee("judge")
			room.Players[0].Crash()
			room.Run(14 * clock.Second)
		},
		"partition": func(room *script.Scene) {
			host := room.Players[0].Member
			for _, loss := range []float64{1, 0} {
				for _, p := range room.Players[1:] {
					room.Line(host, p.Member).Set(lossy(loss))
					room.Line(p.Member, host).Set(lossy(loss))
				}
				room.Run(14 * clock.Second)
			}
			slices.Reverse(room.Players[:2]) // the second is the host now
		},
	} {
		t.Run(name, func(t *testing.T) {
			room := scene(t)
			stop := room.Horde(20)
			room.Run(3 * clock.Second)
			trouble(room)
			stop()
			logs := room.Finish()
			s := roomLogs(logs).summary(t, logs[4:]...)
			if keepsGuarantees(t, s); s.Matched <= s.SeenHits*3/4 || s.Mismatched > 0 {
				t.Error(s.Text())
			}
		})
	}
}

func TestHitsOnBodiesThatGo(t *testing.T) {
	for _, mode := range []string{"shooter", "victim"} {
		room := scene(t, "mode="+mode)
		host, guest, shooter := room.Players[0], room.Players[1], room.Players[2]
		grunt, pet := host.Add("grunt", geom.Vec{Z: 900}), guest.Add("pet", geom.Vec{Z: -900})
		room.Run(clock.Second)
		shooter.Shoot(grunt.ID, torso)
		room.Must(host.RemoveBody(grunt.ID))
		room.Run(clock.Second)
		guest.Crash()
		shooter.Shoot(pet.ID, torso)
		room.Run(12 * clock.Second)
		s := roomLogs(room.Finish()).summary(t)
		keepsGuarantees(t, s)
		// Only a claim is answered by the host in its keeper's place.
		if matched := map[string]int{"shooter": 1}[mode]; s.SeenHits != 2 || s.Matched != matched || s.Moot != 2-matched {
			t.Errorf("%s: %s", mode, s.Text())
		}
	}
}

func TestABodyThatTheHostNeverHeardOfCountsForNothing(t *testing.T) {
	room := scene(t)
	guest := room.Players[1]
	for _, other := range room.Players {
		if other != guest {
			room.Line(guest.Member, other.Member).Set(impair.Profile{Loss: 1})
		}
	}
	pet := guest.Add("pet", geom.Vec{Z: -900})
	room.Run(clock.Second)
	guest.Shoot(pet.ID, torso)
	room.Run(clock.Second)
	guest.Crash()
	room.Run(12 * clock.Second)
	s := roomLogs(room.Finish()).summary(t)
	if keepsGuarantees(t, s); s.SeenHits != 1 || s.Moot != 1 {
		t.Error(s.Text())
	}
}

func TestABodysLineIsPartOfTheLedger(t *testing.T) {
	room := scene(t)
	grunt := room.Players[0].Add("grunt", geom.Vec{Z: 900})
	room.Run(clock.Second)
	room.Players[1].Shoot(grunt.ID, torso)
	room.Run(clock.Second)
	logs := roomLogs(room.Finish())
	keepsGuarantees(t, logs.summary(t))
	for want, spoil := range map[string]func(claim.BodyScore) []claim.BodyScore{
		`gives "grunt 1 (a's)" {`:    func(s claim.BodyScore) []claim.BodyScore { s.Taken++; return []claim.BodyScore{s} },
		`gives "grunt 1 (a's)" life`: func(s claim.BodyScore) []claim.BodyScore { s.Health++; return []claim.BodyScore{s} },
		`lacks "grunt 1 (a's)"`:      func(claim.BodyScore) []claim.BodyScore { return nil },
	} {
		s := logs.doctored(func(writer int, r record.Record) []record.Record {
			if writer == 2 && r.Settled {
				r.Bodies = spoil(r.Bodies[0])
			}
			return []record.Record{r}
		}).summary(t)
		if s.LedgersAgree || !strings.Contains(strings.Join(s.Broken, "\n"), want) {
			t.Errorf("broken: %q, want %s", s.Broken, want)
		}
	}
}
