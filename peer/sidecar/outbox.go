package sidecar

import (
	"slices"
	"sync"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// letter is an event, or the reply to a slow request. Connections share an event's parts, and only read them.
type letter struct {
	parts   []codec.Message
	answers *request
}

// subscription says which events a connection wants. An empty list means all.
type subscription struct {
	rooms []claim.RoomID
	kinds []peer.EventKind
}

func (s *subscription) wants(h *eventHead) bool {
	return s != nil && (len(s.rooms) == 0 || slices.Contains(s.rooms, h.Room)) &&
		(len(s.kinds) == 0 || slices.Contains(s.kinds, h.Event) || h.Event == peer.EventMissed)
}

// outbox holds what waits to be sent on one connection. Adding to it never blocks.
type outbox struct {
	wake chan struct{}

	mu       sync.Mutex
	wanted   *subscription
	letters  []letter
	missed   map[claim.RoomID]*missedEvent // among the letters, and still counting
	inFlight int
}

func (o *outbox) subscribe(s *subscription) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.wanted = s
}

// event queues an event or, if the queue is full, counts it in a missed event that takes its place.
func (o *outbox) event(head *eventHead, body codec.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.wanted.wants(head) {
		return
	}
	// A room's end is always told, unless rooms have come and gone by the hundred while the game was not reading.
	const spare = 4 * node.MaxRooms
	if n := len(o.letters); n < maxQueued || head.Event == peer.EventClosed && n < maxQueued+spare {
		o.add(letter{parts: []codec.Message{head, body}})
		return
	}
	room := head.Room
	if o.missed[room] == nil && len(o.letters) >= maxQueued+spare {
		room = claim.RoomID{}
	}
	if o.missed[room] == nil {
		if o.missed == nil {
			o.missed = map[claim.RoomID]*missedEvent{}
		}
		o.missed[room] = &missedEvent{}
		o.add(letter{parts: []codec.Message{&eventHead{peer.EventMissed, room}, o.missed[room]}})
	}
	if earlier, ok := body.(*missedEvent); ok {
		o.missed[room].Missed += earlier.Missed
	} else {
		o.missed[room].Missed++
	}
}

// reserve makes room for one reply.
func (o *outbox) reserve() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.inFlight == maxInFlight {
		return false
	}
	o.inFlight++
	return true
}

func (o *outbox) reply(l letter) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.add(l)
}

func (o *outbox) add(l letter) {
	o.letters = append(o.letters, l)
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) drain() []letter {
	o.mu.Lock()
	defer o.mu.Unlock()
	letters := o.letters
	o.letters, o.missed = nil, nil
	for _, l := range letters {
		if l.answers != nil {
			o.inFlight--
		}
	}
	return letters
}
