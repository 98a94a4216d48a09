//go:build linux

package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

// walked uses everything whose state lies outside the components, and folds the order of things into the hash.
const walked = `
struct Body { int age = 0; float x = 0; molt::String name; molt::List<int> path; molt::Entity other; };
struct Mark { int n = 1; };
struct Born { molt::String name; int n = 0; };
struct Sums { unsigned order = 0; molt::String last; int knob = 0; };
void fold(Sums& s, unsigned long n) { s.order = s.order * 31 + unsigned(n); }
void start(molt::Commands cmd) { cmd.spawn_many(40, Mark{}); }
void hear(molt::Events<Born> born, molt::Events<molt::Despawned<Body>> dead, molt::Res<Sums> s) {
    for (const Born& b : born) { fold(*s, b.n); s->last = b.name; }
    for (const auto& d : dead) fold(*s, d.entity.bits() + d.value.name.size() + d.value.path.size());
}
void added(molt::Entity e, molt::Added<Mark>, molt::Res<Sums> s) { fold(*s, e.bits()); }
void removed(molt::Entity e, molt::Removed<Mark>, molt::Res<Sums> s) { fold(*s, e.bits() + 1); }
void changed(molt::Entity e, molt::Changed<Mark>, molt::Res<Sums> s) { fold(*s, e.bits() + 2); }
using Placed = molt::WorldTransform;
void moved(const Placed& w, molt::Changed<Placed>, molt::Res<Sums> s) { fold(*s, long(w.position.x)); }
void breed(molt::Commands cmd, molt::Emit<Born> emit, molt::Time t) {
    molt::Entity parent = cmd.spawn(Body{.name = "p"}, molt::Transform{});
    if (t.tick % 3) cmd.spawn(Body{.name = "c", .other = parent}, molt::Transform{}, molt::Parent{parent});
    emit(Born{.name = "baby", .n = int(t.tick)});
}
void age(molt::Entity self, Body& b, molt::Transform& at, Mark* mark, molt::Commands cmd, molt::Random random) {
    b.x += 1; b.name += "."; b.path.push_back(++b.age);
    switch (random.range(0, 9)) {
    case 0: cmd.despawn(self); break;
    case 1: cmd.add(self, Mark{b.age}); break;
    case 2: cmd.remove<Mark>(self); break;
    case 3: at.position.x += 1; break;
    case 4: if (mark) mark->n++; break;
    }
}
void boom(Sums& s) { *(volatile unsigned*)&s.order = 0; __builtin_trap(); }
void each(molt::Res<Sums> s, molt::Time t) { (void)s; (void)t; /*each*/ }
void load(molt::Res<Sums> s) { (void)s; /*load*/ }
void unload(molt::Res<Sums> s) { (void)s; /*unload*/ }
void nothing() {}
void crash(molt::Res<Sums> s) { boom(*s); }
MOLT_MODULE(m) {
    m.startup<start>(); m.on_load<load>(); m.on_unload<unload>(); m.action<nothing, crash>();
    m.pre_update<hear, added, breed>(); m.update<age, changed, molt::flush, removed>(); m.post_update<moved, each>();
}
`

// No command but an edit may change what the world is at a given tick, however they are combined.
func TestRandomWalkOverCommandsNeverLeavesTheTimeline(t *testing.T) {
	t.Parallel()
	const ticks = 120
	clean := cleanHashes(t, project(t, walked), ticks)
	reorder := []string{"int age = 0; float x = 0;", "float x = 0; int age = 0;",
		"unsigned order = 0; molt::String last;", "molt::String last; unsigned order = 0;"}
	sound := [][]string{nil, reorder}
	faulty := [][]string{
		{"/*each*/", "if (t.tick % 7 == 3) boom(*s);"}, append([]string{"/*each*/", "boom(*s);"}, reorder...),
		append([]string{"/*load*/", "boom(*s);"}, reorder...), {"/*unload*/", "boom(*s);"},
	}
	for name, options := range map[string]engine.Options{"live": live, "in-process": {InProcess: true}} {
		t.Run(name, func(t *testing.T) {
			p := project(t, walked)
			p.Write("molt.toml", "[limits]\nhistory = \"1MB\"\n")
			w := &walk{run: open(t, p, options), clean: clean, safe: !options.InProcess}
			atFirst, err := w.Memory() // one snapshot, with its layouts
			w.ok(err)
			variants := sound
			if w.safe {
				variants = append(variants, faulty...)
			}
			for _, pairs := range variants {
				w.Write("game.cpp", sdk+strings.NewReplacer(pairs...).Replace(walked))
				w.allow(w.Reload())
			}
			w.random, w.generations = rand.New(rand.NewPCG(1, 2)), len(variants)
			for range 150 {
				w.move()
				if status := w.status(); status.Hash != clean[status.Tick] {
					t.Fatalf("the world is wrong at tick %d, after %v", status.Tick, w.trail[max(len(w.trail)-15, 0):])
				}
			}
			w.ok(w.Use(1))
			w.ok(w.Restart())
			w.step(1)
			w.ok(w.Restart())
			w.ok(w.Inspect(func(world *store.Store) error {
				if world.SnapshotBytes() > int(atFirst.History.UsedBytes)+16<<10 {
					t.Errorf("snapshots still take %d bytes", world.SnapshotBytes())
				}
				return nil
			}))
			for _, e := range testproject.Take[*event.Error](w.events) {
				t.Error(e.Message)
			}
		})
	}
}

type walk struct {
	*run
	clean       []string
	safe        bool // whether the code may fault
	random      *rand.Rand
	generations int
	trail       []string
}

// allow fails the test for any error but a planted fault, or a refusal that the walk is bound to meet.
func (w *walk) allow(err error) {
	w.t.Helper()
	for _, expected := range []string{"SIGILL", "history", "no earlier build"} {
		if err == nil || strings.Contains(err.Error(), expected) {
			return
		}
	}
	w.t.Fatalf("%v, after %v\n%s", err, w.trail[max(len(w.trail)-15, 0):], w.compilerOutput())
}

func (w *walk) move() {
	n, tick := 1+w.random.IntN(12), int(w.status().Tick)
	execute := func(c command.Command) error {
		_, err := w.Execute(c)
		return err
	}
	moves := strings.Fields("step step step step use use rewind seek compare load edit bad do loop")
	move := moves[w.random.IntN(len(moves))]
	if tick > len(w.clean)-40 {
		move = "restart"
	}
	w.trail = append(w.trail, fmt.Sprintf("%s %d at %d;", move, n, tick))
	switch move {
	case "step":
		w.allow(w.Step(n))
	case "use":
		w.allow(w.Use(1 + n%w.generations))
	case "rewind":
		w.allow(w.Rewind(n * n / 3))
	case "seek":
		w.allow(w.Seek(uint64(tick + n)))
	case "loop":
		w.allow(w.Loop(n))
		w.allow(w.Step(n + 2))
		w.ok(w.Loop(0))
	case "compare":
		if n < 3 {
			result, err := w.Compare(n)
			w.allow(err)
			equal(w.t, "identical", result.Identical, err == nil)
		}
	case "load":
		if n < 5 {
			w.saved()
			w.allow(w.Load(w.Path("../saved.json")))
		}
	case "restart":
		w.allow(w.Restart())
	case "edit":
		w.ok(execute(command.Command{Verb: command.Set, Name: "Sums.knob", JSON: "0"}))
	case "bad":
		fails(w.t, execute(command.Command{Verb: command.Spawn, JSON: `{"Body": {"age": "old"}}`}), "age")
	case "do":
		name := "nothing"
		if w.safe && n < 5 {
			name = "crash"
		}
		w.allow(execute(command.Command{Verb: command.Do, Name: name}))
	}
}
