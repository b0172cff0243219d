package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/lab"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func labCommand() *cli.Command {
	return &cli.Command{
		Name:  "lab",
		Usage: "measure, in virtual time, how often a shot does not do what its shooter saw",
		Description: "It prints a row for each combination of the lists. A LIST has commas between its values.\n" +
			"A bare time is in milliseconds, and 0-350:10 is every tenth from 0 to 350.",
		Flags: append(labPlanFlags(),
			&cli.StringFlag{Name: "csv", Usage: "write the rows to `FILE` as well", TakesFile: true},
			&cli.StringFlag{Name: "svg", Usage: "draw heat maps in `FILE`", TakesFile: true},
			jsonFlag(),
		),
		Action: runLab,
	}
}

// labFiles are the flags that name a file, and what goes in each.
var labFiles = []struct {
	flag    string
	content func(*lab.Result) string
}{{"csv", (*lab.Result).CSV}, {"svg", (*lab.Result).SVG}}

func runLab(c *cli.Context) error {
	if err := noArguments(c); err != nil {
		return err
	}
	plan, err := loadLabPlan(c)
	if err == nil {
		err = checkLabFiles(c)
	}
	if err != nil {
		return usageError("%s", terminal.Escape(err.Error()))
	}

	ctx, stop := untilStopped(c.Context)
	defer stop()
	progress := newLabProgress(c.App.ErrWriter)
	result, err := lab.Sweep(ctx, plan, progress.show)
	progress.clear()
	if result == nil {
		return err
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("interrupted; rows finished: %d", len(result.Rows))
	}
	return errors.Join(err, reportLab(c, result))
}

// checkLabFiles finds a file that cannot be written before the sweep, rather than after it. It changes none.
func checkLabFiles(c *cli.Context) error {
	if c.String("csv") != "" && c.String("csv") == c.String("svg") {
		return errors.New("--csv and --svg name the same file")
	}
	for _, f := range labFiles {
		if !c.IsSet(f.flag) {
			continue
		}
		path := c.String(f.flag)
		_, absent := os.Lstat(path)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
		if err == nil {
			err = file.Close()
		}
		if err == nil && absent != nil {
			err = os.Remove(path)
		}
		if err != nil {
			return fmt.Errorf("--%s: %w", f.flag, err)
		}
	}
	return nil
}

// reportLab tries every output, so that one full disk does not lose a long sweep.
func reportLab(c *cli.Context, result *lab.Result) (err error) {
	for _, f := range labFiles {
		if c.IsSet(f.flag) && len(result.Rows) > 0 {
			err = errors.Join(err, os.WriteFile(c.String(f.flag), []byte(f.content(result)), 0o666))
		}
	}
	if c.Bool("json") {
		return errors.Join(err, printJSON(c.App.Writer, result))
	}
	_, printErr := fmt.Fprint(c.App.Writer, result.Text())
	return errors.Join(err, printErr)
}
