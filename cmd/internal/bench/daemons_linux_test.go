package bench

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

var (
	span    = flag.Duration("span", 15*time.Second, "how long each measurement lasts")
	program = flag.String("binary", "", "the hitclaim to measure, in place of a fresh build")
)

const (
	warmUp = 5 * time.Second
	// headers is what IPv4 and UDP add to a packet, in bytes.
	headers = 28
)

func hitclaim(b *testing.B) string {
	if *program != "" {
		return *program
	}
	path := filepath.Join(b.TempDir(), "hitclaim")
	if out, err := exec.Command("go", "build", "-o", path, "../../hitclaim").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return path
}

// load is some daemons that all play, as bots on the arena, in each of some rooms.
type load struct {
	members, rooms, poseRate int
	poorLink                 bool // 100 ms of ping, 15 ms of jitter and 5% loss
}

// cost is what a load costs one daemon.
type cost struct {
	cores          float64 // the mean, like the next three
	packets, bytes float64 // sent in a second, without headers
	verdicts       float64 // heard in a second
	upstream       float64 // bits a second with headers, of the daemon that sent most
	resident       float64 // the peak, in bytes, of the largest
}

func (l load) measure(b *testing.B, executable string) (c cost) {
	dir := b.TempDir()
	daemons := l.start(b, executable, dir)
	time.Sleep(warmUp)
	before := sample(b, daemons)
	time.Sleep(*span)
	for i, after := range sample(b, daemons) {
		rate := func(name string) float64 {
			return (after.metrics[name] - before[i].metrics[name]) / after.at.Sub(before[i].at).Seconds()
		}
		packets, bytes := rate(`hitclaim_packets_total{direction="out"}`), rate(`hitclaim_bytes_total{direction="out"}`)
		share := 1 / float64(l.members)
		c.cores += share * rate("process_cpu_seconds_total")
		c.verdicts += share * rate(`hitclaim_events_total{kind="verdict"}`)
		c.packets, c.bytes = c.packets+share*packets, c.bytes+share*bytes
		c.upstream = max(c.upstream, 8*(bytes+headers*packets))
		c.resident = max(c.resident, peakResident(b, daemons[i].PID))
	}
	for _, d := range daemons {
		d.Kill()
	}
	if c.verdicts == 0 {
		b.Fatalf("%+v: there was no combat", l)
	}
	l.warnIfStarved(b, dir)
	return c
}

// warnIfStarved guards against figures that look good because the daemons did not get to do all their work.
func (l load) warnIfStarved(b *testing.B, dir string) {
	if l.rooms > 1 {
		return // a summary is of one room
	}
	s, err := summary.Dir(filepath.Join(dir, "logs"), "")
	if check(b, err); s.Tick.SlowestPct < 95 {
		fmt.Printf("\nTOO BUSY: with %d members, one sent only %.0f%% of its poses. Do not trust those figures.\n",
			l.members, s.Tick.SlowestPct)
	}
}

// start gives each daemon what it has beside a game: a log, and a connection that reads every event.
func (l load) start(b *testing.B, executable, dir string) []*child.Daemon {
	ctx, daemons := b.Context(), make([]*child.Daemon, l.members)
	for i := range daemons {
		name := fmt.Sprint("bot", i+1)
		flags := []string{"--bot", "--bot-seed", fmt.Sprint(i + 1), "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"}
		if l.poorLink {
			flags = append(flags, "--ping", "100ms", "--jitter", "15ms", "--loss", "5%")
		}
		d, err := child.Start(ctx, child.Config{
			Executable: executable, Name: name, StateDir: filepath.Join(dir, name), LogDir: filepath.Join(dir, "logs"),
			Flags: flags,
		})
		check(b, err)
		b.Cleanup(d.Kill)
		events, err := d.Events(ctx)
		check(b, err)
		go func() {
			for range events {
			}
		}()
		daemons[i] = d
	}
	lobby, err := rules.Default().With("damage=false", fmt.Sprint("pose_rate=", l.poseRate))
	check(b, err)
	for range l.rooms {
		room, err := daemons[0].Create(ctx, client.As{Map: "arena"}, lobby)
		check(b, err)
		for _, d := range daemons[1:] {
			_, err = d.Join(ctx, client.As{}, room.Invite)
			check(b, err)
		}
		_, err = daemons[0].Set(ctx, room.Room.String(), "damage=true")
		check(b, err)
	}
	return daemons
}

type reading struct {
	at      time.Time
	metrics map[string]float64
}

func sample(b *testing.B, daemons []*child.Daemon) []reading {
	readings, errs := make([]reading, len(daemons)), make([]error, len(daemons))
	var all sync.WaitGroup
	for i, d := range daemons {
		all.Go(func() {
			readings[i].metrics, errs[i] = d.Scrape(b.Context())
			readings[i].at = time.Now()
		})
	}
	all.Wait()
	check(b, cmp.Or(errs...))
	return readings
}

func peakResident(b *testing.B, pid int) (bytes float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	check(b, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &bytes)
	check(b, err)
	return bytes * 1024
}
