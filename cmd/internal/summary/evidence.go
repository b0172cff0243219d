package summary

import (
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// evidence is what the summary keeps of the logs. It grows with shots and entries, but not with poses.
type evidence struct {
	cheat   string // see Dir
	logs    []*log
	writers map[claim.MemberID]*log
	keys    map[claim.MemberID]claim.Key
	roster  []claim.Member // one for each key, in the order first seen
	terms   map[claim.Epoch]*claim.Terms

	shots     map[shotID]shot
	heard     map[hearing]uint64 // the number of the last shot
	hits      []hit
	rulings   map[question][]ruling // of authorities
	seconds   []ruling              // second answers, in shadow mode
	pastCap   map[question]bool
	entries   map[entryID]*entry
	sent      map[sight]question // the first claim of each, in a match with a cheat
	cuts      []cut
	handovers []handover
	waits     []float64 // milliseconds from a hit to its verdict

	warnings []string
}

// log is the state of one log, as of the record last added.
type log struct {
	record.Header
	self   claim.MemberID
	terms  *claim.Terms
	alive  bool
	asked  map[question]clock.Micros // when each hit was seen, until it has a verdict
	missed uint64
	pace   pace

	// The room at the end of play. Members then leave one by one, which changes none of this.
	final   *claim.Terms
	settled []claim.Score // nil unless a round has settled, with no hit since
	routes  map[claim.MemberID]claim.Route
	closing bool // somebody has left in good order while damage was off
}

func newEvidence() *evidence {
	return &evidence{
		writers: map[claim.MemberID]*log{}, keys: map[claim.MemberID]claim.Key{}, terms: map[claim.Epoch]*claim.Terms{},
		shots: map[shotID]shot{}, rulings: map[question][]ruling{}, entries: map[entryID]*entry{},
		heard: map[hearing]uint64{}, pastCap: map[question]bool{}, sent: map[sight]question{},
	}
}

func (e *evidence) warn(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

// open starts a log. All its records must be added before the next is opened.
func (e *evidence) open(header record.Header) *log {
	l := &log{Header: header, asked: map[question]clock.Micros{}, routes: map[claim.MemberID]claim.Route{}}
	e.logs = append(e.logs, l)
	return l
}

func (e *evidence) add(l *log, r *record.Record) {
	if e.cheat != "" && l.Name == e.cheat && r.Type != record.TypeTerms && r.Type != record.TypeHit && r.Type != record.TypeRoute &&
		(r.Type != record.TypeShot || r.Shot.Shooter != l.self) {
		return // of a modified client's log, only what it fired and saw is of use
	}
	switch r.Type {
	case record.TypeHandover:
		e.handovers = append(e.handovers, handover{r.Member, l.self, r.Authority, r.Tenure, r.Cut})
	case record.TypeTerms:
		e.addTerms(l, r.Member, r.Terms)
	case record.TypePose:
		l.alive = r.Pose.Alive
		l.pace.add(&r.Pose, l.terms)
	case record.TypeShot:
		// A shooter that crashed may not have logged its last shots, but where it did its word stands.
		id := shotID{r.Shot.Shooter, r.Shot.Number}
		if _, known := e.shots[id]; !known || id.shooter == l.self {
			e.shots[id] = shot{r.Shot.Epoch, r.Shot.Slot}
		}
		e.heard[hearing{id.shooter, l.self}] = max(e.heard[hearing{id.shooter, l.self}], id.shot)
	case record.TypeHit:
		q := question{shotID{l.self, r.Claim.Shot}, r.Claim.Number, r.Claim.Target}
		e.hits = append(e.hits, hit{q, r.Claim.Life, r.Damage, sightOf(l.self, &r.Claim)})
		l.asked[q], l.asked[q.ofShot()] = r.At, r.At
		l.resume()
	case record.TypeRuling:
		e.addRuling(l, r)
	case record.TypeEntry:
		e.addEntry(l, r.At, &r.Entry)
	case record.TypeLeft:
		e.cuts = append(e.cuts, cut{member: r.Member, witness: l.self, number: r.Cut})
		l.closing = l.closing || (r.Why == claim.Left && l.terms != nil && !l.terms.Rules.Damage)
	case record.TypeRoute:
		if r.Route != "" || l.playing() {
			l.routes[r.Member] = r.Route
		}
	case record.TypeLedger:
		if r.Settled {
			l.final, l.settled = l.terms, r.Ledger
		}
	case record.TypeGap:
		l.missed += r.Missed
	default:
	}
}

func (l *log) playing() bool { return l.settled == nil && !l.closing }

// resume notes that what looked like the end of play was not.
func (l *log) resume() { l.final, l.settled, l.closing = l.terms, nil, false }

func (e *evidence) addTerms(l *log, self claim.MemberID, terms *claim.Terms) {
	// The terms that follow a departure are those that made it.
	for i := len(e.cuts) - 1; i >= 0 && e.cuts[i].witness == self && e.cuts[i].host == 0; i-- {
		e.cuts[i].host = terms.Epoch.Host
	}
	if l.terms = terms; self != l.self {
		l.self, l.alive = self, false
		l.resume()
	}
	if l.playing() {
		l.final = terms
	}
	e.writers[self], e.terms[terms.Epoch] = l, terms
	for _, m := range terms.Members {
		e.keys[m.ID] = m.Key
		if i := slices.IndexFunc(e.roster, func(known claim.Member) bool { return known.Key == m.Key }); i < 0 {
			e.roster = append(e.roster, m)
		} else if m.ID == self || m.Team != 0 {
			e.roster[i] = m
		}
	}
}

func (e *evidence) addRuling(l *log, r *record.Record) {
	kept := ruling{Verdict: r.Ruling.Verdict, target: r.Claim.Target, life: r.Ruling.Figures.Life, alive: l.alive}
	limit := r.Ruling.Figures.RewindCap
	measured := limit > 0 || kept.Outcome != claim.Refused // a claim refused for its shot or weapon has no cap
	if kept.Claim != 0 && measured && kept.Age > limit && (r.As == record.Authority || r.As == record.Second) {
		e.pastCap[questionOf(&kept.Verdict, kept.target)] = true
	}
	switch r.As {
	case record.Authority:
		if kept.target != l.self { // a referee's verdict says whether the life had ended
			kept.alive = true
		}
		q := questionOf(&kept.Verdict, kept.target)
		e.rulings[q] = append(e.rulings[q], kept)
		if s := sightOf(q.shooter, &r.Claim); e.cheat != "" && q.claim != 0 && e.sent[s].claim == 0 {
			e.sent[s] = q
		}
	case record.Second:
		e.seconds = append(e.seconds, kept)
	default:
	}
}

func (e *evidence) addEntry(l *log, at clock.Micros, logged *claim.Entry) {
	id := entryID{logged.Target, logged.Authority, logged.Tenure, logged.Number}
	kept := e.entries[id]
	if kept == nil {
		kept = &entry{Entry: *logged}
		e.entries[id] = kept
	}
	kept.disputed = kept.disputed || kept.Entry != *logged
	if logged.Authority == l.self {
		kept.Entry = *logged
		kept.made++
	}
	if logged.Verdict.Damage > 0 {
		l.resume()
	}
	q := questionOf(&logged.Verdict, logged.Target)
	if seen, waiting := l.asked[q]; waiting {
		e.waits = append(e.waits, (at - seen).Millis())
		delete(l.asked, q)
		delete(l.asked, q.ofShot())
	}
}
