package combat

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster/rostertest"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

func TestLettersWaitInOrderForTheEpochThatOneNames(t *testing.T) {
	room, in := rostertest.New(t, 1), new(inbox)
	for _, m := range []wire.Message{
		{Kind: wire.KindEntry, Entry: claim.Entry{Tenure: 2}}, {Kind: wire.KindClaim}, {Kind: wire.KindFence},
	} {
		in.add(&letter{Message: m})
	}
	due := func(now clock.Micros) (kinds []wire.Kind) {
		for _, l := range in.takeDue(now, room, track.New(room, false), nil) {
			if kinds = append(kinds, l.Kind); l.Kind == wire.KindClaim && l.arrival != now {
				t.Error("a claim that waited in vain kept its time of arrival")
			}
		}
		return kinds
	}
	if got := due(epochWait - 1); got != nil {
		t.Errorf("%v did not wait", got)
	}
	if got := due(epochWait); !slices.Equal(got, []wire.Kind{wire.KindClaim}) {
		t.Errorf("%v went by the ledger's letters", got)
	}
	rostertest.Appoint(epochWait, room)
	if got := due(epochWait + 1); !slices.Equal(got, []wire.Kind{wire.KindEntry, wire.KindFence}) || !in.empty() {
		t.Errorf("%v came with the epoch", got)
	}
}
