package peer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// forgetFirstClaim has a player act as if each shooter's first claim had never come.
func (p *player) forgetFirstClaim() {
	tamper.Install(p.Game, tamper.Hooks{Verdict: func(v *claim.Verdict) bool { return v.Claim != 1 }})
}

func TestACustodianAnswersAClaimThatTheLiarPassedOver(t *testing.T) {
	s, all := foursome(t, sturdy...)
	liar := all[3]
	liar.forgetFirstClaim()
	shown := s.volley(2, liar, all[1])
	all[1].Accuse(liar.id())
	all[2].Accuse(liar.id())
	s.awaitCustody(second, liar, all[0])
	s.Run(second)
	equal(t, "taken", s.agree(all...)[liar.name].Taken, shown)
}

func TestADisownedClaimThatAHostSettlesLongAfterIsToldOnce(t *testing.T) {
	s, all := foursome(t, sturdy...)
	liar := all[3]
	liar.forgetFirstClaim()
	shown := s.volley(1, liar, all[1])
	s.Run(15 * second)
	liar.Leave()
	s.Run(2 * second)
	equal(t, "taken", s.agree(all[:3]...)[liar.name].Taken, shown)
	equal(t, "verdicts told to the shooter", len(all[1].verdicts()), 1)
}

func TestABodyThatHidesItsDeathIsNotDrawnAliveAgainBeforeItsNextLife(t *testing.T) {
	for name, hiddenFor := range map[string]clock.Micros{"until it spawns": 3 * second, "for a while": 1500 * ms} {
		t.Run(name, func(t *testing.T) {
			s, all := foursome(t, "health=20", "respawn=2s")
			liar, until := all[3], s.Now()+hiddenFor
			liar.filter = func(o *tamper.Outgoing) bool {
				switch p := o.Pose; {
				case p == nil || p.Alive:
				case s.Now() > until:
					o.Then = []tamper.Outgoing{{Pose: new(*p)}}
				default:
					p.Alive = true
					p.Breaks--
					return !o.Break
				}
				return true
			}
			all[1].shoot(revolver, liar, torso)
			s.Run(second)
			s.await(2*second, "it is drawn alive", func() bool { return all[2].drawn(liar.id()).Alive })
			equal(t, "the life", all[2].drawn(liar.id()).Life, 2)
		})
	}
}
