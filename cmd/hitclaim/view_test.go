package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestViewRefusesBadUsage(t *testing.T) {
	for line, want := range map[string]string{
		"view a b":                "give one directory",
		"view absent":             "cannot read the logs",
		"view --map arena":        "the lab has no level",
		"view . --map absent.obj": "absent.obj",
		"view --listen :0":        "not a loopback address",
	} {
		if status, stdout, stderr := runLine(t, line); status != exitUsage || stdout != "" ||
			!strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", line, status, stdout, stderr, want)
		}
	}
}

func TestViewServesUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, []string{"view"}, stdout, io.Discard)
		_ = stdout.Close()
	}()
	address, _ := bufio.NewReader(printed).ReadString('\n')
	response, err := http.Get(strings.Replace(strings.TrimSpace(address), "/?", "/api/choices?", 1))
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	stop()
	if got := <-status; got != 0 || response.StatusCode != http.StatusOK {
		t.Errorf("exit status %d, HTTP status %d", got, response.StatusCode)
	}
}
