package main

import (
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/engine"
)

// defaults measures what users run: a runner, and a snapshot of each tick.
func (b *bench) defaults() {
	for _, name := range []string{"emberfall", "colony"} {
		if b.only == "" || b.only == name {
			b.gameTicks(name)
		}
	}
	peers, oneThread := b.contestants(), engine.Options{Threads: 1}
	for _, target := range []struct {
		row, title, yardstick string
		options               engine.Options
		limit, withoutFlecs   float64 // the second is a multiple of the time in-process
	}{
		{"move", "p += v*dt, 1M entities", "arrays", oneThread, 1.5, 0},
		{"move", "the same, on 2 threads", "arrays", engine.Options{Threads: 2}, 1.1, 0},
		{"fragmented", "the same, 10k over 1,024 archetypes", "flecs", oneThread, 1, 3},
		{"systems", "one of 200 systems with 10 entities each", "flecs", oneThread, 0.8, 2.4},
		{"spawn", "spawn from a system, 100k", "entt", oneThread, 1, 0},
		{"add_remove", "add, then remove, a component", "entt", oneThread, 1.5, 0},
	} {
		if b.only != "" && b.only != target.row {
			continue
		}
		r := rows[slices.IndexFunc(rows, func(r row) bool { return r.name == target.row })]
		yardstick := slices.DeleteFunc(slices.Clone(peers), func(p peer) bool { return p.name != target.yardstick })
		figures, ratios := b.race(r, target.options, yardstick, b.rounds)
		watched := target.options
		watched.History = true
		withHistory, _ := b.race(r, watched, nil, 3)
		detail := fmt.Sprintf("%.3g ns; with the history on %.3g", figures["molt"], withHistory["molt"])
		switch ratio, ok := ratios[target.yardstick]; {
		case ok:
			b.atMost(target.title, ratio, target.limit, "x "+target.yardstick, "%s", detail)
		case target.withoutFlecs > 0:
			ratio = sample(b.rounds, func(int) float64 {
				own, _ := b.molt(r, target.options)
				other, _ := b.molt(r, inProcess)
				return own.figure / other.figure
			})
			b.atMost(target.title, ratio, target.withoutFlecs, "x in-process", "%s", detail)
		default:
			fmt.Printf("  %-46s %s\n", target.title, detail)
		}
	}
}

// gameTicks runs ticks 1,500 to 3,000 of a game in each mode, in turns of a hundred.
func (b *bench) gameTicks(name string) {
	const first, turns, each = 1500, 15, 100
	dir := b.copyExample(name, name+"-ticks")
	var games []*game
	for _, options := range []engine.Options{{InProcess: true}, {}, {History: true}} {
		g := open(dir, options)
		defer g.Close()
		check(g.Step(first))
		games = append(games, g)
	}
	times, ratios := make([][]float64, len(games)), make([][]float64, len(games))
	for range turns {
		var medians []float64
		for i, g := range games {
			these := g.ticks(each)
			times[i], medians = append(times[i], these...), append(medians, median(these))
			ratios[i] = append(ratios[i], medians[i]/medians[0])
		}
	}
	describe := func(i int) string {
		sorted := slices.Sorted(slices.Values(times[i]))
		return fmt.Sprintf("%.0f µs, and %.0f for the slowest in a thousand", median(sorted)/1000, sorted[len(sorted)*999/1000]/1000)
	}
	b.atMost("a tick of "+name, median(ratios[1]), 1.3, "x in-process", "%s; in-process %s", describe(1), describe(0))
	fmt.Printf("  %-46s %7.3g %-9s %s\n", "  with the history on", median(ratios[2]), "x in-process", describe(2))
}
