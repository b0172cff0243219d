package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// matchConfig checks the flags that a match and a soak share. It makes --out, so other flags are checked before it.
func matchConfig(c *cli.Context) (config match.Config, err error) {
	if err := noArguments(c); err != nil {
		return config, err
	}
	config = match.Config{Peers: c.Int("peers"), Teams: c.Int("teams"), Seed: c.Uint64("seed"), Out: c.String("out")}
	config.Referee, config.Cheat = c.Bool("referee"), c.String("cheat")
	config.Duration, err = time.ParseDuration(c.String("duration"))
	switch {
	case err != nil || config.Duration <= 0:
		return config, usageError("--duration cannot be %q; give a time with its unit, such as 60s",
			c.String("duration"))
	case config.Peers < 2 || config.Peers > claim.MaxMembers:
		return config, usageError("--peers cannot be %d; give 2 to %d", config.Peers, claim.MaxMembers)
	case config.Referee && config.Peers == claim.MaxMembers:
		return config, usageError("--peers is at most %d with --referee, which takes a place too", claim.MaxMembers-1)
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
	server := config.Rules.Mode == rules.Server ||
		slices.ContainsFunc(config.Swaps, func(s match.Swap) bool { return s.Mode == rules.Server })
	if server && !c.IsSet("referee") && config.Peers < claim.MaxMembers && c.Command.Name == "match" {
		config.Referee = true
	}
	if server && !config.Referee {
		return config, usageError("server mode needs a referee, and so a match of at most %d peers", claim.MaxMembers-1)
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
