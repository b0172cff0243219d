package examples_test

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var godotHits = flag.Int("godot.hits", 0, "play the Godot scene for so many hits, under the default limits on time")

// godotRun is one headless Godot. Its exit status proves little: that is 0 after a parse error, and after a runtime
// error the game carries on. So the tests look for lines, and every run has a deadline.
type godotRun struct {
	process *exec.Cmd
	lines   *bufio.Scanner // with those of a daemon that it launched, so they end when both have
	output  strings.Builder
}

func startGodot(t *testing.T, project string, limit time.Duration, args ...string) *godotRun {
	t.Helper()
	program := need(t, "godot3-server")
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	g := &godotRun{process: exec.CommandContext(ctx, program, append([]string{"--path", project}, args...)...)}
	home := t.TempDir()
	g.process.Env = append(os.Environ(), "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	pipe, err := g.process.StdoutPipe()
	if err == nil {
		g.process.Stderr, g.lines = g.process.Stdout, bufio.NewScanner(pipe)
		err = g.process.Start()
	}
	t.Cleanup(func() {
		cancel()
		_ = g.process.Wait()
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// next returns false once the output has ended.
func (g *godotRun) next() bool {
	more := g.lines.Scan()
	g.output.WriteString(g.lines.Text() + "\n")
	return more
}

// await returns the first line from here on that contains the text.
func (g *godotRun) await(t *testing.T, text string) string {
	t.Helper()
	for g.next() {
		if line := g.lines.Text(); strings.Contains(line, text) {
			return line
		} else if strings.Contains(line, "SCRIPT ERROR") {
			g.next() // says where
			break
		}
	}
	t.Fatalf("Godot did not say %q:\n%s", text, &g.output)
	return ""
}

func (g *godotRun) wait() (status int) {
	for more := true; more; {
		more = g.next()
	}
	_ = g.process.Wait()
	return g.process.ProcessState.ExitCode()
}

func (g *godotRun) wantExit(t *testing.T, want int) {
	t.Helper()
	if got := g.wait(); got != want || strings.Contains(g.output.String(), "SCRIPT ERROR") {
		t.Fatalf("exit status %d, want %d and no script error:\n%s", got, want, &g.output)
	}
}

// godotRoom has a daemon make a room in metres, and returns the scene's option for joining it.
func godotRoom(t *testing.T, host *daemon, settings ...string) string {
	t.Helper()
	args := []string{"create", "--json", "--set", "units_per_metre=1"}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	var room struct{ Invite string }
	if err := json.Unmarshal([]byte(host.room(t, args...)), &room); err != nil {
		t.Fatal(err)
	}
	return "--invite=" + room.Invite
}

func godotLaunch(t *testing.T, dir string, flags ...string) []string {
	t.Helper()
	args := []string{"--daemon=" + hitclaim(t), "--state-dir=" + dir, "--daemon-flag=--listen=127.0.0.1:0"}
	for _, f := range flags {
		args = append(args, "--daemon-flag="+f)
	}
	return args
}

func TestGodotShowsWhatIsCredited(t *testing.T) {
	need(t, "godot3-server")
	hits, settings := *godotHits, []string{"respawn=300ms"}
	if hits == 0 {
		hits, settings = 40, append(settings, patient...)
	}
	bot, dir := startDaemon(t, "bot", append([]string{"--bot"}, poorLink...)...), t.TempDir()
	args := append(godotLaunch(t, dir, poorLink...), godotRoom(t, bot, settings...), fmt.Sprint("--hits=", hits))
	g := startGodot(t, "godot", time.Minute+time.Duration(hits)*time.Second, args...)

	var own count
	done := g.await(t, "done: ")
	if _, err := fmt.Sscanf(done, "done: %d of %d", &own.matched, &own.living); err != nil {
		t.Fatalf("%q: %v", done, err)
	}
	g.wantExit(t, 0)
	out := g.output.String()
	if !strings.Contains(out, "stopping") || strings.Contains(out, "parent process has gone") {
		t.Errorf("the daemon was not stopped by the shutdown op:\n%s", out)
	}

	logged, answers := summary(t, dir), map[string]int{}
	credited := regexp.MustCompile(`(?m)^shot \d+: credited .*, (.*)$`)
	for _, match := range credited.FindAllStringSubmatch(out, -1) {
		answers[match[1]]++
	}
	t.Logf("%d of %d hits on living targets credited as shown; verdicts: %v", logged.matched, logged.living, answers)
	if logged.living < hits || logged.matched*1000 < logged.living*995 {
		t.Errorf("want at least %d hits, and 99.5%% of them", hits)
	}
	if own != logged {
		t.Errorf("the scene counted %+v, and the log has %+v", own, logged)
	}
}

// godotStaleState returns a listener, and a state directory whose daemon.json names it.
func godotStaleState(t *testing.T) (net.Listener, string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	dir, ready := t.TempDir(), fmt.Sprintf(`{"api":%q,"token":"old","pid":1}`, listener.Addr())
	if err := os.WriteFile(filepath.Join(dir, "daemon.json"), []byte(ready), 0o600); err != nil {
		t.Fatal(err)
	}
	return listener, dir
}

func TestGodotSaysThatTheDaemonIsMissing(t *testing.T) {
	listener, crashed := godotStaleState(t)
	_ = listener.Close()
	empty := t.TempDir()
	absent := filepath.Join(empty, "hitclaim")
	for name, c := range map[string]struct{ option, dir, want string }{
		"no program":  {"--daemon=" + absent, empty, "the hitclaim daemon is missing: there is no file at " + absent},
		"not started": {"--attach", empty, "no hitclaim daemon is running in " + empty + ": it has no readable"},
		"crashed":     {"--attach", crashed, "no hitclaim daemon is running in " + crashed + ": the connection was"},
	} {
		t.Run(name, func(t *testing.T) {
			g := startGodot(t, "godot", time.Minute, "--invite=unused", "--state-dir="+c.dir, c.option)
			g.await(t, "failed: "+c.want)
			g.wantExit(t, 1)
		})
	}
}

// The file that a crash left can name a port that another program has since taken.
func TestGodotGivesUpOnAnotherProgram(t *testing.T) {
	for name, c := range map[string]struct{ answer, want string }{
		"not JSON":     {"220 ready\r\n", "what answered is not a hitclaim daemon"},
		"endless line": {strings.Repeat("x", 2<<20), "it sent a line of over 1048576 bytes"},
		"wrong token":  {`{"op":"hello","ok":false,"error":{"message":"the token is wrong"}}` + "\n", "token is wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			listener, dir := godotStaleState(t)
			go func() {
				if conn, err := listener.Accept(); err == nil {
					_, _ = io.WriteString(conn, c.answer)
					_, _ = io.Copy(io.Discard, conn)
					_ = conn.Close()
				}
			}()
			g := startGodot(t, "godot", time.Minute, "--invite=unused", "--state-dir="+dir, "--attach")
			g.await(t, c.want)
			g.wantExit(t, 1)
		})
	}
}

func TestGodotSaysThatTheDaemonHasGone(t *testing.T) {
	need(t, "godot3-server")
	bot, own := startDaemon(t, "bot", "--bot"), startDaemon(t, "godot")
	var ready struct{ PID int }
	text, err := os.ReadFile(filepath.Join(own.dir, "daemon.json"))
	if err == nil {
		err = json.Unmarshal(text, &ready)
	}
	if err != nil {
		t.Fatal(err)
	}
	g := startGodot(t, "godot", time.Minute, godotRoom(t, bot), "--attach", "--state-dir="+own.dir)
	g.await(t, ": credited ")

	process, err := os.FindProcess(ready.PID)
	if err == nil {
		err = process.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
	g.await(t, "failed: the hitclaim daemon has gone: the connection closed")
	g.wantExit(t, 1)
}

func TestGodotRefusesARoomInCentimetres(t *testing.T) {
	need(t, "godot3-server")
	host, own := startDaemon(t, "host"), startDaemon(t, "godot")
	invite := godotRoom(t, host, "units_per_metre=100")
	g := startGodot(t, "godot", time.Minute, invite, "--attach", "--state-dir="+own.dir)
	g.await(t, "failed: this scene is in metres")
	g.wantExit(t, 1)
	var left struct{ Rooms []any }
	if err := json.Unmarshal([]byte(own.room(t, "list", "--json")), &left); err != nil || len(left.Rooms) != 0 {
		t.Errorf("the daemon should still run, in no room: %v, %v", left.Rooms, err)
	}
}

func TestGodotJudge(t *testing.T) {
	g := startGodot(t, "godot", time.Minute, "--script", "res://tests/judge_test.gd")
	g.await(t, "judge: all cases passed")
	g.wantExit(t, 0)
}

func godotScripts(t *testing.T) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("godot"), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".gd") {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d scripts: %v", len(names), err)
	}
	return names
}

// The project makes every warning an error. A script with only a warning shows that this works.
func TestGodotScriptsParseWithoutWarnings(t *testing.T) {
	project := t.TempDir()
	err := os.CopyFS(project, os.DirFS("godot"))
	if err == nil {
		err = os.WriteFile(filepath.Join(project, "warns.gd"), []byte("func f() -> void:\n\tvar unused := 1\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	check := func(name string) *godotRun {
		return startGodot(t, project, time.Minute, "--check-only", "--script", "res://"+name)
	}
	check("warns.gd").await(t, "warning treated as error")
	for _, name := range godotScripts(t) {
		check(name).wantExit(t, 0)
	}
}

func TestGodot3NamesStayInOneFile(t *testing.T) {
	only3 := regexp.MustCompile(`\b(Spatial\w*|StaticBody|MeshInstance|CollisionShape|Transform|Quat|Pool\w+Array|` +
		`Reference|File|JSON|to_json|parse_json|onready|export|setget|yield|funcref|intersect_ray|get_ticks_\w+|` +
		`get_cmdline_args|to_utf8|subarray)\b|\.(connect|execute|empty|instance|xform)\(`)
	prose := regexp.MustCompile(`"[^"\n]*"|#.*`)
	for _, name := range godotScripts(t) {
		text, err := os.ReadFile(filepath.Join("godot", name))
		if err != nil {
			t.Fatal(err)
		}
		found := only3.FindAllString(prose.ReplaceAllString(string(text), ""), -1)
		if (len(found) > 0) != (name == "hitclaim/compat.gd") {
			t.Errorf("%s has %q; such names belong in compat.gd, and only there", name, found)
		}
	}
}
