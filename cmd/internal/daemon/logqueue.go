package daemon

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	maxQueuedLines = 1024
	flushTimeout   = 250 * time.Millisecond
)

// LogQueue is a writer that never waits, so that a log which nobody reads cannot stop the daemon. Each Write is one
// line; those that do not fit are dropped and counted.
type LogQueue struct {
	lines      chan string
	dropped    atomic.Uint64
	stop, done chan struct{}
}

// NewLogQueue starts a queue in front of out.
func NewLogQueue(out io.Writer) *LogQueue {
	q := &LogQueue{lines: make(chan string, maxQueuedLines), stop: make(chan struct{}), done: make(chan struct{})}
	go q.drain(out)
	return q
}

func (q *LogQueue) Write(line []byte) (int, error) {
	select {
	case q.lines <- string(line):
	default:
		q.dropped.Add(1)
	}
	return len(line), nil
}

// Close gives what is queued a moment to be written.
func (q *LogQueue) Close() {
	close(q.stop)
	select {
	case <-q.done:
	case <-time.After(flushTimeout):
	}
}

func (q *LogQueue) drain(out io.Writer) {
	defer close(q.done)
	for stopping := false; !stopping || len(q.lines) > 0; {
		select {
		case line := <-q.lines:
			_, _ = io.WriteString(out, line) // a failure to log has nowhere to be logged
		case <-q.stop:
			stopping = true
		}
		if len(q.lines) == 0 && q.dropped.Load() > 0 {
			_, _ = fmt.Fprintf(out, "level=WARN msg=\"the log was not read in time\" dropped=%d\n", q.dropped.Swap(0))
		}
	}
}
