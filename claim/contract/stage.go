package contract

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/claim/source"
)

// Limits on a scenario. It has at most claim.MaxMembers targets, as a room does.
const (
	maxStaged    = 256 // attacks
	maxSettings  = 1000
	maxKeyframes = 1000 // of one body
	maxID        = math.MaxInt32
	maxFrame     = 1_000_000_000
)

var (
	bodyKeys   = []string{"id", "frame", "position", "velocity", "keyframes", "facing", "stance", "kind", "hurtboxes", "team"}
	attackKeys = slices.Concat(bodyKeys, []string{"weapon", "aim", "aim_at", "buffer", "power", "cone", "attacker"})
)

// stage is what a scenario sets out for the judge.
type stage struct {
	rules   *rules.Rules
	scene   *level.Scene
	attacks []staged
	targets []actor
}

// staged is an attack, with the body that makes it. Its id is the attack's.
type staged struct {
	actor
	weapon      *rules.Weapon
	frame       int
	aim         geom.Vec
	buffer      int
	power, cone float64 // as in a claim.Shot
	attacker    uint64  // the target that makes it, or 0
}

func readStage(root *value) *stage {
	s := &stage{rules: readRules(root)}
	s.readLevel(root.Key("level"))
	for _, v := range root.Key("targets").Tables(claim.MaxMembers) {
		v.Only(bodyKeys, topKeys)
		v.Need("id", "7")
		target := s.readActor(v)
		if s.target(target.id) != nil {
			v.Key("id").Fail("there is already a target %d; give each its own id", target.id)
		}
		s.targets = append(s.targets, target)
	}
	buffer, work := root.Key("buffer").Int(1, claim.MaxMembers, 0), 0
	for _, v := range root.Key("attacks").Tables(maxStaged) {
		a := s.readAttack(v, buffer)
		if s.attack(a.id) != nil {
			v.Key("id").Fail("there is already an attack %d; give each its own id", a.id)
		}
		if work += s.mostSamples(a.weapon); work > maxSamples {
			v.Fail("the attacks could make more than %d samples; share them between several files", maxSamples)
		}
		s.attacks = append(s.attacks, a)
	}
	return s
}

func (s *stage) mostSamples(w *rules.Weapon) int {
	frames := int(s.rules.Lasts(w).Seconds()*float64(s.rules.FrameRate)) + 2
	if w.Kind == rules.Melee {
		return frames * (w.Points + len(s.targets))
	}
	return frames + 2*w.Bounces + w.Pellets*(1+len(s.targets))
}

// readRules returns valid rules even after a fault, so that reading can go on.
func readRules(root *value) *rules.Rules {
	r := rules.Default()
	if v := root.Key("rules"); v.Given() {
		loaded, err := rules.Load(beside(v))
		if err != nil {
			v.Fail("%w", err)
			return r
		}
		r = loaded
	}
	values := root.Key("set").Texts(maxSettings)
	settings := make([]string, len(values))
	for i, v := range values {
		settings[i] = v.Text()
	}
	changed, err := r.With(settings...)
	if err == nil {
		return changed
	}
	// Settings apply together, so only the error can say which was at fault.
	for _, v := range values {
		if strings.HasPrefix(err.Error(), "setting "+strconv.Quote(v.Text())) {
			v.Fail("%w", err)
		}
	}
	root.Key("set").Fail("%w", err)
	return r
}

func (s *stage) readLevel(v *value) {
	pinned := s.rules.Level.Hash
	if !v.Given() && pinned == "" {
		return
	}
	l, err := level.Arena(), error(nil)
	if v.Given() {
		path := beside(v)
		if info, missing := os.Stat(path); v.Text() != l.Name() || missing == nil && !info.IsDir() {
			l, err = level.Load(path)
		}
	}
	if err == nil && pinned != "" && pinned != l.Hash() {
		v.Fail(`the rules pin the level %s; name its file with level = "FILE", or add "level.hash=''" to set`, pinned)
	}
	if err == nil {
		s.scene, err = l.PlaceFor(s.rules)
	}
	if err != nil {
		v.Fail("%w", err)
	}
}

func (s *stage) readAttack(v *value, buffer int) staged {
	v.Only(attackKeys, topKeys)
	v.Need("id", "1")
	a := staged{actor: s.readActor(v), frame: v.Key("frame").Int(0, maxFrame, 0)}
	a.buffer = v.Key("buffer").Int(1, claim.MaxMembers, buffer)
	weapon := v.Need("weapon", `"sword"`)
	if a.weapon = s.rules.Weapon(weapon.Text()); a.weapon == nil {
		var names []string
		for _, w := range s.rules.Weapons {
			names = append(names, w.Name)
		}
		weapon.Fail("the rules have no weapon %s; they have %s", source.Quote(weapon.Text()), strings.Join(names, ", "))
		a.weapon = &s.rules.Weapons[0]
	}
	s.readAttacker(v, &a)
	a.readTrigger(v)

	body := a.at(a.frame).Body
	aim, at := v.Key("aim"), v.Key("aim_at")
	switch {
	case aim.Given() && at.Given():
		at.Fail("aim is a direction and aim_at a point; keep one of the two")
	case aim.Given():
		a.aim = aim.Vec().Unit()
	case at.Given():
		a.aim, aim = at.Vec().Sub(body.Chest(s.rules)).Unit(), at
	default:
		a.aim = body.Orientation.Rotate(geom.Vec{Z: -1})
	}
	if !v.Key("facing").Given() && a.attacker == 0 && math.Hypot(a.aim.X, a.aim.Z) > 0 {
		a.face(a.aim)
	}
	if body = a.at(a.frame).Body; at.Given() { // a muzzle off the body's axis has moved with that turn
		a.aim = at.Vec().Sub(body.Muzzle(s.rules)).Unit()
	}
	if a.aim == (geom.Vec{}) {
		aim.Fail("the aim has no direction; point it away from the muzzle, as in aim = [0, 0, -1]")
	}
	return a
}

func (s *stage) target(id uint64) *actor {
	if i := slices.IndexFunc(s.targets, func(t actor) bool { return t.id == id }); i >= 0 {
		return &s.targets[i]
	}
	return nil
}

func (s *stage) attack(id uint64) *staged {
	if i := slices.IndexFunc(s.attacks, func(a staged) bool { return a.id == id }); i >= 0 {
		return &s.attacks[i]
	}
	return nil
}

// vet refuses a contract about what is not on the stage. A "never" with a mistyped target would always hold.
func (s *stage) vet(c Contract, v *value) {
	if c.match != "" {
		v.Fail("a scenario has no matches; leave the match out")
	}
	if a := s.attack(c.attack); a == nil {
		v.Fail("there is no attack %s; add it under [[attacks]], or correct the contract", id(c.attack))
	} else if c.needsFlight() && a.weapon.Kind != rules.Projectile {
		v.Fail("a %s fires no projectile; leave out the bounces and the burst", a.weapon.Name)
	}
	for _, number := range c.targets {
		target := s.target(number)
		if target == nil {
			v.Fail("there is no target %s; add it under [[targets]], or correct the contract", id(number))
			return
		}
		// Of every stance: a guard that was not raised is a missed hit, not a mistake in the file.
		switch parts := partsOf(s.rules.Of(target.kind()).Stances...); {
		case s.rules.Body(target.kind()).Scenery():
			v.Fail("target %s is only a mesh, which nothing hits; write the contract about a body behind it", id(number))
		case c.part != "" && !slices.Contains(parts, c.part):
			v.Fail("the rules have no part %s; they have %s for target %s",
				source.Quote(c.part), strings.Join(parts, ", "), id(number))
		}
	}
}
