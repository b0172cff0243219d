package explain

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// maxNotes is how many records are kept about one shot. A burst on a full room makes a quarter of that.
	maxNotes = 8192
	// keptEpochs is how far back in a log a shot's epoch is looked for.
	keptEpochs = 64
	// A report by tag can outrun its shot, by at most earlySpan and keptReports other reports.
	earlySpan   = clock.Second
	keptReports = 64
)

// gathering keeps a dossier on each member's shot with one number, since names are known only once the logs are read.
type gathering struct {
	number   uint64
	names    names
	writers  map[claim.MemberID]bool
	lastShot map[claim.MemberID]uint64
	dossiers map[claim.MemberID]*dossier
}

func newGathering(number uint64) *gathering {
	return &gathering{
		number: number, names: names{}, writers: map[claim.MemberID]bool{},
		lastShot: map[claim.MemberID]uint64{}, dossiers: map[claim.MemberID]*dossier{},
	}
}

// shooter is what one log has lately said of one member.
type shooter struct {
	link    *verify.Link
	slots   map[uint8]clock.Micros // the last stamp of each
	lastTag uint32
	tag     uint32 // of the shot in question, from its arrival until another has the same
}

// log is the reading of one log.
type log struct {
	*gathering
	self     claim.MemberID
	epochs   epochs
	shooters map[claim.MemberID]*shooter
	early    []record.Record
}

func (g *gathering) open(record.Header) func(*record.Record) {
	return (&log{gathering: g, shooters: map[claim.MemberID]*shooter{}}).add
}

func (l *log) add(r *record.Record) {
	switch r.Type {
	case record.TypeTerms:
		if l.self = r.Member; l.epochs.add(r.Terms) {
			l.names.learn(r.Terms)
			l.writers[l.self] = true
		}
	case record.TypeLink:
		l.addLink(r.Member, r.Link)
	case record.TypeShot:
		l.addShot(r)
	case record.TypeHit, record.TypeWithheld:
		l.keep(l.self, r.Claim.Shot, r)
	case record.TypeResend:
		if d := l.dossiers[l.self]; d != nil && d.hit(r.Claim.Number) != nil {
			l.keep(l.self, l.number, r)
		} else if r.Claim.Number == 0 {
			l.keep(l.self, r.Shot.Number, r)
		}
	case record.TypeRuling:
		if l.keep(r.Ruling.Shooter, r.Ruling.Shot, r) {
			l.addLink(r.Ruling.Shooter, r.Ruling.Figures.Link)
		}
	case record.TypeEntry:
		l.keep(r.Entry.Verdict.Shooter, r.Entry.Verdict.Shot, r)
	case record.TypeDoubt:
		l.keep(cmp.Or(r.Doubt.Shooter, r.Member), r.Doubt.Shot, r)
	case record.TypeReport:
		l.addReport(r)
	default:
	}
}

// shooter returns nil for a member that no epoch has named.
func (l *log) shooter(id claim.MemberID) *shooter {
	if _, named := l.names[id]; named && l.shooters[id] == nil {
		l.shooters[id] = &shooter{slots: map[uint8]clock.Micros{}}
	}
	return l.shooters[id]
}

// keep adds a record to a dossier if it is about the shot in question. Even a shot that was never announced has one.
func (l *log) keep(id claim.MemberID, number uint64, r *record.Record) bool {
	if number != l.number || l.shooter(id) == nil {
		return false
	}
	d := l.dossiers[id]
	if d == nil {
		d = &dossier{
			gathering: l.gathering, shot: claim.Shot{Shooter: id, Number: number},
			links: map[claim.MemberID]verify.Link{}, gaps: map[claim.MemberID]clock.Micros{},
			firedUnder: map[claim.MemberID]*claim.Terms{},
		}
		l.dossiers[id] = d
	}
	if epoch := cmp.Or(r.Shot.Epoch, r.Ruling.Epoch, r.Entry.Verdict.Epoch); d.terms == nil && epoch.Number != 0 {
		d.shot.Epoch, d.terms = epoch, l.epochs.find(epoch) // the shot itself may be in none of the logs
	}
	if d.full = len(d.notes) == maxNotes; !d.full {
		d.notes = append(d.notes, note{*r, l.self})
	}
	if _, linked := d.links[l.self]; !linked && l.shooters[id].link != nil {
		d.links[l.self] = *l.shooters[id].link
	}
	return true
}

// addLink also serves a shot that came before the first measurement. One link converts all of a log's times, which
// keeps them in order.
func (l *log) addLink(id claim.MemberID, link verify.Link) {
	s := l.shooter(id)
	if s == nil || link.Offset == 0 {
		return
	}
	s.link = &link
	if d := l.dossiers[id]; d != nil && len(d.notes) > 0 && d.notes[len(d.notes)-1].by == l.self {
		if _, linked := d.links[l.self]; !linked {
			d.links[l.self] = link
		}
	}
}

func (l *log) addShot(r *record.Record) {
	shot, s := &r.Shot, l.shooter(r.Shot.Shooter)
	if s == nil {
		return
	}
	l.lastShot[shot.Shooter] = max(l.lastShot[shot.Shooter], shot.Number)
	if shot.Tag == s.tag {
		s.tag = 0
	}
	if l.keep(shot.Shooter, shot.Number, r) {
		d := l.dossiers[shot.Shooter]
		if terms := l.epochs.find(shot.Epoch); terms != nil {
			d.terms, d.weapon, d.firedUnder[l.self] = terms, terms.Weapon(shot.Shooter, shot.Slot), terms
		}
		if before, fired := s.slots[shot.Slot]; fired && before <= shot.Time {
			d.gaps[l.self] = shot.Time - before
		}
		d.shot, s.tag = *shot, shot.Tag
		for i := range l.early {
			if e := &l.early[i]; e.Shot.Shooter == shot.Shooter && e.Shot.Tag == shot.Tag && shot.Tag != s.lastTag &&
				r.At-e.At <= earlySpan {
				l.keep(shot.Shooter, shot.Number, e)
			}
		}
	}
	s.slots[shot.Slot], s.lastTag = shot.Time, shot.Tag
}

func (l *log) addReport(r *record.Record) {
	switch s := l.shooter(r.Shot.Shooter); {
	case s == nil:
	case r.Shot.Number != 0:
		l.keep(r.Shot.Shooter, r.Shot.Number, r)
	case r.Shot.Tag == s.tag && s.tag != 0:
		l.keep(r.Shot.Shooter, l.number, r)
	default:
		l.early = append(l.early[max(0, len(l.early)+1-keptReports):], *r)
	}
}

// epochs is the latest terms of one log.
type epochs []*claim.Terms

// add reports whether the terms are whole.
func (e *epochs) add(terms *claim.Terms) bool {
	if terms == nil || terms.Rules == nil {
		return false
	}
	*e = append((*e)[max(0, len(*e)+1-keptEpochs):], terms)
	return true
}

func (e epochs) find(epoch claim.Epoch) *claim.Terms {
	if i := slices.IndexFunc(e, func(t *claim.Terms) bool { return t.Epoch == epoch }); i >= 0 {
		return e[i]
	}
	return nil
}
