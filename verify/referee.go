package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Refereed is what a referee knows of a target, in place of the target's own word.
type Refereed struct {
	Present bool   // the receiver is a referee, and the rest is set
	Life    uint32 // in the ledger
	Alive   bool
	Delay   clock.Micros // see ViewDelay
	// MostDelay is Delay if the target's poses reach the shooter no faster than they would by way of the referee.
	MostDelay clock.Micros
}

// ViewDelay is a referee's estimate of how old the shooter's view of a target is when the shot arrives. It rests on no
// stamp of the shooter's. The shot took half the shooter's round trip. The target's pose went straight to the shooter, on
// a link that the referee cannot measure and takes to be the mean of its own two.
func ViewDelay(r *rules.Rules, shooter, target *Link) clock.Micros {
	return shooter.RoundTrip/2 + (shooter.RoundTrip+min(target.RoundTrip, r.RewindCap))/4 + r.ViewDelay
}

// MostViewDelay returns Refereed.MostDelay.
func MostViewDelay(r *rules.Rules, shooter, target *Link) clock.Micros {
	return shooter.RoundTrip + target.RoundTrip/2 + r.ViewDelay
}

// Rewind returns a target as it was a delay before now, which is on the target's clock. It goes back no further than the
// cap, or than a teleport. A life that has ended since is drawn as the shooter saw it, and Blow refuses a hit on it. The
// history is only read.
func Rewind(target *claim.History, now, delay clock.Micros, k *KnownShot) (claim.Drawn, bool) {
	present := target.Newest()
	if present == nil {
		return claim.Drawn{}, false
	}
	interval := k.Terms.Rules.Of(present.Kind).PoseInterval()
	was, ok := target.Draw(now-min(delay, k.Terms.RewindCap(k.Weapon)), interval)
	for ok && was.Breaks != present.Breaks && was.Life == present.Life && present.Alive {
		_, next := target.Around(was.Time)
		if next == nil {
			break
		}
		was, _ = target.Draw(next.Time, interval)
	}
	return was, ok
}
