package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// spawnRange is the most metres on foot from a spawn to an enemy or, with none alive, to the middle of the level.
	spawnRange = 15.0
	// A bot is trapped after this long off the map, or without getting anywhere.
	lostTime    = 2 * clock.Second
	trappedTime = 6 * clock.Second
)

// discRadius is that of the flat disc around the origin that bots stay on in open space. It grows with the room.
func discRadius(members int) float64 { return 6 * math.Sqrt(float64(max(4, members))) }

func (b *Bot) spawn() {
	body, ok := b.spawnPoint()
	if !ok {
		return
	}
	slot := b.hands.turn() // the round of weapons goes on from life to life
	if b.status.Life == 0 {
		slot = b.random.IntN(max(1, len(b.status.Slots)))
	}
	b.begin(body)
	b.hands.slot = slot
	_ = b.game.Spawn(b.animated())
}

// begin puts the bot somewhere, with nothing in mind.
func (b *Bot) begin(body nav.Body) {
	b.legs = legs{Body: body}
	b.gait = gait{}
	b.eyes = eyes{}
	b.hands = hands{}
	b.hands.trigger.takeUp(b.now)
	b.plan = plan{anchor: body.Position, anchoredAt: b.now, mappedAt: b.now}
}

func (b *Bot) spawnPoint() (nav.Body, bool) {
	m := b.guide.Map
	if m == nil {
		radius := discRadius(len(b.status.Terms.Members)) * (0.5 + 0.4*b.random.Float64())
		return nav.Body{Position: geom.Direction(2*math.Pi*b.random.Float64(), 0).Scale(radius)}, true
	}
	centre, found := m.Heart(), 0
	for i := range b.view {
		d := &b.view[i]
		if !d.Alive || !b.isEnemy(d) {
			continue
		}
		if spot := m.Near(b.metres(d.Position)); spot != nav.Nowhere {
			if found++; b.random.IntN(found) == 0 {
				centre = spot
			}
		}
	}
	return b.guide.Stand(b.route.Around(m, centre, spawnRange, b.random))
}

// giveUpIfTrapped ends a life that a change to the level has walled in or left with no floor. The only other ways out
// are through a wall, or a teleport.
func (b *Bot) giveUpIfTrapped() {
	p, m := &b.plan, b.guide.Map
	if m == nil {
		return
	}
	if b.legs.SpotOn(m) != nav.Nowhere {
		p.mappedAt = b.now
	}
	// Under a metre a second, standing still shows nothing.
	if b.rules().Movement.Run < b.rules().UnitsPerMetre || b.now <= min(p.mappedAt+lostTime, p.anchoredAt+trappedTime) {
		return
	}
	p.mappedAt, p.anchoredAt = b.now, b.now
	if b.rules().GameHealth {
		_ = b.game.Die(peer.Death{Cause: "trapped"})
		return
	}
	_ = b.game.Adjust(peer.Adjustment{Health: -b.status.Health, Cause: "trapped"})
}
