package wire

import (
	"bytes"
	"encoding/hex"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/docs/golden"
)

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestImpossibleValuesAreMalformed(t *testing.T) {
	c := NewCodec()
	for name, change := range map[string]func(*Message){
		"NaN":      func(m *Message) { m.Kind, m.Change.Health = KindSupply, math.NaN() },
		"infinity": func(m *Message) { m.Kind, m.Change.Armour = KindSupply, math.Inf(-1) },
		"position": func(m *Message) { m.Pose.Position.X = 2 * claim.MaxCoordinate },
		"velocity": func(m *Message) { m.Pose.Velocity.Y = -2 * claim.MaxCoordinate },
		"yaw":      func(m *Message) { m.Pose.Yaw = 2 * claim.MaxCoordinate },
		"number":   func(m *Message) { m.Pose.Number = maxCount + 1 },
		"shots":    func(m *Message) { m.Pose.Shots = math.MaxUint64 },
		"on":       func(m *Message) { m.Pose.On = math.MaxInt32 + 1 },
		"a member as an added body": func(m *Message) {
			m.Kind, m.Bodies = KindBodies, []Added{{Identity: claim.Identity{ID: 9, Kind: "a"}}}
		},
		"an added body as a member": func(m *Message) { m.Kind, m.Join.ID = KindJoin, grunt.Field() },
		"stretched rotation":        func(m *Message) { m.Pose.Orientation.W = 2 },
		"time":                      func(m *Message) { m.Pose.Time = -clock.Max - 1 },
		"power":                     func(m *Message) { m.Kind, m.Shot = KindShot, claim.Shot{Direction: shot.Direction, Power: math.NaN()} },
		"impulse":                   func(m *Message) { m.Kind, m.Velocity.Y = KindImpulse, math.Inf(1) },
		"no direction":              func(m *Message) { m.Kind = KindShot },
		"not UTF-8":                 func(m *Message) { m.Kind, m.Join = KindJoin, Join{ID: 1, Name: "\xff"} },
	} {
		m := Message{Kind: KindPose, Pose: pose, Grain: grain}
		if change(&m); c.Decode(c.Encode(nil, &m), &m) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	for name, text := range map[string]string{
		"slot 8":                   "07 00 0301 09 08",
		"slot 261, which is not 5": "07 00 0301 09 cd0105",
		"a pickup in slot 8":       "14 00 0301 09 08 a161",
		"a cancel of slot 9":       "15 00 0301 09 09",
		"a negative count":         "0a ff01 c3",
	} {
		if c.Decode(unhex(t, text), new(Message)) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestAClaimHasAtMostMaxLegs(t *testing.T) {
	c, straight := NewCodec(), Message{Kind: KindClaim, Claim: hit}
	straight.Claim.Legs = claim.Legs{}
	for legs, allowed := range map[byte]bool{claim.MaxLegs: true, claim.MaxLegs + 1: false} {
		data := c.Encode(nil, &straight)
		data[len(data)-1] = legs
		if err := c.Decode(append(data, make([]byte, 4*int(legs))...), new(Message)); (err == nil) != allowed {
			t.Errorf("%d legs: %v", legs, err)
		}
	}
}

func TestMalformedPackets(t *testing.T) {
	tag := AppendHead(nil, 1, 0)
	for name, data := range map[string][]byte{
		"half a tag":      tag[:2],
		"half a head":     unhex(t, "000001 80"),
		"no number":       unhex(t, "000001 05"),
		"short data":      unhex(t, "000001 04 01"),
		"an endless head": slices.Concat(tag, bytes.Repeat([]byte{0xff}, 11)),
		"a huge number":   AppendFrame(slices.Clone(tag), Frame{Class: Reliable, Number: maxCount + 1}),
		"a long frame":    AppendFrame(slices.Clone(tag), Frame{Data: make([]byte, MaxFragment+1)}),
		"too many frames": slices.Concat(tag, make([]byte, MaxFrames+1)),
	} {
		if new(Packet).Decode(data) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	longest := Frame{Class: Fragment, Number: maxCount, Data: make([]byte, MaxFragment)}
	if data := AppendFrame(tag, longest); len(data) > headSize+MaxFragment+FrameOverhead || new(Packet).Decode(data) != nil {
		t.Errorf("the longest frame, in %d bytes, is too long", len(data))
	}
}

func TestOverflowingTalliesStayReadable(t *testing.T) {
	c, s := NewCodec(), sampleState()
	s.Members[0].Carried, s.Former[0].Cut = claim.Tally{Deaths: maxCount + 1, Taken: 1e300}, math.MaxUint64
	if err := c.DecodeState(c.EncodeState(nil, &s), &s); err != nil || s.Members[0].Carried.Deaths != maxCount {
		t.Errorf("got %+v, %v", s.Members[0].Carried, err)
	}
}

func TestLengthsFromTheSenderAllocateNothing(t *testing.T) {
	c := NewCodec()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, data := range golden.Bytes(t, "messages.hex") {
		for n := range len(data) {
			for _, huge := range []string{"c6ffffffff", "dbffffffff", "ddffffffff", "dfffffffff", "ce7fffffff", "c5ffff"} {
				decodeAll(t, c, append(data[:n:n], unhex(t, huge)...))
			}
		}
	}
	runtime.ReadMemStats(&after)
	if grown := after.TotalAlloc - before.TotalAlloc; grown > 32<<20 {
		t.Errorf("%d bytes were allocated", grown)
	}
}

// decodeAll gives bytes to every decoder, and checks that a message which is accepted is stable when sent on.
func decodeAll(t interface{ Fatalf(string, ...any) }, c *Codec, data []byte) {
	_ = new(Packet).Decode(data)
	_ = c.DecodeState(data, new(State))
	var m, again Message
	if c.Decode(data, &m) != nil {
		return
	}
	encoded := c.Encode(nil, &m)
	if err := c.Decode(encoded, &again); err != nil {
		t.Fatalf("%x was accepted, but not as %x: %v", data, encoded, err)
	}
}

func TestDamagedMessages(t *testing.T) {
	c, pinned := NewCodec(), golden.Bytes(t, "messages.hex")
	rapid.Check(t, func(rt *rapid.T) {
		data := bytes.Clone(pinned[rapid.SampledFrom(slices.Sorted(maps.Keys(pinned))).Draw(rt, "message")])
		for range rapid.IntRange(1, 4).Draw(rt, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(rt, "at")] = rapid.Byte().Draw(rt, "byte")
		}
		decodeAll(rt, c, data)
	})
}

func FuzzDecode(f *testing.F) {
	c, state := NewCodec(), sampleState()
	f.Add(c.EncodeState(nil, &state))
	for _, data := range golden.Bytes(f, "messages.hex") {
		f.Add(data)
		f.Add(AppendFrame(AppendHead(nil, 0, 0), Frame{Data: data}))
	}
	f.Fuzz(func(t *testing.T, data []byte) { decodeAll(t, c, data) })
}

func TestPackedRulesCannotUnpackWithoutEnd(t *testing.T) {
	if text, err := UnpackRules(PackRules(make([]byte, 100*maxRules))); err == nil || len(text) > maxRules+1 {
		t.Errorf("got %d bytes, and %v", len(text), err)
	}
}
