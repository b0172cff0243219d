package track

import (
	"cmp"
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A member adds and removes its bodies without asking anyone, so two may take the room's last place at once. Every member
// then bars the same body, that of the newer owner, and its owner removes it.

const (
	// Each member has a range of IDs, by the epoch that admitted it.
	serialBits, ranges = 18, 1 << 12

	addInterval = clock.Second / 64
	addBurst    = 2 * rules.MaxBodies * addInterval

	// maxExisting is how many added bodies a member keeps, with those that are barred. A view and a host's cuts hold no more.
	maxExisting = 2 * rules.MaxBodies

	// goneRetention is how long a removed body is kept. It outlasts any flight, and any silence that a member comes back from.
	goneRetention = 15 * clock.Second
	maxGone       = rules.MaxBodies
	// maxForgotten is how many IDs are remembered after that, so that messages which name them do not wait.
	maxForgotten = 4096
)

// census is what the track knows of added bodies, besides each itself.
type census struct {
	adding    meter.Meter
	serial    uint32 // of the last that this member added
	forgotten *simplelru.LRU[claim.BodyID, struct{}]
}

func (c *census) remember(id claim.BodyID) {
	if c.forgotten == nil {
		c.forgotten, _ = simplelru.NewLRU[claim.BodyID, struct{}](maxForgotten, nil) // fails only for a size below 1
	}
	c.forgotten.Add(id, struct{}{})
}

// Knows reports whether a member or a body is in the room, or has lately left it.
func (t *Track) Knows(id claim.MemberID) bool {
	return t.byID[id.Body()] != nil || t.room.Knows(id) || (t.forgotten != nil && t.forgotten.Contains(id.Body()))
}

func (t *Track) firstID(owner claim.MemberID) claim.BodyID {
	return claim.FirstAdded + claim.BodyID(t.room.Terms.Member(owner).Joined%ranges)<<serialBits
}

// AddOwn adds a body for this member's game, and announces it. The body has no pose yet.
func (t *Track) AddOwn(now clock.Micros, kind string, team uint8) (*Body, error) {
	if err := t.checkRoomFor(kind); err != nil {
		return nil, err
	}
	if !t.adding.Take(now, addInterval, addBurst) {
		return nil, claim.Errorf(claim.ErrLimit, "", "at most 64 bodies a second can be added, in bursts of 512")
	}
	who := claim.Identity{Owner: t.room.Self.ID, Kind: kind, Team: team}
	for who.ID == 0 || t.Knows(who.ID.Field()) {
		t.serial = (t.serial + 1) % (1 << serialBits)
		who.ID = t.firstID(who.Owner) + claim.BodyID(t.serial)
	}
	b := t.enter(now, t.room.Self, wire.Added{Identity: who})
	t.own(b)
	t.Announce(b)
	return b, nil
}

func (t *Track) checkRoomFor(name string) error {
	terms := t.room.Terms
	kind, all, alike := terms.Rules.Body(name), 0, 0
	for _, b := range t.Bodies {
		if b.Added() && b.InPlay() {
			all++
			if b.Kind == name {
				alike++
			}
		}
	}
	switch {
	case kind == nil:
		return claim.Errorf(claim.ErrInvalid, "kind", "the rules have no kind of body %.64q; describe it under [bodies.KIND]", name)
	case kind.Mesh != "" && terms.Level == nil:
		return claim.Errorf(claim.ErrInvalid, "kind", "a %s carries the mesh %q, and the room has no level", name, kind.Mesh)
	case t.Modified:
	case kind.Owner == rules.Host && terms.Host().ID != t.room.Self.ID:
		return claim.Errorf(claim.ErrNotHost, "kind", `only the host can add a %s, unless bodies.%[1]s.owner is "any"`, name)
	case all >= rules.MaxBodies || t.existing(nil) >= maxExisting:
		return claim.Errorf(claim.ErrLimit, "", "a room holds at most %d added bodies; remove one first", rules.MaxBodies)
	case kind.Max == 0:
		return claim.Errorf(claim.ErrLimit, "kind", "bodies.%s.max is 0, so none can be added", name)
	case alike >= kind.Max:
		return claim.Errorf(claim.ErrLimit, "kind", "bodies.%s.max is %d, and that many exist; remove one first", name, kind.Max)
	}
	return nil
}

func (t *Track) enter(now clock.Micros, owner *roster.Member, a wire.Added) *Body {
	b := t.insert(owner, a.Identity)
	t.inheritCadence(b)
	t.room.Observe(&record.Record{Type: record.TypeBody, At: now, Body: b.Identity()})
	if a.Gone == "" {
		t.room.Out.Tell(&outbox.Event{Kind: outbox.BodyAdded, Body: b.Identity()})
		return b
	}
	b.Gone, b.GoneAt = a.Gone, now
	t.room.Out.Log(&record.Record{Type: record.TypeRemoved, At: now, Body: b.Identity(), Why: a.Gone})
	return b
}

// inheritCadence has a new body wait for the weapons of those of its kind that its owner has removed. Otherwise a member could
// throw each away after one shot. The host is trusted with its own kinds.
func (t *Track) inheritCadence(b *Body) {
	if kind := t.room.Terms.Rules.Body(b.Kind); kind == nil || kind.Owner == rules.Host {
		return
	}
	for _, old := range t.Bodies {
		if old.Gone == "" || old.Owner != b.Owner || old.Kind != b.Kind {
			continue
		}
		if last := old.Known(old.NewestShot()); last != nil && last.Weapon != nil {
			b.Succeed(last)
		}
	}
}

// Admit takes another member's added body that is new to this one, and returns it unless it cannot be so. Only the host
// has bodies outside its own range of IDs.
func (t *Track) Admit(now clock.Micros, a wire.Added) *Body {
	owner := t.room.Member(a.Owner)
	if owner == nil || owner == t.room.Self || t.Knows(a.ID.Field()) {
		return nil
	}
	foreign := a.ID-t.firstID(a.Owner) >= 1<<serialBits && t.room.Terms.Host().ID != a.Owner
	if foreign || (a.Gone == "" && t.existing(owner) >= rules.MaxBodies) || !t.HasPlace(now, owner, a) {
		t.room.Out.Strays++
		return nil
	}
	return t.enter(now, owner, a)
}

// HasPlace reports whether this member can take in one more body of an owner's, and spends the owner's allowance on it.
func (t *Track) HasPlace(now clock.Micros, owner *roster.Member, a wire.Added) bool {
	return (a.Gone != "" || t.existing(nil) < maxExisting) && owner.TakeBody(now)
}

// existing counts an owner's added bodies that have not been removed, or with nil everyone's.
func (t *Track) existing(owner *roster.Member) (count int) {
	for _, b := range t.Bodies {
		if b.Added() && b.Gone == "" && (owner == nil || b.Owner == owner) {
			count++
		}
	}
	return count
}

// Remove ends an added body. Its last pose is a death, so that it is neither hit nor in the way from then on.
func (t *Track) Remove(now clock.Micros, b *Body, why claim.Departure) {
	if b.Gone != "" {
		return
	}
	b.Gone, b.GoneAt = why, now
	if last := b.History.Newest(); last != nil && last.Alive {
		end := *last
		end.Number++
		end.Time++
		end.Breaks++
		end.Alive = false
		end.Velocity = geom.Vec{}
		b.takeBreak(now, t.room.Terms, &end)
	}
	t.room.Out.Log(&record.Record{Type: record.TypeRemoved, At: now, Body: b.Identity(), Why: why})
	t.room.Out.Tell(&outbox.Event{Kind: outbox.BodyRemoved, Body: b.Identity(), Why: why})
	if b.Own != nil {
		b.Own.Latest.Alive = false
		t.added = slices.DeleteFunc(t.added, func(o *Own) bool { return o == b.Own })
		t.Announce(b)
	}
}

// Listed returns an added body as a message names it.
func (b *Body) Listed() wire.Added { return wire.Added{Identity: b.Identity(), Gone: b.Gone} }

// Announce tells everyone of an added body, as it is now.
func (t *Track) Announce(b *Body) {
	t.room.Broadcast(&wire.Message{Kind: wire.KindBodies, Epoch: t.room.Terms.Epoch, Bodies: []wire.Added{b.Listed()}}, outbox.Reliable)
}

// Introduce tells a member of this one's bodies. It also names those of others whose books it keeps.
func (t *Track) Introduce(to claim.MemberID) {
	m := wire.Message{Kind: wire.KindBodies, Epoch: t.room.Terms.Epoch, Final: true}
	for _, b := range t.Bodies {
		if b.Added() && (t.Owns(b) || t.room.Referees(b.Owner)) {
			m.Bodies = append(m.Bodies, b.Listed())
		}
	}
	if len(m.Bodies) > 0 || t.forgotten != nil {
		t.room.Out.Send(to, outbox.Reliable, &m)
	}
}

// Review bars the added bodies that the rules leave no room for, and removes those of them that are this member's.
func (t *Track) Review(now clock.Micros) {
	terms, all, alike := t.room.Terms, 0, map[string]int{}
	for _, m := range terms.Members {
		for _, b := range t.Bodies {
			if !b.Added() || b.Gone != "" || b.Owner.ID != m.ID {
				continue
			}
			kind := terms.Rules.Body(b.Kind)
			b.Barred = kind == nil || all == rules.MaxBodies || alike[b.Kind] >= kind.Max ||
				(kind.Owner == rules.Host && m.ID != terms.Host().ID)
			switch {
			case !b.Barred:
				all++
				alike[b.Kind]++
			case b.Own != nil && t.Modified:
				b.Barred = false
			case b.Own != nil:
				t.Remove(now, b, claim.OverLimit)
			}
		}
	}
}

// Expired returns a removed body that need be kept no longer, or nil. If there are too many, it is the oldest of the owner
// that has most.
func (t *Track) Expired(now clock.Micros) *Body {
	gone := 0
	for _, b := range t.Bodies {
		if b.Gone != "" && now >= b.GoneAt+goneRetention {
			return b
		} else if b.Gone != "" {
			gone++
		}
	}
	if gone <= maxGone {
		return nil
	}
	removed := slices.DeleteFunc(slices.Clone(t.Bodies), func(b *Body) bool { return b.Gone == "" })
	owned := map[*roster.Member]int{}
	for _, b := range removed {
		owned[b.Owner]++
	}
	return slices.MinFunc(removed, func(a, b *Body) int {
		return cmp.Or(cmp.Compare(owned[b.Owner], owned[a.Owner]), cmp.Compare(a.GoneAt, b.GoneAt))
	})
}
