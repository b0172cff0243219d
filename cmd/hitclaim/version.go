package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/sidecar"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A build is what this binary knows of itself.
type build struct {
	Version string  `json:"version"`
	Commit  string  `json:"commit,omitempty"`
	Go      string  `json:"go"`
	OS      string  `json:"os"`
	Arch    string  `json:"arch"`
	Formats formats `json:"formats"`
}

// formats holds the newest version of each that the binary reads.
type formats struct {
	API   int `json:"api"`
	Log   int `json:"log"`
	Rules int `json:"rules"`
}

func versionCommand() *cli.Command {
	return &cli.Command{
		Name:   "version",
		Usage:  "print the version of this program and of its formats",
		Flags:  []cli.Flag{jsonFlag()},
		Action: printVersion,
	}
}

func versionFlag() cli.Flag {
	return &cli.BoolFlag{Name: "version", Usage: "the same as the version command", DisableDefaultText: true}
}

// versionAsCommand turns a --version that precedes any command into the command. The library's own flag cannot take
// --json.
func versionAsCommand(args []string) []string {
	for i, arg := range args {
		switch flagName(arg) {
		case "":
			return args
		case "version":
			return slices.Concat(args[:i], []string{"version"}, args[i+1:])
		}
	}
	return args
}

func printVersion(c *cli.Context) error {
	if err := noArguments(c); err != nil {
		return err
	}
	b, err := thisBuild()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, b)
	}
	_, err = fmt.Fprintf(c.App.Writer, "hitclaim %s %s %s/%s\nformats: local API %d, log %d, rules %d\n",
		b.Version, b.Go, b.OS, b.Arch, b.Formats.API, b.Formats.Log, b.Formats.Rules)
	return err
}

func thisBuild() (build, error) {
	b := build{Version: "(devel)", Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = cmp.Or(info.Main.Version, b.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				b.Commit = setting.Value
			}
		}
	}
	var rulesFile struct{ Version int }
	err := toml.Unmarshal([]byte(rules.Default().Text()), &rulesFile)
	b.Formats = formats{API: sidecar.Version, Log: record.Version, Rules: rulesFile.Version}
	return b, err
}
