package level

import (
	"strings"

	"github.com/tailscale/hujson"

	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// Trivia is what stands between two tokens: space, comments, and a comma.

const (
	breaks = "\r\n"
	spaces = " \t" + breaks
)

// standardize returns text with spaces for its comments and trailing commas, so that offsets in one are those in the
// other. Plain JSON is not given to hujson, whose tree takes twenty times the memory of the text.
func standardize(text string) ([]byte, error) {
	s := scan.Scanner{Data: []byte(text)}
	if s.Skip(scenefile.MaxNesting) == nil && s.End() == nil {
		return s.Data, nil
	}
	// To hujson, only \n ends a comment.
	return hujson.Standardize([]byte(strings.ReplaceAll(text, "\r", "\n") + "\n"))
}

// outsideComments returns the offset of the first of some characters that is in no comment, or -1. It also reports
// whether it met a // comment that nothing ends.
func outsideComments(trivia, chars string) (at int, unended bool) {
	for i := 0; i < len(trivia); i++ {
		switch rest := trivia[i:]; {
		case strings.HasPrefix(rest, "/*"):
			i += strings.Index(rest[2:], "*/") + 3
		case strings.HasPrefix(rest, "//"):
			end := strings.IndexAny(rest, breaks)
			if end < 0 {
				return -1, true
			}
			i += end - 1
		case strings.IndexByte(chars, rest[0]) >= 0:
			return i, false
		}
	}
	return -1, false
}

// cutLine divides trivia at the end of its first line. Trivia that ends no line is all rest.
func cutLine(trivia string) (line, rest string) {
	at, _ := outsideComments(trivia, breaks)
	return trivia[:max(at, 0)], trivia[max(at, 0):]
}

// cutLastLine divides trivia at its last line break, which goes to the second part.
func cutLastLine(trivia string) (lines, last string) {
	start := 0
	for next := 0; ; {
		at, _ := outsideComments(trivia[next:], breaks)
		if at < 0 {
			return trivia[:start], trivia[start:]
		}
		start = next + at
		next = start + len(lineBreak(trivia[start:]))
	}
}

func startsLine(trivia string) bool { return trivia != "" && strings.IndexByte(breaks, trivia[0]) >= 0 }
func hasComment(trivia string) bool { return strings.Contains(trivia, "/") }

// indentation returns the last line break of trivia, if it has one, with the space that follows.
func indentation(trivia string) string {
	_, last := cutLastLine(trivia)
	return last[:len(last)-len(strings.TrimLeft(last, spaces))]
}

// deeper returns an indentation of one more level.
func deeper(indent string) string {
	if strings.Contains(indent, "\t") {
		return indent + "\t"
	}
	return indent + "  "
}

// lineBreak returns the first line break in a text, or \n if there is none.
func lineBreak(text string) string {
	at := strings.IndexAny(text, breaks)
	switch {
	case at < 0:
		return "\n"
	case strings.HasPrefix(text[at:], "\r\n"):
		return "\r\n"
	}
	return text[at : at+1]
}
