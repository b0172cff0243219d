package contract

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

// Class is the kind of a failure.
type Class string

// The classes.
const (
	MissedHit    Class = "missed_hit"    // too few hits, one on the wrong part or for the wrong damage, or no samples
	DuplicateHit Class = "duplicate_hit" // too many hits
	WindowError  Class = "window_error"  // a hit in a frame that allows none; under "never", no frame does
	WrongOrder   Class = "wrong_order"
	Overflow     Class = "overflow" // results were lost, so nothing is proved
)

func (c Class) words() string { return strings.ReplaceAll(string(c), "_", " ") }

// Failure is one way in which a contract was broken.
type Failure struct {
	File     string   `json:"file,omitempty"`    // that holds the contract
	Line     int      `json:"line,omitempty"`    // in that file
	Samples  string   `json:"samples,omitempty"` // the file that they were read from
	Contract Contract `json:"contract"`
	Class    Class    `json:"class"`
	Match    string   `json:"match"`
	Attack   uint64   `json:"attack"`
	Target   uint64   `json:"target"` // 0 if the failure is of the whole attack
	// Frames are those of the hits at fault, or of the overflow. Where a hit is lacking they are the first and the last
	// in which it was awaited, and there are none if the attack has no samples and the contract no window.
	Frames  []int  `json:"frames"`
	Message string `json:"message"`

	overtaken uint64 // in a wrong order, the target that should have come first
	evidence  *evidence
}

// MarshalJSON writes a negative ID as its engine did.
func (f Failure) MarshalJSON() ([]byte, error) {
	type plain Failure
	return json.Marshal(struct {
		plain
		Attack json.Number `json:"attack"`
		Target json.Number `json:"target"`
	}{plain(f), json.Number(id(f.Attack)), json.Number(id(f.Target))})
}

// Error returns two lines: the place, the class and what happened, and then the contract. Users' text is quoted.
func (f Failure) Error() string {
	return fmt.Sprintf("%s%s: %s\n    contract: %s%s", f.place(), f.Class.words(), f.Message, f.Contract, f.origin())
}

func (f Failure) place() string {
	if f.File == "" {
		return ""
	}
	return source.Place{File: f.File, Line: f.Line}.String() + ": "
}

// origin says which samples broke the contract, where the contract itself does not.
func (f Failure) origin() string {
	var notes []string
	if f.Match != f.Contract.match {
		notes = append(notes, "match "+source.Quote(f.Match))
	}
	if f.Samples != "" {
		notes = append(notes, source.Place{File: f.Samples}.String())
	}
	if notes == nil {
		return ""
	}
	return " (" + strings.Join(notes, " in ") + ")"
}

// Failures is the result of a check. It is empty if every contract holds.
type Failures []Failure

// Err returns nil, or one error that lists them all.
func (list Failures) Err() error {
	errs := make([]error, len(list))
	for i, f := range list {
		errs[i] = f
	}
	return errors.Join(errs...)
}
