package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/cmd/internal/web"
)

// pageFlags returns the flags that servePage reads.
func pageFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "listen", Value: "127.0.0.1:0", Usage: "serve the page at this loopback `ADDRESS`"},
		&cli.BoolFlag{Name: "no-open", Usage: "print the address, and open no browser", DisableDefaultText: true},
	}
}

// servePage starts a server, which the caller must close, and prints its address on a line of its own. At a terminal
// it also opens the page.
func servePage(c *cli.Context, page string, api http.Handler) (*web.Server, error) {
	server, err := web.Listen(c.String("listen"), page, api)
	if err != nil {
		return nil, usageError("--listen: %w", err)
	}
	if _, err := fmt.Fprintln(c.App.Writer, server.URL()); err != nil {
		_ = server.Close() // the first error is the one to report
		return nil, err
	}
	_, _ = fmt.Fprintln(c.App.ErrWriter, "Open that address in a browser. Ctrl-C stops the server.")
	if !c.Bool("no-open") && isDevice(c.App.Writer) && isDevice(os.Stdin) {
		openBrowser(server.URL())
	}
	return server, nil
}

// openBrowser may fail without a word, since the address has been printed.
func openBrowser(url string) {
	args := []string{"xdg-open", url}
	switch runtime.GOOS {
	case "darwin":
		args[0] = "open"
	case "windows":
		args = []string{"rundll32", "url.dll,FileProtocolHandler", url}
	}
	go func() { _ = exec.Command(args[0], args[1:]...).Run() }()
}
