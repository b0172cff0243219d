package relay

import (
	"context"
	"time"

	"github.com/hitclaim/hitclaim/relay/internal/wire"
)

const (
	pingEvery = 200 * time.Millisecond
	// Once pongs are overdue, pings go faster until deadAfter, so that random loss leaves the Client live.
	overdueAfter = 500 * time.Millisecond
	hurryEvery   = 50 * time.Millisecond
)

// ping proves this member's address and keeps it proved, until ctx ends or the relay falls silent.
func (c *Client) ping(ctx context.Context, s *session) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	datagram := make([]byte, 0, wire.PingSize)
	for {
		copies := 1
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
		case <-s.challenged:
			copies = 2 // nothing is forwarded until one arrives
		}
		for range copies {
			ping, wait, err := c.nextPing(s)
			if err != nil {
				return err
			}
			c.send(ping.Append(datagram, &s.secret))
			timer.Reset(wait)
		}
	}
}

func (c *Client) nextPing(s *session) (ping wire.Ping, wait time.Duration, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if quiet := time.Since(s.heardAt); quiet > stalledAfter || quiet > deadAfter && time.Since(s.pongAt) > deadAfter {
		return ping, 0, errSilent
	}
	wait = pingEvery
	if unproved := time.Since(s.provedAt); unproved > overdueAfter && unproved < deadAfter {
		wait = hurryEvery
	}
	s.lastPing++
	return wire.Ping{Ticket: s.ticket, Number: s.lastPing, Cookie: s.cookie}, wait, nil
}

func (c *Client) takePong(pong wire.Pong, datagram []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.session
	if s == nil || pong.Number <= s.lastPong || !s.secret.Signed(datagram) {
		return
	}
	s.lastPong, s.pongAt = pong.Number, time.Now()
	if pong.Proved {
		s.provedAt = s.pongAt
	} else if pong.Cookie != s.cookie {
		signal(s.challenged)
	}
	s.cookie = pong.Cookie
}
