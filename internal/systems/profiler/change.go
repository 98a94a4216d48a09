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
	// Times that differ by more than this are never called the same, however noisy.
	mostSameFactor = 1.1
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
		if verdict = judge(old, now, leastFactor); !decides(verdict) {
			oldMean, nowMean := levelOf(before.kept, trimmedMean), levelOf(after.kept, trimmedMean)
			if byMeans := judge(oldMean, nowMean, leastFactorOfMeans); decides(byMeans) {
				old, now, verdict = oldMean, nowMean, byMeans
			}
		}
		if verdict == profile.Same && differInRareWork(before, after) {
			old, now, verdict = level{typical: before.mean()}, level{typical: after.mean()}, profile.Unknown
		}
		growth := ratio(ratio(after.count, after.calls), ratio(before.count, before.calls))
		if decides(verdict) && before.count+after.count > 0 {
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
	beyondNoise := math.Abs(after.typical-before.typical) > max(before.wander+after.wander, leastNS)
	switch {
	case beyondNoise && after.typical > before.typical*factor:
		return profile.Slower
	case beyondNoise && before.typical > after.typical*factor:
		return profile.Faster
	}
	return undecided(before.typical, after.typical)
}

func decides(verdict profile.Verdict) bool {
	return verdict == profile.Faster || verdict == profile.Slower
}

// undecided is the verdict on two times in nanoseconds, neither of which is shown to be the shorter.
func undecided(a, b float64) profile.Verdict {
	if math.Abs(a-b) <= leastNS || max(a, b) <= min(a, b)*mostSameFactor {
		return profile.Same
	}
	return profile.Unknown
}

// differInRareWork reports whether runs that are too rare for the blocks to catch take much more time on one side.
func differInRareWork(before, after *series) bool {
	const enoughRuns, factor, leastExtraNS = 200, 3, 10_000
	low, high := min(before.mean(), after.mean()), max(before.mean(), after.mean())
	return min(before.calls, after.calls) >= enoughRuns && high > low*factor && high-low > leastExtraNS
}

// mean leaves out the longest run, which is often the first.
func (s *series) mean() float64 { return ratio(s.total-s.longest, s.calls-1) }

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
