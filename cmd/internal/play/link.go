package play

import (
	"fmt"
	"time"

	"github.com/hitclaim/hitclaim/peer/impair"
)

// Link is what the network does between any two members.
type Link struct {
	Ping   float64 `json:"ping_ms"`      // there and back
	Jitter float64 `json:"jitter_ms"`    // standard deviation, each way
	Loss   float64 `json:"loss_percent"` // each way
}

// worstLink is far past playable, yet keeps members from taking each other for gone.
var worstLink = Link{Ping: 1000, Jitter: 200, Loss: 50}

// LinkOf returns the link that has a profile in each direction.
func LinkOf(p impair.Profile) Link {
	const ms = float64(time.Millisecond)
	return Link{Ping: 2 * float64(p.Delay) / ms, Jitter: float64(p.Jitter) / ms, Loss: 100 * p.Loss}
}

// Validate reports the first field that is out of range.
func (l Link) Validate() error {
	for _, field := range []struct {
		name, unit  string
		value, most float64
	}{
		{"ping", "ms", l.Ping, worstLink.Ping},
		{"jitter", "ms", l.Jitter, worstLink.Jitter},
		{"loss", "%", l.Loss, worstLink.Loss},
	} {
		if !(field.value >= 0 && field.value <= field.most) {
			return fmt.Errorf("%s cannot be %.6g%s; give 0 to %g%[3]s", field.name, field.value, field.unit, field.most)
		}
	}
	return nil
}

func (l Link) profile() impair.Profile {
	const ms = float64(time.Millisecond)
	return impair.Profile{
		Delay: time.Duration(l.Ping / 2 * ms), Jitter: time.Duration(l.Jitter * ms), Loss: l.Loss / 100,
	}
}

// setLink changes every member's line alike, since each carries only what its member sends.
func (m *Match) setLink(l Link) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.link = l
	for _, line := range m.lines {
		line.Set(l.profile())
	}
}

func (m *Match) presentLink() Link {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.link
}
