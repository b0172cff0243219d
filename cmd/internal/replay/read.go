package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// reading is a match while its logs stream past.
type reading struct {
	match   *Match
	limits  limits
	members map[claim.MemberID]*Member
	epochs  map[claim.Epoch]*Epoch
	shots   map[shotID]*shot
	offsets map[pair]mean
	poses   int
	poseGap clock.Micros // the least time between poses that are kept
	claims  int
}

func newReading(l limits) *reading {
	return &reading{
		match: &Match{}, limits: l, members: map[claim.MemberID]*Member{}, epochs: map[claim.Epoch]*Epoch{},
		shots: map[shotID]*shot{}, offsets: map[pair]mean{},
	}
}

func (r *reading) open(record.Header) func(*record.Record) {
	var self *Member
	return func(rec *record.Record) {
		if !plausible(rec.At) {
			return
		}
		if rec.Type == record.TypeTerms {
			self = r.addTerms(rec)
		}
		if self != nil {
			r.add(self, rec)
		}
	}
}

func (r *reading) add(self *Member, rec *record.Record) {
	if !self.logged {
		self.logged, self.first, self.last = true, rec.At, rec.At
	}
	self.last = max(self.last, rec.At)
	switch now := (stamp{self, rec.At}); rec.Type {
	case record.TypePose:
		r.addPose(self, &rec.Pose)
	case record.TypeLink:
		r.addLink(self, r.members[rec.Member], rec.Link)
	case record.TypeShot:
		r.addShot(now, &rec.Shot)
	case record.TypeHit:
		r.addHit(now, rec)
	case record.TypeRuling:
		r.addRuling(now, rec)
		r.addLink(self, r.members[rec.Ruling.Shooter], rec.Ruling.Figures.Link) // a short log may have no other
	case record.TypeEntry:
		r.addEntry(now, &rec.Entry)
	case record.TypeGap:
		r.warn("the log of %q has gaps, where records could not be written", self.Name)
	default:
	}
}

// addTerms returns the writer, or nil if there is no room for it.
func (r *reading) addTerms(rec *record.Record) *Member {
	terms := rec.Terms
	terms.Members = slices.Clone(terms.Members[:min(len(terms.Members), claim.MaxMembers)])
	for i := range terms.Members {
		m := &terms.Members[i]
		m.Addrs, m.Name, m.Role = nil, brief(m.Name), brief(m.Role)
		if r.members[m.ID] == nil && r.fits(len(r.members), r.limits.members, "members") {
			r.members[m.ID] = &Member{ID: m.ID, Name: m.Name, Role: m.Role}
			r.match.Members = append(r.match.Members, r.members[m.ID])
		}
	}
	self := r.members[rec.Member]
	if self != nil && r.epochs[terms.Epoch] == nil && r.fits(len(r.epochs), r.limits.epochs, "epochs") {
		r.epochs[terms.Epoch] = &Epoch{Terms: terms, stamp: stamp{self, rec.At}}
		r.match.Epochs = append(r.match.Epochs, r.epochs[terms.Epoch])
	}
	return self
}

// fits reports whether there is room for one more, and warns if not.
func (r *reading) fits(count, limit int, what string) bool {
	if count >= limit {
		r.warn("only the first %d %s that were read are shown", limit, what)
	}
	return count < limit
}

func (r *reading) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.match.Warnings, warning) {
		r.match.Warnings = append(r.match.Warnings, warning)
	}
}

// plausible keeps sums of times from overflowing.
func plausible(t clock.Micros) bool { return -clock.Max <= t && t <= clock.Max }

// brief bounds text from a log, which no honest writer makes longer than a name.
func brief[T ~string](text T) T {
	if len(text) <= claim.MaxNameLen {
		return text
	}
	return T(strings.Clone(strings.ToValidUTF8(string(text[:claim.MaxNameLen]), "")))
}
