package hub

import "time"

// A bucket admits a rate per second, and a burst of one second's worth. It is not safe for concurrent use.
type bucket struct {
	rate, tokens float64
	filledAt     time.Duration
}

func newBucket(rate int) bucket { return bucket{rate: float64(rate), tokens: float64(rate)} }

// emptyBucket is for a member, who could otherwise refill its own by saying hello again.
func emptyBucket(rate int, now time.Duration) bucket {
	return bucket{rate: float64(rate), filledAt: now}
}

// has does not take the tokens, so that a packet that one limit stops is not charged to another.
func (b *bucket) has(now time.Duration, n int) bool {
	b.tokens, b.filledAt = min(b.rate, b.tokens+b.rate*float64(now-b.filledAt)/float64(time.Second)), now
	return b.tokens >= float64(n)
}

func (b *bucket) take(n int) { b.tokens -= float64(n) }
