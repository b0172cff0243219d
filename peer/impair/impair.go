// Package impair decides what a bad network does to each packet: how long it takes, and whether it arrives.
//
// A Line does no I/O and reads no clock, so the same Line serves a real socket and a simulation in virtual time.
package impair

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// MaxDelay is the greatest Delay, and the greatest Jitter, of a valid Profile.
const MaxDelay = 10 * time.Second

// Profile describes one direction of a link. Each packet is lost with probability Loss, or else takes
// max(0, Delay + N(0, Jitter)). Packets are independent, so jitter reorders them. The zero Profile is a perfect link.
type Profile struct {
	Delay  time.Duration // one way: half of the ping
	Jitter time.Duration // standard deviation
	Loss   float64       // 0 to 1
	Trace  *Trace        // if not nil, half of its round trip stands in for Delay, and its losses add to Loss
	Bursts Bursts        // further losses, which come together
	Uplink Uplink
	Outage Outage
}

// Bursts is a Gilbert-Elliott chain that is stepped once a packet, and loses every packet while it is in its lossy state.
// The zero Bursts loses none.
type Bursts struct {
	Enter, Leave float64 // the chances of entering that state, and of leaving it
}

// Validate reports the first field that is out of range.
func (p Profile) Validate() error {
	switch {
	case p.Delay < 0 || p.Delay > MaxDelay:
		return fmt.Errorf("one-way delay is %v; it must be from 0 to %v", p.Delay, MaxDelay)
	case p.Jitter < 0 || p.Jitter > MaxDelay:
		return fmt.Errorf("jitter is %v; it must be from 0 to %v", p.Jitter, MaxDelay)
	case !(p.Loss >= 0 && p.Loss <= 1): // written so that NaN fails
		return fmt.Errorf("loss is %.6g%%; it must be from 0%% to 100%%", 100*p.Loss)
	case p.Bursts != Bursts{} && !(p.Bursts.Enter > 0 && p.Bursts.Enter <= 1 && p.Bursts.Leave > 0 && p.Bursts.Leave <= 1):
		return fmt.Errorf("the chances that a burst begins and ends are %v and %v; both must be above 0, and at most 1",
			p.Bursts.Enter, p.Bursts.Leave)
	}
	return cmp.Or(p.Uplink.validate(), p.Outage.validate())
}

// Line applies a Profile to a sequence of packets. The same seed gives the same fates. It is safe for concurrent use.
type Line struct {
	mu      sync.Mutex
	profile Profile
	random  *rand.Rand
	started bool         // whether a packet has passed since the Trace was set
	start   clock.Micros // when that packet was sent
	inBurst bool
	connection
}

// New returns a Line with a valid Profile.
func New(p Profile, seed uint64) *Line {
	// PCG's state is 128 bits. Spreading the seed over both halves keeps lines seeded 1, 2, 3... unrelated.
	const spread = 0x9e3779b97f4a7c15
	wide := (seed + 1) * spread
	return &Line{profile: p, random: rand.New(rand.NewPCG(seed, wide)), connection: connection{phase: wide}}
}

// Set replaces the Profile, from the next packet on. A new Trace starts from its beginning; the same one plays on.
func (l *Line) Set(p Profile) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p.Trace != l.profile.Trace {
		l.started = false
	}
	l.profile = p
}

// Profile returns the present Profile.
func (l *Line) Profile() Profile {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.profile
}

// Pass decides the fate of one packet on its way, given the time at which it is sent. Only a Trace depends on that time.
// The delay of a lost packet is 0.
func (l *Line) Pass(now clock.Micros) (delay clock.Micros, lost bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Both numbers are always drawn, so that runs with one seed and different profiles stay comparable.
	chance, deviation := l.random.Float64(), l.random.NormFloat64()
	base := l.profile.Delay
	if trace := l.profile.Trace; trace != nil {
		if !l.started {
			l.started, l.start = true, now
		}
		// Concurrent senders can read the clock in one order and get here in the other.
		base, lost = trace.At(time.Duration(max(0, now-l.start)) * time.Microsecond)
		base /= 2
	}
	if l.stepBursts() || lost || chance < l.profile.Loss {
		return 0, true
	}
	return clock.Of(max(0, base+time.Duration(deviation*float64(l.profile.Jitter)))), false
}

// stepBursts reports whether the next packet falls in a burst.
func (l *Line) stepBursts() bool {
	switch bursts := l.profile.Bursts; {
	case bursts == Bursts{}:
		l.inBurst = false
	case l.inBurst:
		l.inBurst = l.random.Float64() >= bursts.Leave
	default:
		l.inBurst = l.random.Float64() < bursts.Enter
	}
	return l.inBurst
}
