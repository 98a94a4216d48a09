package contents

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// literal is a string in a file.
type literal struct {
	text    string
	offset  int
	include bool // it names a header, in an #include
}

const (
	quoted       = `"(?:\\(?s:.)|[^"\\\n])*"`
	singleQuoted = `'(?:\\(?s:.)|[^'\\\n])*'`
)

var (
	// A comment, a directive other than #define, a raw string's start, a string, a number such as 1'000, or a character.
	cppToken = regexp.MustCompile(`//(?:\\\n|.)*|/\*(?s:.*?)\*/|` +
		`#[ \t]*(?:include|embed|line|pragma|error|warning|if|elif)\b.*|` +
		`\b(?:u8|[uUL])?R"[^\s()\\]{0,16}\(|` + quoted + `|\b\d[\w.]*(?:'[\w.]+)+|` + singleQuoted)
	includeLine = regexp.MustCompile(`^#\s*include\s*["<]([^">]+)[">]`)

	// The start of a long comment or string, a comment, or a string.
	luaToken = regexp.MustCompile(`(?:--)?\[=*\[|--.*|` + quoted + `|` + singleQuoted)
)

// cppLiterals joins strings that stand side by side, as the compiler does.
func cppLiterals(text []byte) (found []literal) {
	lastEnd := -1
	for at := 0; ; {
		span := cppToken.FindIndex(text[at:])
		if span == nil {
			return found
		}
		start, token := at+span[0], string(text[at+span[0]:at+span[1]])
		at += span[1]
		var value string
		switch {
		case token[0] == '"':
			value = unescape(token)
		case token[0] == '#':
			if name := includeLine.FindStringSubmatch(token); name != nil {
				found = append(found, literal{name[1], start, true})
			}
			continue
		case token[0] != '/' && strings.HasSuffix(token, "("):
			value, at = upTo(text, at, ")"+token[strings.IndexByte(token, '"')+1:len(token)-1]+`"`)
		default:
			continue
		}
		if lastEnd >= 0 && len(bytes.TrimSpace(text[lastEnd:start])) == 0 {
			found[len(found)-1].text += value
		} else {
			found = append(found, literal{text: value, offset: start})
		}
		lastEnd = at
	}
}

func luaLiterals(text []byte) (found []literal) {
	for at := 0; ; {
		span := luaToken.FindIndex(text[at:])
		if span == nil {
			return found
		}
		start, token := at+span[0], string(text[at+span[0]:at+span[1]])
		at += span[1]
		var value string
		if long := strings.TrimPrefix(token, "--"); len(long) > 1 && strings.Trim(long, "[=") == "" && long[0] == '[' {
			value, at = upTo(text, at, strings.ReplaceAll(long, "[", "]"))
		} else if token[0] != '-' {
			value = unescape(luaEscape.ReplaceAllStringFunc(token, decimalToHex))
		}
		if token[0] != '-' {
			found = append(found, literal{text: value, offset: start})
		}
	}
}

var luaEscape = regexp.MustCompile(`\\(?:\d{1,3}|.)`)

// decimalToHex rewrites Lua's \233, which C++ would read as octal.
func decimalToHex(escape string) string {
	if code, err := strconv.ParseUint(escape[1:], 10, 8); err == nil {
		return fmt.Sprintf(`\x%02x`, code)
	}
	return escape
}

// upTo returns the text from an offset to a mark, and the offset after that.
func upTo(text []byte, from int, mark string) (string, int) {
	before, after, _ := bytes.Cut(text[from:], []byte(mark))
	return string(before), len(text) - len(after)
}

// jsonLiterals passes over comments. A scene may be very large, so it keeps nothing.
func jsonLiterals(text []byte) iter.Seq[literal] {
	return func(yield func(literal) bool) {
		for at := 0; at < len(text); {
			switch rest := text[at:]; {
			case rest[0] == '"':
				end := 1
				for ; end < len(rest) && rest[end] != '"'; end++ {
					if rest[end] == '\\' {
						end++
					}
				}
				if end >= len(rest) || !yield(literal{text: unescape(string(rest[:end+1])), offset: at}) {
					return
				}
				at += end + 1
			case bytes.HasPrefix(rest, []byte("//")):
				_, at = upTo(text, at, "\n")
			case bytes.HasPrefix(rest, []byte("/*")):
				_, at = upTo(text, at+2, "*/")
			default:
				at++
			}
		}
	}
}

// fieldLiterals is for formats that need no quotes. It gives the parts of each line between any of the separators,
// and where that is more than one word, what follows the first word too, as in "mtllib my cave.mtl".
func fieldLiterals(text []byte, separators string) iter.Seq[literal] {
	separates := func(r rune) bool { return strings.ContainsRune(separators, r) }
	return func(yield func(literal) bool) {
		offset := 0
		for line := range bytes.Lines(text) {
			start := offset
			offset += len(line)
			if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
				continue
			}
			for field := range strings.FieldsFuncSeq(string(line), separates) {
				field = strings.TrimSpace(field)
				if !yield(literal{text: field, offset: start}) {
					return
				}
				_, rest, several := strings.Cut(field, " ")
				if several && separators != "" && !yield(literal{text: rest, offset: start}) {
					return
				}
			}
		}
	}
}

// unescape takes the quotes off a string of C++, Lua or JSON, whose escapes agree as far as a path needs.
func unescape(token string) string {
	rest := token[1 : len(token)-1]
	if !strings.Contains(rest, `\`) {
		return rest
	}
	var value []byte
	for rest != "" {
		r, wide, tail, err := strconv.UnquoteChar(rest, 0)
		switch {
		case err != nil && len(rest) > 1: // such as \" or \/
			value, tail = append(value, rest[1]), rest[2:]
		case wide:
			value = append(value, string(r)...)
		default:
			value = append(value, byte(r))
		}
		rest = tail
	}
	return string(value)
}
