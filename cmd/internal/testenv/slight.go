package testenv

import (
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// forgeries are reasons that no link or frame rate gives an honest hit, at its shooter or at its keeper.
var forgeries = []claim.Reason{claim.ReasonPower, claim.ReasonCone, "arc", claim.ReasonThrough}

// Slight describes a record that treats a member as a cheat, and is empty for any other.
func Slight(r *record.Record) string {
	switch {
	case r.Type == record.TypeFlag, r.Type == record.TypeAccusation, r.Type == record.TypeCustody:
		return string(r.Type)
	case r.Type == record.TypeDoubt && (r.Doubt.Flag == claim.FlagNoclip || r.Doubt.Flag == claim.FlagFolded):
		return "doubt of " + string(r.Doubt.Flag)
	case slices.Contains(forgeries, r.Fault):
		return fmt.Sprint(r.Type, " for ", r.Fault)
	case r.As == record.Authority && slices.Contains(forgeries, r.Ruling.Reason):
		return fmt.Sprint("verdict of ", r.Ruling.Reason)
	}
	return ""
}
