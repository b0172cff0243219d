package explain

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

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
func (d *dossier) checks(n *note) (list []Check) {
	logged := verify.Logged{Terms: d.terms, Weapon: d.weapon, By: n.by, Claim: n.Claim, Abstained: n.As == record.Abstained}
	if arrival := d.arrival(n.by); arrival != nil {
		logged.Fault = arrival.Fault
	}
	if gap, known := d.gaps[n.by]; known {
		logged.SinceLast = &gap
	}
	if n.Type == record.TypeRuling {
		logged.Ruling = &n.Ruling
	}
	for _, step := range verify.Trace(&logged) {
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
