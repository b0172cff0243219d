package simulate

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/hitclaim/hitclaim/verify/record"
)

// logFile is written in step with the match. A record.Writer would drop records, since virtual time outruns any disk.
type logFile struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
}

// WriteLogs plays the match, and writes each member's log to NAME.jsonl in dir, which it makes if need be.
func (m Match) WriteLogs(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	var (
		files  []logFile
		failed error
	)
	err := m.Play(func(member int, r *record.Record) {
		if failed == nil && r.Type == record.TypeHeader {
			var file *os.File
			if file, failed = os.Create(filepath.Join(dir, r.Header.Name+".jsonl")); failed == nil {
				buffer := bufio.NewWriterSize(file, 1<<16)
				files = append(files, logFile{file, buffer, json.NewEncoder(buffer)})
			}
		}
		if failed == nil {
			failed = files[member].encoder.Encode(r)
		}
	})
	for _, f := range files {
		err = errors.Join(err, f.buffer.Flush(), f.file.Close())
	}
	return errors.Join(err, failed)
}
