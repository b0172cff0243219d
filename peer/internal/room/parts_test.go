package room

import (
	"errors"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contact(n byte) claim.Contact { return claim.Contact{Key: claim.Key{n}} }

// stateOf returns epoch 1 of a room in which each member's key starts with its ID.
func stateOf(ids ...claim.MemberID) *wire.State {
	s := &wire.State{Epoch: claim.Epoch{Number: 1, Host: ids[0]}}
	for _, id := range ids {
		s.Members = append(s.Members, wire.Seat{Member: claim.Member{ID: id, Contact: contact(byte(id)), Joined: 1}})
	}
	return s
}

// epochsUpTo returns epochs 1 to last, each begun at as many seconds as its number.
func epochsUpTo(last uint64) (es epochs) {
	for n := uint64(1); n <= last; n++ {
		terms := &claim.Terms{Epoch: claim.Epoch{Number: n}}
		es.begin(clock.Micros(n)*clock.Second, offer{state: new(wire.State)}, terms)
	}
	return es
}

func noSilence(claim.MemberID) clock.Micros { return 0 }

func TestEpochsExpireByAgeAndCount(t *testing.T) {
	equal(t, "oldest of none", epochs(nil).oldest(), 0)
	es := epochsUpTo(3)
	equal(t, "in force at 2 s", es.at(2*clock.Second), 2)
	es.expire(2*clock.Second + epochLife)
	equal(t, "oldest at the limit", es.oldest(), 1)
	es.expire(3600 * clock.Second)
	equal(t, "oldest much later", es.oldest(), 3)
	equal(t, "expired terms", es.terms(claim.Epoch{Number: 2}), nil)

	es = epochsUpTo(maxEpochs + 1)
	es.expire(0)
	equal(t, "oldest of too many", es.oldest(), 2)
}

func TestJoinerAsksEachOtherKeyOnce(t *testing.T) {
	j := joiner{key: claim.Key{2}}
	j.start(0, 7, wire.Secret{})
	for _, n := range []byte{1, 2, 3, 1} {
		j.add(contact(n))
	}
	equal(t, "contacts", len(j.contacts), 2)
	equal(t, "ID in the request", j.request(0, new(Config), nil).ID, 7)
	equal(t, "next request", j.askAt, askInterval)
	equal(t, "admits a lower key", j.mayAdmit(claim.Key{1}), false)
	equal(t, "admits a higher key", j.mayAdmit(claim.Key{3}), true)
	equal(t, "admits a key that it does not ask", j.mayAdmit(claim.Key{4}), false)
	j.stop()
	equal(t, "admits once stopped", j.mayAdmit(claim.Key{1}), true)
	equal(t, "changes", j.changes, 3)
}

func TestOnlyTheNextInLineRemovesTheHost(t *testing.T) {
	s := stateOf(1, 2, 3)
	for self, want := range map[claim.MemberID][]claim.MemberID{2: {1}, 3: nil} {
		var l watchlist
		l.follow(0, s, self)
		l.markGone(0, 1, claim.Left)
		equal(t, "due within the grace", len(l.due(goneGrace-1, s, self, noSilence)), 0)
		if got := l.due(goneGrace, s, self, noSilence); !slices.Equal(got, want) {
			t.Errorf("member %d removes %v, want %v", self, got, want)
		}
	}
}

func TestTakeoverWaitsForEpochsThatOthersHave(t *testing.T) {
	var l watchlist
	l.follow(0, stateOf(1, 2, 3), 2)
	l.members[3].report(0, 4, 1, true)
	_, ready := l.catchUp(0, 1)
	equal(t, "ready at once", ready, false)
	number, ready := l.catchUp(2*lagLimit, 1)
	equal(t, "ready after the wait", ready, true)
	equal(t, "number", number, 5)
}

func TestStuckMemberIsSentEachEpochOnce(t *testing.T) {
	w, es := watch{epoch: 1}, epochsUpTo(3)
	equal(t, "stuck for", w.report(lagLimit, 1, 3, true), lagLimit)
	equal(t, "forwarded", len(w.forward(es)), 2)
	equal(t, "forwarded again", len(w.forward(es)), 0)
}

func TestOnlySilentMembersAreCalledAndNotForever(t *testing.T) {
	s := stateOf(1, 2, 3)
	removeMember(s, wire.Cut{Member: 2}, claim.Silent, 0, 0)
	removeMember(s, wire.Cut{Member: 3}, claim.Left, 0, 0)
	var l lostList
	l.follow(0, s)
	equal(t, "called at once", len(l.due(0, s)), 1)
	equal(t, "called too soon", len(l.due(callInterval-1, s)), 0)
	equal(t, "called again", len(l.due(callInterval, s)), 1)
	equal(t, "called too late", len(l.due(callFor+1, s)), 0)
	equal(t, "given up", l.changes, 1)
}

func TestOtherSideWeighsNoMoreThanWasLost(t *testing.T) {
	s, ours, theirs := stateOf(1, 2), &wire.Beacon{Weight: 2}, &wire.Beacon{Weight: 9, Joined: 3}
	equal(t, "with two lost", outweighs(s, theirs, ours, 2), false)
	equal(t, "with three lost", outweighs(s, theirs, ours, 3), true)
}

func TestReturningKeyKeepsItsTeamButNotItsID(t *testing.T) {
	first := stateOf(1, 2)
	first.Members[1].Team = 4
	s := draft(first, 1)
	removeMember(s, wire.Cut{Member: 2}, claim.Left, 0, 0)
	equal(t, "member of the drafted state", first.Members[1].ID, 2)
	equal(t, "leads to the removal", leadsTo(first, s), true)
	equal(t, "leads back", leadsTo(s, first), false)
	addMember(s, new(rules.Rules), claim.Key{2}, &wire.Join{ID: 5})
	equal(t, "team", seatByID(s, 5).Team, 4)
	equal(t, "fits the new ID", fits(s, s.Room, 5, claim.Key{2}), true)
	equal(t, "fits the old ID", fits(s, s.Room, 2, claim.Key{2}), false)
}

func TestLevelMustBeHeld(t *testing.T) {
	var l levels
	if _, err := l.place(&rules.Rules{Level: rules.Level{Hash: "unknown"}}); !errors.Is(err, claim.ErrWrongLevel) {
		t.Errorf("got %v", err)
	}
}

func TestMembersTakeTurnsToHelpOneThatIsStuck(t *testing.T) {
	s, l := stateOf(1, 2, 3, 4, 5, 6), new(watchlist)
	heard := func(claim.MemberID) clock.Micros { return 0 }
	l.follow(0, s, 6)
	equal(t, "the fourth", l.patience(s, 4, heard), lagLimit)
	equal(t, "the sixth", l.patience(s, 6, heard), lagLimit+2*lagTurn)
	l.markGone(0, 1, claim.Left)
	equal(t, "with no host", l.patience(s, 6, heard), lagLimit)
}
