package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/daemon"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/node"
	"github.com/hitclaim/hitclaim/peer/sidecar"
)

func daemonCommand() *cli.Command {
	var flags []cli.Flag
	for _, s := range daemonSettings(new(daemon.Config)) {
		flags = append(flags, s.flag())
	}
	return &cli.Command{
		Name:  "daemon",
		Usage: "hold rooms for a game, and serve it the local API",
		Description: "Prints one JSON line when it is ready, and leaves its rooms on SIGTERM or Ctrl-C.\n" +
			"A flag can also be an environment variable (HITCLAIM_STATE_DIR) or a config file's key (state_dir).",
		Flags: append(flags, configFlag()),
		Action: func(c *cli.Context) error {
			if err := noArguments(c); err != nil {
				return err
			}
			config, err := loadDaemonConfig(c)
			if err != nil {
				return err
			}
			if config.Cheat != "" && !config.Bot {
				return usageError("--cheat needs --bot")
			}
			if config.BotEnemies != 0 && !config.Bot {
				return usageError("--bot-enemies needs --bot")
			}
			if config.HideAddresses && (len(config.Announce) > 0 || config.PortMapping) {
				return usageError("--hide-addresses cannot go with --announce or --port-mapping, which make an address known")
			}
			// A parent that dies takes the pipes with it, and the next log line must not end a clean exit.
			signal.Ignore(syscall.SIGPIPE)
			ctx, stop := untilStopped(c.Context)
			defer stop()
			log := daemon.NewLogQueue(c.App.ErrWriter)
			defer log.Close()
			return daemon.Run(ctx, config, c.App.Writer, slog.New(slog.NewTextHandler(log, nil)))
		},
	}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "read the daemon's settings from a TOML `FILE`", TakesFile: true}
}

type shape int

const (
	oneValue shape = iota
	onePath        // in a config file, relative to that file
	manyValues
	onOrOff
)

// A setting is one of the daemon's. It is a flag, an environment variable and a key of the config file.
type setting struct {
	name  string
	shape shape
	usage string
	set   func(text string) error
}

func daemonSettings(c *daemon.Config) []setting {
	impairment := func(name string) func(string) error {
		return func(text string) error { return setImpairment(&c.Impair, name, text) }
	}
	return []setting{
		{"listen", manyValues, "take members' packets at UDP `ADDRESS`; may be repeated (default: a free port)",
			appendTo(&c.Listen, checkListen)},
		{"relay", manyValues, "meet and play through the relay at `ADDRESS`, as it prints it; may be repeated",
			appendTo(&c.Relays, node.CheckRelay)},
		{"relay-token", oneValue, "give `TOKEN` to those relays", store(&c.RelayToken, nil)},
		{"announce", manyValues, "put `HOST[:PORT]` in invites: a forwarded port, or a public address; may be repeated",
			appendTo(&c.Announce, node.CheckAnnounce)},
		{"port-mapping", onOrOff, "ask the router to forward the port, by UPnP or NAT-PMP",
			parseInto(&c.PortMapping, parseSwitch)},
		{"hide-addresses", onOrOff, "play only through relays, so that no member learns this machine's address",
			parseInto(&c.HideAddresses, parseSwitch)},
		{"api", oneValue, "serve the local API at loopback `ADDRESS` (default: a free port)",
			store(&c.API, sidecar.CheckAddr)},
		{"state-dir", onePath, stateDirUsage, store(&c.StateDir, nil)},
		{"token", oneValue, "require `TOKEN` of games (default: a random one)", store(&c.Token, nil)},
		{"origin", manyValues, "let web pages from `ORIGIN` connect, besides those on loopback; may be repeated",
			appendTo(&c.Origins, checkOrigin)},
		{"log-dir", onePath, "write rooms' logs in `DIR` (default: logs in the state directory)",
			store(&c.LogDir, nil)},
		{"log-limit", oneValue, "keep at most `SIZE` of logs (default: 2GiB)",
			parseInto(&c.LogLimit, parseSize)},
		{"name", oneValue, "be `NAME` in rooms, unless a request gives another (default: player)",
			store(&c.Name, checkName)},
		{"metrics", oneValue, "serve /metrics and /healthz at `ADDRESS`", store(&c.Metrics, checkHostPort)},
		{"exit-with-parent", onOrOff, "stop when the process that started the daemon ends",
			parseInto(&c.ExitWithParent, parseSwitch)},
		{"parent-pid", oneValue, "stop when process `N` ends, or at once if it already has",
			parseInto(&c.ParentPID, parsePID)},
		{"bot", onOrOff, "let a bot play in every room that the daemon enters as a player",
			parseInto(&c.Bot, parseSwitch)},
		{"bot-seed", oneValue, "seed the bot and the added loss and jitter with `N` (default: random)",
			parseInto(&c.BotSeed, parseSeed)},
		{"bot-enemies", oneValue, "have the bot keep `N` bodies of the kind enemy in a room that it hosts; needs --bot",
			parseInto(&c.BotEnemies, parseEnemies)},
		{"cheat", oneValue, "for testing: make the bot a modified client of `KIND`, such as nudge; needs --bot",
			parseInto(&c.Cheat, cheat.Parse)},
		{"ping", oneValue, "for testing: delay what is sent by half of `TIME`, such as 100ms", impairment("ping")},
		{"jitter", oneValue, "for testing: vary that delay, with a standard deviation of `TIME`", impairment("jitter")},
		{"loss", oneValue, "for testing: lose `PERCENT` of what is sent, such as 5%", impairment("loss")},
		{"outage", oneValue, "for testing: lose all that is sent for `LENGTH/EVERY`, such as 150ms/5s", impairment("outage")},
		{"uplink", oneValue, "for testing: send at `RATE`, such as 500kbit; " + queueUsage, impairment("uplink")},
		{"trace", onePath, "for testing: delay what is sent by half the round trips in `FILE`",
			parseInto(&c.Impair.Trace, impair.LoadTrace)},
		{"route", oneValue, "for testing: send only on `ROUTE`: direct, relay or circuit", parseInto(&c.Route, parseRoute)},
	}
}

const stateDirUsage = "the daemon's state is in `DIR` (default: hitclaim in the user's config directory)"

func (s setting) key() string { return strings.ReplaceAll(s.name, "-", "_") }

func (s setting) variable() string { return "HITCLAIM_" + strings.ToUpper(s.key()) }

func (s setting) flag() cli.Flag {
	switch s.shape {
	case manyValues:
		return &cli.StringSliceFlag{Name: s.name, Usage: s.usage}
	case onOrOff:
		return &cli.BoolFlag{Name: s.name, Usage: s.usage, DisableDefaultText: true}
	default:
		return &cli.StringFlag{Name: s.name, Usage: s.usage, TakesFile: s.shape == onePath}
	}
}

// loadDaemonConfig takes each setting from the first place that has it: a flag, the environment or the config file.
// With only, it takes just those settings.
func loadDaemonConfig(c *cli.Context, only ...string) (config daemon.Config, err error) {
	settings := daemonSettings(&config)
	file, err := readConfigFile(c, settings)
	if err != nil {
		return config, badUsage{err}
	}
	for _, s := range settings {
		if len(only) > 0 && !slices.Contains(only, s.name) {
			continue
		}
		values, from := file[s.name].Values, file[s.name].Place+": "+s.key()
		switch variable := os.Getenv(s.variable()); {
		case c.IsSet(s.name) && s.shape == manyValues:
			values, from = c.StringSlice(s.name), "--"+s.name
		case c.IsSet(s.name):
			values, from = []string{c.String(s.name)}, "--"+s.name
		case variable != "" && s.shape == manyValues:
			values, from = strings.Fields(strings.ReplaceAll(variable, ",", " ")), s.variable()
		case variable != "":
			values, from = []string{variable}, s.variable()
		}
		for _, value := range values {
			if err := s.set(value); err != nil {
				return config, usageError("%s: %w", from, err)
			}
		}
	}
	return config, nil
}

// readConfigFile returns the file's entries by the names of their settings.
func readConfigFile(c *cli.Context, settings []setting) (map[string]daemon.Entry, error) {
	path := os.Getenv("HITCLAIM_CONFIG")
	if c.IsSet("config") {
		path = c.String("config")
	}
	byName := map[string]daemon.Entry{}
	if path == "" {
		return byName, nil
	}
	entries, err := daemon.ReadConfigFile(path)
	for _, e := range entries {
		i := slices.IndexFunc(settings, func(s setting) bool { return s.key() == e.Key })
		switch {
		case i < 0:
			return nil, fmt.Errorf("%s: unknown key %q; %s", e.Place, e.Key, suggestKey(e.Key, settings))
		case settings[i].shape != manyValues && len(e.Values) != 1:
			return nil, fmt.Errorf("%s: %s takes one value, not a list", e.Place, e.Key)
		case settings[i].shape == onePath && e.Values[0] != "" && !filepath.IsAbs(e.Values[0]):
			e.Values[0] = filepath.Join(filepath.Dir(path), e.Values[0])
		}
		byName[settings[i].name] = e
	}
	return byName, err
}

func suggestKey(given string, settings []setting) string {
	letters := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	var keys []string
	for _, s := range settings {
		if strings.TrimSuffix(letters(strings.ToLower(given)), "s") == strings.TrimSuffix(letters(s.name), "s") {
			return "write " + s.key()
		}
		keys = append(keys, s.key())
	}
	return "the keys are " + strings.Join(keys, ", ") + "; if it is from a newer hitclaim, upgrade"
}
