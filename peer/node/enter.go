package node

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/mesh"
)

// joinPoll is how often a join in progress is looked at.
const joinPoll = 10 * time.Millisecond

// Member says how a node appears in a room.
type Member struct {
	Name string     // 1 to claim.MaxNameLen bytes
	Role claim.Role // empty: a player
}

// Create makes a room with this node as its host. Room.Invite gives the way in.
func (n *Node) Create(as Member, r *rules.Rules) (*Room, error) {
	engine, err := peer.Create(n.now(), n.engineConfig(as), r)
	if err != nil {
		return nil, err
	}
	room, err := n.start(engine, as)
	if err == nil {
		n.config.Logger.Info("created room", "room", room.id, "name", as.Name)
	}
	return room, err
}

// Join enters a room, and waits until it is in or has been refused: at most about 20 seconds.
func (n *Node) Join(ctx context.Context, as Member, invite peer.Invite) (*Room, error) {
	n.mu.Lock()
	err := n.mayEnter(invite.Room())
	n.mu.Unlock()
	if err != nil {
		return nil, err
	}
	config, self, relays := n.engineConfig(as), n.Contact().Key, relaysOf(invite)
	config.Addrs = withRelays(config.Addrs, relays)
	relayed := len(config.Addrs) > 0 && !isDirect(config.Addrs[0])
	if !relayed && !slices.ContainsFunc(invite.Contacts(), func(c claim.Contact) bool { return c.Key != self }) {
		return nil, claim.Errorf(claim.ErrBadInvite, "invite",
			"this invite names no daemon but this one; ask a member that is still in the room for a new one")
	}
	engine, err := peer.Join(n.now(), config, invite)
	if err != nil {
		return nil, err
	}
	room, err := n.start(engine, as)
	if err != nil {
		return nil, err
	}
	room.group.UseRelays(relays)
	if err := room.admitted(ctx, relayed); err != nil {
		room.Leave()
		<-room.Done()
		return nil, err
	}
	n.config.Logger.Info("joined room", "room", room.id, "name", as.Name)
	return room, nil
}

func isDirect(addr string) bool { return !strings.HasSuffix(addr, "/p2p-circuit") }

// relaysOf returns those of an invite's addresses that go through a relay.
func relaysOf(invite peer.Invite) (addrs []string) {
	for _, c := range invite.Contacts() {
		addrs = append(addrs, c.Addrs...)
	}
	return slices.DeleteFunc(addrs, isDirect)
}

// withRelays puts an invite's relays between a node's own and its direct addresses. The node is reachable through them
// too, and says so, so that they outlast the members who named them.
func withRelays(own, relays []string) []string {
	addrs := slices.DeleteFunc(slices.Clone(own), isDirect)
	direct := own[len(addrs):]
	for _, addr := range relays {
		if !slices.Contains(addrs, addr) {
			addrs = append(addrs, addr)
		}
	}
	return append(addrs, direct...)
}

func (n *Node) engineConfig(as Member) peer.Config {
	config := peer.Config{
		Key: n.config.Key, Name: as.Name, Role: as.Role, Addrs: n.Contact().Addrs,
		Levels: &n.levels, Log: n.logs != nil,
	}
	_, _ = rand.Read(config.Seed[:]) // crypto/rand never fails
	return config
}

// admitted waits for the end of a join. The Engine only knows that nobody answered; the mesh knows why. With a
// relay there is always hope, since it may yet name another member.
func (r *Room) admitted(ctx context.Context, relayed bool) error {
	ticker := time.NewTicker(joinPoll)
	defer ticker.Stop()
	var trouble error
	for {
		r.mu.Lock()
		err, hopeless := r.engine.Present(), !r.finished && !relayed
		if !r.finished {
			trouble = nil
			for _, c := range r.contacts {
				why := r.group.Err(c.Key)
				trouble = errors.Join(trouble, why)
				hopeless = hopeless && why != nil && !errors.Is(why, mesh.ErrUnreachable) && !errors.Is(why, mesh.ErrBusy)
			}
		}
		over := r.finished
		if !over && trouble == nil {
			r.group.Relays(func(_ string, why error) { trouble = errors.Join(trouble, why) })
		}
		r.mu.Unlock()

		switch {
		case err == nil:
			return nil
		case trouble != nil && (hopeless || errors.Is(err, claim.ErrUnreachable)):
			return claim.Errorf(claim.ErrUnreachable, "invite", "no member named in the invite can let you in: %v", trouble)
		case over:
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
