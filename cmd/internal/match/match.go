// Package match plays a match between bots or copies of a user's game, each with a daemon of its own, and reports on it.
//
// A match has three phases, a file each: gather.go fills a room and turns damage on, play.go lets the time pass, and
// settle.go turns damage off and waits for the last verdict. The daemons are driven only through their local API, and
// the result comes only from their logs. What lies between the daemons is a Stage. game.go runs a user's games.
package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/audit"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

// Config describes a match.
type Config struct {
	Executable string // the hitclaim binary
	Peers      int
	Referee    bool   // one more daemon, after the players
	Cheat      string // the kind of modified client that one player is; may be empty
	CheatSeat  int    // which player, from 0
	Teams      int    // 0: everyone for themselves
	Enemies    int    // that the host's bot keeps in the room; the rules must have their kind
	Duration   time.Duration
	KillHost   time.Duration // after how much play the first host is killed; 0: never
	Rules      *rules.Rules
	Map        string // the file of the level that the rules pin, unless that is built in
	Swaps      []Swap // earliest first
	Seed       uint64
	Out        string // the directory for the logs; empty: a temporary one
	TempDir    string // where temporary files go; empty: the system's place

	Exec     string        // the shell command that plays in place of each bot; may be empty
	ExecWait time.Duration // for each such game to connect

	Stage    Stage     `json:"-"`
	Progress io.Writer `json:"-"`
	// Stop, once closed, ends play early. The match still settles and has a result.
	Stop <-chan struct{} `json:"-"`
}

func (c *Config) members() int {
	if c.Referee {
		return c.Peers + 1
	}
	return c.Peers
}

// Name returns the name of a player, counted from 0.
func (c *Config) Name(member int) string {
	if c.Exec != "" {
		return "player" + strconv.Itoa(member+1)
	}
	return Name(member)
}

// Swap is a change of mode, some time after play begins.
type Swap struct {
	At   time.Duration
	Mode rules.Mode
}

// Ending says why play stopped.
type Ending string

// The endings.
const (
	Completed   Ending = "completed"
	Interrupted Ending = "interrupted"
	Failed      Ending = "failed"
)

// Result is a summary, and how the match went.
type Result struct {
	OK      bool    `json:"ok"`
	Error   string  `json:"error,omitempty"`
	Ended   Ending  `json:"ended"`
	Seconds float64 `json:"played_s"`
	Seed    uint64  `json:"seed"`
	LogDir  string  `json:"log_dir,omitempty"`
	*summary.Summary
}

type match struct {
	Config
	progress        *progress
	scratch, logDir string
	room            string       // its ID
	invite          string       // the first
	deaths          chan *player // has room for all
	watchers        sync.WaitGroup
	gameFault       firstFault
	closing         atomic.Bool // play is over

	mu    sync.Mutex
	seats []*player

	hits, kills atomic.Int64 // so far, for the progress line alone
}

// Run plays a match. Once play has begun there is a result, even beside an error, unless the context ends: that kills
// the daemons at once. No process outlives the call.
func Run(ctx context.Context, config Config) (*Result, error) {
	scratch, err := os.MkdirTemp(config.TempDir, "hitclaim-match-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }() // the result matters more than the litter
	logDir := cmp.Or(config.Out, filepath.Join(scratch, "logs"))

	m := &match{
		Config: config, progress: newProgress(config.Progress), scratch: scratch, logDir: logDir,
		deaths: make(chan *player, config.members()), seats: make([]*player, config.members()),
		gameFault: firstFault{found: make(chan struct{})},
	}
	defer m.progress.clear()
	defer m.Stage.Close()
	defer m.kill()
	if err := m.gather(ctx); err != nil {
		return nil, err
	}
	ended, played, failure := m.play(ctx)
	result := &Result{
		Ended: ended, Seconds: played.Round(100 * time.Millisecond).Seconds(), Seed: m.Seed, LogDir: m.Out,
	}
	failure = errors.Join(failure, m.settle(ctx, ended), m.stop(ctx))
	m.watchers.Wait()
	if fault := m.gameFault.get(); fault != nil {
		result.Ended = Failed
		failure = errors.Join(fault, failure)
	}

	m.progress.phase("reading the logs")
	if result.Summary, err = m.summarise(ctx); err != nil {
		return nil, cmp.Or(context.Cause(ctx), errors.Join(failure, err))
	}
	if m.Exec != "" {
		warnIfIdle(result.Summary)
	}
	for _, broken := range result.Broken {
		failure = errors.Join(failure, errors.New(broken))
	}
	if result.OK = failure == nil; !result.OK {
		result.Error = failure.Error()
	}
	return result, failure
}

// summarise gives up when the context ends, since the logs of a long match take a while to read.
func (m *match) summarise(ctx context.Context) (*summary.Summary, error) {
	type outcome struct {
		summary *summary.Summary
		err     error
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	done := make(chan outcome, 1)
	go func() {
		s, err := m.readLogs()
		done <- outcome{s, err}
	}()
	select {
	case o := <-done:
		return o.summary, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// readLogs summarises and audits the logs. The audit is not told who cheats.
func (m *match) readLogs() (*summary.Summary, error) {
	var (
		auditing sync.WaitGroup
		report   *audit.Report
		auditErr error
	)
	auditing.Go(func() { report, auditErr = audit.Dir(m.logDir) })
	cheat := ""
	if m.Cheat != "" {
		cheat = Name(m.CheatSeat)
	}
	s, err := summary.Dir(m.logDir, cheat)
	if auditing.Wait(); err != nil || auditErr != nil {
		return nil, cmp.Or(err, auditErr)
	}
	for i := range s.Players {
		for _, audited := range report.Players {
			if audited.Key == s.Players[i].Key {
				s.Players[i].Flags = audited.Flags
			}
		}
	}
	return s, nil
}
