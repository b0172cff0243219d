package daemon

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

func TestAnUnreadLogDropsAndCounts(t *testing.T) {
	r, w := io.Pipe()
	q := NewLogQueue(w)
	_, _ = io.WriteString(q, "first\n")
	_, _ = r.Read(make([]byte, 1)) // the queue is now empty, and its writer stuck
	for range maxQueuedLines + 7 {
		_, _ = io.WriteString(q, "line\n")
	}
	q.Close()
	lines := bufio.NewScanner(r)
	for range 1 + maxQueuedLines + 1 {
		lines.Scan()
	}
	if !strings.HasSuffix(lines.Text(), " dropped=7") {
		t.Errorf("the last line is %q", lines.Text())
	}
}
