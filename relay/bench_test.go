//go:build unix

package relay

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
)

const (
	childVariable = "HITCLAIM_BENCH_RELAY"
	benchMembers  = 16
	benchTick     = time.Second / 60
	benchTicks    = 120 // of each carrier, in one iteration
	benchPacket   = 150 // bytes
	busyRooms     = 7   // which makes 100,800 packets a second
)

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	// The relay prints its address, then answers each line with its CPU time.
	fmt.Println(must(NewServer(Config{Key: newKey(), Listen: "127.0.0.1:0"})).Addrs()[0])
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		fmt.Println(usage.Utime.Nano() + usage.Stime.Nano())
	}
}

func startChild(b *testing.B) (addr string, cpu func() time.Duration) {
	cmd := exec.Command(must(os.Executable()))
	cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"=1", "GOMAXPROCS=1"), os.Stderr
	in, out := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	must(fmt.Fscanln(out, &addr))
	return addr, func() (used time.Duration) {
		must(fmt.Fprintln(in))
		must(fmt.Fscanln(out, &used))
		return used
	}
}

// A carrier is one way through the relay, and what it has cost so far.
type carrier struct {
	send           func(from, to *testMember)
	rooms          int // that the members share
	sent, received float64
	cpu            time.Duration
}

// play has each member send every other one packet a room and tick. Their ticks are spread out, as separate machines'
// are; a flood would let either carrier batch far more than a room does.
func (c *carrier) play(members []*testMember, cpu func() time.Duration) {
	before, start := cpu(), time.Now()
	var senders sync.WaitGroup
	for i, from := range members {
		senders.Go(func() {
			for tick := range benchTicks {
				time.Sleep(time.Until(start.Add(time.Duration(tick*len(members)+i) * benchTick / benchMembers)))
				for n := range c.rooms * len(members) {
					if to := members[n%len(members)]; to != from {
						c.send(from, to)
					}
				}
			}
		})
	}
	senders.Wait()
	c.sent += float64(c.rooms * benchTicks * benchMembers * (benchMembers - 1))
	for previous := -1.0; c.received != previous && c.received < c.sent; {
		time.Sleep(100 * time.Millisecond)
		previous = c.received
		for _, m := range members {
			c.received += float64(m.received.Swap(0))
		}
	}
	c.cpu += cpu() - before
}

func (c *carrier) report(b *testing.B, name string) (rate float64) {
	rate = c.received / c.cpu.Seconds()
	b.ReportMetric(rate, name+"-packets/cpu-s")
	b.ReportMetric(100*(1-c.received/c.sent), name+"-loss-%")
	return rate
}

// BenchmarkForwarding counts delivered packets for each second of the relay's own CPU time, kernel time included. The
// ratio compares the carriers at one room's load. A busy relay wakes less often for each packet, so it is shown apart.
func BenchmarkForwarding(b *testing.B) {
	addr, cpu := startChild(b)
	var members []*testMember
	for range benchMembers {
		m := join(b, addr, memberOptions{})
		m.host.SetStreamHandler(testProtocol, func(stream network.Stream) {
			for frame := make([]byte, 2+benchPacket); ; m.received.Add(1) {
				if _, err := io.ReadFull(stream, frame); err != nil {
					return
				}
			}
		})
		must(m.reserve())
		members = append(members, m)
	}
	allowAll(b, members...)
	streams := map[[2]*testMember]network.Stream{}
	for _, from := range members {
		for _, to := range members {
			if to != from {
				streams[[2]*testMember{from, to}] = must(from.openCircuit(to))
			}
		}
	}

	frame := make([]byte, 2+benchPacket) // a length, and the packet
	datagrams := carrier{rooms: 1, send: func(from, to *testMember) {
		if datagram, ok := from.Wrap(make([]byte, 0, 256), to.key, frame[2:]); ok {
			from.sendUDP(datagram)
		}
	}}
	circuits := carrier{rooms: 1, send: func(from, to *testMember) {
		must(streams[[2]*testMember{from, to}].Write(frame))
	}}
	busy := carrier{rooms: busyRooms, send: datagrams.send}
	for b.Loop() {
		datagrams.play(members, cpu)
		circuits.play(members, cpu)
		busy.play(members, cpu)
	}
	busy.report(b, "busy-udp")
	b.ReportMetric(datagrams.report(b, "udp")/circuits.report(b, "circuit"), "udp/circuit")
	b.ReportMetric(0, "ns/op")
}
