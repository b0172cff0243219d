package hub

import (
	"slices"

	"github.com/hitclaim/hitclaim/relay/internal/wire"
)

// list replaces the topics that a member is listed under. It keeps its place under those that stay.
func (h *Hub) list(m *member, topics []wire.Listed) {
	listed := make(map[[16]byte][16]byte, len(topics))
	for _, t := range topics {
		listed[t.Topic] = t.Proof
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if m.left {
		return
	}
	for topic := range m.listed {
		if _, stays := listed[topic]; !stays {
			h.unlist(m, topic)
		}
	}
	for topic := range listed {
		if _, was := m.listed[topic]; !was {
			h.topics[topic] = append(h.topics[topic], m)
		}
	}
	m.listed = listed
}

func (h *Hub) unlist(m *member, topic [16]byte) {
	h.topics[topic] = slices.DeleteFunc(h.topics[topic], func(other *member) bool { return other == m })
	if len(h.topics[topic]) == 0 {
		delete(h.topics, topic)
	}
}

// find returns the other members under a topic, longest-listed first.
func (h *Hub) find(m *member, topic [16]byte) (found []wire.Listing) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, other := range h.topics[topic] {
		if len(found) == wire.MaxFound {
			break
		}
		if other != m {
			found = append(found, wire.Listing{Key: other.key, Proof: other.listed[topic]})
		}
	}
	return found
}
