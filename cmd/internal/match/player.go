package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hitclaim/hitclaim/claim"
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

	game    atomic.Pointer[game] // nil for a bot or a referee
	left    atomic.Bool          // the daemon is no longer in the room
	strayed chan string          // gets the first way in which the daemon strayed from the match, as a deed of its game
}

// players returns the latest process in each seat. Until all have started, some are nil.
func (m *match) players() []*player {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.seats)
}

// watch follows a player's events for as long as its process lives.
func (m *match) watch(p *player, events <-chan client.Event) {
	var (
		room   claim.RoomID // the first is the match's
		damage bool
	)
	for e := range events {
		room = cmp.Or(room, e.Room)
		switch {
		case e.Kind == peer.EventMissed:
		case e.Room != room:
			p.stray("entered another room; it must play in the one that the reply to its hello lists")
		case e.Kind == peer.EventClosed && p.game.Load() != nil:
			p.left.Store(true)
			p.stray(departure(e.Code))
		case e.Kind == peer.EventTerms:
			if damage = e.Rules.Damage; damage {
				p.settled.Store(false)
			}
		case e.Kind == peer.EventSettled:
			p.settled.Store(!damage) // a game may end rounds of its own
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

func (p *player) stray(deed string) {
	select {
	case p.strayed <- deed:
	default:
	}
}

// departure puts the code of a closed event in words.
func departure(code claim.Code) string {
	if code == "" {
		return "left the room before the match was over"
	}
	return fmt.Sprintf("was put out of the room (%s)", code)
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
		_, err := p.Set(ctx, m.room, setting)
		cancel()
		if err == nil {
			return p
		}
	}
	return nil
}

// stop ends the games and the daemons in good order, and reports the deaths that nothing else has.
func (m *match) stop(ctx context.Context) error {
	m.progress.phase("stopping the daemons")
	return each(m.members(), func(i int) error {
		p := m.players()[i]
		died := p.Dead() && !p.left.Load() // a game may shut its daemon down as it ends
		p.endGame((*child.Game).Stop)
		switch {
		case p.mourned.Load():
			return nil
		case died:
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
			p.endGame((*child.Game).Kill)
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
