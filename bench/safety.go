package main

import (
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/engine"
)

func (b *bench) safety() {
	figures, ratios := b.race(moveRow, engine.Options{Threads: 1}, []peer{b.arrays()}, b.rounds)
	b.atMost("p += v*dt with rollback, 1M entities, 1 thread", ratios["arrays"], 2.5, "x arrays",
		"molt %.3g, arrays %.3g ns", figures["molt"], figures["arrays"])

	g := open(b.write("almost-empty", map[string]string{"game.cpp": twoStructs(0, "spawn(", "")}), engine.Options{})
	const ticks = 5000
	tick := sample(9, func(int) float64 {
		start := time.Now()
		check(g.Step(ticks))
		return milliseconds(time.Since(start)) * 1000 / ticks
	})
	g.Close()
	b.atMost("an almost empty tick, with a runner", tick, 40, "µs", "")

	crashing := strings.Replace(twoStructs(0, "spawn_many(1000000, ", " float z = 0;"), "MOLT_MODULE(m) {",
		"void crash(molt::Time t) { if (t.tick == 3) *(volatile int*)8 = 1; }\nMOLT_MODULE(m) { m.post_update<crash>();", 1)
	g = open(b.write("crash", map[string]string{"game.cpp": crashing}), engine.Options{Live: true, Paused: true, History: true})
	defer g.Close()
	check(g.Step(3))
	before := must(g.Status())
	recovery := sample(9, func(int) float64 {
		start := time.Now()
		err := g.Step(1)
		took := milliseconds(time.Since(start))
		if after := must(g.Status()); err == nil || after.Hash != before.Hash {
			panic("the crash did not leave the world as it was")
		}
		return took
	})
	b.atMost("crash to restored world and new runner, 1M", recovery, 100, "ms", "")
}
