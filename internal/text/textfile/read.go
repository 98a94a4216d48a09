// Package textfile reads text files as people's editors save them, and replaces files whole or not at all.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf16"
	"unicode/utf8"
)

// EncodingError is text in an encoding that Decode does not take.
type EncodingError struct {
	Line, Column int
	Problem      string
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("%d:%d: %s. Save the file as UTF-8", e.Line, e.Column, e.Problem)
}

// Read returns the decoded text of a file of at most limit bytes. Its errors name the file, and one for a missing
// file is fs.ErrNotExist.
func Read(path string, limit int64) ([]byte, error) {
	data, err := readLimited(path, limit)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
	}
	if data, err = Decode(data); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return data, nil
}

var errFolder = errors.New("it is a folder, not a file")

func readLimited(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errFolder
	}
	if info.Size() <= limit {
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := data.ReadFrom(io.LimitReader(file, limit+1)); n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("it is larger than the limit of %s", Size(limit))
}

// Size writes a number of bytes in the largest unit that divides it.
func Size(n int64) string {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if n == 0 || n%1024 != 0 {
			break
		}
		n, unit = n/1024, larger
	}
	return fmt.Sprintf("%d %s", n, unit)
}

// cause strips the operation and the path from an error of package os.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// Decode turns UTF-8 or UTF-16, with or without a byte order mark, into UTF-8 whose lines end in \n. It never
// changes data, and returns it uncopied if it is that already. An error is an *EncodingError.
func Decode(data []byte) (text []byte, err error) {
	has := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case has("\xff\xfe\x00\x00") || has("\x00\x00") && !has("\x00\x00\x00\x00") || len(data) > 3 && data[0] != 0 &&
		string(data[1:4]) == "\x00\x00\x00":
		return nil, refuse(nil, 0, "the text is in UTF-32")
	case has("\xff\xfe"):
		data, err = fromUTF16(data[2:], binary.LittleEndian)
	case has("\xfe\xff"):
		data, err = fromUTF16(data[2:], binary.BigEndian)
	case len(data) > 1 && data[0] != 0 && data[1] == 0:
		data, err = fromUTF16(data, binary.LittleEndian)
	case len(data) > 1 && data[0] == 0 && data[1] != 0:
		data, err = fromUTF16(data, binary.BigEndian)
	}
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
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

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	if len(data) > 0 {
		return nil, refuse(text, len(text), "the UTF-16 text is damaged here")
	}
	return text, nil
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
