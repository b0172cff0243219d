package room

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Invite returns an invite that names this member and the longest-standing others, so that it outlives any one of them.
func (r *Room) Invite() wire.Invite {
	invite := wire.Invite{Room: r.id, Secret: r.state.Secret, Contacts: []claim.Contact{r.seat(r.self).Contact}}
	for id := range r.others {
		if len(invite.Contacts) < wire.MaxInviteContacts {
			invite.Contacts = append(invite.Contacts, r.seat(id).Contact)
		}
	}
	return invite
}

// Contacts returns everyone that this member wants to reach.
func (r *Room) Contacts() []claim.Contact {
	contacts := slices.Clone(r.joining.contacts)
	if r.state != nil {
		for id := range r.others {
			contacts = withContact(contacts, r.seat(id).Contact)
		}
		for f := range r.lostMembers {
			contacts = withContact(contacts, f.Contact)
		}
	}
	return contacts
}

// ContactsVersion changes whenever Contacts may have.
func (r *Room) ContactsVersion() uint64 { return r.contacts }

func withContact(contacts []claim.Contact, c claim.Contact) []claim.Contact {
	if slices.ContainsFunc(contacts, func(have claim.Contact) bool { return have.Key == c.Key }) {
		return contacts
	}
	return append(contacts, c)
}

// fit returns as many of the addresses as the wire allows, in their order.
func fit(addrs []string) (fitted []string) {
	total := 0
	for _, addr := range addrs {
		if len(fitted) < claim.MaxAddrs && len(addr) <= claim.MaxAddrLen && total+len(addr) <= wire.MaxContactBytes {
			fitted, total = append(fitted, addr), total+len(addr)
		}
	}
	return fitted
}
