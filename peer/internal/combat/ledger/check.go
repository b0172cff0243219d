package ledger

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A keeper could give true verdicts and still never die, by what else it writes. So each entry is held against the totals
// before it. The docket checks the verdicts themselves.

const (
	// rounding is by how much an entry's sums may be out.
	rounding = 0.01
	// bunchedGains is how many seconds' worth of a body's gains may arrive together, as they do after an outage.
	bunchedGains = 10 * clock.Second
)

// gains is a witness's count of what a body has given itself.
type gains struct{ health, armour meter.Meter }

// check doubts the entry that is about to be folded, if it cannot follow from the totals.
func (l *Ledger) check(now clock.Micros, b *Book, e *claim.Entry) {
	if b.Closing {
		return
	}
	if by := &e.Verdict; e.Kind == claim.EntryAdjust && by.Shooter != 0 && by.Shooter != e.Target && !b.HurtBy(by.Shooter, 0) {
		l.doubtBook(now, b, e.Authority, record.Doubt{Shot: by.Shot})
	}
	if e.Kind == claim.EntrySpawn {
		l.checkSpawn(now, b, e)
	}
	if e.Authority == l.room.Self.ID {
		return
	}
	switch has, most := e.Health+e.Armour, l.mostLeft(b, e); {
	case !b.lifeFollows(e):
		b.Impeach(now, e.Number)
		l.doubtBook(now, b, e.Authority, record.Doubt{Key: "respawn", Measured: e.Health, Limit: b.Totals.Health})
	case e.Health > 0 && has > most+rounding:
		b.Impeach(now, e.Number)
		l.doubtBook(now, b, e.Authority, record.Doubt{Measured: has, Limit: most})
	case e.Kind == claim.EntryAdjust && e.Authority == b.Body.Owner.ID:
		l.checkGains(now, b, e)
	}
}

// lifeFollows reports whether an entry begins and ends lives as it should. Only a spawn begins one, and an owner announces the
// life before it enters it. The entry that takes the last health is the death.
func (b *Book) lifeFollows(e *claim.Entry) bool {
	if e.Kind != claim.EntrySpawn {
		return e.Life == b.Totals.Life && e.Died == (b.Totals.Health > 0 && e.Health == 0)
	}
	last := &b.Body.LastBreak
	unannounced := e.Authority == b.Body.Owner.ID && last.Number > 0 && e.Life > last.Life
	return e.Life > b.Totals.Life && e.Health > 0 && !unannounced
}

// checkSpawn doubts a life that follows one which neither a death nor a new round has ended.
func (l *Ledger) checkSpawn(now clock.Micros, b *Book, e *claim.Entry) {
	var round uint64 // stays unknown if the body has begun another life since, soon after a cut or a new round
	if b.Body.LastBreak.Life == e.Life || now > max(b.ReplacedAt, l.room.RoundAt)+LieMemory {
		round = b.Body.LifeRound
	}
	if b.Totals.Health > 0 && b.spawnRound == round && round == l.room.Terms.Round && e.Authority != l.room.Self.ID {
		l.doubtBook(now, b, e.Authority, record.Doubt{Key: "respawn", Measured: e.Health, Limit: b.Totals.Health})
	}
	b.spawnRound = round
}

// mostLeft returns the most health and armour, together, that an entry can leave its body with. Only a verdict names its
// epoch, so any other entry may go by the rules of any recent one.
func (l *Ledger) mostLeft(b *Book, e *claim.Entry) (most float64) {
	if e.Kind == claim.EntryVerdict {
		return b.mostLeftUnder(l.room.TermsOrPresent(e.Verdict.Epoch).Rules.Of(b.Body.Kind), e)
	}
	for _, terms := range l.room.Recent() {
		most = max(most, b.mostLeftUnder(terms.Rules.Of(b.Body.Kind), e))
	}
	return most
}

func (b *Book) mostLeftUnder(r *rules.Rules, e *claim.Entry) float64 {
	had := b.Totals.Vitals
	switch {
	case e.Kind == claim.EntrySpawn:
		return r.Health + r.Armour
	case e.Kind == claim.EntryAdjust:
		health := min(had.Health+r.Adjust.Health, max(had.Health, r.Health))
		armour := min(had.Armour+r.Adjust.Armour, max(had.Armour, r.Armour))
		return min(e.Health, health) + min(e.Armour, armour)
	case e.Verdict.Heals && slices.ContainsFunc(r.Weapons, func(w rules.Weapon) bool { return w.Heals }):
		healed := b.Totals.Healed(e.Verdict.Damage, r.Health)
		return min(e.Health, healed.Health) + min(e.Armour, had.Armour)
	case r.GameHealth:
		return had.Health + had.Armour
	}
	return had.Health + had.Armour - e.Verdict.Damage
}

// checkGains accuses an owner that enters gains more often than the rules allow. A long outage can look the same, so this
// counts towards no flag.
func (l *Ledger) checkGains(now clock.Micros, b *Book, e *claim.Entry) {
	interval := l.room.Terms.Rules.Adjust.Interval
	burst := bunchedGains + 2*interval
	if (e.Health > b.Totals.Health && !b.gains.health.Take(now, interval, burst)) ||
		(e.Armour > b.Totals.Armour && !b.gains.armour.Take(now, interval, burst)) {
		b.Impeach(now, e.Number)
		doubt := record.Doubt{Flag: claim.FlagFalseVerdicts, Target: b.Body.ID.Field(), Key: "adjust.interval"}
		l.room.Blame(now, b.Body.Owner, nil, roster.Blatant, doubt)
	}
}

// skipsEntries reports whether a keeper's totals stand for entries that this member should have had. Only a link that
// overflowed gives cause for that.
func (l *Ledger) skipsEntries(b *Book, keeper *roster.Member, m *wire.Message) bool {
	had, sent, terms := &b.Totals, &m.Book, l.room.Terms
	if b.provisional { // a new keeper starts from the cut
		better := sent.Life > had.Life || sent.Deaths < had.Deaths || sent.Health+sent.Armour > had.Health+had.Armour+rounding
		return better && had.Entries > 0 && keeper == b.Body.Owner
	}
	joinedLater := terms.Member(b.Body.Owner.ID).Joined > terms.Member(l.room.Self.ID).Joined
	sawItBegin := had.Entries > 0 || (joinedLater && !b.Body.Added())
	return (sent.Entries > had.Entries && sawItBegin) || (m.Spoils.Entries > b.Spoils.Entries && b.introduced)
}

// Newest returns the number of the latest entry that has come. It is ahead of the totals while an earlier one is missing.
func (b *Book) Newest() uint64 { return b.newest }

// DoubtGap holds it against a keeper that an entry is still missing, long after later ones came.
func (l *Ledger) DoubtGap(now clock.Micros, b *Book) {
	l.doubtBook(now, b, l.Keeper(b.Body).Member(), record.Doubt{})
}

// doubtBook holds it against a keeper that its book does not add up. No second party has a say in that.
func (l *Ledger) doubtBook(now clock.Micros, b *Book, keeper claim.MemberID, d record.Doubt) {
	d.Flag, d.Target = claim.FlagFalseVerdicts, b.Body.ID.Field()
	l.room.Doubt(now, keeper, d)
	if keeper == b.Body.Owner.ID {
		l.room.Blame(now, b.Body.Owner, nil, roster.Blatant, d)
	}
}
