package level

import (
	"bytes"
	"iter"
	"strings"
)

// keywords are the words that start a statement: those that obey reads, those that it refuses, and those that it skips.
var keywords = func() map[string]bool {
	set := map[string]bool{}
	for keyword := range strings.FieldsSeq(`v f fo l p o g
		surf curv curv2 bsp bzp cdc cdp call
		vt vn vp vc vw s mg mtllib usemtl maplib usemap lod bevel c_interp d_interp shadow_obj trace_obj ctech stech
		cstype deg bmat step`) {
		set[keyword] = true
	}
	return set
}()

// statements yields each OBJ statement and the number of its first line, with comments dropped and continued lines
// joined. A statement is valid until the next.
func statements(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var joined []byte
		for number, start := 1, 1; len(text) > 0; number++ {
			var line []byte
			line, text = cutLine(text)
			line = bytes.TrimPrefix(line, []byte(byteOrderMark)) // files get concatenated
			line, continues := bytes.CutSuffix(bytes.TrimSpace(uncomment(line)), []byte(`\`))
			if continues || len(joined) > 0 {
				joined = append(append(joined, line...), ' ')
				if continues && len(text) > 0 && !startsStatement(text) {
					continue
				}
				line, joined = bytes.TrimSpace(joined), joined[:0]
			}
			if len(line) > 0 && !yield(start, line) {
				return
			}
			start = number + 1
		}
	}
}

// startsStatement reports whether the first line has a keyword. A backslash before such a line is the end of a Windows
// path or a slip, and to join the two would lose a face or a vertex.
func startsStatement(text []byte) bool {
	line, _ := cutLine(text)
	keyword, _ := word(bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark))))
	return keywords[string(bytes.TrimSuffix(keyword, []byte(`\`)))]
}

// cutLine ends a line at LF, CRLF or CR.
func cutLine(text []byte) (line, rest []byte) {
	for i, c := range text {
		if c == '\n' || c == '\r' {
			if c == '\r' && i+1 < len(text) && text[i+1] == '\n' {
				return text[:i], text[i+2:]
			}
			return text[:i], text[i+1:]
		}
	}
	return text, nil
}

// uncomment keeps a # inside a name, as in "o Box#2".
func uncomment(line []byte) []byte {
	i := bytes.IndexByte(line, '#')
	if i < 0 {
		return line
	}
	if keyword, _ := word(line); string(keyword) != "o" && string(keyword) != "g" {
		return line[:i]
	}
	for ; i < len(line); i++ {
		if line[i] == '#' && isBlank(line[i-1]) {
			break
		}
	}
	return line[:i]
}

// word returns the first word, which is empty if there is none, and what follows it.
func word(text []byte) (head, rest []byte) {
	start := 0
	for start < len(text) && isBlank(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
