package cheat_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

var (
	defaults = rules.Default()
	matches  = flag.Int("matches", 2, "check each cheat over `N` matches of a minute")
)

// One and a half round trips, view_delay, the slack and twice the jitter; and a claim may itself be that much late.
var refereeBound = 150*clock.Millisecond + defaults.ViewDelay + defaults.BacktrackSlack + 2*2*15*clock.Millisecond

var anyTeleport = []string{"movement.teleport=true", "movement.teleport_range=0", "movement.teleport_interval=0"}

var cases = []struct {
	setup
	flag claim.Flag // empty: none may be raised
	// bound says which forged claims may gain damage. Without one, none may.
	bound func(f *forged) bool
}{
	{setup{kind: cheat.Phantom}, claim.FlagForgedClaims, nil},
	{setup{kind: cheat.Inflate}, claim.FlagForgedClaims, insidePartSlack},
	{setup{kind: cheat.RapidFire}, claim.FlagForgedShots, insideFireRate},
	{setup{kind: cheat.FarOrigin}, claim.FlagForgedShots, nil},
	{setup{kind: cheat.Wallshot}, claim.FlagForgedClaims, insidePartSlack},
	{setup{kind: cheat.Nudge}, claim.FlagMovedTargets, nil},
	{setup{name: "loose-nudge", kind: cheat.Nudge, settings: []string{"exact_view=false"}}, "", insideTolerance},
	// Its best pose is seldom past the slack. The audit flags it.
	{setup{kind: cheat.Backtrack}, "", insideBacktrackSlack},
	{
		setup{name: "short-backtrack", kind: cheat.Backtrack, options: cheat.Options{Reach: defaults.BacktrackSlack}},
		"", insideBacktrackSlack,
	},
	{
		setup{name: "slow-backtrack", kind: cheat.Backtrack, options: cheat.Options{Frame: feignedFrame}},
		"", insideCap,
	},
	{setup{name: "capped-backtrack", kind: cheat.Backtrack, settings: []string{"past_cap=rejudge"}}, "", insideBacktrackSlack},
	{setup{kind: cheat.Replay}, claim.FlagReplay, nil},
	{setup{kind: cheat.LagSwitch}, "", insideMaxRewind},
	{setup{kind: cheat.Speed}, claim.FlagSpeed, inABurst},
	{setup{kind: cheat.Blink}, claim.FlagTeleport, nil},
	{setup{name: "allowed-blink", kind: cheat.Blink, settings: anyTeleport}, "", nil},
	{setup{name: "unannounced-blink", kind: cheat.Blink, options: cheat.Options{Unannounced: true}}, claim.FlagTeleport, nil},
	{setup{kind: cheat.Noclip}, claim.FlagNoclip, nearAnEdge},
	{setup{kind: cheat.Backstab}, claim.FlagForgedClaims, atArmsLength},
	{setup{kind: cheat.Overpower}, claim.FlagForgedShots, nil},
	{setup{kind: cheat.Deny}, claim.FlagUndead, nil},
	// No witness can check this reason in any one verdict, but the rate costs the liar its book.
	{setup{name: "sly-deny", kind: cheat.Deny, options: cheat.Options{Excuse: claim.ReasonFuture}}, claim.FlagUndead, nil},
	{setup{kind: cheat.Silent}, claim.FlagUndead, nil},
	{setup{kind: cheat.Aimbot}, "", nil},
	{setup{kind: cheat.Fold}, claim.FlagFolded, nil},
	// Bots keep moving, so its claims are seldom refused.
	{setup{kind: cheat.Through}, claim.FlagThrough, pastAMovingBody},
}

func insidePartSlack(f *forged) bool { return f.By <= defaults.Stances[0].Parts[0].Slack }
func insideTolerance(f *forged) bool { return f.By <= defaults.Tolerance }
func insideMaxRewind(f *forged) bool { return f.Age <= defaults.MaxRewind }

// An added shot can take the place of one that was refused. It may be 20 ms early, as any may.
func insideFireRate(f *forged) bool { return f.sinceLast >= f.weapon.Interval-20*clock.Millisecond }

// The limit is the slack and twice the jitter. The receiver's estimate is itself good to about a pose, and a lost
// pose of the shooter's looks like a slow frame.
func insideBacktrackSlack(f *forged) bool {
	return f.By <= (defaults.BacktrackSlack + 2*15*clock.Millisecond + 2*defaults.PoseInterval()).Millis()
}

// A body must also stay in the way until the claim arrives, which the cheat cannot know. No bot does so for a second.
func pastAMovingBody(f *forged) bool { return f.By <= (2 * defaults.MaxRewind).Millis() }

const feignedFrame = 90 * clock.Millisecond

// Feigned frames widen the slack, but only up to the cap. Past it, a lost pose takes a frame's acknowledgements with it,
// and looks like a poor link.
func insideCap(f *forged) bool {
	steady := *f
	steady.By -= feignedFrame.Millis()
	return f.Age <= defaults.RewindCap || insideBacktrackSlack(&steady)
}

// clearlyTooFast is in metres ahead. Receivers allow 1.8, and do not see the steps of the poses that they lack.
const clearlyTooFast = 3.0

func inABurst(f *forged) bool { return f.By < clearlyTooFast }

// So near an edge, the way round may be short enough for an honest body that has lost a pose.
func nearAnEdge(f *forged) bool { return f.By < 1 }

// A body so near may have been in front of the blade a frame earlier.
func atArmsLength(f *forged) bool { return f.By <= 1.4 }

func TestCheats(t *testing.T) {
	var setups []setup
	for _, c := range cases {
		setups = append(setups, c.setup)
	}
	each(t, setups, func(t *testing.T, i int, referee bool) {
		c := cases[i]
		seeds, duration := *matches, 60*clock.Second
		if c.kind == cheat.Blink { // it needs an enemy behind a wall, about ten times a minute
			duration = 90 * clock.Second
		}
		if c.kind == cheat.Through { // it must have shot through two members, twice each
			duration = 120 * clock.Second
		}
		if testenv.Race() && (c.name != "" || (referee && c.kind != cheat.Deny)) {
			t.Skip("it runs no other code of the cheat's")
		} else if testenv.Race() {
			seeds, duration = 1, 4*clock.Second
		}
		r := c.play(t, referee, seeds, duration)
		t.Log(r)
		for _, wrong := range r.wrongs {
			t.Error(wrong)
		}
		for _, f := range r.forged {
			// A rejudged claim's cited time is not used. A referee does not know what the shooter drew, and has only the
			// cap or, where claims past it count, the longest that the links explain.
			most := refereeBound
			if slices.Contains(c.settings, "past_cap=rejudge") {
				most = defaults.RewindCap
			}
			if c.kind == cheat.Backtrack && (f.Outcome == claim.Rejudged || (referee && f.Age <= most)) {
				continue
			}
			if f.gain() > 0 && (c.bound == nil || !c.bound(&f)) {
				t.Errorf("seed %d: claim %d, forged by %.3g and %v old, was %s %s and gained %v",
					f.seed, f.Verdict.Claim, f.By, f.Age, f.Outcome, f.Reason, f.gain())
			}
		}
		if testenv.Race() { // too short for a rate
			return
		}
		landed := slices.DeleteFunc(slices.Clone(r.forged), func(f forged) bool { return f.gain() <= 0 })
		if c.kind == cheat.Noclip && 20*len(landed) > len(r.forged) {
			t.Errorf("%d of %d claims landed", len(landed), len(r.forged))
		}
		want, lies := c.flag, c.kind == cheat.Deny || c.kind == cheat.Silent
		if c.kind == cheat.Backtrack {
			delete(r.flags, claim.FlagBacktrack)
			delete(r.flags, claim.FlagThrough) // it claims its target whoever is in the way
		}
		switch {
		case want != "" && r.flags[want] < seeds, want == "" && len(r.flags) > 0:
			t.Errorf("flags in %d matches: %v; want %q", seeds, r.flags, want)
		}
		switch {
		case lies && r.deaths < 3*seeds: // an honest bot dies about six times in a minute
			t.Errorf("it took %v and died %d times", r.taken, r.deaths)
		case !lies && c.kind != cheat.Aimbot && c.kind != cheat.Fold && len(r.forged) < 10*seeds:
			t.Errorf("it forged only %d claims", len(r.forged))
		}
	})
}

func TestEveryKindIsParsedAndMeasured(t *testing.T) {
	_, unknown := cheat.Parse("levitate")
	var measured []cheat.Kind
	for _, c := range cases {
		measured = append(measured, c.kind)
	}
	for _, kind := range cheat.Kinds() {
		if got, err := cheat.Parse(string(kind)); got != kind || err != nil {
			t.Errorf("Parse(%q) = %q, %v", kind, got, err)
		}
		if unknown == nil || !strings.Contains(unknown.Error(), string(kind)) || !slices.Contains(measured, kind) {
			t.Errorf("%s is not measured, or not listed in: %v", kind, unknown)
		}
	}
}
