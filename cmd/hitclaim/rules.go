package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:   "rules",
		Usage:  "print the rules as a commented file, or check one",
		Flags:  append(rulesFlags(), jsonFlag()),
		Action: printRules,
		Subcommands: []*cli.Command{{
			Name:      "check",
			Usage:     "validate a rules file",
			ArgsUsage: "FILE",
			Flags:     []cli.Flag{jsonFlag()},
			Action:    checkRules,
		}},
	}
}

func printRules(c *cli.Context) error {
	if err := noArguments(c); err != nil {
		return err
	}
	r, err := loadRules(c)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, struct {
			OK   bool   `json:"ok"`
			Text string `json:"text"`
		}{true, r.Text()})
	}
	_, err = io.WriteString(c.App.Writer, r.Text())
	return err
}

// A checkReport is enough of a valid file to show that it was the one meant.
type checkReport struct {
	OK      bool       `json:"ok"`
	File    string     `json:"file"`
	Mode    rules.Mode `json:"mode"`
	Weapons []string   `json:"weapons"`
	Stances []string   `json:"stances"`
}

func checkRules(c *cli.Context) error {
	if c.NArg() != 1 || c.IsSet("rules") || c.IsSet("set") {
		return usageError("give one file to check, as in: hitclaim rules check rules.toml")
	}
	file := c.Args().First()
	r, err := rules.Load(file)
	if err != nil {
		return badUsage{err}
	}
	report := checkReport{OK: true, File: file, Mode: r.Mode}
	for _, w := range r.Weapons {
		report.Weapons = append(report.Weapons, w.Name)
	}
	for _, s := range r.Stances {
		report.Stances = append(report.Stances, s.Name)
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, report)
	}
	_, err = fmt.Fprintf(c.App.Writer, "%s: valid; mode %s, %d weapons, %d stances\n",
		terminal.Escape(file), r.Mode, len(r.Weapons), len(r.Stances))
	return err
}
