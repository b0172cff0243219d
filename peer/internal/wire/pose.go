package wire

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A pose is coded by how it differs from a base: an earlier pose of the same body that the receiver has acknowledged, or else
// the zero pose. Its length does not depend on the base, so a receiver that lacks the base can still read past it.

// The orders of the codes, each about the digits of a usual difference.
const (
	orderNumber   = 2
	orderTime     = 12
	orderPosition = 3
	orderVelocity = 5
	orderAngle    = 7
	orderTurn     = 7
	orderLimb     = 4
)

// maxLater is the most bytes that a later version may add to a pose.
const maxLater = 64

// pose codes p, whose time is expected to be at. When reading, p starts as the zero pose.
func (b *bitCodec) pose(p, base *claim.Pose, at clock.Micros, g Grain) {
	var is, was lattice
	if base.Number != 0 {
		was.pack(base, g)
	}
	if !b.reading {
		is.pack(p, g)
	}
	p.Number = base.Number + b.golomb(p.Number-base.Number, orderNumber)
	time, shots := [1]int64{int64(p.Time)}, [1]int64{int64(p.Shots)}
	b.changes(time[:], []int64{int64(at)}, orderTime)
	b.changes(shots[:], []int64{int64(base.Shots)}, 0)
	p.Time, p.Shots = clock.Micros(time[0]), uint64(shots[0])
	b.require(b.blind || (p.Number <= maxCount && p.Shots <= maxCount && p.Time.Abs() <= clock.Max))
	b.state(p, base)
	b.extra(&p.Extra, &base.Extra)

	b.vector(&is.velocity, was.velocity, orderVelocity)
	b.vector(&is.position, was.carriedOn(is.velocity, p.Time-base.Time), orderPosition)
	b.changes(is.yaw[:], was.yaw[:], orderAngle)
	b.changes(is.pitch[:], was.pitch[:], orderAngle)
	is.upright = b.flag(is.upright)
	if !is.upright {
		b.changes(is.orientation[:], was.orientation[:], orderTurn)
	}
	b.limbs(&is, &was)
	if b.reading && !b.failed && !b.blind {
		is.unpack(p, g)
	}
}

// vector codes x and z apart from y, which seldom changes.
func (b *bitCodec) vector(v *[3]int64, expected [3]int64, order int) {
	level := [2]int64{v[0], v[2]}
	b.changes(level[:], []int64{expected[0], expected[2]}, order)
	b.changes(v[1:2], expected[1:2], order)
	v[0], v[2] = level[0], level[1]
}

// sound reports whether a pose that has been read is within the limits of one.
func sound(p *claim.Pose) bool {
	q := p.Orientation
	return math.Abs(q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W-1) <= unitSlack &&
		claim.InRange(p.Position.X, p.Position.Y, p.Position.Z, p.Velocity.X, p.Velocity.Y, p.Velocity.Z, p.Yaw, p.Pitch)
}

// state codes the fields that seldom change.
func (b *bitCodec) state(p, base *claim.Pose) {
	same := p.Life == base.Life && p.Breaks == base.Breaks && p.Alive == base.Alive && p.Held == base.Held &&
		p.Stance == base.Stance && p.On == base.On
	if !b.flag(!same) {
		p.Life, p.Breaks = base.Life, base.Breaks
		p.Alive, p.Held = base.Alive, base.Held
		p.Stance, p.On = base.Stance, base.On
		return
	}
	p.Life = uint32(b.bounded(uint64(p.Life), math.MaxUint32))
	p.Breaks = uint32(b.bounded(uint64(p.Breaks), math.MaxUint32))
	p.Alive = b.flag(p.Alive)
	p.Held = b.flag(p.Held)
	p.Stance = uint8(b.bounded(uint64(p.Stance), math.MaxUint8))
	p.On = claim.BodyID(b.bounded(uint64(p.On), math.MaxInt32))
	for range b.bounded(0, maxLater) {
		b.fixed(0, 8)
	}
}

// bounded codes a small number, and returns 0 for one over its limit.
func (b *bitCodec) bounded(v, limit uint64) uint64 {
	v = b.golomb(v, 0)
	b.require(v <= limit)
	if b.failed {
		return 0
	}
	return v
}

func (b *bitCodec) extra(x, base *claim.Extra) {
	if !b.flag(*x != *base) {
		*x = *base
		return
	}
	var space [claim.MaxExtra]byte
	data := space[:b.bounded(uint64(copy(space[:], x.Bytes())), claim.MaxExtra)]
	for i := range data {
		data[i] = byte(b.fixed(uint64(data[i]), 8))
	}
	_ = x.Set(data) // it is not too long
}

// limbs expects each end to have moved as far as the end before it. So a joint that two parts share, and the second end of a
// sphere, take one bit.
func (b *bitCodec) limbs(is, was *lattice) {
	if !b.flag(is.parts > 0) {
		return
	}
	is.parts = 1 + int(b.fixed(uint64(is.parts-1), partsBits))
	var moved [3]int64
	for i := range 2 * is.parts {
		var end, expected [3]int64
		for axis := range end {
			end[axis], expected[axis] = int64(is.ends[i][axis]), int64(was.ends[i][axis])+moved[axis]
		}
		b.changes(end[:], expected[:], orderLimb)
		for axis, n := range end {
			is.ends[i][axis] = int32(max(-limbSteps, min(n, limbSteps)))
			moved[axis] = int64(is.ends[i][axis] - was.ends[i][axis])
		}
	}
}

// partsBits holds one less than rules.MaxParts.
const partsBits = 5

var _ [1<<partsBits - rules.MaxParts]struct{}

// pose codes one that stands alone, as a bin.
func (c *Codec) pose(p *claim.Pose, g *Grain) {
	b := bitCodec{data: c.packed[:0], reading: c.reading}
	if c.reading {
		b.data = c.bin(nil, MaxFragment)
	}
	own := *p // writing must not change the caller's
	*g = b.grain(*g)
	b.pose(&own, new(claim.Pose), 0, *g)
	if c.reading {
		*p = own
		c.require(!b.failed && sound(p))
		return
	}
	c.packed = b.data
	c.bin(b.data, MaxFragment)
}

func (b *bitCodec) grain(g Grain) Grain {
	return finestGrain + Grain(b.fixed(uint64(g-finestGrain), grainBits))
}
