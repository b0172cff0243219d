package udp

import "time"

// staleAfter is how long a socket may go without being emptied before its datagrams count as stale. It is also the longest that
// they do at a stretch, so that a flood which cannot be read as fast as it comes does not make all of them so.
const staleAfter = 100 * time.Millisecond

// backlog follows whether the reader of a socket keeps up. The system's buffer holds seconds of a busy relay's traffic, and a game
// has less use for packets that late than for none.
type backlog struct {
	since time.Time // when batches began to come full; zero while they do not
	stale bool
}

// note takes a batch that has just been read.
func (b *backlog) note(full bool, now func() time.Time) {
	switch {
	case !full:
		*b = backlog{}
	case b.since.IsZero():
		b.since = now()
	case now().Sub(b.since) >= staleAfter:
		b.since = now()
		b.stale = !b.stale
	}
}

// Stale reports whether the datagram that the Handler has in hand may have waited long to be read. Dropping such datagrams empties
// the socket. Only the Handler may call it. It is never so on a system that does not read in batches.
func (c *Conn) Stale() bool { return c.backlog.stale }
