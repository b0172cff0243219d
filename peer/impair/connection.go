package impair

import (
	"fmt"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// Limits on an Uplink, and on the time between Outages.
const (
	MinRate  = 10_000         // bits a second
	MaxRate  = 10_000_000_000 // the same
	MaxQueue = 10 * time.Second
	MaxEvery = time.Hour
)

// udpHeaders is what IPv4 and UDP add to a datagram.
const udpHeaders = 28

// Uplink is a bottleneck with a queue in front of it, as a home router has. The zero Uplink has no limit.
type Uplink struct {
	Rate  int64         // bits a second, IPv4 and UDP headers included
	Queue time.Duration // a packet that would wait for longer is dropped
}

// Outage loses every packet for Length, once in Every. The zero Outage loses none.
type Outage struct {
	Length, Every time.Duration
}

func (u Uplink) validate() error {
	switch {
	case u == Uplink{}:
	case u.Rate < MinRate || u.Rate > MaxRate:
		return fmt.Errorf("the uplink is %d bit/s; it must be from %d kbit/s to %d Gbit/s", u.Rate, MinRate/1000, MaxRate/1_000_000_000)
	case u.Queue <= 0 || u.Queue > MaxQueue:
		return fmt.Errorf("the uplink's queue is %v; it must be above 0, and at most %v", u.Queue, MaxQueue)
	}
	return nil
}

func (o Outage) validate() error {
	if o.Every >= time.Millisecond && o.Every < o.Length && o.Length <= MaxEvery {
		return fmt.Errorf("an outage of %v every %v is impossible; it must end before the next. The length comes first, "+
			"as in %[2]v/%[1]v", o.Length, o.Every)
	}
	if o != (Outage{}) && (o.Length < time.Millisecond || o.Length >= o.Every || o.Every > MaxEvery) {
		return fmt.Errorf("an outage of %v every %v is impossible; it must last at least 1ms, end before the next, "+
			"and come at least every %v", o.Length, o.Every, MaxEvery)
	}
	return nil
}

// connection is the state of a Line's Uplink and Outage.
type connection struct {
	phase     uint64  // shifts the outages, so that lines with different seeds do not have them together
	backlog   float64 // bits in the queue, at drainedAt
	drainedAt clock.Micros
	offered   int64 // bytes
}

// Depart takes a UDP payload of so many bytes through the sender's own connection: the Profile's Uplink and Outage. It returns
// how long the packet waits before it sets out, which is when to Pass it. A change of rate does not move those that wait already.
func (l *Line) Depart(now clock.Micros, size int) (wait clock.Micros, lost bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.offered += int64(size + udpHeaders)
	if uplink := l.profile.Uplink; uplink.Rate > 0 {
		if wait = l.backlogAt(now); wait > clock.Of(uplink.Queue) {
			return 0, true
		}
		l.backlog += float64(8 * (size + udpHeaders))
		wait = l.backlogAt(now)
	}
	if outage := l.profile.Outage; outage.Every > 0 {
		every := uint64(clock.Of(outage.Every))
		if (uint64(now+wait)+l.phase%every)%every < uint64(clock.Of(outage.Length)) {
			return 0, true
		}
	}
	return wait, false
}

// Offered returns the bytes that Depart has been given, with their IPv4 and UDP headers.
func (l *Line) Offered() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.offered
}

// Backlog returns how long the Uplink needs to empty its queue.
func (l *Line) Backlog(now clock.Micros) clock.Micros {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.backlogAt(now)
}

func (l *Line) backlogAt(now clock.Micros) clock.Micros {
	rate := float64(l.profile.Uplink.Rate)
	if rate == 0 {
		l.backlog = 0
		return 0
	}
	if now > l.drainedAt {
		l.backlog = max(0, l.backlog-rate*(now-l.drainedAt).Seconds())
		l.drainedAt = now
	}
	return clock.Micros(l.backlog / rate * float64(clock.Second))
}
