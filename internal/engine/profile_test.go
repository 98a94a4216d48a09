package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/systems/profile"
)

func (r *run) profile() map[string]profile.System {
	systems := map[string]profile.System{}
	r.ok(r.Profiler(func(recorder *profiler.Recorder) error {
		for _, system := range recorder.Report(0).Systems {
			systems[system.Name] = system
		}
		return nil
	}))
	return systems
}

func (r *run) usedASecondThread() (used bool) {
	r.ok(r.Profiler(func(recorder *profiler.Recorder) error {
		for _, tick := range recorder.Recent(100).Ticks {
			lanes, _ := recorder.Lanes(tick.Tick)
			used = used || len(lanes.Threads) > 1
		}
		return nil
	}))
	return used
}

const spinning = `#include <chrono>
[[gnu::noinline]] void burn(int microseconds) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
    while (std::chrono::steady_clock::now() < end)
        for (volatile int i = 0; i < 1000; i = i + 1) {} // hot
}
`

func TestTimeIsChargedToWhatSpendsIt(t *testing.T) {
	t.Parallel()
	var empties []string
	for i := range 200 {
		empties = append(empties, fmt.Sprintf(`m.update<nothing>().named("empty%d");`, i))
	}
	r := open(t, project(t, spinning+`
struct Dot { float x = 0; };
void nothing() {}
void slow() { MOLT_ZONE("inner"); burn(2000); }
void flood(molt::Commands cmd) { for (int i = 0; i < 100000; ++i) cmd.spawn(Dot{}); }
void next() {}
void visit(const Dot&) {}
MOLT_MODULE(m) {
`+strings.Join(slices.Insert(empties, 100, "m.update<slow>();"), "\n")+`
m.update<flood, molt::flush, next, visit>(); }`), engine.Options{Threads: 1})
	r.step(21)
	rows := r.profile()
	equal(t, "calls", rows["slow"].Calls, 21)
	equal(t, "mean entities", rows["visit"].Entities, 1_100_000)
	equal(t, "zone", rows["slow"].Zones[0].Name, "inner")
	if rows["slow"].P50US < 1990 || rows["molt::commands"].P50US < 100 {
		t.Errorf("slow: %+v\ncommands: %+v", rows["slow"], rows["molt::commands"])
	}
	for name, row := range rows {
		if (name == "next" || strings.HasPrefix(name, "empty")) && row.P50US > rows["molt::commands"].P50US/4 {
			t.Errorf("%s is charged %v µs", name, row.P50US)
		}
	}
}

func TestHistoryStaysWithTheNameThroughAReload(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, spinning+`
void heavy() { burn(1000); }
void light() {}
void old() {}
MOLT_MODULE(m) { m.update<heavy, light, old>(); }`), engine.Options{Threads: 1})
	r.step(21)
	r.change("<heavy, light, old>", "<renamed, light, heavy>", "void old", "void renamed")
	r.step(21)
	r.ok(r.Profiler(func(recorder *profiler.Recorder) error {
		for name, generations := range map[string]int{"heavy": 2, "light": 2, "old": 1, "renamed": 1} {
			history := recorder.History(name)
			equal(t, name+"'s generations", len(history), generations)
			for _, row := range history {
				equal(t, name+" is the slow one", row.P50US > 900, name == "heavy")
			}
		}
		marks := recorder.Recent(100).Marks
		equal(t, "the reload's mark", marks[len(marks)-1].Tick, 21)
		return nil
	}))
}

func TestSamplingNamesTheHotLine(t *testing.T) {
	t.Parallel()
	inBothModes(t, func(t *testing.T, options engine.Options) {
		r := open(t, project(t, spinning+"void hot() { burn(5000); }\nvoid cold() {}\nMOLT_MODULE(m) { m.update<cold, hot>(); }"), options)
		r.ok(r.StartSampling(250 * time.Microsecond))
		r.step(40)
		stacks, err := r.StopSampling()
		r.ok(err)
		hottest := profiler.HotLines(stacks, func(file string) bool { return strings.HasSuffix(file, "game.cpp") })[0]
		equal(t, "hottest", fmt.Sprint(hottest.System, " ", hottest.Lines[0].Function, ":", hottest.Lines[0].Line),
			fmt.Sprint("hot burn:", r.lineOf("// hot")))
	})
}
