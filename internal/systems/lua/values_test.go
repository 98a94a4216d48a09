package lua_test

import (
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
)

const monster = `molt.enum("Mood", { "idle", "angry" }) molt.component("Item", { name = "rag", weight = 1 }) ` +
	`molt.component("Monster", { hp = molt.field("uint8_t", 10), ratio = molt.field("float"), name = "rat", ` +
	`alive = true, mood = molt.field("Mood"), stats = { power = 2 }, at = molt.field("Vec3", { y = 1 }), ` +
	`scores = { 1, 2 }, bag = molt.field("Item[]"), resist = molt.field("int16_t[2]", { -1 }), ` +
	`target = molt.field("Entity"), id = molt.field("uint64_t"), debt = molt.field("int64_t") }) ` +
	`molt.startup("start", function() molt.spawn_many(2, { Monster = {} }) end)` + "\n"

func TestEveryKindOfFieldIsReadAndWritten(t *testing.T) {
	g := script(t, monster+`
		molt.system("change", { "Entity", "Monster" }, function(e, m)
			assert(m.hp == 10 and m.mood == "idle" and m.at.y == 1 and m.target == nil and m.resist[1] == -1)
			m.hp, m.ratio, m.name, m.alive, m.mood = 255, 0.1, m.name .. "\0é", false, "angry"
			assert(m.ratio ~= 0.1 and #m.name == 6)
			m.name = "king"
			m.stats.power = m.stats.power * 2
			m.at = { x = m.at.y, y = m.at.x, z = 3 }
			m.scores[#m.scores + 1] = 3
			table.insert(m.scores, 1, 0)
			assert(table.remove(m.scores, 2) == 1 and table.concat(m.scores, ",") == "0,2,3")
			m.bag = { { name = "axe" } }
			local axe = m.bag[1]
			for i = 1, 40 do table.insert(m.bag, {}) end
			axe.weight = 9
			m.bag = { m.bag[2], m.bag[1] }
			m.resist[2] = -32768
			m.target = e
			assert(m.target == e and molt.copy(m).bag[2].weight == 9 and m.at == m.at and m.bag[1] ~= m.bag[2])
			m.target = nil
			local fields = 0
			for name, value in pairs(m.at) do fields = fields + value end
			assert(fields == 4)
		end)`).step(1)
	const one = "{hp:255,ratio:0.1,name:king,alive:false,mood:angry,stats:{power:4},at:{x:1,y:0,z:3},scores:[0,2,3]," +
		"bag:[{name:rag,weight:1},{name:axe,weight:9}],resist:[-1,-32768],target:null,id:0,debt:0}"
	g.want("Monster", one+" "+one)
}

func TestLargeIntegersAreExact(t *testing.T) {
	g := open(t, files{
		"scene.json": `{"resources": {"Big":
			{"a": 9007199254740993, "b": 18446744073709551614, "c": -9223372036854775807}}}`,
		"main.lua": `
			molt.resource("Big", { a = molt.field("int64_t"), b = molt.field("uint64_t"), c = molt.field("int64_t") })
			molt.system("count", { "Res<Big>" }, function(big)
				assert(big.a == molt.int("9007199254740993") and big.a < big.b)
				assert(big.c / 2 == molt.int("-4611686018427387904"))
				big.a, big.b, big.c = big.a + 2, big.b + 1, big.c - 1
				print(big.a, "b=" .. big.b, ("%x"):format(big.b), big.a % 10)
			end)`,
	}, engine.Options{})
	g.step(1).wantLog("9007199254740995 b=18446744073709551615 ffffffffffffffff 5")
	g.want("Big", "{a:9007199254740995,b:18446744073709551615,c:-9223372036854775808}")
}

// A function that only reaches fields is compiled differently from one that passes its component on.
func TestFlattenedSystemsBehaveAsOthersDo(t *testing.T) {
	for name, body := range map[string]string{
		"rounding":      `m.ratio = 0.1; m.stats.power = m.ratio`,
		"swap":          `m.at.x, m.at.y = m.at.y, m.at.x`,
		"upvalues":      `count = count + step(); m.hp = count; m.name = m.name .. count`,
		"early return":  `m.hp = 1; if m.alive then return step() end; m.hp = 2`,
		"shadowing":     `m.hp = 4; do local m = { hp = 1 }; m.hp = 2 end; m.hp = m.hp + 1`,
		"closure":       `local function hit() m.hp = m.hp - 1 end; hit(); hit(); m.ratio = m.hp`,
		"whole struct":  `m.at.x = 5; m.at = { y = 7 }; m.ratio = m.at.y + m.at.x`,
		"loop":          `for i = 1, 3 do local twice = i * 2; m.hp = math.max(m.hp, twice) + twice end`,
		"enum by value": `m.mood = 1; m.name = m.mood; m.target = e; m.alive = m.target ~= e`,
	} {
		t.Run(name, func(t *testing.T) {
			run := func(escape string) string {
				return script(t, monster+`local count, step = 0, function() return 3, 4 end
					molt.system("s", { "Entity", "Monster" }, function(e, m) `+escape+body+` end)`).step(2).values("Monster")
			}
			untouched := script(t, monster).step(1).values("Monster")
			if flat, plain := run(""), run("local _ = m; "); flat != plain || flat == untouched && name != "swap" {
				t.Errorf("flattened:\n%s\nthrough a reference:\n%s", flat, plain)
			}
		})
	}
}

func TestSystemSeesItsOwnWritesThroughAnotherParameter(t *testing.T) {
	script(t, monster+`
		molt.system("write", { "Entity", "Monster", "Query<const Monster>" }, function(e, m, all)
			m.hp = 1
			print(all:get(e).hp)
		end)
		molt.system("read", { "Entity", "const Monster", "Query<Monster>" }, function(e, m, all)
			all:get(e).hp = 2
			print(m.hp)
		end)`).step(1).wantLog("1|1|2|2")
}

func TestLanguageAndLibrary(t *testing.T) {
	cases := []string{
		`(function() local a, b = 1, 2; a, b = b, a; return a .. b end)()`, "21",
		`(function() local i, t = 1, {}; i, t[i] = 2, 9; return t[1] end)()`, "9",
		`(function(s) local k = 5; s = s .. k; s = s:rep(2); return s .. k end)("a")`, "a5a55",
		`(function() local n = 0; local function f() n = n + 1 end; pcall(error, "x"); f(); return n end)()`, "1",
		`"a" .. setmetatable({}, { __concat = function(_, r) return "<" .. r end }) .. "b" .. 1`, "a<b1",
		`(function() local t = { 5, 4, 3 }; t[3] = nil; table.sort(t); t[3] = nil; return table.remove(t) end)()`, "5",
		`("ab"):byte()`, "97",
		`pcall(error, { 1 })`, "false table",
		`xpcall(function(a) error(a, 0) end, function(e) return e .. "!" end, "no")`, "false no!",
		`coroutine.wrap(function(a) coroutine.yield(a + 1, 2) end)(1)`, "2 2",
		`pcall(coroutine.wrap(function() error("inner", 0) end))`, "false inner",
		`("%5.2f|%-3d|%s|%q|%g|%%|%03x"):format(1.005, 7, nil, 'a"', 1e20, 10)`, ` 1.00|7  |nil|"a\""|1e+20|%|00a`,
		`("hello world"):find("o (w)()")`, "5 7 w 8",
		`("a.b"):find(".", 1, true), ("abc"):match("^b"), ("key = 1"):match("^(%w+)%s*=%s*(%d)$")`, "2 nil key 1",
		`("f(a(b))c"):match("%b()"), ("THE (quick) fox"):find("%f[%a]%l+")`, "(a(b)) 6 10",
		`("abab"):match("(a.)%1"), ("x]-"):match("[]-]+"), ("<a><b>"):match("<(.-)>")`, "ab ]- a",
		`("abc"):gsub("", "-")`, "-a-b-c- 4",
		`("a b"):gsub("%w", "%0%%"), ("$x $y"):gsub("%$(%w)", { x = 1 }), ("ab"):gsub(".", string.upper, 1)`,
		"a% b% 1 $y Ab 1",
		`(function() local s = ""; for k, v in ("a=1,b=2"):gmatch("(%w)=(%w)") do s = s .. v .. k end; return s end)()`,
		"1a2b",
		`tonumber("1e3"), tonumber("0x10"), tonumber("z", 36), tonumber("nan"), math.huge == 1 / 0`, "1000 16 35 nil true",
		`io, os, debug, package, load, loadstring, loadfile, dofile, channel`, "nil nil nil nil nil nil nil nil nil",
	}
	var text strings.Builder
	for i := 0; i < len(cases); i += 2 {
		text.WriteString("print(" + cases[i] + ") print('~')\n")
	}
	for i, got := range strings.Split(strings.TrimSuffix(script(t, text.String()).log(), "|~"), "|~|") {
		if got != cases[2*i+1] {
			t.Errorf("%s gives %q, want %q", cases[2*i], got, cases[2*i+1])
		}
	}
}

func TestRequireAndPrintBehaveAsInLua(t *testing.T) {
	script(t, `print(require "string" == string, 0.1 + 0.2, math.random("2", 2.5), pcall(require, "os"))
		function tostring() return "mine" end print(1)`).step(1).wantLog("true 0.3 2 false " +
		"Molt's sandbox leaves os out of scripts on purpose, so that they reach no files, processes or clock. " +
		"Use molt.time|mine")
}
