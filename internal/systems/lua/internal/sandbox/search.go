package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/systems/lua/internal/pattern"
)

// search is a pattern at work on a subject.
type search struct {
	pattern.Matcher
	l          *lua.LState
	anchored   bool
	start, end int // of the last match
}

func newSearch(l *lua.LState, subject, text string, mayAnchor bool) *search {
	s, sandbox := &search{l: l}, Of(l)
	if s.Subject, s.Pattern = subject, text; mayAnchor {
		s.Pattern, s.anchored = strings.CutPrefix(text, "^")
	}
	s.Fail = func(problem string) { Fail(l, "%s", problem) }
	s.Poll = func() { sandbox.Poll(l) }
	return s
}

func (s *search) from(offset int) bool {
	s.start, s.end = s.Find(offset, s.anchored)
	return s.start >= 0
}

// capture returns one of the last match. A pattern with none captures the whole match.
func (s *search) capture(i int) lua.LValue {
	switch {
	case i == 0 && len(s.Captures) == 0:
		return Copy(s.l, s.Subject[s.start:s.end])
	case i >= len(s.Captures):
		s.Fail("invalid capture index")
	case s.Captures[i].IsUnfinished():
		s.Fail("unfinished capture")
	case s.Captures[i].IsPosition():
		return lua.LNumber(s.Captures[i].Start + 1)
	}
	return Copy(s.l, s.Subject[s.Captures[i].Start:s.Captures[i].End()])
}

func (s *search) pushCaptures(least int) int {
	count := max(len(s.Captures), least)
	for i := range count {
		s.l.Push(s.capture(i))
	}
	return count
}

func startOf(l *lua.LState, subject string) int {
	return min(max(fromStart(subject, optionalInt(l, 3, 1))-1, 0), len(subject))
}

func find(l *lua.LState) int {
	subject, text := checkString(l, 1), checkString(l, 2)
	from := startOf(l, subject)
	if l.ToBool(4) || !strings.ContainsAny(text, "^$*+?.([%-") {
		if at := strings.Index(subject[from:], text); at >= 0 {
			return Return(l, lua.LNumber(from+at+1), lua.LNumber(from+at+len(text)))
		}
	} else if s := newSearch(l, subject, text, true); s.from(from) {
		return Return(l, lua.LNumber(s.start+1), lua.LNumber(s.end)) + s.pushCaptures(0)
	}
	return Return(l, lua.LNil)
}

func match(l *lua.LState) int {
	if s := newSearch(l, checkString(l, 1), checkString(l, 2), true); s.from(startOf(l, s.Subject)) {
		return s.pushCaptures(1)
	}
	return Return(l, lua.LNil)
}

func gmatch(l *lua.LState) int {
	subject, text, next := checkString(l, 1), checkString(l, 2), 0
	// The strings are upvalues too, so that they are weighed.
	return Return(l, l.NewClosure(func(l *lua.LState) int {
		s := newSearch(l, subject, text, false)
		if !s.from(next) {
			return 0
		}
		next = max(s.end, s.start+1)
		return s.pushCaptures(1)
	}, l.Get(1), l.Get(2)))
}

func gsub(l *lua.LState) int {
	s := newSearch(l, checkString(l, 1), checkString(l, 2), true)
	most := optionalInt(l, 4, len(s.Subject)+1)
	if with := l.Get(3); !lua.LVCanConvToString(with) && with.Type() != lua.LTTable && with.Type() != lua.LTFunction {
		BadArgument(l, 3, "string/function/table expected")
	}
	if s.anchored {
		most = min(most, 1)
	}
	out, copied, count := builder{l: l}, 0, 0
	for next := 0; count < most && s.from(next); count++ {
		s.Poll()
		out.add(s.Subject[copied:s.start])
		s.replace(&out, l.Get(3))
		copied, next = s.end, max(s.end, s.start+1)
	}
	out.add(s.Subject[copied:])
	return Return(l, out.value(), lua.LNumber(count))
}

func (s *search) replace(out *builder, with lua.LValue) {
	l := s.l
	switch with.(type) {
	case *lua.LTable:
		with = l.GetTable(with, s.capture(0))
	case *lua.LFunction:
		l.Push(with)
		l.Call(s.pushCaptures(1), 1)
		with = l.Get(-1)
		l.Pop(1)
	default:
		s.expand(out, textOf(with))
		return
	}
	switch {
	case lua.LVIsFalse(with):
		out.add(s.Subject[s.start:s.end])
	case lua.LVCanConvToString(with):
		out.add(textOf(with))
	default:
		Fail(l, "invalid replacement value (a %s)", with.Type())
	}
}

func (s *search) expand(out *builder, template string) {
	for {
		plain, rest, _ := strings.Cut(template, "%")
		switch out.add(plain); {
		case rest == "":
			return
		case rest[0] == '0':
			out.add(s.Subject[s.start:s.end])
		case '1' <= rest[0] && rest[0] <= '9':
			out.add(textOf(s.capture(int(rest[0] - '1'))))
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}
