package engine_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

const moving = `
struct Position { float x = 0, y = 0; };
struct Velocity { float x = 0, y = 0; };
void start(molt::Commands cmd) { cmd.spawn(Position{}, Velocity{60, 120}); }
void move(Position& p, const Velocity& v) { p.x += v.x / 60; p.y += v.y / 60; }
MOLT_MODULE(m) {
    m.startup<start>();
    m.update<move>();
}
`

func TestChangeOfCodeAloneMovesNoData(t *testing.T) {
	t.Parallel()
	inBothModes(t, func(t *testing.T, options engine.Options) {
		r := open(t, project(t, moving), options)
		r.step(3)
		reload := r.change("p.x += v.x / 60", "p.x -= 10")
		equal(t, "reload", fmt.Sprint(reload.Generation, reload.Tick, reload.BytesMoved, reload.Modules), "2 3 0 [game]")
		equal(t, "changes, which JSON must give as a list", reload.Changes != nil && len(reload.Changes) == 0, true)
		r.step(1)
		equal(t, "position", r.get("e1", "Position"), `{"x": -7, "y": 8}`)
		equal(t, "entities, as startup does not run again", r.status().Entities, 1)
	})
}

func TestSystemsMayBeAddedRemovedReorderedAndGivenParameters(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct Trail { molt::String text; };
void a(molt::Res<Trail> t) { t->text += "a"; }
void b(molt::Res<Trail> t) { t->text += "b"; }
void c(molt::Res<Trail> t) { t->text += "c"; }
MOLT_MODULE(m) { m.update<a, b>(); }`), engine.Options{})
	r.step(1)
	reload := r.change("<a, b>", "<c, a>", `a(molt::Res<Trail> t) { t->text += "a"`,
		`a(molt::Time now, molt::Res<Trail> t) { t->text += now.tick == 1 ? "A" : "?"`)
	has(t, strings.Join(reload.Changes, " "), "added: c", "removed: b")
	r.step(1)
	equal(t, "trail", r.get("Trail.text"), `"abcA"`)
}

func TestFailedBuildLeavesTheOldCodeRunningAndTheLastSaveWins(t *testing.T) {
	t.Parallel()
	options := live
	options.Watch = true
	r := open(t, project(t, moving), options)
	testproject.Await[*event.Reload](t, r.events)
	testproject.Take[*event.Build](r.events)

	r.Project.Edit("game.cpp", "void move(", "oops void move(")
	build := testproject.Await[*event.Build](t, r.events)
	equal(t, "ok", build.OK, false)
	equal(t, "line", build.Diagnostics[0].Line, r.lineOf("oops"))
	fails(t, r.Reload(), "build failed")
	r.step(1)

	r.Project.Edit("game.cpp", "oops ", "", "v.x / 60", "100")
	r.Project.Edit("game.cpp", "+= 100", "+= 1000")
	testproject.Await[*event.Reload](t, r.events)
	r.ok(r.Reload())
	r.step(1)
	equal(t, "x", r.get("e1", "Position.x"), "1001")
}

func TestAwkwardPathsBuildAndTrackHeaders(t *testing.T) {
	t.Parallel()
	p := testproject.Named(t, "Ann's Spél (v2)", map[string]string{
		"my types.h": "struct Count { int n = 0; };\nconstexpr int stride = 1;\n",
		"game.cpp": sdk + `#include "my types.h"
void count(molt::Res<Count> c) { if ((c->n += stride) > 100) *(volatile int*)0 = 1; }
MOLT_MODULE(m) { m.update<count>(); }`,
	})
	link := p.Path("../link")
	if err := os.Symlink(p.Dir, link); err != nil {
		t.Fatal(err)
	}
	p.Dir = link
	r := open(t, p, engine.Options{Watch: true})
	testproject.Await[*event.Reload](t, r.events)
	r.step(1)
	r.Project.Edit("my types.h", "stride = 1", "stride = 50")
	testproject.Await[*event.Reload](t, r.events)
	r.step(1)
	equal(t, "count", r.get("Count.n"), "51")
	has(t, r.fault(r.Step(1)).File, "Ann's Spél (v2)/game.cpp")
}

func TestStaticsStartAfreshAfterEachReload(t *testing.T) {
	t.Parallel()
	inBothModes(t, func(t *testing.T, options engine.Options) {
		r := open(t, project(t, `#include <string>
thread_local std::string trail = "a string too long to be stored inline:";
inline int next() { static int n = 0; return ++n; }
void speak(molt::Exclusive) { trail += "x"; molt::log("v1 %d %s", next(), trail.c_str() + 38); }
MOLT_MODULE(m) { m.update<speak>(); }`), options)
		r.step(2)
		r.change("v1", "v2")
		r.step(1)
		r.ok(r.Use(1))
		r.step(1)
		equal(t, "log", r.logs(), "v1 1 x|v1 2 xx|v2 1 x|v1 1 x")
		fails(t, r.Use(9), "no generation 9", "[1 2]")
	})
}

func TestPrintingBecomesLogEventsOfTheSystem(t *testing.T) {
	t.Parallel()
	inBothModes(t, func(t *testing.T, options engine.Options) {
		r := open(t, project(t, `#include <cstdio>
#include <iostream>
void a() { std::printf("one %d", 1); std::puts("!"); std::cout << "two " << 2 << std::endl; }
void b() { std::fputs("three", stderr); }
MOLT_MODULE(m) { m.update<a, b>(); }`), options)
		r.step(1)
		var got []string
		for _, line := range testproject.Take[*event.Log](r.events) {
			got = append(got, line.System+": "+line.Text)
		}
		equal(t, "log", strings.Join(got, "|"), "a: one 1!|a: two 2|b: three")
	})
}

const inventory = `#include <array>
enum class Mood { calm, angry };
struct Item { molt::String name; int weight = 1; };
struct Bag { int hp = 5; Mood mood = Mood::calm; std::array<int, 3> marks = {1, 2, 3}; molt::List<Item> items; };
struct Rules { int level = 1; float speed = 2; };
void start(molt::Commands cmd, molt::Res<Rules> rules) {
    Bag bag{300, Mood::angry, {7, 8, 9}, {}};
    bag.items.push_back(Item{"rope", 4});
    cmd.spawn(bag);
    rules->level = 3;
}
MOLT_MODULE(m) { m.startup<start>(); }
`

func TestValuesFollowNamesThroughChangesOfLayout(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, inventory), engine.Options{})
	r.step(1)
	reload := r.change(
		"{ calm, angry }", "{ sleepy, angry = 9, calm }",
		"{ molt::String name; int weight = 1; }", `{ double weight = 1; bool rare = true; molt::String name; }`,
		"int hp = 5;", "unsigned char hp = 5;", "array<int, 3> marks = {1, 2, 3}", "array<float, 2> marks = {}",
		"{ int level = 1; float speed = 2; }", "{ float speed = 9; long level = 1; }",
		"{300, Mood::angry, {7, 8, 9}, {}}", "", `Item{"rope", 4}`, "Item{}")
	equal(t, "bag", r.get("e1", "Bag"),
		`{"hp": 255, "mood": "angry", "marks": [7, 8], "items": [{"weight": 4, "rare": true, "name": "rope"}]}`)
	equal(t, "rules", r.get("Rules"), `{"speed": 2, "level": 3}`)
	has(t, strings.Join(reload.Changes, "\n"), "clamped", "Rules.speed", "reset Rules")
	if reload.BytesMoved == 0 {
		t.Error("no bytes are said to have moved")
	}
	r.do(command.Reset, "", "Rules.speed", "")
	equal(t, "rules after reset", r.get("Rules"), `{"speed": 9, "level": 3}`)
}

func TestRenamedFieldsAndTypesKeepTheirValuesEvenWithALateHint(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, inventory), engine.Options{})
	r.step(1)
	before := r.status().Hash
	has(t, strings.Join(r.change("int hp", "int current").Changes, "\n"), `.field_was("current", "hp")`)
	equal(t, "without a hint", r.get("e1", "Bag.current"), "5")
	has(t, r.saved(), `"hp": 300`)
	r.change("m.startup", `m.type<Bag>().field_was("current", "hp"); m.startup`)
	equal(t, "with a late hint", r.get("e1", "Bag.current"), "300")

	has(t, strings.Join(r.change("Bag", "Sack", "Rules", "Laws").Changes, "\n"), `.was("Bag")`)
	r.change("m.type<Sack>()", `m.type<Laws>().was("Rules"); m.type<Sack>().was("Bag")`)
	equal(t, "renamed component", r.get("e1", "Sack.items[0].name"), `"rope"`)
	equal(t, "renamed resource", r.get("Laws.level"), "3")

	r.Write("game.cpp", sdk+strings.Replace(inventory, "m.startup",
		`m.type<Rules>().was("Laws"); m.type<Bag>().was("Sack").field_was("hp", "current"); m.startup`, 1))
	r.ok(r.Reload())
	equal(t, "hash after renaming back", r.status().Hash, before)
}

func TestChangedDefaultAppliesToNewEntitiesAndToTuningValues(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct Health { int hp = 5; };
struct Tuning { float gravity = 1, drag = 1; };
void make(molt::Commands cmd, molt::Res<const Tuning>) { cmd.spawn(Health{}); }
MOLT_MODULE(m) { m.type<Tuning>().reset_on_reload(); m.update<make>(); }`), engine.Options{})
	r.step(1)
	r.do(command.Set, "", "Tuning", `{"gravity": 3, "drag": 4}`)
	has(t, strings.Join(r.change("hp = 5", "hp = 9", "gravity = 1", "gravity = 2").Changes, "\n"), "Health.hp")
	r.step(1)
	equal(t, "old and new", r.get("e1", "Health.hp")+" "+r.get("e2", "Health.hp"), "5 9")
	equal(t, "tuning", r.get("Tuning"), `{"gravity": 2, "drag": 4}`)
}

func twoModules(t *testing.T) *testproject.Project {
	return testproject.New(t, map[string]string{
		"molt.toml": "[[module]]\nname = \"a\"\nsources = [\"a.cpp\"]\n[[module]]\nname = \"b\"\nsources = [\"b.cpp\"]\n",
		"shared.h":  "struct Count { int n = 0; };\nstruct Notes { int seen = 0; };\n",
		"a.cpp": sdk + `#include "shared.h"
void add(molt::Res<Count> c, molt::Scratch<Notes> notes) { c->n += 1; notes->seen = 10; }
MOLT_MODULE(m) { m.update<add>(); }`,
		"b.cpp": sdk + `#include "shared.h"
void scale(molt::Res<Count> c, molt::Scratch<const Notes> notes) { c->n *= notes->seen; }
MOLT_MODULE(m) { m.update<scale>(); }`,
	})
}

func TestModulesShareTypesAndOnlyChangedOnesAreRebuilt(t *testing.T) {
	t.Parallel()
	r := open(t, twoModules(t), engine.Options{})
	r.step(1)
	reloaded := func(file string, pairs ...string) string {
		testproject.Take[*event.Build](r.events)
		testproject.Take[*event.Reload](r.events)
		r.Project.Edit(file, pairs...)
		r.ok(r.Reload())
		builds := len(testproject.Take[*event.Build](r.events))
		return fmt.Sprint(builds, only(t, testproject.Take[*event.Reload](r.events)).Modules)
	}
	equal(t, "after editing one", reloaded("a.cpp", "+= 1", "+= 2"), "1 [a]")
	equal(t, "after editing the header", reloaded("shared.h", "int n = 0;", "char tag = 0; long n = 0;"), "2 [a b]")
	r.step(1)
	equal(t, "count", r.get("Count.n"), "120")

	r.Project.Edit("b.cpp", `#include "shared.h"`, "struct Count { float n = 0; }; struct Notes { int seen = 0; };")
	fails(t, r.Reload(), "Count", "a.cpp", "b.cpp")
	_ = only(t, testproject.Take[*event.Rejected](r.events))
	r.step(1)
	equal(t, "count under the old code", r.get("Count.n"), "1220")
}

func TestTwoFilesWithDifferentLayoutsOfOneNameAreRefused(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, moving), engine.Options{})
	r.Write("other.cpp", sdk+"struct Position { double z; };\nvoid drop(molt::Commands c) { c.add({}, Position{}); }\n")
	fails(t, r.Reload(), "Position", "game.cpp", "other.cpp")
	r.step(2)
	equal(t, "x", r.get("e1", "Position.x"), "2")
}

func TestLibraryBuiltElsewhereIsTakenOnlyWhenWhole(t *testing.T) {
	t.Parallel()
	p := project(t, moving)
	p.Write("molt.toml", "[[module]]\nname = \"game\"\nlibrary = \"build/libgame.so\"\n")
	root := "../../nativesys/internal/sdk/cpp"
	compile := func(flags ...string) string {
		arguments := append(flags, "-std=c++20", "-shared", "-fPIC", "-I", root+"/include", p.Path("game.cpp"), "-o", p.Path("../out.so"))
		sources, _ := os.ReadDir(root + "/src")
		for _, source := range sources {
			if strings.HasSuffix(source.Name(), ".cpp") {
				arguments = append(arguments, root+"/src/"+source.Name())
			}
		}
		if output, err := exec.Command("c++", arguments...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return p.Read("../out.so")
	}
	p.Write("build/libgame.so", compile())
	r := open(t, p, engine.Options{})
	r.step(1)

	p.Edit("game.cpp", "v.x / 60", "50")
	next := compile()
	otherProcessor := next[:18] + "\x28\x00" + next[20:]
	for contents, why := range map[string]string{
		next[:len(next)/2]: "truncated", "hello": "not a", otherProcessor: "processor",
	} {
		if err := os.WriteFile(p.Path("build/libgame.so"), []byte(contents), 0o755); err != nil { // in place
			t.Fatal(err)
		}
		fails(t, r.Reload(), why)
		r.step(1)
	}
	p.Write("build/libgame.so", next)
	r.ok(r.Reload())
	r.step(1)
	equal(t, "x", r.get("e1", "Position.x"), "54")
	equal(t, "generation", r.status().Generation, 2)
}

func TestLiveRunWaitsForTheFirstBuildAndLosesNothingMeanwhile(t *testing.T) {
	t.Parallel()
	p := project(t, "oops"+moving)
	p.Write("scene.json", `{"tick": 5, "entities": [{"id": "a", "components": {"Position": {"x": 3}, "Velocity": {"x": 60}}}]}`)
	r := open(t, p, live)
	fails(t, r.Step(1), "no code")
	_, err := r.Execute(command.Command{Verb: command.Prune})
	fails(t, err, "no code")
	has(t, r.saved(), `"Position": {"x": 3}`)
	equal(t, "generation", r.change("oops", "").Generation, 1)
	r.step(1)
	equal(t, "position", r.get("a", "Position"), `{"x": 4, "y": 0}`)
}

func TestBadSceneChangesNothing(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, moving), live)
	r.step(2)
	before := r.status()
	r.Write("bad.json", `{"entities": [{"components": {"position": {}}}]}`)
	fails(t, r.Load(r.Path("bad.json")), "bad.json:1", "Position")
	_ = only(t, testproject.Take[*event.Error](r.events))
	equal(t, "status", r.status(), before)
	r.ok(r.Restart())
	equal(t, "entities after a restart", r.status().Entities, 0)

	_, err := tryOpen(t, r.Project, engine.Options{Live: true, Scene: r.Path("bad.json")})
	fails(t, err, "Position")
}
