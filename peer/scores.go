package peer

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// scores folds the ledger: what the room carries from the books of those who have gone, plus the books of its members.
func (e *Engine) scores() (scores []claim.Score) {
	state := e.room.State()
	for seat := range state.Seats {
		tally := seat.Carried
		for _, owner := range state.Members {
			tally = tally.Add(e.combat.Ledger.Book(owner.ID.Body()).Totals.Tally(owner.ID, seat.ID))
		}
		if i := slices.IndexFunc(scores, func(s claim.Score) bool { return s.Key == seat.Key }); i >= 0 {
			scores[i].Tally = scores[i].Add(tally)
			continue
		}
		score := claim.Score{Member: seat.ID, Key: seat.Key, Name: seat.Name, Left: true, Tally: tally}
		if book := e.combat.Ledger.Book(seat.ID.Body()); book != nil {
			score.Left = false
			score.Entries = book.Totals.Entries
			score.Life = book.Totals.Life
			score.Vitals = book.Totals.Vitals
		}
		scores = append(scores, score)
	}
	return scores
}

func (e *Engine) logLedger(settled bool) {
	if e.config.Log && e.combat != nil {
		e.log(record.Record{Type: record.TypeLedger, At: e.now, Ledger: e.scores(), Settled: settled})
	}
}
