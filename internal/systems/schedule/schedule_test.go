package schedule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
	"github.com/molt-engine/molt/internal/testing/expect"
)

func number(name string, kind schema.Kind) *schema.Type {
	return schema.StructOf(name, schema.Field{Name: "n", Type: schema.Primitive(kind)})
}

func game(systems ...system.Def) *system.Module {
	return &system.Module{Name: "game", Systems: systems, Types: []system.TypeDecl{
		{Type: number("A", schema.Int32)}, {Type: number("B", schema.Int32)},
	}}
}

func update(name string, params ...system.Param) system.Def {
	return system.Def{Name: name, Phase: system.Update, Params: params}
}

func reads(name string) system.Param { return system.Param{Kind: system.Component, Type: name} }
func writes(name string) system.Param {
	return system.Param{Kind: system.Component, Type: name, Write: true}
}

func of(kind system.ParamKind, name string) system.Param { return system.Param{Kind: kind, Type: name} }

func ordered(t *testing.T, systems ...system.Def) *schedule.Schedule {
	t.Helper()
	s, err := schedule.New([]*system.Module{game(systems...)})
	expect.OK(t, err)
	return s
}

func TestSystemThatStatesAnOrderIsTheOneThatMoves(t *testing.T) {
	s := ordered(t,
		system.Def{Name: "late", Phase: system.Update, After: []string{"b"}}, update("a"), update("b"),
		system.Def{Name: "early", Phase: system.Update, Before: []string{"a"}}, system.Def{Name: "first", Phase: system.PreUpdate})
	expect.Equal(t, "order", fmt.Sprint(s.Names()), "[first early a b late]")
}

func TestModulesThatCannotRunTogetherAreRejectedWithTheReason(t *testing.T) {
	after := func(name string, phase system.Phase, other string) system.Def {
		return system.Def{Name: name, Phase: phase, After: []string{other}}
	}
	other := &system.Module{Name: "other", Types: []system.TypeDecl{{Type: number("A", schema.Float32)}}}
	for want, modules := range map[string][]*system.Module{
		"circular: a comes after b comes after a": {game(after("a", system.Update, "b"), after("b", system.Update, "a"))},
		"Did you mean move?":                      {game(update("move"), after("a", system.Update, "mvoe"))},
		"cannot come before":                      {game(update("b"), after("a", system.PreUpdate, "b"))},
		"two systems are named a":                 {game(update("a"), update("a"))},
		"uses C, which no module defines":         {game(update("a", reads("C")))},
		"A has one layout in module game":         {game(), other},
	} {
		_, err := schedule.New(modules)
		if _, rejected := errors.AsType[*event.Rejected](err); !rejected || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a rejection with %q", err, want)
		}
	}
}

func TestOnlySystemsThatConflictWaitForEachOther(t *testing.T) {
	for name, c := range map[string]struct {
		first, second []system.Param
		level         int
	}{
		"two readers":          {[]system.Param{reads("A")}, []system.Param{reads("A")}, 0},
		"other types":          {[]system.Param{writes("A")}, []system.Param{writes("B")}, 0},
		"a writer, a reader":   {[]system.Param{writes("A")}, []system.Param{reads("A")}, 1},
		"an emitter, a reader": {[]system.Param{of(system.Emit, "A")}, []system.Param{of(system.Events, "A")}, 1},
		"commands":             {[]system.Param{{Kind: system.Commands}}, []system.Param{{Kind: system.Commands}}, 1},
		"other entities": {
			[]system.Param{writes("A"), of(system.With, "B")}, []system.Param{writes("A"), of(system.Without, "B")}, 0,
		},
	} {
		expect.Equal(t, name, ordered(t, update("first", c.first...), update("second", c.second...)).Systems()[1].Level, c.level)
	}
}

func TestNothingOverlapsASystemThatWritesWhatItWatches(t *testing.T) {
	changed, query := of(system.Changed, "A"), system.Param{Kind: system.Query, Terms: []system.Param{writes("A")}}
	for name, c := range map[string]struct {
		param system.Param
		alone bool
	}{"reads it": {reads("A"), false}, "writes another": {writes("B"), false}, "writes it": {writes("A"), true}, "by a query": {query, true}} {
		steps := ordered(t, update("watcher", changed, c.param), update("next")).Systems()
		expect.Equal(t, name, steps[0].WritesWhatItWatches, c.alone)
		expect.Equal(t, name+", and the next", steps[1].StartsSegment, c.alone)
	}
}

func bind(t *testing.T, s *schedule.Schedule) *schedule.Program {
	world := expect.World(t)
	_, err := world.Migrate(s.Catalog)
	expect.OK(t, err)
	return s.Bind(world)
}

func TestFilterIsDeadOnlyIfItsTypeIsNoComponent(t *testing.T) {
	show := update("show", of(system.Changed, "A"))
	for want, systems := range map[string][]system.Def{
		"A is a resource": {show, update("earn", of(system.Resource, "A"))},
		"A is an event":   {show, update("send", of(system.Emit, "A"))},
		"[]":              {show, update("both", of(system.Resource, "A"), reads("A")), update("spawned", of(system.Added, "B"))},
	} {
		p := bind(t, ordered(t, systems...))
		if got := fmt.Sprint(p.DeadFilters(p.World)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestEventWaitsUntilEveryReaderOfTheTickHasHadIt(t *testing.T) {
	p := bind(t, ordered(t, update("early", of(system.Events, "A")), update("late", of(system.Events, "A"))))
	queue, readers := p.World.Cell(schedule.QueueName("A")), p.Systems()
	_, err := queue.Append()
	expect.OK(t, err)
	for i, left := range []int{4, 0} {
		b := p.Bindings[readers[i].Number]
		batch, err := b.Args[0].Batch()
		expect.OK(t, err)
		expect.Equal(t, "batch", len(batch), 4)
		b.EventsSeen()
		expect.OK(t, p.EndTick())
		events, err := queue.Items()
		expect.OK(t, err)
		expect.Equal(t, "bytes left", len(events), left)
	}
}
