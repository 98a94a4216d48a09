package lua_test

import (
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

// faulty returns a game whose next tick changes the world and then runs a statement, which is on line 4.
func faulty(t *testing.T, statement string, options engine.Options) *game {
	return open(t, files{
		"molt.toml": "[limits]\nscript_memory = 8388608",
		"main.lua": monster + `molt.system("age", { "Monster" }, function(m) m.hp = m.hp + 1 end) local kept
			molt.system("bad", { "Monster", "const Monster", "Query<const Monster>" }, function(m, fixed, q) if m.hp > 11 then
			` + statement + `
			end end)`,
	}, options).step(1)
}

func (g *game) wantRecovery(kind, message string) {
	g.t.Helper()
	before := g.status()
	if fault := g.wantFault(kind, 4, message); fault.System != "bad" || fault.Module != "scripts" {
		g.t.Errorf("the fault is laid on %s in %s", fault.System, fault.Module)
	}
	if after := g.status(); after.Hash != before.Hash || after.Tick != before.Tick {
		g.t.Errorf("the world went from %v to %v", before, after)
	}
	g.Project.Edit("main.lua", "m.hp > 11", "false")
	g.must(g.Reload())
	g.step(1)
}

func TestMistakesAreFaultsWithAPlace(t *testing.T) {
	const memory = "limits.script_memory"
	for _, c := range []struct{ name, statement, message string }{
		{"error", `error("boom")`, "boom"},
		{"error without a place", `error({ message = "boom" })`, "boom"},
		{"nil", `local t; t.x = 1`, "attempt to index"},
		{"const", `fixed.at.x = 1`, "Monster is const"},
		{"const list", `table.insert(fixed.scores, 1)`, "Monster is const"},
		{"misspelt read", `print(m.raito)`, "Monster has no field raito. Did you mean ratio?"},
		{"misspelt write", `m.stats.powr = 1`, "Did you mean power?"},
		{"misspelt in a table", `molt.spawn{ Monster = { bag = { { nmae = "x" } } } }`, "Monster.bag[1] has no field nmae"},
		{"misspelt type", `molt.spawn{ Name = {} }`, "Did you mean molt::Name?"},
		{"misspelt function", `molt.spwan{}`, "Did you mean spawn?"},
		{"misspelt enumerator", `m.mood = "angy"`, "Did you mean angry?"},
		{"misspelt key", `molt.input.down("spcae")`, "Did you mean space?"},
		{"wrong kind", `m.name = 3`, "Monster.name takes a string, not a number"},
		{"fraction", `m.hp = 1.5`, "not a whole number"},
		{"overflow", `m.hp = 256`, "cannot hold 256"},
		{"negative", `m.id = -1`, "cannot hold -1"},
		{"signed overflow", `m.debt = molt.int("9223372036854775808")`, "cannot hold 9223372036854775808"},
		{"rounded integer", `m.id = 2^53 + 1`, "molt.int"},
		{"not an entity", `m.target = 3`, "takes an entity"},
		{"index", `print(m.scores[3])`, "has 2 elements"},
		{"kept reference", `if kept then print(kept.x) end kept = m.at`, "kept past the call"},
		{"kept from a query", `if kept then print(kept.hp) end for _, one in q:each() do kept = one end`, "kept past"},
		{"removed element", `m.bag = { {} }; local it = m.bag[1]; m.bag = {}; it.weight = 1`, "now has 0"},
		{"late declaration", `molt.component("Late")`, "top level"},
		{"recursion", `local function f() return 1 + f() end f()`, "stack overflow"},
		{"recursion through pcall", `local function f() assert(pcall(f)) end f()`, "stack overflow"},
		{"recursion through coroutines", `local function f() coroutine.wrap(f)() end f()`, "stack overflow"},
		{"growing table", `local t = {} while true do t[#t + 1] = { 1 } end`, memory},
		{"growing closures", `local f while true do local g = f; f = function() return g end end`, memory},
		{"doubling string", `local s = "x" while true do s = s .. s end`, memory},
		{"one rep", `local s = ("x"):rep(2^40)`, memory},
		{"gsub", `local s = ("x"):rep(1e5); s = s:gsub(".", s)`, memory},
		{"table.concat", `local t, s = {}, ("x"):rep(1e6) for i = 1, 1e4 do t[i] = s end table.concat(t)`, memory},
		{"far key", `local t = {} t[6e7] = 1`, memory},
		{"many far keys", `kept = {} while true do local t = {} t[4e5] = 1 kept[#kept + 1] = t end`, memory},
		{"memory under pcall", `pcall(string.rep, "x", 1e12)`, memory},
		{"memory in a coroutine", `coroutine.resume(coroutine.create(function() local s = ("x"):rep(1e9) end))`, memory},
	} {
		t.Run(c.name, func(t *testing.T) { faulty(t, c.statement, engine.Options{}).wantRecovery(event.Script, c.message) })
	}
}

func TestFlattenedSystemsRefuseTheSameMistakes(t *testing.T) {
	for _, c := range []struct{ term, statement, message string }{
		{"const Monster", `m.hp = 1`, "Monster is const"},
		{"Monster", `m.hp = m.ph`, "Did you mean hp?"},
		{"Monster", `m.at.x = "far"`, "molt::Vec3.x takes a number, not a string"},
	} {
		script(t, monster+`molt.system("bad", { "`+c.term+`" }, function(m)
			`+c.statement+` end)`).wantFault(event.Script, 3, c.message)
	}
}

func TestGarbageDoesNotCountAsMemory(t *testing.T) {
	faulty(t, `for i = 1, 50 do kept = ("x"):rep(1e6) .. i end`, engine.Options{}).step(1)
}

func TestEndlessCodeIsAHang(t *testing.T) {
	for name, statement := range map[string]string{
		"loop":       `while true do end`,
		"tail calls": `local function f() return f() end f()`,
		"pcall":      `while true do pcall(function() while true do end end) end`,
		"coroutine":  `while true do coroutine.resume(coroutine.create(function() repeat until false end)) end`,
		"pattern":    `string.find(("a"):rep(60), ("a*"):rep(30) .. "b")`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			faulty(t, statement, engine.Options{HangTimeout: 500 * time.Millisecond}).wantRecovery(event.Hang, "endless loop")
		})
	}
}

func TestInterruptEndsAScriptWithNoTimeout(t *testing.T) {
	t.Parallel()
	g := faulty(t, `print("spinning") while true do end`, engine.Options{HangTimeout: -1})
	stepped := make(chan error)
	go func() { stepped <- g.Step(1) }()
	testproject.Await[*event.Log](t, g.events)
	if g.Interrupt(); <-stepped == nil {
		t.Error("the step succeeded")
	}
	if fault := testproject.Await[*event.Fault](t, g.events); fault.Kind != event.Hang || fault.Line != 4 {
		t.Error(fault)
	}
}

func TestFaultGivesTheStackAcrossFiles(t *testing.T) {
	g := open(t, files{
		"main.lua": "local M = {}\nfunction M.explode()\n error('boom')\nend\nreturn M",
		"use.lua":  "local main = require 'main'\nmolt.system('s', function()\n main.explode()\nend)",
	}, engine.Options{})
	stack := strings.Join(g.wantFault(event.Script, 3, "boom").Stack, "; ")
	if want := "explode at main.lua:3; function at use.lua:3"; stack != want {
		t.Errorf("the stack is %q, want %q", stack, want)
	}
}
