package sidecar

import "github.com/hitclaim/hitclaim/claim/clock"

const (
	// clockWindow is how long a fast request vouches for the offset: between one and two of these. So the offset
	// follows drift, and a clock that paused, within that time.
	clockWindow = clock.Second
	// clockJump is the delay beyond which the game's clock is taken to have been set back or stopped.
	clockJump = 500 * clock.Millisecond
)

// gameClock maps a game's timestamps onto the node's clock. Each request shows the offset between the two, plus the
// time that it took to arrive. The least of the recent ones is nearest the truth, and keeps the spacing that the game
// gave its stamps. The zero value is ready.
type gameClock struct {
	started        bool
	since          clock.Micros // start of the present window
	present, prior clock.Micros // least offsets
}

// convert never returns a time later than now.
func (g *gameClock) convert(stamp, now clock.Micros) clock.Micros {
	offset := now - stamp
	switch {
	case !g.started, offset-min(g.present, g.prior) > clockJump, now-g.since >= 2*clockWindow:
		*g = gameClock{started: true, since: now, present: offset, prior: offset}
	case now-g.since >= clockWindow:
		g.since, g.prior, g.present = now, g.present, offset
	default:
		g.present = min(g.present, offset)
	}
	return stamp + min(g.present, g.prior)
}

// roomTime returns 0, which means the present, for a request with no stamp.
func (c *conn) roomTime(r *room, stamp *clock.Micros) clock.Micros {
	if stamp == nil {
		return 0
	}
	return c.clock.convert(*stamp, r.Now())
}
