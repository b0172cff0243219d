package main

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/urfave/cli/v2"
)

// runLine runs a command line whose arguments hold no spaces.
func runLine(t *testing.T, line string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = runAlone(t.Context(), strings.Fields(line), &out, &errs)
	return status, out.String(), errs.String()
}

func TestBadUsage(t *testing.T) {
	for line, want := range map[string]string{
		"nonsense":             `unknown command "nonsense"; see hitclaim --help`,
		"help nonsense":        `unknown command "nonsense"`,
		"--nonsense":           "flag provided but not defined: -nonsense; see hitclaim --help",
		"rules chek":           `unknown command "chek"; see hitclaim rules --help`,
		"rules --set":          "flag needs an argument: -set",
		"rules check":          "give one file",
		"rules check a b":      "give one file",
		"rules check a --fast": "not defined: -fast; see hitclaim rules check --help",
		"rules --\x1b[2J":      `-\x1b[2J`,
		"rules --set mode=x":   `setting "mode=x": mode cannot be "x"`,
		"rules check help":     "help: cannot read the rules",
	} {
		status, stdout, stderr := runLine(t, line)
		if status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", line, status, stdout, stderr, want)
		}
	}
}

func TestErrorsAreJSONToo(t *testing.T) {
	for _, line := range []string{"nonsense --json", "rules --fast --json", "rules check absent.toml --json"} {
		status, stdout, stderr := runLine(t, line)
		got := failure{OK: true}
		err := json.Unmarshal([]byte(stdout), &got)
		if err != nil || status != exitUsage || got != (failure{Error: strings.TrimSpace(stderr)}) {
			t.Errorf("%q: status %d, stdout %q, %v", line, status, stdout, err)
		}
	}
}

func TestHelp(t *testing.T) {
	for line, want := range map[string]string{
		"":                        "COMMANDS:",
		"help rules":              "--set KEY=VALUE",
		"rules --help":            "--set KEY=VALUE",
		"rules check -h":          "hitclaim rules check [command options] FILE",
		"rules check file --help": "hitclaim rules check [command options] FILE",
	} {
		if status, stdout, stderr := runLine(t, line); status != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q", line, status, stdout, stderr)
		}
	}
}

func TestFlagsFirst(t *testing.T) {
	leaf := &cli.Command{Name: "leaf", Flags: []cli.Flag{jsonFlag(), &cli.StringFlag{Name: "out"}}}
	group := &cli.Command{
		Name: "group", Flags: []cli.Flag{jsonFlag(), &cli.StringFlag{Name: "at"}}, Subcommands: []*cli.Command{leaf},
	}
	root := &cli.Command{Subcommands: []*cli.Command{group}}
	for line, want := range map[string]string{
		"group leaf a --json b --out c": "group leaf --json --out c -- a b",
		"group leaf a --out=c -":        "group leaf --out=c -- a -",
		"group leaf --out --json a":     "group leaf --out --json -- a",
		"group leaf a -- --json":        "group leaf -- a --json",
		"group leaf a --out":            "group leaf --out",
		"--json group --at leaf leaf a": "group --at leaf leaf --json -- a",
	} {
		if got := strings.Join(flagsFirst(root, strings.Fields(line)), " "); got != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
}

var parser sync.Mutex

// runAlone is run for parallel tests: urfave/cli writes to its global help flag as it parses.
func runAlone(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	parser.Lock()
	defer parser.Unlock()
	return run(ctx, args, stdout, stderr)
}
