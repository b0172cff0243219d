package main

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// eachCommand visits the commands that help lists.
func eachCommand(cmd *cli.Command, path string, visit func(cmd *cli.Command, path string)) {
	visit(cmd, path)
	for _, sub := range cmd.VisibleCommands() {
		eachCommand(sub, path+" "+sub.Name, visit)
	}
}

func TestEveryHelpHasExamples(t *testing.T) {
	commands := 0
	eachCommand(rootCommand(), "hitclaim", func(_ *cli.Command, path string) {
		commands++
		_, help, _ := runLine(t, strings.TrimPrefix(path, "hitclaim")+" --help")
		if _, shown, _ := strings.Cut(help, "\nEXAMPLES:\n"); !strings.Contains(shown, "   "+path) {
			t.Errorf("%s shows no example of itself:\n%s", path, help)
		}
	})
	if commands != len(examples) {
		t.Errorf("there are examples for %d commands, of %d", len(examples), commands)
	}
}

func TestExamplesParse(t *testing.T) {
	parser.Lock()
	defer parser.Unlock()
	for path, list := range examples {
		for _, e := range list {
			words := csv.NewReader(strings.NewReader(e.line))
			words.Comma = ' '
			args, err := words.Read()
			if err != nil {
				t.Fatal(err)
			}
			root, reached := rootCommand(), "hitclaim" // help reaches no action
			eachCommand(root, root.Name, func(cmd *cli.Command, path string) {
				cmd.Action = func(c *cli.Context) error {
					reached = path
					return checkExample(c)
				}
			})
			var out strings.Builder
			status := dispatch(t.Context(), root, args, &out, &out)
			if status != 0 || !strings.HasPrefix(reached, path) {
				t.Errorf("%q reached %s with status %d: %s", e.line, reached, status, &out)
			}
		}
	}
}

// checkExample reads as much of a line as can be read without its files.
func checkExample(c *cli.Context) (err error) {
	switch {
	case c.Command.ArgsUsage == "" && c.Args().Present():
		return noArguments(c)
	case c.Command.Name == "lab":
		_, err = loadLabPlan(c)
	case !c.IsSet("rules"):
		if _, err = loadRules(c); err == nil {
			_, err = loadImpairment(c)
		}
	}
	return err
}
