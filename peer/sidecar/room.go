package sidecar

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/contract"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
)

// keptEpochs is how many terms a room remembers, to name the weapons and parts of shots that were fired under them.
const keptEpochs = 64

type room struct {
	*node.Room
	gone   chan struct{}  // closed once the Server has forgotten it and queued its last event
	epochs []*claim.Terms // of the pump; newest last

	recorder atomic.Pointer[contract.Recorder]
}

// adopt takes charge of a room. It calls first, with the room's state, before any of its events is queued.
func (s *Server) adopt(entered *node.Room, as node.Member, first func(*roomState, error)) {
	r := &room{Room: entered, gone: make(chan struct{})}
	s.mu.Lock()
	closing := s.closing
	if !closing {
		s.rooms = append(s.rooms, r)
		s.pumps.Add(1)
	}
	s.mu.Unlock()
	if closing {
		r.Leave()
		first(nil, claim.Errorf(claim.ErrNotInRoom, "", "the daemon is stopping"))
		return
	}
	first(r.state())
	if s.config.Entered != nil {
		s.config.Entered(entered, cmp.Or(as.Role, claim.Player))
	}
	go s.pump(r)
}

// pump hands a room's events to the connections, until the room is over.
func (s *Server) pump(r *room) {
	defer s.pumps.Done()
	defer close(r.gone)
	var events []peer.Event
	for {
		events = r.Events(events[:0])
		for i := range events {
			e := &events[i]
			if e.Kind == peer.EventClosed {
				<-r.Done() // so that a game that hears of it may join again at once
				s.mu.Lock()
				s.rooms = slices.DeleteFunc(s.rooms, func(other *room) bool { return other == r })
				s.mu.Unlock()
				s.publish(r, e)
				return
			}
			s.publish(r, e)
		}
		select {
		case <-r.Ready():
		case <-r.Done():
		}
	}
}

func (s *Server) publish(r *room, e *peer.Event) {
	if s.config.Observe != nil {
		s.config.Observe(r.Room, e)
	}
	if e.Kind == peer.EventTerms {
		r.epochs = append(r.epochs[max(0, len(r.epochs)-keptEpochs+1):], e.Terms)
	}
	describe := eventBodies[e.Kind]
	if describe == nil {
		return
	}
	kept := *e // the body may point into its event, and is printed after the pump has reused e
	head, body := &eventHead{e.Kind, r.ID()}, describe(r, &kept)
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		c.outbox.event(head, body)
	}
}

// termsOf returns the terms of an epoch or, failing that, the newest. A room's first event brings some.
func (r *room) termsOf(epoch claim.Epoch) *claim.Terms {
	for _, terms := range slices.Backward(r.epochs) {
		if terms.Epoch == epoch {
			return terms
		}
	}
	return r.epochs[len(r.epochs)-1]
}

func (s *Server) allRooms() []*room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.rooms)
}

// findRoom returns the one room whose ID starts with prefix.
func (s *Server) findRoom(field, prefix string) (*room, error) {
	found := s.allRooms()
	if prefix != "" {
		found = slices.DeleteFunc(found, func(r *room) bool {
			return !strings.HasPrefix(r.ID().String(), strings.ToLower(prefix))
		})
	}
	id := func(r *room) string { return r.ID().String() }
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1 && prefix == "":
		return nil, claim.Errorf(errAmbiguousRoom, field, "the daemon is in %d rooms; say which: %s",
			len(found), listed(found, id))
	case len(found) > 1:
		return nil, claim.Errorf(errAmbiguousRoom, field, "%d rooms start with %q; say which: %s",
			len(found), prefix, listed(found, id))
	case prefix == "":
		return nil, claim.Errorf(claim.ErrNotInRoom, field, "the daemon is in no room; create or join one")
	}
	return nil, claim.Errorf(claim.ErrNotInRoom, field, "the daemon is in no room %.64q", prefix)
}
