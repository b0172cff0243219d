// Package terminal keeps users' text from driving a terminal.
package terminal

import (
	"strconv"
	"strings"
)

// Escape makes text that may hold a user's bytes safe to print.
func Escape(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) || r == '\ufffd' }) {
		return strconv.Quote(text)
	}
	return text
}

// EscapeLines is Escape for text whose line breaks are hitclaim's own.
func EscapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return strings.Join(lines, "\n")
}
