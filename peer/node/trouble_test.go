package node

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// fight is a room over loopback in which the first member shoots the second.
type fight struct {
	t      *testing.T
	rooms  []*Room
	events [][]peer.Event
	hits   int
}

func newFight(t *testing.T, configs ...Config) *fight {
	f := &fight{t: t, events: make([][]peer.Event, len(configs))}
	r, err := rules.Default().With("health=100000", "max_rewind=1500ms", "rewind_cap=1500ms") // for a busy machine
	must(t, err)
	var invite peer.Invite
	for i, config := range configs {
		config.Listen = []string{"127.0.0.1:0"}
		n, err := New(config)
		must(t, err)
		t.Cleanup(func() { must(t, n.Close()) })
		var room *Room
		if i == 0 {
			room, err = n.Create(Member{Name: "shooter"}, r)
			must(t, err)
			invite, err = room.Invite()
		} else {
			room, err = n.Join(t.Context(), Member{Name: "other"}, invite)
		}
		must(t, err)
		f.rooms = append(f.rooms, room)
	}
	return f
}

// play runs frames until done. The shooter fires only while firing is set.
func (f *fight) play(what string, firing bool, done func() bool) {
	f.t.Helper()
	var fired peer.Fired
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(16 * time.Millisecond) {
		if time.Now().After(end) {
			f.t.Fatalf("not within a minute: %s", what)
		}
		for i, room := range f.rooms {
			must(f.t, room.Pose(claim.Pose{Body: claim.Body{Position: geom.Vec{X: 500 * float64(i)}}}))
			f.events[i] = room.Events(f.events[i])
		}
		const rifle = 3
		shot := peer.Fire{Slot: rifle, At: &geom.Vec{X: 500, Y: 130}, View: f.rooms[0].View(nil)}
		if firing && f.rooms[0].Fire(shot, &fired) == nil {
			f.hits += len(fired.Hits)
		} else if firing && f.hits%30 == 0 {
			_ = f.rooms[0].Reload(rifle) // fails while it is reloading
		}
	}
}

// land fires some more hits, and waits until every one so far has done its damage.
func (f *fight) land(more int) {
	f.t.Helper()
	want := f.hits + more
	f.play("the hits", true, func() bool { return f.hits >= want })
	f.play("their verdicts", false, func() bool {
		return f.count(0, func(e *peer.Event) bool { return e.Kind == peer.EventVerdict && e.Entry.Verdict.Damage > 0 }) ==
			f.hits
	})
}

func (f *fight) count(member int, matches func(*peer.Event) bool) (n int) {
	for i := range f.events[member] {
		if matches(&f.events[member][i]) {
			n++
		}
	}
	return n
}

func TestFloodOverRealSocketsIsReportedAndCostsNoVerdict(t *testing.T) {
	var flooding atomic.Bool
	var number uint64
	junk := func(o *tamper.Outgoing) bool {
		for range 10 {
			if number++; o.Pose != nil && flooding.Load() {
				o.Then = append(o.Then, tamper.Outgoing{Shot: &claim.Shot{Number: number, Direction: geom.Vec{X: 1}}})
			}
		}
		return true
	}
	f := newFight(t, Config{LogDir: t.TempDir()}, Config{LogDir: t.TempDir()}, Config{})
	tamper.Install(f.rooms[2].Game, tamper.Hooks{Filter: junk})
	f.land(1)

	flooder, done := f.rooms[2], make(chan struct{})
	flooding.Store(true)
	go func() {
		defer close(done)
		for packet := slices.Repeat([]byte{0xc1}, 1000); flooding.Load(); time.Sleep(time.Millisecond) {
			flooder.mu.Lock()
			for _, c := range flooder.contacts {
				for range 4 {
					flooder.group.Send(c.Key, packet)
				}
			}
			flooder.mu.Unlock()
		}
	}()
	defer func() { flooding.Store(false); <-done }()

	reported := func(e *peer.Event) bool { return e.Kind == peer.EventFlag && e.Flag == claim.FlagFlood }
	f.play("the reports", true, func() bool { return f.count(0, reported) == 1 && f.count(1, reported) == 1 })
	f.land(10)
	for i, room := range f.rooms[:2] {
		missed, err := room.LogMissed()
		if missed > 0 || err != nil || f.count(i, func(e *peer.Event) bool { return e.Kind == peer.EventMissed }) > 0 {
			t.Errorf("member %d missed events, or %d records: %v", i, missed, err)
		}
	}
}
