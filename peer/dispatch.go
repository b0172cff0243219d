package peer

import "github.com/hitclaim/hitclaim/peer/internal/combat/outbox"

// dispatch empties combat's outbox into the links and the game's events. It follows every call to combat.
func (e *Engine) dispatch() {
	out := &e.outbox
	for _, s := range out.Sends {
		e.send(s.To, &out.Messages[s.Message], s.How)
	}
	for i := range out.Events {
		e.tell(&out.Events[i])
	}
	for _, id := range out.Accused {
		e.room.Accuse(id)
	}
	out.Clear()
}

func (e *Engine) tell(news *outbox.Event) {
	event := Event{
		Kind: EventKind(news.Kind), Member: news.Member, Shot: news.Shot, Flown: news.Flown, Hit: news.Hit,
		Point: news.Point, Entry: news.Entry, Epoch: news.Epoch, Grounds: news.Grounds, Body: news.Body, Why: news.Why,
	}
	if b := e.combat.Track.Body(news.Member.Body()); b != nil && event.Body.ID == 0 {
		event.Body = b.Identity()
	}
	switch news.Kind {
	case outbox.Flag:
		event.Flag = news.Grounds[0].Flag
	case outbox.BeyondRules:
		event.Beyond = BeyondRules{Key: news.Trespass.Key, Seen: news.Trespass.Measured, Limit: news.Trespass.Limit}
		event.Beyond.Body = event.Body.ID
		e.warned = append(e.warned, event.Beyond)
	case outbox.Settled:
		e.logLedger(true)
		event.Ledger, event.Bodies = e.scores(), e.bodyScores()
	default:
	}
	e.events.push(event)
}
