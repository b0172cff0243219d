package peer

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// roomEnv is the Engine as the room sees it.
type roomEnv struct{ e *Engine }

func (v roomEnv) Tell(to claim.Key, m *wire.Message) {
	frame := wire.Frame{Data: v.e.encode(m)}
	data := v.e.codec.AppendFrame(v.e.codec.AppendHeader(nil, wire.Header{}), frame)
	v.e.told = append(v.e.told, Packet{To: to, Data: data})
}

func (v roomEnv) Open(id claim.MemberID, key claim.Key)   { v.e.open(id, key) }
func (v roomEnv) Post(to claim.MemberID, m *wire.Message) { v.e.send(to, m, combat.Reliable) }
func (v roomEnv) Silence(id claim.MemberID) clock.Micros  { return v.e.remote(id).link.Silence(v.e.now) }
func (v roomEnv) Excluded(why error)                      { v.e.leave(v.e.now, why) }
func (v roomEnv) Closed(why error)                        { v.e.close(why) }

func (v roomEnv) Close(id claim.MemberID, limit int) (ledger.Book, uint64, []claim.Entry) {
	return v.e.combat.Close(id, limit)
}

func (v roomEnv) Books() []wire.Cut { return v.e.combat.Books() }

func (v roomEnv) Restarting() {
	v.e.logLedger(false)
	for _, r := range v.e.remotes {
		v.e.events.push(Event{Kind: EventLeft, Member: r.id, Why: claim.Silent})
	}
	v.e.remotes, v.e.combat, v.e.terms = nil, nil, nil
}

func (v roomEnv) Adopted(state *wire.State, terms *claim.Terms) {
	e, self := v.e, v.e.room.Self()
	previous := e.terms
	if previous == nil {
		previous = new(claim.Terms)
		e.combat = combat.New(combatEnv{e}, e.codec, self, e.config.Modified)
	}
	for _, m := range previous.Members {
		if terms.Member(m.ID) == nil {
			e.remove(m.ID, state)
		}
	}
	e.terms = terms
	e.log(record.Record{Type: record.TypeTerms, At: e.now, Member: self, Terms: withoutAddresses(terms)})
	e.events.push(Event{Kind: EventTerms, Member: self, Terms: terms})
	for _, m := range terms.Members {
		if m.ID != self && previous.Member(m.ID) == nil {
			e.open(m.ID, m.Key)
			e.events.push(Event{Kind: EventJoined, Member: m.ID, Terms: terms})
		}
	}
	for _, r := range e.remotes {
		r.setLimits(e.now, terms, r.id)
	}
	e.combat.Adopt(e.now, terms, state.Cuts)
}

// withoutAddresses returns terms as they are logged. Players send their logs to others.
func withoutAddresses(terms *claim.Terms) *claim.Terms {
	logged := *terms
	logged.Members = slices.Clone(terms.Members)
	for i := range logged.Members {
		logged.Members[i].Addrs = nil
	}
	return &logged
}

func (e *Engine) remove(id claim.MemberID, state *wire.State) {
	former := wire.Former{Why: claim.Silent}
	if i := slices.IndexFunc(state.Former, func(f wire.Former) bool { return f.ID == id }); i >= 0 {
		former = state.Former[i]
	}
	e.combat.Remove(e.now, id, former.Cut, state.Settled)
	e.remotes = slices.DeleteFunc(e.remotes, func(r *remote) bool { return r.id == id })
	e.log(record.Record{Type: record.TypeLeft, At: e.now, Member: id, Why: former.Why, Cut: former.Cut})
	e.events.push(Event{Kind: EventLeft, Member: id, Why: former.Why})
}

// combatEnv is the Engine as combat sees it.
type combatEnv struct{ e *Engine }

func (v combatEnv) Terms(epoch claim.Epoch) *claim.Terms { return v.e.room.TermsOf(epoch) }
func (v combatEnv) Knows(id claim.MemberID) bool         { return v.e.room.Knows(id) }
func (v combatEnv) Log(r record.Record)                  { v.e.log(r) }
func (v combatEnv) Repeat()                              { v.e.stats.Repeats++ }
func (v combatEnv) Stray()                               { v.e.stats.Stray++ }

func (v combatEnv) Send(to claim.MemberID, m *wire.Message, how combat.Delivery) {
	v.e.send(to, m, how)
}

func (v combatEnv) Link(id claim.MemberID) verify.Link {
	if r := v.e.remote(id); r != nil {
		return r.link.Timing.Figures(v.e.now)
	}
	return verify.Link{ClockLimit: clock.Never}
}

func (v combatEnv) Silence(id claim.MemberID) clock.Micros { return roomEnv(v).Silence(id) }
func (v combatEnv) Stall(id claim.MemberID) clock.Micros   { return v.e.remote(id).link.Stall(v.e.now) }

func (v combatEnv) Flag(grounds []claim.Suspicion) {
	v.e.events.push(Event{Kind: EventFlag, Member: grounds[0].Member, Flag: grounds[0].Flag, Grounds: grounds})
}

func (v combatEnv) BeyondRules(t verify.Trespass) {
	beyond := BeyondRules{Key: t.Key, Seen: t.Measured, Limit: t.Limit}
	v.e.warned = append(v.e.warned, beyond)
	v.e.events.push(Event{Kind: EventBeyondRules, Member: v.e.room.Self(), Beyond: beyond})
}

func (v combatEnv) Watcher(shot uint64, w *rules.Weapon) claim.Watcher {
	return v.e.recorder.Watch(v.e.match, shot, 0, w.Mask)
}

func (v combatEnv) Shot(shot claim.Shot, flown clock.Micros) {
	v.e.events.push(Event{Kind: EventShot, Member: shot.Shooter, Shot: shot, Flown: flown})
}

func (v combatEnv) Hit(shot claim.Shot, hit claim.Hit) {
	v.e.events.push(Event{Kind: EventHit, Member: hit.Target, Shot: shot, Hit: hit})
}

func (v combatEnv) Burst(shot claim.Shot, burst claim.Burst) {
	v.e.events.push(Event{Kind: EventBurst, Member: shot.Shooter, Shot: shot, Point: burst.Point, Flown: burst.Flight})
}

func (v combatEnv) Entry(entry claim.Entry, news combat.News) {
	push := func(is bool, kind EventKind) {
		if is {
			v.e.events.push(Event{Kind: kind, Member: entry.Target, Entry: entry})
		}
	}
	push(news.Verdict, EventVerdict)
	push(news.Health, EventHealth)
	push(news.Death, EventDeath)
}

func (v combatEnv) Settled(epoch claim.Epoch, unheard claim.MemberID) {
	v.e.logLedger(true)
	v.e.events.push(Event{Kind: EventSettled, Epoch: epoch, Member: unheard, Ledger: v.e.scores()})
}
