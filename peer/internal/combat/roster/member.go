package roster

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/link"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/evidence"
)

// epochGrace is how long after acknowledging new terms a member's shots may still name older ones.
const epochGrace = clock.Second

// Member is someone who is connected.
type Member struct {
	ID claim.MemberID
	Allowance
	Fence      Fence // its latest
	KeptOthers bool  // it has been the referee or a custodian

	link   *link.Link  // nil for this member itself
	epochs [2]epochAck // an older one whose grace has run out, and the newest
	jury   evidence.Jury

	grievances map[complainant]*grievances
	accused    bool // by this member
}

// Fence is a member's word that it will send nothing more from before an epoch. A final fence covers its entries too.
type Fence struct {
	Epoch uint64
	Final bool
}

// epochAck is a member's word that it had an epoch at a time on its clock.
type epochAck struct {
	number uint64
	at     clock.Micros
}

func newMember(id claim.MemberID, l *link.Link) *Member {
	return &Member{ID: id, link: l, Allowance: Allowance{mutedUntil: -clock.Never}, grievances: map[complainant]*grievances{}}
}

// Link returns what has been measured of the link to the member. This member's link to itself takes no time.
func (m *Member) Link(now clock.Micros) verify.Link {
	if m.link == nil {
		return verify.Link{ClockLimit: clock.Never}
	}
	return m.link.Timing.Figures(now)
}

// Silence returns how long the link to another member has had no packet.
func (m *Member) Silence(now clock.Micros) clock.Micros { return m.link.Silence(now) }

// Queued returns how long a message to the member would wait for its turn.
func (m *Member) Queued() clock.Micros {
	if m.link == nil {
		return 0
	}
	return m.link.Queued()
}

// TakesPoses reports whether the link to another member has room for the poses of this moment.
func (m *Member) TakesPoses(now clock.Micros) bool { return m.link.TakesPoses(now) }

// Raise returns by how much more than view_delay another member says that it draws this one's bodies behind.
func (m *Member) Raise() clock.Micros { return m.link.Raise() }

// Stall returns how long the link to another member has waited for an acknowledgement.
func (m *Member) Stall(now clock.Micros) clock.Micros { return m.link.Stall(now) }

// Delivered returns a time before which all that was sent reliably to another member has reached it.
func (m *Member) Delivered(now clock.Micros) clock.Micros { return m.link.Delivered(now) }

// Acknowledge notes the member's newest epoch. A note stays until its grace has run out, so that a stream of new epochs
// does not keep the old ones open.
func (m *Member) Acknowledge(epoch uint64, at clock.Micros) {
	if newest := m.epochs[1]; epoch > newest.number && (newest.number == 0 || at > newest.at+epochGrace) {
		m.epochs = [2]epochAck{newest, {number: epoch, at: at}}
	}
}

// Epoch returns the number of the newest epoch that the member is noted to have.
func (m *Member) Epoch() uint64 { return m.epochs[1].number }
