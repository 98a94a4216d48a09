package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// These read the arguments of library functions as Lua 5.1 does: a string serves for a number and a number for a
// string, and nil is the same as an argument that is left out.

// BadArgument raises the error for an argument, which counts from 1.
func BadArgument(l *lua.LState, n int, problem string) {
	kind, name := "", "?"
	if caller := vm.Running(l).Parent; caller.Calling() {
		kind, name = origin(caller, caller.Instruction().A())
	}
	switch {
	case kind != method:
		Fail(l, "bad argument #%d to '%s' (%s)", n, name, problem)
	case n == 1:
		Fail(l, "calling '%s' on bad self (%s)", name, problem)
	default:
		Fail(l, "bad argument #%d to '%s' (%s)", n-1, name, problem)
	}
}

func badType(l *lua.LState, n int, wanted lua.LValueType) {
	got := "no value"
	if n <= l.GetTop() {
		got = l.Get(n).Type().String()
	}
	BadArgument(l, n, wanted.String()+" expected, got "+got)
}

func checkAny(l *lua.LState, n int) lua.LValue {
	if n > l.GetTop() {
		BadArgument(l, n, "value expected")
	}
	return l.Get(n)
}

func checkTable(l *lua.LState, n int) *lua.LTable {
	table, ok := l.Get(n).(*lua.LTable)
	if !ok {
		badType(l, n, lua.LTTable)
	}
	return table
}

func checkFunction(l *lua.LState, n int) lua.LValue {
	if l.Get(n).Type() != lua.LTFunction {
		badType(l, n, lua.LTFunction)
	}
	return l.Get(n)
}

// CheckNumber returns an argument that must be a number.
func CheckNumber(l *lua.LState, n int) float64 {
	number, ok := asNumber(l.Get(n))
	if !ok {
		badType(l, n, lua.LTNumber)
	}
	return float64(number)
}

// CheckInt returns an argument that must be a number, without its fraction.
func CheckInt(l *lua.LState, n int) int { return int(CheckNumber(l, n)) }

func optionalInt(l *lua.LState, n, otherwise int) int {
	if l.Get(n) == lua.LNil {
		return otherwise
	}
	return CheckInt(l, n)
}

func checkString(l *lua.LState, n int) string {
	text, ok := asString(l.Get(n))
	if !ok {
		badType(l, n, lua.LTString)
	}
	return text
}

func optionalString(l *lua.LState, n int, otherwise string) string {
	if l.Get(n) == lua.LNil {
		return otherwise
	}
	return checkString(l, n)
}

func asNumber(v lua.LValue) (lua.LNumber, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return v, true
	case lua.LString:
		return ParseNumber(strings.Trim(string(v), blanks))
	}
	return 0, false
}

func asString(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return formatNumber(float64(v)), true
	}
	return "", false
}

// textOf is asString, for a value that is known to be a string or a number.
func textOf(v lua.LValue) string {
	text, _ := asString(v)
	return text
}
