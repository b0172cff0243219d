package rules

import (
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

// quote makes a user's text short, and safe for a terminal.
func quote(text string) string { return source.Quote(text) }

// series joins words as "a, b or c".
func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// nearest returns the name that word is most likely a slip for.
func nearest(word string, names []string) (best string, ok bool) {
	word = strings.ToLower(source.Clip(word))
	least := 2 + len(word)/4
	for _, name := range names {
		d := distance(word, name)
		if strings.TrimSuffix(word, "y")+"ies" == name {
			d = 1
		}
		if d < least {
			best, least = name, d
		}
	}
	return best, best != ""
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
