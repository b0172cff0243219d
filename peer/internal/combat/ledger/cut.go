package ledger

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// When books change keepers, the host publishes its own copy of each as a cut. Every member goes back to the cut, whatever
// else has reached it, and the new keeper writes on from there.

// A book that its own body's owner has kept may say anything. What the next keeper takes over must not leave it stuck.
const (
	mostEntries = 1 << 40
	// claimsInFlight is how many of a shooter's claims can have been answered before they reach this member. A member
	// that has had none of them, as after joining, cannot tell at all.
	claimsInFlight = 1024
	// latestShooters is how many credits the cut of an added body's book keeps. They only say which claims have been
	// answered, since the owner's spoils have the damage.
	latestShooters = 64
)

// Cuts returns this member's copy of every book that has entries, for a host to publish.
func (l *Ledger) Cuts() (cuts []wire.Cut) {
	for _, b := range l.Books {
		if b.Totals.Entries == 0 && b.Spoils.Entries == 0 {
			continue
		}
		cut := wire.Cut{Member: b.Body.ID.Field(), Book: l.credible(b, &b.Totals), Spoils: b.Spoils.Clone()}
		if b.Body.Added() {
			cut.Book.Credits = cut.Book.Credits[max(0, len(cut.Book.Credits)-latestShooters):]
			for i, credit := range cut.Book.Credits { // or one owner's books could make an epoch too long to send
				cut.Book.Credits[i] = totals.Credit{Shooter: credit.Shooter, Answered: credit.Answered}
			}
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// credible returns some totals of a book, less what they cannot be.
func (l *Ledger) credible(b *Book, sum *totals.Sum) totals.Sum {
	t, full := sum.Clone(), l.fullVitals(b)
	t.Entries = min(t.Entries, mostEntries)
	if b.Body.LastBreak.Number > 0 {
		t.Life = min(t.Life, b.Body.LastBreak.Life)
	}
	t.Health = min(t.Health, full.Health)
	t.Armour = min(t.Armour, full.Armour)
	for i := range t.Credits {
		credit := &t.Credits[i]
		if shooter := l.track.Body(credit.Shooter.Body()); shooter != nil && shooter.LastClaim() > 0 {
			credit.Answered = min(credit.Answered, shooter.LastClaim()+claimsInFlight)
		}
	}
	return t
}

// Cut begins a book's new tenure at its cut. A book that has none starts empty.
func (l *Ledger) Cut(now clock.Micros, b *Book, cuts []wire.Cut) {
	var cut totals.Sum
	b.Spoils = totals.Spoils{}
	for _, c := range cuts {
		if c.Member.Body() == b.Body.ID {
			cut, b.Spoils = c.Book, c.Spoils.Clone()
		}
	}
	number, known := l.Tenure(b.Body), l.credible(b, &b.Totals)
	b.tenure = tenure{Voided: known.Outdo(&b.Voided), provisional: true, blows: b.blowsUpTo(cut.Entries, number)}
	if last := &b.Body.LastBreak; last.Alive && (cut.Life < last.Life || cut.Health > 0) { // the cut may have voided its death
		b.Body.Revive(last.Life)
	}
	l.replace(now, b, &cut)
	l.room.Out.Log(&record.Record{
		Type: record.TypeHandover, At: now, Member: b.Body.ID.Field(), Cut: cut.Entries, Tenure: number,
		Authority: l.Keeper(b.Body).Member(),
	})
}

// TakeOver makes a book that has just been cut this member's to write.
func (l *Ledger) TakeOver(b *Book) {
	b.provisional = false
	b.repaired = b.Totals.Entries
	b.Inherited = b.Totals.Clone()
	if b.Body.Added() && !l.track.Owns(b.Body) {
		l.track.Announce(b.Body) // its entries must not wait for its owner's word
	}
	l.room.Broadcast(l.totalsMessage(b), outbox.Reliable)
}

// blows is the shots that earlier keepers have entered in a book, in modes without claims. A shot that is under way at a
// cut reaches both the old keeper and the new one, and totals do not name the shots.
type blows struct {
	shots []blow
	// blindBefore is the latest tenure that began at a cut with entries which this member never had. Any shot from before
	// it may be among those.
	blindBefore uint64
}

type blow struct {
	shooter claim.BodyID
	shot    uint64
}

func (b *Book) blowsUpTo(cut, tenure uint64) blows {
	all := b.blows
	if cut > b.Totals.Entries {
		all.blindBefore = tenure
	}
	for n := cut; b.Entry(n) != nil; n-- {
		if v := &b.Entry(n).Verdict; v.Claim == 0 && v.Damage > 0 {
			all.shots = append(all.shots, blow{v.Shooter.Body(), v.Shot})
		}
	}
	all.shots = all.shots[max(0, len(all.shots)-2*recentEntries):]
	return all
}

// MayHave reports whether a shot from an earlier tenure may have done its damage to the body already.
func (b *Book) MayHave(shot *verify.KnownShot) bool {
	return shot.Epoch.Number < b.blows.blindBefore || slices.Contains(b.blows.shots, blow{shot.Shooter.Body(), shot.Number})
}
