package wire

import (
	"bytes"
	"encoding/hex"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
)

var (
	epoch   = claim.Epoch{Number: 3, Host: 70000}
	body    = claim.Body{Position: geom.Vec{X: 1.5, Z: -2}, Orientation: geom.Quat{W: 1}, Stance: 1}
	pose    = claim.Pose{Number: 300, Time: 5_000_000, Life: 1, Breaks: 2, Alive: true, Shots: 7, Body: body, Yaw: 0.5}
	contact = claim.Contact{Key: claim.Key{1}, Addrs: []string{"/a"}}
	entry   = claim.Entry{
		Target: 9, Number: 4, Authority: 9, Tenure: 2, Kind: claim.EntryVerdict, Life: 1, Vitals: claim.Vitals{Health: 94.4, Armour: 91.6},
		Verdict: claim.Verdict{
			Shooter: 8, Shot: 7, Claim: 6, Frame: 4, Epoch: epoch, Digest: claim.Digest{1}, Age: 150_000,
			Outcome: claim.Rejudged, Reason: claim.ReasonExactView, Parts: claim.Parts{2}, Damage: 14,
		},
	}
	keyHex = "c42001" + strings.Repeat("00", 31)
)

// pinned gives the bytes of one message of each kind. They are written out from docs/protocol.md, field by field.
var pinned = []struct {
	message Message
	hex     string
}{
	{Message{Kind: KindPose, Pose: pose, Held: Held{Newest: 5, Earlier: 0xfffe}},
		"01 cd012c ce004c4b40 01 02 c3 07 ca3fc00000 00 cac0000000 000000ca3f800000 01 000000 ca3f000000 00 c400 05 cdfffe"},
	{Message{Kind: KindStatus, Epoch: epoch, Stamps: Stamps{Sent: 1000, Hold: -1}}, "02 03ce00011170 cd03e8 00 ff"},
	{Message{Kind: KindBreak, Epoch: epoch, Pose: pose},
		"03 03ce00011170 cd012c ce004c4b40 01 02 c3 07 ca3fc00000 00 cac0000000 000000ca3f800000 01 000000 ca3f000000 00 c400"},
	{Message{Kind: KindShot, Shot: claim.Shot{Number: 7, Time: 9, Epoch: epoch, Life: 1, Slot: 2, Direction: geom.Vec{Z: -1}, Tag: 5}},
		"04 07 09 03ce00011170 01 02 000000 0000cabf800000 05"},
	{Message{Kind: KindClaim, Claim: claim.Claim{Number: 6, Shot: 7, Frame: 4, Flight: 5, Origin: geom.Vec{Z: -1}, Target: 9, Life: 1, Time: 8, From: 2, To: 3, Body: body, Parts: claim.Parts{0, 2}}},
		"05 06 07 04 05 0000cabf800000 09 01 08 02 03 ca3fc00000 00 cac0000000 000000ca3f800000 01 c4020002"},
	{Message{Kind: KindEntry, Entry: entry},
		"06 09 04 09 02 00 01 ce000170c0 ce000165d0 c2 08 07 06 04 03ce00011170 c40c010000000000000000000000 ce000249f0 02 10 00 c40102 cd36b0"},
	{Message{Kind: KindReload, Epoch: epoch, Time: 9, Slot: 2}, "07 03ce00011170 09 02"},
	{Message{Kind: KindSupply, Epoch: epoch, Time: 9, Slot: 2, Rounds: -3, Change: claim.Vitals{Health: -1}, Cause: "a"},
		"08 03ce00011170 09 02 fd cabf800000 00 a161"},
	{Message{Kind: KindBook, Member: 9, Tenure: 2, Book: ledger.Book{Entries: 4, Life: 1, Deaths: 2, Taken: 1, Credits: []ledger.Credit{{Shooter: 8, Answered: 6, Kills: 2, Damage: 1}}}},
		"09 09 02 04 01 00 00 02 cd03e8 01 08 06 02 cd03e8"},
	{Message{Kind: KindFence, Epoch: epoch, Final: true}, "0a 03ce00011170 c3"},
	{Message{Kind: KindForward, Member: 8, Claim: claim.Claim{Target: 9, Number: 6}}, "0b 08 09 06"},
	{Message{Kind: KindUnheard, Member: 8, Claim: claim.Claim{Target: 9, Number: 6}}, "0c 08 09 06"},
	{Message{Kind: KindSuspicion, Suspicion: claim.Suspicion{Member: 9, Flag: claim.FlagSpeed, Bad: 8, Of: 20}}, "0d 09 05 08 14"},
	{Message{Kind: KindState, Data: []byte{7}}, "10 c40107 c440" + strings.Repeat("00", 64)},
	{Message{Kind: KindLeave}, "11"},
	{Message{Kind: KindData, Data: []byte("hi")}, "12 c4026869"},
	{Message{Kind: KindJoin, Join: Join{ID: 9, Name: "a", Role: claim.Spectator, Addrs: contact.Addrs, Level: "b"}},
		"20 09 c410" + strings.Repeat("00", 16) + "a161 01 01a22f61 a162"},
	{Message{Kind: KindAnswer, Answer: Answer{Joiner: 9, Reply: AskHost, Contact: contact}}, "21 09 01 00" + keyHex + "01a22f61 a0"},
	{Message{Kind: KindBeacon, Beacon: Beacon{Sender: 7, Dropped: 9, Why: claim.Kicked, Weight: 3, Host: 8, Joined: 1, Contact: contact}},
		"22 07 09 02 03 08 01" + keyHex + "01a22f61"},
	{Message{Kind: KindInvite, Invite: Invite{Contacts: []claim.Contact{contact}}},
		"23 c408" + strings.Repeat("00", 8) + "c410" + strings.Repeat("00", 16) + "01" + keyHex + "01a22f61"},
}

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMessagesArePinned(t *testing.T) {
	c := NewCodec()
	for _, p := range pinned {
		want := unhex(t, p.hex)
		if got := c.Encode(nil, &p.message); !bytes.Equal(got, want) {
			t.Errorf("kind %d:\n got %x\nwant %x", p.message.Kind, got, want)
		}
		var m Message
		if err := c.Decode(append(want, 0xc0), &m); err != nil || !reflect.DeepEqual(m, p.message) {
			t.Errorf("kind %d, with a field of a later version: %v\n got %+v\nwant %+v", p.message.Kind, err, m, p.message)
		}
		for n := range len(want) {
			if c.Decode(want[:n], &m) == nil {
				t.Errorf("kind %d was read from its first %d bytes", p.message.Kind, n)
			}
		}
	}
}

func TestPacketIsPinned(t *testing.T) {
	c := NewCodec()
	want := Packet{Header{Tag: 70009, Ack: 2, AckBits: 5}, []Frame{{Loose, 0, []byte{1}}, {Reliable, 300, []byte{0x11}}}}
	data := c.AppendFrame(c.AppendFrame(c.AppendHeader(nil, want.Header), want.Frames[0]), want.Frames[1])
	if !bytes.Equal(data, unhex(t, "ce00011179 02 05  00 00 c40101  02 cd012c c40111")) {
		t.Errorf("got %x", data)
	}
	var got Packet
	if err := c.DecodePacket(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func sampleState() State {
	seat := Seat{
		Member:  claim.Member{ID: 9, Contact: contact, Name: "é", Role: claim.Player, Team: 2, Loadout: []string{"rifle"}, Joined: 1},
		Carried: claim.Tally{Kills: 1, Deaths: 2, Dealt: 3.5, Taken: 4},
	}
	return State{
		Room: claim.RoomID{1}, Epoch: epoch, Round: 2, Secret: Secret{3}, Rules: []byte("x"), Members: []Seat{seat},
		Former: []Former{{Seat: seat, Why: claim.Left, Cut: 4, Seen: 2}}, Banned: []claim.Key{{5}}, Settled: []claim.Entry{entry},
	}
}

func TestStateRoundTrips(t *testing.T) {
	c, want := NewCodec(), sampleState()
	var got State
	if err := c.DecodeState(c.EncodeState(nil, &want), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestImpossibleValuesAreMalformed(t *testing.T) {
	c := NewCodec()
	for name, change := range map[string]func(*Message){
		"NaN":                func(m *Message) { m.Pose.Position.X = math.NaN() },
		"infinity":           func(m *Message) { m.Pose.Velocity.Y = math.Inf(-1) },
		"stretched rotation": func(m *Message) { m.Pose.Orientation.W = 2 },
		"time":               func(m *Message) { m.Pose.Time = math.MinInt64 },
		"no direction":       func(m *Message) { m.Kind = KindShot },
		"not UTF-8":          func(m *Message) { m.Kind, m.Join = KindJoin, Join{ID: 1, Name: "\xff"} },
	} {
		m := Message{Kind: KindPose, Pose: pose}
		if change(&m); c.Decode(c.Encode(nil, &m), &m) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	for name, text := range map[string]string{
		"slot 8":                   "07 0301 09 08",
		"slot 261, which is not 5": "07 0301 09 cd0105",
		"a negative count":         "0a ff01 c3",
	} {
		if c.Decode(unhex(t, text), new(Message)) == nil {
			t.Errorf("%s was accepted", name)
		}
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
	for _, p := range pinned {
		for n := range len(unhex(t, p.hex)) {
			for _, huge := range []string{"c6ffffffff", "dbffffffff", "ddffffffff", "dfffffffff", "ce7fffffff", "c5ffff"} {
				decodeAll(t, c, append(unhex(t, p.hex)[:n], unhex(t, huge)...))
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
	_ = c.DecodePacket(data, new(Packet))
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
	c := NewCodec()
	rapid.Check(t, func(rt *rapid.T) {
		data := unhex(t, rapid.SampledFrom(pinned).Draw(rt, "message").hex)
		for range rapid.IntRange(1, 4).Draw(rt, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(rt, "at")] = rapid.Byte().Draw(rt, "byte")
		}
		decodeAll(rt, c, data)
	})
}

func FuzzDecode(f *testing.F) {
	c, state := NewCodec(), sampleState()
	f.Add(c.EncodeState(nil, &state))
	for _, p := range pinned {
		f.Add(unhex(f, p.hex))
		f.Add(c.AppendFrame(c.AppendHeader(nil, Header{}), Frame{Data: unhex(f, p.hex)}))
	}
	f.Fuzz(func(t *testing.T, data []byte) { decodeAll(t, c, data) })
}
