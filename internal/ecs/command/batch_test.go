package command_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
)

// fourLights returns a world with one table, whose rows are a, b, c and d.
func fourLights(t *testing.T) *store.Store {
	world, err := store.New(store.Limits{Entities: 100, Memory: 1 << 20, Commands: 1 << 16})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	const light = `", "components": {"molt::Light": {}}}`
	scene := `{"entities": [{"id": "` + strings.Join([]string{"a", "b", "c", "d"}, light+`, {"id": "`) + light + `]}`
	if _, err := scenefile.Load("scene", []byte(scene), world); err != nil {
		t.Fatal(err)
	}
	return world
}

func perform(t *testing.T, world *store.Store, steps ...command.Command) command.Outcome {
	t.Helper()
	outcome, err := command.Perform(world, steps)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestABatchKeepsTheOrderOfIteration(t *testing.T) {
	for left, c := range map[string]command.Command{
		"bd":  {Verb: command.Delete, IDs: []string{"c", "a"}},
		"bcd": {Verb: command.Remove, ID: "a", Name: "molt::Light"},
		"acd": {Verb: command.Add, ID: "b", Name: "molt::Transform"},
	} {
		world := fourLights(t)
		table, _ := world.Locate(world.InSlot(1))
		expect := func(want string) {
			got := ""
			for _, e := range table.Entities() {
				got += world.ID(e)
			}
			if got != want {
				t.Errorf("%s: the rows are %s, want %s", c.Verb, got, want)
			}
		}
		for steps, round := []command.Command{c}, 0; round < 2; round++ {
			undo := perform(t, world, steps...).Undo
			expect(left)
			steps = perform(t, world, undo...).Undo
			expect("abcd")
		}
	}
}

func TestARecordedBatchMakesTheSameWorld(t *testing.T) {
	live, replayed := fourLights(t), fourLights(t)
	both := func(steps ...command.Command) command.Outcome {
		text, _ := json.Marshal(command.Command{Verb: command.Batch, Steps: steps})
		var c command.Command
		if err := json.Unmarshal(text, &c); err != nil {
			t.Fatal(err)
		}
		outcome := perform(t, live, steps...)
		if _, err := c.Apply(replayed); err != nil || replayed.Hash() != live.Hash() {
			t.Fatalf("%s gives another world: %v", text, err)
		}
		return outcome
	}
	first := both(
		command.Command{Verb: command.Create, JSON: `{"molt::Parent": {"entity": "a"}}`, Seed: "1"},
		command.Command{Verb: command.Duplicate, IDs: []string{"a"}, Seed: "2"},
		command.Command{Verb: command.Delete, IDs: []string{"a"}},
	)
	if _, found := replayed.Lookup(first.Made[2].ID); !found {
		t.Errorf("the replay lacks %v", first.Made[2])
	}
	both(first.Undo...)
}

func TestNewIDsStartWithAWordOfTheName(t *testing.T) {
	for name, word := range map[string]string{"Old Oak": "old", "oak-k3x7qf2a": "oak", "e12": "entity", `"\`: "entity", "Épée": "épée"} {
		id := command.NewID(name, "seed")
		if !regexp.MustCompile("^"+word+"-[a-z2-7]{8}$").MatchString(id) || id == command.NewID(name, "other") {
			t.Errorf("%q gives %q", name, id)
		}
	}
}
