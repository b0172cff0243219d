package match

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// callLimit keeps a daemon that hangs from holding up the calls to the others.
	callLimit    = 2 * time.Second
	pollInterval = 100 * time.Millisecond
)

type player struct {
	*child.Daemon
	seat    int
	settled atomic.Bool
	mourned atomic.Bool // its death was meant, or has been reported
}

// players returns the latest process in each seat. Until all have started, some are nil.
func (m *match) players() []*player {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.seats)
}

// watch follows a player's events for as long as its process lives.
func (m *match) watch(p *player, events <-chan client.Event) {
	for e := range events {
		switch {
		case e.Kind == peer.EventSettled:
			p.settled.Store(true)
		case p.seat != m.Peers-1: // every member hears of every entry, and no soak kills the last
		case e.Kind == peer.EventVerdict && e.Damage > 0:
			m.hits.Add(1)
		case e.Kind == peer.EventDeath:
			m.kills.Add(1)
		}
	}
	<-p.Exited()
	if !p.mourned.Load() {
		m.deaths <- p
	}
}

func (p *player) mourn() error {
	p.mourned.Store(true)
	return p.Death()
}

// set changes a rule at whoever is the host by now, and returns that player. It returns nil while there is no host that
// answers, as for the ten seconds after one has died.
func (m *match) set(ctx context.Context, setting string) *player {
	for _, p := range m.players() {
		ctx, cancel := context.WithTimeout(ctx, callLimit)
		_, err := p.Set(ctx, "", setting)
		cancel()
		if err == nil {
			return p
		}
	}
	return nil
}

// stop ends the daemons in good order, and reports the deaths that nothing else has.
func (m *match) stop(ctx context.Context) error {
	m.progress.phase("stopping the daemons")
	return each(m.members(), func(i int) error {
		switch p := m.players()[i]; {
		case p.mourned.Load():
			return nil
		case p.Dead():
			return p.mourn()
		default:
			return p.Stop(ctx)
		}
	})
}

func (m *match) kill() {
	for _, p := range m.players() {
		if p != nil {
			p.mourned.Store(true)
			p.Kill()
		}
	}
	m.watchers.Wait()
}

// each runs do for 0 to n-1 all at once, and returns every error.
func each(n int, do func(i int) error) error {
	results := make(chan error)
	for i := range n {
		go func() { results <- do(i) }()
	}
	var err error
	for range n {
		err = errors.Join(err, <-results)
	}
	return err
}
