package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestPlayRefusesBadUsage(t *testing.T) {
	for line, want := range map[string]string{
		"play now":              `unexpected argument "now"`,
		"play --bots 0":         "--bots cannot be 0; give 1 to 30",
		"play --bots 31":        "--bots cannot be 31",
		"play --ping 2s":        "--ping cannot be 2000ms; give 0 to 1000ms",
		"play --loss 100%":      "--loss cannot be 100%; give 0 to 50%",
		"play --enemies 256":    "give 0 to 255",
		"play --mode x":         `mode cannot be "x"`,
		"play --map absent.obj": "absent.obj",
	} {
		status, stdout, stderr := runLine(t, line)
		if status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", line, status, stdout, stderr, want)
		}
	}
}

func TestPlayServesUntilStoppedAndKeepsItsLogs(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	dir, status := t.TempDir(), make(chan int, 1)
	printed, stdout := io.Pipe()
	var stderr strings.Builder
	go func() {
		status <- run(ctx, []string{"play", "--bots=1", "--mode=server", "--map=none", "--out", dir}, stdout, &stderr)
		_ = stdout.Close()
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatalf("no address: %s", &stderr)
	}
	response, err := http.Get(strings.TrimSpace(address))
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	stop()
	if got := <-status; got != 0 || response.StatusCode != http.StatusOK {
		t.Fatalf("status %d, the page %s: %s", got, response.Status, &stderr)
	}
	if got, out, errs := runLine(t, "audit "+dir); got != 0 || !strings.Contains(out, "bot1") {
		t.Errorf("audit: status %d: %s%s", got, out, errs)
	}
}
