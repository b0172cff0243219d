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
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// matchConfig checks the flags that a match and a soak share. It makes --out, so other flags are checked before it.
func matchConfig(c *cli.Context) (config match.Config, err error) {
	command, wait, err := loadExec(c)
	if err != nil {
		return config, err
	}
	if err := noArguments(c); err != nil {
		return config, err
	}
	config = match.Config{Peers: c.Int("peers"), Teams: c.Int("teams"), Seed: c.Uint64("seed"), Out: c.String("out")}
	config.Referee, config.Cheat = c.Bool("referee"), c.String("cheat")
	config.Exec, config.ExecWait = command, wait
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
	if config.KillHost, err = killTime(c, config.Duration); err != nil {
		return config, err
	}
	config.Enemies = c.Int("enemies")
	if config.Rules, err = matchRules(c); err != nil {
		return config, err
	}
	if !c.IsSet("teams") && config.Exec == "" {
		config.Teams = bot.Teams(config.Rules)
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

// bodyFlags returns the flags of a match or a game whose bots have limbs, a door and enemies. matchRules reads them.
func bodyFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "enemies", Usage: "keep `N` enemies in the room, which one bot drives", DefaultText: "none"},
		&cli.BoolFlag{
			Name: "rigid", Usage: "play by the default rules: no limbs, and a door that stays shut", DisableDefaultText: true,
		},
	}
}

// matchRules applies --set last, so that it can change the limbs, the door and the enemies.
func matchRules(c *cli.Context) (*rules.Rules, error) {
	r, err := fileRules(c, botRules(c))
	if err != nil {
		return nil, err
	}
	if c.Int("enemies") > 0 {
		if r, err = bot.WithEnemyKind(r); err != nil {
			return nil, usageError("--enemies: the rules cannot take the kind %s: %w", bot.EnemyKind, err)
		}
	}
	var settings []string
	if c.IsSet("mode") {
		settings = []string{"mode=" + c.String("mode")}
	}
	if r, err = withSettings(c, r, settings...); err != nil {
		return nil, err
	}
	if !r.Damage {
		return nil, usageError("the rules have damage = false, so no bot would fire and no hit would count; add --set damage=true")
	}
	if err := bot.CheckEnemies(r, c.Int("enemies")); err != nil {
		return nil, usageError("--enemies: %w", err)
	}
	return r, nil
}

// botRules returns the rules of a match that has no --rules.
func botRules(c *cli.Context) *rules.Rules {
	if c.Bool("rigid") || c.IsSet("exec") || c.Command.Name == "soak" {
		return rules.Default()
	}
	file, _ := mapPath(c.String("map")) // pinMap reports a bad one
	return bot.Lively(file == "" || file == builtInMap)
}

// killTime returns the time of --kill-host, or 0.
func killTime(c *cli.Context, duration time.Duration) (time.Duration, error) {
	if !c.IsSet("kill-host") {
		return 0, nil
	}
	at, err := time.ParseDuration(c.String("kill-host"))
	if err != nil || at <= 0 || at >= duration {
		return 0, usageError("--kill-host cannot be %q; give a time with its unit, after 0s and before the --duration of %v",
			c.String("kill-host"), duration)
	}
	return at, nil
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
