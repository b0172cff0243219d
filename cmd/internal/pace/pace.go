// Package pace gives a simulated game the frames of a real machine: slow, uneven, and now and then missing.
package pace

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim/clock"
)

const (
	shortestSpell = 20 * clock.Millisecond
	longestSpell  = 60 * clock.Second
)

// Spell is a gap in a game's frames that comes round regularly. The zero value never comes.
type Spell struct {
	Length clock.Micros `json:"length_us"`
	Every  clock.Micros `json:"every_us"`
}

// Pace describes a game's frames.
type Pace struct {
	Frame clock.Micros
	// Uneven is the share of Frame, from 0 to 1, by which a frame may be shorter or longer.
	Uneven float64
	// Hitch is one long frame. The game's world moves on through it.
	Hitch Spell
	// Idle is a time without frames, as when the player has switched windows. The game's world stands still.
	Idle Spell
}

// Validate returns an error that names what is wrong with a pace.
func (p Pace) Validate() error {
	if !(p.Uneven >= 0 && p.Uneven <= 1) { // written so that NaN fails
		return fmt.Errorf("uneven is %.6g%%; it must be from 0%% to 100%%", 100*p.Uneven)
	}
	return cmp.Or(p.Hitch.validate("hitch"), p.Idle.validate("idle"))
}

func (s Spell) validate(name string) error {
	switch {
	case s == Spell{}:
	case s.Length < shortestSpell || s.Length > longestSpell:
		return fmt.Errorf("%s lasts %v; it must last from 20ms to 60s, as in 300ms/10s", name, s.Length)
	case s.Every < 2*s.Length:
		return fmt.Errorf("%s lasts %v and comes every %v; it may take at most half of the time", name, s.Length, s.Every)
	}
	return nil
}

// Any draws the pace of a machine that people might play on.
func Any(random *rand.Rand) Pace {
	rates := []clock.Micros{12, 15, 20, 30, 30, 60, 60, 60, 144}
	p := Pace{Frame: clock.Second / rates[random.IntN(len(rates))], Uneven: 0.6 * random.Float64()}
	spell := func(longest, every clock.Micros) Spell {
		length := clock.Micros((0.2 + 0.8*random.Float64()) * float64(longest))
		return Spell{Length: length, Every: every + clock.Micros(random.Int64N(int64(every)))}
	}
	if random.IntN(2) == 0 {
		p.Hitch = spell(500*clock.Millisecond, 5*clock.Second)
	}
	if random.IntN(4) == 0 {
		p.Idle = spell(4*clock.Second, 15*clock.Second)
	}
	return p
}

// Loop is the frames of one game.
type Loop struct {
	Pace
	random          *rand.Rand
	hitchAt, idleAt clock.Micros // when the first of each begins
}

// Start returns a loop whose luck follows from the seed.
func (p Pace) Start(seed uint64) *Loop {
	l := &Loop{Pace: p, random: rand.New(rand.NewPCG(seed, 0x70616365))}
	l.hitchAt = clock.Micros(l.random.Float64() * float64(p.Hitch.Every))
	l.idleAt = clock.Micros(l.random.Float64() * float64(p.Idle.Every))
	return l
}

// Gap returns the time from a frame at now to the next.
func (l *Loop) Gap(now clock.Micros) clock.Micros {
	stretch := 1 + l.Uneven*(2*l.random.Float64()-1)
	next := now + max(1, clock.Micros(float64(l.Frame)*stretch))
	next += l.Hitch.left(next - l.hitchAt)
	next += l.Idle.left(next - l.idleAt)
	return next - now
}

// Played returns how much time has passed in the game's world by t: all but the idle spells.
func (l *Loop) Played(t clock.Micros) clock.Micros {
	since := t - l.idleAt
	if l.Idle.Every == 0 || since < 0 {
		return t
	}
	begun := since/l.Idle.Every + 1
	return t - begun*l.Idle.Length + l.Idle.left(since)
}

// Idling reports whether t is within an idle spell.
func (l *Loop) Idling(t clock.Micros) bool { return l.Idle.left(t-l.idleAt) > 0 }

// left returns how much remains of the spell that is under way so long after the first began, or 0.
func (s Spell) left(since clock.Micros) clock.Micros {
	if s.Every == 0 || since < 0 {
		return 0
	}
	return max(0, s.Length-since%s.Every)
}
