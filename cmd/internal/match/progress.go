package match

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// sparseInterval is the least time between updates where each takes a line.
const sparseInterval = 10 * time.Second

// progress redraws one line on a terminal, and writes a few lines anywhere else. It uses only a carriage return, which
// every terminal knows. Its errors are dropped: a match goes on without an audience.
type progress struct {
	out      io.Writer
	terminal bool

	mu      sync.Mutex
	shown   string // the line being redrawn
	wroteAt time.Time
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		info, err := file.Stat()
		p.terminal = err == nil && info.Mode()&os.ModeCharDevice != 0
	}
	return p
}

// phase shows news that must not be missed.
func (p *progress) phase(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.show(text)
}

// note shows news on a line that stays. It does not put off the next update.
func (p *progress) note(text string) {
	p.clear()
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = fmt.Fprintln(p.out, text)
}

func (p *progress) show(text string) {
	switch {
	case !p.terminal:
		_, _ = fmt.Fprintln(p.out, text)
	case text != p.shown:
		_, _ = fmt.Fprintf(p.out, "\r%-*s", len(p.shown), text)
		p.shown = text
	}
	p.wroteAt = time.Now()
}

// update shows news that the next will make stale.
func (p *progress) update(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal || time.Since(p.wroteAt) >= sparseInterval {
		p.show(text)
	}
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown != "" {
		// Two more for the ^C that a terminal echoes.
		_, _ = fmt.Fprintf(p.out, "\r%s\r", strings.Repeat(" ", len(p.shown)+2))
		p.shown = ""
	}
}
