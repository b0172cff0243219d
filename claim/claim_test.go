package claim

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const ms = clock.Millisecond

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
