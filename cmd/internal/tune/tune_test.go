package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/verify/record"
)

func shadowMatch(settings ...string) simulate.Match {
	return simulate.Match{
		Seed: 1, Duration: 10 * clock.Second, Link: link(100, 15, 10), Rules: with(append(settings, "mode=shadow")...),
	}
}

// edited returns a copy in which edit has seen each ruling on a claim.
func (l matchLogs) edited(edit func(*record.Record)) (changed matchLogs) {
	for _, records := range l {
		records = slices.Clone(records)
		for i := range records {
			if records[i].Ruling.Claim != 0 {
				edit(&records[i])
			}
		}
		changed = append(changed, records)
	}
	return changed
}

func (r *Result) rules() *rules.Rules { return with(r.Settings...) }

func (c *Comparison) count(cause Cause) (hits int) {
	for _, d := range c.Differences {
		if d.Cause == cause {
			hits += d.Hits
		}
	}
	return hits
}

func TestOneMatch(t *testing.T) {
	logs := play(t, shadowMatch())
	r := logs.tune(t)
	first := logs[0][slices.IndexFunc(logs[0], func(r record.Record) bool { return r.Terms != nil })].Member

	t.Run("is accounted for", func(t *testing.T) {
		c := &r.Comparison
		if c.Baseline != Judged || c.Agreed == 0 || c.count(ShotLost) == 0 || r.Moot+r.Honest != r.Claims ||
			r.KeptTunedPct != 100 || r.Enough || r.PromisedPct >= 99 || !strings.Contains(r.Text(), "too small") {
			t.Error(r.Text())
		}
	})
	t.Run("from one log", func(t *testing.T) {
		if one := logs[:1].tune(t); one.Witnessed == 0 || one.PromisedPct >= r.PromisedPct {
			t.Error(one.Text())
		}
	})
	t.Run("for a share that it can show", func(t *testing.T) {
		half := must(logs.evidence().tune(Options{Keep: 0.5}))
		if !half.Enough || half.PromisedPct != 50 || half.rules().RewindCap >= r.rules().RewindCap {
			t.Error(half.Text())
		}
	})
	t.Run("with a member excluded", func(t *testing.T) {
		loose := logs.edited(func(r *record.Record) {
			if r.Ruling.Shooter == first {
				r.Ruling.Figures.Deviation = 200
			}
		})
		if loose.tune(t).rules().Tolerance < 100 || loose.tune(t, "bot1").rules().Tolerance > 30 ||
			loose.tune(t, fmt.Sprint(first)).rules().Tolerance > 30 {
			t.Error(loose.tune(t, "bot1").Text())
		}
	})
	t.Run("of a game that smooths poses", func(t *testing.T) {
		all := logs.edited(func(r *record.Record) { r.Ruling.Figures.Inexact = 3 }).tune(t)
		one := logs.edited(func(r *record.Record) { r.Ruling.Figures.Misnamed = r.Ruling.Shooter == first }).tune(t)
		if all.rules().ExactView || all.Honest != r.Honest || !one.rules().ExactView ||
			one.Unkeepable["exact_view"] == 0 {
			t.Error(all.Text(), one.Text())
		}
	})
	t.Run("with a wide tail", func(t *testing.T) {
		worst := func(most clock.Micros) *Result {
			return logs.edited(func(r *record.Record) {
				r.Ruling.Figures.Link.Jitter, r.Ruling.Figures.Backtrack = 0, 0
				if r.Ruling.Claim%16 == 1 {
					r.Ruling.Figures.Backtrack = most
				}
			}).tune(t)
		}
		now, said := rules.Default().BacktrackSlack, "backtrack_slack, from 60ms to"
		if r := worst(now - 1); r.rules().BacktrackSlack != now || strings.Contains(fmt.Sprint(r.Advice), said) {
			t.Error(r.Text())
		}
		if r := worst(now + 1); r.rules().BacktrackSlack <= now || !strings.Contains(fmt.Sprint(r.Advice), said) {
			t.Error(r.Text())
		}
	})
	t.Run("with slow claims", func(t *testing.T) {
		slow := logs.edited(func(r *record.Record) { r.Ruling.Age += 300 * clock.Millisecond }).tune(t)
		if !strings.Contains(strings.Join(slow.Advice, ""), "past_cap=exposed") || slow.KeptNowPct > 50 {
			t.Error(slow.Text())
		}
	})
}

func TestAFlaggedMemberLoosensNothing(t *testing.T) {
	testenv.SkipUnderRace(t)
	m := shadowMatch()
	m.Cheat, m.Duration = cheat.FarOrigin, 20*clock.Second
	r := play(t, m).tune(t)
	if len(r.Cheats) != 1 || r.Cheats[0].Name != "bot1" || r.rules().OriginTolerance > m.Rules.OriginTolerance {
		t.Error(r.Text())
	}
}

func TestUnitsAndOwnCapsAreRespected(t *testing.T) {
	testenv.SkipUnderRace(t)
	m := shadowMatch("units_per_metre=1", "loadout=rifle,revolver", "weapons.rifle.rewind_cap=20ms",
		"weapons.revolver.rewind_cap=450ms")
	r := must(play(t, m).evidence().tune(Options{Keep: 0.1}))
	tuned, err := m.Rules.With(r.Settings...)
	if err != nil || tuned.Tolerance != 0.12 || tuned.RewindCap > 100*clock.Millisecond ||
		r.Unkeepable["weapons.rifle.rewind_cap"] == 0 {
		t.Error(err, r.Text())
	}
}

func TestARefereeGivesBothAnswers(t *testing.T) {
	testenv.SkipUnderRace(t)
	m := shadowMatch()
	m.Referee = true
	if r := play(t, m)[4:].tune(t); r.Witnessed > 0 || r.Comparison.Agreed == 0 {
		t.Error(r.Text())
	}
}

func TestOtherModesAreNoEvidence(t *testing.T) {
	_, err := play(t, simulate.Match{Peers: 2, Duration: 2 * clock.Second}).evidence().tune(Options{Keep: 0.9})
	if err == nil || !strings.Contains(err.Error(), "mode=shadow") {
		t.Error(err)
	}
}

func TestBoundsMatchTheirTables(t *testing.T) {
	// Wilks's sample sizes for 95% of a population, with 95% confidence.
	for blocks, n := range map[int]int{1: 59, 2: 93, 3: 124, 5: 181} {
		if got := claimsNeeded(blocks, 0.05); got != n || leastLoss(n, blocks) != 0.05 {
			t.Errorf("%d blocks need %d claims, and with %d lose %g", blocks, got, n, leastLoss(n, blocks))
		}
	}
	if m := mostBlocks(1_000_000, 0.01); m < 9800 || m > 9870 || leastLoss(0, 5) != 1 {
		t.Errorf("a million claims cut %d blocks", m)
	}
}

// With independent exponential needs, the share that limits keep is known exactly.
func TestPeelingKeepsItsConfidence(t *testing.T) {
	testenv.SkipUnderRace(t)
	const trials, share = 200, 0.95
	random, broken := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		s := &sample{claims: make([]honest, 400)}
		for i := range s.claims {
			s.claims[i].answer = new(answer)
			for k := range knobs {
				s.claims[i].need[k] = random.ExpFloat64()
			}
		}
		kept := 1.0
		for _, limit := range s.peel(mostBlocks(len(s.claims), 1-share), limits{}) {
			kept *= 1 - math.Exp(-limit)
		}
		if kept < share {
			broken++
		}
	}
	if broken == 0 || broken > trials/10 {
		t.Errorf("%d of %d promises were broken", broken, trials)
	}
}
