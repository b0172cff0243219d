package main

import (
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/play"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func playCommand() *cli.Command {
	return &cli.Command{
		Name:  "play",
		Usage: "join a local match against bots, in a browser",
		Flags: slices.Concat([]cli.Flag{
			&cli.IntFlag{Name: "bots", Value: 3, Usage: fmt.Sprintf("play against `N` bots, up to %d", play.MaxBots)},
			&cli.BoolFlag{Name: "hold-fire", Usage: "have the bots hold their fire at you", DisableDefaultText: true},
			&cli.StringFlag{Name: "mode", Usage: "start in `MODE`: shooter, victim, shadow, lead or server"},
			mapFlag("play on the level in `FILE`, or with none in open space (default: the built-in arena)"),
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "seed the bots and the network's faults with `N`"},
			&cli.StringFlag{Name: "out", Usage: "keep the members' logs in `DIR`", TakesFile: true},
		}, bodyFlags(), impairFlags(), rulesFlags(), pageFlags()),
		Action: runPlay,
	}
}

func runPlay(c *cli.Context) error {
	config, err := playConfig(c)
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // a hang-up can take the pipes with it
	ctx, stop := untilStopped(c.Context)
	defer stop()
	match, err := play.Start(ctx, config)
	switch {
	case errors.Is(err, play.ErrNoFloor):
		return badUsage{err}
	case err != nil:
		return err
	}
	server, err := servePage(c, play.Page, match.Handler())
	if err != nil {
		return errors.Join(err, match.Close())
	}
	<-ctx.Done()
	if err = errors.Join(server.Close(), match.Close()); err == nil && config.Out != "" {
		_, err = fmt.Fprintf(c.App.ErrWriter, "The logs are in %s.\n", terminal.Escape(config.Out))
	}
	return err
}

// playConfig makes --out, so the other flags are checked before it.
func playConfig(c *cli.Context) (config play.Config, err error) {
	if err := noArguments(c); err != nil {
		return config, err
	}
	config = play.Config{Bots: c.Int("bots"), Seed: c.Uint64("seed"), Out: c.String("out")}
	config.HoldFire = c.Bool("hold-fire")
	config.Enemies = c.Int("enemies")
	if config.Bots < 1 || config.Bots > play.MaxBots {
		return config, usageError("--bots cannot be %d; give 1 to %d", config.Bots, play.MaxBots)
	}
	profile, err := loadImpairment(c)
	if err != nil {
		return config, err
	}
	config.Link = play.LinkOf(profile)
	if err := config.Link.Validate(); err != nil {
		return config, usageError("--%w", err) // the fields are named as the flags are
	}
	if config.Rules, err = matchRules(c); err != nil {
		return config, err
	}
	var file string
	switch config.Rules, file, err = pinMap(c, config.Rules); {
	case err != nil:
	case file != "":
		config.Level, err = loadLevel(file)
	case config.Rules.Level.Hash != "":
		config.Level = level.Arena()
	}
	if err == nil && c.IsSet("out") {
		err = prepareOut(config.Out)
	}
	return config, err
}
