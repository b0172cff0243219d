package match

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// Stage is the network that a match is played on. Members are counted from 0.
type Stage interface {
	// Open readies the network, and may keep files in scratch. Close follows even if it fails.
	Open(ctx context.Context, executable, scratch string) error
	// Seat says where a member's daemon runs, and with what further flags.
	Seat(member int) (child.Network, []string)
	// Route is the best that a link can reach. Play waits a while for it.
	Route(from, to int) claim.Route
	// Run goes on beside play. Once over is closed it mends whatever it has broken, and returns. An error ends play.
	Run(ctx context.Context, room *Room, over <-chan struct{}) error
	Close()
}

// LinkFlags returns the flags that make a daemon impair what it sends.
func LinkFlags(link impair.Profile) []string {
	flags := []string{
		"--ping", (2 * link.Delay).String(),
		"--jitter", link.Jitter.String(),
		"--loss", strconv.FormatFloat(100*link.Loss, 'f', -1, 64) + "%",
	}
	if outage := link.Outage; outage.Every > 0 {
		flags = append(flags, "--outage", fmt.Sprintf("%v/%v", outage.Length, outage.Every))
	}
	if uplink := link.Uplink; uplink.Rate > 0 {
		flags = append(flags, "--uplink", fmt.Sprintf("%dbit/%v", uplink.Rate, uplink.Queue))
	}
	return flags
}

// Loopback is the stage on which every daemon, and the relay if the route needs one, is on 127.0.0.1.
type Loopback struct {
	Forced claim.Route
	Link   impair.Profile // of each daemon's sends
	Trace  string         // a file of delays, in place of the Link's

	relay *child.Relay
}

// Open starts the relay.
func (l *Loopback) Open(ctx context.Context, executable, scratch string) (err error) {
	if l.Forced != claim.Direct {
		l.relay, err = child.StartRelay(ctx, child.RelayConfig{
			Executable: executable, Name: "the relay", Listen: "127.0.0.1:0",
			KeyFile: filepath.Join(scratch, "relay.pem"),
		})
	}
	return err
}

// Seat is the same for all.
func (l *Loopback) Seat(int) (child.Network, []string) {
	flags := append(LinkFlags(l.Link), "--listen", "127.0.0.1:0")
	if l.Trace != "" {
		flags = append(flags, "--trace", l.Trace)
	}
	if l.relay != nil {
		flags = append(flags, "--relay", l.relay.Addr, "--route", string(l.Forced))
	}
	return nil, flags
}

// Route is the forced one.
func (l *Loopback) Route(_, _ int) claim.Route { return l.Forced }

// Run watches the relay.
func (l *Loopback) Run(_ context.Context, _ *Room, over <-chan struct{}) error {
	if l.relay == nil {
		return nil
	}
	select {
	case <-l.relay.Exited():
		return l.relay.Death()
	case <-over:
		return nil
	}
}

// Close ends the relay.
func (l *Loopback) Close() {
	if l.relay != nil {
		l.relay.Kill()
	}
}
