package lua_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/sys/unix"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// processorTime includes the collector's work, and leaves out that of other programs.
func processorTime(b *testing.B) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return time.Duration(now.Nano())
}

// BenchmarkPerEntity compares whole ticks with the same loop over plain tables, in a bare interpreter that has no
// limits to watch. The target for x-plain is at most 2.
func BenchmarkPerEntity(b *testing.B) {
	const count = 20_000
	for _, c := range []struct{ name, velocity, body string }{
		{"fields", "Velocity", `p.x = p.x + v.x * molt.time.dt; p.y = p.y + v.y * molt.time.dt`},
		{"one field", "Velocity", `p.x = p.x + v.x * dt`},
		{"read only", "Velocity", `if p.x > v.x then hits = hits + 1 end`},
		{"passed on", "Velocity", `advance(p, v)`},
		{"optional", "Velocity*", `if v then p.x = p.x + v.x * dt; p.y = p.y + v.y * dt end`},
		{"passed on to read", "Velocity", `if ahead(p, v) then hits = hits + 1 end`},
	} {
		b.Run(c.name, func(b *testing.B) {
			const shared = `local dt, hits = 1 / 60, 0
				local function ahead(p, v) return p.x > v.x end
				local function advance(p, v) p.x = p.x + v.x * dt; p.y = p.y + v.y * dt end`
			g := script(b, fmt.Sprintf(`%s
				molt.component("Position", { x = 0.5, y = 0.5 })
				molt.component("Velocity", { x = 1.5, y = 2.5 })
				molt.startup("start", function() molt.spawn_many(%d, { Position = {}, Velocity = {} }) end)
				molt.system("move", { "Position", "const %s" }, function(p, v) %s end)`,
				shared, count, c.velocity, c.body)).step(2)
			plain := lua.NewState()
			defer plain.Close()
			g.must(plain.DoString(fmt.Sprintf(`%s
				molt = { time = { dt = dt } }
				local ps, vs = {}, {}
				for i = 1, %d do ps[i], vs[i] = { x = 0.5, y = 0.5 }, { x = 1.5, y = 2.5 } end
				function move() for i = 1, #ps do local p, v = ps[i], vs[i]; %s end end`, shared, count, c.body)))
			var ours, theirs time.Duration
			for b.Loop() {
				start := processorTime(b)
				g.step(1)
				middle := processorTime(b)
				g.must(plain.CallByParam(lua.P{Fn: plain.GetGlobal("move"), Protect: true}))
				ours, theirs = ours+middle-start, theirs+processorTime(b)-middle
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours)/float64(count*b.N), "ns/entity")
			b.ReportMetric(float64(ours)/float64(theirs), "x-plain")
		})
	}
}

// BenchmarkSaveToRunning times a live engine from the save of a 200-line script to the first run of its new code.
func BenchmarkSaveToRunning(b *testing.B) {
	const target = 30 * time.Millisecond
	text := counter
	for i := range 40 {
		text += fmt.Sprintf("molt.system('s%d', { 'molt::Transform' }, function(t)\n if t.position.x > %d then\n"+
			"  t.position.x = t.position.x - molt.time.dt\n end\nend)\n", i, i)
	}
	g := open(b, files{"main.lua": text}, engine.Options{Live: true, Watch: true})
	g.Start()
	var times []float64
	for b.Loop() {
		mark := strconv.Itoa(len(times))
		start := time.Now()
		g.Write("main.lua", text+`molt.system("mark", function() if not said then said = true print(`+mark+`) end end)`)
		for testproject.Await[*event.Log](b, g.events).Text != mark {
			continue
		}
		times = append(times, float64(time.Since(start)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times)/float64(time.Millisecond), "ms")
	b.ReportMetric(median(times)/float64(target), "x-target")
}
