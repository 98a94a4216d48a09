package sandbox

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// stringFunctions replace those of the interpreter that can take much memory or time, or that differ from Lua's.
func stringFunctions(stock func(name string) lua.LGFunction) Functions {
	sub, reverse, bytes := stock("sub"), stock("reverse"), stock("byte")
	return Functions{
		"byte": func(l *lua.LState) int {
			if l.GetTop() == 1 {
				l.Push(lua.LNumber(1))
			}
			return bytes(l)
		},
		"find": find, "match": match, "gmatch": gmatch, "gsub": gsub, "format": Format, "rep": repeat,
		"lower":   func(l *lua.LState) int { return flipCase(l, 'A', 'Z') },
		"upper":   func(l *lua.LState) int { return flipCase(l, 'a', 'z') },
		"reverse": func(l *lua.LState) int { Reserve(l, len(l.CheckString(1))); return reverse(l) },
		"sub":     func(l *lua.LState) int { sub(l); return Return(l, Copy(l, l.Get(-1).String())) },
	}
}

// Copy returns text as a Lua string of its own, which keeps no longer one alive.
func Copy(l *lua.LState, text string) lua.LValue {
	Reserve(l, len(text))
	return lua.LString(strings.Clone(text))
}

// builder makes a string within the memory limit.
type builder struct {
	l    *lua.LState
	text strings.Builder
}

func (b *builder) add(piece string) {
	if size := b.text.Len() + len(piece); size > b.text.Cap() {
		Reserve(b.l, size)
	}
	b.text.WriteString(piece)
}

func (b *builder) value() lua.LValue { return lua.LString(b.text.String()) }

// Concat stands in for the operator .. over all its arguments.
func Concat(l *lua.LState) int {
	var room [8]string
	for l.GetTop() > 1 {
		first := l.GetTop() + 1
		for first > 1 && lua.LVCanConvToString(l.Get(first-1)) {
			first--
		}
		if first >= l.GetTop() {
			concatByMetamethod(l)
			continue
		}
		pieces, size := room[:0], 0
		for i := first; i <= l.GetTop(); i++ {
			pieces = append(pieces, l.Get(i).String())
			size += len(pieces[i-first])
		}
		Reserve(l, size)
		l.SetTop(first - 1)
		l.Push(lua.LString(strings.Join(pieces, "")))
	}
	return 1
}

func concatByMetamethod(l *lua.LState) {
	left, right := l.Get(-2), l.Get(-1)
	method := l.GetMetaField(left, "__concat")
	if method == lua.LNil {
		method = l.GetMetaField(right, "__concat")
	}
	if method == lua.LNil {
		Fail(l, "attempt to concatenate a %s and a %s", left.Type(), right.Type())
	}
	l.Insert(method, l.GetTop()-1)
	l.Call(2, 1)
}

func joinTable(l *lua.LState) int {
	table, between := l.CheckTable(1), l.OptString(2, "")
	out := builder{l: l}
	for i, last := l.OptInt(3, 1), l.OptInt(4, table.Len()); i <= last; i++ {
		v := table.RawGetInt(i)
		if !lua.LVCanConvToString(v) {
			Fail(l, "invalid value (%s) at index %d in table for concat", v.Type(), i)
		}
		if out.add(v.String()); i < last {
			out.add(between)
		}
	}
	return Return(l, out.value())
}

func repeat(l *lua.LState) int {
	text, count := l.CheckString(1), math.Floor(float64(l.CheckNumber(2)))
	if text == "" || !(count > 0) {
		return Return(l, lua.LString(""))
	}
	Reserve(l, int(min(count*float64(len(text)), 1<<62)))
	return Return(l, lua.LString(strings.Repeat(text, int(count))))
}

func flipCase(l *lua.LState, first, last byte) int {
	Reserve(l, len(l.CheckString(1)))
	text := []byte(l.CheckString(1))
	for i, c := range text {
		if first <= c && c <= last {
			text[i] ^= 0x20
		}
	}
	return Return(l, lua.LString(text))
}

var (
	directive = regexp.MustCompile(`^%([-+ #0]{0,5}\d{0,2})(\.\d{0,2})?([%cdieEfgGoqsuxX])`)
	quoter    = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)
)

// Format is string.format.
func Format(l *lua.LState) int {
	out, argument := builder{l: l}, 1
	for rest := l.CheckString(1); ; {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			out.add(rest)
			return Return(l, out.value())
		}
		parts := directive.FindStringSubmatch(rest[at:min(at+16, len(rest))])
		if parts == nil {
			Fail(l, "invalid option %q to format", rest[at:min(at+2, len(rest))])
		}
		out.add(rest[:at])
		if rest = rest[at+len(parts[0]):]; parts[3] == "%" {
			out.add("%")
			continue
		}
		argument++
		out.add(formatOne(l, argument, "%"+parts[1], parts[2], parts[3]))
	}
}

func formatOne(l *lua.LState, argument int, width, precision, verb string) string {
	v := l.CheckAny(argument)
	switch verb {
	case "s":
		return fmt.Sprintf(width+precision+verb, ToString(l, v))
	case "q":
		return `"` + quoter.Replace(l.CheckString(argument)) + `"`
	case "c":
		return string([]byte{byte(l.CheckInt(argument))})
	case "e", "E", "f", "g", "G":
		if precision == "" {
			precision = ".6"
		}
		return fmt.Sprintf(width+precision+verb, float64(l.CheckNumber(argument)))
	case "i", "u":
		verb = "d"
	}
	if data, ok := v.(*lua.LUserData); ok {
		if exact, ok := data.Value.(fmt.Formatter); ok {
			return fmt.Sprintf(width+precision+verb, exact)
		}
	}
	whole := int64(l.CheckNumber(argument))
	if verb == "d" {
		return fmt.Sprintf(width+precision+verb, whole)
	}
	return fmt.Sprintf(width+precision+verb, uint64(whole))
}
