//go:build !linux && !darwin

package udp

import (
	"net/netip"
	"syscall"
)

// On these systems a wildcard socket sends from the address that the system picks, and quic-go sends no batches.

func reportDestinations(syscall.RawConn, bool) error { return nil }

func destination([]byte) netip.Addr { return netip.Addr{} }

// CutSegmentSize returns 0, and appends the control messages to dst.
func CutSegmentSize(dst, control []byte) (size int, others []byte) { return 0, append(dst, control...) }
