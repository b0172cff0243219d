package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// maxNames bounds the members, and so the shooters, that are known. Each joining counts.
const maxNames = 4096

// names is the members that the logs have named.
type names map[claim.MemberID]string

func (n names) learn(terms *claim.Terms) {
	for _, m := range terms.Members {
		if len(n) < maxNames {
			n[m.ID] = m.Name
		}
	}
}

func (n names) raw(id claim.MemberID) string { return cmp.Or(n[id], fmt.Sprint(id)) }

func (n names) safe(id claim.MemberID) string { return terminal.Escape(n.raw(id)) }

// handle returns what to type for a shot. It has the ID if the name is shared, or would need care in a shell.
func (n names) handle(id claim.MemberID, number uint64) string {
	name := n.raw(id)
	plain := terminal.Escape(name) == name && !strings.ContainsAny(name, " \"'`$\\!&|;<>()*?[]{}#~") && name[0] != '-'
	for other, otherName := range n {
		plain = plain && (other == id || (otherName != name && fmt.Sprint(other) != name))
	}
	if !plain {
		name = fmt.Sprint(id)
	}
	return fmt.Sprintf("%s:%d", name, number)
}
