package child

import (
	"regexp"
	"strings"
	"unicode"
)

// maxTail is how many bytes of a child's standard error are kept.
const maxTail = 4096

// terminalCodes matches the sequences that colour text, move the cursor or name the window.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(\a|\x1b\\)`)

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if extra := len(*t) - maxTail; extra > 0 {
		*t = append((*t)[:0], (*t)[extra:]...)
	}
	return len(p), nil
}

// String returns the text without anything that could command a terminal.
func (t *tail) String() string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			return r
		}
		return -1
	}, terminalCodes.ReplaceAllString(string(*t), "")))
}
