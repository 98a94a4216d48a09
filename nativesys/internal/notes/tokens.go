package notes

import (
	"strings"
	"unicode/utf8"
)

// directive stands for a whole line of the preprocessor's, and literal for any string.
const (
	directive = "#"
	literal   = `""`
)

// tokenize splits C++ text, and drops its comments. No token holds white space.
func tokenize(text string) (tokens []string) {
	text = strings.NewReplacer("\\\r\n", "", "\\\n", "", "\r", "\n", "\ufeff", "").Replace(text)
	inDirective := false
	for len(text) > 0 {
		token, length := nextToken(text)
		switch {
		case text[0] == '\n':
			inDirective = false
		case token != "" && !inDirective:
			tokens, inDirective = append(tokens, token), token == directive
		}
		text = text[length:]
	}
	return tokens
}

// nextToken returns "" for white space or a comment.
func nextToken(text string) (token string, length int) {
	switch c := text[0]; {
	case c <= ' ':
		return "", 1
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return "", len(line)
	case strings.HasPrefix(text, "/*"):
		return "", through(text, 2, "*/")
	case c == '"':
		return literal, quoted(text)
	case c == '\'':
		length = quoted(text)
		return strings.NewReplacer(" ", `\x20`, "\t", `\t`).Replace(text[:length]), length
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, "<<"), strings.HasPrefix(text, ">>"):
		return text[:2], 2
	case !inWord(c):
		return text[:1], 1
	}
	for length < len(text) && (inWord(text[length]) || isDigit(text[0]) && text[length] == '\'') {
		length++
	}
	if text[length-1] == 'R' && length <= len("u8R") && strings.HasPrefix(text[length:], `"`) {
		delimiter, _, _ := strings.Cut(text[length+1:], "(")
		return literal, through(text, length+1, ")"+delimiter+`"`)
	}
	return text[:length], length
}

// through returns where the first end after start finishes, or else the length of the text.
func through(text string, start int, end string) int {
	if i := strings.Index(text[start:], end); i >= 0 {
		return start + i + len(end)
	}
	return len(text)
}

// quoted returns the length of a literal. One that is not closed, as in the prose of an `#if 0`, ends with its line.
func quoted(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\n':
			return i
		case text[i] == text[0]:
			return i + 1
		case text[i] == '\\' && !strings.HasPrefix(text[i+1:], "\n"):
			i++
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func inWord(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func isName(token string) bool { return token != "" && inWord(token[0]) && !isDigit(token[0]) }
