package main

import (
	"fmt"
	"net/http"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/hitclaim/hitclaim/cmd/internal/web/viewer"
)

func viewCommand() *cli.Command {
	return &cli.Command{
		Name:      "view",
		Usage:     "show the lab, or a recorded match, in 3D in a browser",
		ArgsUsage: "[DIR]",
		Description: "DIR holds the logs of one room, from any of its members, or is one log. Without it, the page " +
			"is the lab: it shows why hits vanish, one shot at a time.",
		Flags:  append(pageFlags(), mapFlag("draw the level in `FILE`, if the match was not played on the arena")),
		Action: runView,
	}
}

func runView(c *cli.Context) error {
	page, api, err := chooseView(c)
	if err != nil {
		return err
	}
	ctx, stop := untilStopped(c.Context)
	defer stop()
	server, err := servePage(c, page, api)
	if err != nil {
		return err
	}
	<-ctx.Done()
	return server.Close()
}

func chooseView(c *cli.Context) (page string, api http.Handler, err error) {
	var given *level.Level
	switch {
	case c.NArg() > 1:
		return "", nil, usageError("give one directory of logs, or none for the lab; see %s --help", c.Command.HelpName)
	case c.NArg() == 0 && c.IsSet("map"):
		return "", nil, usageError("the lab has no level; --map needs the logs of a match")
	case c.NArg() == 0:
		return viewer.LabPage, viewer.Lab(), nil
	case c.IsSet("map"):
		if given, err = loadLevel(c.String("map")); err != nil {
			return "", nil, err
		}
	}
	match, err := viewer.Open(c.Args().First(), given)
	if err != nil {
		return "", nil, usageError("%s", terminal.Escape(err.Error()))
	}
	for _, warning := range match.Warnings {
		_, _ = fmt.Fprintln(c.App.ErrWriter, "warning:", terminal.Escape(warning)) // the page says it too
	}
	return viewer.MatchPage, match.API(), nil
}
