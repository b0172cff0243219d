package main

import (
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// The faults that are lies about books. A room has one liar, or members that collude in accusing, or neither.

func hasLiar(seed uint64) bool { return seed%7 < 3 }

func hasCollusion(seed uint64) bool { return seed%7 == 3 }

// falseReasons are those that a liar gives for a refusal: some that it cannot honestly have found, and some that it could.
var falseReasons = []claim.Reason{
	claim.ReasonGeometry, claim.ReasonWrongLife, claim.ReasonLineOfSight, claim.ReasonOrigin, claim.ReasonFuture, claim.ReasonCovered,
}

// theLiar returns the room's liar if it can act now. The first call makes one of the host or of a guest.
func (r *room) theLiar() *player {
	if !r.lying {
		return nil
	}
	if r.liarKey == (claim.Key{}) {
		asHost := r.chance(0.4)
		p := r.anyone(func(p *player) bool { return p.fighting() && p.hosting() == asHost })
		if p == nil {
			return nil
		}
		r.liarKey = p.key
		r.checker.Liar = p.key
	}
	return r.anyone(func(p *player) bool { return p.key == r.liarKey && p.fighting() })
}

// forSpell plans the end of a lie, and describes its spell.
func (r *room) forSpell(p *player, end func()) string {
	span := r.milliseconds(3000, 15000)
	r.undo(span, end)
	return fmt.Sprintf("%s for %v", p.name, span)
}

// denyClaims has the liar keep claims from hurting its bodies, if it still keeps their books.
func (r *room) denyClaims(d denial) string {
	p := r.theLiar()
	if p == nil || p.denial != nil || p.terms.Authority(p.id) != p.id {
		return ""
	}
	if p.hosting() {
		r.examined["spells of denial by a host"]++
	} else {
		r.examined["spells of denial by a guest"]++
	}
	p.denial = &d
	p.modify(false)
	return r.forSpell(p, func() {
		p.denial = nil
		p.modify(false)
	}) + fmt.Sprintf(" %+v", d)
}

func (r *room) refuseClaims() string { return r.denyClaims(denial{reason: pick(r, falseReasons...)}) }

func (r *room) callClaimsOld() string {
	return r.denyClaims(denial{reason: claim.ReasonTooOld, delayed: r.chance(0.6)})
}

func (r *room) ignoreClaims() string { return r.denyClaims(denial{mute: true, total: r.chance(0.5)}) }

func (r *room) disownClaims() string { return r.denyClaims(denial{total: r.chance(0.5)}) }

func (r *room) hideDeaths() string {
	p := r.theLiar()
	if p == nil || p.hiding {
		return ""
	}
	p.hiding = true
	return r.forSpell(p, func() { p.hiding = false })
}

func (r *room) respawnEarly() string {
	p := r.theLiar()
	if p == nil || p.hasty {
		return ""
	}
	p.hasty = true
	return r.forSpell(p, func() { p.hasty = false })
}

// dodgeDeath has the liar start a life without dying.
func (r *room) dodgeDeath() string {
	p := r.theLiar()
	if p == nil || p.watcher.Dead() {
		return ""
	}
	p.reincarnate()
	return p.name
}

// accuseFalsely has the liar accuse an honest member, and try to get a second accusation from a witness.
func (r *room) accuseFalsely() string {
	p := r.theLiar()
	if p == nil || p.slander != nil {
		return ""
	}
	victim := r.anyone(func(q *player) bool { return q != p && q.fighting() && p.terms.Member(q.id) != nil })
	if victim == nil {
		return ""
	}
	way, span := r.random.IntN(len(slanders)), r.milliseconds(3000, 15000)
	p.slander = &slander{victim.id, slanders[way]}
	p.watcher.Slanders(clock.Of(span))
	r.undo(span, func() { p.slander = nil })
	r.accuse(p, victim)
	return fmt.Sprintf("%s of %s in way %d for %v", p.name, victim.name, way, span)
}

func (r *room) accuse(by, accused *player) {
	r.checker.AccusesFalsely(by.key, accused.key)
	tamper.Accuse(by.Game, accused.id)
}

// collude has two members accuse an honest third. Neither is the member that would be its custodian.
func (r *room) collude() string {
	victim := r.anyone((*player).fighting)
	if !r.colluding || victim == nil || victim.terms.Authority(victim.id) != victim.id {
		return ""
	}
	terms := victim.terms
	custodian := slices.IndexFunc(terms.Members, func(m claim.Member) bool { return m.ID != victim.id && terms.CustodyOf(m.ID) == nil })
	if custodian < 0 {
		return ""
	}
	fits := func(p *player) bool {
		return p != victim && p.active() && p.id != terms.Members[custodian].ID && p.terms.Member(victim.id) != nil
	}
	first := r.anyone(fits)
	second := r.anyone(func(p *player) bool { return p != first && fits(p) })
	if second == nil {
		return ""
	}
	r.accuse(first, victim)
	r.accuse(second, victim)
	return fmt.Sprintf("%s and %s against %s", first.name, second.name, victim.name)
}
