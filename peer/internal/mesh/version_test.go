package mesh

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multistream"
)

// lineWriter hands each line of a log to a test.
type lineWriter chan string

func (w lineWriter) Write(line []byte) (int, error) {
	w <- string(line)
	return len(line), nil
}

func TestANewerJoinerIsReportedAndCanFallBack(t *testing.T) {
	lines := make(lineWriter, 16)
	host, _ := hidden(t, "host", Config{Logger: slog.New(slog.NewTextHandler(lines, nil))})
	joiner := start(t, "joiner")
	conn, err := joiner.dial(t.Context(), host.host.ID(), directAddrs(host.Contact().Addrs))
	if err != nil {
		t.Fatal(err)
	}
	stream, err := conn.NewStream(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	agreed, err := multistream.SelectOneOf([]string{protocolFamily + "4", protocolFamily + "3", protocolID}, stream)
	if err != nil || agreed != protocolID || len(lines) != 1 {
		t.Fatalf("agreed on %q, %v, with %d lines logged", agreed, err, len(lines))
	}
	if line := <-lines; !strings.Contains(line, `upgrade hitclaim here" theirs=/hitclaim/session/4`) {
		t.Error(line)
	}
}

func TestANewerRelaySaysToUpgrade(t *testing.T) {
	h, err := libp2p.New(libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"), libp2p.DisableMetrics())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Close() })
	h.SetStreamHandler("/hitclaim/relay/2", func(s network.Stream) { _ = s.Reset() })
	d, _ := hidden(t, "a", Config{Relays: []string{fmt.Sprintf("%v/p2p/%v", h.Addrs()[0], h.ID())}})
	const want = `it offers "/hitclaim/relay/2", which is newer than our /hitclaim/relay/1; upgrade hitclaim here`
	eventually(t, want, func() bool { return strings.HasSuffix(d.relays[0].trouble().Error(), want) })
}
