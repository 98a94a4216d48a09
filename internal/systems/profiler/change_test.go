package profiler

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molt-engine/molt/systems/profile"
)

func TestVerdictTellsChangeFromNoise(t *testing.T) {
	type curve func(tick int) float64
	flat := func(us float64) curve { return func(int) float64 { return us } }
	ramp := func(from float64) curve { return func(tick int) float64 { return from + float64(tick)/20 } }
	every := func(n int, us float64) curve {
		return func(tick int) float64 { return 100 + us*float64(1-min(tick%n, 1)) }
	}
	stalled := func(tick int) float64 { return 100 + 400*float64(1-min(tick/200, 1)) }
	for _, c := range []struct {
		name          string
		before, after curve
		ticks         int
		entities      [2]int
		want          profile.Verdict
	}{
		{"noise", flat(100), flat(100), 1000, [2]int{}, profile.Same},
		{"noise in a short run", flat(100), flat(100), 20, [2]int{}, profile.Same},
		{"drift", ramp(100), ramp(150), 1000, [2]int{}, profile.Unknown},
		{"a slow start", flat(100), stalled, 1000, [2]int{}, profile.Same},
		{"nanoseconds", flat(0.02), flat(0.03), 1000, [2]int{}, profile.Same},
		{"slower", flat(100), flat(120), 1000, [2]int{50, 50}, profile.Slower},
		{"faster", flat(100), flat(50), 60, [2]int{}, profile.Faster},
		{"new periodic work", flat(100), every(4, 2000), 1000, [2]int{}, profile.Slower},
		{"the same periodic work", every(4, 2000), every(4, 2000), 3000, [2]int{}, profile.Same},
		{"new rare work", flat(100), every(200, 200_000), 1000, [2]int{}, profile.Unknown},
		{"more entities", flat(100), flat(200), 1000, [2]int{50, 100}, profile.Workload},
		{"faster with more entities", flat(100), flat(50), 1000, [2]int{50, 100}, profile.Faster},
		{"too few", flat(100), flat(500), 5, [2]int{}, profile.Unknown},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig()
			for seed := range 40 {
				random := rand.New(rand.NewPCG(uint64(seed), 0))
				for side, curve := range []curve{c.before, c.after} {
					r.SetGeneration(1 + 2*seed + side)
					for tick := range c.ticks {
						ns := 1000 * curve(tick) * (1 + random.NormFloat64()/20)
						if random.IntN(100) == 0 {
							ns *= 50
						}
						r.ticks(1, run{"s", int64(ns), c.entities[side]})
					}
				}
				if got := find(t, r.Report(0), "s").Change; got.Verdict != c.want {
					t.Errorf("seed %d: %+v, want %s", seed, got, c.want)
				}
			}
		})
	}
}

func TestCompareJudgesPairedRounds(t *testing.T) {
	steady := []float64{100, 101, 99, 100, 102}
	want := map[string]profile.Verdict{
		"slowdown": profile.Slower, "one disturbed round": profile.Faster, "drift": profile.Same, "noisy": profile.Unknown,
		"two rounds": profile.Unknown, "added": profile.New, "gone": Removed, "no times": profile.Unknown,
	}
	got := Compare([]Rounds{
		{"slowdown", steady, []float64{200, 205, 196, 199, 208}},
		{"one disturbed round", steady, []float64{50, 51, 900, 49, 50}},
		{"drift", []float64{100, 150, 200, 250}, []float64{102, 149, 204, 251}},
		{"noisy", steady, []float64{70, 150, 115, 90, 130}},
		{"two rounds", steady[:2], []float64{10, 10}},
		{"added", nil, steady},
		{"gone", steady, nil},
		{"no times", steady, []float64{0, math.NaN(), math.Inf(1)}},
	})
	equal(t, len(got), len(want))
	for _, c := range got {
		if c.Verdict != want[c.Name] {
			t.Errorf("%+v, want %s", c, want[c.Name])
		}
	}
	if c := got[0]; math.Abs(c.Speedup-0.5) > 0.001 || c.Low >= 0.5 || c.High <= 0.5 || c.High-c.Low > 0.1 {
		t.Errorf("half the speed reads as %+v", c)
	}
}

func TestAVerdictFollowsFromTheFiguresBesideIt(t *testing.T) {
	check := func(before, after, speedup float64, verdict profile.Verdict) {
		t.Helper()
		if math.Abs(before/after/speedup-1) > 1e-9 || verdict == profile.Same && max(speedup, 1/speedup) > 1.1 ||
			verdict == profile.Faster && after >= before || verdict == profile.Slower && after <= before {
			t.Fatalf("%v to %v µs is called %v times, and %s", before, after, speedup, verdict)
		}
	}
	r := newRig()
	for seed := range 300 {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		noise := random.Float64()
		var times [2][]float64
		for side := range times {
			r.SetGeneration(1 + 2*seed + side)
			usual := 100 * math.Exp(random.NormFloat64()/2)
			for range 7 {
				us := usual * math.Exp(noise*random.NormFloat64())
				times[side] = append(times[side], us)
				r.ticks(5, run{"s", int64(1000 * us), 0})
			}
		}
		c, change := Compare([]Rounds{{"s", times[0], times[1]}})[0], find(t, r.Report(0), "s").Change
		check(c.BeforeUS, c.AfterUS, c.Speedup, c.Verdict)
		check(change.BeforeUS, change.AfterUS, change.Speedup, change.Verdict)
	}
}

func TestABuildThatWinsEveryRoundIsFasterHoweverUnevenly(t *testing.T) {
	c := Compare([]Rounds{{"s", []float64{90, 286, 1500, 120, 900, 100, 2000}, []float64{70, 70, 70, 70, 70, 70, 70}}})[0]
	equal(t, c.Verdict, profile.Faster)
}
