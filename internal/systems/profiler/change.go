package profiler

import (
	"math"
	"slices"

	"github.com/molt-engine/molt/systems/profile"
)

const (
	blocks     = 8
	fewestRuns = 2 * blocks
	// A difference below either of these is not worth a verdict, however steady: code placement alone causes as much.
	leastFactor = 1.05
	leastNS     = 25
	// Means are noisier than medians, so they must differ by more.
	leastFactorOfMeans = 1.5
)

// change judges the runs of one generation against those of the one before, which may be nil.
//
// Consecutive runs are not independent: a machine is slow for a while, or a world fills up. So each side is cut into
// blocks in time order, and a difference counts only if it is larger than the blocks of both sides wander. Block
// medians decide first. Block means then catch a change to work that is done only now and then.
func change(before, after *series) *profile.Change {
	if before == nil {
		return &profile.Change{AfterUS: levelOf(after.kept, median).typical / 1e3, Verdict: profile.New}
	}
	old, now := levelOf(before.kept, median), levelOf(after.kept, median)
	verdict := profile.Unknown
	if min(len(before.kept), len(after.kept)) >= fewestRuns {
		if verdict = judge(old, now, leastFactor); verdict == profile.Same {
			oldMean, nowMean := levelOf(before.kept, trimmedMean), levelOf(after.kept, trimmedMean)
			if verdict = judge(oldMean, nowMean, leastFactorOfMeans); verdict != profile.Same {
				old, now = oldMean, nowMean
			}
		}
		growth := ratio(ratio(after.count, after.calls), ratio(before.count, before.calls))
		if verdict != profile.Same && before.count+after.count > 0 {
			scaled := level{old.typical * growth, old.wander * growth}
			if growth == 0 || judge(scaled, now, leastFactor) != verdict {
				verdict = profile.Workload
			}
		}
	}
	return &profile.Change{
		BeforeUS: old.typical / 1e3,
		AfterUS:  now.typical / 1e3,
		Speedup:  ratio(old.typical, now.typical),
		Verdict:  verdict,
	}
}

// level is the middle of a series' blocks in nanoseconds, and their range without the highest and the lowest.
type level struct{ typical, wander float64 }

func levelOf(runs []float32, statistic func([]float64) float64) level {
	values := make([]float64, len(runs))
	for i, ns := range runs {
		values[i] = float64(ns)
	}
	if len(values) < fewestRuns {
		return level{typical: statistic(values)}
	}
	var each [blocks]float64
	for i := range each {
		each[i] = statistic(values[i*len(values)/blocks : (i+1)*len(values)/blocks])
	}
	typical := median(each[:])
	return level{typical, each[blocks-2] - each[1]}
}

func judge(before, after level, factor float64) profile.Verdict {
	switch {
	case math.Abs(after.typical-before.typical) <= max(before.wander+after.wander, leastNS):
		return profile.Same
	case after.typical > before.typical*factor:
		return profile.Slower
	case before.typical > after.typical*factor:
		return profile.Faster
	}
	return profile.Same
}

// median sorts values in place. It returns 0 for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// trimmedMean sorts values in place, and leaves out the largest. It needs two or more.
func trimmedMean(values []float64) float64 {
	slices.Sort(values)
	sum := 0.0
	for _, value := range values[:len(values)-1] {
		sum += value
	}
	return sum / float64(len(values)-1)
}
