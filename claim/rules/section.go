package rules

// A section is one table of the file.
type section struct {
	path   string // dotted, as in a setting; empty for the top level
	header string
	keys   []key
}

func (r *Rules) section() section { return section{keys: r.keys()} }

func (l *Level) section() section { return plainSection("level", l.keys()) }

func (m *Movement) section() section { return plainSection("movement", m.keys()) }

func (a *Adjust) section() section { return plainSection("adjust", a.keys()) }

func (w *Weapon) section() section { return plainSection("weapons."+w.Name, w.keys()) }

func (s *Stance) section() section { return plainSection("stances."+s.Name, s.keys()) }

func (p *Part) section(s *Stance) section {
	list := "stances." + s.Name + ".parts"
	return section{list + "." + p.Name, "[[" + list + "]]", p.keys()}
}

func plainSection(path string, keys []key) section { return section{path, "[" + path + "]", keys} }

// sections returns every table, in the order of the file.
func (r *Rules) sections() []section {
	all := []section{r.section(), r.Level.section(), r.Movement.section(), r.Adjust.section()}
	for i := range r.Weapons {
		all = append(all, r.Weapons[i].section())
	}
	for i := range r.Stances {
		s := &r.Stances[i]
		all = append(all, s.section())
		for j := range s.Parts {
			all = append(all, s.Parts[j].section(s))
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
