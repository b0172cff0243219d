package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
)

func TestMatchChecksItsUsageFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("old.jsonl", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"now":                                  `unexpected argument "now"`,
		"--peers 1":                            "--peers cannot be 1; give 2 to 32",
		"--peers 33":                           "--peers cannot be 33",
		"--duration 60":                        "give a time with its unit",
		"--duration 0s":                        `--duration cannot be "0s"`,
		"--teams 1":                            "--teams cannot be 1; give 2 to 4",
		"--teams 5":                            "--teams cannot be 5",
		"--enemies 256":                        "there cannot be 256 enemies; give 0 to 255",
		"--enemies 257 --rigid":                "give 0 to 256",
		"--enemies -1":                         "there cannot be -1 enemies",
		"--enemies 9 --set bodies.enemy.max=8": "give 0 to 8, which is bodies.enemy.max",
		"--kill-host 20s":                      `--kill-host cannot be "20s"`,
		"--kill-host 5":                        "give a time with its unit",
		"--cheat-as guest":                     "--cheat-as needs --cheat",
		"--cheat deny --cheat-as bot2":         "give host or guest",
		"--exec=":                              "--exec is empty",
		"--exec python3 game.py":               "put the whole of the --exec command in quotes",
		"--exec game --cheat nudge":            "--cheat is for the bots",
		"--exec game --enemies 3":              "--enemies is for the bots",
		"--exec game --exec-wait 30":           `--exec-wait cannot be "30"`,
		"--exec-wait 1m":                       "needs --exec",
		"--route pigeon":                       `--route cannot be "pigeon"`,
		"--trace absent.csv":                   "--trace: ",
		"--trace old.jsonl --ping 5":           "cannot go with --ping",
		"--mode fair":                          `mode cannot be "fair"`,
		"--set damage=false":                   "no bot would fire",
		"--ping fast":                          `--ping: "fast" is not a time`,
		"--loss 0.05":                          "is ambiguous",
		"--loss 100%":                          "nobody could join",
		"--swap victim":                        "write TIME=MODE",
		"--swap -1s=victim":                    "write TIME=MODE",
		"--swap 1s=fair":                       `mode cannot be "fair"`,
		"--duration 5s --swap 5s=lead":         "not before the end",
		"--swap 1s=lead --swap 1s=victim":      "given twice for 1s",
		"--out .":                              "already holds logs",
		"--out old.jsonl":                      `--out cannot be "old.jsonl"`,
	} {
		status, stdout, stderr := runLine(t, "match --out new "+flags)
		if status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", flags, status, stdout, stderr, want)
		}
	}
	if made, _ := filepath.Glob("*"); len(made) != 1 {
		t.Errorf("bad usage left %q", made)
	}
}

func TestAMatchsRulesFollowItsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("metres.toml", []byte("units_per_metre = 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"":            "7 parts, a head of 15, kinds [door]",
		"--rigid":     "3 parts, a head of 15, kinds []",
		"--exec game": "3 parts, a head of 15, kinds []",
		"--map none":  "7 parts, a head of 15, kinds []",
		"--set stances.stand.parts.head.radius=20 --enemies 3": "7 parts, a head of 20, kinds [door enemy]",
		"--rules metres.toml --enemies 3":                      "3 parts, a head of 0.15, kinds [enemy]",
	} {
		var got string
		command := matchCommand()
		command.Action = func(c *cli.Context) error {
			config, err := matchConfig(c)
			if err != nil {
				return err
			}
			var kinds []string
			for _, kind := range config.Rules.Bodies {
				kinds = append(kinds, kind.Name)
			}
			parts := config.Rules.Stance(0).Parts
			got = fmt.Sprintf("%d parts, a head of %g, kinds %v", len(parts), parts[0].Shape.Radius, kinds)
			return nil
		}
		app := cli.App{Commands: []*cli.Command{command}}
		if err := app.Run(strings.Fields("hitclaim match " + flags)); err != nil || got != want {
			t.Errorf("%q: %s, %v; want %s", flags, got, err, want)
		}
	}
}

func TestSwapsAreTakenInOrderOfTime(t *testing.T) {
	got, err := matchSwaps([]string{"1m=lead", "1500ms=shadow"}, time.Hour, rules.Default())
	want := []match.Swap{{At: 1500 * time.Millisecond, Mode: rules.Shadow}, {At: time.Minute, Mode: rules.Lead}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
