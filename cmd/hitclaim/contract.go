package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/contract"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func contractCommand() *cli.Command {
	return &cli.Command{
		Name:      "contract",
		Usage:     "check that attacks hit when they should, in scenarios or in a game's samples",
		ArgsUsage: "FILE...",
		Description: "A FILE is a scenario or a list of contracts in TOML, or samples (.jsonl or .json).\n" +
			"Samples are held to --expect, and to each TOML file that has no attacks or samples of its own.",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{
				Name:  "expect",
				Usage: "hold the samples to a `CONTRACT`, such as \"attack 42 hits target 7\"; may be repeated",
			},
			&cli.StringFlag{Name: "svg", Usage: "draw the failing sweeps in `FILE.svg`", TakesFile: true},
			jsonFlag(),
		},
		Action: checkContracts,
	}
}

// A contractReport counts a contract once for each file of samples that it was checked against.
type contractReport struct {
	OK        bool              `json:"ok"`
	Contracts int               `json:"contracts"`
	Failures  contract.Failures `json:"failures"`
}

func checkContracts(c *cli.Context) error {
	if !c.Args().Present() {
		return usageError("give a file to check, as in: hitclaim contract sword.toml")
	}
	// A forgotten name would otherwise take the first scenario for the picture, and overwrite it.
	if c.IsSet("svg") && !strings.EqualFold(filepath.Ext(c.String("svg")), ".svg") {
		return usageError("--svg takes the name of the picture, as in --svg failed.svg, not %q", c.String("svg"))
	}
	report := contractReport{Failures: contract.Failures{}}
	if err := report.check(expandPatterns(c.Args().Slice()), c.StringSlice("expect")); err != nil {
		return badUsage{err}
	}
	report.OK = len(report.Failures) == 0
	if c.IsSet("svg") {
		var svg bytes.Buffer
		_ = report.Failures.WriteSVG(&svg) // a Buffer cannot fail
		if err := os.WriteFile(c.String("svg"), svg.Bytes(), 0o666); err != nil {
			return usageError("--svg: %s", terminal.Escape(err.Error()))
		}
	}
	if err := report.print(c); err != nil || report.OK {
		return err
	}
	return fmt.Errorf("%s in %s", countOf(len(report.Failures), "failure"), countOf(report.Contracts, "contract"))
}

func (r *contractReport) check(files, sentences []string) error {
	var (
		bare           []*contract.Scenario
		samples, named []string
	)
	for _, file := range files {
		if slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(file))) {
			samples = append(samples, file)
		}
	}
	for _, file := range files {
		if slices.Contains(samples, file) {
			continue
		}
		s, err := contract.Load(file)
		if err != nil {
			return err
		}
		if s.Bare() && samples != nil {
			bare = append(bare, s)
			continue
		}
		failures, err := s.Run()
		if err != nil {
			return err
		}
		r.add(len(s.Contracts()), failures, s.SamplesFile())
		named = append(named, s.SamplesFile())
	}
	if sentences != nil && samples == nil {
		return errors.New("--expect has nothing to check; give a .jsonl file of samples")
	}
	for _, file := range samples {
		if bare != nil || sentences != nil {
			if err := r.checkSamples(file, bare, sentences); err != nil {
				return err
			}
		} else if !slices.Contains(named, filepath.Clean(file)) {
			return fmt.Errorf(`%s: no contract is about these samples; add --expect "attack 42 hits target 7", `+
				"or a TOML file of contracts", terminal.Escape(file))
		}
	}
	return nil
}

func (r *contractReport) checkSamples(file string, bare []*contract.Scenario, sentences []string) error {
	expected := make([]contract.Contract, len(sentences))
	for i, sentence := range sentences {
		if err := expected[i].UnmarshalText([]byte(sentence)); err != nil {
			return fmt.Errorf("--expect: %w", err)
		}
		if err := expected[i].FitsSamples(); err != nil {
			return fmt.Errorf("--expect %q: %w", expected[i], err)
		}
	}
	samples, err := contract.LoadSamples(file)
	if err != nil {
		return err
	}
	for _, s := range bare {
		r.add(len(s.Contracts()), s.Check(samples), file)
	}
	r.add(len(expected), contract.Check(samples, expected...), file)
	return nil
}

func (r *contractReport) add(contracts int, failures contract.Failures, samples string) {
	r.Contracts += contracts
	for _, f := range failures {
		f.Samples = samples
		r.Failures = append(r.Failures, f)
	}
}

func (r *contractReport) print(c *cli.Context) (err error) {
	switch {
	case c.Bool("json"):
		err = printJSON(c.App.Writer, r)
	case r.OK:
		_, err = fmt.Fprintf(c.App.Writer, "%s held\n", countOf(r.Contracts, "contract"))
	default:
		var text strings.Builder
		for line := range strings.SplitSeq(r.Failures.Err().Error(), "\n") {
			text.WriteString(terminal.Escape(line) + "\n")
		}
		_, err = fmt.Fprint(c.App.Writer, text.String())
	}
	return err
}

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
