package audit

import (
	"cmp"
	"flag"
	"fmt"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer/impair"
)

var (
	cheatSeeds = flag.Uint64("seeds", 1, "how many seeds to try for each cheat and link, and for each trace")
	minutes    = flag.Int64("minutes", 0, "how long each cheat plays; 0: as long as it needs")
	firstSeed  = flag.Uint64("first", 1, "the first seed")
)

var flagOf = map[cheat.Kind]claim.Flag{
	cheat.Phantom: claim.FlagForgedClaims, cheat.Inflate: claim.FlagForgedClaims,
	cheat.RapidFire: claim.FlagForgedShots, cheat.FarOrigin: claim.FlagForgedShots, cheat.Nudge: claim.FlagMovedTargets,
	cheat.Backtrack: claim.FlagBacktrack, cheat.Replay: claim.FlagReplay, cheat.LagSwitch: FlagLagSwitch,
	cheat.Speed: claim.FlagSpeed, cheat.Deny: claim.FlagUndead, cheat.Silent: claim.FlagUndead,
	cheat.Aimbot: FlagInhumanAim, cheat.Wallshot: claim.FlagForgedClaims, cheat.Blink: claim.FlagTeleport,
	cheat.Noclip: claim.FlagNoclip, cheat.Backstab: claim.FlagForgedClaims, cheat.Overpower: claim.FlagForgedShots,
	cheat.Fold: claim.FlagFolded, cheat.Through: claim.FlagThrough,
}

// minutesFor returns how long a cheat needs to be flagged in every match. Bots seldom line up for through.
func minutesFor(kind cheat.Kind) int64 {
	if kind == cheat.Through {
		return 2
	}
	return 1
}

func TestEveryCheatIsFlagged(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, kind := range cheat.Kinds() {
		for name, link := range map[string]impair.Profile{"clean": {}, "rough": rough} {
			for seed := *firstSeed; seed < *firstSeed+*cheatSeeds; seed++ {
				t.Run(fmt.Sprintf("%s/%s/%d", kind, name, seed), func(t *testing.T) {
					t.Parallel()
					m := match(seed, kind, link)
					m.Duration *= clock.Micros(cmp.Or(*minutes, minutesFor(kind)))
					wantFlag(t, hear(t, m, nil), flagOf[kind])
				})
			}
		}
	}
}

func TestCheatsAreFlaggedUnderOtherRules(t *testing.T) {
	testenv.SkipUnderRace(t)
	for name, c := range map[string]struct {
		kind    cheat.Kind
		setting string
		referee bool
	}{
		"inexact": {cheat.Nudge, "exact_view=false", false},
		"shadow":  {cheat.Aimbot, "mode=shadow", false},
		"server":  {cheat.LagSwitch, "mode=server", true},
	} {
		for seed := *firstSeed; seed < *firstSeed+*cheatSeeds; seed++ {
			t.Run(fmt.Sprintf("%s/%d", name, seed), func(t *testing.T) {
				t.Parallel()
				m := match(seed, c.kind, rough)
				m.Rules, m.Referee = with(t, c.setting), c.referee
				wantFlag(t, hear(t, m, nil), flagOf[c.kind])
			})
		}
	}
}
