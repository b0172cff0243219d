package audit

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/verify/record"
)

var (
	honestMatches = flag.Uint64("matches", 6, "how many honest matches to play")
	cheatSeeds    = flag.Uint64("seeds", 1, "how many seeds to try for each cheat and link, and for each trace")
	firstSeed     = flag.Uint64("first", 1, "the first seed")
)

const worstJitter = 45 * time.Millisecond

var flagOf = map[cheat.Kind]claim.Flag{
	cheat.Phantom: claim.FlagForgedClaims, cheat.Inflate: claim.FlagForgedClaims,
	cheat.RapidFire: claim.FlagForgedShots, cheat.FarOrigin: claim.FlagForgedShots, cheat.Nudge: claim.FlagMovedTargets,
	cheat.Backtrack: claim.FlagBacktrack, cheat.Replay: claim.FlagReplay, cheat.LagSwitch: FlagLagSwitch,
	cheat.Speed: claim.FlagSpeed, cheat.Deny: claim.FlagFalseVerdicts, cheat.Silent: claim.FlagUnanswered,
	cheat.Aimbot: FlagInhumanAim, cheat.Wallshot: claim.FlagForgedClaims, cheat.Blink: claim.FlagTeleport,
	cheat.Noclip: claim.FlagNoclip, cheat.Backstab: claim.FlagForgedClaims, cheat.Overpower: claim.FlagForgedShots,
	cheat.Fold: claim.FlagFolded,
}

func TestEveryCheatIsFlagged(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, kind := range cheat.Kinds() {
		for name, link := range map[string]impair.Profile{"clean": {}, "rough": rough} {
			for seed := *firstSeed; seed < *firstSeed+*cheatSeeds; seed++ {
				t.Run(fmt.Sprintf("%s/%s/%d", kind, name, seed), func(t *testing.T) {
					t.Parallel()
					report := hear(t, match(seed, kind, link), nil)
					if kind == cheat.Through { // bots keep moving, so none is surely in the way
						wantFlagged(t, report)
						return
					}
					wantFlag(t, report, flagOf[kind])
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

// honestMatch draws a match from its seed. Every third has the worst jitter, and half of the rest have other rules.
// Up to four of its bots have the frames of a real machine.
func honestMatch(t *testing.T, seed uint64) simulate.Match {
	random := rand.New(rand.NewPCG(seed, 0))
	m := match(seed, "", impair.Profile{
		Delay:  time.Duration(random.Int64N(161)) * time.Millisecond,
		Jitter: time.Duration(random.Int64N(46)) * time.Millisecond,
		Loss:   float64(random.IntN(21)) / 100,
	})
	m.Referee, m.Rules = random.IntN(4) == 0, rules.Default()
	settings := []string{
		"mode=lead", "mode=victim", "mode=shadow", "mode=server", "exact_view=false", "past_cap=exposed",
	}
	if seed%3 == 0 {
		m.Link.Jitter = worstJitter
	} else if i := random.IntN(2 * len(settings)); i < len(settings) {
		m.Rules = with(t, settings[i])
		m.Referee = m.Referee || m.Rules.Mode == rules.Server
	}
	for range random.IntN(5) {
		m.Paces = append(m.Paces, pace.Any(random))
	}
	return m
}

// fates counts authorities' verdicts on claims inside the cap, by reason.
type fates struct {
	sync.Mutex
	counts map[claim.Reason]uint64
}

func (f *fates) add(r *record.Record) {
	v := &r.Ruling
	if r.Type == record.TypeRuling && r.As == record.Authority && v.Claim != 0 &&
		(v.Age <= v.Figures.RewindCap || v.Figures.RewindCap == 0) {
		f.Lock()
		defer f.Unlock()
		f.counts[v.Reason]++
	}
}

func (f *fates) String() string {
	accepted, wrongLife := f.counts[""], f.counts[claim.ReasonWrongLife]
	others, failed := map[claim.Reason]uint64{}, uint64(0)
	for reason, n := range f.counts {
		if reason != "" && reason != claim.ReasonWrongLife {
			others[reason], failed = n, failed+n
		}
	}
	all := accepted + wrongLife + failed
	share := func(n uint64) float64 { return 100 * float64(n) / float64(max(all, 1)) }
	return fmt.Sprintf("of %d claims inside the cap, %d (%.3f%%) were rejudged or refused [%s], "+
		"and %d more (%.2f%%) for wrong_life", all, failed, share(failed), listed(others, nil), wrongLife, share(wrongLife))
}

func wantInnocent(t *testing.T, m simulate.Match, r *Report) {
	t.Helper()
	if wantFlagged(t, r); t.Failed() || len(r.Notes())+len(r.Warnings) > 0 {
		t.Logf("%v each way, %v jitter, %g loss, referee %t: %q %q",
			m.Link.Delay, m.Link.Jitter, m.Link.Loss, m.Referee, r.Notes(), r.Warnings)
	}
}

func TestNoHonestPlayerIsFlagged(t *testing.T) {
	worst := fates{counts: map[claim.Reason]uint64{}}
	t.Cleanup(func() { t.Logf("At %v of jitter, %v.", worstJitter, &worst) })
	matches := *honestMatches
	if testenv.Race() {
		matches = 1
	}
	for seed := *firstSeed; seed < *firstSeed+matches; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m, also := honestMatch(t, seed), worst.add
			if m.Link.Jitter != worstJitter {
				also = nil
			}
			if testenv.Race() {
				m.Duration = 10 * clock.Second
			}
			wantInnocent(t, m, hear(t, m, also))
		})
	}
}

func TestNoHonestPlayerIsFlaggedOnTraces(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, path := range testenv.Traces(t) {
		trace, err := impair.LoadTrace(path)
		if err != nil {
			t.Fatal(err)
		}
		for seed := *firstSeed; seed < *firstSeed+*cheatSeeds; seed++ {
			t.Run(fmt.Sprintf("%s/%d", filepath.Base(path), seed), func(t *testing.T) {
				t.Parallel()
				m := match(seed, "", impair.Profile{Trace: trace})
				m.Duration = 100 * clock.Second // the whole of the two that stall
				wantInnocent(t, m, hear(t, m, nil))
			})
		}
	}
}
