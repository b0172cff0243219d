package sidecar

import (
	"bytes"
	"io"
	"math"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
)

const (
	benchMembers = 24
	// framePause leaves the daemon idle between frames, as a game does, so that each pays for waking it.
	framePause = 2 * time.Millisecond
)

// BenchmarkFrame times a frame's round trip over loopback TCP in a full room, beside a bare exchange of as many bytes.
// The other 23 members are real nodes in this process, which pose at 60 Hz. They send poses only to the member that is
// timed, since their traffic with one another would be on other machines.
func BenchmarkFrame(b *testing.B) {
	s := newServer(b)
	fillRoom(b, s)
	pose := object{"position": []float64{12.5, 0, -340.25}, "velocity": []float64{700, 0, 0}, "yaw": 1.25, "pitch": 0.1}
	for _, framing := range []string{"json", "msgpack"} {
		g := connect(b, s, framing)
		g.ok("unsubscribe", nil)
		eventually(b, "everyone", func() bool { return len(g.ok("frame", pose)["poses"].([]any)) == benchMembers-1 })
		request := g.encode("frame", pose)
		g.sendRaw(request)
		size := len(must(g.read()))
		b.Run(framing, func(b *testing.B) { timeRoundTrips(b, g, request) })
		if framing == "json" {
			b.Run("echo", func(b *testing.B) { timeRoundTrips(b, echo(b, len(request)+1, size), request) })
		}
	}
}

func fillRoom(b *testing.B, s *Server) {
	state := connect(b, s, "json").ok("create", nil)
	invite, host := must(peer.ParseInvite(state["invite"].(string))), claim.MemberID(state["self"].(float64))
	onlyToHost := func(m *peer.Outgoing) bool { return m.Pose == nil || m.To == host }
	var (
		nodes []*node.Node
		rooms []*node.Room
	)
	b.Cleanup(func() {
		var closing sync.WaitGroup
		for _, n := range nodes {
			closing.Go(func() { _ = n.Close() })
		}
		closing.Wait()
	})
	for range benchMembers - 1 {
		n := must(node.New(node.Config{Listen: []string{"127.0.0.1:0"}, Filter: onlyToHost}))
		nodes = append(nodes, n)
		rooms = append(rooms, must(n.Join(b.Context(), node.Member{Name: "other"}, invite)))
	}
	for i, r := range rooms {
		go func() {
			time.Sleep(time.Duration(i) * time.Second / 60 / benchMembers)
			for now := range time.Tick(time.Second / 60) {
				angle := float64(now.UnixMilli()%6283)/1000 + float64(i)
				at := geom.Vec{X: 700 * math.Cos(angle), Z: 700 * math.Sin(angle)}
				pose := claim.Pose{Body: claim.Body{Position: at}, Velocity: geom.Vec{X: -at.Z, Z: at.X}, Yaw: angle}
				if r.Pose(pose) != nil {
					return
				}
			}
		}()
	}
}

// echo answers each request with a line of the given size.
func echo(b *testing.B, requestSize, replySize int) *game {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	g := &game{t: b}
	g.overTCP(listener.Addr().String())
	socket := must(listener.Accept())
	go func() {
		defer func() { _ = socket.Close() }()
		request, reply := make([]byte, requestSize), append(bytes.Repeat([]byte("x"), replySize-1), '\n')
		for {
			if _, err := io.ReadFull(socket, request); err != nil {
				return
			}
			_, _ = socket.Write(reply)
		}
	}()
	return g
}

func timeRoundTrips(b *testing.B, g *game, request []byte) {
	var (
		took  []time.Duration
		reply []byte
	)
	for b.Loop() {
		time.Sleep(framePause)
		start := time.Now()
		g.sendRaw(request)
		reply = must(g.read())
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op") // it would include the pauses
	b.ReportMetric(float64(took[len(took)/2].Microseconds()), "p50-µs")
	b.ReportMetric(float64(took[len(took)*99/100].Microseconds()), "p99-µs")
	b.ReportMetric(float64(len(reply)), "B/reply")
}
