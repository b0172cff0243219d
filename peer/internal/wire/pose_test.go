package wire

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// grains returns every grain that the rules can give.
func grains() (all []Grain) {
	for g := GrainOf(&rules.Rules{UnitsPerMetre: 0.01}); g <= GrainOf(&rules.Rules{UnitsPerMetre: 10000}); g++ {
		all = append(all, g)
	}
	return all
}

// dice makes poses, whose values are as often at their limits as ordinary.
type dice struct{ *rand.Rand }

func newDice(g Grain) dice { return dice{rand.New(rand.NewPCG(uint64(g), 1))} }

func (d dice) either() bool { return d.IntN(2) == 0 }

func (d dice) upTo(limit uint64) uint64 {
	return []uint64{0, limit, d.Uint64N(limit+1) >> d.IntN(54)}[d.IntN(3)]
}

func (d dice) float() float64 {
	share := []float64{0, 1, math.Pow(10, -15*d.Float64()), 1e-7 * d.Float64()}[d.IntN(4)]
	return math.Copysign(share*claim.MaxCoordinate, d.NormFloat64())
}

func (d dice) vec() geom.Vec { return geom.Vec{X: d.float(), Y: d.float(), Z: d.float()} }

// pose returns one as a game might give it, before it is quantised.
func (d dice) pose() claim.Pose {
	p := claim.Pose{
		Number: 1 + d.upTo(maxCount-1000), Time: clock.Micros(d.upTo(uint64(2*clock.Max))) - clock.Max, Shots: d.upTo(maxCount),
		Life: uint32(d.upTo(math.MaxUint32)), Breaks: uint32(d.upTo(math.MaxUint32)), Alive: d.either(), Held: d.either(),
		Velocity: d.vec(), Yaw: d.float(), Pitch: d.float(), On: claim.BodyID(d.upTo(math.MaxInt32)),
		Body: claim.Body{Position: d.vec(), Stance: uint8(d.upTo(math.MaxUint8))},
	}
	axis := geom.Vec{X: d.NormFloat64(), Y: d.NormFloat64(), Z: d.NormFloat64()}.Unit()
	tilt := []float64{0, 4 * turnStep, 1}[d.IntN(3)] * d.NormFloat64() // some are at the edge of upright
	p.Orientation = geom.Yaw(p.Yaw).Mul(geom.Turn(axis, tilt)).Unit()
	extra := make([]byte, d.upTo(claim.MaxExtra))
	for i := range extra {
		extra[i] = byte(d.Uint32())
	}
	_ = p.Extra.Set(extra) // it is not too long
	parts := make([]claim.Hurtbox, d.upTo(rules.MaxParts))
	for i := range parts {
		parts[i] = claim.Hurtbox{d.vec(), d.vec()}
	}
	p.Hurtboxes = claim.NewHurtboxes(parts)
	return p
}

// after returns a later pose that keeps some of a base.
func (d dice) after(base *claim.Pose) claim.Pose {
	p := d.pose()
	if d.either() {
		p = *base
		p.Position = p.Position.Scale(1 - d.Float64()/1000)
	}
	if d.either() {
		p.Time = min(base.Time+clock.Micros(d.upTo(OldestBase)), clock.Max)
	}
	p.Number = base.Number + 1 + d.upTo(127)
	return p
}

func samePose(got, want claim.Pose) bool {
	if got.Hurtboxes.Equal(want.Hurtboxes) {
		got.Hurtboxes = want.Hurtboxes
	}
	return got == want
}

func TestQuantisingMovesAPoseByHalfAStepAndOnlyOnce(t *testing.T) {
	for _, g := range grains() {
		d := newDice(g)
		for range 500 {
			given := d.pose()
			p := g.Quantise(given)
			if again := g.Quantise(p); !samePose(again, p) || !sound(&p) {
				t.Fatalf("grain %d:\n once %+v\ntwice %+v", g, p, again)
			}
			near := func(got, want, step float64) bool { return math.Abs(got-want) <= step/2+math.Abs(want)/(1<<23) }
			if !near(p.Position.X, given.Position.X, g.step()) || !near(p.Velocity.Z, given.Velocity.Z, velocityGrains*g.step()) ||
				!near(p.Pitch, given.Pitch, angleStep) {
				t.Fatalf("grain %d:\ngiven %+v\n  got %+v", g, given, p)
			}
		}
	}
}

func TestAStepIsAboutAMillimetreInAnyUnits(t *testing.T) {
	for units := 0.01; units <= 10000; units *= 1.01 {
		g := GrainOf(&rules.Rules{UnitsPerMetre: units})
		if mm := 1000 * g.step() / units; mm < 0.7 || mm > 1.42 || limbSteps*g.LimbStep() < 90*units {
			t.Fatalf("with %g units a metre, a step is %g mm", units, mm)
		}
	}
}

func TestAPoseInAMessageArrivesExactly(t *testing.T) {
	c := NewCodec()
	for _, g := range grains() {
		d := newDice(g)
		for range 100 {
			var got Message
			sent := Message{Kind: KindPose, Pose: g.Quantise(d.pose()), Grain: g}
			if err := c.Decode(c.Encode(nil, &sent), &got); err != nil || got.Grain != g || !samePose(got.Pose, sent.Pose) {
				t.Fatalf("grain %d: %v\n got %+v\nwant %+v", g, err, got.Pose, sent.Pose)
			}
		}
	}
}

// furthest returns a pose with every value at a limit. Those of opposite signs differ as much as poses can.
func furthest(sign float64) claim.Pose {
	far := sign * claim.MaxCoordinate
	corner := geom.Vec{X: far, Y: far, Z: far}
	p := claim.Pose{
		Number: 1, Time: clock.Micros(sign) * clock.Max, Velocity: corner, Yaw: far, Pitch: far,
		Body: claim.Body{Position: corner, Orientation: geom.Quat{X: sign, Y: sign, Z: sign, W: sign}.Unit()},
	}
	if sign > 0 {
		p.Number, p.Shots = maxCount, maxCount
		p.Life, p.Breaks = math.MaxUint32, math.MaxUint32
		p.Stance, p.On = math.MaxUint8, math.MaxInt32
		_ = p.Extra.Set(make([]byte, claim.MaxExtra)) // it is not too long
	}
	parts := make([]claim.Hurtbox, rules.MaxParts)
	for i := range parts {
		parts[i] = claim.Hurtbox{corner, corner.Scale(-1)}
	}
	p.Hurtboxes = claim.NewHurtboxes(parts)
	return p
}

func TestTheLargestPoseFitsABeatAndAMessage(t *testing.T) {
	for _, g := range grains() {
		base, p := g.Quantise(furthest(-1)), g.Quantise(furthest(1))
		for _, base := range []*claim.Pose{nil, &base} {
			b := sampleBeat{
				Beat:     Beat{Acks: true, Timed: true, Grain: g},
				listings: []listed{{body: math.MaxInt32, pose: &p, base: base}},
			}
			b.hold(t, b.write(t))
		}
		var got Message
		c := NewCodec()
		if err := c.Decode(c.Encode(nil, &Message{Kind: KindBreak, Pose: p, Grain: g}), &got); err != nil || !samePose(got.Pose, p) {
			t.Errorf("grain %d: got %+v, %v", g, got.Pose, err)
		}
	}
}

// grownPose returns a pose message that is a later version's, as bytes. It has the number 1, the life 3 and the pitch 1.
func grownPose(later int) []byte {
	var b bitCodec
	b.grain(grain)
	b.golomb(1, orderNumber)
	b.fixed(0b001, 3) // time, shots and state
	b.golomb(3, 0)
	b.fixed(0b10011, 5) // breaks, alive, held, stance and on
	for range b.golomb(uint64(later), 0) {
		b.fixed(0xa5, 8)
	}
	b.fixed(0, 6) // extra, velocity, position and yaw
	b.changes([]int64{1 / angleStep}, []int64{0}, orderAngle)
	b.fixed(0b10, 2) // upright, and no hurtboxes
	return append([]byte{byte(KindPose), 0, 0xc4, byte(len(b.data))}, b.data...)
}

var grownMeaning = Message{Kind: KindPose, Grain: grain, Pose: claim.Pose{
	Number: 1, Life: 3, Pitch: 1, Body: claim.Body{Orientation: geom.Yaw(0)},
}}

func TestALaterVersionsBytesInAPoseAreSkipped(t *testing.T) {
	for later := range maxLater + 2 {
		var got Message
		err := NewCodec().Decode(grownPose(later), &got)
		if read := err == nil && got.Pose == grownMeaning.Pose; read != (later <= maxLater) {
			t.Errorf("with %d bytes: got %+v, %v", later, got.Pose, err)
		}
	}
}
