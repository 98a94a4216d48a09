package sandbox

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func stringFunctions() Functions {
	return Functions{
		"find": find, "match": match, "gmatch": gmatch, "gsub": gsub,
		"format": Format, "rep": repeat, "byte": bytesOf, "char": fromBytes,
		"len":     func(l *lua.LState) int { return Return(l, lua.LNumber(len(checkString(l, 1)))) },
		"lower":   func(l *lua.LState) int { return change(l, func(text []byte) { flipCase(text, 'A', 'Z') }) },
		"upper":   func(l *lua.LState) int { return change(l, func(text []byte) { flipCase(text, 'a', 'z') }) },
		"reverse": func(l *lua.LState) int { return change(l, slices.Reverse) },
		"sub": func(l *lua.LState) int {
			return Return(l, Copy(l, substring(checkString(l, 1), CheckInt(l, 2), optionalInt(l, 3, -1))))
		},
		"dump": func(l *lua.LState) int {
			Fail(l, "%s", Omitted("string.dump"))
			return 0
		},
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

// fromStart returns a place in a text, counted from 1, for one that may count back from its end.
func fromStart(text string, place int) int {
	if place < 0 {
		return max(len(text)+1+place, 0)
	}
	return place
}

func substring(text string, first, last int) string {
	first, last = max(fromStart(text, first), 1), min(fromStart(text, last), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

// bytesOf is string.byte.
func bytesOf(l *lua.LState) int {
	text, first := checkString(l, 1), optionalInt(l, 2, 1)
	text = substring(text, first, optionalInt(l, 3, first))
	if len(text) > maxResults {
		Fail(l, "string slice too long")
	}
	for i := range len(text) {
		l.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

// fromBytes is string.char.
func fromBytes(l *lua.LState) int {
	text := make([]byte, l.GetTop())
	for i := range text {
		code := CheckInt(l, i+1)
		if code < 0 || code > math.MaxUint8 {
			BadArgument(l, i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return Return(l, lua.LString(text))
}

func repeat(l *lua.LState) int {
	text, count := checkString(l, 1), math.Floor(CheckNumber(l, 2))
	if text == "" || !(count > 0) {
		return Return(l, lua.LString(""))
	}
	Reserve(l, int(min(count*float64(len(text)), 1<<62)))
	return Return(l, lua.LString(strings.Repeat(text, int(count))))
}

// change returns a changed copy of the first argument.
func change(l *lua.LState, edit func([]byte)) int {
	original := checkString(l, 1)
	Reserve(l, len(original))
	text := []byte(original)
	edit(text)
	return Return(l, lua.LString(text))
}

func flipCase(text []byte, first, last byte) {
	for i, c := range text {
		if first <= c && c <= last {
			text[i] ^= 0x20
		}
	}
}
