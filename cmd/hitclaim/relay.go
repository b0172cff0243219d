package main

import (
	"fmt"
	"math"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/daemon"
	"github.com/hitclaim/hitclaim/relay"
)

const relayTokenVariable = "HITCLAIM_RELAY_TOKEN"

func relayCommand() *cli.Command {
	var flags []cli.Flag
	for _, s := range relaySettings(new(daemon.RelayConfig)) {
		flags = append(flags, s.flag())
	}
	return &cli.Command{
		Name:        "relay",
		Usage:       "connect daemons that are behind NATs",
		Description: "Prints one JSON line when it is ready, and stops on SIGTERM or Ctrl-C.",
		Flags:       flags,
		Action: func(c *cli.Context) error {
			if err := noArguments(c); err != nil {
				return err
			}
			config, err := loadRelayConfig(c)
			if err != nil {
				return err
			}
			signal.Ignore(syscall.SIGPIPE) // as in the daemon
			ctx, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return daemon.RunRelay(ctx, config, c.App.Writer, c.App.ErrWriter)
		},
	}
}

func relaySettings(c *daemon.RelayConfig) []setting {
	limits, defaults := &c.Server.Limits, relay.DefaultLimits()
	count := func(name, usage string, limit *int, preset int) setting {
		return setting{name, oneValue, fmt.Sprintf("%s (default: %d)", usage, preset), parseInto(limit, parseLimit)}
	}
	size := func(name, usage string, limit *int, preset int) setting {
		usage = fmt.Sprintf("%s (default: %dMiB)", usage, preset>>20)
		return setting{name, oneValue, usage, parseInto(limit, parseByteLimit)}
	}
	return []setting{
		{"listen", oneValue, "listen at `ADDRESS`, on both UDP and TCP (default: :7401)",
			store(&c.Server.Listen, checkHostPort)},
		{"key", onePath, "keep the identity in `FILE` (default: hitclaim/relay.key in the user's config directory)",
			store(&c.KeyFile, nil)},
		{"announce", oneValue, "give out `HOST` as the relay's public address", store(&c.Server.Announce, nil)},
		{"token", oneValue, "require `TOKEN` of daemons (default: $" + relayTokenVariable + ", or none)",
			store(&c.Server.Token, nil)},
		{"metrics", oneValue, "serve /metrics and /healthz at `ADDRESS`", store(&c.Metrics, checkHostPort)},
		{"exit-with-parent", onOrOff, "stop when the process that started the relay ends",
			parseInto(&c.ExitWithParent, parseSwitch)},
		count("max-members", "hold at most `N` daemons", &limits.Members, defaults.Members),
		count("max-members-per-ip", "hold at most `N` daemons from one IP address",
			&limits.MembersPerIP, defaults.MembersPerIP),
		count("max-member-circuits", "allow a daemon `N` circuits", &limits.MemberCircuits, defaults.MemberCircuits),
		count("max-member-packets", "forward `N` packets a second from one daemon",
			&limits.MemberPackets, defaults.MemberPackets),
		size("max-member-bytes", "forward `SIZE` a second from one daemon", &limits.MemberBytes, defaults.MemberBytes),
		count("max-packets", "forward `N` packets a second in all", &limits.Packets, defaults.Packets),
		size("max-bytes", "forward `SIZE` a second in all", &limits.Bytes, defaults.Bytes),
	}
}

func loadRelayConfig(c *cli.Context) (daemon.RelayConfig, error) {
	config := daemon.RelayConfig{Server: relay.Config{Listen: ":7401", Token: os.Getenv(relayTokenVariable)}}
	for _, s := range relaySettings(&config) {
		if c.IsSet(s.name) {
			if err := s.set(c.String(s.name)); err != nil {
				return config, usageError("--%s: %w", s.name, err)
			}
		}
	}
	if err := config.Server.Limits.Validate(); err != nil {
		return config, badUsage{err}
	}
	return config, nil
}

func parseLimit(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a limit; write a whole number from 1", text)
	}
	return n, nil
}

func parseByteLimit(text string) (int, error) {
	size, err := parseSize(text)
	return int(min(size, math.MaxInt)), err
}
