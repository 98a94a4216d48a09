package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

func emptySystems(n int) string {
	return sdk + fmt.Sprintf(`#include <string>
void nothing() {}
MOLT_MODULE(m) { for (int i = 0; i < %d; ++i) m.update<nothing>().named(std::to_string(i).c_str()); }
`, n)
}

const twoMilliseconds = sdk + `#include <chrono>
void spin() {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    while (std::chrono::steady_clock::now() < end) {}
}
MOLT_MODULE(m) { m.update<spin>(); }
`

func (b *bench) profile() {
	// Timing cannot be turned off, so this is all that a call costs: the timing, its statistics and the call itself.
	few := open(b.write("few", map[string]string{"game.cpp": emptySystems(1)}), inProcess)
	many := open(b.write("many", map[string]string{"game.cpp": emptySystems(201)}), inProcess)
	const ticks = 20_000
	call := sample(9, func(int) float64 {
		start := time.Now()
		check(few.Step(ticks))
		middle := time.Now()
		check(many.Step(ticks))
		return float64(time.Since(middle)-middle.Sub(start)) / ticks / 200
	})
	few.Close()
	many.Close()
	b.atMost("a timed call of an empty system", call, 30, "ns", "")

	g := open(b.write("spin", map[string]string{"game.cpp": twoMilliseconds}), engine.Options{})
	check(g.Step(200))
	check(g.Profiler(func(r *profiler.Recorder) error {
		read := r.History("spin")[0].P50US
		b.atMost("a 2 ms system reads within", math.Abs(read-2000)/20, 2, "%", "%.0f µs", read)
		return nil
	}))
	g.Close()
	b.history()
}

func (b *bench) history() {
	const ticks = 600
	g := open(b.rowProject("move"), engine.Options{Live: true, Paused: true, History: true})
	defer g.Close()
	g.populate(batch)
	hashes := []string{must(g.Status()).Hash}
	for range ticks {
		check(g.Step(1))
		hashes = append(hashes, must(g.Status()).Hash)
	}
	used := must(g.Memory()).History.UsedBytes
	b.atMost("600 ticks of history, 100k moving entities", float64(used)/(1<<20), 256, "MB", "")
	var times []float64
	for tick := 0; tick < ticks; tick += 7 {
		start := time.Now()
		check(g.Seek(uint64(tick)))
		times = append(times, milliseconds(time.Since(start)))
		if must(g.Status()).Hash != hashes[tick] {
			panic(fmt.Sprint("tick ", tick, " has another hash the second time"))
		}
	}
	b.atMost("the slowest of every 7th tick to reach", slices.Max(times), 100, "ms", "median %.0f ms", median(times))
}
