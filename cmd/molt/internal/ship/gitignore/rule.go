package gitignore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/molt-engine/molt/internal/files"
)

// Rule is a line of a .gitignore, or of a file like one.
type Rule struct {
	File string
	Line int

	base        string // the folder that it is relative to
	glob        string // for doublestar
	negated     bool
	foldersOnly bool
}

// readLines returns none for a file that does not exist. Git's files are bytes, so they need not be UTF-8.
func readLines(path string) ([]string, error) {
	const largest = 100 << 20
	data, err := files.Read(path, largest)
	if errors.Is(err, fs.ErrNotExist) || path == os.DevNull || path == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), err
}

var trailingSpaces = regexp.MustCompile(`^((?:\\.|[^\\])*?) *$`)

func readRules(file, base string) (rules []*Rule, err error) {
	lines, err := readLines(file)
	for i, line := range lines {
		if line = trailingSpaces.ReplaceAllString(line, "$1"); line == "" || line[0] == '#' {
			continue
		}
		r := &Rule{File: file, Line: i + 1, base: base}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.foldersOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		r.glob = toGlob(strings.TrimPrefix(line, "/"))
		rules = append(rules, r)
	}
	return rules, err
}

func (r *Rule) matches(path string, isFolder, ignoreCase bool) bool {
	below, err := filepath.Rel(r.base, path)
	if err != nil || r.foldersOnly && !isFolder {
		return false
	}
	glob, name := r.glob, filepath.ToSlash(below)
	if ignoreCase {
		glob, name = strings.ToLower(glob), strings.ToLower(name)
	}
	matches, _ := doublestar.Match(glob, name) // a malformed pattern matches nothing, as in git
	return matches
}

var (
	// An escaped character, a set of characters, a run of stars or a brace.
	special = regexp.MustCompile(`\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]])*\]|\*{3,}|[{}]`)

	inSet = strings.NewReplacer(
		"[:alnum:]", "a-zA-Z0-9", "[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z",
		"[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t-\r", "[:blank:]", " \t", "[:cntrl:]", "\x01-\x1f\x7f",
		"[:punct:]", "\"-.!:-@[-`{-~", "[:graph:]", "\"-.!0-~", "[:print:]", " -.0-~",
		"[]", `[\]`, "[!]", `[!\]`, "[^]", `[^\]`,
	)
)

// toGlob bridges the differences between git's patterns and doublestar's.
func toGlob(pattern string) string {
	glob := special.ReplaceAllStringFunc(pattern, func(part string) string {
		switch part[0] {
		case '[':
			return inSet.Replace(part)
		case '*':
			return "**"
		case '{', '}':
			return `\` + part
		}
		return part
	})
	if glob == "**" || strings.HasSuffix(glob, "/**") {
		glob += "/*" // what is inside a folder, and not the folder itself
	}
	return glob
}
