package mesh

import (
	"crypto/hmac"
	"crypto/sha256"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay"
)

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
