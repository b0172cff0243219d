package sidecar

import (
	"bytes"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

const (
	benchMembers = 24
	// framePause leaves the daemon idle between frames, as a game does, so that each pays for waking it.
	framePause = 2 * time.Millisecond
)

// BenchmarkFrame times a frame's round trip over loopback TCP in a full room, beside a bare exchange of as many bytes.
// The other 23 members are real nodes that pose at 60 Hz. They stand for other machines, so they run in a child process
// at the lowest priority and send poses only to the member that is timed. Their poses make 1380 packets a second; if
// packets-in/s is less, they were starved and the times flatter the daemon.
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
		b.Run(framing, func(b *testing.B) { timeRoundTrips(b, s, g, request) })
		if framing == "json" {
			b.Run("echo", func(b *testing.B) { timeRoundTrips(b, s, echo(b, len(request)+1, size), request) })
		}
	}
}

// BenchmarkPrintView times the encoding alone.
func BenchmarkPrintView(b *testing.B) {
	reply := &viewReply{View: 1}
	for i := range benchMembers - 1 {
		d := claim.Drawn{Member: claim.MemberID(1<<30 + i), Pose: circling(float64(i) + 0.123)}
		reply.Poses = append(reply.Poses, drawn{d, "stand"})
	}
	for name, encoding := range map[string]codec.Encoding{"json": codec.JSON, "msgpack": codec.Msgpack} {
		b.Run(name, func(b *testing.B) {
			var out bytes.Buffer
			for b.Loop() {
				out.Reset()
				codec.Print(&out, encoding, reply)
			}
		})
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

func timeRoundTrips(b *testing.B, s *Server, g *game, request []byte) {
	var (
		took  []time.Duration
		reply []byte
	)
	began, before := time.Now(), s.node.Stats().PacketsIn
	for b.Loop() {
		time.Sleep(framePause)
		start := time.Now()
		g.sendRaw(request)
		reply = must(g.read())
		took = append(took, time.Since(start))
	}
	b.ReportMetric(float64(s.node.Stats().PacketsIn-before)/time.Since(began).Seconds(), "packets-in/s")
	slices.Sort(took)
	b.ReportMetric(0, "ns/op") // it would include the pauses
	b.ReportMetric(float64(took[len(took)/2].Microseconds()), "p50-µs")
	b.ReportMetric(float64(took[len(took)*99/100].Microseconds()), "p99-µs")
	b.ReportMetric(float64(len(reply)), "B/reply")
}
