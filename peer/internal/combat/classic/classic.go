// Package classic judges shots in the modes without claims: lead, victim and server, and the half of shadow that counts.
// A keeper tests each shot for itself: a member against its own body, or a referee against all.
package classic

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Judge is this member's part in those modes.
type Judge struct {
	room   *roster.Roster
	track  *track.Track
	ledger *ledger.Ledger

	verifier verify.Verifier
	attacks  []attack
	// judged has the numbers of each body's latest shots that were judged, with n at n % 256.
	judged map[claim.BodyID]*[256]uint64

	// Space that is reused, so that judging does not allocate.
	pellets [rules.MaxPellets]geom.Vec
	targets claim.View
	hits    []claim.Hit
	meshes  []claim.Mesh
}

// attack is one that this member is playing out.
type attack struct {
	track.Attack
	rewound bool // against the bodies as its shooter probably saw them
	ruled   bool // this member's own body has had its ruling
}

// New returns a judge with nothing in hand.
func New(room *roster.Roster, t *track.Track, l *ledger.Ledger) *Judge {
	return &Judge{room: room, track: t, ledger: l, judged: map[claim.BodyID]*[256]uint64{}}
}

// Remove forgets a body, and its attacks.
func (j *Judge) Remove(b *track.Body) {
	delete(j.judged, b.ID)
	j.attacks = slices.DeleteFunc(j.attacks, func(a attack) bool { return a.By == b })
}

// Cancel ends a body's swing, in a slot or in wire.AnySlot.
func (j *Judge) Cancel(b *track.Body, slot uint8) {
	j.attacks = slices.DeleteFunc(j.attacks, func(a attack) bool { return a.Swings(b, slot) })
}

// Plays reports whether an attack from before a numbered epoch is still under way.
func (j *Judge) Plays(epoch uint64) bool {
	return slices.ContainsFunc(j.attacks, func(a attack) bool { return a.Before(epoch) })
}

// Shot judges a shot if its mode asks for that and it is new, and reports whether it was. In shadow mode a shot comes
// twice, and only the copy that was sent once is judged, as it would be in victim mode.
func (j *Judge) Shot(now, arrival clock.Micros, by *track.Body, shot *verify.KnownShot, once bool) bool {
	mode := roster.ModeOf(shot)
	if mode.Judge == 0 || once != mode.Once || !j.firstTime(by, shot.Number) {
		return false
	}
	link, own, referee := by.Owner.Link(now), j.ledger.Own(), j.room.Refereeing()
	if shot.Fault == "" && shot.Terms.Mode() == rules.Server {
		shot.Referee(arrival, &link)
	}
	switch {
	case referee && shot.Fault != "":
		j.ruleBlow(now, by, shot, &claim.Claim{})
	case referee:
		j.start(now, arrival, by, shot, &link, false)
	case j.ledger.Keeps(own.Body):
		// A member's own body is tested for a pellet whatever else is in the way, as in the classic scheme.
		settled := own.Body.History.Newest() == nil || by == own.Body
		if !settled && (shot.Fault != "" || shot.Weapon.Kind == rules.Hitscan) {
			c := j.newCase(now, arrival, by, shot, own, &claim.Claim{Target: own.Body.ID.Field()})
			j.meshes = j.track.Meshes(now, j.meshes[:0], by)
			c.Meshes = j.meshes
			j.apply(now, own, &c, j.verifier.Shot(&c, mode.Judge))
			settled = true
		}
		if shot.Fault == "" && (!settled || j.track.HasAdded() || j.room.HasWards() || by == own.Body) {
			j.start(now, arrival, by, shot, &link, settled)
		}
	}
	return true
}

func (j *Judge) firstTime(by *track.Body, shot uint64) bool {
	if j.judged[by.ID] == nil {
		j.judged[by.ID] = new([256]uint64)
	}
	slot := &j.judged[by.ID][shot%256]
	first := *slot != shot
	*slot = shot
	return first
}

// start begins to play an attack out. The classic scheme rewinds only for hitscan.
func (j *Judge) start(now, arrival clock.Micros, by *track.Body, shot *verify.KnownShot, link *verify.Link, ruled bool) {
	mode, w := roster.ModeOf(shot), shot.Weapon
	a := attack{
		Attack:  track.Attack{Attack: shot.Terms.Attack(&shot.Shot, j.pellets[:0]), By: by, Shot: shot.Number, JudgedAt: now},
		rewound: mode.Judge == verify.Rewound && (w.Kind == rules.Hitscan || (!mode.Once && w.Launch != rules.Present)),
		ruled:   ruled,
	}
	a.Start = arrival
	if !a.rewound {
		a.Start = track.Launch(shot, arrival, link)
	}
	j.attacks = append(j.attacks, a)
	if last := len(j.attacks) - 1; !j.play(now, &j.attacks[last]) {
		j.attacks = j.attacks[:last]
	}
}

// Advance plays every attack on to now.
func (j *Judge) Advance(now clock.Micros) {
	kept := j.attacks[:0]
	for i := range j.attacks {
		if j.play(now, &j.attacks[i]) {
			kept = append(kept, j.attacks[i])
		}
	}
	j.attacks = kept
}

// play judges an attack up to now, and reports whether it goes on. Bodies whose books this member does not keep can still
// be in the way. An attack that ends gets a ruling even if it hit nobody, which shows that it was judged.
func (j *Judge) play(now clock.Micros, a *attack) bool {
	shot := a.By.Known(a.Shot)
	if shot == nil {
		return false
	}
	view := j.view(now, a, shot)
	a.Meshes = j.meshes
	moment := claim.Moment{Elapsed: now - a.Start, Muzzle: shot.Origin}
	var attacker *claim.Pose
	if d, ok := a.By.History.Draw(shot.Time+moment.Elapsed, a.Rules.Of(shot.Kind).PoseInterval()); ok {
		attacker = &d.Pose
		moment.Muzzle = track.Hand(shot.Terms, j.meshes, &d.Body)
	}
	goesOn := a.Ongoing(j.room.Terms.Round, attacker) != nil && now <= a.JudgedAt+shot.Terms.Rules.MaxRewind
	a.JudgedAt = now
	j.hits = j.hits[:0]
	if goesOn {
		j.hits, _ = a.Judge(j.hits, moment, view) // it has no buffer to overflow
	}
	own := j.track.Own.Body
	for i := range j.hits {
		hit := &j.hits[i].Claim
		target := j.track.Body(hit.Target.Body())
		if j.ledger.Keeps(target) && (target != own || target == a.By || shot.Weapon.Kind != rules.Hitscan) {
			a.ruled = a.ruled || target == own
			j.ruleBlow(now, a.By, shot, hit)
		}
	}
	switch {
	case goesOn && !a.Over():
		return true
	case j.room.Refereeing():
		j.ruleBlow(now, a.By, shot, &claim.Claim{})
	case !a.ruled && j.ledger.Keeps(own):
		j.ruleBlow(now, a.By, shot, &claim.Claim{Target: own.ID.Field()})
	}
	return false
}

// view returns each body that a shot may damage, and notes the meshes in its way: as last heard of or, rewound, as its shooter
// probably saw them.
func (j *Judge) view(now clock.Micros, a *attack, shot *verify.KnownShot) claim.View {
	j.targets, j.meshes = j.targets[:0], j.meshes[:0]
	for _, b := range j.track.Bodies {
		newest, hurts := b.History.Newest(), shot.Hurts(b.Identity())
		if newest == nil || !b.InPlay() || (!hurts && a.Level.Carried(b.Kind) == nil) {
			continue
		}
		d := claim.Drawn{Pose: *newest}
		if a.rewound {
			d, _ = verify.Rewind(&b.History, j.track.Clock(b, now), j.delay(now, a.By, b, shot), shot)
		}
		d.Member, d.ID = b.Owner.ID, b.ID
		j.meshes = claim.View{d}.AppendMeshes(j.meshes, a.Level, a.By.ID)
		if hurts {
			j.targets = append(j.targets, d)
		}
	}
	return j.targets
}

// delay estimates how old a shooter's view of a body is by now.
func (j *Judge) delay(now clock.Micros, by, b *track.Body, shot *verify.KnownShot) clock.Micros {
	if j.room.Refereeing() || by.Owner == b.Owner || !j.track.Owns(b) {
		return j.ledger.ViewDelay(now, by, b)
	}
	link := by.Owner.Link(now)
	return now - link.ViewTime(shot)
}

// ruleBlow rules on a hit that the judge found. A referee's hit with no target stands for every body that it did not hit.
func (j *Judge) ruleBlow(now clock.Micros, by *track.Body, shot *verify.KnownShot, hit *claim.Claim) {
	target := cmp.Or(j.ledger.Book(hit.Target.Body()), j.ledger.Own())
	c := j.newCase(now, now, by, shot, target, hit)
	j.apply(now, target, &c, j.verifier.Blow(&c))
}

func (j *Judge) newCase(now, arrival clock.Micros, by *track.Body, shot *verify.KnownShot, target *ledger.Book,
	hit *claim.Claim,
) verify.Case {
	c := verify.Case{Claim: *hit, Shot: shot, Link: by.Owner.Link(now)}
	j.track.Locate(&c, arrival, by, target.Body)
	j.ledger.Referee(now, &c, by, target)
	return c
}

// apply logs a ruling that no claim asked for. Only damage is entered in the ledger.
func (j *Judge) apply(now clock.Micros, target *ledger.Book, c *verify.Case, ruling verify.Ruling) {
	if ruling.Damage > 0 && c.Shot.Epoch.Number < j.ledger.Tenure(target.Body) && target.MayHave(c.Shot) {
		return
	}
	j.room.Observe(&record.Record{Type: record.TypeRuling, At: c.Heard, As: record.Authority, Claim: c.Claim, Ruling: ruling})
	if ruling.Damage <= 0 {
		return
	}
	how := outbox.Reliable
	if roster.ModeOf(c.Shot).Once {
		how = outbox.Once
	}
	e := j.ledger.Judged(target.Body, &target.Totals, ruling.Verdict, ruling.Piercing)
	j.ledger.Write(now, target, &e, how)
}
