package soak

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
)

const (
	checkInterval = time.Second
	// callLimit keeps a paused member from holding up the questions to the others.
	callLimit = time.Second
)

// stage is the match.Stage of a soak.
type stage struct {
	*Config
	net     *topology
	scratch string
	room    *match.Room
	began   time.Time

	mu      sync.Mutex
	running []*child.Relay // nil while one is meant to be down
	addrs   []string       // of the relays

	faults    []Fault
	failovers []float64
	meter     meter
}

func (s *stage) Open(ctx context.Context, _, scratch string) (err error) {
	s.scratch, s.running = scratch, make([]*child.Relay, s.relays())
	if s.net, err = build(s.Config); err != nil {
		return err
	}
	for i := range s.running {
		if err := s.startRelay(ctx, i); err != nil {
			return err
		}
		s.addrs = append(s.addrs, s.running[i].Addr)
	}
	return nil
}

func (s *stage) startRelay(ctx context.Context, i int) error {
	relay, err := child.StartRelay(ctx, child.RelayConfig{
		Executable: s.Executable, Name: relayName(i), Listen: relaySubnet(i) + ".2:7400",
		KeyFile: filepath.Join(s.scratch, relayName(i)+".pem"), Network: s.net.relays[i].Enter,
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[i] = relay
	return err
}

func (s *stage) killRelay(i int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if relay := s.running[i]; relay != nil {
		relay.Kill()
		s.running[i] = nil
	}
}

func (s *stage) Seat(member int) (child.Network, []string) {
	flags := []string{"--metrics", "127.0.0.1:0"}
	if s.natOf(member) != Blocked { // or it has a wire
		flags = append(flags, match.LinkFlags(s.Link)...)
	}
	for _, addr := range s.addrs {
		flags = append(flags, "--relay", addr)
	}
	return s.net.members[member].Enter, flags
}

func (s *stage) Close() {
	for i := range s.running {
		s.killRelay(i)
	}
	if s.net != nil {
		for _, w := range s.net.wires {
			w.close()
		}
	}
}

// Run injects the faults, checks the guarantees and samples the resources, side by side.
func (s *stage) Run(ctx context.Context, room *match.Room, over <-chan struct{}) error {
	s.room, s.began = room, time.Now()
	playing, end := context.WithCancel(ctx)
	defer end()
	var (
		tasks              sync.WaitGroup
		checkErr, faultErr error
	)
	tasks.Go(func() {
		if checkErr = s.check(playing); checkErr != nil {
			end()
		}
	})
	tasks.Go(func() {
		if faultErr = s.disturb(ctx, playing); faultErr != nil {
			end()
		}
	})
	tasks.Go(func() {
		for interval := min(max(s.Duration/60, time.Second), 15*time.Second); ; {
			if s.meter.sample(playing, s.now(), s.processes()); !sleep(playing, interval) {
				return
			}
		}
	})
	select {
	case <-over:
	case <-playing.Done():
	}
	end()
	tasks.Wait()
	return cmp.Or(checkErr, faultErr)
}

// now returns the seconds of play so far.
func (s *stage) now() float64 { return time.Since(s.began).Seconds() }

func (s *stage) processes() (all []*child.Process) {
	for i := range s.Peers {
		all = append(all, s.room.Daemon(i).Process)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, relay := range s.running {
		if relay != nil {
			all = append(all, relay.Process)
		}
	}
	return all
}

// check returns the first guarantee broken. The match itself notices a daemon's death.
func (s *stage) check(ctx context.Context) error {
	a := newAuditor(s.room.LogDir())
	for sleep(ctx, checkInterval) {
		if err := cmp.Or(s.deadRelay(), a.readLogs(), a.compareLedgers(s.views(ctx))); err != nil {
			return err
		}
	}
	return s.deadRelay()
}

func (s *stage) deadRelay() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.running, func(r *child.Relay) bool { return r != nil && r.Dead() }); i >= 0 {
		return s.running[i].Death()
	}
	return nil
}

// views returns the room as each member has it. That of one which does not answer is empty.
func (s *stage) views(ctx context.Context) []client.Room {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	views := make([]client.Room, s.Peers)
	var calls sync.WaitGroup
	for i := range views {
		calls.Go(func() { views[i], _ = s.room.Daemon(i).Show(ctx, "") })
	}
	calls.Wait()
	return views
}

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
