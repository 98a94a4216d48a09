package conformance

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/systems/lua/internal/chunk"
)

// These are the differences from Lua 5.1 that the manual promises, and what lua5.1 is therefore no judge of.
func TestPromisedDifferences(t *testing.T) {
	for program, want := range map[string]string{
		`show(tostring({}), tostring(show))`:                                                    `"table" "function"`,
		`for k in pairs{ z = 1, "a", [0.5] = 1, y = 1, "b" } do show(k) end`:                    `1|2|"z"|0.5|"y"`,
		`for i = 1, 3 do if i == 2 then goto continue end local j = i show(j) ::continue:: end`: "1|3",
		`local n, all = 0, {} local function get() return n end
		::again:: local own = n all[#all + 1] = function() return own end n = n + 1
		if n < 3 then goto again end show(get(), all[1](), all[3]())`: "3 0 2",
		`local f for i = 1, 2 do for j = 1, 2 do local v = i * 10 + j f = function() return v end goto out end end
		::out:: local a, b, c, d, e, g, h, i, j = 0, 0, 0, 0, 0, 0, 0, 0, 0 show(f())`: "11",
		`::a:: do goto a show(1) ::a:: show(2) end`:                                "2",
		`show(coroutine.wrap(math.max)(1, 2), coroutine.wrap(coroutine.yield)(3))`: "2 3",
		`show(("%s|%c|"):format("a\0b", 0):byte(1, -1))`:                           "97 0 98 124 0 124",
	} {
		got, err := inSandbox(program)
		got = strings.ReplaceAll(strings.TrimSpace(got), "\n", "|")
		if err != nil || got != want {
			t.Errorf("%s\nprinted %s and gave the error %v, want %s", program, got, err, want)
		}
	}
}

func TestWhatIsLeftOutSaysSo(t *testing.T) {
	for use, name := range map[string]string{
		"os.time()": "os", "io.write(1)": "io", "debug.traceback()": "debug", "package.path = ''": "package",
		"load(show)": "load", "loadstring('')": "loadstring", "loadfile('a')": "loadfile", "dofile('a')": "dofile",
		"setfenv(1, {})": "setfenv", "getfenv()": "getfenv", "collectgarbage()": "collectgarbage", "gcinfo()": "gcinfo",
		"module('m')": "module", "newproxy()": "newproxy", "string.dump(show)": "string.dump",
		"local os = os; (function() return os.clock() end)()": "os",
	} {
		_, err := inSandbox(use)
		if want := "sandbox leaves " + name + " out of scripts on purpose"; !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v", use, err)
		}
	}
}

func TestMistakesInTheTextHaveALine(t *testing.T) {
	for program, want := range map[string]string{
		`x = "\256"`:                             "escape sequence too large",
		`x = 1e+ 2`:                              "malformed number",
		`x = [==[ ]]`:                            "has no ]==]",
		`function f() return ... end`:            "outside a vararg function",
		`goto nowhere`:                           "no visible label 'nowhere'",
		`::a:: ::a::`:                            "already defined",
		`goto a local x ::a:: show(x)`:           "into the scope of local 'x'",
		`while x do f(function() break end) end`: "no loop to break",
	} {
		_, err := inSandbox("\r\n\f" + program)
		if bad, ok := errors.AsType[*chunk.Error](err); !ok || bad.Line != 2 || !strings.Contains(bad.Message, want) {
			t.Errorf("%s gave %v, want %q on line 2", program, err, want)
		}
	}
}

// numbered returns a format for each of 1 to count.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestLargeProgramsAgreeWithLua(t *testing.T) {
	for name, program := range map[string]string{
		"branches": "local n = 4999 if n == 0 then " + numbered(5000, "elseif n == %d then show(%[1]d)\n") + "end",
		"elements": "local t = {" + numbered(60_000, "%d.5,") + "} show(#t, t[25550], t[25551], t[60000])",
		"constants": "local t = {" + numbered(600, "k%d = %[1]d,") + "} function t:last(x) return self.k600 + x end " +
			"g = t:last(0.25) t.new = g > 1.5 show(g, t.new, 2.5 - g)",
		"operators": "local x = 1 show(x" + numbered(3000, " + %d") + ", x" + numbered(3000, " and %d") + ")",
		"calls":     "local o = {} function o:f() return self end show(o" + strings.Repeat(":f()", 3000) + ")",
		"pieces":    "show(0" + numbered(150, " .. %d") + ")",
		"locals":    numbered(190, "local v%d = %[1]d ") + "v1, v2, v190 = v190, v1, v2 show(v1, v2, v190)",
		"blocks":    strings.Repeat("do ", 180) + "show(1)" + strings.Repeat(" end", 180),
		"pattern":   `show(("ab"):rep(400):find(("a+b?"):rep(400)))`,
	} {
		if differences := compare(t, t.TempDir(), program, strings.Clone); differences != "" {
			t.Errorf("%s: %s", name, differences)
		}
	}
}

func TestProgramsPastALimitAreRefused(t *testing.T) {
	const deep, many = 30_000, "nested too deeply"
	for _, c := range []struct{ program, want string }{
		{"x = " + strings.Repeat("(", deep), many},
		{"x = " + strings.Repeat("{", deep), many},
		{"x = " + strings.Repeat("not - ", deep), many},
		{"x = " + strings.Repeat("a .. ", deep), many},
		{"x = " + strings.Repeat("function() return ", deep), many},
		{strings.Repeat("if x then ", deep), many},
		{"x = a" + strings.Repeat(" + a", deep), many},
		{"x = a" + strings.Repeat(" or a", deep), many},
		{"x = a" + strings.Repeat(".b", deep), many},
		{"a" + strings.Repeat("()", deep), many},
		{"x = {" + strings.Repeat("1,", 2_000_001), "more than 4000000 names"},
		{"f(" + strings.Repeat("1,", 300) + "1)", "more than 250 values"},
		{strings.Repeat("a,", 300) + "a = 1", "more than 250 things"},
		{strings.Repeat("local a ", 201), "more than 200 local variables"},
		{"while x do " + strings.Repeat("f() ", 70_000) + "end", "too long"},
		{"x = {" + numbered(270_000, "%d,") + "}", "different numbers and strings"},
		{"x = unpack({}, 1, 1e9)", "too many results"},
		{"x = ('x'):rep(1e6):byte(1, -1)", "too long"},
		{"local t = {} setmetatable(t, { __index = function(_, k) return t[k] end }) x = t.x", "stack overflow"},
		{"local function f(...) return 1 + f(1, ...) end f()", "stack overflow"},
	} {
		if _, err := inSandbox(c.program); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.40s gave %v, want %q", c.program, err, c.want)
		}
	}
}
