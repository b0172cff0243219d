package claim

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const ms = clock.Millisecond

func standing(member MemberID, x, z float64) Drawn {
	body := Body{Position: geom.Vec{X: x, Z: z}, Orientation: geom.Yaw(0)}
	return Drawn{Member: member, Pose: Pose{Alive: true, Body: body}}
}

func level(r *rules.Rules, weapon string, height float64) *Attack {
	return &Attack{Rules: r, Weapon: r.Weapon(weapon), Origin: geom.Vec{Y: height}, Pellets: []geom.Vec{{Z: -1}}}
}

func TestJudgeTakesTheNearestPartOfTheNearestLivingBody(t *testing.T) {
	r := rules.Default()
	dead := standing(1, 0, -100)
	dead.Alive = false
	view := View{standing(2, 0, -900), dead, standing(3, 0, -500), standing(4, 100, -200)}
	for height, want := range map[float64]string{199: "head", 185: "head", 172: "torso", 130: "torso", 60: "legs", 1: "legs"} {
		hits := level(r, "revolver", height).Judge(nil, view)
		if len(hits) != 1 || hits[0].Target != 3 {
			t.Fatalf("at height %v: %+v", height, hits)
		}
		if part, _ := hits[0].Parts.Part(0); r.Stances[0].Parts[part].Name != want {
			t.Errorf("at height %v the part is %d, want %s", height, part, want)
		}
	}
	for _, view := range []View{{standing(2, 31, -500)}, {standing(2, 0, 500)}, {standing(2, 0, -8031)}} {
		if hits := level(r, "revolver", 130).Judge(nil, view); len(hits) > 0 {
			t.Errorf("hit a body at %v", view[0].Position)
		}
	}
}

func TestWhateverIsJudgedFits(t *testing.T) {
	r := rules.Default()
	rapid.Check(t, func(t *rapid.T) {
		d := standing(2, rapid.Float64Range(-80, 80).Draw(t, "x"), rapid.Float64Range(-900, 20).Draw(t, "z"))
		d.Stance = rapid.Uint8Range(0, 1).Draw(t, "stance")
		d.Orientation = geom.Turn(geom.Vec{Z: 1}, rapid.Float64Range(-1, 1).Draw(t, "lean"))
		a := level(r, "shotgun", 130)
		shot := Shot{Number: rapid.Uint64().Draw(t, "shot"), Direction: geom.Vec{Z: -1}}
		a.Pellets = AppendPellets(nil, RoomID{}, &shot, a.Weapon)
		if parts := a.Test(&d.Body); !a.Fits(&d.Body, &parts) {
			t.Fatalf("%v does not fit", parts)
		}
	})
}

func TestPartBehindAnotherDoesNotFit(t *testing.T) {
	body := standing(2, 0, -500).Body
	body.Orientation = geom.Turn(geom.Vec{X: 1}, -math.Pi/2) // lying with its feet to the shooter
	for part, want := range []bool{false, false, true} {
		var parts Parts
		parts.Set(0, part)
		if got := level(rules.Default(), "revolver", 0).Fits(&body, &parts); got != want {
			t.Errorf("part %d fits: %v", part, got)
		}
	}
}

func TestDamage(t *testing.T) {
	r, err := rules.Default().With("stances.crouch.parts.legs.pierce=1", "stances.crouch.parts.legs.multiplier.hitscan=0.5")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		weapon      string
		stance      uint8
		part        int
		before, due Vitals
	}{
		{"rifle", 0, 1, Vitals{100, 100}, Vitals{94.4, 91.6}},
		{"rifle", 0, 0, Vitals{100, 100}, Vitals{88.8, 97.2}},
		{"rifle", 0, 1, Vitals{100, 2}, Vitals{88, 0}}, // what armour cannot absorb goes to health
		{"rifle", 0, 1, Vitals{3, 100}, Vitals{0, 91.6}},
		{"rifle", 1, 2, Vitals{100, 100}, Vitals{93, 100}},
	} {
		var parts Parts
		parts.Set(0, c.part)
		if got := c.before.After(level(r, c.weapon, 0).Damage(c.stance, &parts)); got != c.due {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// The numbers are the test vector of docs/protocol.md.
func TestSpreadIsPinned(t *testing.T) {
	s := newSpread(RoomID{1, 2, 3, 4, 5, 6, 7, 8}, 9, 10)
	var got [][2]float64
	for range 3 {
		x, y := s.inDisc()
		got = append(got, [2]float64{x * 32768, y * 32768})
	}
	if want := [][2]float64{{23786, 17707}, {-21554, -12497}, {5022, 5474}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPelletsFillTheConeEvenly(t *testing.T) {
	w := rules.Default().Weapon("shotgun")
	for _, aim := range []geom.Vec{{Z: -1}, {Y: 1}, geom.Direction(2, -0.4)} {
		inner, total := 0, 0
		for n := range uint64(2000) {
			for _, p := range AppendPellets(nil, RoomID{7}, &Shot{Number: n, Direction: aim}, w) {
				share := math.Tan(math.Acos(p.Dot(aim))) / math.Tan(w.Cone)
				if total++; share > 1+1e-6 {
					t.Fatalf("a pellet is at %v of the cone", share)
				} else if share < 0.5 {
					inner++
				}
			}
		}
		if share := float64(inner) / float64(total); total != 24000 || math.Abs(share-0.25) > 0.01 {
			t.Errorf("%v of %d pellets are within half the radius, want a quarter", share, total)
		}
	}
}

func running(number uint64) *Pose {
	body := Body{Position: geom.Vec{X: float64(number) * 10}, Orientation: geom.Yaw(0)}
	return &Pose{Number: number, Time: clock.Micros(number) * 10 * ms, Body: body, Velocity: geom.Vec{X: 1000}}
}

func TestHistoryDraws(t *testing.T) {
	var h History
	jumped := running(9)
	jumped.Breaks, jumped.Position.X = 1, 5000
	for _, p := range []*Pose{running(1), running(4), jumped, running(2)} { // the last is late
		if !h.Add(p) {
			t.Fatalf("pose %d was turned away", p.Number)
		}
	}
	for _, c := range []struct {
		at, time clock.Micros
		x        float64
		from, to uint64
	}{
		{15 * ms, 15 * ms, 15, 1, 2},
		{30 * ms, 30 * ms, 30, 2, 4},     // across a lost pose
		{45 * ms, 45 * ms, 45, 4, 4},     // carried on towards a break
		{89 * ms, 50 * ms, 50, 4, 4},     // frozen before it
		{900 * ms, 100 * ms, 5010, 9, 9}, // frozen when poses run out
	} {
		d, ok := h.Draw(c.at, 10*ms)
		if !ok || d.Time != c.time || d.Position.X != c.x || d.From != c.from || d.To != c.to {
			t.Errorf("%+v: got %+v", c, d)
		}
	}
	if _, ok := h.Draw(9*ms, 10*ms); ok {
		t.Error("drew before the first pose")
	}
}

func TestHistoryTurnsAwayWhatWouldDisorderIt(t *testing.T) {
	var h History
	const base = 1<<32 - 2
	h.Add(running(base))
	h.Add(running(base + 4))
	early, late := running(base+2), running(base+2)
	early.Time, late.Time = running(base).Time, running(base+5).Time
	for _, p := range []*Pose{running(0), running(base), early, late, running(base + 4 - HistorySize)} {
		if h.Add(p) {
			t.Errorf("took pose %d at %v", p.Number, p.Time)
		}
	}
	if !h.Add(running(base+4+HistorySize)) || h.Numbered(base) != nil {
		t.Error("a pose that has left the history is still there")
	}
}

func TestLagIgnoresABurstAndFollowsAChange(t *testing.T) {
	var lag Lag
	feed := func(from, to int, arrival func(sent clock.Micros) clock.Micros) clock.Micros {
		for i := from; i < to; i++ {
			sent := clock.Micros(i) * 16 * ms
			lag.Add(arrival(sent), sent)
		}
		mean, _ := lag.Mean()
		return mean
	}
	feed(0, 100, func(sent clock.Micros) clock.Micros { return sent + 50*ms })
	if mean := feed(100, 200, func(clock.Micros) clock.Micros { return 200*16*ms + 50*ms }); mean > 60*ms {
		t.Errorf("a stall of 1.6 s moved the mean to %v", mean)
	}
	if mean := feed(200, 500, func(sent clock.Micros) clock.Micros { return sent + 250*ms }); mean < 248*ms {
		t.Errorf("five seconds after a change the mean is %v", mean)
	}
}

func TestClaimInJSON(t *testing.T) {
	const text = `{"number":1,"shot":2,"target":3,"life":4,"time_us":5,"from":6,"to":7,` +
		`"position":[1,2.5,3],"orientation":[0,0,0,1],"stance":1,"parts":[-1,0,254]}`
	var c Claim
	if err := json.Unmarshal([]byte(text), &c); err != nil || c.Parts != (Parts{0, 1, 255}) {
		t.Fatal(c, err)
	}
	if got, err := json.Marshal(c); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}
