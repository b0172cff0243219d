package tune

import (
	"strconv"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// A knob is one limit that is tuned. max_tolerance is none: it keeps its proportion to tolerance.
type knob int

const (
	maxRewind knob = iota
	rewindCap
	backtrackSlack
	tolerance
	originTolerance
	knobs
)

var keys = [knobs]string{"max_rewind", "rewind_cap", "backtrack_slack", "tolerance", "origin_tolerance"}

// limits has a value for each knob: times in milliseconds, and lengths in the room's units.
type limits [knobs]float64

// ceilings are the most that the rules allow.
var ceilings = limits{1500, 1500, 1500, 1e7, 1e7}

func limitsOf(r *rules.Rules) limits {
	return limits{r.MaxRewind.Millis(), r.RewindCap.Millis(), r.BacktrackSlack.Millis(), r.Tolerance, r.OriginTolerance}
}

func (l limits) keeps(need limits) bool {
	for k := range knobs {
		if need[k] > l[k] {
			return false
		}
	}
	return true
}

func (k knob) isTime() bool { return k < tolerance }

// format writes a value as a setting has it.
func (k knob) format(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if k.isTime() {
		return text + "ms"
	}
	return text
}
