//go:build !race

package engine_test

import (
	"runtime"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
)

// It is not parallel, as it counts the whole process's allocations.
func TestSteadyTicksAllocateNothingAndChurnDoesNotGrowMemory(t *testing.T) {
	p := project(t, `
struct Body { float x = 0; molt::String name; molt::List<int> path; };
struct Born { molt::String name; };
struct Count { int born = 0, changed = 0; };
void breed(molt::Commands cmd, molt::Emit<Born> emit) {
    cmd.spawn(Body{0, "a name of some length", {}}, molt::Transform{});
    emit(Born{"baby"});
}
void age(molt::Entity self, Body& b, molt::Commands cmd) {
    b.name += "."; b.path.push_back(1);
    if (++b.x > 20) cmd.despawn(self);
}
void hear(molt::Events<Born> born, molt::Res<Count> count) { count->born += int(born.size()); }
void notice(molt::Changed<Body>, molt::Res<Count> count) { count->changed++; }
MOLT_MODULE(m) { m.update<hear, breed, age, notice>(); }`)
	inBothModes(t, func(t *testing.T, options engine.Options) {
		r := open(t, p, options)
		r.step(10_000)
		const ticks = 20_000
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.step(ticks)
		runtime.ReadMemStats(&after)
		// Step's own call, and a spike that the profiler keeps, take a few.
		if allocations := after.Mallocs - before.Mallocs; allocations > ticks/100 {
			t.Errorf("%d allocations in %d ticks", allocations, ticks)
		}
		if options.InProcess {
			r.step(100_000)
		}
		memory, err := r.Memory()
		if r.ok(err); memory.Heap.UsedBytes > 1<<20 || memory.History.UsedBytes > 1<<20 {
			t.Errorf("strings and lists take %d bytes, and snapshots %d", memory.Heap.UsedBytes, memory.History.UsedBytes)
		}
	})
}
