package bot

import (
	"sync"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
)

// maxUnread is how many events wait for one body. Later ones are dropped.
const maxUnread = 256

// Inbox carries a room's verdicts and bursts from whoever drains its events to one member's bots. A bot without one is
// never knocked back, heals nobody and, under game_health, never dies. The zero value is ready, and safe for concurrent use.
type Inbox struct {
	mutex  sync.Mutex
	unread map[claim.BodyID][]peer.Event // has a key for each body that a bot plays
	wounds map[claim.BodyID]wound        // of every player
}

// wound is the damage that a body has taken in one life, less its healing.
type wound struct {
	life   uint32
	damage float64
}

// Post takes one of the room's events, of any kind.
func (in *Inbox) Post(e *peer.Event) {
	if e.Kind != peer.EventVerdict && e.Kind != peer.EventBurst && e.Kind != peer.EventLeft && e.Kind != peer.EventBodyRemoved {
		return
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	id := e.Member.Body()
	if e.Kind == peer.EventLeft || e.Kind == peer.EventBodyRemoved {
		delete(in.wounds, id)
		delete(in.unread, id)
		return
	}
	if unread, played := in.unread[id]; played && len(unread) < maxUnread {
		in.unread[id] = append(unread, *e)
	}
	if e.Kind == peer.EventVerdict && id < claim.FirstAdded {
		in.noteWound(id, &e.Entry)
	}
}

func (in *Inbox) noteWound(id claim.BodyID, entry *claim.Entry) {
	if in.wounds == nil {
		in.wounds = map[claim.BodyID]wound{}
	}
	w := in.wounds[id]
	if entry.Life > w.life {
		w = wound{life: entry.Life}
	}
	if entry.Life == w.life {
		w.damage = max(0, w.damage+loss(&entry.Verdict))
		in.wounds[id] = w
	}
}

// loss returns the health that a verdict takes. It is negative for healing.
func loss(v *claim.Verdict) float64 {
	if v.Heals {
		return -v.Damage
	}
	return v.Damage
}

// take appends the verdicts on a body, and the bursts of its projectiles, since the last call for it.
func (in *Inbox) take(dst []peer.Event, id claim.BodyID) []peer.Event {
	if in == nil {
		return dst
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.unread == nil {
		in.unread = map[claim.BodyID][]peer.Event{}
	}
	dst = append(dst, in.unread[id]...)
	in.unread[id] = in.unread[id][:0]
	return dst
}

// wounded reports whether a player needs healing.
func (in *Inbox) wounded(d *claim.Drawn) bool {
	if in == nil {
		return false
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	w := in.wounds[d.Target().Body()]
	return w.life == d.Life && w.damage > 0
}
