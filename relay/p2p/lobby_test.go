package p2p

import (
	"testing"

	"github.com/multiformats/go-multiaddr"
)

func TestTheOldestOfTheMostCrowdedSubnetMakesWay(t *testing.T) {
	lobby, evicted := NewLobby(4, 3), make(chan string, 8)
	enter := func(name, ip string) {
		lobby.enter(name, multiaddr.StringCast("/ip4/"+ip+"/tcp/1"), func() { evicted <- name })
	}
	expect := func(want string) {
		t.Helper()
		if lobby.guests[want] != nil || <-evicted != want {
			t.Fatalf("%s did not make way", want)
		}
	}
	enter("alone", "192.0.2.1")
	for _, name := range []string{"a", "b", "c", "d"} {
		enter(name, "192.0.2.2")
	}
	expect("a") // its subnet is full
	enter("newcomer", "192.0.2.3")
	expect("b") // the lobby is full
	lobby.leave("c")
	enter("late", "192.0.2.4")
	enter("last", "192.0.2.5")
	expect("alone") // every subnet has one
}
