package wire

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/docs/golden"
)

// sampleBeat is what a beat means.
type sampleBeat struct {
	Beat
	listings []listed
	complete bool
	resting  []listed // the poses that it implies
}

type listed struct {
	body       claim.BodyID
	pose, base *claim.Pose
	lacksBase  bool // the reader does
}

// write returns the beat as a message.
func (b *sampleBeat) write(t testing.TB) []byte {
	t.Helper()
	var w BeatWriter
	w.Begin(nil, b.Beat)
	for _, l := range b.listings {
		if !w.List(l.body, l.pose, l.base, 0) {
			t.Fatalf("there is no room for %+v", l.pose)
		}
	}
	return NewCodec().Encode(nil, &Message{Kind: KindBeat, Data: w.End(b.complete)})
}

// hold checks that a message is read as the beat.
func (b *sampleBeat) hold(t *testing.T, data []byte) {
	t.Helper()
	var (
		m Message
		r BeatReader
	)
	if err := NewCodec().Decode(data, &m); err != nil || m.Kind != KindBeat || len(data) > MaxFragment {
		t.Fatalf("%x: %v", data, err)
	}
	head := r.Begin(m.Data)
	if head.Time = head.TimeNear(b.Time); head != b.Beat {
		t.Fatalf("got %+v, want %+v", head, b.Beat)
	}
	for _, want := range b.listings {
		l, ok := r.Next()
		if !ok || l.Body != want.body || l.Posed != (want.pose != nil) || l.Based != (want.base != nil) ||
			(l.Based && uint64(l.Base) != want.base.Number%BaseSpan) {
			t.Fatalf("got %+v, %t, want %+v", l, ok, want)
		}
		var p claim.Pose
		switch {
		case want.lacksBase:
			if r.Pose(l, nil, &p) {
				t.Fatalf("a pose was read without its base: %+v", p)
			}
		case l.Posed && (!r.Pose(l, want.base, &p) || !samePose(p, *want.pose)):
			t.Fatalf("grain %d:\n got %+v\nwant %+v\nbase %+v", b.Grain, p, want.pose, want.base)
		}
	}
	_, more := r.Next()
	if complete, err := r.End(); more || err != nil || complete != b.complete {
		t.Fatalf("more %t, complete %t, %v", more, complete, err)
	}
}

func changed(p *claim.Pose, numbers uint64, at clock.Micros, change func(*claim.Pose)) *claim.Pose {
	q := *p
	q.Number += numbers
	q.Time = at
	change(&q)
	q = grain.Quantise(q)
	return &q
}

// beatMeanings says what beats.hex stands for. The low bits of the beats, the times and the player's poses wrap in it.
func beatMeanings() []sampleBeat {
	const start, step = 3<<timeBits - 20_000, 16_667
	limbs := func(hand geom.Vec) claim.Hurtboxes {
		head, elbow := geom.Vec{Y: 185}, geom.Vec{X: 35, Y: 120}
		return claim.NewHurtboxes([]claim.Hurtbox{{head, head}, {{X: 35, Y: 150}, elbow}, {elbow, hand}})
	}
	alive := &claim.Pose{Life: 1, Breaks: 1, Alive: true, Body: claim.Body{Orientation: geom.Yaw(0)}}
	player := changed(alive, 1023, start, func(p *claim.Pose) {
		p.Position, p.Velocity = geom.Vec{X: 120, Z: -900}, geom.Vec{X: 400, Z: -250}
		p.Yaw, p.Orientation = 0.5, geom.Yaw(0.5)
		p.Pitch = -0.25
		p.Hurtboxes = limbs(geom.Vec{X: 35, Y: 95})
		_ = p.Extra.Set([]byte("hi")) // it is not too long
	})
	running := changed(player, 1, start+step, func(p *claim.Pose) {
		p.Position = geom.Vec{X: 126.75, Z: -904.25}
		p.Hurtboxes = limbs(geom.Vec{X: 35, Y: 96, Z: -6})
	})
	crouching := changed(running, 2, start+3*step-500, func(p *claim.Pose) {
		p.Position, p.Velocity = geom.Vec{X: 138, Y: 1, Z: -912}, geom.Vec{X: 300, Y: 60, Z: -250}
		p.Yaw, p.Orientation = 0.52, geom.Yaw(0.52)
		p.Stance, p.Shots = 1, 1
		p.Hurtboxes = claim.Hurtboxes{}
	})
	enemy := changed(alive, 7, start-3000, func(p *claim.Pose) {
		p.Position, p.Orientation = geom.Vec{X: -500, Y: 100}, geom.Turn(geom.Vec{X: 1}, 0.3)
		p.On = door
	})
	falling := changed(enemy, 1, start+3*step, func(p *claim.Pose) { p.Orientation = geom.Turn(geom.Vec{X: 1}, 0.35) })
	shut := func(beats uint64) []listed {
		return []listed{{body: door, pose: changed(alive, 40+beats, start+step*clock.Micros(beats), func(p *claim.Pose) {
			p.Position.Z, p.Held = -1025, true
		})}}
	}
	unheard := changed(crouching, 1, start+4*step, func(p *claim.Pose) { p.Pitch = 0 })
	return []sampleBeat{
		{
			Beat:     Beat{Timed: true, Number: 4094, Time: start, Grain: grain},
			listings: []listed{{pose: player}, {body: grunt, pose: enemy}, shut(0)[0]}, complete: true,
		},
		{Beat: Beat{Acks: true, Acked: 700, Earlier: 0xfffd}},
		{
			Beat:     Beat{Acks: true, Acked: 701, Earlier: 0x3b, Timed: true, Number: 4095, Time: start + step, Grain: grain},
			listings: []listed{{pose: running, base: player}, {body: grunt}}, complete: true, resting: shut(1),
		},
		{
			Beat:     Beat{Timed: true, Number: 1, Time: start + 3*step, Grain: grain},
			listings: []listed{{pose: crouching, base: running}, {body: grunt, pose: falling, base: enemy}},
			complete: true, resting: shut(3),
		},
		{
			Beat: Beat{Timed: true, Number: 3, Time: start + 5*step, Grain: grain},
			listings: []listed{
				{pose: changed(unheard, 1, start+5*step, func(p *claim.Pose) { p.Pitch = 0.1 }), base: unheard, lacksBase: true},
				{body: grunt},
			},
		},
	}
}

func pinnedBeats(t testing.TB) (beats [][]byte) {
	pinned := golden.Bytes(t, "beats.hex")
	for i := range len(pinned) {
		beats = append(beats, pinned[fmt.Sprint("beat ", i+1)])
	}
	return beats
}

// readBeat reads a beat to its end, with the same base for every pose, and returns the poses.
func readBeat(data []byte, base *claim.Pose) (head Beat, poses []listed, err error) {
	var r BeatReader
	head = r.Begin(data)
	for l, more := r.Next(); more; l, more = r.Next() {
		read := listed{body: l.Body, pose: new(claim.Pose)}
		if l.Based {
			read.base = base
		}
		if l.Posed && r.Pose(l, read.base, read.pose) {
			poses = append(poses, read)
		}
	}
	_, err = r.End()
	return head, poses, err
}

func TestGoldenBeats(t *testing.T) {
	pinned, meanings := pinnedBeats(t), beatMeanings()
	if len(pinned) != len(meanings) {
		t.Fatalf("%d beats are pinned, and %d have a meaning", len(pinned), len(meanings))
	}
	for i, b := range meanings {
		if got := b.write(t); !bytes.Equal(got, pinned[i]) {
			t.Errorf("beat %d:\n got %x\nwant %x", i+1, got, pinned[i])
		}
		b.hold(t, pinned[i])
		b.hold(t, append(slices.Clone(pinned[i]), "later"...))
		for n := 1; n < len(pinned[i]); n++ {
			if _, _, err := readBeat(pinned[i][1:n], nil); err == nil {
				t.Errorf("beat %d was read from its first %d bytes", i+1, n)
			}
		}
	}
}

// randomBeats returns a run in which each beat has a pose of the same body, against the one before, and a bare listing.
func randomBeats(g Grain, n int) (beats []sampleBeat) {
	var base *claim.Pose
	d := newDice(g)
	body := []claim.BodyID{0, grunt, math.MaxInt32}[d.IntN(3)]
	p := d.pose()
	p.Number = min(p.Number, maxCount-128*uint64(n))
	for range n {
		sent := g.Quantise(p)
		head := Beat{Timed: true, Number: uint16(d.upTo(BeatSpan - 1)), Time: sent.Time, Grain: g}
		if d.either() {
			head.Acks, head.Acked, head.Earlier = true, uint16(d.upTo(BeatSpan-1)), uint16(d.upTo(63))
		}
		bare := listed{body: grunt + 1 + claim.BodyID(d.upTo(1<<16))}
		beats = append(beats, sampleBeat{
			Beat: head, listings: []listed{{body: body, pose: &sent, base: base}, bare}, complete: d.either(),
		})
		base, p = &sent, d.after(&sent)
	}
	return beats
}

func TestRandomBeatsArriveExactlyOrAreReadPast(t *testing.T) {
	for _, g := range grains() {
		for _, b := range randomBeats(g, 200) {
			data := b.write(t)
			b.hold(t, data)
			b.listings[0].lacksBase = b.listings[0].base != nil
			b.hold(t, data)
		}
	}
}

func TestAListingThatDoesNotFitLeavesNoTrace(t *testing.T) {
	var w BeatWriter
	b, large := sampleBeat{Beat: Beat{Timed: true, Grain: grain}}, grain.Quantise(furthest(1))
	w.Begin(nil, b.Beat)
	for id := grunt; w.List(id, &pose, nil, 0); id += 2 {
		b.listings = append(b.listings, listed{body: id, pose: &pose})
		if w.List(id+1, nil, nil, maxBeat) || w.List(claim.FirstAdded, &large, nil, maxBeat/2) {
			t.Fatal("it did not leave the bits to spare")
		}
	}
	if data := w.End(false); len(data) < maxBeat/8-32 || !bytes.Equal(data, b.write(t)[1:]) {
		t.Errorf("got %d bytes: %x", len(data), data)
	}
}

func TestBareBitsIsTheLengthOfABareListing(t *testing.T) {
	for _, gap := range []int{-1, 0, 1, 2, 3, 6, 7, 1<<15 - 2, 1<<15 - 1, 1 << 20} {
		var w BeatWriter
		w.Begin(nil, Beat{Timed: true})
		w.List(grunt, nil, nil, 0)
		body, before := claim.BodyID(int(grunt)+gap), w.bits.at
		if w.List(body, nil, nil, 0); w.bits.at-before != BareBits(grunt, body) {
			t.Errorf("%d on: it took %d bits, not %d", gap, w.bits.at-before, BareBits(grunt, body))
		}
	}
}

func TestAListingOfNoAddedBodyIsMalformed(t *testing.T) {
	for last, body := range map[claim.BodyID]claim.BodyID{0: 9, math.MaxInt32: math.MaxInt32 + 1} {
		var w BeatWriter
		if w.Begin(nil, Beat{Timed: true}); last != 0 {
			w.List(last, nil, nil, 0)
		}
		w.listing(&Listing{Body: body}, w.bits.fixed(laterBody, howBits))
		if _, _, err := readBeat(w.End(true), nil); err == nil {
			t.Errorf("body %d was accepted", body)
		}
	}
}

func FuzzBeat(f *testing.F) {
	for _, data := range pinnedBeats(f) {
		f.Add(data[1:])
	}
	for _, b := range randomBeats(grain, 4) {
		f.Add(b.write(f)[1:])
	}
	bases := []*claim.Pose{beatMeanings()[0].listings[0].pose, changed(new(claim.Pose), 0, 0, func(p *claim.Pose) { *p = furthest(-1) })}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, blindErr := readBeat(data, nil)
		for _, base := range bases {
			head, poses, err := readBeat(data, base)
			if err == nil && blindErr != nil {
				t.Fatalf("it can be read only with its base: %v", blindErr)
			}
			for _, l := range poses {
				if p := l.pose; !sound(p) || p.Number > maxCount || p.Shots > maxCount || p.Time.Abs() > clock.Max {
					t.Fatalf("%+v was accepted", p)
				}
				// What was accepted can be sent on.
				again := sampleBeat{Beat: Beat{Timed: true, Grain: head.Grain}, listings: []listed{{body: l.body, pose: l.pose}}}
				again.hold(t, again.write(t))
			}
		}
	})
}
