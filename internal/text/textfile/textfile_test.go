package textfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

func inUTF16(order binary.ByteOrder, text string) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(data)
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const clean, windows = "{\n\"é🐈\"\n}", "{\r\n\"é🐈\"\r\n}"
	for _, data := range []string{
		clean, windows, "\ufeff" + windows, strings.ReplaceAll(clean, "\n", "\r"),
		inUTF16(binary.LittleEndian, "\ufeff"+windows), inUTF16(binary.BigEndian, "\ufeff"+clean),
	} {
		if text, err := Decode([]byte(data)); err != nil || string(text) != clean {
			t.Errorf("%q gives %q, %v", data, text, err)
		}
	}
}

func TestUnreadableFilesAreExplained(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if _, err := Read(path, 16); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := Read(filepath.Dir(path), 16); !strings.Contains(fmt.Sprint(err), "it is a folder") {
		t.Errorf("a folder: %v", err)
	}
	for data, want := range map[string]string{
		"a\r\né\xe9":            "a.txt:2:2: the byte 0xE9 is not UTF-8",
		"\xff\xfe\x00\x00":      "a.txt:1:1: this is not text: it holds a zero byte. Save the file as UTF-8",
		"a\x00b\x00":            "a.txt:1:2: this is not text: it holds a zero byte. Save the file as UTF-8",
		"\xff\xfea\x00b":        "a.txt:1:2: the UTF-16 text is damaged",
		"abc\x00":               "not text",
		strings.Repeat("a", 17): "larger than the limit of 16 bytes",
	} {
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path, 16); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}
