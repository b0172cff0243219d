package mesh

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/multiformats/go-multiaddr"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay"
)

// A room uses the daemon's own relays and those that its members' addresses name.

func parseRelays(texts []string) (addrs []relayAddr, err error) {
	if len(texts) > MaxRelays {
		return nil, fmt.Errorf("a daemon takes at most %d relays, not %d", MaxRelays, len(texts))
	}
	for _, text := range texts {
		addr, _ := multiaddr.NewMultiaddr(strings.TrimSpace(text))
		r, ok := parseRelay(addr)
		if !ok || len(r.through()) > claim.MaxAddrLen {
			return nil, fmt.Errorf("%q is not a relay's address; give the one that the relay prints, such as "+
				"/ip4/203.0.113.7/udp/7401/quic-v1/p2p/12D3KooW…", text)
		}
		if !slices.ContainsFunc(addrs, func(have relayAddr) bool { return have.id == r.id }) {
			addrs = append(addrs, r)
		}
	}
	return addrs, nil
}

// CheckRelay says what is wrong with the address of a relay, if anything.
func CheckRelay(text string) error {
	_, err := parseRelays([]string{text})
	return err
}

// UseRelays has the room use the relays that any of these addresses go through. Want does so for its contacts.
func (g *Group) UseRelays(addrs []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.useRelays(addrs)
}

// useRelays needs g.mu.
func (g *Group) useRelays(addrs []string) {
	for _, addr := range parseAddrs(addrs) {
		named, ok := parseRelay(addr.Decapsulate(circuitSuffix))
		has := func(r *relayLink) bool { return r.id == named.id }
		if !ok || g.closed || len(g.relays) == int(maxGroupRelays) || slices.ContainsFunc(g.relays, has) {
			continue
		}
		m := g.mesh
		m.mu.Lock()
		i := slices.IndexFunc(m.relays, has)
		if i < 0 && len(m.relays) < maxMeshRelays && !m.closed {
			// Our token is for our own relays. Any member can name this one.
			i, m.relays = len(m.relays), append(m.relays, m.startRelay(named, "", false))
		}
		if i >= 0 {
			m.relays[i].rooms++
			g.relays = append(g.relays, m.relays[i])
		}
		m.mu.Unlock()
	}
}

// releaseRelays needs g.mu and the mesh's.
func (g *Group) releaseRelays() {
	for _, r := range g.relays {
		if r.rooms--; r.rooms == 0 && !r.own {
			r.stop()
			g.mesh.relays = slices.DeleteFunc(g.mesh.relays, func(other *relayLink) bool { return other == r })
		}
	}
}

func (m *Mesh) relayAt(addr netip.AddrPort) *relayLink {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, r := range m.relays {
		if to := r.udp.Load(); to != nil && to.Remote == addr {
			return r
		}
	}
	return nil
}

func (m *Mesh) usedRelays() []*relayLink {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Clone(m.relays)
}

// briefRelays tells each relay whom we take packets from, and under which rooms to list us.
func (m *Mesh) briefRelays(groups []*Group) {
	for _, r := range m.usedRelays() {
		var keys []claim.Key
		topics := map[relay.Topic]relay.Proof{}
		for _, g := range groups {
			g.mu.Lock()
			if slices.Contains(g.relays, r) {
				for key, l := range g.links {
					if len(l.sessions) > 0 {
						keys = append(keys, key)
					}
				}
				if g.listed != (Secret{}) {
					topics[g.listed.topic()] = g.listed.proof(m.key)
				}
			}
			g.mu.Unlock()
		}
		slices.SortFunc(keys, func(a, b claim.Key) int { return bytes.Compare(a[:], b[:]) })
		r.client.Allow(slices.Compact(keys))
		r.client.List(topics)
	}
}

// Secret is known only to those who hold a room's invite. A relay sees a topic and proofs that are made from it, so it
// can neither join the room nor pass off a daemon of its own as a member.
type Secret [32]byte

func (s Secret) topic() relay.Topic              { return relay.Topic(s.sum([]byte("topic"))) }
func (s Secret) proof(key claim.Key) relay.Proof { return relay.Proof(s.sum(key[:])) }

func (s Secret) sum(text []byte) []byte {
	mac := hmac.New(sha256.New, s[:])
	mac.Write(text)
	return mac.Sum(nil)[:16]
}

// List has the room's relays name this daemon to whoever has the secret. The zero Secret stops that.
func (g *Group) List(secret Secret) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.listed = secret
}

// Find returns the members that the room's relays list. It asks them in the background, so early calls find none.
func (g *Group) Find(secret Secret) (found []claim.Contact) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, r := range g.relays {
		for _, listing := range r.client.Find(secret.topic()) {
			if proof := secret.proof(listing.Key); hmac.Equal(proof[:], listing.Proof[:]) {
				found = append(found, claim.Contact{Key: listing.Key, Addrs: []string{r.through()}})
			}
		}
	}
	return found
}
