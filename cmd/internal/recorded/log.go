package recorded

import (
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Log is what one log says of its writer, as of the record last added. It rests on no other log, and does not grow.
type Log struct {
	record.Header
	Self   claim.MemberID // changes if the writer has to join afresh
	Terms  *claim.Terms   // nil until the writer is in the room
	Last   clock.Micros   // the time of the latest record
	Began  clock.Micros   // when damage was first on; 0 until then
	Missed uint64         // records that could not be written

	// The room at the end of play. Members then leave one by one, which changes neither of these.
	Final   *claim.Terms
	Settled []claim.Score     // nil unless a round has settled, with no hit since
	Bodies  []claim.BodyScore // the added bodies' lines of that ledger

	closing bool // somebody has left in good order while damage was off
}

// Add takes the log's next record.
func (l *Log) Add(r *record.Record) {
	l.Last = r.At
	switch {
	case r.Type == record.TypeTerms:
		l.Terms = r.Terms
		if l.Began == 0 && r.Terms.Rules.Damage {
			l.Began = r.At
		}
		if r.Member != l.Self {
			l.Self = r.Member
			l.resume()
		} else if l.Playing() {
			l.Final = r.Terms
		}
	case r.Type == record.TypeHit, r.Entry.Verdict.Damage > 0:
		l.resume()
	case r.Type == record.TypeLeft && r.Why == claim.Left && l.Terms != nil && !l.Terms.Rules.Damage:
		l.closing = true
	case r.Type == record.TypeLedger && r.Settled:
		l.Final = l.Terms
		l.Settled = r.Ledger
		l.Bodies = r.Bodies
	case r.Type == record.TypeGap:
		l.Missed += r.Missed
	}
}

// Playing reports whether play has yet to end.
func (l *Log) Playing() bool { return l.Settled == nil && !l.closing }

// resume notes that what looked like the end of play was not.
func (l *Log) resume() {
	l.Final = l.Terms
	l.Settled = nil
	l.Bodies = nil
	l.closing = false
}

// Clip bounds text from a log, which no honest writer makes longer than a name.
func Clip[Text ~string](text Text) Text {
	if len(text) <= claim.MaxNameLen {
		return text
	}
	return Text(strings.Clone(strings.ToValidUTF8(string(text[:claim.MaxNameLen]), "")))
}
