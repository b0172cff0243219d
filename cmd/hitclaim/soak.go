package main

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/soak"
)

func soakCommand() *cli.Command {
	return &cli.Command{
		Name:  "soak",
		Usage: "play a match through real NATs and relays, in Linux network namespaces, and check its guarantees",
		Flags: slices.Concat(playFlags("1m"), execFlags(), []cli.Flag{
			&cli.StringFlag{
				Name: "nat", Value: string(soak.Mixed),
				Usage: "put each bot behind a NAT of `KIND`: cone, symmetric, blocked or mixed",
			},
			&cli.BoolFlag{
				Name: "one-nat", Usage: "put all bots behind one NAT address, with one relay", DisableDefaultText: true,
			},
			&cli.BoolFlag{
				Name: "chaos", Usage: "break things, on a schedule from the seed", DisableDefaultText: true,
			},
		}, impairFlags(), connectionFlags(), rulesFlags(), []cli.Flag{jsonFlag()}),
		Action: runSoak,
	}
}

// soakInsideCommand is what a soak runs in its namespaces.
func soakInsideCommand() *cli.Command {
	return &cli.Command{
		Name:   soak.InsideCommand,
		Hidden: true,
		Action: func(c *cli.Context) error { return soak.Inside(c.Context, os.Stdin, c.App.Writer, c.App.ErrWriter) },
	}
}

func runSoak(c *cli.Context) (err error) {
	config := soak.Config{NAT: soak.NAT(c.String("nat")), OneNAT: c.Bool("one-nat"), Chaos: c.Bool("chaos")}
	if !slices.Contains([]soak.NAT{soak.Cone, soak.Symmetric, soak.Blocked, soak.Mixed}, config.NAT) {
		return usageError("--nat cannot be %q; give cone, symmetric, blocked or mixed", config.NAT)
	}
	if config.Link, err = matchLink(c); err != nil {
		return err
	}
	if config.Config, err = matchConfig(c); err != nil {
		return err
	}
	if err := soak.Check(); err != nil {
		return err
	}
	ctx, stop, release := twoInterrupts(c.Context)
	defer release()
	config.Stop, config.Progress = stop, c.App.ErrWriter

	result, err := soak.Run(ctx, config)
	switch {
	case result == nil:
		return err
	case c.Bool("json"):
		return errors.Join(err, printJSON(c.App.Writer, result))
	}
	_, printErr := io.WriteString(c.App.Writer, result.Text()+epilogue(&result.Result))
	return errors.Join(err, printErr)
}
