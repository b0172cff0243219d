package main

import (
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/child"
)

// maxExecWait leaves time for a game that must first be built.
const maxExecWait = time.Hour

// execFlags returns the flags that loadExec reads.
func execFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:  "exec",
			Usage: "in place of each bot, run `CMD` in the shell, with HITCLAIM_STATE_DIR and HITCLAIM_PLAYER set",
		},
		&cli.StringFlag{Name: "exec-wait", Value: "30s", Usage: "give each such game `TIME` to connect to its daemon"},
	}
}

// loadExec returns the game that plays in place of the bots, if any, and how long it may take to connect.
func loadExec(c *cli.Context) (command string, wait time.Duration, err error) {
	if !c.IsSet("exec") {
		if c.IsSet("exec-wait") {
			return "", 0, usageError("--exec-wait needs --exec")
		}
		return "", 0, nil
	}
	for _, name := range []string{"cheat", "enemies"} {
		if c.IsSet(name) {
			return "", 0, usageError("--%s is for the bots, so it cannot go with --exec", name)
		}
	}
	command = c.String("exec")
	wait, err = time.ParseDuration(c.String("exec-wait"))
	switch {
	case strings.TrimSpace(command) == "":
		return "", 0, usageError("--exec is empty; give the command that starts your game")
	case c.Args().Present():
		return "", 0, usageError("unexpected argument %q; put the whole of the --exec command in quotes", c.Args().First())
	case err != nil || wait <= 0 || wait > maxExecWait:
		return "", 0, usageError("--exec-wait cannot be %q; give a time with its unit, such as 2m, of at most 1h",
			c.String("exec-wait"))
	}
	return command, wait, nil
}

// keeperCommand is what a match runs round each game.
func keeperCommand() *cli.Command {
	return &cli.Command{
		Name:   child.KeeperCommand,
		Hidden: true,
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return usageError("only hitclaim match and hitclaim soak run this command")
			}
			status, err := child.Keep(c.Args().First(), os.Stdin, c.App.Writer)
			if err == nil {
				os.Exit(status)
			}
			return err
		},
	}
}
