package delivery

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// virtualClaims is enough to fix a p99 to within about a millisecond.
const virtualClaims = 20_000

// sizes holds the bytes of hitclaim's messages, without framing, which the peers are given to carry.
type sizes struct {
	pose, claim, verdict int // claim includes its shot
}

type simulation struct {
	sample sample
	sizes  sizes
}

// simulate plays the duel in virtual time, which shows what the resend schedule costs without the machine's noise.
func simulate(tb testing.TB, profile impair.Profile, claims int) simulation {
	world, random := sim.New(1, profile), rand.New(rand.NewPCG(1, 1))
	now := func() time.Time { return time.Time{}.Add(world.Now().Duration()) }
	host, err := world.Create(sim.Config{Name: "shooter"}, duelRules(tb))
	must(tb, err)
	invite, err := host.Invite()
	must(tb, err)
	guest, err := world.Join(sim.Config{Name: "target"}, invite)
	must(tb, err)
	world.Run(clock.Of(setUpLimit))

	var (
		d      = newDuel(host.Game, guest.Game)
		watch  stopwatch
		events []peer.Event
	)
	host.Every(clock.Of(frame), func() { must(tb, d.pose(shooter)) })
	guest.Every(clock.Of(frame), func() { must(tb, d.pose(target)) })
	world.Run(5 * clock.Second)
	newest := noteSizes(tb, world)
	judged := func(v *claim.Verdict) { watch.stop(v.Claim, now()) }
	run := func(span time.Duration) {
		world.RunUntil(clock.Of(span), func() bool {
			events = d.read(shooter, events, judged)
			events = d.read(target, events, judged)
			return false
		})
	}
	for range claims {
		must(tb, d.fire(watch.start(now(), true)))
		run(shotGap + time.Duration(random.Int64N(int64(shotSpread))))
	}
	run(time.Second)
	return simulation{watch.sample(), sizes{
		pose: newest[wire.KindBeat], claim: newest[wire.KindShot] + newest[wire.KindClaim],
		verdict: newest[wire.KindEntry],
	}}
}

// noteSizes returns a map that keeps the size of the newest message of each kind to cross the world.
func noteSizes(tb testing.TB, world *sim.World) map[wire.Kind]int {
	var (
		newest  = map[wire.Kind]int{}
		codec   = wire.NewCodec()
		packet  wire.Packet
		message wire.Message
	)
	world.Fault = func(_, _ *sim.Member, data []byte) int {
		must(tb, packet.Decode(data))
		for _, f := range packet.Frames {
			if f.Class < wire.Ack && codec.Decode(f.Data, &message) == nil { // a fragment is no message
				newest[message.Kind] = len(f.Data)
			}
		}
		return 1
	}
	return newest
}
