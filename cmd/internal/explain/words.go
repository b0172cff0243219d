package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
)

func subject(claimNumber uint64) string {
	if claimNumber == 0 {
		return "the shot"
	}
	return fmt.Sprint("claim ", claimNumber)
}

func times(n int) string {
	return cmp.Or(map[int]string{1: "once", 2: "twice"}[n], fmt.Sprint(n, " times"))
}

func ms(span clock.Micros) string { return fmt.Sprintf("%.0f ms", span.Millis()) }

// number keeps a thousandth, which is the least damage, and a millimetre in a game that measures in metres.
func number(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.3f", value), "0"), ".")
}

// Check is one of the verifier's checks. Those that are true or false have no figures.
type Check struct {
	Name     claim.Reason  `json:"name"`
	Status   verify.Status `json:"status"`
	Measured *float64      `json:"measured,omitempty"`
	Limit    *float64      `json:"limit,omitempty"`
	Unit     verify.Unit   `json:"unit,omitempty"`
	Note     string        `json:"note,omitempty"`
}

// checks lists those of a ruling, or of a shot's arrival.
func checks(logged *verify.Logged) (list []Check) {
	for _, step := range verify.Trace(logged) {
		c := Check{Name: step.Reason, Status: step.Status, Unit: step.Unit, Note: step.Note}
		if step.Unit != "" {
			c.Measured, c.Limit = &step.Measured, &step.Limit
		}
		list = append(list, c)
	}
	return list
}

// because gives a reason in plain words, and then its code, by which lists are filtered.
func because(reason claim.Reason, outcome claim.Outcome) string {
	if words := verify.Sentence(reason, outcome); words != "" {
		return fmt.Sprintf("because %s (%s)", words, reason)
	}
	return fmt.Sprintf("for %s", reason)
}
