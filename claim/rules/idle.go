package rules

import "slices"

// An idleKey is one that does nothing, given the other keys of its table. Writing it is an error. A value that the rules
// had already stays, unprinted, so that one setting can turn a feature off and another turn it on again.
type idleKey struct {
	name string
	why  string // follows "does nothing"
}

func (m *Movement) idleKeys() []idleKey {
	if m.Impulse > 0 {
		return nil
	}
	const why = "while there are no impulses; set movement.impulse"
	return []idleKey{{"impulse_interval", why}, {"impulse_time", why}}
}

func (w *Weapon) idleKeys() (idle []idleKey) {
	if w.Volley <= 1 {
		idle = append(idle, idleKey{"volley_interval", "without a volley; set volley to 2 or more"})
	}
	if w.Magazine == 0 {
		idle = append(idle, idleKey{"reload_rounds", "without a magazine; set magazine"})
	}
	if w.Kind == Projectile && w.Bounces == 0 {
		idle = append(idle, idleKey{"bounciness", "without bounces; set bounces"})
	}
	if w.Kind == Projectile && w.Fuse > 0 {
		idle = append(idle, idleKey{"range", "with a fuse, which alone ends the flight; set fuse to 0"})
	}
	return idle
}

func (s section) isIdle(name string) bool {
	return slices.ContainsFunc(s.idle, func(k idleKey) bool { return k.name == name })
}

// checkIdle finds an idle key that the user has given a value.
func (e *editor) checkIdle() error {
	if e.complete {
		return nil
	}
	for _, s := range e.rules.sections() {
		for _, idle := range s.idle {
			path := dotted(s.path, idle.name)
			at, given := e.given[path]
			if k, _ := s.key(idle.name); given && !absent(k.field) {
				return at.Errorf("%s does nothing %s, or take %s out", path, idle.why, idle.name)
			}
		}
	}
	return nil
}
