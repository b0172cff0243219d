package pace

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
)

const ms = clock.Millisecond

func TestHitchesAndIdleSpellsComeAsOftenAsAsked(t *testing.T) {
	l := Pace{
		Frame: 20 * ms, Uneven: 0.5, Hitch: Spell{300 * ms, 10_000 * ms}, Idle: Spell{2000 * ms, 25_000 * ms},
	}.Start(3)
	var hitches, idles int
	shortest, longest := clock.Never, clock.Micros(0)
	const end = 100 * clock.Second
	for now := clock.Micros(0); now < end; {
		gap := l.Gap(now)
		switch played := l.Played(now+gap) - l.Played(now); {
		case gap >= 2000*ms:
			idles++
			if played != gap-2000*ms {
				t.Errorf("%v was played in a gap of %v", played, gap)
			}
		case gap >= 300*ms:
			hitches++
		default:
			shortest, longest = min(shortest, gap), max(longest, gap)
		}
		now += gap
	}
	if hitches < 8 || hitches > 10 || idles != 4 {
		t.Errorf("%d hitches and %d idle spells", hitches, idles)
	}
	if shortest < 10*ms || shortest > 11*ms || longest < 29*ms || longest > 30*ms {
		t.Errorf("frames took from %v to %v", shortest, longest)
	}
}
