package wire

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/docs/golden"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
)

const (
	grunt       = claim.FirstAdded + 1<<18 + 1
	door        = grunt + 4
	grain Grain = -3 // of centimetres
)

var (
	epoch = claim.Epoch{Number: 3, Host: 70000}
	body  = claim.Body{Position: geom.Vec{X: 1.5, Z: -2}, Orientation: geom.Quat{W: 1}, Stance: 1}
	pose  = grain.Quantise(claim.Pose{
		Number: 300, Time: 5_000_000, Life: 1, Breaks: 2, Alive: true, Shots: 7, Yaw: 0.5,
		Body: claim.Body{Position: body.Position, Orientation: geom.Yaw(0.5), Stance: 1},
	})
	shot = claim.Shot{
		Number: 7, Time: 9, Epoch: epoch, Life: 1, Slot: 2, Direction: geom.Vec{Z: -1}, Tag: 5, Power: 0.5, Cone: 0.25,
	}
	contact = claim.Contact{Key: claim.Key{1}, Addrs: []string{"/a"}}
	hit     = claim.Claim{
		Number: 6, Shot: 7, Frame: 4, Flight: 5, Origin: geom.Vec{Z: -1}, Target: 9, Life: 1, Time: 8, From: 2, To: 3,
		Body: body, Parts: claim.Parts{0, 2},
		Legs: claim.NewLegs([]claim.Turn{{Flight: 2, Origin: geom.Vec{X: 1}}, {Flight: 3, Origin: geom.Vec{Y: -2}}}),
	}
	entry = claim.Entry{
		Target: 9, Number: 4, Authority: 9, Tenure: 2, Kind: claim.EntryVerdict, Life: 1,
		Vitals: claim.Vitals{Health: 94.4, Armour: 91.6},
		Verdict: claim.Verdict{
			Shooter: 8, Shot: 7, Claim: 6, Frame: 4, Epoch: epoch, Digest: claim.Digest{1}, Age: 150_000,
			Outcome: claim.Rejudged, Reason: claim.ReasonExactView, Parts: claim.Parts{2}, Damage: 14, Heals: true,
		},
	}
	book = totals.Sum{
		Entries: 4, Life: 1, Deaths: 2, Taken: 1,
		Credits: []totals.Credit{{Shooter: 8, Answered: 6, Kills: 2, Damage: 1}},
	}
	killer = claim.Verdict{Shooter: 7, Shot: 5}
	spoils = totals.Spoils{Entries: 5, Credits: totals.Credits{{Shooter: 7, Answered: 4, Kills: 3, Damage: 2}}}
	charge = Accusation{Accused: claim.Key{5}, By: claim.Key{6}, Signature: [64]byte{7}}
	added  = Added{Identity: claim.Identity{ID: grunt, Owner: 9, Kind: "grunt", Team: 2}, Gone: claim.OverLimit}
)

// meanings says what each entry of messages.hex stands for. Beats are in beat_test.go.
var meanings = map[string]Message{
	"status": {Kind: KindStatus, Epoch: epoch, Stamps: Stamps{Sent: 1000, Echoes: true, Echo: -1}},
	"break":  {Kind: KindBreak, Epoch: epoch, Pose: pose, Grain: grain},
	"shot":   {Kind: KindShot, Shot: shot},
	"claim":  {Kind: KindClaim, Body: grunt, Claim: hit},
	"entry":  {Kind: KindEntry, Entry: entry},
	"spawn entry": {Kind: KindEntry, Entry: claim.Entry{
		Target: 9, Number: 5, Authority: 8, Tenure: 2, Kind: claim.EntrySpawn, Life: 3, Vitals: claim.Vitals{Health: 1},
	}},
	"adjust entry": {Kind: KindEntry, Entry: claim.Entry{
		Target: 9, Number: 6, Authority: 8, Tenure: 2, Kind: claim.EntryAdjust, Life: 3, Died: true, Cause: "a",
		Verdict: killer,
	}},
	"reload": {Kind: KindReload, Epoch: epoch, Time: 9, Slot: 2},
	"supply": {
		Kind: KindSupply, Epoch: epoch, Time: 9, Slot: 2, Rounds: -3, Change: claim.Vitals{Health: -1}, Cause: "a",
	},
	"book":       {Kind: KindBook, Member: 9, Tenure: 2, Book: book, Spoils: spoils},
	"fence":      {Kind: KindFence, Epoch: epoch, Final: true},
	"forward":    {Kind: KindQuestion, Member: 8, Claim: claim.Claim{Target: 9, Number: 6}},
	"unheard":    {Kind: KindDisown, Member: 8, Claim: claim.Claim{Target: 9, Number: 6}},
	"suspicion":  {Kind: KindSuspicion, Suspicion: claim.Suspicion{Member: 9, Flag: claim.FlagSpeed, Bad: 8, Of: 20}},
	"pose":       {Kind: KindPose, Body: grunt, Pose: pose, Grain: grain},
	"bodies":     {Kind: KindBodies, Epoch: epoch, Bodies: []Added{added}, Final: true},
	"state":      {Kind: KindState, Data: []byte{7}},
	"leave":      {Kind: KindLeave},
	"data":       {Kind: KindData, Data: []byte("hi")},
	"equip":      {Kind: KindEquip, Epoch: epoch, Time: 9, Slot: 2, Weapon: "bow"},
	"cancel":     {Kind: KindCancel, Body: grunt, Epoch: epoch, Time: 9, Slot: AnySlot},
	"impulse":    {Kind: KindImpulse, Epoch: epoch, Time: 9, Velocity: geom.Vec{Y: 1.5, Z: -2}},
	"die":        {Kind: KindDie, Epoch: epoch, Time: 9, Entry: claim.Entry{Life: 3, Cause: "a", Verdict: killer}},
	"accusation": {Kind: KindAccusation, Accusation: charge},
	"join": {Kind: KindJoin, Join: Join{
		ID: 9, Name: "a", Role: claim.Spectator, Addrs: contact.Addrs, Level: "b",
	}},
	"answer": {Kind: KindAnswer, Answer: Answer{Joiner: 9, Reply: AskHost, Contact: contact}},
	"beacon": {Kind: KindBeacon, Beacon: Beacon{
		Sender: 7, Dropped: 9, Why: claim.Kicked, Weight: 3, Host: 8, Joined: 1, Contact: contact,
	}},
	"invite": {Kind: KindInvite, Invite: Invite{Contacts: []claim.Contact{contact}}},
}

func sampleState() State {
	seat := Seat{
		Member: claim.Member{
			ID: 9, Contact: contact, Name: "é", Role: claim.Player, Team: 2, Loadout: []string{"rifle"}, Joined: 1,
		},
		Carried: claim.Tally{Kills: 1, Deaths: 2, Dealt: 3.5, Taken: 4},
	}
	return State{
		Room: claim.RoomID{1}, Epoch: epoch, Round: 2, Secret: Secret{3}, Rules: []byte("x"), Members: []Seat{seat},
		Former: []Former{{Seat: seat, Why: claim.Left, Cut: 4, Seen: 2}}, Banned: []claim.Key{{5}},
		Settled: []claim.Entry{entry}, Tenure: 3, Cuts: []Cut{{Member: 9, Book: book, Spoils: spoils}}, Warming: true,
		Passed: []Passed{{Added: added, Resume: 8200}}, Earned: book.Credits,
		Custody: []claim.Custody{{Member: 9, Keeper: 8, Since: 3, By: [2]claim.MemberID{7, 6}}}, Accusations: []Accusation{charge},
	}
}

// holdBytes checks a layout that may grow at its end: what is written starts as pinned, and what is pinned is read
// with or without a field after it.
func holdBytes[T any](t *testing.T, pinned []byte, want T, encode func([]byte, *T) []byte,
	decode func([]byte, *T) error,
) {
	t.Helper()
	if got := encode(nil, &want); !bytes.HasPrefix(got, pinned) {
		t.Errorf("\n got %x\nwant %x", got, pinned)
	}
	for _, data := range [][]byte{pinned, append(encode(nil, &want), 0xc0)} {
		var got T
		if err := decode(data, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%x: %v\n got %+v\nwant %+v", data, err, got, want)
		}
	}
	for n := range len(pinned) {
		if decode(pinned[:n], new(T)) == nil {
			t.Errorf("it was read from its first %d bytes", n)
		}
	}
}

func TestGoldenMessages(t *testing.T) {
	c, pinned := NewCodec(), golden.Bytes(t, "messages.hex")
	if len(pinned) != len(meanings) {
		t.Errorf("%d messages are pinned, and %d have a meaning", len(pinned), len(meanings))
	}
	for name, data := range pinned {
		t.Run(name, func(t *testing.T) { holdBytes(t, data, meanings[name], c.Encode, c.Decode) })
	}
}

func TestGoldenState(t *testing.T) {
	c := NewCodec()
	holdBytes(t, golden.Bytes(t, "parts.hex")["state"], sampleState(), c.EncodeState, c.DecodeState)
}

func TestGoldenDigest(t *testing.T) {
	if got := NewCodec().Digest(&shot, &hit); !bytes.Equal(got[:], golden.Bytes(t, "parts.hex")["digest"]) {
		t.Errorf("got %x", got[:])
	}
}

var samplePacket = Packet{Tag: 70009, Count: 5, Frames: []Frame{
	{Ack, 2, []byte{5, 1}}, {Loose, 0, []byte{1}}, {Once, 7, []byte{2}}, {Reliable, 300, []byte{0x11}},
	{Fragment, 301, []byte("fragment")}, {Skip, 9, []byte{}}, {Report, 500, []byte{50, 33, 20}},
}}

func TestGoldenPacket(t *testing.T) {
	pinned := golden.Bytes(t, "parts.hex")["packet"]
	data := AppendAck(AppendHead(nil, samplePacket.Tag, samplePacket.Count), 2, 0x105)
	for _, f := range samplePacket.Frames[1:] {
		data = AppendFrame(data, f)
	}
	if !bytes.Equal(data, pinned) {
		t.Errorf("\n got %x\nwant %x", data, pinned)
	}
	for _, data := range [][]byte{pinned, AppendFrame(data, Frame{Class: 7, Data: []byte("later")})} {
		var got Packet
		if err := got.Decode(data); err != nil || !reflect.DeepEqual(got, samplePacket) || got.Frames[0].Later() != 0x105 {
			t.Errorf("%x: got %+v, %v", data, got, err)
		}
	}
}

func numbered[T ~string](list string, names []T) (lines []string) {
	for i, name := range names {
		lines = append(lines, fmt.Sprintf("%s %d %q", list, i, name))
	}
	return lines
}

func TestGoldenEnumerations(t *testing.T) {
	replies := []string{
		Admitted: "admitted", AskHost: "ask host", WrongSecret: "wrong secret", Full: "full", Banned: "banned",
		NeedLevel: "need level",
	}
	golden.Hold(t, "enumerations.txt", slices.Concat(
		numbered("entry", entryKinds), numbered("outcome", outcomes),
		numbered("flag", flags), numbered("role", roles), numbered("departure", departures), numbered("reply", replies),
		numbered("gone", endings),
	))
}

func TestValuesOfANewerVersion(t *testing.T) {
	c, pinned := NewCodec(), golden.Bytes(t, "messages.hex")
	verdict := meanings["entry"]
	verdict.Entry.Verdict.Reason = unknownReason
	for name, later := range map[string]struct {
		data []byte
		want Message
	}{
		"kind":           {unhex(t, "7f 01 02"), Message{Kind: 0x7f}},
		"reason":         {bytes.Replace(pinned["entry"], []byte("exact_view"), []byte("later_view"), 1), verdict},
		"reason sent on": {c.Encode(nil, &verdict), verdict},
		"flag":           {unhex(t, "0d 09 7f 08 14"), Message{}},
	} {
		var got Message
		if err := c.Decode(later.data, &got); err != nil || !reflect.DeepEqual(got, later.want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestASettledEntryMayGainFields(t *testing.T) {
	c, want := NewCodec(), sampleState()
	fields := c.Encode(nil, &Message{Kind: KindEntry, Entry: entry})[1:]
	data := bytes.Replace(c.EncodeState(nil, &want),
		slices.Concat([]byte{byte(len(fields))}, fields), slices.Concat([]byte{byte(len(fields) + 2)}, fields, []byte{1, 2}), 1)
	var got State
	if err := c.DecodeState(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if grown := len(data) - len(c.EncodeState(nil, &want)); grown != 2 {
		t.Errorf("the state grew by %d bytes", grown)
	}
}
