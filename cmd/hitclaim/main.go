// Hitclaim runs, tests and audits rooms in which shooters claim their hits and receivers verify them.
//
// The exit status is 0 when a command is done, 1 when it failed, and 2 for bad usage or input. With --json, standard
// output is one JSON object and nothing else, also after an error.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/urfave/cli/v2"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func commands() []*cli.Command {
	return []*cli.Command{
		matchCommand(),
		playCommand(),
		soakCommand(),
		soakInsideCommand(),
		keeperCommand(),
		labCommand(),
		daemonCommand(),
		relayCommand(),
		roomCommand(),
		rulesCommand(),
		tuneCommand(),
		explainCommand(),
		auditCommand(),
		viewCommand(),
		contractCommand(),
		mapCommand(),
		completionCommand(),
		versionCommand(),
	}
}

func rootCommand() *cli.Command {
	root := &cli.Command{Name: "hitclaim", Flags: []cli.Flag{versionFlag()}, Subcommands: commands()}
	prepare(root)
	addExamples(root, root.Name)
	return root
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) > 0 && args[0] == completeRequest {
		answerCompletion(stdout, rootCommand(), args[1:])
		return 0
	}
	return dispatch(ctx, rootCommand(), args, stdout, stderr)
}

// dispatch parses a line, runs the command that it names, and reports that command's error.
func dispatch(ctx context.Context, root *cli.Command, args []string, stdout, stderr io.Writer) int {
	out := &watchedWriter{Writer: stdout}
	app := &cli.App{
		Name:                      root.Name,
		HelpName:                  root.Name,
		Usage:                     "shooter-side hit claims, verified by their receivers",
		CustomAppHelpTemplate:     root.CustomHelpTemplate,
		Flags:                     root.Flags,
		Commands:                  root.Subcommands,
		Action:                    root.Action,
		OnUsageError:              root.OnUsageError,
		DisableSliceFlagSeparator: true, // loadout=rifle,revolver is one setting
		ExitErrHandler:            func(*cli.Context, error) {},
		HideHelpCommand:           true,
		Writer:                    out,
		ErrWriter:                 stderr,
	}
	if len(args) > 0 && args[0] == "help" { // the library's own help command cuts a group's page short
		args = slices.Concat(args[1:], []string{"--help"})
	}
	args = flagsFirst(root, versionAsCommand(args))
	var unknownTopic error
	app.CommandNotFound = func(_ *cli.Context, name string) { // only help looks commands up this way
		unknownTopic = usageError("unknown command %q; see hitclaim --help", name)
	}
	err := app.RunContext(ctx, append([]string{root.Name}, args...))
	err = cmp.Or(err, unknownTopic)
	if err == nil {
		return 0
	}
	_, _ = fmt.Fprintln(stderr, err) // a failure to report has nowhere to be reported
	if asksForJSON(args) && !out.used {
		_ = printJSON(out, failure{Error: err.Error()})
	}
	if errors.As(err, new(badUsage)) {
		return exitUsage
	}
	return exitFailed
}

// prepare gives a command and all below it the same answers to bad usage.
func prepare(cmd *cli.Command) {
	cmd.OnUsageError = func(c *cli.Context, err error, _ bool) error {
		return usageError("%s; see %s --help", terminal.Escape(err.Error()), c.Command.HelpName)
	}
	cmd.HideHelpCommand = true // or a file could not be called "help"
	if cmd.Action == nil {
		cmd.Action = func(c *cli.Context) error {
			if err := noArguments(c); err != nil {
				return err
			}
			if c.Command.Name == c.App.Name {
				return cli.ShowAppHelp(c)
			}
			return cli.ShowSubcommandHelp(c)
		}
	}
	for _, sub := range cmd.Subcommands {
		prepare(sub)
	}
}

type badUsage struct{ error }

func (e badUsage) Unwrap() error { return e.error }

// usageError formats an error, as fmt.Errorf does, that ends the program with the status for bad usage or input.
func usageError(format string, args ...any) error { return badUsage{fmt.Errorf(format, args...)} }

// noArguments is for commands that take only flags.
func noArguments(c *cli.Context) error {
	switch {
	case !c.Args().Present():
		return nil
	case len(c.Command.Subcommands) > 0:
		return usageError("unknown command %q; see %s --help", c.Args().First(), c.Command.HelpName)
	default:
		return usageError("unexpected argument %q; see %s --help", c.Args().First(), c.Command.HelpName)
	}
}

// A failure is what --json prints when a command has failed before it printed anything.
type failure struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`
}

// printJSON prints a command's one object.
func printJSON[T any](w io.Writer, object T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

type watchedWriter struct {
	io.Writer
	used bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.used = true
	return w.Writer.Write(p)
}
