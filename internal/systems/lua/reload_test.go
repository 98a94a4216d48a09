package lua_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

const counter = `molt.resource("Score", { points = 0 })
molt.system("count", { "Res<Score>" }, function(score) score.points = score.points + 1 end)
`

func TestBadScriptLeavesTheOldOneRunning(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ line, message string }{
		{`local x = = 1`, "near '='"},
		{`if true then`, "end of the file"},
		{`break`, "no loop to break"},
		{`error("early")`, "early"},
		{`while true do end`, "endless loop"},
		{`local s = ("x"):rep(1e12)`, "script_memory"},
		{`molt.spawn{}`, "while scripts load"},
		{`print(molt.time.dt)`, "while scripts load"},
		{`require "mian"`, "Did you mean main?"},
		{`require "../outside"`, "no script"},
		{`require "main"`, "circle of requires"},
		{`molt.system("count", function() end)`, "already a system named count, at main.lua:2"},
		{`molt.system("s", { "With<Score>" }, function(a) end)`, "Filters give none"},
		{`molt.system("s", { "with<Score>" }, function() end)`, "With<T>"},
		{`molt.system("s", function() end):run_if({ "Res<Score>" }, function() end)`, "resources to read"},
		{`molt.component("C", { items = {} })`, "molt.field"},
		{`molt.component("C", { at = molt.field("Vec33") })`, "Did you mean molt::Vec3?"},
		{`molt.component("C", { n = molt.field("int8_t", 300) })`, "cannot hold 300"},
		{`local t = {} t.t = t molt.component("C", t)`, "nested too deeply"},
		{`molt.component("C", { hp = 1 }):range("ph", 0, 1)`, "Did you mean hp?"},
	} {
		g := open(t, files{"main.lua": counter}, engine.Options{HangTimeout: 500 * time.Millisecond}).step(1)
		testproject.Take[*event.Build](g.events)
		g.Write("main.lua", counter+c.line+"\n")
		if err := g.Reload(); !errors.Is(err, language.ErrBuild) {
			t.Errorf("%s: the reload gave %v", c.line, err)
			continue
		}
		build := testproject.Await[*event.Build](t, g.events)
		if d := build.Diagnostics[0]; build.OK || d.File != g.Path("main.lua") || d.Line != 3 ||
			!strings.Contains(d.Message, c.message) {
			t.Errorf("%s: got %+v, want %q", c.line, d, c.message)
		}
		g.step(1).want("Score", "{points:2}")
		g.Close()
	}
}

func TestUnknownTypeIsRejectedWithTheNearest(t *testing.T) {
	g := script(t, counter)
	g.Project.Edit("main.lua", "Res<Score>", "Res<Scroe>")
	if err := g.Reload(); err == nil || !strings.Contains(err.Error(), "Did you mean Score?") {
		t.Errorf("the reload gave %v", err)
	}
	g.step(1).want("Score", "{points:1}")
}

func TestSaveReloadsAndGlobalsStartAfresh(t *testing.T) {
	g := open(t, files{
		"molt.toml":     `scripts = ["main.lua"]`,
		"lib/words.lua": `return { greeting = "one" }`,
		"lib/never.lua": `this is not Lua`,
		"main.lua": `local words = require "lib.words"
			assert(words == require "lib/words")
			molt.system("greet", function() runs = (runs or 0) + 1 print(words.greeting, runs) end)`,
	}, engine.Options{Watch: true})
	g.step(2).wantLog("one 1|one 2")
	testproject.Take[*event.Reload](g.events)
	g.Project.Edit("lib/words.lua", "one", "two")
	if reload := testproject.Await[*event.Reload](t, g.events); strings.Join(reload.Modules, ",") != "scripts" {
		t.Errorf("reloaded %v", reload.Modules)
	}
	g.step(1).wantLog("two 1")
	g.must(g.Reload())
	g.step(1).wantLog("two 2")
}

func TestScriptTypesMigrateAndAreSaved(t *testing.T) {
	g := script(t, `
		molt.component("Life", { hp = 1, stats = { str = 2 } })
		molt.resource("Tuning", { speed = 1 }):reset_on_reload()
		molt.startup("start", function() molt.spawn{ Life = { hp = 7, stats = { str = 8 } } } end)`).step(1)
	g.Write("main.lua", `
		molt.component("Health", { armour = 3, current = molt.field("int"), stats = { power = 0 } })
			:was("Life"):field_was("current", "hp"):field_was("stats.power", "str"):range("current", 0, 9)
		molt.resource("Tuning", { speed = 5 }):reset_on_reload()`)
	g.must(g.Reload())
	const health = "{armour:3,current:7,stats:{power:8}}"
	g.step(1).want("Health", health)
	g.want("Tuning", "{speed:5}")
	g.must(g.Inspect(func(world *store.Store) error {
		if id, _ := world.Component("Health"); world.Type(id).Field("current").Range.Max != 9 {
			return errors.New("the range is lost")
		}
		return nil
	}))
	g.must(g.Save(g.Path("scene.json")))
	g.Close()
	g.start(engine.Options{})
	g.want("Health", health)
}

func TestStubsFollowTheSchemas(t *testing.T) {
	g := script(t, monster)
	g.Project.Edit("main.lua", "alive = true", "awake = true")
	g.must(g.Reload())
	g.Close()
	stubs := g.Read(".molt/lua/molt.lua")
	for _, want := range []string{
		"---@class (exact) Monster\n", "public awake boolean", "public bag Item[]", "public at molt.Vec3",
		"---@alias Mood\n---| \"idle\"\n", "---| \"molt::Transform\"",
	} {
		if !strings.Contains(stubs, want) {
			t.Errorf("the stubs lack %q", want)
		}
	}
	names := script(t, `for _, t in ipairs{ molt, molt.draw, molt.random, molt.input } do
		for name in pairs(t) do print(name) end end`).log()
	for name := range strings.SplitSeq(names, "|") {
		if !strings.Contains(stubs, "---@field "+name+" ") {
			t.Errorf("the stubs lack %s", name)
		}
	}
}

func TestScriptsNeedNoCompilerAndNoPlaceToWrite(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("CXX", "no-such-compiler")
	// A file in the folder's place stops even the superuser.
	g := &game{Project: testproject.New(t, files{"main.lua": counter, ".molt": ""}), t: t, events: &testproject.Events{}}
	g.must(os.Chmod(g.Dir, 0o555))
	t.Cleanup(func() { g.must(os.Chmod(g.Dir, 0o755)) })
	g.start(engine.Options{})
	g.step(3).want("Score", "{points:3}")
}

func TestStubsAreNotWrittenThroughALink(t *testing.T) {
	g := &game{Project: testproject.New(t, files{"main.lua": counter}), t: t, events: &testproject.Events{}}
	elsewhere := t.TempDir()
	g.must(os.MkdirAll(g.Path(".molt"), 0o777))
	g.must(os.Symlink(elsewhere, g.Path(".molt/lua")))
	g.start(engine.Options{})
	g.step(1).Close()
	if written, err := os.ReadDir(elsewhere); err != nil || len(written) > 0 {
		t.Errorf("the link's folder has %v, and the error %v", written, err)
	}
}

func TestDeepScriptLoadsOrFailsItsBuild(t *testing.T) {
	g := script(t, counter).step(1)
	g.Write("deep.lua", "if x then "+strings.Repeat("elseif x then ", 3000)+"else print('loaded') end")
	g.must(g.Reload())
	g.step(1).wantLog("loaded")
	g.Write("deep.lua", "x = "+strings.Repeat("{", 1_000_000))
	if err := g.Reload(); !errors.Is(err, language.ErrBuild) {
		t.Errorf("the reload gave %v", err)
	}
	g.step(1).want("Score", "{points:3}")
}

func TestRequiringWhatIsNoFileNamesIt(t *testing.T) {
	g := script(t, counter)
	g.must(os.Mkdir(g.Path("rules.lua"), 0o777))
	testproject.Take[*event.Build](g.events)
	g.Write("main.lua", `require "rules"`)
	if g.Reload() == nil {
		t.Fatal("the reload succeeded")
	}
	if said := testproject.Await[*event.Build](t, g.events).Output; !strings.Contains(said, "rules.lua: it is a folder") {
		t.Error(said)
	}
}
