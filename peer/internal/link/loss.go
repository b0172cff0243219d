package link

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	// overtaking is by how many packets one may be overtaken before it counts as lost. A count that is further ahead than that is
	// believed only after burstSilence, since its few bits could as well be those of a very late packet.
	overtaking   = 24
	burstSilence = 150 * clock.Millisecond

	// Loss is the greater of two means, over about so many packets. So it is quick to rise and slow to fall.
	shortMemory = 128
	longMemory  = 2048
	// doubt is how many losses it takes before their bursts are half believed.
	doubt = 4
)

// losses measures which of the other end's packets are lost, from their counts. The zero value has seen none.
type losses struct {
	started bool
	newest  uint8
	missing uint32 // bit i: the packet i before the newest has not come

	judged          float64 // packets, up to longMemory
	lately, usually float64 // shares that were lost
	twice           float64 // the share that were lost right after another
	lastLost        bool
}

// note takes the count of a packet that has come after a silence.
func (l *losses) note(count uint8, silence clock.Micros) {
	ahead, behind := (count-l.newest)%wire.CountSpan, (l.newest-count)%wire.CountSpan
	switch {
	case !l.started:
		l.started, l.newest = true, count
	case ahead > overtaking && silence < burstSilence || ahead == 0:
		l.missing &^= 1 << behind
	default:
		for range ahead {
			l.missing = l.missing<<1 | 1
			l.judge(l.missing>>overtaking&1 != 0)
		}
		l.missing &^= 1
		l.newest = count
	}
}

func (l *losses) judge(lost bool) {
	l.judged = min(l.judged+1, longMemory)
	l.lately += (share(lost) - l.lately) / min(l.judged, shortMemory)
	l.usually += (share(lost) - l.usually) / l.judged
	l.twice += (share(lost && l.lastLost) - l.twice) / l.judged
	l.lastLost = lost
}

func share(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// conditions returns the loss as it is reported.
func (l *losses) conditions() wire.Conditions {
	loss := max(l.lately, l.usually)
	if loss < negligible/2 {
		return wire.Conditions{}
	}
	again := (l.twice*l.judged + doubt*loss) / (l.usually*l.judged + doubt)
	return wire.Conditions{Loss: uint16(math.Round(10_000 * loss)), Again: uint8(math.Round(100 * max(again, loss)))}
}
