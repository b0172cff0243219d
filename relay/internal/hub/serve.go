package hub

import (
	"crypto/subtle"
	"fmt"
	"io"
	"net/netip"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay/internal/wire"
)

const (
	silentAfter = 15 * time.Second
	// A control message costs one unit, and one more for each whole KiB. Past the rate, the stream is read slower.
	unitsPerSecond = 2000
	unitBytes      = 1024
	pause          = 20 * time.Millisecond // also the least time between two batches of news
)

// Stream is a control stream. Reset ends it at once, and fails any read or write under way.
type Stream interface {
	io.ReadWriteCloser
	Reset() error
}

// Serve speaks on the control stream of an authenticated key, and closes it. It calls accepted, unless it refuses the
// member, just before the welcome. The error says why the stream ended.
func (h *Hub) Serve(stream Stream, key claim.Key, ip netip.Addr, accepted func()) error {
	c := &control{hub: h, stream: stream}
	c.watchdog = time.AfterFunc(silentAfter, c.hangUp)
	defer c.watchdog.Stop()

	var hello wire.Message
	if _, err := hello.Read(stream, make([]byte, wire.HelloSize)); err != nil || hello.Kind != wire.Hello {
		c.hangUp()
		return fmt.Errorf("%w: no hello", wire.ErrMalformed)
	}
	reason := wire.WrongToken
	if h.config.Token == "" || subtle.ConstantTimeCompare(hello.Token[:], h.token[:]) == 1 {
		c.member, reason = h.join(key, ip, c.hangUp)
	}
	if c.member == nil {
		h.counters.refused[reason].Add(1)
		c.send(&wire.Message{Kind: wire.Refusal, Reason: reason})
		_ = stream.Close() // a reset could overtake the refusal
		return fmt.Errorf("refused: %s", reasonNames[reason])
	}
	accepted()
	c.send(&wire.Message{Kind: wire.Welcome, Ticket: c.member.ticket, Secret: c.member.secret})
	if public := h.public.Load(); public != nil {
		c.send(&wire.Message{Kind: wire.Announce, Addr: *public})
	}

	var telling sync.WaitGroup
	done := make(chan struct{})
	telling.Go(func() { c.tell(done) })
	err := c.listen()
	h.leave(c.member)
	c.hangUp()
	close(done)
	telling.Wait()
	return err
}

type control struct {
	hub      *Hub
	stream   Stream
	member   *member
	watchdog *time.Timer // also ends a member that does not read, since listen then waits in a write
	writing  sync.Mutex
}

func (c *control) hangUp() { _ = c.stream.Reset() }

func (c *control) send(m *wire.Message) { c.write(m.Append(nil)) }

// write leaves it to listen to notice a failure.
func (c *control) write(messages []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.stream.Write(messages); err != nil {
		c.hangUp()
	}
}

func (c *control) listen() error {
	var m wire.Message
	buffer, budget := make([]byte, wire.MaxToRelay), newBucket(unitsPerSecond)
	for {
		size, err := m.Read(c.stream, buffer)
		if err != nil {
			return err
		}
		c.watchdog.Reset(silentAfter)
		cost := 1 + size/unitBytes
		for !budget.has(c.hub.now(), cost) {
			time.Sleep(pause)
		}
		budget.take(cost)
		c.hub.expire(c.member)

		switch m.Kind {
		case wire.Heartbeat:
			c.send(&m)
		case wire.Allow:
			c.hub.allow(c.member, m.Keys)
		case wire.AllowHidden:
			c.hub.allowHidden(c.member, m.Keys)
		case wire.List:
			c.hub.list(c.member, m.Topics)
		case wire.Find:
			c.send(&wire.Message{Kind: wire.Found, Topic: m.Topic, Listings: c.hub.find(c.member, m.Topic)})
		default:
			if !m.Kind.Later() {
				return fmt.Errorf("%w: kind %d from a member", wire.ErrMalformed, m.Kind)
			}
		}
	}
}

func (c *control) tell(done <-chan struct{}) {
	told := map[claim.Key]wire.Peer{}
	for {
		select {
		case <-done:
			return
		case <-c.member.news:
		}
		if news := c.hub.appendNews(nil, c.member, told); len(news) > 0 {
			c.write(news)
		}
		time.Sleep(pause)
	}
}
