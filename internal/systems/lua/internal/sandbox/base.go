package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (s *Sandbox) baseFunctions() Functions {
	iterate := func(step lua.LGFunction, start lua.LValue) lua.LGFunction {
		iterator := s.L.NewFunction(step)
		return func(l *lua.LState) int { return Return(l, iterator, checkTable(l, 1), start) }
	}
	return Functions{
		"assert": assert, "error": raiseError, "pcall": s.pcall, "xpcall": s.xpcall,
		"next": next, "pairs": iterate(next, lua.LNil), "ipairs": iterate(nextElement, lua.LNumber(0)),
		"select": selectValues, "unpack": unpack, "tonumber": toNumber, "setmetatable": setMetatable,
		"getmetatable": func(l *lua.LState) int { return Return(l, l.GetMetatable(checkAny(l, 1))) },
		"tostring":     func(l *lua.LState) int { return Return(l, show(l, checkAny(l, 1))) },
		"type":         func(l *lua.LState) int { return Return(l, typeNames[checkAny(l, 1).Type()]) },
		"rawequal":     func(l *lua.LState) int { return Return(l, lua.LBool(l.RawEqual(checkAny(l, 1), checkAny(l, 2)))) },
		"rawget":       func(l *lua.LState) int { return Return(l, checkTable(l, 1).RawGet(checkAny(l, 2))) },
		"rawset": func(l *lua.LState) int {
			rawSet(l, checkTable(l, 1), checkAny(l, 2), checkAny(l, 3))
			return Return(l, l.Get(1))
		},
	}
}

var typeNames = func() (names [lua.LTChannel]lua.LValue) {
	for t := range lua.LTChannel {
		names[t] = lua.LString(t.String())
	}
	return names
}()

// show is tostring. It never gives an address, which would differ between runs.
func show(l *lua.LState, v lua.LValue) lua.LValue {
	if method := l.GetMetaField(v, "__tostring"); method != lua.LNil {
		return call(l, method, v)
	}
	switch v := v.(type) {
	case lua.LString:
		return v
	case lua.LNumber:
		return lua.LString(formatNumber(float64(v)))
	case lua.LBool:
		return lua.LString(v.String())
	}
	return typeNames[v.Type()]
}

// ToString is tostring, where nothing but text will do.
func ToString(l *lua.LState, v lua.LValue) string {
	text, ok := asString(show(l, v))
	if !ok {
		Fail(l, "__tostring must return a string")
	}
	return text
}

// Printed returns the text that print gives for a value. It asks the global tostring, which a script may have replaced.
func Printed(l *lua.LState, v lua.LValue) string {
	text, ok := asString(call(l, l.GetGlobal("tostring"), v))
	if !ok {
		Fail(l, "'tostring' must return a string to 'print'")
	}
	return text
}

// call returns the first result of a function.
func call(l *lua.LState, function lua.LValue, arguments ...lua.LValue) lua.LValue {
	if !callable(l, function) {
		raise(l, "attempt to call a "+function.Type().String()+" value")
	}
	l.Push(function)
	l.Call(Return(l, arguments...), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}

func callable(l *lua.LState, v lua.LValue) bool {
	return v.Type() == lua.LTFunction || l.GetMetaField(v, "__call").Type() == lua.LTFunction
}

func assert(l *lua.LState) int {
	if lua.LVIsFalse(checkAny(l, 1)) {
		message := optionalString(l, 2, "assertion failed!")
		Reserve(l, len(message))
		raise(l, position(l, 1)+message)
	}
	return l.GetTop()
}

// raiseError is error.
func raiseError(l *lua.LState) int {
	level := optionalInt(l, 2, 1)
	if message, ok := asString(l.Get(1)); ok && level > 0 {
		Reserve(l, len(message))
		raise(l, position(l, level)+message)
	}
	l.Error(l.Get(1), 0)
	return 0
}

// selectValues is select.
func selectValues(l *lua.LState) int {
	count := l.GetTop() - 1
	if text, ok := l.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return Return(l, lua.LNumber(count))
	}
	first := CheckInt(l, 1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		BadArgument(l, 1, "index out of range")
	}
	return max(count-first+1, 0)
}

func unpack(l *lua.LState) int {
	table := checkTable(l, 1)
	first, last := optionalInt(l, 2, 1), optionalInt(l, 3, len(elements(table)))
	if first > last {
		return 0
	}
	if uint(last-first) >= maxResults {
		Fail(l, "too many results to unpack")
	}
	for i := range last - first + 1 {
		l.Push(element(table, first+i))
	}
	return last - first + 1
}

func setMetatable(l *lua.LState) int {
	table, metatable := checkTable(l, 1), l.Get(2)
	if l.GetTop() < 2 || metatable != lua.LNil && metatable.Type() != lua.LTTable {
		BadArgument(l, 2, "nil or table expected")
	}
	if l.GetMetaField(table, "__metatable") != lua.LNil {
		Fail(l, "cannot change a protected metatable")
	}
	table.Metatable = metatable
	return Return(l, table)
}
