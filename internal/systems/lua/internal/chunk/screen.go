package chunk

import (
	"bytes"
	"fmt"
	"strconv"
)

// These keep the parser's memory, and the compiler's stack, within a few hundred megabytes.
const (
	maxTokens = 4_000_000
	maxDepth  = 10_000

	tooDeep = "this is nested too deeply. Split it into several statements or functions"
)

// screener goes over a file before the parser, which has no limits of its own.
type screener struct {
	text    []byte
	at      int
	tokens  int
	depth   int   // brackets, blocks and operators that may be waiting for their end
	opened  []int // the depth inside each bracket or block that is open
	problem string
}

// screen refuses a file that is too long or too deep to parse. It returns a copy with blanks in place of the comments
// and the rarer white space, some of which the parser does not know.
func screen(name string, text []byte) ([]byte, error) {
	s := &screener{text: bytes.Clone(text), opened: []int{0}}
	if s.starts("#") {
		s.blankLine()
	}
	for s.at < len(s.text) {
		start := s.at
		s.next()
		switch {
		case s.tokens > maxTokens:
			s.problem = fmt.Sprintf("the file has more than %d names, values and signs. Split it", maxTokens)
		case s.depth > maxDepth:
			s.problem = tooDeep
		}
		if s.problem != "" {
			return nil, &Error{File: name, Line: 1 + bytes.Count(s.text[:start], []byte("\n")), Message: s.problem}
		}
	}
	return s.text, nil
}

func (s *screener) starts(prefix string) bool { return bytes.HasPrefix(s.text[s.at:], []byte(prefix)) }

func (s *screener) skip(most int, accept func(byte) bool) []byte {
	start := s.at
	for s.at < min(start+most, len(s.text)) && accept(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isWord(c byte) bool  { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func inLine(c byte) bool  { return c != '\n' && c != '\r' }

func blank(text []byte) {
	for i, c := range text {
		if inLine(c) {
			text[i] = ' '
		}
	}
}

func (s *screener) blankLine() { blank(s.skip(len(s.text), inLine)) }

// next passes over a token, a comment or a blank.
func (s *screener) next() {
	start := s.at
	switch c := s.text[start]; {
	case c == ' ' || '\t' <= c && c <= '\r':
		s.at++
		blank(s.text[start:s.at])
		return
	case s.starts("--"):
		s.at += 2
		if !s.longBracket() {
			s.blankLine()
		}
		blank(s.text[start:s.at])
		return
	case c == '"' || c == '\'':
		s.quoted(c)
	case isWord(c):
		s.nest(string(s.skip(len(s.text), isWord)))
	case s.starts(".."):
		s.at += 2
		s.nest("..")
	case s.starts("==") || s.starts("~=") || s.starts("<=") || s.starts(">="):
		s.at += 2
	case !s.longBracket():
		s.at++
		s.nest(string(s.text[start:s.at]))
	}
	s.tokens++
}

// nest follows how much the parser has to hold at a token.
func (s *screener) nest(token string) {
	last := len(s.opened) - 1
	switch token {
	case "(", "[", "{", "do", "if", "function", "repeat":
		s.depth++
		s.opened = append(s.opened, s.depth)
	case ")", "]", "}", "end", "until":
		if last > 0 {
			s.depth, s.opened = s.opened[last]-1, s.opened[:last]
		}
	case "-", "#", "not", "..", "^":
		s.depth++
	case ",", ";", "=", "then", "while", "for":
		s.depth = s.opened[last]
	}
}

// longBracket passes over the likes of [[this]] or [=[this]=], if one starts here.
func (s *screener) longBracket() bool {
	start := s.at
	if !s.starts("[") {
		return false
	}
	s.at++
	level := s.skip(len(s.text), func(c byte) bool { return c == '=' })
	if !s.starts("[") {
		s.at = start
		return false
	}
	closing := []byte("]" + string(level) + "]")
	if length := bytes.Index(s.text[s.at:], closing); length >= 0 {
		s.at += length + len(closing)
	} else {
		s.problem = fmt.Sprintf("the long string or comment that starts here has no %.20s", closing)
	}
	return true
}

func (s *screener) quoted(quote byte) {
	s.at++
	for s.at < len(s.text) && inLine(s.text[s.at]) {
		c := s.text[s.at]
		s.at++
		switch c {
		case quote:
			return
		case '\\':
			s.escape()
		}
	}
}

func (s *screener) escape() {
	digits := s.skip(3, isDigit)
	switch {
	case len(digits) > 0:
		if _, err := strconv.ParseUint(string(digits), 10, 8); err != nil {
			s.problem = fmt.Sprintf(`escape sequence too large near '\%s'. A byte is at most 255`, digits)
		}
	case s.starts("\r\n") || s.starts("\n\r"):
		s.at += 2
	case s.at < len(s.text):
		s.at++
	}
}
