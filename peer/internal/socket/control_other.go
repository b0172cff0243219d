//go:build !linux && !darwin

package socket

import (
	"net/netip"
	"syscall"
)

// On these systems a wildcard socket sends from the address that the system picks, and quic-go sends no batches.

func reportDestinations(syscall.RawConn, bool) error { return nil }

func destination([]byte) netip.Addr { return netip.Addr{} }

func cutSegmentSize(dst, control []byte) (size int, others []byte) { return 0, append(dst, control...) }
