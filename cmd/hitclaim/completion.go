package main

import (
	"embed"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// completionScripts holds one for each shell. They know no command or flag, but ask the binary, so none goes stale.
//
//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish", "powershell"}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that makes a shell complete commands, flags and values",
		ArgsUsage: strings.Join(shells, "|"),
		Description: "Add one line to the shell's start-up file:\n" +
			"~/.bashrc\teval \"$(hitclaim completion bash)\"\n" +
			"~/.zshrc, after compinit\tsource <(hitclaim completion zsh)\n" +
			"~/.config/fish/config.fish\thitclaim completion fish | source\n" +
			"$PROFILE\thitclaim completion powershell | Out-String | Invoke-Expression",
		Action: printCompletion,
	}
}

func printCompletion(c *cli.Context) error {
	if c.NArg() != 1 || !slices.Contains(shells, c.Args().First()) {
		return usageError("give one shell: %s", strings.Join(shells, ", "))
	}
	script, err := completionScripts.ReadFile("completion/" + c.Args().First())
	if err != nil {
		return err
	}
	// A checkout on Windows may have changed the line ends, which bash would not survive.
	_, err = strings.NewReplacer("\r\n", "\n").WriteString(c.App.Writer, string(script))
	return err
}
