// Package scan reads JSON in place, one token at a time. Unlike encoding/json it tells where each token is, leaves
// numbers as text, shows duplicate keys to its caller, and keeps strings that are not UTF-8.
package scan

import (
	"fmt"
	"unicode/utf8"
)

// Error is a mistake at a place in a JSON text.
type Error struct {
	Offset  int    // in bytes from the start of the text
	Path    string // of the field, such as items[0].name; empty for the value itself
	Message string
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Message
	}
	return e.Path + ": " + e.Message
}

// Errorf returns an *Error at offset.
func Errorf(offset int, format string, args ...any) error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Duplicate returns the error for a key that an object holds twice.
func Duplicate(offset int, key []byte) error {
	return Errorf(offset, "the key %s appears twice. Remove one of them.", Quote(string(key)))
}

// Scanner is a position in a JSON text. A copy of it is a bookmark.
type Scanner struct {
	Data []byte
	Pos  int
}

// Peek moves to the next token and returns its first byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	data, i := s.Data, s.Pos
	for ; uint(i) < uint(len(data)); i++ {
		if c := data[i]; c > ' ' || spaces>>c&1 == 0 {
			s.Pos = i
			return c
		}
	}
	s.Pos = i
	return 0
}

const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r'

var structural = [256]bool{'{': true, '}': true, '[': true, ']': true, '"': true}

// Pass is Skip for a value that Skip has checked before, and is several times quicker.
func (s *Scanner) Pass() error {
	if c := s.Peek(); c != '{' && c != '[' {
		return s.Skip(0)
	}
	data, depth := s.Data, 0
	for i := s.Pos; uint(i) < uint(len(data)); i++ {
		switch c := data[i]; {
		case !structural[c]:
		case c == '"':
			for i++; uint(i) < uint(len(data)) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case c == '{' || c == '[':
			depth++
		default:
			if depth--; depth == 0 {
				s.Pos = i + 1
				return nil
			}
		}
	}
	return Errorf(s.Pos, "this value has no end.")
}

// Offset moves to the next token and returns where it is.
func (s *Scanner) Offset() int {
	s.Peek()
	return s.Pos
}

// Word consumes true, false or null if it comes next.
func (s *Scanner) Word(word string) bool {
	if s.Peek() != word[0] || len(s.Data)-s.Pos < len(word) || string(s.Data[s.Pos:s.Pos+len(word)]) != word {
		return false
	}
	s.Pos += len(word)
	return true
}

func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.Pos++
	return true
}

// Expected returns an error saying that the next token is not what it should be.
func (s *Scanner) Expected(what string) error {
	return Errorf(s.Offset(), "expected %s, found %s.", what, s.describeNext())
}

func (s *Scanner) describeNext() string {
	switch s.Peek() {
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	if s.Pos >= len(s.Data) {
		return "the end of the text"
	}
	ahead := *s
	if ahead.Peek() == '"' {
		if text, err := ahead.Text(); err == nil {
			return Quote(string(text))
		}
	} else if ahead.Skip(0) == nil {
		return Shorten(string(s.Data[s.Pos:ahead.Pos]))
	}
	r, _ := utf8.DecodeRune(s.Data[s.Pos:])
	return fmt.Sprintf("%q", r)
}

// End checks that nothing but space is left.
func (s *Scanner) End() error {
	if s.Offset() < len(s.Data) {
		return s.Expected("nothing more")
	}
	return nil
}

// Object reads an object. member gets each key and its offset, and must consume the value.
func (s *Scanner) Object(member func(key []byte, at int) error) error {
	if !s.take('{') {
		return s.Expected("an object")
	}
	for first := true; !s.take('}'); first = false {
		if !first && !s.take(',') {
			return s.Expected("a comma or }")
		}
		if s.Peek() != '"' {
			return s.Expected("a key in double quotes")
		}
		at := s.Pos
		key, err := s.Text()
		if err != nil {
			return err
		}
		if !s.take(':') {
			return s.Expected("a colon")
		}
		if err := member(key, at); err != nil {
			return err
		}
	}
	return nil
}

// Array reads an array. item must consume each element.
func (s *Scanner) Array(item func(i int) error) error {
	if !s.take('[') {
		return s.Expected("an array")
	}
	for i := 0; !s.take(']'); i++ {
		if i > 0 && !s.take(',') {
			return s.Expected("a comma or ]")
		}
		if err := item(i); err != nil {
			return err
		}
	}
	return nil
}

// AtNumber reports whether a number comes next.
func (s *Scanner) AtNumber() bool {
	c := s.Peek()
	return c == '-' || c-'0' < 10
}

// Number reads a number and returns its text.
func (s *Scanner) Number() ([]byte, error) {
	if !s.AtNumber() {
		return nil, s.Expected("a number")
	}
	start := s.Pos
	s.either('-', '-')
	first := s.Pos
	ok := s.digits() && (s.Data[first] != '0' || s.Pos == first+1)
	if s.either('.', '.') {
		ok = s.digits() && ok
	}
	if s.either('e', 'E') {
		s.either('+', '-')
		ok = s.digits() && ok
	}
	if !ok {
		return nil, Errorf(start, "%s is not a JSON number. Write it like 7, -0.5 or 1e3.",
			Shorten(string(s.Data[start:s.Pos])))
	}
	return s.Data[start:s.Pos], nil
}

func (s *Scanner) either(a, b byte) bool {
	if s.Pos >= len(s.Data) || s.Data[s.Pos] != a && s.Data[s.Pos] != b {
		return false
	}
	s.Pos++
	return true
}

func (s *Scanner) digits() bool {
	i := s.Pos
	for i < len(s.Data) && s.Data[i]-'0' < 10 {
		i++
	}
	found := i > s.Pos
	s.Pos = i
	return found
}

// TooDeep is the message for a value that exceeds its allowance of nesting.
const TooDeep = "objects and arrays are nested too deeply."

// Skip checks and consumes a value that holds at most depth levels of objects and arrays.
func (s *Scanner) Skip(depth int) (err error) {
	switch c := s.Peek(); {
	case c == '"':
		_, err = s.Text()
	case (c == '{' || c == '[') && depth <= 0:
		err = Errorf(s.Pos, TooDeep)
	case c == '{':
		err = s.Object(func([]byte, int) error { return s.Skip(depth - 1) })
	case c == '[':
		err = s.Array(func(int) error { return s.Skip(depth - 1) })
	case s.AtNumber():
		_, err = s.Number()
	case s.Word("null") || s.Word("true") || s.Word("false"):
	case s.Pos >= len(s.Data):
		err = Errorf(s.Pos, "expected a value, found the end of the text.")
	default:
		r, _ := utf8.DecodeRune(s.Data[s.Pos:])
		err = Errorf(s.Pos, "expected a value, found %q. Text goes in double quotes.", r)
	}
	return err
}
