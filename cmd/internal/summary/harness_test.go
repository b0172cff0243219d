package summary

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// roomLogs holds each member's records, from the header on.
type roomLogs [4][]record.Record

// game is a match between four bots in virtual time, run as the match command runs one.
type game struct {
	*sim.World
	t       *testing.T
	members []*sim.Member // longest-standing first
	logs    roomLogs
}

func lossy(loss float64) impair.Profile {
	return impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: loss}
}

func start(t *testing.T, link impair.Profile, settings ...string) *game {
	t.Helper()
	g := &game{World: sim.New(1, link), t: t}
	r, err := rules.Default().With(append(settings, "damage=false")...)
	g.must(err)
	for i := range g.logs {
		config := sim.Config{Name: fmt.Sprint("bot", i)}
		config.Log = func(r *record.Record) { g.logs[i] = append(g.logs[i], *r) }
		var m *sim.Member
		if i == 0 {
			m, err = g.Create(config, r)
		} else {
			invite, _ := g.members[0].Invite()
			m, err = g.Join(config, invite)
		}
		g.must(err)
		m.Every(r.PoseInterval(), bot.New(m.Game, 256+uint64(i)).Frame)
		g.members = append(g.members, m)
		g.RunUntil(20*clock.Second, func() bool { return m.Status(new(peer.Status)) == nil })
	}
	g.Run(3 * clock.Second)
	g.set("damage=true")
	return g
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) set(setting string) { g.must(g.members[0].Set(setting)) }

// untilHit plays until somebody sees a hit on a member.
func (g *game) untilHit(i int) {
	var status peer.Status
	g.must(g.members[i].Status(&status))
	g.RunUntil(minute, func() bool {
		return slices.ContainsFunc(g.logs[:], func(log []record.Record) bool {
			last := &log[len(log)-1]
			return last.Type == record.TypeHit && last.Claim.Target == status.ID && last.Damage > 0 // not on a guard
		})
	})
}

func (g *game) crash(i int) {
	g.members[i].Crash()
	g.members = slices.Delete(g.members, i, i+1)
}

// finish plays for a span, lets the round settle, and has the members leave one by one.
func (g *game) finish(span clock.Micros) roomLogs {
	g.Run(span)
	g.set("damage=false")
	g.Run(4 * clock.Second)
	for _, m := range g.members {
		m.Leave()
		g.Run(clock.Second)
	}
	return g.logs
}

func summarise(cheat string, logs [][]record.Record) *Summary {
	g := newReading(cheat)
	for _, records := range logs {
		add := g.open(*records[0].Header)
		for i := range records {
			add(&records[i])
		}
	}
	return g.summarise(nil)
}

func (l roomLogs) summary(t *testing.T, more ...[]record.Record) *Summary {
	t.Helper()
	s := summarise("", append(more, l[:]...))
	if s.Moot+s.Lost+s.Matched+s.Mismatched != s.SeenHits {
		t.Errorf("the four fates do not add up: %+v", s)
	}
	return s
}

// doctored returns a copy in which each record is replaced by what edit returns for it.
func (l roomLogs) doctored(edit func(writer int, r record.Record) []record.Record) (changed roomLogs) {
	for i, records := range l {
		for _, r := range records {
			changed[i] = append(changed[i], edit(i, r)...)
		}
	}
	return changed
}

func (l roomLogs) count(match func(*record.Record) bool) (n int) {
	for _, records := range l {
		for i := range records {
			if match(&records[i]) {
				n++
			}
		}
	}
	return n
}

func keepsGuarantees(t *testing.T, s *Summary) {
	t.Helper()
	t.Logf("%d seen: %d moot, %d lost, %d matched, %d mismatched; %v; %+v",
		s.SeenHits, s.Moot, s.Lost, s.Matched, s.Mismatched, s.Reasons, s.VerdictMs)
	if len(s.Broken) > 0 || !s.LedgersAgree || s.AppliedTwice+s.WrongEpoch+s.LostByMode[rules.Shooter] > 0 {
		t.Errorf("broken: %q in %+v", s.Broken, s)
	}
}
