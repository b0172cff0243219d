package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/hitclaim/hitclaim/cmd/internal/tune"
)

func tuneCommand() *cli.Command {
	return &cli.Command{
		Name:        "tune",
		Usage:       "choose the limits of verification from the logs of a shadow match",
		ArgsUsage:   "DIR...",
		Description: "Each DIR holds logs of the same room, or is one log. Give every member's.",
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "keep", Usage: "keep `PERCENT` of honest claims",
				Value: fmt.Sprintf("%g%%", 100*tune.DefaultKeep),
			},
			&cli.StringSliceFlag{Name: "exclude", Usage: "treat `NAME`, or an ID, as a cheat; may be repeated"},
			jsonFlag(),
		},
		Action: runTune,
	}
}

func runTune(c *cli.Context) error {
	if c.NArg() == 0 {
		return usageError("give directories of logs, or single logs, as in: %s logs", c.Command.HelpName)
	}
	keep, err := parsePercent(c.String("keep"))
	if err != nil {
		return usageError("--keep: %w", err)
	}
	result, err := tune.Read(c.Args().Slice(), tune.Options{Keep: keep, Exclude: c.StringSlice("exclude")})
	if err != nil {
		return usageError("%s", terminal.Escape(err.Error()))
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, result)
	}
	_, err = fmt.Fprint(c.App.Writer, result.Text())
	return err
}
