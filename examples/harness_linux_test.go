// The tests run a copy of each example, so that they can edit it and leave nothing behind.
package examples_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

// example is a running copy of one.
type example struct {
	*testproject.Project
	t      *testing.T
	engine *engine.Engine
	events testproject.Events
}

// copyOf leaves out what running or building the original has written.
func copyOf(t *testing.T, name string) *testproject.Project {
	t.Helper()
	files, folder := map[string]string{}, os.DirFS(name)
	must(t, fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file == ".molt" || file == "build":
			return fs.SkipDir
		case entry.IsDir() || path.Base(file) == "compile_commands.json":
			return nil
		}
		data, err := fs.ReadFile(folder, file)
		files[file] = string(data)
		return err
	}))
	return testproject.New(t, files)
}

func start(t *testing.T, name string) *example {
	t.Helper()
	t.Parallel()
	return open(t, copyOf(t, name), engine.Options{})
}

// open fails the test, in the end, for any error event that it has not taken.
func open(t *testing.T, p *testproject.Project, options engine.Options) *example {
	t.Helper()
	x := &example{Project: p, t: t}
	t.Cleanup(func() {
		for _, e := range testproject.Take[*event.Error](&x.events) {
			t.Error(e.Message)
		}
		for _, build := range testproject.Take[*event.Build](&x.events) {
			if !build.OK {
				t.Error(build.Output)
			}
		}
	})
	options.Dir, options.OnEvent = p.Dir, x.events.Add
	var err error
	x.engine, err = engine.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(x.engine.Close)
	return x
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (x *example) step(ticks int) {
	x.t.Helper()
	must(x.t, x.engine.Step(ticks))
}

func (x *example) execute(verb command.Verb, id, name, value string) {
	x.t.Helper()
	_, err := x.engine.Execute(command.Command{Verb: verb, ID: id, Name: name, JSON: value})
	must(x.t, err)
}

// save edits a file and reloads.
func (x *example) save(file string, pairs ...string) {
	x.t.Helper()
	x.Edit(file, pairs...)
	must(x.t, x.engine.Reload())
}

// hold keeps keys down from the next tick on.
func (x *example) hold(names ...string) {
	var in builtin.Input
	for _, name := range names {
		key, _ := builtin.KeyNamed(name)
		in.KeysDown.Set(key, true)
		in.KeysPressed.Set(key, true)
	}
	x.engine.SetInput(in)
}

func (x *example) status() engine.Status {
	x.t.Helper()
	status, err := x.engine.Status()
	must(x.t, err)
	return status
}

// logs returns what systems have logged since the last call.
func (x *example) logs() (lines []string) {
	for _, log := range testproject.Take[*event.Log](&x.events) {
		if log.System != "" {
			lines = append(lines, log.Text)
		}
	}
	return lines
}

func (x *example) wantLogs(want ...string) {
	x.t.Helper()
	if got := x.logs(); !slices.Equal(got, want) {
		x.t.Fatalf("logged %q, want %q", got, want)
	}
}

// with returns the ids of the entities that have a component.
func (x *example) with(component string) (ids []string) {
	x.t.Helper()
	must(x.t, x.engine.Inspect(func(world *store.Store) error {
		id, known := world.Component(component)
		for _, table := range world.Tables() {
			if known && table.Column(id) != nil {
				for _, e := range table.Entities() {
					ids = append(ids, world.ID(e))
				}
			}
		}
		return nil
	}))
	return ids
}

// get reads a field of an entity, or with no field, the resource's field that subject names.
func get[T any](x *example, subject, field string) (value T) {
	x.t.Helper()
	must(x.t, x.engine.Inspect(func(world *store.Store) error {
		data, err := command.Get(world, subject, field)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &value)
	}))
	return value
}

func want[T comparable](x *example, subject, field string, value T) {
	x.t.Helper()
	if got := get[T](x, subject, field); got != value {
		x.t.Fatalf("%s %s is %v, want %v", subject, field, got, value)
	}
}

func (x *example) position(id string) builtin.Vec3 {
	x.t.Helper()
	return get[builtin.Vec3](x, id, "molt::WorldTransform.position")
}
