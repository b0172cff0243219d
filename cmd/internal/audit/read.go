package audit

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/verify/record"
)

// maxLogs is how many logs one audit takes.
const maxLogs = 256

// Options is what the user knows besides the logs.
type Options struct {
	// Referee is the key of a member whose log is trusted, even if no other log bears it out.
	Referee claim.Key
}

// Dir audits the logs in a directory, or the one log that path names.
func Dir(path string) (*Report, error) { return Options{}.Dir(path) }

// Dir audits the logs in a directory, or the one log that path names. A log that cannot be read is only a warning, or
// a cheat could stop the audit with its own.
func (o Options) Dir(path string) (*Report, error) {
	paths, err := logs.Find(path)
	if err != nil {
		return nil, err
	}
	if len(paths) > maxLogs {
		return nil, fmt.Errorf("%q holds %d logs, and an audit takes at most %d", path, len(paths), maxLogs)
	}
	h := hearing{Options: o}
	for _, path := range paths {
		if err := h.read(path); err != nil {
			h.warn("%q was passed over: %v", filepath.Base(path), err)
		}
	}
	if len(h.logs) == 0 {
		return nil, fmt.Errorf("%q holds no logs; %s", path, h.warnings[0])
	}
	return h.report()
}

func (h *hearing) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	reader, err := record.NewReader(&withoutPoses{in: bufio.NewReaderSize(file, 64<<10)})
	if err != nil {
		return err
	}
	w := newWitness(filepath.Base(path), reader.Header())
	var r record.Record
	for err = reader.Next(&r); err == nil; err = reader.Next(&r) {
		w.add(&r)
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	for _, warning := range reader.Warnings() {
		h.warn("%s: %s", w, warning)
	}
	h.take(w)
	return nil
}

// withoutPoses blanks a log's pose lines. They are most of it, and being the writer's word about itself they are no
// evidence. Lines keep their numbers, and one that is cut short passes, so that the reader warns of it.
type withoutPoses struct {
	in      *bufio.Reader
	rest    []byte
	midLine bool
	err     error
}

func (f *withoutPoses) Read(p []byte) (int, error) {
	for len(f.rest) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		f.rest, f.err = f.in.ReadSlice('\n')
		if !f.midLine && bytes.HasPrefix(f.rest, []byte(`{"type":"pose",`)) && bytes.HasSuffix(f.rest, []byte("}}\n")) {
			f.rest = f.rest[len(f.rest)-1:]
		}
		if f.midLine = errors.Is(f.err, bufio.ErrBufferFull); f.midLine {
			f.err = nil
		}
	}
	n := copy(p, f.rest)
	f.rest = f.rest[n:]
	return n, nil
}
