// Package pattern matches Lua patterns. Unlike the interpreter's own matcher, it can be stopped part of the way.
package pattern

import "strings"

const (
	maxCaptures = 32
	maxDepth    = 10_000

	unfinished = -1
	position   = -2
)

// Capture is a part of the subject, or a place in it.
type Capture struct{ Start, length int }

// IsPosition reports whether the capture is an empty pair of brackets.
func (c Capture) IsPosition() bool { return c.length == position }

// IsUnfinished reports whether the pattern never closes the capture's bracket.
func (c Capture) IsUnfinished() bool { return c.length == unfinished }

// End is the offset past the captured text.
func (c Capture) End() int { return c.Start + c.length }

// Matcher matches one pattern against one subject.
type Matcher struct {
	Subject, Pattern string
	Poll             func()               // is called at each step, and may panic to end the search
	Fail             func(problem string) // hears of a malformed pattern, and must panic
	Captures         []Capture            // of the last match
}

// Find returns the first match that starts at from or later, or only at from if anchored. start is -1 for none.
func (m *Matcher) Find(from int, anchored bool) (start, end int) {
	for start = from; start <= len(m.Subject); start++ {
		m.Captures = m.Captures[:0]
		if end = m.match(start, 0, 0); end >= 0 {
			return start, end
		}
		if anchored {
			break
		}
	}
	return -1, -1
}

// match returns where the pattern from p, laid on the subject from s, ends, or -1.
func (m *Matcher) match(s, p, depth int) int {
	if depth > maxDepth {
		m.Fail("pattern too complex")
	}
	for s >= 0 && p < len(m.Pattern) {
		m.Poll()
		switch rest := m.Pattern[p:]; {
		case rest[0] == '(':
			return m.open(s, p+1, depth+1)
		case rest[0] == ')':
			return m.close(s, p+1, depth+1)
		case rest == "$":
			if s != len(m.Subject) {
				return -1
			}
			return s
		case strings.HasPrefix(rest, "%b"):
			s, p = m.balanced(s, rest[2:]), p+4
		case strings.HasPrefix(rest, "%f"):
			s, p = m.frontier(s, p+2)
		case len(rest) > 1 && rest[0] == '%' && '0' <= rest[1] && rest[1] <= '9':
			s, p = m.repeated(s, int(rest[1])-'1'), p+2
		default:
			item := m.item(p)
			if p += len(item); p < len(m.Pattern) && strings.IndexByte("*+-?", m.Pattern[p]) >= 0 {
				return m.several(s, item, p, depth+1)
			}
			if !m.fits(s, item) {
				return -1
			}
			s++
		}
	}
	return s
}

// several matches an item under the quantifier at p, and then the rest.
func (m *Matcher) several(s int, item string, p, depth int) int {
	least, most := s, len(m.Subject)
	switch m.Pattern[p] {
	case '-':
		for ; ; s++ {
			if end := m.match(s, p+1, depth); end >= 0 || !m.fits(s, item) {
				return end
			}
		}
	case '+':
		least++
	case '?':
		most = s + 1
	}
	for s < most && m.fits(s, item) {
		s++
	}
	for ; s >= least; s-- {
		if end := m.match(s, p+1, depth); end >= 0 {
			return end
		}
	}
	return -1
}

func (m *Matcher) open(s, p, depth int) int {
	if len(m.Captures) == maxCaptures {
		m.Fail("too many captures")
	}
	c := Capture{s, unfinished}
	if strings.HasPrefix(m.Pattern[p:], ")") {
		c.length, p = position, p+1
	}
	m.Captures = append(m.Captures, c)
	end := m.match(s, p, depth)
	if end < 0 {
		m.Captures = m.Captures[:len(m.Captures)-1]
	}
	return end
}

func (m *Matcher) close(s, p, depth int) int {
	i := len(m.Captures) - 1
	for i >= 0 && m.Captures[i].length != unfinished {
		i--
	}
	if i < 0 {
		m.Fail("invalid pattern capture")
	}
	m.Captures[i].length = s - m.Captures[i].Start
	end := m.match(s, p, depth)
	if end < 0 {
		m.Captures[i].length = unfinished
	}
	return end
}

func (m *Matcher) balanced(s int, pair string) int {
	if len(pair) < 2 {
		m.Fail("malformed pattern (%b needs two characters)")
	}
	if s == len(m.Subject) || m.Subject[s] != pair[0] {
		return -1
	}
	for open := 1; s+1 < len(m.Subject); {
		switch s++; m.Subject[s] {
		case pair[1]:
			if open--; open == 0 {
				return s + 1
			}
		case pair[0]:
			open++
		}
	}
	return -1
}

func (m *Matcher) frontier(s, p int) (int, int) {
	if !strings.HasPrefix(m.Pattern[p:], "[") {
		m.Fail("missing '[' after '%f' in pattern")
	}
	set := m.item(p)
	var before, after byte
	if s > 0 {
		before = m.Subject[s-1]
	}
	if s < len(m.Subject) {
		after = m.Subject[s]
	}
	if inSet(before, set) || !inSet(after, set) {
		s = -1
	}
	return s, p + len(set)
}

func (m *Matcher) repeated(s, i int) int {
	if i < 0 || i >= len(m.Captures) || m.Captures[i].IsUnfinished() {
		m.Fail("invalid capture index")
	}
	if c := m.Captures[i]; !c.IsPosition() && strings.HasPrefix(m.Subject[s:], m.Subject[c.Start:c.End()]) {
		return s + c.length
	}
	return -1
}

// item returns the character, class or set that starts at p.
func (m *Matcher) item(p int) string {
	rest := m.Pattern[p:]
	switch rest[0] {
	case '%':
		if len(rest) == 1 {
			m.Fail("malformed pattern (ends with '%')")
		}
		return rest[:2]
	case '[':
		first := len(rest) - len(strings.TrimPrefix(rest[1:], "^"))
		for i := first; i < len(rest); i++ {
			if rest[i] == '%' {
				i++
			} else if rest[i] == ']' && i > first {
				return rest[:i+1]
			}
		}
		m.Fail("malformed pattern (missing ']')")
	}
	return rest[:1]
}

func (m *Matcher) fits(s int, item string) bool {
	switch {
	case s >= len(m.Subject):
		return false
	case item[0] == '%':
		return inClass(m.Subject[s], item[1])
	case item[0] == '[':
		return inSet(m.Subject[s], item)
	}
	return item[0] == '.' || item[0] == m.Subject[s]
}

func inSet(c byte, set string) bool {
	set, negated := strings.CutPrefix(set[1:len(set)-1], "^")
	found := false
	for set != "" && !found {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inClass(c, set[1]), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = set[0] == c, set[1:]
		}
	}
	return found != negated
}

// classes gives the members of each class as pairs of first and last.
var classes = [256]string{
	'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'l': "az", 'p': "!/:@[`{~",
	's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "09afAF", 'z': "\x00\x00",
}

func inClass(c, class byte) bool {
	lower := class | 0x20
	if classes[lower] == "" {
		return c == class
	}
	found := false
	for pairs := classes[lower]; pairs != "" && !found; pairs = pairs[2:] {
		found = pairs[0] <= c && c <= pairs[1]
	}
	return found == (class == lower)
}
