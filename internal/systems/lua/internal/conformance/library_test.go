package conformance

import (
	"fmt"
	"strings"
)

// signatures gives the kinds of argument of each library function, in the terms of dice.argument. Now and then a call
// has too few, or a wrong one.
var signatures = []string{
	"string.byte text place place", "string.char byte byte", "string.len text", "string.lower text", "string.upper text",
	"string.rep text place", "string.reverse text", "string.sub text place place",
	"string.find text pattern place any", "string.find text pattern", "string.match text pattern place",
	"string.match text pattern", "matches text pattern", "string.gsub text pattern replacement",
	"string.gsub text pattern replacement place",
	"string.format integral whole", "string.format fractional number", "string.format textual text",
	"table.concat list text place place", "table.concat list", "table.insert list number", "table.insert list inside text",
	"table.remove list place", "table.remove list", "table.sort list", "table.sort list order", "table.maxn list",
	"table.getn list", "table.foreachi list order", "table.foreach list order", "unpack list place place",
	"math.abs number", "math.ceil number", "math.floor number", "math.modf number", "math.frexp number",
	"math.ldexp number place", "math.fmod number positive", "math.mod number positive", "math.sqrt positive",
	"math.max number number number", "math.min number number", "math.pow positive place",
	"tonumber numeral", "tonumber digits base", "tostring number", "type any", "select place any any", "rawequal any any",
	"rawget list place", "assert any text", "next list", "add numeral number", "modulo number positive",
}

// libraryPrelude has check, which shows a call, its results, and the list that it may have changed.
const libraryPrelude = `
function add(a, b) return a + b + 0 end
function modulo(a, b) return a % b end
function matches(s, p) for a, b in string.gfind(s, p) do show(a, b) end end
function check(name, f, ...)
  show(name, ...)
  try(function(...) return f(...) end, ...)
  if type((...)) == "table" then show(unpack((...), -1, 7)) end
end
`

func libraryProgram(d dice) string {
	return libraryPrelude + d.several(150, 150, "\n", func() string {
		kinds := strings.Fields(d.pick(signatures...))
		call := fmt.Sprintf("check(%q, %[1]s", kinds[0])
		spoiled := 1 + d.IntN(10)
		for i, kind := range kinds {
			if i == 0 || i == spoiled && i == len(kinds)-1 && d.oneIn(2) {
				continue
			}
			// The sandbox shows any value, and no address. C leaves open which of two bad arguments is named.
			if i == spoiled && kind != "text" && !strings.Contains("tostring math.ldexp math.pow", kinds[0]) {
				kind = "any"
			}
			call += ", " + d.argument(kind)
		}
		return call + ")"
	})
}

func (d dice) argument(kind string) string {
	quoted := func(least, most int, pieces ...string) string {
		return `"` + d.several(least, most, "", func() string { return d.pick(pieces...) }) + `"`
	}
	directive := func(verbs ...string) string {
		flags := d.several(0, 2, "", func() string { return d.pick("-", "+", " ", "#", "0") })
		return `"<%` + flags + d.pick("", "", "1", "8", "20") + d.pick("", "", ".", ".0", ".3", ".14") + d.pick(verbs...) + `>%%"`
	}
	switch kind {
	case "text":
		return quoted(0, 7, "a", "a", "b", "B", "1", "23", " ", "(", ")", "-", ".", "%", "]", "^", "é", `\n`, `\"`)
	case "pattern":
		return quoted(0, 5, "a", "b", "1", " ", ".", ".", "%a", "%d", "%s", "%w", "%p", "%U", "%x", "%.", "%%", "[ab]", "[^a]",
			"[a-c%d]", "[]-]", "*", "*", "+", "-", "?", "^", "$", "(.)", "(%a+)", "(a*)", "()", "%1", "%b()", "%f[%w]", "(", ")")
	case "replacement":
		return d.pick(`"x"`, `"<%0>"`, `"%1%1"`, `"%2"`, `"%%"`, `"%a"`, "0.25", `{a = "A", b = false, [1] = 1 / 3, B = {}}`,
			"function(a, b) return b end", "function(a) return a .. a end")
	case "integral":
		return directive("d", "i", "u", "o", "x", "X")
	case "fractional":
		return directive("e", "E", "f", "g", "G")
	case "textual":
		return directive("s", "s", "q", "y")
	case "place":
		return d.pick("1", "2", "3", "0", "-1", "-2", "9", "-9", "2.7", `"2"`, "nil")
	case "inside":
		return "1"
	case "byte":
		return d.pick("65", "0", "255", "256", "-1", "97.5", `"66"`)
	case "whole":
		return d.pick("0", "1", "-1", "42", "255", "-3.9", "2^31", "2^53", "-2^40", `"12"`)
	case "positive":
		return d.pick("1", "2", "3", "0.1", "0.25", "7.5", "10", `"4"`)
	case "number":
		return d.pick("0", "1", "-1", "2.5", "-0.75", "0.1 + 0.2", "1 / 3", "1e14", "1e15", "123456789012345", "2^53", "1e100",
			"1e-5", "0.0001", "100", "1234.5", `"0x10"`, `" 010 "`, fmt.Sprint(d.NormFloat64()*1000))
	case "numeral":
		return quoted(0, 4, "0", "1", "9", "0x", ".", "e", "-", "+", " ", `\t`, "f", "_", "p", "b")
	case "digits":
		return quoted(1, 3, "0", "1", "7", "f", "Z", " ")
	case "base":
		return d.pick("2", "8", "16", "36", "10", "1", "37", "nil")
	case "list":
		return d.pick("{}", "{1}", "{3, 1, 2}", `{"b", "a", "C", "ab"}`, "{0.5, 1 / 3, 1e15, -1, 7}", "{2, 1}")
	case "order":
		return d.pick("nil", "function(a, b) return a > b end", "function(a, b) return a < b or nil end")
	}
	return d.pick("nil", "true", "false", "1", `"a"`, "{}")
}
