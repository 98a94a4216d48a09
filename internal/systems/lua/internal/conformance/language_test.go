package conformance

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The grammar of generated programs. Each variable holds one kind of value, which the first letter of its name tells:
// a number, string, list without holes, function, object with metamethods, coroutine, or anything. Now and then a value
// of the wrong kind is used, so that errors are compared too.
//
// In a rule, <n> is an expression of a kind, and <N> a variable of that kind. <+n> is a new local, which is visible
// after the statement, <:n> one that is visible in the next body only, and <=f> one that is visible at once. <*> is a
// list of values, <?> is ... where that is allowed, <body> and <loop> are blocks, and <function> is parameters and a
// body.
//
// The programs stay clear of what Lua leaves open: the order of pairs, the length of a table with holes, and the sign
// of a zero, which + 0 removes. step ends a program that runs long.
var (
	leaves = map[string][]string{
		"n": {"0", "1", "2", "3", "7", "10", "0.5", "0.1", "1e3", "0xff", "010", "(-2)", "<N>", "<N>", "<N>", "<N>"},
		"s": {`""`, `"a"`, `'b\65'`, `"10"`, `"0x10"`, `" 010 "`, `[[x y]]`, "<S>", "<S>", "<S>"},
		"a": {"nil", "true", "false", "<A>", "<A>", "<A>", "<N>", "<S>", "(<?>)", "missing"},
		"l": {"{}", "{4, 5, 6}", "<L>", "<L>"},
		"f": {"<F>", "<F>", "show", "none", "three"},
		"o": {"<O>"},
		"c": {"<C>"},
	}
	expressions = map[string][]string{
		"n": {
			"(<n> + <n>)", "(<n> - <n>)", "(<n> * <n> + 0)", "(<n> / 4)", "(<n> % 3)", "(<n> % -0.7)", "(- <n> + 0)",
			"<n> + <n> * 2 - <n>", "(-2 ^ 2 + <n> % 5)", "#(<s>)", "#(<l>)", "(<a> and <n> or <n>)", "select('#', <*>)",
			"math.floor(<n>)", "math.max(<n>, <n>)", "(tonumber(<s>) or <n>)", "((<l>)[1] or 0)", "(<o>).v", "('010' + <n>)",
			"(<o>):get(<*>)", "(<o> + <n>).v", "(<n> % <o>)", "(-<o>)", "(<o>)(<*>)", "count(<table>)", "bump()",
		},
		"s": {
			"(<s> .. <s>)", "((<n>) .. <s> .. (<n>))", "tostring(<n>)", "type((<a>))", "(<s>):upper()", "(<s>):sub(2, -1)",
			"table.concat(<l>, <s>)", "('%5.1f|%s'):format(<n>, <s> .. '')", "(<a> and <s> or <s>)", "(<s> .. <o>)",
			"(<o> .. <s> .. <s>)", "tostring(<o>)", "coroutine.status(<c>)", "((<s>):gsub('%w', <f>))",
		},
		"a": {
			"<n>", "<s>", "<n> < <n>", "<n> >= <n>", "<s> <= <s>", "<s> > <s>", "(<a>) == (<a>)", "<n> ~= <n>", "not <a>",
			"<a> and <a>", "<a> or <a>", "(<a> and <a>)", "(<a> or <a>)", "not (<a> and <a>)", "<a> and <a> or <a>",
			"(<call>)", "<call>", "<o> == <o>", "<o> < <o>", "<o> >= <o>", "(<o>).other", "(<table>)[ <key> ]", "<l>",
		},
		"l": {"{<n>, <n>}", "{<n>, three()}", "{(three())}", "{<n>; k = <call>}", "{unpack(<l>)}"},
		"f": {"function<function>"},
		"o": {"object(<n>)"},
		"c": {"coroutine.create(function<function>)"},
		"call": {
			"(<f>)(<*>)", "<F>(<*>)", "<F>(<*>)", "<F>{<n>}", "<F>'s'", "pcall(<f>, <a>)", "select(2, <a>, <*>)", "unpack(<l>)",
			"coroutine.resume(<c>, <a>)", "coroutine.resume(<C>, <*>)", "coroutine.resume(<C>)", "three()", "none()",
			"coroutine.wrap(function<function>)(<*>)", "xpcall(<f>, function(e) return e end)", "pause(<*>)", "pause(<*>)",
		},
		"key":   {"1", "2", "3", "51", "'k'", "<s>", "true", "0", "1.5"},
		"field": {"<a>", "<a>", "<call>", "k = <a>", "j = <call>", "[ <key> ] = <a>", "<?>"},
	}
	statements = []string{
		"local <+n> = <n>", "local <+s> = <s>", "local <+l> = <l>", "local <+a>", "local <+a>, <+a>, <+a> = <*>",
		"local <+a>, <+a> = <call>", "local <+n>, <+a> = <n>, <*>", "local <+f> = <f>", "local function <=f><function>",
		"local <+o> = <o>", "local <+c> = coroutine.create(function<function>)",
		"<N> = <n>", "<N> = <n>", "<S> = (<s>):sub(1, 12)", "<A> = <a>", "<A> = <a>", "<L> = <l>", "<F> = <f>", "<O> = <o>",
		"<N>, <N> = <N>, <n>", "<A>, <A>, <A> = <*>", "<A>, <A> = <call>", "<N>, <O>.v, <A> = <n>, <n>",
		"<O>.v, <O> = <n>, <o>", "<O>.other = <a>", "<L>[1] = <n>", "table.insert(<L>, <n>)", "show(table.remove(<L>))",
		"do local t, i = <table>, 1; t[i], i, t[i + 1] = <a>, 5, <*>; count(t) end",
		"function <O>:method<function> show(<O>:get())", "function <F><function>",
		"show(<*>)", "show(<*>)", "show(<call>)", "show(<N>, <S>, <A>, <A>)", "<F>(<*>)", "count(<table>)",
		"keep(function() <N> = <N> + 1; return <N>, <A> end)", "keep(function() return <N>, <S> end)",
		"do <body> end", "if <a> then <body> end", "if <a> then <body> elseif <a> then <body> else <body> end",
		"for <:n> = 1, 3 do <loop> end", "for <:n> = <n> % 4, '0', -1 do <loop> end",
		"for <:n>, <:n> in ipairs(<l>) do <loop> end", "for <:a> in (<s>):gmatch('.') do <loop> end",
		"for <:a>, <:a>, <:a> in coroutine.wrap(function<function>) do <loop> end", "for <:n>, <:a> in upto(2) do <loop> end",
		"do local i = 0; while i < 3 and (<a> or i < 2) do i = i + 1; <loop> end end",
		"do local i = 0; repeat local j = i; i = i + 1; keep(function() return j end); do <loop> end until j > 1 or <a> end",
		"try(function<function>, <*>)", "if <a> then error(<a>, 2) end",
	}
	returns = []string{"return", "return <a>", "return <*>", "return <call>", "return (<call>)", "return <a>, <?>"}
)

const languagePrelude = `
local steps, bumps, kept, meta = 0, 0, {}, {}
function step() steps = steps + 1; if steps > 80 then error("enough", 0) end end
function keep(f) kept[#kept + 1] = f end
function none() end
function three() return 1, 2, 3 end
function bump() bumps = bumps + 1; return bumps end
function pause(...) if coroutine.running() then return coroutine.yield(...) end return ... end
function upto(n) return function(_, i) i = (i or 0) + 1; if i <= n then return i end end end
function count(t) show(t[1], t[2], t[3], t[50], t[51], t[52], t[53], t.k, t.j)
  local n = 0; for _ in pairs(t) do n = n + 1 end return n end
function object(v) return setmetatable({v = v, get = function(self, ...) show(...) return self.v end}, meta) end
local function v(x) return type(x) == "table" and x.v or x end
function meta.__add(a, b) return object(v(a) + v(b)) end
function meta.__mod(a, b) show("mod", v(a), v(b)) return 1 end
function meta.__unm(a) return 0 - a.v end
function meta.__concat(a, b) return "<" .. v(a) .. "," .. v(b) .. ">" end
function meta.__eq(a, b) show("eq") return a.v == b.v end
function meta.__lt(a, b) show("lt", a.v, b.v) return a.v < b.v end
function meta.__call(self, ...) return select("#", ...) end
function meta.__tostring(a) return "object " .. a.v end
function meta.__index(_, key) step(); show("index", key) end
function meta.__newindex(_, key, value) show("newindex", key, value) end
function run(f, ...)
  steps, kept = 0, {}
  n0, s0, a0, l0, f0, o0 = 1, "s", nil, {1}, none, object(1)
  c0 = coroutine.create(function(...) while true do local a, b = coroutine.yield(...); show(a, b) end end)
  try(f, ...)
  for _, closure in ipairs(kept) do try(closure) end
  show(n0, s0, a0)
end
`

// writer expands rules.
type writer struct {
	dice
	variables []string
	depth     int // of expressions and blocks
	inLine    int // how many expressions the text is within, where it must not start a line
	hasDots   bool
	inLoop    bool
}

func languageProgram(d dice) string {
	w := &writer{dice: d, variables: strings.Fields("n0 s0 a0 l0 f0 o0 c0"), hasDots: true}
	return languagePrelude + d.several(6, 6, "\n", func() string {
		return "run(function(...)\n" + w.block(nil, 6, 14) + "\nend, 8, nil, 'z')"
	})
}

var slot = regexp.MustCompile(`<[+:=]?[a-zA-Z*?]+>`)

func (w *writer) expand(rule string) string {
	var after, inside []string
	text := slot.ReplaceAllStringFunc(rule, func(found string) string {
		name := strings.Trim(found, "<>")
		if !strings.ContainsAny(name, "+:=") {
			return w.fill(name, inside)
		}
		name = fmt.Sprint(name[1:], w.IntN(4)) // few names, so that they shadow each other
		switch found[1] {
		case '+':
			after = append(after, name)
		case ':':
			inside = append(inside, name)
		default:
			w.variables = append(w.variables, name)
		}
		return name
	})
	w.variables = append(w.variables, after...)
	return text
}

func (w *writer) fill(name string, locals []string) string {
	switch name {
	case "?":
		if w.hasDots {
			return "..."
		}
		return "three()"
	case "*":
		return w.several(1, 3, ", ", func() string { return w.expand(w.pick("<a>", "<a>", "<n>", "<call>", "<?>")) })
	case "table":
		filler := strings.Repeat("9, ", []int{0, 0, 0, 48, 49, 50}[w.IntN(6)])
		return "{" + filler + w.several(0, 4, w.pick(", ", "; "), func() string { return w.fill("field", nil) }) + "}"
	case "body":
		return w.block(locals, 1, 3)
	case "loop":
		outer := w.inLoop
		w.inLoop = true
		defer func() { w.inLoop = outer }()
		return "step(); " + w.block(locals, 1, 4)
	case "function":
		return w.function()
	}
	if kind := strings.ToLower(name); kind != name {
		return w.pick(slices.DeleteFunc(slices.Clone(w.variables), func(v string) bool { return v[:1] != kind })...)
	}
	return w.expression(name)
}

func (w *writer) expression(kind string) string {
	w.depth++
	w.inLine++
	defer func() { w.depth, w.inLine = w.depth-1, w.inLine-1 }()
	switch {
	case strings.Contains("ns", kind) && w.oneIn(150):
		return w.expand(w.pick("<A>", "missing", "<L>.k", "<F>"))
	case leaves[kind] != nil && w.IntN(7) < w.depth:
		return w.expand(w.pick(leaves[kind]...))
	case kind == "call" && w.depth > 6:
		return "three()"
	}
	return w.expand(w.pick(expressions[kind]...))
}

func (w *writer) function() string {
	dots, loop := w.hasDots, w.inLoop
	defer func() { w.hasDots, w.inLoop = dots, loop }()
	w.hasDots, w.inLoop = w.oneIn(2), false
	names := map[string]bool{}
	for range w.IntN(3) {
		names[fmt.Sprint("a", w.IntN(4))] = true
	}
	parameters := slices.Sorted(maps.Keys(names))
	list := slices.Clone(parameters)
	if w.hasDots {
		list = append(list, "...")
	}
	return "(" + strings.Join(list, ", ") + ") step(); " + w.block(parameters, 1, 4) + " end"
}

func (w *writer) block(locals []string, least, most int) string {
	visible := len(w.variables)
	w.variables = append(w.variables, locals...)
	w.depth++
	defer func() { w.depth, w.variables = w.depth-1, w.variables[:visible] }()
	between := ";\n"
	if w.inLine > 0 {
		between = "; "
	}
	if w.depth > 4 {
		return w.expand(w.pick("show(<A>)", "<N> = <N> + 1", "return <A>, <?>", "<A> = pause(<N>)"))
	}
	text := w.several(least, most, between, func() string { return w.expand(w.pick(statements...)) })
	switch {
	case w.inLoop && w.oneIn(4):
		text += between + "break"
	case w.depth > 1 && w.oneIn(4):
		text += between + w.expand(w.pick(returns...))
	}
	return text
}
