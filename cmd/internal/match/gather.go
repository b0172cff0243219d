package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/peer"
)

// gatherLimit is generous, since a lossy link slows every handshake.
const gatherLimit = 2 * time.Minute

var (
	errEarlyStop = errors.New("interrupted before play began")
	errNoRoom    = fmt.Errorf("the room was not ready within %v; try fewer peers or a better link", gatherLimit)
)

// gather starts the daemons and brings them into one room. It turns damage on last, so that nobody fires until all can
// be hit.
func (m *match) gather(whole context.Context, scratch, logDir string) error {
	ctx, cancel := context.WithCancelCause(whole)
	defer cancel(nil)
	go func() {
		select {
		case <-m.Stop:
			cancel(errEarlyStop)
		case <-time.After(gatherLimit):
			cancel(errNoRoom)
		case <-ctx.Done():
		}
	}()
	m.progress.phase(fmt.Sprintf("starting %d daemons", m.Peers))
	m.players = make([]*player, m.Peers)
	err := each(m.Peers, func(i int) error { return m.start(ctx, i, scratch, logDir) })
	for i := 0; err == nil && i < m.Peers; i++ {
		err = m.follow(whole, m.players[i])
	}
	if err == nil {
		err = m.fillRoom(ctx)
	}
	if err == nil {
		err = m.awaitLinks(ctx)
	}
	if err == nil {
		_, err = m.players[0].Set(ctx, "", "damage=true")
	}
	if err == nil {
		return nil
	}
	if i := slices.IndexFunc(m.players, func(p *player) bool { return p != nil && p.dead() }); i >= 0 {
		return m.players[i].Death()
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (m *match) start(ctx context.Context, i int, scratch, logDir string) error {
	name := "bot" + strconv.Itoa(i+1)
	d, err := child.Start(ctx, child.Config{
		Executable: m.Executable, Name: name, StateDir: filepath.Join(scratch, name), LogDir: logDir,
		Flags: []string{
			"--listen", "127.0.0.1:0",
			"--bot", "--bot-seed", strconv.FormatUint(m.Seed*claim.MaxMembers+uint64(i+1), 10),
			"--ping", (2 * m.Link.Delay).String(), "--jitter", m.Link.Jitter.String(),
			"--loss", strconv.FormatFloat(100*m.Link.Loss, 'f', -1, 64) + "%",
		},
	})
	if err == nil {
		m.players[i] = &player{Daemon: d}
	}
	return err
}

func (m *match) follow(ctx context.Context, p *player) error {
	events, err := p.Events(ctx)
	if err != nil {
		return fmt.Errorf("no events from %s: %w", p.Name, err)
	}
	m.watchers.Go(func() { m.watch(p, events) })
	return nil
}

// fillRoom admits the players in order, so that the order of the summary and of succession is that of their names.
func (m *match) fillRoom(ctx context.Context) error {
	lobby, err := m.Rules.With("damage=false")
	if err != nil {
		return err
	}
	host := m.players[0]
	room, err := host.Create(ctx, client.As{}, lobby)
	if err != nil {
		return fmt.Errorf("%s cannot create the room: %w", host.Name, err)
	}
	m.progress.phase("joining the room")
	for i, p := range m.players {
		self := room.Self
		if p != host {
			m.progress.update(fmt.Sprintf("joining the room: %d of %d", i, m.Peers))
			joined, err := p.Join(ctx, client.As{}, room.Invite)
			for errors.Is(err, claim.ErrUnreachable) && !host.dead() { // heavy loss can outlast one try
				joined, err = p.Join(ctx, client.As{}, room.Invite)
			}
			if err != nil {
				return fmt.Errorf("%s cannot join the room: %w", p.Name, err)
			}
			self = joined.Self
		}
		if m.Teams > 0 {
			if _, err := host.SetMember(ctx, "", self, client.Change{Team: new(uint8(1 + i%m.Teams))}); err != nil {
				return fmt.Errorf("cannot put %s on a team: %w", p.Name, err)
			}
		}
	}
	return nil
}

// awaitLinks waits until every link has a route and a round trip, at both its ends.
func (m *match) awaitLinks(ctx context.Context) error {
	for i, p := range m.players {
		for {
			m.progress.update(fmt.Sprintf("measuring the links: %d of %d", i, m.Peers))
			room, err := p.Show(ctx, "")
			if err != nil {
				return fmt.Errorf("%s is not in the room: %w", p.Name, err)
			}
			unready := func(l peer.Link) bool { return l.Route == "" || l.RoundTrip == 0 }
			if len(room.Links) == m.Peers-1 && !slices.ContainsFunc(room.Links, unready) {
				break
			}
			if slices.ContainsFunc(m.players, (*player).dead) {
				return client.ErrGone
			}
			time.Sleep(pollInterval)
		}
	}
	return nil
}
