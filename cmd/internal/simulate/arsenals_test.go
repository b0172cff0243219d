package simulate

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify/record"
)

// arsenals has what must happen in a match under each of the example rules. A weapon's name stands for a hit with it.
var arsenals = map[string][]string{
	"arena": {
		"shotgun", "beam", "rocket", "grenade", "railgun", "equip", "hit after a bounce", "hit on itself",
		"rocket jump", "knock-back", "faster than a dash",
	},
	"tactical": {
		"rifle", "carbine", "shotgun", "sniper", "frag", "hit after a bounce", "hit through a wall", "bloom",
		"volley", "cancel",
	},
	"hero": {
		"bow", "cannon", "staff", "hammer", "bolt", "part charge", "full charge", "boost", "bloom", "healing",
		"knock-back", "declared kill", "turret destroyed", "outlived the rules' health",
	},
}

func arsenal(t *testing.T, name string) *rules.Rules {
	t.Helper()
	r, err := rules.Load("../../../docs/examples/rules/" + name + ".toml")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestBotsPlayEachArsenalOnABadLink(t *testing.T) {
	testenv.SkipUnderRace(t)
	for name, wanted := range arsenals {
		t.Run(name, func(t *testing.T) {
			m := Match{Seed: 1, Duration: 90 * clock.Second, Link: lossy, Level: level.Arena(), Rules: arsenal(t, name)}
			m.Heard = func(member int, e *peer.Event) {
				if e.Kind == peer.EventBeyondRules || e.Kind == peer.EventFlag {
					t.Errorf("bot%d heard %s: %+v %s", member+1, e.Kind, e.Beyond, e.Flag)
				}
			}
			dir := t.TempDir()
			if err := m.WriteLogs(dir); err != nil {
				t.Fatal(err)
			}
			checkHonest(t, dir)
			used := readUses(t, dir)
			t.Log(used)
			for _, feature := range wanted {
				if used[feature] == 0 {
					t.Errorf("no %s", feature)
				}
			}
		})
	}
}

func TestTheNextHostRemovesTheLastOnesTurret(t *testing.T) {
	testenv.SkipUnderRace(t)
	m := Match{
		Seed: 1, Duration: 20 * clock.Second, Link: lossy, Level: level.Arena(), Rules: arsenal(t, "hero"),
		Enemies: 3, KillHost: clock.Second, // while its first turret still stands
	}
	orphans, passed, enemyDeaths := map[claim.BodyID]bool{}, 0, 0
	m.Heard = func(member int, e *peer.Event) {
		switch {
		case member != 2:
		case e.Kind == peer.EventBodyPassed && e.Body.Kind == "turret":
			orphans[e.Body.ID] = true
			passed++
		case e.Kind == peer.EventBodyRemoved:
			delete(orphans, e.Body.ID)
		case e.Kind == peer.EventDeath && e.Body.Kind == "enemy":
			enemyDeaths++
		}
	}
	if err := m.Play(func(int, *record.Record) {}); err != nil {
		t.Fatal(err)
	}
	if passed == 0 || len(orphans) > 0 || enemyDeaths == 0 {
		t.Errorf("%d turrets passed and %d stayed; %d enemies died under game_health", passed, len(orphans), enemyDeaths)
	}
}

func checkHonest(t *testing.T, dir string) {
	t.Helper()
	s, err := summary.Dir(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	if s.Lost != 0 || len(s.Broken) > 0 || !s.LedgersAgree || s.Matched < 100 || 1000*s.Mismatched > s.Matched+s.Mismatched {
		t.Error("hits did not land as shown:\n" + s.Text())
	}
	t.Logf("%d seen hits: %d matched, %d moot, %d mismatched", s.SeenHits, s.Matched, s.Moot, s.Mismatched)
	report, err := audit.Dir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range report.Players {
		if len(p.Flags) > 0 {
			t.Errorf("the audit flags %s: %v", p.Name, p.Flags)
		}
	}
}

func TestTheCheatsPlayEachArsenal(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, name := range slices.Sorted(maps.Keys(arsenals)) {
		for _, kind := range cheat.Kinds() {
			t.Run(fmt.Sprint(name, "/", kind), func(t *testing.T) {
				m := Match{Seed: 1, Duration: 8 * clock.Second, Link: lossy, Level: level.Arena(), Rules: arsenal(t, name), Cheat: kind}
				var cheater claim.MemberID
				fired := 0
				err := m.Play(func(member int, r *record.Record) {
					switch {
					case member == 0 && r.Type == record.TypeTerms:
						cheater = r.Member
					case member == 1 && r.Type == record.TypeShot && r.Shot.Shooter == cheater:
						fired++
					case member != 0 && r.Type == record.TypeFlag && r.Member != cheater:
						t.Errorf("an honest member was flagged: %+v", r.Grounds)
					}
				})
				if err != nil || fired == 0 {
					t.Errorf("the cheat fired %d shots; error: %v", fired, err)
				}
			})
		}
	}
}

// uses counts what one member's log shows of its own bodies.
type uses struct {
	t      *testing.T
	counts map[string]int
	self   claim.MemberID
	terms  *claim.Terms
	scene  *level.Scene
	shots  map[[2]uint64]claim.Shot // by shooter and number
	last   claim.Shot
	taken  map[uint32]float64 // by life: damage less healing
}

func readUses(t *testing.T, dir string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	var all []*uses
	_, err := logs.Read(dir, func(record.Header) func(*record.Record) {
		u := &uses{t: t, counts: map[string]int{}, shots: map[[2]uint64]claim.Shot{}, taken: map[uint32]float64{}}
		all = append(all, u)
		return u.read
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range all {
		for feature, n := range u.counts {
			counts[feature] += n
		}
	}
	return counts
}

func (u *uses) count(feature string, happened bool) {
	if happened {
		u.counts[feature]++
	}
}

func (u *uses) read(r *record.Record) {
	switch r.Type {
	case record.TypeTerms:
		u.self, u.terms = r.Member, r.Terms
		u.scene, _ = level.Arena().PlaceFor(r.Terms.Rules) // the match was played on it
	case record.TypePose:
		level := geom.Vec{X: r.Pose.Velocity.X, Z: r.Pose.Velocity.Z}
		u.count("faster than a dash", level.Len() > u.terms.Rules.Movement.Dash)
	case record.TypeShot:
		u.shot(r)
	case record.TypeHit:
		u.hit(r)
	case record.TypeDeed:
		u.deed(r)
	case record.TypeEntry:
		u.entry(&r.Entry)
	case record.TypeWithheld:
		u.t.Errorf("a hit was withheld as %s: %+v", r.Fault, r.Claim)
	case record.TypeDoubt:
		u.t.Errorf("a doubt of %d: %+v", r.Member, r.Doubt)
	default:
	}
}

func (u *uses) shot(r *record.Record) {
	s := r.Shot
	if r.Fault != "" && r.Fault != claim.ReasonShooterDead {
		u.t.Errorf("a shot failed as %s: %+v", r.Fault, s)
	}
	u.shots[[2]uint64{uint64(s.Shooter), s.Number}] = s
	if s.Shooter != u.self {
		return
	}
	w := u.terms.WeaponFired(&s)
	_, most := w.Powers()
	u.count("part charge", w.Charge > 0 && s.Scale() < 0.9*most)
	u.count("full charge", w.Charge > 0 && s.Scale() > 0.999*most)
	u.count("boost", w.Charge == 0 && s.Scale() > 1)
	u.count("bloom", s.Cone > 2*w.Cone)
	u.count("volley", w.Volley > 1 && s.Slot == u.last.Slot && s.Time-u.last.Time < 2*w.VolleyInterval)
	u.last = s
}

func (u *uses) hit(r *record.Record) {
	shooter := u.self
	if r.Body.Added() {
		shooter = r.Body.ID.Field()
	}
	s := u.shots[[2]uint64{uint64(shooter), r.Claim.Shot}]
	w := u.terms.WeaponFired(&s)
	u.count(w.Name, r.Damage > 0 && r.Claim.Target != shooter)
	u.count("hit on itself", r.Claim.Target == shooter)
	u.count("hit after a bounce", len(r.Claim.Legs.Turns()) > 0)
	if w.Kind == rules.Hitscan && w.Pellets == 1 {
		ray := geom.Ray{Origin: s.Origin, Direction: u.terms.Attack(&s, nil).Pellets[0]}
		part, _ := r.Claim.Parts.Part(0)
		solid := r.Claim.Solid(u.terms.Rules, part)
		u.count("hit through a wall", u.scene.Blocked(s.Origin, ray.At(solid.Gap(s.Origin, 0))))
	}
}

func (u *uses) deed(r *record.Record) {
	d := &r.Deed
	if d.Ignored {
		u.t.Errorf("a deed was ignored: %+v", d)
	}
	if r.Member != u.self {
		return
	}
	u.count(string(d.Kind), true)
	steep := d.Velocity.Unit().Y > 0.7
	u.count("rocket jump", steep && u.last.Direction.Y < -0.9 && d.Time-u.last.Time < 200*clock.Millisecond)
	u.count("knock-back", d.Kind == record.Impulse && !steep && d.Time-u.last.Time > 500*clock.Millisecond)
}

func (u *uses) entry(e *claim.Entry) {
	u.count("turret destroyed", e.Died && e.Target.Body() >= claim.FirstAdded && e.Authority == u.self)
	if e.Target != u.self {
		return
	}
	v := &e.Verdict
	u.count("healing", v.Heals && v.Damage > 0)
	u.count("declared kill", e.Died && e.Cause != "" && v.Shooter != 0 && v.Shot != 0)
	u.count("outlived the rules' health", v.Harm() > 0 && u.taken[e.Life] > 2*u.terms.Rules.Health)
	u.taken[e.Life] += 2*v.Harm() - v.Damage
}
