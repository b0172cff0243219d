package sidecar

import (
	"errors"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// The API's own codes, besides those of packages claim and codec.
const (
	errHelloFirst    claim.Code = "hello_first"
	errBadToken      claim.Code = "bad_token"
	errVersion       claim.Code = "version"
	errUnknownOp     claim.Code = "unknown_op"
	errAmbiguousRoom claim.Code = "ambiguous_room"
	errUnknownView   claim.Code = "unknown_view"
	errFailed        claim.Code = "failed" // through no fault of the request, as when the disk is full
)

var errTooLong = claim.Errorf(codec.ErrTooLarge, "", "a message may have at most %d bytes", MaxMessage)

func invalid(field, format string, args ...any) error {
	return claim.Errorf(claim.ErrInvalid, field, format, args...)
}

func coded(err error) *claim.Error {
	if known, ok := errors.AsType[*claim.Error](err); ok || err == nil {
		return known
	}
	return &claim.Error{Code: errFailed, Message: err.Error()}
}

// listed gives a message the choices that would have been right.
func listed[T any](choices []T, name func(T) string) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = name(choice)
	}
	return strings.Join(names, ", ")
}
