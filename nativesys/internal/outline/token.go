package outline

import (
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	word      tokenKind = iota // an identifier or a keyword
	literal                    // a number, character or string, with its suffix
	mark                       // an operator or a punctuator
	directive                  // a whole line that starts with #
)

// origin is a file, as a line marker gives it.
type origin struct {
	quoted string
	system bool // warnings are off
}

func (o *origin) path() string {
	if path, err := strconv.Unquote(o.quoted); err == nil {
		return path
	}
	return strings.Trim(o.quoted, `"`)
}

type token struct {
	text         string
	file         *origin
	line, column int32
	kind         tokenKind
}

// suffix returns the name of the literal operator that a literal may call, or "".
func (t token) suffix() string {
	at := strings.LastIndexAny(t.text, `"'`) + 1
	if isDigit(t.text[0]) || t.text[0] == '.' {
		at = strings.IndexByte(t.text, '_')
		if at < 0 {
			at = strings.LastIndexAny(t.text, "0123456789.") + 1
		}
	}
	if at == len(t.text) {
		return ""
	}
	return `""` + t.text[at:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c == '\\' || c >= 0x80
}

// lexer reads preprocessed text, which has no comments. It gives line markers as directives, and leaves their meaning
// to its caller.
type lexer struct {
	text          string
	at, lineStart int
	file          *origin
	line          int32
}

func (l *lexer) next() (token, bool) {
	for ; l.at < len(l.text) && l.text[l.at] <= ' '; l.at++ {
		if l.text[l.at] == '\n' {
			l.line++
			l.lineStart = l.at + 1
		}
	}
	if l.at == len(l.text) {
		return token{}, false
	}
	rest := l.text[l.at:]
	kind, size := measure(rest)
	t := token{text: rest[:size], file: l.file, line: l.line, column: int32(l.at - l.lineStart), kind: kind}
	if kind == literal && strings.Contains(t.text, "\n") {
		l.line += int32(strings.Count(t.text, "\n"))
		l.lineStart = l.at + strings.LastIndexByte(t.text, '\n') + 1
	}
	l.at += size
	return t, true
}

// measure returns the kind and length of the token at the start of text.
func measure(text string) (tokenKind, int) {
	switch c := text[0]; {
	case c == '#':
		return directive, len(firstLine(text))
	case isDigit(c) || c == '.' && len(text) > 1 && isDigit(text[1]):
		return literal, numberEnd(text)
	case c == '"' || c == '\'':
		return literal, wordEnd(text, quoteEnd(text, 0))
	case inWord(c):
		end := wordEnd(text, 0)
		if end == len(text) || text[end] != '"' && text[end] != '\'' {
			return word, end
		}
		switch text[:end] {
		case "R", "LR", "uR", "UR", "u8R":
			return literal, wordEnd(text, rawEnd(text, end))
		case "L", "u", "U", "u8":
			return literal, wordEnd(text, quoteEnd(text, end))
		}
		return word, end
	}
	return mark, markEnd(text)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func wordEnd(text string, at int) int {
	for at < len(text) && inWord(text[at]) {
		at++
	}
	return at
}

func numberEnd(text string) int {
	at := 1
	for ; at < len(text); at++ {
		c, before := text[at], text[at-1]|0x20
		exponent := (c == '+' || c == '-') && (before == 'e' || before == 'p')
		if !inWord(c) && c != '.' && c != '\'' && !exponent {
			break
		}
	}
	return at
}

func quoteEnd(text string, open int) int {
	at := open + 1
	for ; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case '\\':
			at++
		case text[open]:
			return at + 1
		}
	}
	return min(at, len(text))
}

func rawEnd(text string, open int) int {
	delimiter, body, _ := strings.Cut(text[open+1:], "(")
	_, rest, _ := strings.Cut(body, ")"+delimiter+`"`)
	return len(text) - len(rest)
}

func markEnd(text string) int {
	switch text[:min(3, len(text))] {
	case "<<=", ">>=", "<=>", "->*", "...":
		return 3
	}
	switch text[:min(2, len(text))] {
	case "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", ".*", "<%", "%>",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return 2
	}
	return 1
}

// writer prints tokens at the lines and columns that they came from.
type writer struct {
	strings.Builder
	file         *origin
	line, column int32
}

// moveTo goes to the start of a token's line, unless it is on that line already.
func (w *writer) moveTo(t token) {
	const mostBlankLines = 8
	ownLine := t.kind == directive && w.column > 0 && t.line == w.line
	switch gap := t.line - w.line; {
	case w.file == nil || *w.file != *t.file || gap < 0 || gap > mostBlankLines || ownLine:
		w.WriteString("\n# " + strconv.Itoa(int(t.line)) + " " + t.file.quoted)
		if t.file.system {
			w.WriteString(" 3")
		}
		w.WriteByte('\n')
	case gap > 0:
		w.WriteString(strings.Repeat("\n", int(gap)))
	default:
		return
	}
	w.file, w.line, w.column = t.file, t.line, 0
}

func (w *writer) tokens(tokens []token) {
	for _, t := range tokens {
		w.moveTo(t)
		if w.column > t.column {
			w.WriteByte(' ') // the line was resumed after a marker, or had text inserted
		}
		for ; w.column < t.column && t.kind != directive; w.column++ {
			w.WriteByte(' ')
		}
		w.WriteString(t.text)
		w.column = t.column + int32(len(t.text))
		if t.kind == directive || t.kind == literal && strings.Contains(t.text, "\n") {
			w.file = nil
		}
	}
}

// insert adds text of no place of its own.
func (w *writer) insert(text string) { w.WriteString(" " + text + " ") }

// verbatim adds lines that another writer wrote.
func (w *writer) verbatim(text string) {
	w.WriteString("\n" + text + "\n")
	w.file = nil
}

func words(text string) map[string]bool {
	set := map[string]bool{}
	for _, w := range strings.Fields(text) {
		set[w] = true
	}
	return set
}

const builtinTypeNames = `auto bool char char8_t char16_t char32_t double float int long short signed unsigned void
	wchar_t __int128 `

var (
	builtinTypes = words(builtinTypeNames)
	keywords     = words(builtinTypeNames + `alignas alignof and and_eq asm bitand bitor break case catch class compl
		concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default
		delete do dynamic_cast else enum explicit export extern false for friend goto if inline mutable namespace new
		noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return
		sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid
		typename union using virtual volatile while xor xor_eq _Static_assert __alignof __alignof__ __asm __asm__
		__attribute __attribute__ __const __decltype __extension__ __imag__ __inline __inline__ __null __real__
		__restrict __restrict__ __thread __typeof __typeof__ __underlying_type __volatile__`)
)

// isName reports whether a token is an identifier.
func (t token) isName() bool { return t.kind == word && !keywords[t.text] }
