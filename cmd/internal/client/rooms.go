package client

import (
	"context"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
)

// Terms is a room's epoch and members, as one member has them.
type Terms struct {
	Room    claim.RoomID   `json:"room"`
	Self    claim.MemberID `json:"self"`
	Host    claim.MemberID `json:"host"`
	Referee claim.MemberID `json:"referee"`
	Awaited bool           `json:"referee_awaited"`
	Epoch   claim.Epoch    `json:"epoch"`
	Round   uint64         `json:"round"`
	Mode    rules.Mode     `json:"mode"`
	Level   Level          `json:"level"`
	Members []claim.Member `json:"members"` // longest-standing first, each with the loadout in force
}

// Level is the level of a room's rules.
type Level struct {
	Hash  string     `json:"hash"`
	Scale float64    `json:"scale"`
	Up    rules.Axis `json:"up"`
	Off   []string   `json:"off"`
}

// Room is the state of a room.
type Room struct {
	Terms
	Invite string        `json:"invite"`
	Ledger []claim.Score `json:"ledger"`
	Links  []peer.Link   `json:"links"`
	Relays []node.Relay  `json:"relays"`
}

// As says how the daemon appears in a room. The zero value is a player with the daemon's default name.
type As struct {
	Name string     `json:"name,omitempty"`
	Role claim.Role `json:"role,omitempty"`
	Map  string     `json:"map,omitempty"` // a level's file, for the daemon to load
}

// Create makes a room. Nil rules are the defaults.
func (c *Client) Create(ctx context.Context, as As, r *rules.Rules) (Room, error) {
	return call[Room](ctx, c, &struct {
		header
		As
		TOML string `json:"toml,omitempty"`
	}{header{Op: "create"}, as, file(r)})
}

// file returns rules as a person would write them, which is how the API reads them. It is empty for nil.
func file(r *rules.Rules) string {
	if r == nil {
		return ""
	}
	return r.Text()
}

// Join enters a room, and waits until the daemon is in.
func (c *Client) Join(ctx context.Context, as As, invite string) (Room, error) {
	return call[Room](ctx, c, &struct {
		header
		As
		Invite string `json:"invite"`
	}{header{Op: "join"}, as, invite})
}

// List returns the daemon's rooms, oldest first.
func (c *Client) List(ctx context.Context) ([]Terms, error) {
	reply, err := call[struct{ Rooms []Terms }](ctx, c, &header{Op: "list"})
	return reply.Rooms, err
}

// Show returns a room's state. Here and in the other calls, room is an ID, a unique prefix of one, or empty for the
// daemon's only room.
func (c *Client) Show(ctx context.Context, room string) (Room, error) {
	return call[Room](ctx, c, &header{Op: "show", Room: room})
}

// Set changes rules, each given as KEY=VALUE, and returns the new terms.
func (c *Client) Set(ctx context.Context, room string, settings ...string) (Terms, error) {
	return c.SetRules(ctx, room, RulesChange{Set: settings})
}

// RulesChange is any of: rules that replace the room's, settings, and the file of a new level.
type RulesChange struct {
	TOML *rules.Rules `json:"-"`
	Set  []string     `json:"set,omitempty"`
	Map  string       `json:"map,omitempty"`
}

// SetRules makes a change, and returns the new terms.
func (c *Client) SetRules(ctx context.Context, room string, change RulesChange) (Terms, error) {
	return call[Terms](ctx, c, &struct {
		header
		RulesChange
		File string `json:"toml,omitempty"`
	}{header{Op: "set", Room: room}, change, file(change.TOML)})
}

// LoadLevel has the daemon hold a level, and returns its hash.
func (c *Client) LoadLevel(ctx context.Context, path string) (string, error) {
	reply, err := call[struct{ Hash string }](ctx, c, &struct {
		header
		Map string `json:"map"`
	}{header{Op: "load_level"}, path})
	return reply.Hash, err
}

// Change is a change to a member. What is nil stays as it is; an empty Loadout is that of the rules.
type Change struct {
	Team    *uint8   `json:"team"`
	Loadout []string `json:"loadout"`
}

// SetMember sets a member's team, its loadout or both.
func (c *Client) SetMember(ctx context.Context, room string, member claim.MemberID, change Change) (Terms, error) {
	return call[Terms](ctx, c, &struct {
		header
		Member claim.MemberID `json:"member"`
		Change
	}{header{Op: "set_member", Room: room}, member, change})
}

// Reset starts a round.
func (c *Client) Reset(ctx context.Context, room string) (Terms, error) {
	return call[Terms](ctx, c, &header{Op: "reset", Room: room})
}

// Kick removes a member. With newInvite every invite so far stops working.
func (c *Client) Kick(ctx context.Context, room string, member claim.MemberID, newInvite bool) error {
	return do(ctx, c, &struct {
		header
		Member    claim.MemberID `json:"member"`
		NewInvite bool           `json:"new_invite"`
	}{header{Op: "kick", Room: room}, member, newInvite})
}

// Leave returns once the daemon is out of the room and the room's log is whole.
func (c *Client) Leave(ctx context.Context, room string) error {
	return do(ctx, c, &header{Op: "leave", Room: room})
}
