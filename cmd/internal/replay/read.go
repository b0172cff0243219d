package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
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
	log     sieve // of the log being read
}

func newReading(l limits) *reading {
	return &reading{
		match: &Match{}, limits: l, members: map[claim.MemberID]*Member{}, epochs: map[claim.Epoch]*Epoch{},
		shots: map[shotID]*shot{}, offsets: map[pair]mean{},
	}
}

func (r *reading) open(header record.Header) func(*record.Record) {
	r.log.flush()
	r.log = sieve{pass: r.writer(), misfit: func() { r.warnOfTime(header.Name) }}
	return func(rec *record.Record) {
		rec.At = min(max(-clock.Max, rec.At), clock.Max) // so that sums cannot overflow
		r.log.add(rec)
	}
}

// writer returns what takes the records of one log, whose terms say who wrote it.
func (r *reading) writer() func(*record.Record) {
	var self *Member
	return func(rec *record.Record) {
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
	if !inRange(rec) {
		r.warnOfNumber(self)
		return
	}
	switch now := (stamp{self, rec.At}); rec.Type {
	case record.TypePose:
		r.addPose(now, &rec.Pose)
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

// inRange reports whether a record's shot and claim can be drawn without overflow.
func inRange(rec *record.Record) bool {
	point := func(v geom.Vec) bool { return claim.InRange(v.X, v.Y, v.Z) }
	switch c, q := &rec.Claim, rec.Claim.Orientation; rec.Type {
	case record.TypeShot:
		return point(rec.Shot.Origin) && point(rec.Shot.Direction)
	case record.TypeHit, record.TypeRuling:
		return point(c.Origin) && point(c.Position) && claim.InRange(q.X, q.Y, q.Z, q.W)
	default:
		return true
	}
}

func (r *reading) warnOfNumber(writer *Member) {
	r.warn("the log of %q has records whose coordinates are out of range, which were skipped", writer.Name)
}

// brief bounds text from a log, which no honest writer makes longer than a name.
func brief[T ~string](text T) T {
	if len(text) <= claim.MaxNameLen {
		return text
	}
	return T(strings.Clone(strings.ToValidUTF8(string(text[:claim.MaxNameLen]), "")))
}
