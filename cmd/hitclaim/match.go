package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func matchCommand() *cli.Command {
	return &cli.Command{
		Name:  "match",
		Usage: "play a local match between bots or copies of your game, and count what became of their hits",
		Flags: slices.Concat(playFlags("20s"), execFlags(), []cli.Flag{
			&cli.StringFlag{
				Name: "route", Value: string(claim.Direct), Usage: "send packets by `ROUTE`: direct, relay or circuit",
			},
			&cli.StringFlag{Name: "trace", Usage: "replay the delays measured in `FILE`", TakesFile: true},
			&cli.BoolFlag{Name: "referee", Usage: "add a referee, who gives every verdict", DisableDefaultText: true},
			&cli.StringFlag{Name: "cheat", Usage: "make one bot a modified client of `KIND`: " + cheatKinds()},
			&cli.StringFlag{Name: "cheat-as", Value: cheatAsHost, Usage: "give the cheat the `SEAT` of host or guest"},
			&cli.StringFlag{Name: "kill-host", Usage: "kill the host's process after `TIME` of play, and play on"},
		}, bodyFlags(), impairFlags(), connectionFlags(), rulesFlags(), []cli.Flag{jsonFlag()}),
		Action: runMatch,
	}
}

// playFlags returns the flags that matchConfig reads, besides those of the rules.
func playFlags(duration string) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "peers", Value: 4, Usage: "play with `N` bots, from 2 to 32, each in its own process"},
		&cli.StringFlag{Name: "duration", Value: duration, Usage: "play for `TIME`, such as 60s or 5m"},
		&cli.StringFlag{Name: "mode", Usage: "start in `MODE`: shooter, victim, shadow, lead or server"},
		&cli.StringSliceFlag{Name: "swap", Usage: "change mode in mid-match, as `TIME=MODE`; may be repeated"},
		mapFlag("play on the level in `FILE`, or with none in open space (default: the built-in arena, or none with --exec)"),
		&cli.IntFlag{Name: "teams", Usage: "share the bots among `N` teams", DefaultText: "none, or 2 for healers"},
		&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "seed the bots and the network's faults with `N`"},
		&cli.StringFlag{Name: "out", Usage: "keep the members' logs in `DIR`", TakesFile: true},
	}
}

func runMatch(c *cli.Context) error {
	stage, err := loopbackStage(c)
	if err != nil {
		return err
	}
	seat, err := cheatSeat(c)
	if err != nil {
		return err
	}
	config, err := matchConfig(c)
	if err != nil {
		return err
	}
	config.CheatSeat = seat
	ctx, stop, release := twoInterrupts(c.Context)
	defer release()
	config.Stage, config.Stop, config.Progress = stage, stop, c.App.ErrWriter

	result, err := match.Run(ctx, config)
	switch {
	case result == nil:
		return err
	case c.Bool("json"):
		return errors.Join(err, printJSON(c.App.Writer, result))
	}
	_, printErr := io.WriteString(c.App.Writer, result.Text()+epilogue(result))
	return errors.Join(err, printErr)
}

// The values of --cheat-as.
const (
	cheatAsHost  = "host"
	cheatAsGuest = "guest"
)

// cheatSeat checks --cheat and --cheat-as, and returns which bot cheats: the first, who is the host, or else the last.
func cheatSeat(c *cli.Context) (int, error) {
	switch _, err := cheat.Parse(c.String("cheat")); {
	case c.IsSet("cheat") && err != nil:
		return 0, usageError("--cheat: %w", err)
	case c.IsSet("cheat-as") && !c.IsSet("cheat"):
		return 0, usageError("--cheat-as needs --cheat, which says how the bot cheats")
	case c.String("cheat-as") == cheatAsHost:
		return 0, nil
	case c.String("cheat-as") == cheatAsGuest:
		return c.Int("peers") - 1, nil
	}
	return 0, usageError("--cheat-as cannot be %q; give host or guest", c.String("cheat-as"))
}

func cheatKinds() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(cheat.Kinds()), "[]"), " ", ", ")
}

func epilogue(result *match.Result) (text string) {
	if result.Ended != match.Completed {
		text += fmt.Sprintf("The match ended early, after %gs.\n", result.Seconds)
	}
	if result.LogDir != "" {
		text += fmt.Sprintf("The logs are in %s.\n", terminal.Escape(result.LogDir))
	}
	return text
}

// matchLink returns what a match or a soak does to the packets that each member sends.
func matchLink(c *cli.Context) (impair.Profile, error) {
	link, err := loadImpairment(c)
	if err == nil && link.Loss == 1 {
		err = usageError("--loss cannot be 100%%: nobody could join the room")
	}
	return link, err
}

func loopbackStage(c *cli.Context) (stage *match.Loopback, err error) {
	stage = &match.Loopback{Forced: claim.Route(c.String("route")), Trace: c.String("trace")}
	stage.Link, err = matchLink(c)
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains([]claim.Route{claim.Direct, claim.Relay, claim.Circuit}, stage.Forced):
		return nil, usageError("--route cannot be %q; give direct, relay or circuit", stage.Forced)
	case !c.IsSet("trace"):
		return stage, nil
	case c.IsSet("ping") || c.IsSet("jitter"):
		return nil, usageError("--trace gives the delays, so it cannot go with --ping or --jitter")
	}
	if _, err := impair.LoadTrace(stage.Trace); err != nil {
		return nil, usageError("--trace: %s", terminal.Escape(err.Error()))
	}
	return stage, nil
}

// twoInterrupts closes first at one signal, and ends the context at a second.
func twoInterrupts(parent context.Context) (ctx context.Context, first <-chan struct{}, release func()) {
	// A wrapper such as make or timeout can pass on a signal that also came to the whole group. That is one interrupt.
	const echo = 50 * time.Millisecond

	ctx, cancel := context.WithCancelCause(parent)
	signals, once := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		var firstAt time.Time
		for range signals {
			if firstAt.IsZero() {
				firstAt = time.Now()
				close(once)
			} else if time.Since(firstAt) > echo {
				cancel(errors.New("interrupted twice; the match has no summary"))
			}
		}
	}()
	return ctx, once, func() {
		signal.Stop(signals)
		close(signals)
		cancel(nil)
	}
}
