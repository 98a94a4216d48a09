package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/files"
)

const sdkHeader = "molt/molt.hpp"

var standardHeaders = strings.Fields(`
	algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes
	climits clocale cmath compare complex concepts condition_variable coroutine csetjmp csignal cstdarg cstddef
	cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype deque exception filesystem format forward_list
	fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator latch limits list locale
	map memory memory_resource mutex new numbers numeric optional ostream queue random ranges ratio regex
	scoped_allocator semaphore set shared_mutex source_location span sstream stack stdexcept stop_token streambuf
	string string_view syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map
	unordered_set utility valarray variant vector version assert.h ctype.h errno.h float.h inttypes.h limits.h
	math.h signal.h stdarg.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h`)

// prelude is the set of SDK and standard headers that a file includes before anything could change their meaning.
// Reading them ahead of the file, precompiled, declares nothing that the file would not have declared.
type prelude struct {
	headers []string // sorted
}

func (p prelude) String() string { return strings.Join(p.headers, " ") }

func (p prelude) covers(other prelude) bool {
	return !slices.ContainsFunc(other.headers, func(header string) bool { return !slices.Contains(p.headers, header) })
}

func findPrelude(source string, include []string) prelude {
	s := preludeScanner{include: include}
	s.scan(source, true)
	slices.Sort(s.headers)
	s.headers = slices.Compact(s.headers)
	return s.prelude
}

type preludeScanner struct {
	prelude
	include []string
	through []string // the user's headers that have been read
	code    bool     // a declaration has been passed
}

var (
	spliceLines  = strings.NewReplacer("\\\r\n", "", "\\\n", "")
	includeLine  = regexp.MustCompile(`^#\s*include\s*(?:<([^>]+)>|"([^"]+)")$`)
	pragmaOnce   = regexp.MustCompile(`^#\s*pragma\s+once$`)
	includeGuard = regexp.MustCompile(`^#\s*ifndef\s+(\w+)\n#\s*define\s+(\w+)(?:\s+1)?\n#\s*endif$`)
)

// scan collects the includes at the top of a file. It reports whether the includer's next ones may be collected too,
// which they may if the rest of this file has no directive.
func (s *preludeScanner) scan(path string, isSource bool) bool {
	lines, ok := significantLines(path)
	if n := len(lines); n >= 3 && !isSource {
		// A macro that libraries reserve, such as _GNU_SOURCE, is no guard even if it is set like one.
		guard := includeGuard.FindStringSubmatch(lines[0] + "\n" + lines[1] + "\n" + lines[n-1])
		if guard != nil && guard[1] == guard[2] && n > 3 && !configures(guard[1]) {
			lines = lines[2 : n-1]
		}
	}
	for i, line := range lines {
		found := includeLine.FindStringSubmatch(line)
		switch {
		case line[0] != '#':
			s.code = true
			return !slices.ContainsFunc(lines[i:], func(line string) bool { return line[0] == '#' })
		case pragmaOnce.MatchString(line):
		case found == nil || !s.follow(found[1]+found[2], found[2] != "", path):
			return false
		}
	}
	return ok
}

func configures(macro string) bool {
	return macro == "NDEBUG" || strings.HasSuffix(macro, "_SOURCE") || strings.HasPrefix(macro, "_GLIBCXX") ||
		strings.HasPrefix(macro, "__STDC")
}

func (s *preludeScanner) follow(name string, quoted bool, includer string) bool {
	const mostHeaders = 64
	search := s.include
	if quoted {
		search = slices.Concat([]string{filepath.Dir(includer)}, search)
	}
	for _, folder := range search {
		path := absolute(folder, name)
		if stampOf(path) == (stamp{}) {
			continue
		}
		if slices.Contains(s.through, path) {
			return true
		}
		s.through = append(s.through, path)
		return len(s.through) <= mostHeaders && s.scan(path, false)
	}
	// A header such as math.h adds overloads to the global namespace, which an earlier call must not find.
	if name != sdkHeader && !slices.Contains(standardHeaders, name) || s.code && strings.HasSuffix(name, ".h") {
		return false
	}
	s.headers = append(s.headers, name)
	return true
}

// significantLines returns a file's lines, trimmed, without comments or empty ones. It reports whether that is all
// of the file: only the start of a long one is looked at.
func significantLines(path string) (lines []string, whole bool) {
	const longest = 128 << 10
	data, err := files.Read(path, files.NoLimit)
	if err != nil {
		return nil, false
	}
	text := strings.TrimPrefix(string(data[:min(len(data), longest)]), "\uFEFF")
	for line := range strings.Lines(stripComments(spliceLines.Replace(text))) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(data) > longest {
		return append(lines, "#unread"), false
	}
	return lines, true
}

func stripComments(text string) string {
	var kept strings.Builder
	for {
		i := strings.IndexAny(text, `/"'`)
		if i < 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:i])
		switch text = text[i:]; {
		case strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
			kept.WriteByte('\n')
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[2:], "*/")
			kept.WriteByte(' ')
		default:
			// A literal is passed over, as it may hold the opening of a comment.
			end := 1
			for ; text[0] != '/' && end < len(text) && text[end] != '\n'; end++ {
				if text[end] == '\\' {
					end++
				} else if text[end] == text[0] {
					end++
					break
				}
			}
			end = min(end, len(text))
			kept.WriteString(text[:end])
			text = text[end:]
		}
	}
}
