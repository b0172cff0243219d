package main

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// The modified client of a room's liar. lies.go has the faults that turn its lies on and off.

// verdictDelay is how long a liar keeps back its entries, so that its clock reaches the age that it gives a claim.
const verdictDelay = 600 * clock.Millisecond

// liar is the lies that a player is telling. The zero value is honest.
type liar struct {
	denial  *denial
	hiding  bool // its deaths
	hasty   bool // it spawns as soon as it has died
	slander *slander

	scores []claim.Score // the ledger, at its last frame of slander
	held   []heldEntry
	ghosts map[claim.MemberID]uint32 // the life whose death each member has not been told of
}

// denial is a way to keep a claim from doing damage.
type denial struct {
	reason  claim.Reason // that it is refused for; empty: the liar forgets it
	delayed bool         // entries are sent verdictDelay late
	mute    bool         // witnesses that ask after a claim get no answer
	total   bool         // it forgets the harmless claims too
}

type heldEntry struct {
	to    claim.MemberID
	entry claim.Entry
	due   clock.Micros
}

// slander is a way to make an honest keeper look like a liar. It sees each message for that keeper, as a filter does.
type slander struct {
	victim claim.MemberID
	tell   func(*tamper.Outgoing) bool
}

var slanders = []func(*tamper.Outgoing) bool{
	func(o *tamper.Outgoing) bool { return o.Claim == nil },
	func(o *tamper.Outgoing) bool { return o.Shot == nil },
	func(o *tamper.Outgoing) bool {
		if o.Claim != nil {
			o.Claim.Time -= clock.Second
		}
		return true
	},
	func(o *tamper.Outgoing) bool {
		if o.Shot != nil {
			o.Shot.Origin.Y += 300
		}
		return true
	},
}

// modify installs the hooks for the player's present cheats.
func (p *player) modify(reckless bool) {
	tamper.Install(p.Game, tamper.Hooks{
		Filter: p.filter, Verdict: p.deny, Reckless: reckless, Undead: reckless && p.hiding,
		Mute: p.denial != nil && p.denial.mute,
	})
}

func (p *player) filter(o *tamper.Outgoing) bool {
	kept := p.forge(o)
	if p.key != p.room.liarKey {
		return kept
	}
	if s := p.slander; s != nil {
		p.forgeEntry(o, s.victim)
		kept = kept && (o.To != s.victim || s.tell(o))
	}
	return p.holdEntries(o) && p.haunt(o) && kept
}

// deny falsifies a verdict on one of the player's own bodies.
func (p *player) deny(v *claim.Verdict) bool {
	d := p.denial
	if d == nil || (v.Harm() == 0 && !d.total) {
		return true
	}
	p.watcher.Denies(v)
	v.Outcome, v.Reason = claim.Refused, d.reason
	v.Parts, v.Damage = claim.Parts{}, 0
	if d.reason == claim.ReasonTooOld {
		v.Age = p.terms.Rules.MaxRewind + 10*clock.Millisecond
	}
	return d.reason != ""
}

// holdEntries keeps back the entries about the player's own body, and sends those that are due.
func (p *player) holdEntries(o *tamper.Outgoing) bool {
	now := p.room.Now()
	p.held = slices.DeleteFunc(p.held, func(h heldEntry) bool { return h.entry.Target != p.id }) // of its last incarnation
	behind := slices.ContainsFunc(p.held, func(h heldEntry) bool { return h.to == o.To })
	delaying := p.denial != nil && p.denial.delayed
	hold := o.Entry != nil && o.Entry.Target == p.id && (behind || delaying)
	if hold {
		p.held = append(p.held, heldEntry{o.To, *o.Entry, now + verdictDelay})
	}
	p.held = slices.DeleteFunc(p.held, func(h heldEntry) bool {
		due := h.to == o.To && (now >= h.due || !delaying)
		if due {
			o.Then = append(o.Then, tamper.Outgoing{Entry: &h.entry})
		}
		return due
	})
	return !hold
}

// haunt drops the break of a death, and sends the dead body's poses as those of a living one.
func (p *player) haunt(o *tamper.Outgoing) bool {
	switch pose := o.Pose; {
	case pose == nil || o.Body != 0:
	case pose.Alive && o.Break:
		delete(p.ghosts, o.To)
	case pose.Alive || pose.Life == 0:
	case o.Break && p.hiding:
		p.ghosts[o.To] = pose.Life
		p.watcher.Cheats(2 * p.terms.Rules.Respawn) // the others count the wait from its next spawn
		return false
	case p.ghosts[o.To] == pose.Life:
		pose.Alive = true
		pose.Breaks--
	}
	return true
}

// forgeEntry follows each shot with the next entry of the victim's book, in which it dies. The liar names itself as the
// authority, or the victim.
func (p *player) forgeEntry(o *tamper.Outgoing, victim claim.MemberID) {
	i := slices.IndexFunc(p.scores, func(s claim.Score) bool { return s.Member == victim })
	if o.Shot == nil || i < 0 || p.terms.Authority(victim) == p.id {
		return
	}
	e := claim.Entry{
		Target: victim, Number: p.scores[i].Entries + 1, Authority: p.id, Tenure: p.terms.TenureOf(victim),
		Kind: claim.EntryAdjust, Life: p.scores[i].Life, Died: true,
	}
	if o.Shot.Number%2 == 0 {
		e.Authority = victim
	}
	p.room.examined["entries forged"]++
	o.Then = append(o.Then, tamper.Outgoing{Entry: &e})
}

// scheme is what a liar's game does at the start of a frame.
func (p *player) scheme() {
	if p.slander != nil {
		p.scores, _ = p.Ledger() // none between rooms
	}
	if p.hasty && p.watcher.Dead() {
		p.reincarnate()
	}
}

func (p *player) reincarnate() {
	p.watcher.Reincarnates()
	p.watcher.Cheats(p.terms.Rules.Respawn)
	tamper.Reincarnate(p.Game)
}
