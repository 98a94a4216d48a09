package level_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
)

// Each entity that states no id has a name, by which it is known again.
const seedLevel = `{"resources": {"Rules": {"leader": "a"}, "Gone": {"x": 1}}, "entities": [
{"id": "a", "components": {"Unit": {"health": 1, "target": "b", "old": 5, "resist": [1]}, "Gone": {"x": 1},
	"molt::Transform": {"position": [1, 0, 0]}}},
{"components": {"molt::Name": {"value": "first"}, "Unit": {"bag": [{"name": "x"}, {}, {"count": 2}]}}},
{"components": {"Unit": {"friends": ["a", "e2"]}, "molt::Parent": {"entity": "a"}}, "id": "b"},
{"id": "e2", "components": {}},
{"id": "c"},
{"components": {"molt::Name": {"value": "second"}}}]}`

var token = regexp.MustCompile(`"[^"]*"|[0-9]+|[{}\[\]:,]`)

// anyLayout returns seedLevel with any trivia between its tokens.
func anyLayout(t *rapid.T) string {
	trivia := rapid.SampledFrom([]string{
		"", "", "", " ", " ", "\n", "\n  ", "\r\n\t", "\n\n", " // a, \"b\" */\n", "\n  // own line\n  ", "/* ] // */", " /* two\nlines */ ",
	})
	var text strings.Builder
	previous := "{"
	for _, word := range token.FindAllString(seedLevel, -1) {
		if (word == "}" || word == "]") && previous != "{" && previous != "[" && rapid.IntRange(0, 4).Draw(t, "comma") == 4 {
			text.WriteString(trivia.Draw(t, "trivia") + ",")
		}
		text.WriteString(trivia.Draw(t, "trivia") + word)
		previous = word
	}
	return text.String() + trivia.Draw(t, "trivia")
}

func entitiesOf(world *store.Store) (all []store.Entity) {
	for _, table := range world.Tables() {
		all = append(all, table.Entities()...)
	}
	return all
}

func anyStep(t *rapid.T, a *author, seed string) command.Command {
	ids := []string{"nobody"}
	for _, e := range entitiesOf(a.world) {
		ids = append(ids, a.world.ID(e))
	}
	x, y := rapid.SampledFrom(ids).Draw(t, "x"), rapid.SampledFrom(ids).Draw(t, "y")
	n := rapid.IntRange(0, 2).Draw(t, "n")
	name := rapid.SampledFrom([]string{"Unit", "Gone", "molt::Transform", "molt::Parent"}).Draw(t, "type")
	return rapid.SampledFrom([]command.Command{
		set(x, "Unit.health", fmt.Sprint(n)),
		set(x, "Unit.target", fmt.Sprintf("%q", y)),
		set(x, "Unit.friends", fmt.Sprintf("[%q, %q]", y, x)),
		set(x, fmt.Sprintf("Unit.resist[%d]", n), "4"),
		set(x, fmt.Sprintf("Unit.bag[%d].name", n), `"a \"quoted\" // name"`),
		set(x, "molt::Transform.position.y", fmt.Sprint(n)),
		set("", "Rules.leader", fmt.Sprintf("%q", x)),
		set("", "Score.points", fmt.Sprint(n)),
		{Verb: command.Append, ID: x, Name: "Unit.bag", JSON: fmt.Sprintf(`{"count": %d}`, n)},
		{Verb: command.Drop, ID: x, Name: "Unit.bag", Index: n - 1},
		{Verb: command.Put, ID: x, Name: "molt::Parent", JSON: fmt.Sprintf(`{"entity": %q}`, y)},
		add(x, name),
		remove(x, name),
		del(x, y),
		duplicate(seed, x),
		create(seed, fmt.Sprintf(`{"Unit": {"target": %q}}`, x)),
	}).Draw(t, "step")
}

// contents is all that is in a world, in the order of iteration. An entity goes by its id if the edited world has that
// as its own, or else by name.
func contents(world, edited *store.Store) string {
	leader, _ := command.Value(world, "", "Rules")
	points, _ := command.Value(world, "", "Score")
	lines := []string{string(leader), string(points), fmt.Sprint(world.DormantResources())}
	var renames []string
	for _, e := range entitiesOf(world) {
		id := world.ID(e)
		lines = append(lines, string(scenefile.AppendEntity(nil, world, e)))
		_, own := edited.Lookup(id)
		name, err := command.Value(world, id, "molt::Name.value")
		if err == nil && (!own || !strings.Contains(id, "-")) {
			renames = append(renames, fmt.Sprintf("%q", id), string(name))
		}
	}
	for i := range lines {
		lines[i] = strings.NewReplacer(renames...).Replace(lines[i])
	}
	return strings.Join(lines, "\n")
}

func TestThePatchedLevelLoadsAsTheEditedWorld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := anyLayout(t)
		a := open(t, source)
		order, seeds, undoable := fmt.Sprint(idsInOrder(a.world)), 0, true
		t.Repeat(map[string]func(*rapid.T){
			"edit": func(t *rapid.T) {
				var steps []command.Command
				for range rapid.IntRange(1, 2).Draw(t, "steps") {
					seeds++
					steps = append(steps, anyStep(t, a, fmt.Sprint(seeds)))
				}
				if outcome, err := a.perform(steps); err == nil {
					a.undo = append(a.undo, outcome.Undo)
				}
			},
			"undo": func(t *rapid.T) {
				if len(a.undo) == 0 {
					t.Skip()
				}
				a.undoOne()
			},
			"tool": func(t *rapid.T) {
				if rapid.IntRange(0, 9).Draw(t, "rarely") < 9 {
					t.Skip()
				}
				seeds++
				a.tool(command.Command{Verb: command.Spawn, JSON: fmt.Sprintf(`{"molt::Name": {"value": "tool %d"}}`, seeds)})
				a.tool(command.Command{Verb: command.Prune})
				a.undo, undoable = nil, false
			},
			"go back to a bookmark": func(t *rapid.T) {
				world, mark, text := a.snapshot(), a.level.Bookmark(), a.text()
				defer world.Release()
				seeds++
				a.tool(command.Command{Verb: command.Spawn, JSON: `{"Unit": {}}`})
				_, _ = a.perform([]command.Command{anyStep(t, a, fmt.Sprint(seeds))})
				must(t, a.world.Restore(world))
				a.level.ReturnTo(mark)
				a.expect(text)
			},
			"reload": func(*rapid.T) { a.reload(unit(10, unitFields...)) },
			"": func(t *rapid.T) {
				a.arrange()
				p := a.patched()
				again := open(t, string(p.Text))
				if diff := cmp.Diff(contents(a.world, a.world), contents(again.world, a.world)); diff != "" || p.Misfits != nil {
					t.Fatalf("the level loads as another world, with the misfits %q:\n%s\n%s", p.Misfits, diff, p.Text)
				}
			},
		})
		if undoable {
			a.undoAll()
			a.expect(source)
			if now := fmt.Sprint(idsInOrder(a.world)); now != order {
				t.Fatalf("the order of the world was %s, and is %s", order, now)
			}
		}
	})
}

// idsInOrder returns the ids in the order of iteration, and then in that of their slots.
func idsInOrder(world *store.Store) (ids []string) {
	entities := entitiesOf(world)
	bySlot := slices.SortedFunc(slices.Values(entities), func(a, b store.Entity) int { return a.Slot() - b.Slot() })
	for _, e := range slices.Concat(entities, bySlot) {
		ids = append(ids, world.ID(e))
	}
	return ids
}
