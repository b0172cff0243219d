package socket

import (
	"container/heap"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/relay/udp"
)

const (
	// maxQueued bounds the packets that wait to leave one socket, delayed ones included.
	maxQueued = 8192
	// linger is how long a closing socket waits for its queue, so that goodbyes leave.
	linger = time.Second
)

// outbox writes packets when they are due, on a goroutine of its own: a write blocks when the system's buffer is
// full, and those who post must not.
type outbox struct {
	conn    *udp.Conn
	line    *impair.Line
	sources sources       // used only by run
	wake    chan struct{} // the earliest packet has changed, or the outbox has closed
	done    chan struct{} // run has returned

	mu     sync.Mutex
	queue  queue
	spare  []*parcel // written parcels, kept for their buffers
	posted uint64
	closed bool
}

type parcel struct {
	udp.Datagram
	due   clock.Micros
	order uint64 // keeps packets that are due together in the order posted
}

func newOutbox(conn *udp.Conn, line *impair.Line) *outbox {
	o := &outbox{
		conn: conn, line: line, sources: newSources(),
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	go o.run()
	return o
}

// origin is the same for every socket, since those of one daemon share a Line.
var origin = time.Now()

func (o *outbox) now() clock.Micros { return clock.Of(time.Since(origin)) }

// post copies a packet into the queue. A packet that the line loses counts as posted.
func (o *outbox) post(to udp.Path, packet, control []byte) bool {
	due := o.now()
	if o.line != nil {
		wait, dropped := o.line.Depart(due, len(packet))
		delay, lost := o.line.Pass(due + wait)
		if dropped || lost {
			return true
		}
		due += wait + delay
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed || len(o.queue) >= maxQueued {
		return false
	}
	p := o.blank()
	p.Datagram = udp.Datagram{To: to, Data: append(p.Data[:0], packet...), Control: append(p.Control[:0], control...)}
	p.due = due
	p.order = o.posted
	o.posted++
	heap.Push(&o.queue, p)
	if o.queue[0] == p {
		o.signal()
	}
	return true
}

func (o *outbox) blank() *parcel {
	last := len(o.spare) - 1
	if last < 0 {
		return new(parcel)
	}
	p := o.spare[last]
	o.spare = o.spare[:last]
	return p
}

func (o *outbox) signal() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) run() {
	defer close(o.done)
	timer := time.NewTimer(0)
	defer timer.Stop()
	send := o.conn.NewSender(o.write)
	var due []*parcel
	var batch []udp.Datagram
	for {
		var wait clock.Micros
		switch due, wait = o.next(due); {
		case len(due) > 0:
			batch = batch[:0]
			for _, p := range due {
				batch = append(batch, p.Datagram)
			}
			send(batch)
		case wait == 0:
			return
		case wait == clock.Never:
			<-o.wake
		default:
			timer.Reset(wait.Duration())
			select {
			case <-timer.C:
			case <-o.wake:
			}
		}
	}
}

// next takes back the parcels last written. It returns those that are due, or else how long to wait for one, or
// neither once the outbox is closed and empty.
func (o *outbox) next(written []*parcel) (due []*parcel, wait clock.Micros) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.spare, due = append(o.spare, written...), written[:0]
	for now := o.now(); len(o.queue) > 0 && len(due) < udp.MaxBatch; {
		if wait = o.queue[0].due - now; wait > 0 {
			return due, wait
		}
		due = append(due, heap.Pop(&o.queue).(*parcel))
	}
	if o.closed {
		return due, 0
	}
	return due, clock.Never
}

// write sends a datagram that could not go in a batch, and waits if the system's buffer is full. It ignores errors: to
// its sender, a datagram that the system refuses is one more lost on the way.
func (o *outbox) write(d udp.Datagram) {
	if d.To.Local.IsValid() {
		if _, _, err := o.conn.WriteMsgUDPAddrPort(d.Data, o.sources.control(d.To.Local), d.To.Remote); err == nil {
			return
		}
		// The machine may have lost that address. The receiver follows us to another.
	}
	_, _, _ = o.conn.WriteMsgUDPAddrPort(d.Data, d.Control, d.To.Remote)
}

func (o *outbox) isClosed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.closed
}

// drain refuses further packets, and waits at most linger for the rest to leave.
func (o *outbox) drain() {
	o.mu.Lock()
	o.closed = true
	o.mu.Unlock()
	o.signal()
	select {
	case <-o.done:
	case <-time.After(linger):
	}
}

// stop discards what drain left, and waits for the goroutine. Closing the connection first ends a blocked write.
func (o *outbox) stop() {
	o.mu.Lock()
	o.queue = nil
	o.mu.Unlock()
	o.signal()
	<-o.done
}

// queue is a heap with the earliest parcel first.
type queue []*parcel

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(p any)    { *q = append(*q, p.(*parcel)) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.due < b.due || a.due == b.due && a.order < b.order
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
