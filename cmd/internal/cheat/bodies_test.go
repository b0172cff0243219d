package cheat_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The cheat is the host, so it also drives the door and the enemies, which stay honest.
func TestCheatsAmongLimbsEnemiesAndADoor(t *testing.T) {
	testenv.SkipUnderRace(t)
	for kind, want := range map[cheat.Kind]claim.Flag{
		cheat.Inflate: claim.FlagForgedClaims, cheat.Wallshot: claim.FlagForgedClaims,
		cheat.RapidFire: claim.FlagForgedShots, cheat.Replay: claim.FlagReplay,
		cheat.Deny: claim.FlagUndead, cheat.Speed: claim.FlagSpeed, cheat.Aimbot: "",
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			m := simulate.Match{
				Seed: 1, Duration: 60 * clock.Second, Link: impair.Profile{Delay: (50 * clock.Millisecond).Duration()},
				Level: level.Arena(), Rules: bot.Lively(true), Enemies: 2, Cheat: kind,
			}
			flags, byEnemies := map[claim.Flag]bool{}, 0
			var host claim.MemberID
			err := m.Play(func(member int, r *record.Record) {
				switch v := &r.Entry.Verdict; {
				case member != 1:
				case r.Type == record.TypeTerms:
					host = r.Terms.Host().ID
				case r.Type == record.TypeFlag && r.Member != host:
					t.Errorf("an honest member was flagged: %+v", r.Grounds)
				case r.Type == record.TypeFlag:
					flags[r.Grounds[0].Flag] = true
				case r.Type == record.TypeEntry && v.Shooter.Body() >= claim.FirstAdded && v.Damage > 0:
					byEnemies++
				}
			})
			if right := flags[want] || (want == "" && len(flags) == 0); err != nil || !right || byEnemies == 0 {
				t.Errorf("error %v, flags %v and %d hits by enemies; want the flag %q", err, flags, byEnemies, want)
			}
		})
	}
}
