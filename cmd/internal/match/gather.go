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
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// gatherLimit is generous, since a lossy link slows every handshake.
	gatherLimit = 2 * time.Minute
	// bestRouteLimit is how long play waits for links that work to move to a better route.
	bestRouteLimit = 10 * time.Second
)

var (
	errEarlyStop = errors.New("interrupted before play began")
	errNoRoom    = fmt.Errorf("the room was not ready within %v; try fewer peers or a better link", gatherLimit)
)

// gather starts the daemons and brings them into one room. It turns damage on last, so that nobody fires until all can
// be hit.
func (m *match) gather(whole context.Context) error {
	ctx, cancel := context.WithCancelCause(whole)
	defer cancel(nil)
	go func() {
		select {
		case <-m.Stop:
			cancel(errEarlyStop)
		case <-time.After(gatherLimit + m.ExecWait):
			cancel(errNoRoom)
		case <-ctx.Done():
		}
	}()
	m.progress.phase(fmt.Sprintf("starting %d daemons", m.members()))
	if err := m.Stage.Open(ctx, m.Executable, m.scratch); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	err := each(m.members(), func(i int) error {
		_, err := m.start(ctx, i)
		return err
	})
	players, seats := m.players(), map[claim.MemberID]int{}
	for i := 0; err == nil && i < m.members(); i++ {
		err = m.follow(whole, players[i])
	}
	if err == nil {
		err = m.fillRoom(ctx, seats)
	}
	if err == nil {
		err = m.awaitLinks(ctx, seats)
	}
	if err == nil && m.Exec != "" {
		err = m.startGames(ctx)
	}
	if err == nil {
		_, err = players[0].Set(ctx, m.room, "damage=true", "mode="+string(m.Rules.Mode))
	}
	if err == nil {
		return nil
	}
	if m.Exec != "" {
		time.Sleep(causeLag) // a call may have failed because a game has just left the room
	}
	dead := slices.IndexFunc(players, func(p *player) bool { return p != nil && p.Dead() })
	m.kill()
	if fault := m.gameFault.get(); fault != nil {
		return fault
	}
	if dead >= 0 {
		return players[dead].Death()
	}
	return cmp.Or(context.Cause(ctx), err)
}

// Name returns the name of a bot, counted from 0.
func Name(member int) string { return "bot" + strconv.Itoa(member+1) }

func (m *match) start(ctx context.Context, i int) (*player, error) {
	network, flags := m.Stage.Seat(i)
	name := m.Name(i)
	switch {
	case i == m.Peers:
		name = string(claim.Referee)
	case i == m.CheatSeat && m.Cheat != "":
		flags = append(flags, "--cheat", m.Cheat)
	}
	if m.Exec == "" {
		flags = append(flags, "--bot", "--bot-enemies", strconv.Itoa(m.Enemies))
	} else {
		flags = append(flags, "--metrics", "127.0.0.1:0") // they tell when the game has connected
	}
	d, err := child.Start(ctx, child.Config{
		Executable: m.Executable, Name: name, StateDir: m.stateDir(name), LogDir: m.logDir,
		Network: network,
		Flags: append(flags,
			"--bot-seed", strconv.FormatUint(m.Seed*claim.MaxMembers+uint64(i+1), 10), // of its link too
			"--log-limit", "1000GiB", // the summary needs every log, those of killed daemons too
		),
	})
	if err != nil {
		return nil, err
	}
	p := &player{Daemon: d, seat: i, strayed: make(chan string, 1)}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.seats[i] = p
	return p, nil
}

func (m *match) stateDir(name string) string { return filepath.Join(m.scratch, name) }

func (m *match) follow(ctx context.Context, p *player) error {
	events, err := p.Events(ctx)
	if err != nil {
		return fmt.Errorf("no events from %s: %w", p.Name, err)
	}
	m.watchers.Go(func() { m.watch(p, events) })
	return nil
}

// fillRoom admits the players in order, so that the order of the summary and of succession is that of their names.
func (m *match) fillRoom(ctx context.Context, seats map[claim.MemberID]int) error {
	lobby, err := m.Rules.With("damage=false", "mode="+string(rules.Shooter)) // any other may need the referee
	if err != nil {
		return err
	}
	host := m.players()[0]
	room, err := host.Create(ctx, client.As{Map: m.Map}, lobby)
	if err != nil {
		return fmt.Errorf("%s cannot create the room: %w", host.Name, err)
	}
	m.room = room.Room.String()
	m.invite = room.Invite
	m.progress.phase("joining the room")
	for i, p := range m.players() {
		self := room.Self
		if p != host {
			m.progress.update(fmt.Sprintf("joining the room: %d of %d", i, m.members()))
			if self, err = m.join(ctx, p); err != nil {
				return err
			}
		}
		seats[self] = i
		if m.Teams > 0 && i < m.Peers {
			if _, err := host.SetMember(ctx, "", self, client.Change{Team: new(uint8(1 + i%m.Teams))}); err != nil {
				return fmt.Errorf("cannot put %s on a team: %w", p.Name, err)
			}
		}
	}
	if !m.Referee {
		return nil
	}
	if room, err = host.Show(ctx, ""); err == nil {
		_, err = host.Set(ctx, "", "referee="+room.Members[len(room.Members)-1].Key.String())
	}
	return err
}

// join tries again while nobody answers, since heavy loss can outlast one try.
func (m *match) join(ctx context.Context, p *player) (claim.MemberID, error) {
	alive := func(other *player) bool { return other.seat != p.seat && !other.Dead() }
	as := client.As{Map: m.Map}
	if p.seat == m.Peers {
		as.Role = claim.Referee
	}
	for {
		joined, err := p.Join(ctx, as, m.invite)
		switch {
		case err == nil:
			return joined.Self, nil
		case !errors.Is(err, claim.ErrUnreachable) || !slices.ContainsFunc(m.players(), alive) || len(m.deaths) > 0:
			return 0, fmt.Errorf("%s cannot join the room: %w", p.Name, cmp.Or(context.Cause(ctx), err))
		}
		time.Sleep(pollInterval)
	}
}

// awaitLinks waits until every link has a route and a round trip, at both its ends, and for a while until that route
// is the best that the stage allows. A referee must be in authority.
func (m *match) awaitLinks(ctx context.Context, seats map[claim.MemberID]int) error {
	began := time.Now()
	for i, p := range m.players() {
		unready := func(l peer.Link) bool {
			best := l.Route == claim.Direct || l.Route == m.Stage.Route(i, seats[l.Member])
			return l.Route == "" || l.RoundTrip == 0 || (!best && time.Since(began) < bestRouteLimit)
		}
		for {
			m.progress.update(fmt.Sprintf("measuring the links: %d of %d", i, m.members()))
			room, err := p.Show(ctx, "")
			if err != nil {
				return fmt.Errorf("%s is not in the room: %w", p.Name, err)
			}
			if len(room.Links) == m.members()-1 && !slices.ContainsFunc(room.Links, unready) &&
				m.Referee == (room.Referee != 0) {
				break
			}
			if slices.ContainsFunc(m.players(), (*player).Dead) {
				return client.ErrGone
			}
			time.Sleep(pollInterval)
		}
	}
	return nil
}
