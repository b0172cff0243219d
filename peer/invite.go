package peer

import (
	"encoding/base32"
	"encoding/binary"
	"hash/crc32"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	invitePrefix = "hitclaim1"
	maxInviteLen = 8192
	newerInvite  = "this invite was made by a newer hitclaim; upgrade to use it"
)

// Letters and digits only, so that a double click selects a whole invite and no chat program takes it for markup.
var inviteEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// Invite admits its holder to a room. It names the room, its secret and a few members to ask.
type Invite struct{ invite wire.Invite }

// Room returns the room that the invite is for.
func (i Invite) Room() claim.RoomID { return i.invite.Room }

// Contacts returns the members that the invite names. They must not be changed.
func (i Invite) Contacts() []claim.Contact { return i.invite.Contacts }

// HidesAddresses reports whether whoever joins by the invite meets the members only through relays.
func (i Invite) HidesAddresses() bool { return i.invite.Hidden }

// String returns the invite as one word to paste.
func (i Invite) String() string {
	data := wire.NewCodec().Encode(nil, &wire.Message{Kind: wire.KindInvite, Invite: i.invite})
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	return invitePrefix + inviteEncoding.EncodeToString(data)
}

// ParseInvite reads what Invite.String wrote. It forgives what pasting does: spaces, line breaks, quotes and case.
func ParseInvite(text string) (Invite, error) {
	bad := func(why string) (Invite, error) {
		return Invite{}, claim.Errorf(claim.ErrBadInvite, "invite", "%s", why)
	}
	if len(text) > maxInviteLen {
		return bad("this is too long to be an invite")
	}
	text = strings.Trim(strings.ToLower(strings.Join(strings.Fields(text), "")), "\ufeff\"'`<>.")
	body, ok := strings.CutPrefix(text, invitePrefix)
	if !ok {
		if rest, ours := strings.CutPrefix(text, "hitclaim"); ours && rest != "" && rest[0] >= '2' && rest[0] <= '9' {
			return bad(newerInvite)
		}
		return bad("this is not an invite: an invite starts with " + invitePrefix)
	}
	data, err := inviteEncoding.DecodeString(body)
	n := len(data) - crc32.Size
	if err != nil || n < 0 || crc32.ChecksumIEEE(data[:n]) != binary.BigEndian.Uint32(data[n:]) {
		return bad("this invite is cut short or mistyped; copy the whole of it again")
	}
	var m wire.Message
	if err := wire.NewCodec().Decode(data[:n], &m); err != nil || m.Kind != wire.KindInvite {
		return bad(newerInvite) // its checksum holds, so it is as it was made
	}
	return Invite{m.Invite}, nil
}
