package record

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
)

const (
	// maxQueued is how many records can wait for the disk: over ten seconds of a full room in combat.
	maxQueued = 8192
	// flushInterval is the most that a crash can cost the log.
	flushInterval = 100 * time.Millisecond
)

// Writer writes a log from a goroutine of its own, so a slow or full disk never holds up its caller. Records that it
// cannot queue or write are counted, and a gap stands in for them once it can write again. It is safe for
// concurrent use.
type Writer struct {
	out  io.Writer
	stop chan struct{}
	done chan struct{}

	mu      sync.Mutex
	queue   []Record
	dropped uint64 // since the queue was last taken
	missed  uint64
	err     error

	// Of the goroutine alone.
	header *Record // until it has been written
	latest clock.Micros
	batch  []Record
	buffer bytes.Buffer
	gap    uint64 // missed, and not yet noted in the log
	torn   bool   // a write stopped in mid-line
}

// NewWriter starts a log with its header. now is the time on the member's clock.
func NewWriter(out io.Writer, now clock.Micros, header Header) *Writer {
	header.Version = Version
	w := &Writer{out: out, stop: make(chan struct{}), done: make(chan struct{})}
	w.header, w.latest = &Record{Type: TypeHeader, At: now, Header: &header}, now
	go w.run()
	return w
}

// Write queues copies of the records. It never waits.
func (w *Writer) Write(records []Record) {
	w.mu.Lock()
	defer w.mu.Unlock()
	fit := min(len(records), maxQueued-len(w.queue))
	w.queue = append(w.queue, records[:fit]...)
	w.dropped += uint64(len(records) - fit)
	w.missed += uint64(len(records) - fit)
}

// Missed returns how many records have been lost, and the first error in writing, if there was one.
func (w *Writer) Missed() (uint64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.missed, w.err
}

// Close writes what is queued, and returns the first error in writing. It does not close the output.
func (w *Writer) Close() error {
	close(w.stop)
	<-w.done
	_, err := w.Missed()
	return err
}

func (w *Writer) run() {
	defer close(w.done)
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			w.flush()
		case <-w.stop:
			w.flush()
			return
		}
	}
}

func (w *Writer) flush() {
	w.mu.Lock()
	w.batch, w.queue = w.queue, w.batch[:0]
	dropped := w.dropped
	w.dropped = 0
	w.mu.Unlock()
	if len(w.batch) == 0 && w.gap == 0 && w.header == nil {
		return
	}
	err := w.write(dropped)
	if err == nil {
		w.header, w.gap = nil, 0
		return
	}
	w.gap += dropped + uint64(len(w.batch))
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.missed += uint64(len(w.batch)); w.err == nil {
		w.err = err
	}
}

// write writes the batch, between the gap before it and the records that were dropped after it.
func (w *Writer) write(dropped uint64) error {
	w.buffer.Reset()
	if w.torn {
		w.buffer.WriteByte('\n')
	}
	var err error
	encoder := json.NewEncoder(&w.buffer)
	encode := func(r *Record) {
		if err == nil && (r.Type != TypeGap || r.Missed > 0) {
			err = encoder.Encode(r)
		}
	}
	if w.header != nil {
		encode(w.header)
	}
	encode(&Record{Type: TypeGap, At: w.latest, Missed: w.gap})
	for i := range w.batch {
		encode(&w.batch[i])
		w.latest = w.batch[i].At
	}
	encode(&Record{Type: TypeGap, At: w.latest, Missed: dropped})
	if err != nil {
		return err
	}
	n, err := w.out.Write(w.buffer.Bytes())
	if n > 0 {
		w.torn = w.buffer.Bytes()[n-1] != '\n'
	}
	return err
}
