package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

const (
	defaultAuditPage = "audit.html"
	standardOutput   = "-"
)

// auditPage is the value of --html, whose file may be left out.
type auditPage struct {
	wanted bool
	file   string
}

func (p *auditPage) String() string   { return p.file }
func (p *auditPage) IsBoolFlag() bool { return true }

func (p *auditPage) Set(text string) error {
	if p.wanted = text != "false"; p.wanted && text != "true" {
		p.file = text
	}
	return nil
}

// optionalValue is a flag that leaves the next argument alone.
type optionalValue struct{ *cli.GenericFlag }

func (optionalValue) TakesValue() bool { return false }
func (f optionalValue) String() string { return "--" + f.Name + " [FILE]\t" + f.Usage }

func (p *auditPage) flag() cli.Flag {
	return optionalValue{&cli.GenericFlag{
		Name: "html", Value: p,
		Usage: "write a page with plots; with no FILE, to standard output if that is redirected, or else to " +
			defaultAuditPage,
	}}
}

// takeFile picks the page's file out of two arguments, which may come in either order, and returns the rest.
func (p *auditPage) takeFile(args []string) []string {
	if !p.wanted || p.file != "" || len(args) != 2 {
		return args
	}
	logs, file := args[0], args[1]
	if holdsLogs(file) && !holdsLogs(logs) {
		logs, file = file, logs
	}
	p.file = file
	return []string{logs}
}

func holdsLogs(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || strings.EqualFold(filepath.Ext(path), ".jsonl")
}

// settle decides where the page goes.
func (p *auditPage) settle(c *cli.Context) error {
	switch {
	case !p.wanted:
		p.file = ""
	case p.file == "" && (c.Bool("json") || isDevice(c.App.Writer)):
		p.file = defaultAuditPage
	case p.file == "":
		p.file = standardOutput
	case p.file == standardOutput && c.Bool("json"):
		return usageError("--json and --html cannot both have standard output; give --html a file")
	case holdsLogs(p.file):
		return usageError("--html: %q is a directory or a log; name a file such as %s", p.file, defaultAuditPage)
	}
	return nil
}

// isDevice reports whether output goes to a terminal, or another device, and not to a file or a pipe.
func isDevice(w io.Writer) bool {
	if watched, ok := w.(*watchedWriter); ok {
		w = watched.Writer
	}
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p *auditPage) write(report *audit.Report) error {
	var page bytes.Buffer
	if err := report.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(p.file, page.Bytes(), 0o644); err != nil {
		return usageError("--html: %s", terminal.Escape(err.Error()))
	}
	return nil
}
