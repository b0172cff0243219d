package rules

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A place is where something was written: a file and a line, or a setting.
type place struct {
	name string
	line int // from 1; 0 if there is none
}

func (p place) errorf(format string, args ...any) error {
	where := printable(p.name)
	if p.line > 0 {
		where += ":" + strconv.Itoa(p.line)
	}
	return fmt.Errorf("%s: %w", where, fmt.Errorf(format, args...))
}

// quote makes a user's text short, and safe for a terminal.
func quote(text string) string { return strconv.Quote(clip(text)) }

func clip(text string) string {
	const most = 80
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most]) + "..."
}

// printable quotes text only if it must, so that an editor can still follow a plain file name.
func printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}

// series joins words as "a, b or c".
func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// nearest returns the name that word is most likely a slip for.
func nearest(word string, names []string) (best string, ok bool) {
	word = strings.ToLower(clip(word))
	least := 2 + len(word)/4
	for _, name := range names {
		if d := distance(word, name); d < least {
			best, least = name, d
		}
	}
	return best, best != ""
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}

// unknownKey says what to write instead of a name that the section lacks. known is all that the section may hold.
func unknownKey(s section, name string, known []string, at place) error {
	fix := "the keys here are " + series(known, "and") + "; if it is from a newer hitclaim, upgrade"
	near, isNear := nearest(name, known)
	if homes := homesOf(name); len(homes) > 0 && (!isNear || distance(name, near) > 1) {
		fix = "it belongs " + series(homes, "or")
	} else if isNear {
		fix = "did you mean " + quote(near) + "?"
	} else if elsewhere, ok := nearest(name, allNames()); ok {
		fix = "did you mean " + quote(elsewhere) + ", " + series(homesOf(elsewhere), "or") + "?"
	}
	return at.errorf("unknown key %s; %s", quote(dotted(s.path, name)), fix)
}

// outline returns one section of each sort.
func outline() []section {
	r := Rules{Weapons: []Weapon{{Name: "NAME"}}, Stances: []Stance{{Name: "NAME", Parts: []Part{{Name: "NAME"}}}}}
	sections := r.sections()
	for i := range sections {
		if s := &sections[i]; s.path == "weapons.NAME" {
			s.keys = s.keys[:len(s.keys)-len(r.Weapons[0].keysOfKind())]
		}
	}
	for _, kind := range kinds {
		w := Weapon{Kind: kind}
		header := "[weapons.NAME] with kind = " + quote(string(kind))
		sections = append(sections, section{header: header, keys: w.keysOfKind()})
	}
	return sections
}

// homesOf says where a key of that name may stand.
func homesOf(name string) (homes []string) {
	for _, s := range outline() {
		switch _, ok := s.key(name); {
		case ok && s.header == "":
			homes = append(homes, "at the top level (above the first [table])")
		case ok:
			homes = append(homes, "under "+s.header)
		}
	}
	return homes
}

func allNames() (names []string) {
	for _, s := range outline() {
		names = append(names, s.names()...)
	}
	return names
}
