package runner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/systems/profile"
)

const zoned = `
[[gnu::noinline]] void burn(int n) { for (volatile int i = 0; i < n; i = i + 1) {} }
void odd(int depth);
void even(int depth) { MOLT_ZONE("even"); burn(5000); if (depth > 0) { odd(depth - 1); odd(depth - 1); } }
void odd(int depth) { MOLT_ZONE("odd"); burn(5000); if (depth > 0) even(depth - 1); }
void recursive() { MOLT_ZONE("all"); { MOLT_ZONE("trees"); even(6); even(6); } }

struct Dot {};
void start(molt::Commands cmd) { cmd.spawn_many(64, Dot{}); }
void split(const Dot&) { MOLT_ZONE("each"); burn(20000); }
void many();
MOLT_MODULE(m) { m.startup<start>(); m.update<recursive, split, many>(); }
`

// The test bounds each time by others of the same run, and so holds under any load.
func TestEachZoneIsListedAndCountedOnce(t *testing.T) {
	t.Parallel()
	const ticks, stages = 10, 1100
	var many strings.Builder
	for i := range stages {
		fmt.Fprintf(&many, "{ MOLT_ZONE(\"%s %d\"); }\n", strings.Repeat("stage", 20), i)
	}
	e := open(t, project(t, zoned+"void many() {\n"+many.String()+"}"), engine.Options{Threads: 4})
	must(t, e.Step(ticks))
	var report profile.Report
	must(t, e.Profiler(func(r *profiler.Recorder) error {
		report = r.Report(0)
		return nil
	}))

	zones, stageCalls := map[string]profile.Zone{}, 0
	for _, system := range report.Systems {
		for _, zone := range system.Zones {
			if zone.Share > 1.001 || zone.MeanUS > system.MeanUS*1.001 {
				t.Errorf("%+v is longer than %s, at %v µs", zone, system.Name, system.MeanUS)
			}
			if zones[zone.Name] = zone; system.Name == "many" {
				stageCalls += zone.Calls
			}
		}
	}
	even, odd, trees := zones["even"], zones["odd"], zones["trees"]
	if even.Calls != 30*ticks || odd.Calls != 28*ticks || odd.MeanUS <= 0 || odd.MeanUS >= even.MeanUS ||
		even.MeanUS > trees.MeanUS {
		t.Errorf("the zones are %+v, within %+v, within %+v", odd, even, trees)
	}
	if len(zones) != 1024 || zones["(more zones)"].Calls == 0 || stageCalls != stages*ticks || zones["each"].Calls == 0 {
		t.Errorf("%d zones have %d of the stages' calls", len(zones), stageCalls)
	}
}
