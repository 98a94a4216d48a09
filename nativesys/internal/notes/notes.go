// Package notes reads from C++ sources what no compiler will say of them at compile time: every enumerator of an enum,
// and which namespaces are inline.
//
// A compiler names a value on request, so the SDK learns one name for each value from -1 to 127. That leaves out aliases
// and all other values. The build therefore links each library with the notes on its sources, the library hands them
// back in its description, and package describe completes its types from them. The sources are not preprocessed, so a
// note is believed only where it agrees with all that the compiler said.
//
// Notes are lines of tokens with spaces between them:
//
//	enum game::Slot albedo , normal , diffuse = albedo
//	inline game::v1
package notes

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/files"
)

// largestSource is the size of the largest file that is read. Beyond it there are only generated tables.
const largestSource = 4 << 20

// Source returns a C++ file that holds the notes on some sources and headers, or nil if there are none. It includes
// nothing, and depends only on the tokens of the definitions. A file that cannot be read gives no notes.
func Source(paths []string) []byte {
	var lines []string
	for _, path := range paths {
		if text, err := files.Read(path, largestSource); err == nil {
			lines = append(lines, scan(text)...)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	var source bytes.Buffer
	source.WriteString(`extern "C" [[gnu::visibility("hidden")]] const char molt_notes[] =`)
	for _, line := range slices.Compact(lines) {
		source.WriteString("\n\"")
		for _, c := range []byte(line) {
			if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' {
				fmt.Fprintf(&source, `\%03o`, c)
			} else {
				source.WriteByte(c)
			}
		}
		source.WriteString(`\n"`)
	}
	source.WriteString(";\n")
	return source.Bytes()
}

// Notes are those of one library. The zero value has none.
type Notes struct {
	enums  map[string][]string // the bodies of the definitions of each name
	inline map[string]bool     // by qualified name
}

// Parse reads the text that a library hands back. It passes over what it does not understand.
func Parse(text string) Notes {
	n := Notes{enums: map[string][]string{}, inline: map[string]bool{}}
	for line := range strings.SplitSeq(text, "\n") {
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "enum":
			name, body, _ := strings.Cut(rest, " ")
			n.enums[name] = append(n.enums[name], body)
		case "inline":
			n.inline[rest] = true
		}
	}
	return n
}

// WithoutInline returns a qualified name less its inline namespaces.
func (n Notes) WithoutInline(name string) string {
	parts := strings.Split(name, "::")
	var kept []string
	for i, part := range parts {
		if i == len(parts)-1 || !n.inline[strings.Join(parts[:i+1], "::")] {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "::")
}
