package tune

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// report is what a game's own hit registration found. Its shot's number is 0 until its tag has been seen.
type report struct {
	question
	by     claim.MemberID
	damage float64
}

type tag struct {
	shooter claim.MemberID
	value   uint32
}

// tags finds the shots that one log's reports name by tag. A report means the latest shot with its tag or, since a
// game's own messages can outrun the shot, the first to come.
type tags struct {
	latest map[tag]uint64
	early  map[tag][]*report
}

func newTags() tags { return tags{map[tag]uint64{}, map[tag][]*report{}} }

func (t tags) fired(s *claim.Shot) {
	key := tag{s.Shooter, s.Tag}
	t.latest[key] = s.Number
	for _, r := range t.early[key] {
		r.shot.number = s.Number
	}
	delete(t.early, key)
}

func (t tags) report(by claim.MemberID, r *record.Record) *report {
	made := &report{question{numbered{r.Shot.Shooter, r.Shot.Number}, r.Member}, by, r.Damage}
	if key := (tag{r.Shot.Shooter, r.Shot.Tag}); r.Shot.Number == 0 {
		if made.shot.number = t.latest[key]; made.shot.number == 0 {
			t.early[key] = append(t.early[key], made)
		}
	}
	return made
}

// findings is the game's side of the comparison.
type findings struct {
	damage    map[question]judgement
	reported  map[numbered]bool
	unmatched int
}

// findings adds up one member's reports on a question, as of pellets or blows. Another's on the same one are repeats.
func (e *evidence) findings() findings {
	f := findings{damage: map[question]judgement{}, reported: map[numbered]bool{}}
	for _, r := range e.reports {
		switch j, known := f.damage[r.question]; {
		case e.cheats[r.by]:
		case e.shots[r.shot].terms == nil:
			f.unmatched++
		case !known || j.by == r.by:
			f.damage[r.question], f.reported[r.shot] = judgement{by: r.by, damage: j.damage + r.damage}, true
		}
	}
	return f
}
