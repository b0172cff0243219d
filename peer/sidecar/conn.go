package sidecar

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// conn is one game's connection. One goroutine reads, carries out and answers its requests; another sends what is in
// its outbox. If the game stops reading, those two wait and nothing else does.
type conn struct {
	server  *Server
	socket  *net.TCPConn
	framing framing
	ctx     context.Context // ends with the connection
	outbox  outbox
	slow    sync.WaitGroup // requests that wait for the network or the disk

	// Of the reading goroutine.
	in      bytes.Buffer
	greeted bool
	views   views
	clock   gameClock

	// writing is held from before a request is carried out until it is answered, so no event overtakes the reply to
	// the request that caused it.
	writing  sync.Mutex
	out      bytes.Buffer
	encoding codec.Encoding // of events: that of the hello
}

// requestHead is what any request may have, beside its op's own fields.
type requestHead struct {
	ID    *codec.Label
	Op    string `api:"required"`
	Quiet bool
}

type replyHead struct {
	ID    *codec.Label
	Op    string
	OK    bool
	Error *claim.Error
}

// request is a message on its way to an answer.
type request struct {
	requestHead
	encoding codec.Encoding
	fields   codec.Value
}

// answer returns the parts of the reply, or none if none is wanted.
func (r *request) answer(result codec.Message, err error) []codec.Message {
	head := &replyHead{ID: r.ID, Op: r.Op, OK: err == nil, Error: coded(err)}
	switch {
	case err != nil:
		return []codec.Message{head}
	case r.Quiet:
		return nil
	}
	return []codec.Message{head, result}
}

func (c *conn) serve() {
	s, socket := c.server, c.socket
	defer func() { _ = socket.Close() }()
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	c.ctx = ctx
	defer s.forget(c)
	helloDue := time.AfterFunc(helloTimeout, cancel)
	defer helloDue.Stop()
	context.AfterFunc(ctx, func() { _ = socket.SetDeadline(time.Now().Add(lastWords)) })

	var err error
	if c.framing, err = s.detect(socket); err == nil {
		defer c.framing.finish()
		err = c.next()
	}
	if err != nil {
		if !errors.Is(err, io.EOF) {
			s.warnRefused(err)
		}
		cancel()
		return
	}
	helloDue.Stop()

	var delivering sync.WaitGroup
	delivering.Go(func() {
		c.deliver()
		cancel()
		_ = socket.SetReadDeadline(time.Now())
	})
	for err == nil {
		err = c.next()
	}
	if errors.Is(err, io.EOF) { // the game may have closed only its sending half, and still read
		c.slow.Wait()
	}
	cancel()
	delivering.Wait()
	c.slow.Wait()
}

// next serves one request. It returns an error if the connection is over.
func (c *conn) next() error {
	var r request
	var err error
	c.in.Reset()
	if r.encoding, err = c.framing.read(&c.in); err != nil && !errors.Is(err, errTooLong) {
		return err
	}
	if err == nil {
		err = r.parse(c.in.Bytes())
	}

	c.writing.Lock()
	defer c.writing.Unlock()
	var result codec.Message
	if err == nil {
		result, err = c.dispatch(&r)
	}
	if work, slow := result.(later); slow && err == nil {
		if err = c.start(&r, work); err == nil {
			return nil
		}
	}
	if failed := c.send(r.encoding, r.answer(result, err)); failed != nil || c.greeted {
		return failed
	}
	return err
}

func (r *request) parse(message []byte) (err error) {
	if r.fields, err = codec.Parse(r.encoding, message); err != nil {
		return err
	}
	id, err := r.fields.Take("id") // first, so that any other fault is reported with it
	if err != nil {
		return err
	}
	var first struct{ ID *codec.Label }
	if err := codec.Bind(&id, &first); err != nil {
		return err
	}
	if first.ID != nil && len(first.ID.Name) > maxNameID {
		return invalid("id", "id may have at most %d bytes", maxNameID)
	}
	r.ID = first.ID
	head, _ := r.fields.Take("op", "quiet")
	return codec.Bind(&head, &r.requestHead)
}

// later is the result of an op that waits for the network or the disk. It runs on its own goroutine, and calls reply once.
type later func(reply func(codec.Message, error))

func (c *conn) start(r *request, work later) error {
	if !c.outbox.reserve() {
		return claim.Errorf(claim.ErrLimit, "", "%d joins, leaves and loads are already under way", maxInFlight)
	}
	c.slow.Go(func() {
		work(func(result codec.Message, err error) {
			c.outbox.reply(letter{parts: r.answer(result, err), answers: r})
		})
	})
	return nil
}

// deliver empties the outbox until the connection ends, and once more.
func (c *conn) deliver() {
	for last := false; !last; {
		select {
		case <-c.outbox.wake:
		case <-c.ctx.Done():
			last = true
		}
		for _, l := range c.outbox.drain() {
			encoding := c.encoding
			if l.answers != nil {
				encoding = l.answers.encoding
			}
			c.writing.Lock()
			err := c.send(encoding, l.parts)
			c.writing.Unlock()
			if err != nil {
				return
			}
		}
	}
}

func (c *conn) send(e codec.Encoding, parts []codec.Message) error {
	if parts == nil {
		return nil
	}
	c.out.Reset()
	codec.Print(&c.out, e, parts...)
	return c.framing.write(e, c.out.Bytes())
}
