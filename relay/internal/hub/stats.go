package hub

import (
	"sync/atomic"

	"github.com/hitclaim/hitclaim/relay/internal/wire"
)

// A cause is why a datagram was dropped.
type cause int

const (
	malformed cause = iota
	unknownSender
	unprovedSender
	noConsent
	unprovedReceiver
	memberRate
	totalRate
	forgedPing
	stalePing
	overload
)

var causeNames = [...]string{
	malformed: "malformed", unknownSender: "unknown_sender", unprovedSender: "unproved_sender",
	noConsent: "no_consent", unprovedReceiver: "unproved_receiver", memberRate: "member_rate",
	totalRate: "total_rate", forgedPing: "forged_ping", stalePing: "stale_ping", overload: "overload",
}

var reasonNames = map[wire.Reason]string{wire.WrongToken: "token", wire.Full: "full", wire.AddressFull: "ip_full"}

type counters struct {
	packets, bytes atomic.Uint64
	dropped        [len(causeNames)]atomic.Uint64
	refused        [wire.AddressFull + 1]atomic.Uint64
}

// Stats is a Hub's present size, and its counts since it began.
type Stats struct {
	Members, Proved, Topics int
	Packets, Bytes          uint64
	Dropped, Refused        map[string]uint64
}

// Stats names every cause and reason, also those that have not occurred.
func (h *Hub) Stats() Stats {
	s := Stats{
		Packets: h.counters.packets.Load(), Bytes: h.counters.bytes.Load(),
		Dropped: map[string]uint64{}, Refused: map[string]uint64{},
	}
	for why, name := range causeNames {
		s.Dropped[name] = h.counters.dropped[why].Load()
	}
	for reason, name := range reasonNames {
		s.Refused[name] = h.counters.refused[reason].Load()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	s.Members, s.Topics = len(h.members), len(h.topics)
	now := h.now()
	for _, m := range h.members {
		if m.provedPath(now) != nil {
			s.Proved++
		}
	}
	return s
}
