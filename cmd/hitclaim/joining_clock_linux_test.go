package main

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/verify/record"
)

// withClockOff returns a copy of the test binary whose wall clock is off. No namespace has a wall clock of its own, and Go
// does not ask libc for the time, so the copy has another epoch in the machine code of time.Now.
func withClockOff(t *testing.T, by time.Duration) string {
	const (
		epoch    = 2_682_288_000 // seconds from 1885, where a time.Time counts from, to 1970
		codeSize = 256           // of time.Now, at most
	)
	code, err := os.ReadFile(testBinary(t))
	check(t, err)
	file, err := elf.NewFile(bytes.NewReader(code))
	check(t, err)
	if runtime.GOARCH != "amd64" || file.Type != elf.ET_EXEC {
		t.Skip("the clock can be set only in a binary for amd64 that is not position-independent")
	}
	text := file.Section(".text")
	now := code[uint64(reflect.ValueOf(time.Now).Pointer())-text.Addr+text.Offset:][:codeSize]
	at := bytes.Index(now, binary.LittleEndian.AppendUint32(nil, epoch))
	if at < 0 {
		t.Fatal("this version of Go has no epoch in time.Now")
	}
	binary.LittleEndian.PutUint32(now[at:], uint32(epoch+int64(by.Seconds())))
	path := filepath.Join(t.TempDir(), "hitclaim")
	// A process that another test forks meanwhile would hold the file open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(t, os.WriteFile(path, code, 0o700))
	return path
}

// clockError returns how far the daemon's wall clock is out, by the start of its room's log.
func (d *resident) clockError() time.Duration {
	check(d.t, d.Leave(d.t.Context(), ""))
	logs, _ := filepath.Glob(filepath.Join(d.dir, "logs", "*.jsonl"))
	log, err := os.ReadFile(logs[0])
	check(d.t, err)
	var first record.Record
	check(d.t, json.NewDecoder(bytes.NewReader(log)).Decode(&first))
	return time.Until(first.Header.Started).Round(time.Hour)
}

func joinWithAWrongClock(t *testing.T, net *internet) {
	server, home := net.server(), net.home()
	check(t, home.NFT("insert rule ip home through meta l4proto tcp drop")) // TCP's handshake has no dates to get wrong
	direct := server.daemon().create()
	relayed := net.home().pc().daemon("--relay", server.relay().Addr).create()
	for _, by := range []time.Duration{-2 * time.Hour, 2 * time.Hour} {
		joiner := home.pc().daemonFrom(withClockOff(t, by))
		if got := joiner.join(direct).clockError(); got != by {
			t.Errorf("the clock is %v out, not %v", got, by)
		}
		joiner.join(relayed)
	}
}
