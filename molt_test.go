package molt_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
)

type (
	Walker struct{ X int32 }
	Marker struct{ N int32 }
)

var walking = molt.WithSystems(systems.Update(func(cmd *ecs.Commands, q *ecs.Query[struct{ *Walker }], r *rand.Rand) {
	for _, walker := range q.All() {
		walker.X += r.Int32N(100)
	}
	cmd.Spawn(Walker{})
}))

func open(t *testing.T, dir string, options ...molt.Option) *molt.Engine {
	t.Helper()
	engine, err := molt.Open(dir, options...)
	check(t, err)
	t.Cleanup(func() { check(t, engine.Close()) })
	return engine
}

func contains(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want %q", got, want)
	}
}

func recovered(f func()) (panicked any) {
	defer func() { panicked = recover() }()
	f()
	return nil
}

func TestSavedRunGoesOnAsIfNeverStopped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "save.json")
	whole := open(t, t.TempDir(), walking, molt.WithSeed(7))
	check(t, errors.Join(whole.Step(5), whole.Save(path), whole.Step(5)))
	resumed, loaded := open(t, t.TempDir(), walking, molt.WithScene(path)), open(t, t.TempDir(), walking)
	check(t, errors.Join(resumed.Step(5), loaded.Load(path), loaded.Step(5)))
	if resumed.Hash() != whole.Hash() || loaded.Hash() != whole.Hash() || loaded.Tick() != 10 {
		t.Errorf("the hashes are %x and %x, want %x", resumed.Hash(), loaded.Hash(), whole.Hash())
	}
}

func TestRewindNeedsHistory(t *testing.T) {
	engine := open(t, t.TempDir(), walking, molt.WithHistory())
	check(t, engine.Step(5))
	hash := engine.Hash()
	check(t, errors.Join(engine.Step(5), engine.Rewind(5)))
	if engine.Hash() != hash || engine.Tick() != 5 {
		t.Errorf("it is at tick %d with %x, want %x", engine.Tick(), engine.Hash(), hash)
	}
	contains(t, open(t, t.TempDir(), walking).Rewind(1), "WithHistory")
}

func TestUnfinishedEditChangesNothing(t *testing.T) {
	engine := open(t, t.TempDir(), walking)
	check(t, engine.Step(2))
	hash, refusal := engine.Hash(), errors.New("no")
	edit := func(end func(*ecs.World) error) error {
		return engine.Edit(func(w *ecs.World) error {
			w.Spawn(Marker{})
			w.Commands().Spawn(Walker{})
			return end(w)
		})
	}
	if err := edit(func(*ecs.World) error { return refusal }); !errors.Is(err, refusal) {
		t.Errorf("the error is %v", err)
	}
	contains(t, recovered(func() { _ = edit(func(*ecs.World) error { panic("mine") }) }), "mine")
	contains(t, edit(func(w *ecs.World) error { w.SpawnMany(1<<40, Marker{}); return nil }), "limits.entities")
	contains(t, edit(func(w *ecs.World) error {
		e := w.Spawn()
		w.Add(e, ecs.Parent{Entity: e})
		return nil
	}), "forms a cycle")
	var exited sync.WaitGroup
	exited.Go(func() { _ = edit(func(*ecs.World) error { runtime.Goexit(); return nil }) })
	exited.Wait()
	if engine.Hash() != hash {
		t.Error("the world has changed")
	}
	check(t, engine.Step(1))
	check(t, engine.Inspect(func(w *ecs.World) error {
		if w.Len() != 3 {
			t.Errorf("three ticks left %d entities", w.Len())
		}
		return nil
	}))
}

func TestInspectWakesTheTypesThatItReads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "save.json")
	first, marked := open(t, t.TempDir(), walking), ecs.Entity(0)
	check(t, first.Edit(func(w *ecs.World) error { marked = w.Spawn(Marker{4}); return nil }))
	check(t, first.Save(path))
	engine := open(t, t.TempDir(), walking, molt.WithScene(path), molt.WithEvents(nil))
	for range 2 {
		check(t, engine.Inspect(func(w *ecs.World) error {
			if marker, _ := ecs.Read[Marker](w, marked); marker.N != 4 {
				t.Errorf("the marker is %v", marker)
			}
			return nil
		}))
		check(t, engine.Step(1))
	}
}

func TestWorldIsOnlyLent(t *testing.T) {
	engine := open(t, t.TempDir(), walking)
	var kept *ecs.World
	contains(t, recovered(func() {
		_ = engine.Inspect(func(w *ecs.World) error {
			kept = w
			ecs.Resource[Marker](w).N++
			return nil
		})
	}), "Engine.Inspect cannot change the world")
	contains(t, recovered(func() { kept.Len() }), "only be used inside a system, Engine.Edit or Engine.Inspect")
	closing := func(w *ecs.World) error { w.Close(); return nil }
	contains(t, recovered(func() { _ = engine.Edit(closing) }), "Engine.Close")
}

func TestEditsFromManyGoroutinesTakeTurnsWithTicks(t *testing.T) {
	engine := open(t, t.TempDir(), walking)
	var editors sync.WaitGroup
	for range 20 {
		editors.Go(func() {
			if err := engine.Edit(func(w *ecs.World) error { ecs.Resource[Marker](w).N++; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	check(t, engine.Step(200))
	editors.Wait()
	var marker Marker
	check(t, engine.Inspect(func(w *ecs.World) error { marker = ecs.ReadResource[Marker](w); return nil }))
	contains(t, marker, "{20}")
}

func TestClosedEngineRefusesWork(t *testing.T) {
	engine := open(t, t.TempDir(), walking)
	check(t, engine.Close())
	for _, err := range []error{engine.Step(1), engine.Reload(), engine.Edit(nil), engine.Inspect(nil)} {
		if !errors.Is(err, molt.ErrClosed) {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestOpenRefusesBadSettings(t *testing.T) {
	type Label struct{ Text string }
	for want, option := range map[string]molt.Option{
		"WithThreads":          molt.WithThreads(-1),
		"WithHangTimeout":      molt.WithHangTimeout(-time.Second),
		"missing.json":         molt.WithScene("missing.json"),
		"Label.Text is string": molt.WithTypes(Label{}),
	} {
		_, err := molt.Open(t.TempDir(), walking, option)
		contains(t, err, want)
	}
	_, err := molt.Open("no-such-folder")
	contains(t, err, "no-such-folder")
}
