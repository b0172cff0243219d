package main

import (
	"fmt"
	"io"
	"os"
	"time"
)

// labProgress redraws one line on a terminal, and writes a line now and then anywhere else. Its errors are dropped: a
// sweep goes on without an audience.
type labProgress struct {
	out      io.Writer
	redraws  bool
	interval time.Duration // the least between two updates

	started, shownAt time.Time
	width            int // of the line being redrawn
}

func newLabProgress(out io.Writer) *labProgress {
	p := &labProgress{out: out, interval: 5 * time.Second, started: time.Now()}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			p.redraws, p.interval = true, 100*time.Millisecond
		}
	}
	return p
}

func (p *labProgress) show(done, total int64) {
	now := time.Now()
	if now.Sub(p.shownAt) < p.interval {
		return
	}
	p.shownAt = now
	line := fmt.Sprintf("%d of %d shots (%d%%)", done, total, 100*done/total)
	if spent := now.Sub(p.started); spent > time.Second { // any sooner, and it would be a guess
		left := time.Duration(float64(spent) * float64(total-done) / float64(done))
		line += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	if !p.redraws {
		_, _ = fmt.Fprintln(p.out, line)
		return
	}
	p.width = max(p.width, len(line))
	_, _ = fmt.Fprintf(p.out, "\r%-*s", p.width, line)
}

func (p *labProgress) clear() {
	if p.width > 0 {
		_, _ = fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
	}
}
