package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// An example is a command line, without the program's name, and what it does. Arguments are quoted only with double
// quotes, which every shell reads alike.
type example struct{ line, does string }

// examples holds each command's, by the words that name it.
var examples = map[string][]example{
	"hitclaim": {
		{"match --ping 100ms --loss 5%", "Watch four bots play over a poor link"},
		{"play", "Play against bots"},
		{"help daemon", "Read about one command"},
	},
	"hitclaim match": {
		{"match --ping 100ms --jitter 15ms --loss 5%", "Play over a poor link"},
		{"match --mode victim --swap 10s=shooter --out logs", "Change mode halfway, and keep the logs"},
		{"match --cheat wallshot", "See forged hits do nothing"},
		{"match --exec ./game --uplink 500kbit", "Play your own game on slow uplinks"},
	},
	"hitclaim play": {
		{"play --mode victim --ping 150ms --jitter 15ms", "Feel hits vanish when the victim decides"},
		{"play --map yard.glb --bots 7 --out logs", "Play on your own level, and keep the logs"},
	},
	"hitclaim soak": {
		{"soak --nat cone --duration 10s", "Punch holes through NATs"},
		{"soak --peers 8 --duration 30m --chaos --seed 7 --out logs", "Break things for half an hour"},
		{"soak --exec ./game --ping 80ms --chaos", "Soak your own game"},
	},
	"hitclaim lab": {
		{"lab", "Compare the victim's judgement with the shooter's"},
		{"lab --mode shooter --ping 280,320 --map arena", "Try far shooters on a level"},
		{"lab --mode shooter --shooter-frame 66 --hitch 300ms/10s", "Try a slow machine"},
		{"lab --all --csv rows.csv --svg maps.svg", "Run the whole sweep, which takes minutes"},
	},
	"hitclaim daemon": {
		{"daemon --name ana --listen :7400", "Take members' packets at a fixed port"},
		{"daemon --state-dir bot-state --name bot --bot", "Run a second daemon, with a bot to play against"},
		{"daemon --config hitclaim.toml --exit-with-parent", "Run as a game's child process"},
	},
	"hitclaim relay": {
		{"relay --announce 203.0.113.7", "Serve at a public address"},
		{"relay --token SECRET --max-members 100", "Serve only your own players"},
	},
	"hitclaim room": {
		{"room create", "Make a room, and print its invite"},
		{"room join INVITE", "Enter it, beside another daemon"},
	},
	"hitclaim room create": {
		{"room create --set mode=shadow", "Start in another mode"},
		{"room create --rules rules.toml --map yard.glb", "Use your own rules and level"},
	},
	"hitclaim room join": {
		{"room join INVITE --name ben", "Enter as a player"},
		{"room join INVITE --referee --name ref", "Enter to be named the referee"},
	},
	"hitclaim room list": {{"room list --state-dir bot-state", "List the rooms of a second daemon"}},
	"hitclaim room show": {{"room show dc95 --json", "Describe the room whose ID starts with dc95"}},
	"hitclaim room set": {
		{"room set mode=shooter", "Swap the mode of the daemon's only room"},
		{"room set level.off=door", "Open a door"},
	},
	"hitclaim room load":    {{"room load keep.glb", "Be ready for the host's change to this level"}},
	"hitclaim room team":    {{"room team dc95 ana 2", "Put ana on team 2"}},
	"hitclaim room loadout": {{"room loadout dc95 ana rifle revolver", "Give ana two weapons"}},
	"hitclaim room referee": {{"room referee ref", "Let the member called ref give every verdict"}},
	"hitclaim room reset":   {{"room reset", "Start a round in the daemon's only room"}},
	"hitclaim room kick":    {{"room kick ben --new-invite", "Remove ben, and void the invite that he holds"}},
	"hitclaim room leave":   {{"room leave dc95", "Leave the room whose ID starts with dc95"}},
	"hitclaim rules": {
		{"rules --set units_per_metre=1", "Print the rules for a game that measures in metres"},
		{"rules --rules rules.toml --set weapons.rifle.damage=10", "Print a file with one change"},
	},
	"hitclaim rules check": {{"rules check rules.toml", "Exit with 0 if the file is valid, and 2 if not"}},
	"hitclaim tune": {
		{"tune logs", "Choose limits from a match that was played with --mode shadow --out logs"},
		{"tune logs --keep 99% --exclude bot1", "Choose tighter ones, without a known cheat"},
	},
	"hitclaim explain": {
		{"explain logs", "List the shots that were not applied as seen"},
		{"explain logs bot1:12", "Follow bot1's twelfth shot"},
	},
	"hitclaim audit": {
		{"audit logs", "Print a table, and the evidence for each flag"},
		{"audit logs --html audit.html", "Write a page with plots"},
	},
	"hitclaim view": {
		{"view", "See why hits vanish"},
		{"view logs --map yard.glb", "Replay a match on your own level"},
	},
	"hitclaim contract": {
		{"contract docs/examples/contracts/tunnel.toml", "Check a scenario"},
		{`contract run.jsonl --expect "attack 42 hits target 7" --svg failed.svg`, "Check a game's samples"},
	},
	"hitclaim map":       {{"map check arena", "Describe the built-in level"}},
	"hitclaim map check": {{"map check yard.glb --set level.up=z", "Describe a level in which Z is up"}},
	"hitclaim map trace": {{"map trace arena --set level.off=door", "Trace segments with the door open"}},
	"hitclaim completion": {
		{"completion bash", "Print the script for bash"},
		{"completion powershell", "Print the script for PowerShell"},
	},
	"hitclaim version": {{"version --json", "Print the versions for a script to read"}},
}

// addExamples ends the help of a command, and of all below it, with its examples.
func addExamples(cmd *cli.Command, path string) {
	var page strings.Builder
	switch {
	case path == cmd.Name:
		page.WriteString(cli.AppHelpTemplate)
	case len(cmd.Subcommands) > 0:
		page.WriteString(cli.SubcommandHelpTemplate)
	default:
		page.WriteString(cli.CommandHelpTemplate)
	}
	page.WriteString("\nEXAMPLES:")
	for _, e := range examples[path] {
		fmt.Fprintf(&page, "\n   # %s\n   hitclaim %s\n", e.does, e.line)
	}
	cmd.CustomHelpTemplate = page.String()
	for _, sub := range cmd.Subcommands {
		addExamples(sub, path+" "+sub.Name)
	}
}
