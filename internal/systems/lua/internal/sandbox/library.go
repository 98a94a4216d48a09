package sandbox

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Functions is a set of Go functions by their Lua names.
type Functions map[string]lua.LGFunction

// Set adds functions to a table in order of name, so that pairs visits them alike in every run.
func (s *Sandbox) Set(table *lua.LTable, functions Functions) *lua.LTable {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		table.RawSetString(name, s.L.NewFunction(functions[name]))
	}
	return table
}

// Names lists the keys of a table that are strings, in the order in which they were set.
func Names(table *lua.LTable) []string {
	var names []string
	for key, _ := table.Next(lua.LNil); key != lua.LNil; key, _ = table.Next(key) {
		if name, ok := key.(lua.LString); ok {
			names = append(names, string(name))
		}
	}
	return names
}

func (s *Sandbox) openLibraries() {
	l := s.L
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath, lua.OpenCoroutine} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	stock := l.G.Global
	library := func(name, kept string, own Functions) *lua.LTable {
		from, to := stock.RawGetString(name).(*lua.LTable), l.NewTable()
		for name := range strings.FieldsSeq(kept) {
			to.RawSetString(name, from.RawGetString(name))
		}
		return s.Set(to, own)
	}
	original := func(library, name string) lua.LGFunction {
		return stock.RawGetString(library).(*lua.LTable).RawGetString(name).(*lua.LFunction).GFunction
	}
	l.G.Global, l.G.Registry = l.NewTable(), l.NewTable()
	l.Env = l.G.Global
	const base = "_VERSION assert error getmetatable ipairs next pairs rawequal rawget select type unpack"
	for name := range strings.FieldsSeq(base) {
		l.SetGlobal(name, stock.RawGetString(name))
	}
	l.SetGlobal("_G", l.G.Global)
	rawset, insert := original("_G", "rawset"), trimmed(original("table", "insert"))
	setmetatable, create := original("_G", "setmetatable"), original("coroutine", "create")
	s.Set(l.G.Global, Functions{
		"pcall": s.pcall, "xpcall": s.xpcall, "tonumber": toNumber,
		"tostring":     func(l *lua.LState) int { return Return(l, lua.LString(ToString(l, l.CheckAny(1)))) },
		"rawset":       func(l *lua.LState) int { reserveKey(l, l.Get(2)); rawset(l); return Return(l, l.Get(1)) },
		"setmetatable": func(l *lua.LState) int { l.CheckTable(1); return setmetatable(l) },
	})
	l.SetGlobal("table", library("table", "getn maxn", Functions{
		"concat": joinTable, "remove": trimmed(original("table", "remove")), "sort": trimmed(original("table", "sort")),
		"insert": func(l *lua.LState) int {
			if l.GetTop() > 2 {
				reserveKey(l, l.Get(2))
			}
			return insert(l)
		},
	}))
	numbers := library("math", "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp ldexp "+
		"log log10 max min modf pi pow rad sin sinh sqrt tan tanh", nil)
	numbers.RawSetString("huge", lua.LNumber(math.Inf(1)))
	l.SetGlobal("math", numbers)
	text := library("string", "char len", stringFunctions(func(name string) lua.LGFunction {
		return original("string", name)
	}))
	l.SetGlobal("string", text)
	methods := l.NewTable()
	methods.RawSetString("__index", text)
	l.SetMetatable(lua.LString(""), methods)
	c := coroutines{s, create, original("coroutine", "resume")}
	l.SetGlobal("coroutine", library("coroutine", "running status yield", Functions{
		"create": c.create, "resume": c.resume, "wrap": c.wrap,
	}))
}

// trimmed drops the nils from the end of a table's array first. The interpreter takes them for elements.
func trimmed(stock lua.LGFunction) lua.LGFunction {
	return func(l *lua.LState) int {
		table := l.CheckTable(1)
		for range len(valuesAt(unsafe.Pointer(table), tableArray)) - table.Len() {
			table.Remove(-1)
		}
		return stock(l)
	}
}

// Return pushes the results of a Go function, and counts them.
func Return(l *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		l.Push(v)
	}
	return len(values)
}

// ToString is tostring. It never shows an address, which would differ between runs.
func ToString(l *lua.LState, v lua.LValue) string {
	if l.GetMetaField(v, "__tostring") != lua.LNil {
		if v = l.ToStringMeta(v); !lua.LVCanConvToString(v) {
			Fail(l, "__tostring must return a string")
		}
	}
	switch v.(type) {
	case lua.LString, lua.LNumber, lua.LBool:
		return v.String()
	}
	return v.Type().String()
}

func toNumber(l *lua.LState) int {
	text, isText := l.CheckAny(1).(lua.LString)
	digits, base := strings.ToLower(strings.TrimSpace(string(text))), l.OptInt(2, 10)
	if hex, ok := strings.CutPrefix(digits, "0x"); ok && (base == 10 || base == 16) {
		digits, base = hex, 16
	}
	switch {
	case l.Get(1).Type() == lua.LTNumber:
		return Return(l, l.Get(1))
	case isText && base == 10:
		if n, err := strconv.ParseFloat(digits, 64); err == nil && !strings.ContainsAny(digits, "n_") {
			return Return(l, lua.LNumber(n))
		}
	case isText:
		if n, err := strconv.ParseInt(digits, base, 64); err == nil {
			return Return(l, lua.LNumber(n))
		}
	}
	return Return(l, lua.LNil)
}

func (s *Sandbox) enter(l, thread *lua.LState) {
	if len(s.nested) == maxNesting {
		Fail(l, "stack overflow")
	}
	s.nested = append(s.nested, thread)
}

func (s *Sandbox) leave() {
	if s.nested = s.nested[:len(s.nested)-1]; s.fatal != nil {
		panic(s.fatal)
	}
}

// pcall runs the function on a thread of its own. An error makes the interpreter close every upvalue of its thread,
// which would cut the callers off from their closures.
func (s *Sandbox) pcall(l *lua.LState) int {
	l.CheckAny(1)
	if len(s.protected) == 0 {
		thread := lua.NewState(options(protectedFrames))
		thread.G, thread.Env = l.G, l.Env
		thread.SetContext(&hook{context.Background(), s, thread})
		s.protected = append(s.protected, thread)
	}
	thread := s.protected[len(s.protected)-1]
	s.enter(l, thread)
	s.protected = s.protected[:len(s.protected)-1]
	l.XMoveTo(thread, l.GetTop())
	current := l.G.CurrentThread
	err := thread.PCall(thread.GetTop()-1, lua.MultRet, nil)
	l.G.CurrentThread = current
	s.leave()
	if l.Push(lua.LBool(err == nil)); err != nil {
		l.Push(errorValue(err))
	} else {
		thread.XMoveTo(l, thread.GetTop())
	}
	thread.SetTop(0)
	s.protected = append(s.protected, thread)
	return l.GetTop()
}

func (s *Sandbox) xpcall(l *lua.LState) int {
	handler := l.CheckFunction(2)
	l.Remove(2)
	if s.pcall(l); l.Get(1) == lua.LFalse {
		l.Insert(handler, 2)
		l.Call(1, 1)
	}
	return l.GetTop()
}

// coroutines puts the interpreter's own under the sandbox's limits.
type coroutines struct {
	*Sandbox
	stockCreate, stockResume lua.LGFunction
}

func (c coroutines) create(l *lua.LState) int {
	l.CheckFunction(1)
	Reserve(l, coroutineFrames*frameSize)
	own := l.Options
	l.Options = options(coroutineFrames)
	c.stockCreate(l)
	l.Options = own
	thread := l.CheckThread(l.GetTop())
	thread.SetContext(&hook{context.Background(), c.Sandbox, thread})
	return 1
}

func (c coroutines) resume(l *lua.LState) int {
	thread := l.CheckThread(1)
	if thread == c.L || slices.Contains(c.nested, thread) {
		return Return(l, lua.LFalse, lua.LString("cannot resume a coroutine that is not suspended"))
	}
	c.enter(l, thread)
	defer c.leave()
	return c.stockResume(l)
}

func (c coroutines) wrap(l *lua.LState) int {
	c.create(l)
	return Return(l, l.NewClosure(func(l *lua.LState) int {
		l.Insert(l.Get(lua.UpvalueIndex(1)), 1)
		results := c.resume(l)
		if l.Get(-results) == lua.LFalse {
			l.Error(l.Get(-1), 0)
		}
		return results - 1
	}, l.Get(-1)))
}
