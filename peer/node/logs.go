package node

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

// logStore keeps one key's logs within a limit. It knows them by their names, and touches no other file.
type logStore struct {
	dir    string
	key    claim.Key
	suffix string
	limit  int64
	logger *slog.Logger

	mu       sync.Mutex
	used     int64
	finished []*logFile // oldest first
}

type logFile struct {
	store *logStore
	path  string
	size  int64
	file  *os.File // nil until there is room to make it
	full  bool     // the last write failed
}

func openLogStore(dir string, key claim.Key, limit int64, logger *slog.Logger) (*logStore, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the log directory: %w", err)
	}
	entries, err := os.ReadDir(dir) // sorted by name, and so by time
	if err != nil {
		return nil, fmt.Errorf("cannot read the log directory: %w", err)
	}
	s := &logStore{dir: dir, key: key, suffix: "-" + key.String()[:12] + ".jsonl", limit: limit, logger: logger}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.HasSuffix(entry.Name(), s.suffix) {
			s.finished = append(s.finished, &logFile{path: filepath.Join(dir, entry.Name()), size: info.Size()})
			s.used += info.Size()
		}
	}
	return s, nil
}

func (s *logStore) create(room claim.RoomID) (*logFile, error) {
	path := filepath.Join(s.dir, time.Now().UTC().Format("20060102T150405.000000")+"-"+room.String()+s.suffix)
	f := &logFile{store: s, path: path}
	// A mistake in the directory is the caller's to mend. Anything else, such as a full disk, must not keep it from play.
	if err := f.open(); errors.Is(err, os.ErrPermission) || errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("cannot start the room's log: %w", err)
	}
	return f, nil
}

func (f *logFile) open() error {
	if f.file != nil {
		return nil
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		f.file = file
	}
	return err
}

// reserve makes room for more bytes.
func (s *logStore) reserve(size int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.used+size > s.limit {
		if len(s.finished) == 0 {
			return fmt.Errorf("the logs have reached their limit of %d bytes", s.limit)
		}
		oldest := s.finished[0]
		if err := os.Remove(oldest.path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		s.finished, s.used = s.finished[1:], s.used-oldest.size
	}
	s.used += size
	return nil
}

// Write reports when writing begins to fail, and when it works again.
func (f *logFile) Write(data []byte) (int, error) {
	n, err := f.write(data)
	switch {
	case err != nil && !f.full:
		f.store.logger.Warn("cannot write the room's log; play goes on without it", "file", f.path, "error", err)
	case err == nil && f.full:
		f.store.logger.Warn("the room's log is being written again, after a gap", "file", f.path)
	}
	f.full = err != nil
	return n, err
}

func (f *logFile) write(data []byte) (int, error) {
	if err := f.open(); err != nil {
		return 0, err
	}
	if err := f.store.reserve(int64(len(data))); err != nil {
		return 0, err
	}
	n, err := f.file.WriteAt(data, f.size)
	// Half a header would make the whole log unreadable, so what a full disk cut short is taken back.
	if err != nil && f.file.Truncate(f.size) == nil {
		n = 0
	}
	f.size += int64(n)
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	f.store.used -= int64(len(data) - n)
	return n, err
}

// close finishes the file, and adds any error in doing so to the one given.
func (f *logFile) close(earlier error) error {
	if f.file == nil {
		return earlier
	}
	err := errors.Join(earlier, f.file.Close())
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	f.store.finished = append(f.store.finished, f)
	return err
}
