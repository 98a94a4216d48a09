package lua_test

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

type files = map[string]string

// game is a project in a running engine.
type game struct {
	*engine.Engine
	*testproject.Project
	t      testing.TB
	events *testproject.Events
}

func open(t testing.TB, project files, options engine.Options) *game {
	t.Helper()
	g := &game{Project: testproject.New(t, project), t: t, events: &testproject.Events{}}
	g.start(options)
	return g
}

func (g *game) start(options engine.Options) {
	g.t.Helper()
	options.Dir, options.OnEvent = g.Dir, g.events.Add
	options.HangTimeout = max(cmp.Or(options.HangTimeout, time.Minute), 0)
	var err error
	if g.Engine, err = engine.Open(g.t.Context(), options); err != nil {
		for _, build := range testproject.Take[*event.Build](g.events) {
			g.t.Log(build.Output)
		}
		g.t.Fatal(err)
	}
	g.t.Cleanup(g.Close)
}

func script(t testing.TB, text string) *game {
	t.Helper()
	return open(t, files{"main.lua": text}, engine.Options{})
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) step(n int) *game {
	g.t.Helper()
	g.must(g.Step(n))
	return g
}

func (g *game) status() engine.Status {
	g.t.Helper()
	status, err := g.Status()
	g.must(err)
	return status
}

// log returns what has been printed since it was last called, with a bar between lines.
func (g *game) log() string {
	var lines []string
	for _, line := range testproject.Take[*event.Log](g.events) {
		lines = append(lines, strings.ReplaceAll(line.Text, "\t", " "))
	}
	return strings.Join(lines, "|")
}

func (g *game) wantLog(want string) {
	g.t.Helper()
	if got := g.log(); got != want {
		g.t.Errorf("printed %q, want %q", got, want)
	}
}

// values returns the JSON of a resource, or else of each component of a type, with a space between them.
func (g *game) values(name string) string {
	g.t.Helper()
	var values []string
	g.must(g.Inspect(func(world *store.Store) error {
		if cell := world.Cell(name); cell != nil {
			values = append(values, string(cell.Type.AppendJSON(nil, cell.Read(), world.Heap(), world)))
			return nil
		}
		id, _ := world.Component(name)
		for _, table := range world.Tables() {
			for row := 0; table.Column(id) != nil && row < table.Len(); row++ {
				value := table.Column(id).Value(row)
				values = append(values, string(world.Type(id).AppendJSON(nil, value, world.Heap(), world)))
			}
		}
		return nil
	}))
	return strings.NewReplacer(`"`, "", ": ", ":", ", ", ",").Replace(strings.Join(values, " "))
}

func (g *game) want(name, want string) {
	g.t.Helper()
	if got := g.values(name); got != want {
		g.t.Errorf("%s is\n%s, want\n%s", name, got, want)
	}
}

// wantFault steps once, and checks the fault that comes of it.
func (g *game) wantFault(kind string, line int, message string) event.Fault {
	g.t.Helper()
	if g.Step(1) == nil {
		g.t.Fatal("the tick did not fault")
	}
	fault := testproject.Await[*event.Fault](g.t, g.events)
	if fault.Kind != kind || filepath.Base(fault.File) != "main.lua" || fault.Line != line ||
		!strings.Contains(fault.Message, message) {
		g.t.Errorf("got %v\nwant a %s fault at main.lua:%d with %q", fault, kind, line, message)
	}
	return *fault
}
