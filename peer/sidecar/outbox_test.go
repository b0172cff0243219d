package sidecar

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
)

func TestAGameThatStopsReading(t *testing.T) {
	s := newServer(t)
	busy, stuck := connect(t, s, "json"), connect(t, s, "json")
	busy.ok("unsubscribe", nil)
	stuck.ok("subscribe", object{"kinds": []string{"message", "closed"}})
	busy.ok("create", nil)

	// Far more than the queue and the sockets' buffers hold.
	const sent = 4 * maxQueued
	r, message := s.allRooms()[0], peer.Event{Kind: peer.EventMessage, Data: make([]byte, 512)}
	for range sent {
		s.publish(r, &message)
	}
	busy.ok("frame", object{"position": origin})
	busy.ok("leave", nil)

	var got, missed float64
	for e := stuck.receive(); e["event"] != "closed"; e = stuck.receive() {
		if e["event"] == "missed" {
			missed += e["missed"].(float64)
		} else {
			got++
		}
	}
	if got < maxQueued || missed == 0 || got+missed != sent {
		t.Errorf("got %v and missed %v of %d", got, missed, sent)
	}
}

func TestTheOutboxIsBoundedWhileRoomsComeAndGo(t *testing.T) {
	const rooms = 3 * maxQueued
	o := outbox{wanted: &subscription{}}
	for i := range rooms {
		room := claim.RoomID{1, byte(i), byte(i >> 8)}
		o.event(&eventHead{peer.EventMissed, room}, &missedEvent{2})
		o.event(&eventHead{peer.EventClosed, room}, &closedEvent{})
	}
	letters, told := o.drain(), uint64(0)
	for _, l := range letters {
		if m, ok := l.parts[1].(*missedEvent); ok {
			told += m.Missed
		} else {
			told++
		}
	}
	if len(letters) > maxQueued+300 || told != 3*rooms {
		t.Errorf("%d letters tell of %d events", len(letters), told)
	}
}

func TestGameClock(t *testing.T) {
	const ms, frame = clock.Millisecond, 10 * clock.Millisecond
	for name, c := range map[string]struct {
		stamp func(truth clock.Micros) clock.Micros
		slack clock.Micros
	}{
		"steady":   {func(t clock.Micros) clock.Micros { return t + 1<<50 }, 0},
		"slow":     {func(t clock.Micros) clock.Micros { return t - t/2000 }, ms},
		"fast":     {func(t clock.Micros) clock.Micros { return t + t/2000 }, ms},
		"paused":   {func(t clock.Micros) clock.Micros { return min(t, clock.Second) + max(0, t-1300*ms) }, 0},
		"set back": {func(t clock.Micros) clock.Micros { return t % (3995 * ms) }, 40 * ms},
	} {
		// Requests arrive in bunches of five, so they are 0 to 40 ms late.
		var g gameClock
		for truth := frame; truth < 60*clock.Second; truth += frame {
			now := (truth + 4*frame) / (5 * frame) * (5 * frame)
			got := g.convert(c.stamp(truth), now)
			if got > now || truth > 4*clock.Second && (got-truth).Abs() > c.slack {
				t.Fatalf("%s: a stamp of %v that arrived at %v became %v", name, truth, now, got)
			}
		}
	}
}
