package lab

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const ms = clock.Millisecond

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A viewer draws the bodies beside the lists of parts, so each list must be what its body gives.
func TestTheBodiesExplainTheJudgements(t *testing.T) {
	r := must(Rules())
	hits := func(s *Shot, body *claim.Body) []int {
		attack := claim.Attack{Rules: r, Weapon: r.Weapon("shotgun"), Origin: s.Origin, Pellets: s.Pellets}
		found, parts := attack.Retest(&claim.Claim{}, body), make([]int, len(s.Pellets))
		listParts(parts, &found.Parts)
		return parts
	}
	for _, mode := range Modes() {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			timed := 0
			for _, s := range must(Shots(Setup{Mode: mode, Ping: 200 * ms, Jitter: 15 * ms, Movement: Wallrun}, 40)) {
				damage := 6 * float64(CountHits(s.Seen))
				if !reflect.DeepEqual(s.Seen, hits(&s, &s.Drawn.Body)) || s.DamageShown != damage {
					t.Errorf("shot %d: saw %v for %v", s.Number, s.Seen, s.DamageShown)
				}
				if s.Timed && !reflect.DeepEqual(s.Applied, hits(&s, &s.Judged.Body)) {
					t.Errorf("shot %d: applied %v", s.Number, s.Applied)
				}
				first, last := s.Track[0].Time, s.Track[len(s.Track)-1].Time
				if s.Lost || s.Drawn.Time >= 0 || s.Present.Time <= 0 || first > -600*ms || last < 400*ms {
					t.Errorf("shot %d: drawn at %v, arrived at %v, tracked from %v to %v, lost %v",
						s.Number, s.Drawn.Time, s.Present.Time, first, last, s.Lost)
				}
				if s.Timed {
					timed++
				}
			}
			if timed < 30 {
				t.Errorf("only %d shots were timed", timed)
			}
		})
	}
}

func TestTheStudysViewAndAims(t *testing.T) {
	t.Parallel()
	for _, s := range must(Shots(Setup{Mode: rules.Victim, Ping: 100 * ms, Movement: Strafe,
		Rules: must(Rules("weapons.shotgun.cone=0"))}, 6)) {
		if s.Drawn.Time != -50*ms || s.Present.Time != 50*ms || s.TimeError != 0 || s.Mismatch {
			t.Errorf("shot %d: drawn at %v, judged at %v, arrived at %v",
				s.Number, s.Drawn.Time, s.Judged.Time, s.Present.Time)
		}
		aside := s.Drawn.Place(geom.Vec{Y: 90}).Sub(s.Origin).Cross(s.Pellets[0]).Len()
		if want := float64(25 * (1 - s.Number%2)); math.Abs(aside-want) > 0.1 {
			t.Errorf("shot %d passes %.2f from the centre, want %v", s.Number, aside, want)
		}
	}
}

func TestAskingForMoreShotsChangesNone(t *testing.T) {
	t.Parallel()
	setup := Setup{Mode: rules.Shooter, Ping: 250 * ms, Jitter: 40 * ms, Loss: 0.3, Movement: Zigzag, Seed: 7}
	few := must(Shots(setup, 5))
	if !reflect.DeepEqual(few, must(Shots(setup, 30))[:5]) {
		t.Error("the first shots differ")
	}
	if setup.Seed++; reflect.DeepEqual(few, must(Shots(setup, 5))) {
		t.Error("another seed gives the same shots")
	}
}

func TestMovementsAreSmoothAndLegal(t *testing.T) {
	const step = 1e-4
	for _, m := range Movements() {
		turns := 0
		for i := range 60_000 {
			at := float64(i)/1000 - 30.00037
			a, b := m.at(at), m.at(at+step)
			moved := b.Position.Sub(a.Position).Scale(1 / step)
			if moved.Len() > dashSpeed+1 || math.Abs(a.Position.X) > laneReach || a.Position.Y < 0 {
				t.Fatalf("%s at %v s: at %v, moving at %v", m, at, a.Position, moved)
			}
			if moved.Dist(a.Velocity) > 1 {
				turns++
			}
		}
		if turns > 300 {
			t.Errorf("%s: the velocity is wrong %d times", m, turns)
		}
	}
}

func TestBadSetups(t *testing.T) {
	for want, change := range map[string]func(*Setup){
		`no mode ""`:         func(s *Setup) { s.Mode = "" },
		`no movement "fly"`:  func(s *Setup) { s.Movement = "fly" },
		"ping is -1ms":       func(s *Setup) { s.Ping = -ms },
		"frame is 1µs":       func(s *Setup) { s.Frame = 1 },
		"loss is NaN":        func(s *Setup) { s.Loss = math.NaN() },
		"lab never reloads":  func(s *Setup) { s.Rules = rules.Default() },
		"needs a weapon":     func(s *Setup) { s.Rules = new(rules.Rules) },
		"ask for 1 to 1000":  func(*Setup) {},
		"use study or inter": func(s *Setup) { s.View = "x" },
	} {
		setup := Setup{Mode: rules.Victim, Movement: Still}
		change(&setup)
		if _, err := Shots(setup, maxShots+1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
