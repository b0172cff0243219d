package peer_test

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
)

func wantUpgrade(t *testing.T, err error, cause string) {
	t.Helper()
	if code(err) != "version" || !strings.Contains(err.Error(), "upgrade") || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want to upgrade for %q", err, cause)
	}
	t.Log(err)
}

func TestANewerHostsStateSaysToUpgrade(t *testing.T) {
	replace := func(old, with string) func(*wire.State) {
		return func(s *wire.State) {
			text, err := wire.UnpackRules(s.Rules)
			must(t, err)
			s.Rules = wire.PackRules([]byte(strings.Replace(string(text), old, with, 1)))
		}
	}
	for cause, change := range map[string]func(*wire.State){
		`unknown key "gravity"`:             replace("mode=", "gravity=9.8\nmode="),
		`mode cannot be the string "later"`: replace(`mode="shooter"`, `mode="later"`),
		"rules are version 2":               replace("version=1", "version=2"),
		"its state holds a value": func(s *wire.State) {
			long := claim.Member{ID: 1, Name: strings.Repeat("x", claim.MaxNameLen+1)}
			s.Former = append(s.Former, wire.Former{Seat: wire.Seat{Member: long}, Why: claim.Left})
		},
	} {
		t.Run(cause, func(t *testing.T) {
			s, host, member := duel(t, steady)
			change(host.State())
			joiner := s.ask(sim.Config{Name: "joiner"})
			wantUpgrade(t, joiner.closed(), cause)
			wantUpgrade(t, member.closed(), cause)
			s.Run(2 * second) // far less than the silence after which a member is removed
			equal(t, "members", len(host.State().Members), 1)
		})
	}
}

func TestANewerHostsRefusalSaysToUpgrade(t *testing.T) {
	s, host := newScene(t, 1, steady)
	codec := wire.NewCodec()
	s.Fault = func(from, _ *sim.Member, data []byte) int {
		var (
			packet wire.Packet
			m      wire.Message
		)
		if from == host.Member && packet.Decode(data) == nil && packet.Tag == 0 {
			must(t, codec.Decode(packet.Frames[0].Data, &m))
			m.Answer.Reply = 99
			copy(packet.Frames[0].Data, codec.Encode(nil, &m))
		}
		return 1
	}
	wantUpgrade(t, s.ask(sim.Config{Name: "joiner"}).closed(), "reply 99")
}

func TestANewerMembersMessagesArePassedOver(t *testing.T) {
	s, shooter, target := duel(t, steady)
	for _, kind := range []wire.Kind{15, 31, 200} {
		shooter.Invent(wire.Message{Kind: kind})
	}
	later := claim.Suspicion{Member: target.id(), Flag: "later"}
	shooter.Invent(wire.Message{Kind: wire.KindSuspicion, Suspicion: later})
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 20)
	equal(t, "malformed", target.Stats().Malformed, 0)
	s.agree(shooter, target)
}
