package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/lab"
	"github.com/hitclaim/hitclaim/cmd/internal/soak"
)

// completeRequest is the first argument of a completion script's question. The words before the cursor follow, and
// then the word under it, behind a colon because Windows PowerShell drops an empty argument. The request never reaches
// the parser, so no line can make it run a command.
const completeRequest = "__complete"

// answerCompletion prints a candidate on each line. Given none, the shells complete the names of files.
func answerCompletion(w io.Writer, root *cli.Command, words []string) {
	if len(words) == 0 {
		return
	}
	last := len(words) - 1
	current := strings.TrimPrefix(words[last], ":")
	for _, candidate := range candidates(root, words[:last], current) {
		if strings.HasPrefix(candidate, current) {
			_, _ = fmt.Fprintln(w, candidate) // the shell has gone
		}
	}
}

// candidates returns the words that may stand where current does. It reads the line as flagsFirst does.
func candidates(cmd *cli.Command, before []string, current string) []string {
	if len(before) > 0 && before[0] == "help" {
		before = before[1:]
	}
	hasOperand := false
	for i := 0; i < len(before); i++ {
		word := before[i]
		switch sub := cmd.Command(word); {
		case word == "--":
			return nil
		case takesNext(cmd, word) && i+1 == len(before):
			return flagValues(cmd, flagName(word), current)
		case takesNext(cmd, word):
			i++
		case sub != nil && !hasOperand:
			cmd = sub
		case flagName(word) == "":
			hasOperand = true
		}
	}
	switch flag, value, joined := strings.Cut(current, "="); {
	case joined && findFlag(cmd, flag) != nil:
		return prefixed(flag+"=", flagValues(cmd, flagName(flag), value))
	case strings.HasPrefix(current, "-"):
		names := []string{"--help"}
		for _, flag := range cmd.VisibleFlags() {
			names = append(names, "--"+flag.Names()[0])
		}
		return names
	case hasOperand:
		return nil
	case cmd.Name == "completion":
		return shells
	}
	var names []string
	for _, sub := range cmd.VisibleCommands() {
		names = append(names, sub.Name)
	}
	return names
}

// flagValues returns nil for a flag whose values cannot be listed.
func flagValues(cmd *cli.Command, name, current string) []string {
	var earlier string // the lab's flags take lists
	if cmd.Name == "lab" {
		earlier = current[:strings.LastIndex(current, ",")+1]
	}
	switch name {
	case "mode":
		return prefixed(earlier, lab.Modes())
	case "movement":
		return prefixed(earlier, lab.Movements())
	case "aim":
		return prefixed(earlier, []lab.Aim{lab.Centre, lab.Side, lab.Alternate})
	case "view":
		return prefixed(earlier, []lab.View{lab.Study, lab.Interpolated})
	case "route":
		return prefixed("", []claim.Route{claim.Direct, claim.Relay, claim.Circuit})
	case "nat":
		return prefixed("", []soak.NAT{soak.Cone, soak.Symmetric, soak.Blocked, soak.Mixed})
	case "cheat-as":
		return prefixed("", []string{cheatAsHost, cheatAsGuest})
	case "uplink": // examples, which show the form
		return []string{"200kbit", "200kbit/300ms", "500kbit", "1mbit"}
	case "outage":
		return []string{"150ms/3s", "150ms/5s"}
	case "cheat":
		return prefixed("", cheat.Kinds())
	case "swap", "set":
		if key, _, cut := strings.Cut(current, "="); cut && (name == "swap" || key == "mode") {
			return prefixed(key+"=", lab.Modes())
		}
	}
	return nil
}

func prefixed[T ~string](prefix string, values []T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = prefix + string(value)
	}
	slices.Sort(words)
	return words
}
