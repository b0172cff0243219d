package claim

import "fmt"

// Code is the stable name of a kind of error. A Code is itself an error, for use with errors.Is.
type Code string

// The codes.
const (
	ErrInvalid     Code = "invalid"     // an argument is wrong; Error.Field says which
	ErrNotInRoom   Code = "not_in_room" // still joining, or no longer a member
	ErrNotHost     Code = "not_host"
	ErrNoBody      Code = "no_body" // a spectator cannot do that
	ErrDead        Code = "dead"
	ErrAlive       Code = "alive"
	ErrTooSoon     Code = "too_soon" // for the weapon's interval, a swap, a reload, a respawn or another gain
	ErrNoAmmo      Code = "no_ammo"
	ErrForbidden   Code = "forbidden" // by the rules
	ErrTooLate     Code = "too_late"  // the shot can no longer be claimed
	ErrLimit       Code = "limit"     // a stated size, queue or rate is used up
	ErrUnreachable Code = "unreachable"
	ErrBadInvite   Code = "bad_invite"
	ErrRoomFull    Code = "room_full"
	ErrWrongLevel  Code = "wrong_level" // the room plays on a level that this member does not hold
	ErrKicked      Code = "kicked"
)

func (c Code) Error() string { return string(c) }

// Error is why a call failed. The call has changed nothing.
type Error struct {
	Code    Code
	Field   string // the argument at fault, as the local API spells it; may be empty
	Message string
}

// Errorf returns an Error with a formatted message.
func Errorf(code Code, field, format string, args ...any) error {
	return &Error{Code: code, Field: field, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }
