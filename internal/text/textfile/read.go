// Package textfile reads text files as people's editors save them.
package textfile

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/molt-engine/molt/internal/files"
)

// EncodingError is text in an encoding that Decode does not take.
type EncodingError struct {
	Line, Column int
	Problem      string
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("%d:%d: %s. Save the file as UTF-8", e.Line, e.Column, e.Problem)
}

// Read returns the decoded text of an ordinary file of at most limit bytes. Its errors name the file, and one for a
// missing file is fs.ErrNotExist.
func Read(path string, limit int64) ([]byte, error) {
	data, err := files.Read(path, limit)
	if err != nil {
		return nil, err
	}
	if data, err = Decode(data); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return data, nil
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 whose lines end in \n. It never changes data, and
// returns it uncopied if it is that already. An error is an *EncodingError.
func Decode(data []byte) ([]byte, error) {
	text := data
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // no mark starts with ASCII, so most files need no copy
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // damage becomes U+FFFD, not an error
		if i := bytes.IndexRune(text, utf8.RuneError); i >= 0 && utf8.Valid(text) && !utf8.Valid(data) {
			return nil, refuse(text, i, "the UTF-16 text is damaged here")
		}
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if i := bytes.IndexByte(text, 0); i >= 0 {
		return nil, refuse(text, i, "this is not text: it holds a zero byte")
	}
	if utf8.Valid(text) {
		return text, nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return nil, refuse(text, i, fmt.Sprintf("the byte 0x%02X is not UTF-8", text[i]))
		}
		i += size
	}
}

func refuse(text []byte, offset int, problem string) error {
	line, column := Position(text, offset)
	return &EncodingError{Line: line, Column: column, Problem: problem}
}

// Position returns the line and column, in characters and from 1, of a byte offset in decoded text.
func Position(text []byte, offset int) (line, column int) {
	before := text[:min(max(offset, 0), len(text))]
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
}
