package command_test

import (
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/testing/expect"
)

func town(t *testing.T) *store.Store {
	world := expect.World(t)
	for _, name := range []string{"town::Treasury", "town::Stats", "wild::Stats", "town::Gone"} {
		_, err := world.Register(schema.StructOf(name,
			schema.Field{Name: "gold", Type: schema.Primitive(schema.Int32)},
			schema.Field{Name: "items", Type: schema.ListOf(schema.Primitive(schema.Int32))}))
		expect.OK(t, err)
	}
	_, err := scenefile.Load("town.json", []byte(`{"resources": {"town::Treasury": {}}, "entities": [
		{"id": "hero", "components": {"town::Stats": {"gold": 5, "items": [1, 2]}, "Gone": {}}},
		{"id": "pet", "components": {"molt::Parent": {"entity": "hero"}}}], "resume": {"dormant": ["Gone"]}}`), world)
	expect.OK(t, err)
	return world
}

func get(world *store.Store, subject, path string) string {
	text, err := command.Get(world, subject, path)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func TestEachVerbChangesWhatItNames(t *testing.T) {
	type c = command.Command
	for _, one := range []struct {
		command             c
		subject, path, want string
	}{
		{c{Verb: command.Set, ID: "hero", Name: "town::Stats.items[1]", JSON: "7"}, "hero", "town::Stats", `{"gold": 5, "items": [1, 7]}`},
		{c{Verb: command.Set, Name: "Treasury.gold", JSON: "9"}, "Treasury.gold", "", "9"},
		{c{Verb: command.Reset, Name: "town::Stats.items"}, "hero", "town::Stats", `{"gold": 5, "items": []}`},
		{c{Verb: command.Add, ID: "pet", Name: "Name", JSON: `{"value": "Rex"}`}, "pet", "molt::Name.value", `"Rex"`},
		{c{Verb: command.Remove, ID: "hero", Name: "town::Stats"}, "hero", "town::Stats", "hero has no town::Stats"},
		{c{Verb: command.Remove, ID: "hero", Name: "Gone"}, "hero", "", `{"id": "hero", "components": {"town::Stats"`},
		{c{Verb: command.Prune}, "hero", "", `{"id": "hero", "components": {"town::Stats"`},
		{c{Verb: command.Spawn, JSON: `{"id": "orc", "components": {"wild::Stats": {"gold": 1}}}`}, "orc", "wild::Stats.gold", "1"},
		{c{Verb: command.Despawn, ID: "hero"}, "pet", "", `there is no entity with the id "pet"`},
	} {
		world := town(t)
		_, err := one.command.Apply(world)
		expect.OK(t, err)
		if got := get(world, one.subject, one.path); !strings.HasPrefix(got, one.want) {
			t.Errorf("after %+v: got %s, want %s", one.command, got, one.want)
		}
	}
}

func TestBadCommandsSayWhatToDo(t *testing.T) {
	for want, c := range map[string]command.Command{
		"Did you mean hero?":               {Verb: command.Despawn, ID: "hreo"},
		"Write town::Stats or wild::Stats": {Verb: command.Set, ID: "hero", Name: "Stats.gold", JSON: "1"},
		`no type named "Gone"`:             {Verb: command.Add, ID: "pet", Name: "Gone"}, // dormant data has that very name
		"give the entity's id first":       {Verb: command.Set, Name: "town::Stats.gold", JSON: "1"},
		"To change it, use set":            {Verb: command.Add, ID: "hero", Name: "town::Stats"},
		"is a field":                       {Verb: command.Remove, ID: "hero", Name: "town::Stats.gold"},
		"Change molt::Transform instead":   {Verb: command.Set, ID: "hero", Name: "WorldTransform.position.x", JSON: "1"},
		"Treasury.gold: ":                  {Verb: command.Set, Name: "Treasury.gold", JSON: `"much"`},
	} {
		if _, err := c.Apply(town(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", c, err, want)
		}
	}
}

func TestGetTakesTheOnlyTypeOfThatNameInAnyNamespace(t *testing.T) {
	world := town(t)
	expect.Equal(t, "one", get(world, "Treasury", ""), `{"gold": 0, "items": []}`)
	expect.Equal(t, "two", get(world, "Stats", ""), `more than one type is named "Stats". Write town::Stats or wild::Stats`)
}
