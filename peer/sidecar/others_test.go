package sidecar

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// othersCommand makes the test binary play the other members of a benchmark's room.
const othersCommand = "others"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == othersCommand {
		playOthers()
		return
	}
	m.Run()
}

// fillRoom returns when everyone has joined.
func fillRoom(b *testing.B, s *Server) {
	g := connect(b, s, "json")
	g.ok("unsubscribe", nil)
	state := g.ok("create", nil)
	others := atLowestPriority(must(os.Executable()), othersCommand)
	others.Stderr = os.Stderr
	stdin, stdout := must(others.StdinPipe()), must(others.StdoutPipe())
	if err := others.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = stdin.Close()
		_ = others.Wait()
	})
	must(fmt.Fprintln(stdin, state["invite"], claim.MemberID(state["self"].(float64))))
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		b.Fatal("the others did not join: ", err)
	}
}

// playOthers plays until standard input ends, so it cannot outlive the benchmark.
func playOthers() {
	var (
		text  string
		host  claim.MemberID
		rooms []*node.Room
	)
	must(fmt.Scanln(&text, &host))
	invite := must(peer.ParseInvite(text))
	onlyToHost := func(m *tamper.Outgoing) bool { return m.Pose == nil || m.To == host }
	for range benchMembers - 1 {
		n := must(node.New(node.Config{Listen: []string{"127.0.0.1:0"}}))
		rooms = append(rooms, must(n.Join(context.Background(), node.Member{Name: "other"}, invite)))
		tamper.Install(rooms[len(rooms)-1].Game, tamper.Hooks{Filter: onlyToHost})
	}
	for i, r := range rooms {
		go func() {
			time.Sleep(time.Duration(i) * time.Second / 60 / benchMembers)
			for now := range time.Tick(time.Second / 60) {
				if r.Pose(circling(float64(now.UnixMilli()%6283)/1000+float64(i))) != nil {
					return
				}
			}
		}()
	}
	fmt.Println("joined")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func circling(angle float64) claim.Pose {
	at := geom.Vec{X: 700 * math.Cos(angle), Z: 700 * math.Sin(angle)}
	return claim.Pose{Body: claim.Body{Position: at}, Velocity: geom.Vec{X: -at.Z, Z: at.X}, Yaw: angle}
}
