package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON object and nothing else", DisableDefaultText: true}
}

// rulesFlags returns the flags that loadRules reads.
func rulesFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "rules", Usage: "read the rules from a TOML `FILE`", TakesFile: true},
		&cli.StringSliceFlag{Name: "set", Usage: "change one rule, as `KEY=VALUE`; may be repeated"},
	}
}

// loadRules returns the defaults, changed by --rules and then by --set.
func loadRules(c *cli.Context) (*rules.Rules, error) {
	r, err := fileRules(c, rules.Default())
	if err != nil {
		return nil, err
	}
	return withSettings(c, r)
}

// fileRules returns the rules of --rules or, without that flag, some others.
func fileRules(c *cli.Context, otherwise *rules.Rules) (*rules.Rules, error) {
	if !c.IsSet("rules") {
		return otherwise, nil
	}
	r, err := rules.Load(c.String("rules"))
	if err != nil {
		return nil, badUsage{err}
	}
	return r, nil
}

// withSettings applies --set, and then the command's own settings, such as one for a --mode flag.
func withSettings(c *cli.Context, r *rules.Rules, settings ...string) (*rules.Rules, error) {
	r, err := r.With(slices.Concat(c.StringSlice("set"), settings)...)
	if err != nil {
		return nil, badUsage{err}
	}
	return r, nil
}

// impairFlags returns the flags that loadImpairment reads.
func impairFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "ping", Usage: "add a round trip of `TIME`, such as 100ms"},
		&cli.StringFlag{Name: "jitter", Usage: "vary the delay each way, with a standard deviation of `TIME`"},
		&cli.StringFlag{Name: "loss", Usage: "lose `PERCENT` of packets each way, such as 5%"},
	}
}

// loadImpairment returns what the impairFlags and the connectionFlags do to one direction of a link.
func loadImpairment(c *cli.Context) (p impair.Profile, err error) {
	for _, name := range []string{"ping", "jitter", "loss", "outage", "uplink"} {
		if c.IsSet(name) {
			if err := setImpairment(&p, name, c.String(name)); err != nil {
				return p, usageError("--%s: %w", name, err)
			}
		}
	}
	return p, nil
}

func setImpairment(p *impair.Profile, name, text string) (err error) {
	switch name {
	case "ping":
		p.Delay, err = parseMillis(text)
		p.Delay /= 2
	case "jitter":
		p.Jitter, err = parseMillis(text)
	case "outage":
		p.Outage.Length, p.Outage.Every, err = parseSpell(text)
	case "uplink":
		p.Uplink, err = parseUplink(text)
	default:
		p.Loss, err = parsePercent(text)
	}
	if err != nil {
		return err
	}
	return p.Validate()
}

// parseMillis reads a duration. A bare number is milliseconds.
func parseMillis(text string) (time.Duration, error) {
	compact := strings.ReplaceAll(text, " ", "")
	if _, err := strconv.ParseFloat(compact, 64); err == nil {
		compact += "ms"
	}
	d, err := time.ParseDuration(compact)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a time; write one such as 100ms", text)
	}
	return d, nil
}

// parseSpell reads LENGTH/EVERY: something that lasts so long, and comes that often.
func parseSpell(text string) (length, every time.Duration, err error) {
	first, second, _ := strings.Cut(text, "/")
	length, lengthErr := parseMillis(first)
	every, everyErr := parseMillis(second)
	if lengthErr != nil || everyErr != nil {
		return 0, 0, fmt.Errorf("%.40q is not LENGTH/EVERY; write one such as 300ms/10s", text)
	}
	return length, every, nil
}

// parsePercent reads "5%" or "5" as 0.05. A bare number below 1 could be meant as either, and is refused.
func parsePercent(text string) (float64, error) {
	number, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil || !(percent >= 0 && percent <= 100):
		return 0, fmt.Errorf("%q is not a percentage; write one from 0%% to 100%%", text)
	case !marked && percent > 0 && percent < 1:
		return 0, fmt.Errorf("%q is ambiguous; write %.6g%% or %.6g%%", text, percent, 100*percent)
	}
	return percent / 100, nil
}

// flagsFirst moves each flag ahead of its command's arguments, since the library stops reading flags at the first
// argument. A flag that stands before a subcommand goes to the subcommand if that has one of the same name.
func flagsFirst(cmd *cli.Command, args []string) []string {
	var (
		line, operands []string
		flags          [][]string // each with its value
	)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch sub := cmd.Command(arg); {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case takesNext(cmd, arg) && i+1 == len(args):
			return slices.Concat(line, slices.Concat(flags...), args[i:]) // last, so that its value is missed
		case takesNext(cmd, arg):
			flags = append(flags, args[i:i+2])
			i++
		case flagName(arg) != "":
			flags = append(flags, args[i:i+1])
		case sub != nil && len(operands) == 0:
			var passed [][]string
			for _, flag := range flags {
				if findFlag(sub, flag[0]) != nil {
					passed = append(passed, flag)
				} else {
					line = append(line, flag...)
				}
			}
			cmd, line, flags = sub, append(line, arg), passed
		default:
			operands = append(operands, arg)
		}
	}
	line = append(line, slices.Concat(flags...)...)
	// The library would take an argument beside --help for the name of a command.
	if len(operands) == 0 || len(cmd.Subcommands) == 0 && slices.ContainsFunc(flags, isHelp) {
		return line
	}
	return slices.Concat(line, []string{"--"}, operands)
}

func isHelp(flag []string) bool { return slices.Contains(cli.HelpFlag.Names(), flagName(flag[0])) }

// flagName returns "" if the argument is not a flag.
func flagName(arg string) string {
	if !strings.HasPrefix(arg, "-") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name
}

func findFlag(cmd *cli.Command, arg string) cli.Flag {
	for _, flag := range cmd.Flags {
		if slices.Contains(flag.Names(), flagName(arg)) {
			return flag
		}
	}
	return nil
}

// takesNext reports whether the argument is a flag whose value is the next argument.
func takesNext(cmd *cli.Command, arg string) bool {
	flag, ok := findFlag(cmd, arg).(cli.DocGenerationFlag)
	return ok && flag.TakesValue() && !strings.Contains(arg, "=")
}

// asksForJSON looks at the line itself, because the answer is needed when the flags could not be parsed.
func asksForJSON(args []string) (asks bool) {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if flagName(arg) == "json" {
			_, text, hasValue := strings.Cut(arg, "=")
			on, err := strconv.ParseBool(text)
			asks = !hasValue || err != nil || on
		}
	}
	return asks
}
