package safepoint_test

import (
	"fmt"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine/generation"
	"github.com/molt-engine/molt/internal/engine/safepoint"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
	"github.com/molt-engine/molt/internal/testing/expect"
)

// having returns a generation with a component Stats and a resource Score of these fields, and events of Score.
func having(t *testing.T, fields ...string) *generation.Generation {
	var list []schema.Field
	for _, name := range fields {
		list = append(list, schema.Field{Name: name, Type: schema.Primitive(schema.Int32)})
	}
	s, err := schedule.New([]*system.Module{{Name: "game", Types: []system.TypeDecl{
		{Type: schema.StructOf("Stats", list...)}, {Type: schema.StructOf("Score", list...), Use: system.AsResource | system.AsEvent},
	}}})
	expect.OK(t, err)
	return &generation.Generation{Schedule: s}
}

type guarded struct {
	*safepoint.SafePoint
	t     *testing.T
	world *store.Store
	g     *generation.Generation
}

func guard(t *testing.T, eachTick bool) *guarded {
	world := expect.World(t)
	w := &guarded{SafePoint: safepoint.New(world, eachTick, world.Settle), t: t, world: world}
	w.migrate(having(t, "a", "b"))
	w.apply(spawn("kept"), spawn("doomed"))
	expect.OK(t, w.Take())
	return w
}

func spawn(id string) command.Command {
	return command.Command{Verb: command.Spawn, JSON: `{"id": "` + id + `", "components": {"Stats": {"a": 1}}}`}
}

func set(id, path, json string) command.Command {
	return command.Command{Verb: command.Set, ID: id, Name: path, JSON: json}
}

func (w *guarded) migrate(g *generation.Generation) {
	w.Changed()
	_, err := w.world.Migrate(g.Schedule.Catalog)
	expect.OK(w.t, err)
	w.g = g
}

func (w *guarded) apply(commands ...command.Command) {
	w.Changed()
	for _, c := range commands {
		_, err := c.Apply(w.world)
		expect.OK(w.t, err)
	}
}

// reload migrates to a new generation on trial, whose on_load changes the world.
func (w *guarded) reload(g *generation.Generation) {
	expect.OK(w.t, w.Take())
	w.BeginTrial(safepoint.Trial{Current: w.g})
	w.migrate(g)
	w.apply(set("kept", "Stats.b", "-1"), command.Command{Verb: command.Spawn, JSON: `{"Stats": {}}`})
}

func (w *guarded) edit(edit safepoint.Edit, change func()) {
	expect.OK(w.t, w.Take())
	before := w.Last().Retain()
	defer before.Release()
	change()
	expect.OK(w.t, w.Take())
	w.Edited(before, edit)
}

func (w *guarded) undo() {
	trial, err := w.Undo(w.g)
	expect.OK(w.t, err)
	w.g = trial.Current
}

func (w *guarded) get(subject, path string) string {
	text, err := command.Get(w.world, subject, path)
	expect.OK(w.t, err)
	return string(text)
}

func TestRollBackReturnsToTheLastTake(t *testing.T) {
	w := guard(t, true)
	want := w.world.Hash()
	w.apply(spawn("later"))
	expect.OK(t, w.RollBack(w.g))
	expect.Equal(t, "hash", w.world.Hash(), want)
}

func TestWithNoSnapshotOfEachTickAFaultLosesTheWorldAndNoPartOfItIsTaken(t *testing.T) {
	w := guard(t, false)
	w.Trim()
	expect.Equal(t, "memory", w.world.SnapshotBytes(), 0)
	expect.Equal(t, "rolling back", w.RollBack(w.g), safepoint.ErrLost)
	expect.Equal(t, "taking", w.Take(), safepoint.ErrLost)
}

func TestRestoreMigratesAnOldSnapshot(t *testing.T) {
	w := guard(t, true)
	expect.OK(t, w.Restore(w.Last(), having(t, "c", "a")))
	expect.Equal(t, "stats", w.get("kept", "Stats"), `{"c": 0, "a": 1}`)
}

func TestNestedReloadsAreUndoneInTurnAndKeepEveryEdit(t *testing.T) {
	w := guard(t, true)
	for i, name := range []string{"Score.a", "Score.b"} {
		w.reload(having(t, "b", "a", fmt.Sprint("new", i)))
		c := set("", name, "7")
		w.edit(safepoint.Edit{Command: &c}, func() { w.apply(c) })
	}
	w.undo()
	expect.Equal(t, "after one", fmt.Sprint(w.get("Score", ""), w.world.Len()), `{"b": 7, "a": 7, "new0": 0}3`)
	w.undo()
	expect.Equal(t, "after both", fmt.Sprint(w.get("Score", ""), w.world.Len()), `{"a": 7, "b": 7}2`)
	expect.Equal(t, "on trial", w.OnTrial(), false)
}

func TestEditWithNoCommandIsCarriedOverByItsDifference(t *testing.T) {
	w := guard(t, true)
	w.reload(having(t, "b", "a"))
	queue := schedule.QueueName("Score")
	w.edit(safepoint.Edit{}, func() {
		w.apply(spawn("new"), set("kept", "Stats.a", "5"), set("", "Score.b", "6"), set("e3", "Stats.a", "9"),
			command.Command{Verb: command.Add, ID: "kept", Name: "molt::Parent", JSON: `{"entity": "new"}`},
			command.Command{Verb: command.Despawn, ID: "doomed"})
		item, err := w.world.Cell(queue).Append()
		expect.OK(t, err)
		copy(item, []byte{3, 0, 0, 0, 4, 0, 0, 0})
	})
	w.undo()
	expect.Equal(t, "stats", w.get("kept", "Stats"), `{"a": 5, "b": 0}`)
	expect.Equal(t, "parent", w.get("kept", "molt::Parent.entity"), `"new"`)
	expect.Equal(t, "score", w.get("Score", ""), `{"a": 0, "b": 6}`)
	expect.Equal(t, "entities", w.world.Len(), 2)
	events, err := w.world.Cell(queue).Items()
	expect.OK(t, err)
	expect.Equal(t, "events", fmt.Sprint(arena.Cast[int32](events)), "[4 3]")
}

func TestTrialsThatEndOrPileUpLetGoOfTheirSnapshots(t *testing.T) {
	w := guard(t, false)
	for range 10 {
		w.reload(w.g)
		w.edit(safepoint.Edit{}, func() { w.apply(set("", "Score.a", "1")) })
	}
	expect.Equal(t, "generations held", len(w.Generations()), 8)
	w.EndTrials()
	expect.Equal(t, "memory", w.world.SnapshotBytes(), 0)
}

func TestEntitiesThatAreCarriedOverKeepTheirOrder(t *testing.T) {
	w := guard(t, true)
	w.apply(spawn("x"), spawn("y"), spawn("z"))
	for _, id := range []string{"x", "y", "z"} { // so that the next slots are handed out downwards
		w.apply(command.Command{Verb: command.Despawn, ID: id})
	}
	w.reload(w.g)
	w.edit(safepoint.Edit{}, func() { w.apply(spawn("first"), spawn("second")) })
	w.undo()
	var ids []string
	for _, table := range w.world.Tables() {
		for _, e := range table.Entities() {
			ids = append(ids, w.world.ID(e))
		}
	}
	expect.Equal(t, "rows", fmt.Sprint(ids), "[kept doomed first second]")
}
