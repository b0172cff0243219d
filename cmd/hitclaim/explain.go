package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/explain"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "tell the story of one shot, from a room's logs",
		ArgsUsage: "DIR [SHOT]",
		Description: "DIR holds the logs of one room, from any of its members, or is one log. SHOT is NAME:NUMBER, " +
			"ID:NUMBER or NUMBER. Without it, the first shots that were not applied as seen are listed.",
		Flags:  []cli.Flag{jsonFlag(), mapFlag("find the walls that a shot went through in `FILE`, if the level is not the arena")},
		Action: runExplain,
	}
}

func runExplain(c *cli.Context) (err error) {
	var given *level.Level
	if c.IsSet("map") {
		if given, err = loadLevel(c.String("map")); err != nil {
			return err
		}
	}
	var told interface{ Text() string }
	switch path := c.Args().First(); c.NArg() {
	case 1:
		told, err = explain.Find(path)
	case 2:
		told, err = explain.ReadOn(path, c.Args().Get(1), given)
	default:
		return usageError("give the logs and a shot, as in: %s logs alice:12", c.Command.HelpName)
	}
	if err != nil {
		return usageError("%s", terminal.Escape(err.Error()))
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, told)
	}
	_, err = fmt.Fprint(c.App.Writer, told.Text())
	return err
}
