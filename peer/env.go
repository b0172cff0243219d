package peer

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/link"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// roomEnv is the Engine as the room sees it.
type roomEnv struct{ e *Engine }

func (v roomEnv) Tell(to claim.Key, m *wire.Message) {
	frame := wire.Frame{Data: v.e.encode(m)}
	data := wire.AppendFrame(wire.AppendHead(nil, 0, 0), frame)
	v.e.told = append(v.e.told, Packet{To: to, Data: data})
}

func (v roomEnv) Open(id claim.MemberID, key claim.Key)   { v.e.open(id, key) }
func (v roomEnv) Post(to claim.MemberID, m *wire.Message) { v.e.send(to, m, outbox.Reliable) }
func (v roomEnv) Silence(id claim.MemberID) clock.Micros  { return v.e.remote(id).link.Silence(v.e.now) }
func (v roomEnv) Excluded(why error)                      { v.e.leave(v.e.now, why) }
func (v roomEnv) Closed(why error)                        { v.e.close(why) }

func (v roomEnv) Close(id claim.MemberID, limit int) (totals.Sum, uint64, []claim.Entry) {
	return v.e.combat.Docket.Settle(id.Body(), limit)
}

func (v roomEnv) Books() []wire.Cut     { return v.e.combat.Ledger.Cuts() }
func (v roomEnv) Bodies() []wire.Passed { return v.e.combat.Track.Listing() }

func (v roomEnv) Restarting() {
	v.e.logLedger(false)
	for _, b := range v.e.bodyScores() {
		v.e.events.push(Event{Kind: EventBodyRemoved, Body: b.Identity, Why: claim.Left})
	}
	for _, r := range v.e.remotes {
		v.e.events.push(Event{Kind: EventLeft, Member: r.id, Why: claim.Silent})
	}
	v.e.remotes = nil
	v.e.combat = nil
	v.e.terms = nil
}

func (v roomEnv) Adopted(state *wire.State, terms *claim.Terms) {
	e, self := v.e, v.e.room.Self()
	previous := e.terms
	if previous == nil {
		previous = new(claim.Terms)
		e.combat = combat.New(self, &e.outbox, e.codec, e.hooks.Reckless)
		e.installHooks()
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
	for _, held := range terms.Custody {
		if !slices.Contains(previous.Custody, held) {
			e.log(record.Record{Type: record.TypeCustody, At: e.now, Member: held.Member, Authority: held.Keeper, Tenure: held.Since})
			e.events.push(Event{Kind: EventCustody, Member: held.Member, Custody: held})
		}
	}
	epoch := combat.Epoch{Terms: terms, Cuts: state.Cuts, Passed: state.Passed, Links: map[claim.MemberID]*link.Link{}}
	for _, r := range e.remotes {
		r.setLimits(e.now, terms, r.id)
		epoch.Links[r.id] = r.link
	}
	for _, f := range state.Former {
		epoch.Former = append(epoch.Former, f.ID)
	}
	e.combat.Adopt(e.now, epoch)
	e.dispatch()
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
	e.combat.Remove(e.now, id, former.Cut, state.Settled, state.Passed)
	e.dispatch()
	e.remotes = slices.DeleteFunc(e.remotes, func(r *remote) bool { return r.id == id })
	e.log(record.Record{Type: record.TypeLeft, At: e.now, Member: id, Why: former.Why, Cut: former.Cut})
	e.events.push(Event{Kind: EventLeft, Member: id, Why: former.Why})
}
