//go:build !linux

package soak

import (
	"context"
	"errors"
	"io"
)

var errNotLinux = errors.New("a soak needs Linux's network namespaces; " +
	"on this system, try a relay with hitclaim match --route relay, or --route circuit")

// Check says why this machine cannot run a soak.
func Check() error { return errNotLinux }

// Run fails.
func Run(context.Context, Config) (*Result, error) { return nil, errNotLinux }

// Inside fails.
func Inside(context.Context, io.Reader, io.Writer, io.Writer) error { return errNotLinux }
