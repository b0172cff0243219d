package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func auditCommand() *cli.Command {
	page := new(auditPage)
	return &cli.Command{
		Name:      "audit",
		Usage:     "merge a room's logs, and flag play that is not honest",
		ArgsUsage: "DIR",
		Description: "DIR holds the logs of one room, or is one log.\n" +
			"A flag needs the logs of two other members, or the referee's.\n" +
			"The exit status is 0 whether or not anyone is flagged.",
		Flags: []cli.Flag{
			jsonFlag(),
			page.flag(),
			&cli.StringFlag{Name: "referee", Usage: "trust the log of the daemon with this `KEY`, even on its own"},
		},
		Action: func(c *cli.Context) error { return runAudit(c, page) },
	}
}

func runAudit(c *cli.Context, page *auditPage) error {
	args := page.takeFile(c.Args().Slice())
	if len(args) != 1 {
		return usageError("give one directory of logs, as in: %s logs", c.Command.HelpName)
	}
	var options audit.Options
	if c.IsSet("referee") {
		if err := options.Referee.UnmarshalText([]byte(c.String("referee"))); err != nil {
			return usageError("--referee: %s", terminal.Escape(err.Error()))
		}
	}
	if err := page.settle(c); err != nil {
		return err
	}
	report, err := options.Dir(args[0])
	if err != nil {
		return usageError("%s", terminal.Escape(err.Error()))
	}
	if page.file == standardOutput {
		return report.WriteHTML(c.App.Writer)
	}
	if page.wanted {
		if err := page.write(report); err != nil {
			return err
		}
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, report)
	}
	text := report.Text()
	if page.wanted {
		text += fmt.Sprintf("The page is in %s.\n", terminal.Escape(page.file))
	}
	_, err = fmt.Fprint(c.App.Writer, text)
	return err
}
