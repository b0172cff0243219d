package node

import (
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/mesh"
)

// addrsPoll is how often a room looks whether the node's addresses have changed.
const addrsPoll = 5 * time.Second

// presenceIn returns how the node appears in the room of an invite.
func (n *Node) presenceIn(invite peer.Invite) mesh.Presence {
	p := mesh.Presence{Hidden: n.config.HideAddresses || invite.HidesAddresses()}
	contacts := invite.Contacts()
	// A relay sees the address of whoever uses it. So a node that hides trusts only the member that made the invite to
	// choose one, and not even that member if the node has been given relays to hide behind.
	if n.config.HideAddresses && len(n.config.Relays) > 0 {
		return p
	}
	if p.Hidden {
		contacts = contacts[:min(1, len(contacts))]
	}
	p.Borrowed = throughRelays(contacts)
	return p
}

func throughRelays(contacts []claim.Contact) (addrs []string) {
	for _, c := range contacts {
		addrs = append(addrs, mesh.ThroughRelays(c.Addrs)...)
	}
	return addrs
}

// Invite returns an invite to the room, with the node's addresses as they are now. Any member can give one.
func (r *Room) Invite() (peer.Invite, error) {
	r.refreshAddrs()
	return r.Game.Invite()
}

func (r *Room) refreshAddrs() {
	r.refreshing.Lock() // or an older list could overtake a newer
	defer r.refreshing.Unlock()
	addrs := r.node.mesh.Addrs(r.presence)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.engine.SetAddrs(addrs)
}

// followAddrs keeps the room told of the node's addresses, until the node is out of it.
func (r *Room) followAddrs() {
	ticker := time.NewTicker(addrsPoll)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			r.refreshAddrs()
		case <-r.done:
			return
		}
	}
}
