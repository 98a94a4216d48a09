package profiler

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/molt-engine/molt/systems/profile"
)

const us, ms = int64(time.Microsecond), int64(time.Millisecond)

// rig drives a recorder with a clock of its own.
type rig struct {
	*Recorder
	now  int64
	next uint64
}

type run struct {
	name     string
	ns       int64
	entities int
}

func newRig() *rig { return &rig{Recorder: New(16 * time.Millisecond), now: 1000 * ms, next: 1} }

func (r *rig) run(runs ...run) {
	for _, run := range runs {
		r.Record(r.Row(run.name), r.now, r.now+run.ns, run.entities, 0)
		r.now += run.ns
	}
}

// ticks runs n ticks, each with 1 µs that no row accounts for.
func (r *rig) ticks(n int, runs ...run) {
	for range n {
		r.BeginTick(r.next, r.now)
		r.run(runs...)
		r.now += us
		r.EndTick(r.now)
		r.next++
	}
}

func find(t *testing.T, report profile.Report, name string) profile.System {
	t.Helper()
	i := slices.IndexFunc(report.Systems, func(s profile.System) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no row %s in\n%v", name, report)
	}
	return report.Systems[i]
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestRowsAddUpToTheTick(t *testing.T) {
	r := newRig()
	r.run(run{"molt::reload", 5 * ms, 0})
	r.ticks(10, run{"move", 60 * us, 1000}, run{"molt::commands", 10 * us, 0}, run{"draw", 19 * us, 0},
		run{"molt::commands", 10 * us, 0})
	for _, report := range []profile.Report{r.Report(0), r.Report(10)} {
		shares := map[string]float64{}
		for _, s := range report.Systems {
			shares[s.Name] = s.Share
		}
		equal(t, shares, map[string]float64{
			"molt::reload": 0, "move": 0.6, "molt::commands": 0.2, "draw": 0.19, "molt::other": 0.01,
		})
		equal(t, find(t, report, "move"), profile.System{
			Name: "move", Calls: 10, Entities: 1000, MeanUS: 60, P50US: 60, P99US: 60, MaxUS: 60,
			Share: 0.6, NSPerEntity: 60,
		})
		equal(t, find(t, report, "molt::commands").Calls, 20)
		equal(t, report.Tick.MeanUS, 100)
	}
}

func TestStatisticsMatchTheSamples(t *testing.T) {
	r := newRig()
	rapid.Check(t, func(rt *rapid.T) {
		r.Reset()
		times := rapid.SliceOfN(rapid.Int64Range(0, 100e9), 1, 300).Draw(rt, "times")
		for _, ns := range times {
			r.ticks(1, run{"s", ns, 0})
		}
		last := rapid.IntRange(0, len(times)).Draw(rt, "last")
		if last > 0 {
			times = times[len(times)-last:]
		}
		slices.Sort(times)
		var sum int64
		for _, ns := range times {
			sum += ns
		}
		got, n := r.Report(last).Systems[0], len(times)
		near := func(us float64, ns int64) bool { return math.Abs(us-micros(ns)) <= micros(ns)/100 }
		if got.Calls != n || got.MeanUS != float64(sum)/float64(n)/1e3 || got.MaxUS != micros(times[n-1]) ||
			!near(got.P50US, times[(n+1)/2-1]) || !near(got.P99US, times[(n*99+99)/100-1]) {
			rt.Fatalf("%+v does not describe %v", got, times)
		}
	})
}

func TestLastTicksSayHowManyWereAvailable(t *testing.T) {
	r := newRig()
	runs := []run{{"spin", 2 * ms, 0}}
	for i := range 200 {
		runs = append(runs, run{fmt.Sprint("empty", i), 20, 0})
	}
	r.ticks(3000, runs...)
	report := r.Report(2500)
	equal(t, report.Ticks, sampleRing/203)
	equal(t, report.RequestedTicks, 2500)
	equal(t, find(t, report, "spin").Calls, report.Ticks)
	equal(t, find(t, report, "spin").MeanUS, 2000)
	equal(t, find(t, r.Report(0), "empty199").Calls, 3000)

	r.SetGeneration(1)
	r.ticks(3, runs...)
	equal(t, r.Report(100).Ticks, 3)
}

func TestRunsAreCountedHoweverLongUntilATickEnds(t *testing.T) {
	r := newRig()
	r.BeginTick(1, 0)
	for range 2 * sampleRing {
		r.run(run{"s", 100, 0})
	}
	r.EndTick(r.now)
	equal(t, find(t, r.Report(0), "s").Calls, 2*sampleRing)
}

func TestAbortedTickLeavesNoTimings(t *testing.T) {
	r := newRig()
	r.ticks(2, run{"move", 10 * us, 0})
	r.BeginTick(3, r.now)
	r.run(run{"move", 500 * ms, 0}, run{"crash", us, 0})
	equal(t, r.Report(0).Ticks, 2)
	r.AbortTick()
	r.EndTick(r.now)
	r.ticks(1, run{"move", 10 * us, 0})
	for _, report := range []profile.Report{r.Report(0), r.Report(9)} {
		equal(t, []int{report.Ticks, len(report.Systems), report.OverBudget}, []int{3, 2, 0})
		equal(t, find(t, report, "move").MaxUS, 10)
	}
}

func TestHistoryFollowsNamesAcrossReloads(t *testing.T) {
	r := newRig()
	r.SetGeneration(1)
	r.ticks(50, run{"a", 10 * us, 0}, run{"b", 20 * us, 0}, run{"old", 30 * us, 0})
	r.SetGeneration(2)
	r.ticks(50, run{"renamed", 30 * us, 0}, run{"b", 20 * us, 0}, run{"a", 5 * us, 0})
	for n := range 2 * maxGenerations { // each faults in its first tick, and is undone
		r.SetGeneration(3 + n)
		r.BeginTick(r.next, r.now)
		r.run(run{"a", ms, 0})
		r.SetGeneration(2)
	}
	r.ticks(50, run{"a", 5 * us, 0})

	report := r.Report(0)
	equal(t, report.Removed, []string{"old"})
	equal(t, r.Report(1000).Ticks, 100)
	equal(t, find(t, report, "a").Change,
		&profile.Change{Generation: 1, BeforeUS: 10, AfterUS: 5, Speedup: 2, Verdict: profile.Faster})
	equal(t, find(t, report, "b").Change.Verdict, profile.Same)
	equal(t, find(t, report, "renamed").Change.Verdict, profile.New)
	var history [][3]float64
	for _, s := range r.History("a") {
		history = append(history, [3]float64{float64(s.Generation), float64(s.Calls), s.P50US})
	}
	equal(t, history, [][3]float64{{1, 50, 10}, {2, 100, 5}})
}

func TestResetKeepsTheBuildBeforeAndTheHandles(t *testing.T) {
	r := newRig()
	handle := r.Row("a")
	r.ticks(20, run{"a", 10 * us, 0})
	r.SetGeneration(1)
	r.ticks(20, run{"a", 20 * ms, 0})
	r.Mark(Reload, "", 1)
	r.Reset()
	equal(t, r.Recent(10), Recent{BudgetUS: 16000})
	r.Record(handle, 0, 7*us, 0, 0)
	report := r.Report(0)
	equal(t, []int{report.Generation, report.Ticks, len(report.Spikes)}, []int{1, 0, 0})
	equal(t, find(t, report, "a").MaxUS, 7)
	equal(t, find(t, report, "a").Change.BeforeUS, 10)
	if _, err := json.Marshal(report); err != nil {
		t.Error(err)
	}
}

func TestSpikesKeepTheWorstAndTheLatest(t *testing.T) {
	r := newRig()
	r.ticks(1, run{"quick", us, 0}, run{"load", 900 * ms, 0})
	r.ticks(2*tickRing, run{"quick", 17 * ms, 0})
	r.SetBudget(time.Second)
	r.ticks(1, run{"quick", 17 * ms, 0})

	report := r.Report(0)
	equal(t, []int{report.OverBudget, len(report.Spikes)}, []int{2*tickRing + 1, 2 * keptSpikes})
	equal(t, report.Spikes[0], profile.Spike{Tick: 1, DurationUS: 900002, Parts: []profile.Part{
		{Name: "load", DurationUS: 900000}, {Name: "molt::other", DurationUS: 1}, {Name: "quick", DurationUS: 1},
	}})
	equal(t, report.Spikes[1].Tick, 2*tickRing+1)
	equal(t, []int{r.Report(3).OverBudget, len(r.Report(3).Spikes)}, []int{2, 2})
	if lanes, ok := r.Lanes(1); !ok || lanes.Threads[0][1].Name != "load" {
		t.Errorf("the worst spike has lanes %+v", lanes)
	}
	if _, ok := r.Lanes(100); ok {
		t.Error("a tick long gone has lanes")
	}
}

// splitTick runs a tick of 100 µs with a split system, zones, and a system on a worker.
func (r *rig) splitTick() {
	move, at := r.Row("move"), r.now
	r.BeginTick(r.next, at)
	r.Zone(move, "sort", at+2*us, 20*us, 1, 0)
	r.Zone(move, "search", at+6*us, 40*us, 500, 1)
	r.Share(move, at+us, at+70*us, 0)
	r.Share(move, at+5*us, at+79*us, 1)
	r.Record(move, at, at+80*us, 1000, 0)
	r.Record(r.Row("audio"), at+80*us, at+95*us, 0, 1)
	r.now, r.next = at+100*us, r.next+1
	r.EndTick(r.now)
}

func TestThreadsAndZonesAreNotCountedTwice(t *testing.T) {
	r := newRig()
	r.splitTick()
	r.splitTick()
	report := r.Report(0)
	equal(t, len(report.Systems), 3)
	equal(t, find(t, report, "molt::other").MeanUS, 20)
	equal(t, find(t, report, "move").Calls, 2)
	work := 69 + 74 + 2.0 // the parts, and the rest of the run
	wall := 80 / work
	equal(t, find(t, report, "move").Zones, []profile.Zone{
		{Name: "sort", Calls: 2, MeanUS: 20 * wall, Share: 20 / work},
		{Name: "search", Calls: 1000, MeanUS: 40 * wall, Share: 40 / work},
	})
	r.SetGeneration(1)
	lanes, _ := r.Lanes(2)
	equal(t, lanes.Threads, [][]Span{
		{{"move", SpanRun, 0, 80, 1000}, {"move", SpanShare, 1, 69, 0}, {"sort", SpanZone, 2, 20, 1}},
		{{"move", SpanShare, 5, 74, 0}, {"search", SpanZone, 6, 40, 500}, {"audio", SpanRun, 80, 15, 0}},
	})
}

func TestMarksKeepTheirPlaceAfterARewind(t *testing.T) {
	r := newRig()
	r.Mark(Fault, "too old", 0)
	r.ticks(3)
	r.Mark(Reload, "generation 1", 3)
	r.SetGeneration(1)
	r.next = 2
	r.ticks(1, run{"a", 20 * ms, 0})
	equal(t, r.Recent(3), Recent{
		Ticks:    []TickTime{{2, 0, 1, false}, {3, 0, 1, false}, {2, 1, 20001, true}},
		Marks:    []Mark{{Reload, "generation 1", 3, 2}},
		BudgetUS: 16000,
	})
}

func TestMemoryIsBoundedUnderEndlessRenaming(t *testing.T) {
	r := newRig()
	heapAfter := func(generations int) int64 {
		for range generations {
			r.SetGeneration(int(r.next))
			r.Mark(Reload, "reload", r.next)
			r.ticks(20, run{fmt.Sprint("system", r.next), 20 * ms, 0})
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	// Both readings fall at the same point in the cycle of the table of handles.
	if before, after := heapAfter(maxSeries/4), heapAfter(maxSeries); after-before > 256<<10 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
	runtime.KeepAlive(r)
}

func TestExcessNamesShareARow(t *testing.T) {
	r := newRig()
	for i := range 2 * maxZones {
		r.Zone(r.Row("s"), fmt.Sprint(i), 0, us, 1, 0)
	}
	r.run(run{"s", us, 0})
	for i := range maxSeries {
		r.slot(r.Row(fmt.Sprint(i)))
	}
	r.run(run{"one too many", us, 0})
	r.Zone(r.Row("0"), "with no room", 0, us, 1, 0)
	r.run(run{"0", us, 0})
	report := r.Report(0)
	equal(t, find(t, report, "molt::unlisted").Calls, 1)
	equal(t, find(t, report, "s").Zones[maxZones:],
		[]profile.Zone{{Name: moreZones, Calls: maxZones, MeanUS: maxZones, Share: maxZones}})
	equal(t, find(t, report, "0").Zones, []profile.Zone{{Name: moreZones, Calls: 1, MeanUS: 1, Share: 1}})
}

func TestSteadyTicksDoNotAllocate(t *testing.T) {
	r := newRig()
	r.SetBudget(time.Microsecond)
	equal(t, testing.AllocsPerRun(1, func() {
		for range 5000 {
			r.splitTick()
		}
	}), 0)
}

// BenchmarkTick gives the cost of a tick with no systems, and of each sample with 200.
func BenchmarkTick(b *testing.B) {
	for _, systems := range []int{0, 10, 200} {
		b.Run(fmt.Sprint("systems=", systems), func(b *testing.B) {
			r, rows := New(time.Second), make([]Row, systems)
			for i := range rows {
				rows[i] = r.Row(fmt.Sprint("system", i))
			}
			now := busyTick(r, rows, 0)
			r.settle()
			b.ReportAllocs()
			for b.Loop() {
				now = busyTick(r, rows, now)
			}
			if systems > 0 {
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*systems), "ns/sample")
			}
		})
	}
}

// busyTick gives each system a time of its own, which varies by a quarter from tick to tick.
func busyTick(r *Recorder, rows []Row, now int64) int64 {
	r.BeginTick(0, now)
	step := int64(256 + r.tickCount*37%64)
	for i, row := range rows {
		r.Record(row, now, now+int64(i+1)*step, 1000, 0)
	}
	now += 10 * ms
	r.EndTick(now)
	return now
}
