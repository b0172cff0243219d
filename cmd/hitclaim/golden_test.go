package main

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/cmd/internal/daemon"
	"github.com/hitclaim/hitclaim/cmd/internal/explain"
	"github.com/hitclaim/hitclaim/cmd/internal/lab"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/soak"
	"github.com/hitclaim/hitclaim/cmd/internal/tune"
	"github.com/hitclaim/hitclaim/docs/golden"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func commandLines(prefix string, commands []*cli.Command) (lines []string) {
	for _, cmd := range commands {
		if cmd.Hidden {
			continue
		}
		for _, name := range cmd.Names() {
			line := prefix + name
			lines = append(lines, line)
			for _, flag := range cmd.Flags {
				value := ""
				if flag.(cli.DocGenerationFlag).TakesValue() {
					value = " VALUE"
				}
				for _, name := range flag.Names() {
					lines = append(lines, line+" --"+name+value)
				}
			}
			lines = append(lines, commandLines(line+" ", cmd.Subcommands)...)
		}
	}
	return lines
}

func TestGoldenCommands(t *testing.T) {
	lines := commandLines("", []*cli.Command{rootCommand()})
	for _, s := range daemonSettings(new(daemon.Config)) {
		lines = append(lines, "daemon reads "+s.variable()+" and "+s.key())
	}
	golden.Hold(t, "commands.txt", lines)
}

func TestGoldenJSONKeys(t *testing.T) {
	golden.Hold(t, "keys.txt", slices.Concat(
		golden.Keys("failure", reflect.TypeFor[failure]()),
		golden.Keys("daemon", reflect.TypeFor[client.Ready]()),
		golden.Keys("match", reflect.TypeFor[match.Result]()),
		golden.Keys("room", reflect.TypeFor[client.Room]()),
		golden.Keys("room list", reflect.TypeFor[roomListing]()),
		golden.Keys("room leave", reflect.TypeFor[roomLeft]()),
		golden.Keys("room load", reflect.TypeFor[loadedLevel]()),
		golden.Keys("version", reflect.TypeFor[build]()),
		golden.Keys("soak", reflect.TypeFor[soak.Result]()),
		golden.Keys("lab", reflect.TypeFor[lab.Result]()),
		golden.Keys("audit", reflect.TypeFor[audit.Report]()),
		golden.Keys("tune", reflect.TypeFor[tune.Result]()),
		golden.Keys("explain list", reflect.TypeFor[explain.List]()),
		golden.Keys("explain shot", reflect.TypeFor[explain.Story]()),
		golden.Keys("contract", reflect.TypeFor[contractReport]()),
		golden.Keys("rules check", reflect.TypeFor[checkReport]()),
		golden.Keys("map check", reflect.TypeFor[mapReport]()),
		golden.Keys("map trace", reflect.TypeFor[traceReport]()),
	))
}

func TestGoldenConfigFile(t *testing.T) {
	got, err := configFrom(t, string(golden.Read(t, "daemon.toml")), "")
	want := daemon.Config{
		Listen: []string{"127.0.0.1:7400", "[::1]:7400"}, RelayToken: "word", API: "127.0.0.1:7500",
		StateDir: filepath.Join("etc", "state"), Token: "secret", Origins: []string{"https://example.com"},
		LogDir: filepath.Join("etc", "logs"), LogLimit: 3 << 19, Name: "ana", Metrics: "127.0.0.1:9100",
		ExitWithParent: true, ParentPID: 705, Bot: true, BotSeed: 1000, Cheat: "nudge", Route: claim.Direct,
		Impair: impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestANewerFileSaysToUpgrade(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ line, file, cause string }{
		{"daemon --config file", "telemetry = true", `unknown key "telemetry"`},
		{"daemon --config file", "version = 2", `unknown key "version"`},
		{"rules check file", "version = 2\nwind = 1", "these rules are version 2"},
		{"rules check file", "atmosphere = 1", `unknown key "atmosphere"`},
		{"audit file", `{"type":"header","header":{"version":2}}`, "the log is of version 2"},
		{"explain file", `{"type":"header","header":{"version":2}}`, "the log is of version 2"},
		{"tune file", `{"type":"header","header":{"version":2}}`, "the log is of version 2"},
	} {
		if err := os.WriteFile("file", []byte(c.file+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		status, _, stderr := runLine(t, c.line)
		if status != exitUsage || !strings.Contains(stderr, c.cause) || !strings.Contains(stderr, "upgrade") {
			t.Errorf("%s with %s: status %d, %q", c.line, c.file, status, stderr)
		}
		t.Log(stderr)
	}
}
