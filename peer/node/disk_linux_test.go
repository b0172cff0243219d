package node

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// onTinyDisk runs the calling test again in namespaces of its own, where it returns a directory on a small tmpfs.
// Outside them it returns nothing.
func onTinyDisk(t *testing.T) string {
	const variable = "HITCLAIM_TEST_DISK"
	if dir := os.Getenv(variable); dir != "" {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m,nr_inodes=8"); err != nil {
			t.Skipf("cannot mount a tmpfs: %v", err)
		}
		return dir
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+t.TempDir())
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := child.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		t.Fatalf("%s", out)
	} else if err != nil || bytes.Contains(out, []byte("--- SKIP")) {
		t.Skipf("no namespaces here: %v %s", err, out)
	}
	return ""
}

// fill takes every byte and every file that a disk has left, and returns how to give them back.
func fill(t *testing.T, dir string) (free func()) {
	ballast := filepath.Join(dir, "ballast")
	must(t, os.Mkdir(ballast, 0o700))
	for name := "x"; len(name) < 10; name += "x" {
		if err := os.WriteFile(filepath.Join(ballast, name), make([]byte, 2<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk is not full: %v", err)
		}
	}
	return func() { must(t, os.RemoveAll(ballast)) }
}

type warnings struct {
	mu   sync.Mutex
	text strings.Builder
}

func (d *warnings) Write(line []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.Write(line)
}

func (d *warnings) says(words string, times int) func() bool {
	return func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		return strings.Count(d.text.String(), words) == times
	}
}

func TestFullDiskIsReportedAtOnceAndPlayGoesOn(t *testing.T) {
	dir := onTinyDisk(t)
	if dir == "" {
		return
	}
	var said warnings
	free := fill(t, dir) // the first time, even the log's file cannot be made
	f := newFight(t, Config{}, Config{LogDir: dir, Logger: slog.New(slog.NewTextHandler(&said, nil))})
	for times := 1; times <= 2; times++ {
		f.play("the warning", true, said.says("no space left on device", times))
		f.land(3)
		free()
		f.play("the recovery", true, said.says("being written again", times))
		free = fill(t, dir)
	}
	if missed, err := f.rooms[1].LogMissed(); missed == 0 || !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("missed %d records: %v", missed, err)
	}
	text, err := os.ReadFile(f.rooms[1].file.path)
	must(t, err)
	if !bytes.HasPrefix(text, []byte(`{"type":"header"`)) || bytes.Count(text, []byte(`{"type":"gap"`)) != 2 ||
		bytes.Count(text, []byte("}\n")) != bytes.Count(text, []byte("\n")) {
		t.Errorf("the log should have a header, two gaps and no torn line:\n%.2000s", text)
	}
}
