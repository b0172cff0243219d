package mesh

import (
	"crypto/ed25519"
	"crypto/sha256"
	"net"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is far more than anything should take, so that a busy machine fails no test.
const patience = 30 * time.Second

var red, blue = claim.RoomID{1}, claim.RoomID{2}

// daemon is a Mesh on loopback, whose key follows from its name.
type daemon struct {
	*Mesh
	t    *testing.T
	line *impair.Line
}

func keyOf(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

func start(t *testing.T, name string, listen ...string) *daemon {
	t.Helper()
	if len(listen) == 0 {
		listen = []string{"127.0.0.1:0"}
	}
	key := keyOf(name)
	line := impair.New(impair.Profile{}, uint64(key[0])<<8|uint64(key[1]))
	m, err := New(Config{Key: key, Listen: listen, Impair: line})
	if err != nil {
		t.Fatal(err)
	}
	d := &daemon{m, t, line}
	t.Cleanup(d.stop)
	return d
}

func (d *daemon) stop() {
	if err := d.Close(); err != nil {
		d.t.Error(err)
	}
}

// crash stops the daemon without a word to anyone.
func (d *daemon) crash() {
	d.line.Set(impair.Profile{Loss: 1})
	d.stop()
}

func (d *daemon) addr() *net.UDPAddr {
	addr, err := parseListen(d.Contact().Addrs[0])
	if err != nil {
		d.t.Fatal(err)
	}
	return addr
}

// member is a daemon in a room, with a count of what it has received.
type member struct {
	*Group
	t *testing.T

	inboxMu sync.Mutex
	inbox   map[letter]int
}

type letter struct {
	from claim.Key
	text string
}

func (d *daemon) join(room claim.RoomID, want ...*daemon) *member {
	d.t.Helper()
	return d.joinAs(room, Presence{}, want...)
}

func (d *daemon) joinAs(room claim.RoomID, p Presence, want ...*daemon) *member {
	d.t.Helper()
	m := &member{t: d.t, inbox: map[letter]int{}}
	var err error
	m.Group, err = d.Open(room, p, func(from claim.Key, payload []byte) {
		m.inboxMu.Lock()
		defer m.inboxMu.Unlock()
		m.inbox[letter{from, string(payload)}]++
	})
	if err != nil {
		d.t.Fatal(err)
	}
	var contacts []claim.Contact
	for _, other := range want {
		contacts = append(contacts, other.Contact())
	}
	m.Want(contacts)
	return m
}

func (m *member) count(from *member, text string) int {
	m.inboxMu.Lock()
	defer m.inboxMu.Unlock()
	return m.inbox[letter{from.mesh.key, text}]
}

// tell repeats a text until it arrives.
func (m *member) tell(to *member, text string) {
	m.t.Helper()
	eventually(m.t, text+" to arrive", func() bool {
		if to.count(m, text) > 0 {
			return true
		}
		m.Send(to.mesh.key, []byte(text))
		return false
	})
}

func converse(a, b *member, text string) {
	a.t.Helper()
	a.tell(b, text)
	b.tell(a, text)
}

// withLink lets a test reach into a member's link.
func (m *member) withLink(to *member, do func(*link)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do(m.links[to.mesh.key])
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
