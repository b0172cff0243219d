package peer

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// scores folds the ledger: what the room carries from the books of those who have gone, plus the books of its members.
func (e *Engine) scores() (scores []claim.Score) {
	earned := e.combat.Ledger.Earned()
	for seat := range e.room.State().Seats {
		tally, book := seat.Carried.Add(earned[seat.ID]), e.combat.Ledger.Book(seat.ID.Body())
		if book != nil {
			tally = tally.Add(claim.Tally{Deaths: book.Totals.Deaths, Taken: book.Totals.Taken})
		}
		if i := slices.IndexFunc(scores, func(s claim.Score) bool { return s.Key == seat.Key }); i >= 0 {
			scores[i].Tally = scores[i].Add(tally)
			continue
		}
		score := claim.Score{Member: seat.ID, Key: seat.Key, Name: seat.Name, Left: true, Tally: tally}
		if book != nil {
			score.Left = false
			score.Entries = book.Totals.Entries
			score.Life = book.Totals.Life
			score.Vitals = book.Totals.Vitals
		}
		scores = append(scores, score)
	}
	return scores
}

// bodyScores returns the lines of the added bodies that exist, by ID.
func (e *Engine) bodyScores() (scores []claim.BodyScore) {
	earned := e.combat.Ledger.Earned()
	for _, book := range e.combat.Ledger.Books {
		b, sum := book.Body, &book.Totals
		if !b.Added() || b.Gone != "" {
			continue
		}
		tally := earned[b.ID.Field()].Add(e.room.State().Earned.Tally(b.ID.Field()))
		tally.Deaths, tally.Taken = sum.Deaths, sum.Taken
		scores = append(scores, claim.BodyScore{
			Identity: b.Identity(), Entries: sum.Entries, Life: sum.Life, Vitals: sum.Vitals, Tally: tally,
		})
	}
	slices.SortFunc(scores, func(a, b claim.BodyScore) int { return cmp.Compare(a.ID, b.ID) })
	return scores
}

func (e *Engine) logLedger(settled bool) {
	if e.config.Log && e.combat != nil {
		e.log(record.Record{Type: record.TypeLedger, At: e.now, Ledger: e.scores(), Bodies: e.bodyScores(), Settled: settled})
	}
}
