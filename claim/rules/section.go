package rules

// A section is one table of the file.
type section struct {
	path   string // dotted, as in a setting; empty for the top level
	header string
	keys   []key
	idle   []idleKey
}

func (r *Rules) section() section { return section{keys: r.keys()} }

func (l *Level) section() section { return plainSection("level", l.keys()) }

func (m *Movement) section() section {
	s := plainSection("movement", m.keys())
	s.idle = m.idleKeys()
	return s
}

func (a *Adjust) section() section { return plainSection("adjust", a.keys()) }

func (w *Weapon) section() section {
	s := plainSection("weapons."+w.Name, w.keys())
	s.idle = w.idleKeys()
	return s
}

// section takes the path of the table that holds the stance, which is empty for a player's.
func (s *Stance) section(in string) section {
	return plainSection(dotted(in, "stances."+s.Name), s.keys())
}

func (p *Part) section(stance section) section {
	list := stance.path + ".parts"
	return section{path: list + "." + p.Name, header: "[[" + list + "]]", keys: p.keys()}
}

func plainSection(path string, keys []key) section {
	return section{path: path, header: "[" + path + "]", keys: keys}
}

// sections returns every table, in the order of the file.
func (r *Rules) sections() []section {
	all := []section{r.section(), r.Level.section(), r.Movement.section(), r.Adjust.section()}
	for i := range r.Weapons {
		all = append(all, r.Weapons[i].section())
	}
	all = appendStances(all, "", r.Stances)
	for i := range r.Bodies {
		s := r.Bodies[i].section()
		all = appendStances(append(all, s), s.path, r.Bodies[i].Stances)
	}
	return all
}

func appendStances(all []section, in string, stances []Stance) []section {
	for i := range stances {
		s := stances[i].section(in)
		all = append(all, s)
		for j := range stances[i].Parts {
			all = append(all, stances[i].Parts[j].section(s))
		}
	}
	return all
}

// dotted joins a table's path and a name.
func dotted(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func (s section) key(name string) (key, bool) {
	for _, k := range s.keys {
		if k.name == name {
			return k, true
		}
	}
	return key{}, false
}

func (s section) names() []string {
	names := make([]string, len(s.keys))
	for i, k := range s.keys {
		names[i] = k.name
	}
	return names
}
