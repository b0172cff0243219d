package node

import (
	"errors"
	"fmt"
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

	mu       sync.Mutex
	used     int64
	finished []*logFile // oldest first
}

type logFile struct {
	store *logStore
	path  string
	size  int64
	file  *os.File
}

func openLogStore(dir string, key claim.Key, limit int64) (*logStore, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the log directory: %w", err)
	}
	entries, err := os.ReadDir(dir) // sorted by name, and so by time
	if err != nil {
		return nil, fmt.Errorf("cannot read the log directory: %w", err)
	}
	s := &logStore{dir: dir, key: key, suffix: "-" + key.String()[:12] + ".jsonl", limit: limit}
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
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot start the room's log: %w", err)
	}
	return &logFile{store: s, path: path, file: file}, nil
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

func (f *logFile) Write(data []byte) (int, error) {
	if err := f.store.reserve(int64(len(data))); err != nil {
		return 0, err
	}
	n, err := f.file.Write(data)
	f.size += int64(n)
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	f.store.used -= int64(len(data) - n)
	return n, err
}

// close finishes the file, and adds any error in doing so to the one given.
func (f *logFile) close(earlier error) error {
	err := errors.Join(earlier, f.file.Close())
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	f.store.finished = append(f.store.finished, f)
	return err
}
