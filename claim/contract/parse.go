package contract

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

const maxSentence = 1 << 10 // bytes

const coordinate = `\s*(-?\d{1,9}(?:\.\d+)?)\s*`

// phrase matches at the start of what is left of a sentence, with the punctuation that may follow.
func phrase(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + strings.ReplaceAll(pattern, " ", `\s+`) + `)(?:[\s,:]+|\.\s*$|$)`)
}

var (
	matchPhrase  = phrase(`(?:in )?match ("(?:[^"\\]|\\.)+"|'[^']+'|[^\s,:"']+?)`)
	attackPhrase = phrase(`attack (-?\d+)`)
	verbPhrase   = phrase(`hits|(never hits|does not hit|misses)`)
	targetPhrase = phrase(`(?:targets? )?(-?\d+)`)
	joinPhrase   = phrase(`and then|and|then`)
	orderPhrase  = phrase(`in (?:that )?order`)
	countPhrase  = phrase(`(?:each )?(?:(exactly|at least|at most) )?(never|once|twice|\d+ times?)(?: each)?`)
	windowPhrase = phrase(`(?:in|on|at) frames? (-?\d+)(?:(?:\s*(?:[-–—]|\.\.)\s*| to )(-?\d+))?`)
	partPhrase   = phrase(`on the ([a-z0-9_-]+)`)
	damagePhrase = phrase(`for (\d+(?:\.\d+)?) (damage|healing)`)
	bouncePhrase = phrase(`after (no|\d{1,2}) bounces?`)
	burstPhrase  = phrase(`bursting at \[` + coordinate + `,` + coordinate + `,` + coordinate + `\]`)

	// Word processors and web pages put these in text that is pasted from them.
	typography = strings.NewReplacer("\u00a0", " ", "\u2212", "-", "\u2011", "-", "“", `"`, "”", `"`)
)

// Parse reads a contract of at most 1 KiB:
//
//	attack 42 hits target 7 exactly once in frames 120-126
//	attack 42 hits target 7 at most 3 times
//	attack 42 never hits target 8
//	in match "final", attack 42 hits targets 7, 9 and 8 in order
//
// With no count it means exactly once. A Scenario's contracts may also say "on the head", "for 20 damage",
// "for 20 healing", "after 2 bounces" and "bursting at [0, 0, -500]".
func Parse(text string) (Contract, error) {
	if len(text) > maxSentence {
		return Contract{}, fmt.Errorf("a contract has at most %d bytes, and this has %d", maxSentence, len(text))
	}
	s := sentence{rest: strings.TrimSpace(typography.Replace(text)), Contract: Contract{least: 1, most: 1}}
	for _, step := range []func() string{s.subject, s.objects, s.clauses} {
		if fix := step(); fix != "" {
			return Contract{}, fmt.Errorf("cannot read the contract %s: %s", source.Quote(text), fix)
		}
	}
	return s.Contract, nil
}

// MustParse is Parse for a sentence in a test's source. It panics on an error.
func MustParse(text string) Contract {
	c, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return c
}

// sentence is a contract being read. Each step returns what to fix, or "".
type sentence struct {
	Contract
	rest    string
	counted bool
	groups  []string // of the last phrase taken
}

func (s *sentence) take(phrase *regexp.Regexp) bool {
	if s.groups = phrase.FindStringSubmatch(s.rest); s.groups != nil {
		s.rest = s.rest[len(s.groups[0]):]
	}
	return s.groups != nil
}

func (s *sentence) expected(what string) string {
	if s.rest == "" {
		return "it ends where it needs " + what
	}
	return "at " + source.Quote(s.rest) + " it needs " + what
}

func (s *sentence) subject() (fix string) {
	if s.take(matchPhrase) {
		s.matchIs(s.groups[1])
	}
	if !s.take(attackPhrase) {
		return s.expected(`"attack" and a number, as in "attack 42 hits target 7 exactly once in frames 120-126"`)
	}
	var ok bool
	if s.attack, ok = parseID(s.groups[1]); !ok {
		return "the attack's number must fit 64 bits"
	}
	if !s.take(verbPhrase) {
		return s.expected(`"hits" or "never hits"`)
	}
	if s.groups[1] != "" {
		s.least, s.most, s.counted = 0, 0, true
	}
	return ""
}

func (s *sentence) matchIs(word string) {
	if s.match = strings.Trim(word, `"'`); word[0] == '"' {
		if plain, err := strconv.Unquote(word); err == nil {
			s.match = plain
		}
	}
}

func (s *sentence) objects() (fix string) {
	for needed := true; !countPhrase.MatchString(s.rest) || needed; needed = s.take(joinPhrase) {
		if !s.take(targetPhrase) {
			if needed {
				return s.expected(`a target's ID, as in "target 7"`)
			}
			break
		}
		target, ok := parseID(s.groups[1])
		switch {
		case !ok || target == 0:
			return "a target's ID must fit 64 bits and not be 0, which means that nothing was touched"
		case slices.Contains(s.targets, target):
			return "target " + id(target) + ` is named twice; give a count, as in "twice"`
		}
		s.targets = append(s.targets, target)
	}
	return ""
}

func (s *sentence) clauses() (fix string) {
	for s.rest != "" && fix == "" {
		switch {
		case s.take(orderPhrase):
		case !s.counted && s.take(countPhrase):
			fix = s.countIs(strings.ToLower(s.groups[1]), strings.ToLower(s.groups[2]))
		case !s.windowed && s.take(windowPhrase):
			fix = s.windowIs(s.groups[1], s.groups[2])
		case s.part == "" && s.take(partPhrase):
			s.part = strings.ToLower(s.groups[1])
		case !s.damaging && s.take(damagePhrase):
			s.damage, _ = strconv.ParseFloat(s.groups[1], 64)
			s.heals = strings.EqualFold(s.groups[2], "healing")
			if s.damaging = true; math.IsInf(s.damage, 0) {
				fix = "the damage is too large"
			}
		case s.bounces == nil && s.take(bouncePhrase):
			n, _ := strconv.Atoi(s.groups[1]) // "no" gives 0
			s.bounces = &n
		case s.burst == nil && s.take(burstPhrase):
			s.burst = &geom.Vec{X: s.number(1), Y: s.number(2), Z: s.number(3)}
		case s.match == "" && s.take(matchPhrase):
			s.matchIs(s.groups[1])
		default:
			fix = s.expected(`a count ("twice", "at least 3 times"), a window ("in frames 120-126"), a part ` +
				`("on the head"), a damage ("for 20 damage"), a flight ("after 2 bounces", ` +
				`"bursting at [0, 0, -500]") or its end; each may be given once`)
		}
	}
	if fix == "" && s.most == 0 && s.needsScenario() {
		return "a hit that never comes has no part and no damage, nor a flight; leave them out"
	}
	return fix
}

// number returns a group of the last phrase, which its pattern has kept within range.
func (s *sentence) number(group int) float64 {
	f, _ := strconv.ParseFloat(s.groups[group], 64)
	return f
}

func (s *sentence) countIs(bound, count string) (fix string) {
	n := slices.Index([]string{"never", "once", "twice"}, count)
	if n < 0 {
		var err error
		if n, err = strconv.Atoi(strings.Fields(count)[0]); err != nil || n > maxSamples {
			return fmt.Sprintf("a count is at most %d", maxSamples)
		}
	}
	s.least, s.most, s.counted = n, n, true
	if strings.HasSuffix(bound, "least") {
		s.most = unbounded
	} else if strings.HasSuffix(bound, "most") {
		s.least = 0
	}
	return ""
}

func (s *sentence) windowIs(from, to string) (fix string) {
	if to == "" {
		to = from
	}
	first, firstOK := parseFrame(from)
	last, lastOK := parseFrame(to)
	switch {
	case !firstOK || !lastOK:
		return "a frame must fit a signed 32-bit integer"
	case first > last:
		return "its frames run backwards; write " + span{last, first}.String()
	}
	s.window, s.windowed = span{first, last}, true
	return ""
}

func parseFrame(text string) (int, bool) {
	n, err := strconv.ParseInt(text, 10, 32)
	return int(n), err == nil
}
