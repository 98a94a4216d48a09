//go:build linux

package engine_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
)

const stats = `
molt.component("Stats", { gold = molt.field("int"), speed = molt.field("double") })
molt.resource("Other", { x = 0, loads = 0 })
molt.action("turn", { "Res<Other>" }, function(o) o.x = 1 end)
`

func TestUndoneReloadLeavesTheWorldAsItWasWithTheUsersEdits(t *testing.T) {
	t.Parallel()
	execute := func(verb command.Verb, id, name, json string) func(*run) {
		return func(r *run) { r.do(verb, id, name, json) }
	}
	for name, edit := range map[string]func(*run){
		"a command": execute(command.Set, "", "Other.x", "1"),
		"a command for a new field": func(r *run) {
			r.do(command.Set, "a", "Stats.armour", "4")
			r.do(command.Set, "", "Other.x", "1")
		},
		"an action": execute(command.Do, "", "turn", ""),
		"a function": func(r *run) {
			r.ok(r.Engine.Edit(func(world *store.Store) error {
				_, err := command.Command{Verb: command.Set, Name: "Other.x", JSON: "1"}.Apply(world)
				return err
			}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := open(t, scripts(t, stats, "scene.json",
				`{"entities": [{"id": "a", "components": {"Stats": {"gold": 100000, "speed": 3.75}}}]}`), live)
			r.step(1)
			r.Project.Edit("game.lua", `"int")`, `"int8_t"), armour = 0`, `"double"`, `"int"`, "molt.action", `
molt.on_load("load", { "Res<Other>" }, function(o) o.loads = 1 molt.spawn{ Stats = {} } end)
molt.system("typo", function() error("oops") end) molt.action`)
			r.ok(r.Reload())
			edit(r)
			fails(t, r.Step(1), "oops")
			has(t, r.get("a", "Stats"), `"gold": 100000`, `"speed": 3.75`)
			has(t, r.get("Other"), `"x": 1`, `"loads": 0`)
			equal(t, "entities", r.status().Entities, 1)
		})
	}
}

func TestUndoneReloadKeepsARewindMadeSince(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, stats+`molt.system("count", { "Res<Other>" }, function(o) o.x = o.x + 100 end)`), live)
	r.step(5)
	r.Project.Edit("game.lua", "x = 0", `x = molt.field("int8_t")`, "o.x + 100", `error("oops")`)
	r.ok(r.Reload())
	r.ok(r.Rewind(2))
	fails(t, r.Step(1), "oops")
	equal(t, "x", r.get("Other.x"), "300")
}

func TestGoingBackWorksAtTheMemoryLimit(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, `
molt.component("Chunk", { cells = molt.field("double[64]") })
molt.component("Path", { points = molt.field("double[64]") })
molt.startup("start", function() molt.spawn_many(40000, { Chunk = {} }) end)`, "molt.toml", "[limits]\nmemory = \"32MB\"\n"), live)
	r.step(1)
	want := r.status().Hash
	r.Project.Edit("game.lua", `cells = molt.field("double[64]") })`, `cells = molt.field("uint8_t[64]") })
molt.system("paths", function() molt.spawn_many(40000, { Path = {} }) end)
molt.post_update("typo", function() error("oops") end)`)
	r.ok(r.Reload())
	fails(t, r.Step(1), "oops")
	equal(t, "hash", r.status().Hash, want)
	r.step(1)
}

// fragile is an embedded module that panics where it is told to.
type fragile struct{ at atomic.Value }

func (f *fragile) reach(place string) {
	if f.at.CompareAndSwap(place, "") {
		panic("planted in " + place)
	}
}

func (f *fragile) Module() *system.Module {
	f.reach("build")
	return &system.Module{Name: "fragile", Hosted: true, Systems: []system.Def{{Name: "step", Phase: system.PostUpdate}}}
}

func (f *fragile) Start(language.Environment) (language.Stepper, error) {
	f.reach("start")
	return f, nil
}

func (f *fragile) Run(*schedule.Binding) (language.Outcome, error) {
	f.reach("tick")
	return language.Outcome{}, nil
}

func (*fragile) Close() {}

func TestPanicInALanguageIsAnErrorAndTheWorldStays(t *testing.T) {
	t.Parallel()
	module, options := &fragile{}, live
	options.Embedded = module
	r := open(t, scripts(t, crashing), options)
	for i, place := range []string{"build", "start", "tick"} {
		r.step(2)
		want := r.status().Hash
		module.at.Store(place)
		r.Write("game.lua", crashing+"--"+place)
		err := r.Reload()
		if err == nil {
			err = r.Step(1)
		}
		fails(t, err, "planted in "+place, "a bug in Molt", "undo_test.go")
		equal(t, "hash", r.status().Hash, want)
		equal(t, "count", r.get("Count.n"), fmt.Sprint(2*i+2))
	}
}
