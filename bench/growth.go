package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/engine"
)

// growth measures what must not grow with the length of a session, or faster than the world.
func (b *bench) growth() {
	b.linear()
	b.manyReloads(1000)
}

// bodyFields are the layouts that the reloads go round: a field comes, a number is narrowed, and a field goes.
var bodyFields = []string{
	`x = 0, y = 0`,
	`x = 0, y = 0, heat = 20`,
	`x = 0, y = molt.field("int"), heat = 20`,
	`y = molt.field("int"), x = 0`,
}

func bodies(reload int) string {
	return fmt.Sprintf(`molt.component("Body", { %s })
molt.startup("start", function() molt.spawn_many(50000, { Body = { x = 1.5, y = 2.5 } }) end)
`, bodyFields[reload%len(bodyFields)])
}

// holdings are what the process has, and how far past its peak in the first half of a run each may go in the second.
var holdings = []struct {
	name, unit string
	slack      float64
	measure    func(dir string) float64
}{
	{"memory", "MB", 24, func(string) float64 {
		var total, resident float64
		must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &total, &resident))
		return resident * float64(os.Getpagesize()) / (1 << 20)
	}},
	{"mappings", "", 16, func(string) float64 {
		return float64(strings.Count(string(must(os.ReadFile("/proc/self/maps"))), "\n"))
	}},
	{"descriptors", "", 2, func(string) float64 { return float64(len(must(os.ReadDir("/proc/self/fd")))) }},
	{"disk", "MB", 1, folderMegabytes},
}

func folderMegabytes(dir string) (total float64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // the engine may remove a file meanwhile
		}
		if info, err := entry.Info(); err == nil {
			total += float64(info.Size()) / (1 << 20)
		}
		return nil
	})
	return total
}

// manyReloads changes a layout of 50,000 entities again and again, with the history on.
func (b *bench) manyReloads(reloads int) {
	const historyMB = 256
	debug.FreeOSMemory() // what earlier groups have left
	g := open(b.write("many-reloads", map[string]string{
		"game.lua": bodies(0), "molt.toml": fmt.Sprintf("[limits]\nhistory = \"%dMB\"\n", historyMB),
	}), engine.Options{Paused: true, History: true})
	defer g.Close()
	check(g.Step(1))
	figures := make([][]float64, len(holdings))
	for i := 1; i <= reloads; i++ {
		g.save("game.lua", bodies(i))
		check(g.Reload())
		if reload := <-g.reloads; reload.BytesMoved == 0 {
			panic("a reload changed no layout")
		}
		<-g.builds
		check(g.Step(1))
		for j, h := range holdings {
			figures[j] = append(figures[j], h.measure(g.dir))
		}
	}
	b.atMost(fmt.Sprintf("%d layout changes, 50k: peak past history", reloads), slices.Max(figures[0])-historyMB, 150, "MB",
		"the process peaks at %.0f MB", slices.Max(figures[0]))
	for j, h := range holdings {
		first, second := slices.Max(figures[j][:reloads/2]), slices.Max(figures[j][reloads/2:])
		b.atMost("  growth of "+h.name+" in their second half", second-first, h.slack, h.unit, "from %.4g to %.4g", first, second)
	}
}
