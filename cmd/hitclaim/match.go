package main

import (
	"cmp"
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
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func matchCommand() *cli.Command {
	return &cli.Command{
		Name:  "match",
		Usage: "play a local match between bots, and count what became of their hits",
		Flags: slices.Concat(playFlags("20s"), []cli.Flag{
			&cli.StringFlag{
				Name: "route", Value: string(claim.Direct), Usage: "send packets by `ROUTE`: direct, relay or circuit",
			},
			&cli.StringFlag{Name: "trace", Usage: "replay the delays measured in `FILE`", TakesFile: true},
		}, impairFlags(), rulesFlags(), []cli.Flag{jsonFlag()}),
		Action: runMatch,
	}
}

// playFlags returns the flags that matchConfig reads, besides those of the rules.
func playFlags(duration string) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "peers", Value: 4, Usage: "play with `N` bots, from 2 to 32, each in its own process"},
		&cli.StringFlag{Name: "duration", Value: duration, Usage: "play for `TIME`, such as 60s or 5m"},
		&cli.StringFlag{Name: "mode", Usage: "start in `MODE`: shooter, victim, shadow or lead"},
		&cli.StringSliceFlag{Name: "swap", Usage: "change mode in mid-match, as `TIME=MODE`; may be repeated"},
		mapFlag("play on the level in `FILE`, or with none in open space (default: the built-in arena)"),
		&cli.IntFlag{Name: "teams", Usage: "share the bots among `N` teams", DefaultText: "none"},
		&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "seed the bots and the network's faults with `N`"},
		&cli.StringFlag{Name: "out", Usage: "keep the members' logs in `DIR`", TakesFile: true},
	}
}

func runMatch(c *cli.Context) error {
	stage, err := loopbackStage(c)
	if err != nil {
		return err
	}
	config, err := matchConfig(c)
	if err != nil {
		return err
	}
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

func epilogue(result *match.Result) (text string) {
	if result.Ended != match.Completed {
		text += fmt.Sprintf("The match ended early, after %gs.\n", result.Seconds)
	}
	if result.LogDir != "" {
		text += fmt.Sprintf("The logs are in %s.\n", terminal.Escape(result.LogDir))
	}
	return text
}

func loopbackStage(c *cli.Context) (stage *match.Loopback, err error) {
	stage = &match.Loopback{Forced: claim.Route(c.String("route")), Trace: c.String("trace")}
	stage.Link, err = loadImpairment(c)
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains([]claim.Route{claim.Direct, claim.Relay, claim.Circuit}, stage.Forced):
		return nil, usageError("--route cannot be %q; give direct, relay or circuit", stage.Forced)
	case stage.Link.Loss == 1:
		return nil, usageError("--loss cannot be 100%%: nobody could join the room")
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

// matchConfig checks the flags that a match and a soak share. It makes --out, so other flags are checked before it.
func matchConfig(c *cli.Context) (config match.Config, err error) {
	if err := noArguments(c); err != nil {
		return config, err
	}
	config = match.Config{Peers: c.Int("peers"), Teams: c.Int("teams"), Seed: c.Uint64("seed"), Out: c.String("out")}
	config.Duration, err = time.ParseDuration(c.String("duration"))
	switch {
	case err != nil || config.Duration <= 0:
		return config, usageError("--duration cannot be %q; give a time with its unit, such as 60s",
			c.String("duration"))
	case config.Peers < 2 || config.Peers > claim.MaxMembers:
		return config, usageError("--peers cannot be %d; give 2 to %d", config.Peers, claim.MaxMembers)
	case config.Teams != 0 && (config.Teams < 2 || config.Teams > config.Peers):
		return config, usageError("--teams cannot be %d; give 2 to %d, or 0 for none", config.Teams, config.Peers)
	}
	if config.Rules, err = matchRules(c); err != nil {
		return config, err
	}
	if config.Rules, config.Map, err = pinMap(c, config.Rules); err != nil {
		return config, err
	}
	if config.Swaps, err = matchSwaps(c.StringSlice("swap"), config.Duration, config.Rules); err != nil {
		return config, err
	}
	if config.Executable, err = os.Executable(); err != nil {
		return config, fmt.Errorf("cannot find this program, to start its daemons: %w", err)
	}
	if c.IsSet("out") {
		err = prepareOut(config.Out)
	}
	return config, err
}

func matchRules(c *cli.Context) (*rules.Rules, error) {
	var settings []string
	if c.IsSet("mode") {
		settings = []string{"mode=" + c.String("mode")}
	}
	r, err := loadRules(c, settings...)
	if err == nil && !r.Damage {
		return nil, usageError("the rules have damage = false, so no bot would fire; add --set damage=true")
	}
	return r, err
}

func matchSwaps(texts []string, duration time.Duration, r *rules.Rules) (swaps []match.Swap, err error) {
	for _, text := range texts {
		when, mode, ok := strings.Cut(text, "=")
		at, err := time.ParseDuration(strings.TrimSpace(when))
		if !ok || err != nil || at < 0 {
			return nil, usageError("--swap cannot be %q; write TIME=MODE, as in 30s=shooter", text)
		}
		swapped, err := r.With("mode=" + mode)
		switch {
		case err != nil:
			return nil, usageError("--swap %q: %w", text, err)
		case at >= duration:
			return nil, usageError("--swap %q is not before the end of the match; --duration is %v", text, duration)
		case slices.ContainsFunc(swaps, func(s match.Swap) bool { return s.At == at }):
			return nil, usageError("--swap is given twice for %v; keep one of the two", at)
		}
		swaps = append(swaps, match.Swap{At: at, Mode: swapped.Mode})
	}
	slices.SortFunc(swaps, func(a, b match.Swap) int { return cmp.Compare(a.At, b.At) })
	return swaps, nil
}

// prepareOut makes the directory for the logs. Earlier logs in it would be summarised along with the new.
func prepareOut(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	var earlier []string
	if err == nil {
		earlier, err = logs.Paths(dir)
	}
	switch {
	case err != nil:
		return usageError("--out cannot be %q: %s", dir, terminal.Escape(err.Error()))
	case len(earlier) > 0:
		return usageError("--out %q already holds logs; give another directory, or remove them", dir)
	}
	return nil
}
