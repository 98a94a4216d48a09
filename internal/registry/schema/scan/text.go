package scan

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A byte that is not part of valid UTF-8 is written as the lone surrogate rawByte + byte, which no text contains.
const rawByte = 0xdc00

const (
	escapes   = "\"\\/bfnrt"
	unescaped = "\"\\/\b\f\n\r\t"
)

// Text reads a string. The result may be part of Data.
func (s *Scanner) Text() ([]byte, error) {
	if s.Peek() != '"' {
		return nil, s.Expected("a string")
	}
	var text []byte
	data, start := s.Data, s.Pos+1
	for i := start; i < len(data) && data[i] != '\n'; {
		switch c := data[i]; {
		case c == '"':
			s.Pos = i + 1
			if text == nil {
				return data[start:i], nil
			}
			return append(text, data[start:i]...), nil
		case c == '\\':
			var size int
			if text, size = unescape(append(text, data[start:i]...), data[i:]); size == 0 {
				return nil, Errorf(i, `this is not a valid escape. Write a backslash as \\.`)
			}
			i += size
			start = i
		case c < ' ':
			return nil, Errorf(i, `a string cannot hold a control character. Write it as \u%04x.`, c)
		default:
			i++
		}
	}
	return nil, Errorf(s.Pos, "this string has no closing quote on its line.")
}

// unescape appends the meaning of the escape that starts data, and returns its length, or 0 if it is not valid.
func unescape(dst, data []byte) ([]byte, int) {
	if len(data) < 2 {
		return dst, 0
	}
	if i := strings.IndexByte(escapes, data[1]); i >= 0 {
		return append(dst, unescaped[i]), 2
	}
	switch r := codeUnit(data); {
	case r < 0:
	case !utf16.IsSurrogate(r):
		return utf8.AppendRune(dst, r), 6
	case r >= rawByte+0x80 && r <= rawByte+0xff:
		return append(dst, byte(r)), 6
	default:
		if r = utf16.DecodeRune(r, codeUnit(data[6:])); r != utf8.RuneError {
			return utf8.AppendRune(dst, r), 12
		}
	}
	return dst, 0
}

func codeUnit(data []byte) rune {
	if len(data) >= 6 && data[0] == '\\' && data[1] == 'u' {
		if unit, err := strconv.ParseUint(string(data[2:6]), 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}

// AppendText appends text as a JSON string that Text reads back exactly, and that holds no control character.
func AppendText[T string | []byte](dst []byte, text T) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			if r, size = utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))])); size == 1 {
				r = rawByte + rune(text[i])
			}
		}
		switch {
		case r >= ' ' && r < 0x7f && r != '"' && r != '\\':
			dst = append(dst, byte(r))
		case r >= 0xa0 && size > 1:
			dst = append(dst, text[i:i+size]...)
		case strings.ContainsRune(unescaped, r):
			dst = append(dst, '\\', escapes[strings.IndexRune(unescaped, r)])
		default:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
	}
	return append(dst, '"')
}

// Quote returns text as a message shows it: quoted, of modest length, and safe on a terminal.
func Quote(text string) string { return string(AppendText(nil, Shorten(text))) }

// Shorten cuts text that is too long for a message.
func Shorten(text string) string {
	const longest = 80
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}
