package main

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The readers of the daemon's settings.

func store(into *string, check func(string) error) func(string) error {
	return func(text string) error {
		if *into = text; check == nil || text == "" { // empty asks for the default
			return nil
		}
		return check(text)
	}
}

func appendTo(list *[]string, check func(string) error) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return check(text)
	}
}

func parseInto[T any](into *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*into, err = parse(text)
		return err
	}
}

func checkHostPort(text string) error {
	_, port, _ := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%q is not an address; write HOST:PORT, or :PORT for every address of this machine", text)
	}
	return nil
}

func checkListen(text string) error {
	if strings.HasPrefix(text, "/") { // a multiaddress, which the node reads
		return nil
	}
	return checkHostPort(text)
}

func checkOrigin(text string) error {
	u, err := url.Parse(strings.TrimSuffix(text, "/"))
	if text == "*" || text == "null" || err == nil && u.Scheme != "" && u.Host != "" && u.Path == "" {
		return nil
	}
	return fmt.Errorf("%q is not an origin; write one such as https://example.com", text)
}

func parseRoute(text string) (claim.Route, error) {
	switch route := claim.Route(text); route {
	case "", claim.Direct, claim.Relay, claim.Circuit:
		return route, nil
	}
	return "", fmt.Errorf("%q is not a route; write direct, relay or circuit", text)
}

func checkName(text string) error {
	if len(text) > claim.MaxNameLen || !utf8.ValidString(text) {
		return fmt.Errorf("a name is at most %d bytes of UTF-8", claim.MaxNameLen)
	}
	return nil
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return on, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number from 0", text)
	}
	return seed, nil
}

func parseEnemies(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > rules.MaxBodies {
		return 0, fmt.Errorf("%q is not a number of enemies; write 0 to %d", text, rules.MaxBodies)
	}
	return n, nil
}

func parsePID(text string) (int, error) {
	pid, err := strconv.ParseInt(text, 10, 32)
	if err != nil || pid < 1 {
		return 0, fmt.Errorf("%q is not a process ID; write a whole number from 1", text)
	}
	return int(pid), nil
}

var sizeUnits = map[string]float64{
	"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

// parseSize reads bytes, with or without a unit.
func parseSize(text string) (int64, error) {
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	size, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size *= sizeUnits[cmp.Or(strings.ToLower(text[len(number):]), "b")]
	if err != nil || !(size >= 1 && size <= 1<<60) {
		return 0, fmt.Errorf("%q is not a size; write one such as 500MB or 2GiB", text)
	}
	return int64(size), nil
}
