package peer_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata/stories")

// TestStories plays each file in testdata/stories. Above its line of dashes is a script, and below it is what every member
// logged and told its game from then on. Every link has a ping of 100 ms. A script has these commands:
//
//	room NAME...              the first hosts, and the rest stand 10 m from it; "referee" is one, though not yet appointed
//	set KEY=VALUE...          by the host
//	appoint, reset            by the host
//	fire NAME WEAPON TARGET   at the torso, as drawn
//	cut NAME NAME...          loses every packet from the first to the others, until mend
//	deny NAME                 its verdicts say that every claim misses
//	leave NAME, crash NAME
//	run TIME
func TestStories(t *testing.T) {
	paths, _ := filepath.Glob("testdata/stories/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no stories")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			must(t, err)
			script, want, _ := strings.Cut(string(text), "----\n")
			s := story{t: t, names: map[claim.MemberID]string{}}
			for line := range strings.Lines(script) {
				if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
					s.do(words[0], words[1:])
				}
			}
			if got := s.told.String(); *update {
				must(t, os.WriteFile(path, []byte(script+"----\n"+got), 0o600))
			} else if got != want {
				t.Errorf("the story went:\n%s\nand not:\n%s", got, want)
			}
		})
	}
}

type story struct {
	*scene
	t     *testing.T
	names map[claim.MemberID]string
	began clock.Micros
	told  strings.Builder
}

func (s *story) named(name string) *player {
	return s.players[slices.IndexFunc(s.players, func(p *player) bool { return p.name == name })]
}

func (s *story) do(command string, args []string) {
	switch command {
	case "room":
		s.open(args)
	case "set":
		must(s.t, s.players[0].Set(args...))
	case "appoint":
		must(s.t, s.players[0].Set(s.named("referee").named()))
	case "reset":
		must(s.t, s.players[0].Reset())
	case "fire":
		p := s.named(args[0])
		_, err := p.tryShoot(uint8(slices.Index(p.status().Terms.Rules.Loadout, args[1])), s.named(args[2]).id(), torso)
		must(s.t, err)
	case "cut":
		s.drop = func(from, to *sim.Member) bool {
			return from == s.named(args[0]).Member &&
				slices.ContainsFunc(args[1:], func(name string) bool { return to == s.named(name).Member })
		}
	case "mend":
		s.drop = nil
	case "deny":
		s.named(args[0]).filter = refuseAs(claim.ReasonGeometry, 0)
	case "leave":
		s.named(args[0]).Leave()
	case "crash":
		s.named(args[0]).Crash()
	case "run":
		span, err := time.ParseDuration(args[0])
		must(s.t, err)
		for end := s.Now() + clock.Of(span); s.Now() < end; s.listen() {
			s.Run(ms)
		}
	default:
		s.t.Fatalf("there is no command %q", command)
	}
	s.listen()
}

func (s *story) open(names []string) {
	s.scene, _ = newSceneAs(s.t, sim.Config{Name: names[0]}, 1, steady)
	for _, name := range names[1:] {
		config := sim.Config{Name: name}
		if name == "referee" {
			config.Role = claim.Referee
		}
		s.joinAs(config)
	}
	s.Run(3 * second)
	s.began = s.Now()
	for _, p := range s.players {
		s.names[p.id()] = p.name
		p.records, p.events = nil, nil
	}
}

// listen writes down what has happened since the last call.
func (s *story) listen() {
	for _, p := range s.players {
		var lines []string
		for i := range p.records {
			lines = append(lines, s.logged(p, &p.records[i]))
		}
		for _, e := range p.Events(p.events) {
			if v := &e.Entry.Verdict; e.Kind == peer.EventVerdict && s.names[v.Shooter] == p.name {
				lines = append(lines, "tells its game: "+verdictText(v))
			}
		}
		p.records, p.events = nil, nil
		for _, line := range slices.DeleteFunc(lines, func(line string) bool { return line == "" }) {
			fmt.Fprintf(&s.told, "%6d ms  %-8s %s\n", (s.Now()-s.began)/ms, p.name, line)
		}
	}
}

func verdictText(v *claim.Verdict) string {
	return strings.Join(strings.Fields(fmt.Sprintf("%s %s for %g", v.Outcome, v.Reason, v.Damage)), " ")
}

func (s *story) logged(p *player, r *record.Record) string {
	switch e := &r.Entry; {
	case r.Type == record.TypeShot && s.names[r.Shot.Shooter] == p.name:
		return "fires"
	case r.Type == record.TypeShot:
		return strings.TrimSpace("has the shot " + string(r.Fault))
	case r.Type == record.TypeHit:
		return fmt.Sprintf("shows %g damage to %s", r.Damage, s.names[r.Claim.Target])
	case r.Type == record.TypeResend:
		return fmt.Sprintf("hears that %s has it, after %d copies", s.names[r.Member], r.Copies)
	case r.Type == record.TypeRuling:
		return fmt.Sprintf("rules as %s: %s", r.As, verdictText(&r.Ruling.Verdict))
	case r.Type == record.TypeEntry && e.Kind == claim.EntryVerdict:
		return fmt.Sprintf("has %s's entry: %s; %s has %g health",
			s.names[e.Authority], verdictText(&e.Verdict), s.names[e.Target], e.Health)
	case r.Type == record.TypeDoubt:
		return fmt.Sprintf("doubts %s: %s, excused %t", s.names[r.Member], r.Doubt.Flag, r.Doubt.Excused)
	case r.Type == record.TypeLeft:
		return fmt.Sprintf("removes %s (%s), with its book cut at entry %d", s.names[r.Member], r.Why, r.Cut)
	case r.Type == record.TypeHandover && s.names[r.Member] == "bob":
		return fmt.Sprintf("passes bob's book to %s, cut at entry %d", s.names[r.Authority], r.Cut)
	case r.Type == record.TypeTerms:
		return fmt.Sprintf("adopts epoch %d: %s mode, round %d", r.Terms.Epoch.Number, r.Terms.Mode(), r.Terms.Round)
	}
	return ""
}
