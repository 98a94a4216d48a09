package profiler

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

// monotonicAt returns what CLOCK_MONOTONIC read at t. Go reads the same clock but hides its zero, so the two differ
// by a constant. The system call is bracketed several times, and the tightest bracket wins.
func monotonicAt(t time.Time) int64 {
	var reading int64
	tightest := time.Duration(math.MaxInt64)
	for range 16 {
		var spec unix.Timespec
		before := time.Since(t)
		err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &spec)
		if gap := time.Since(t) - before; err == nil && gap < tightest {
			tightest, reading = gap, spec.Nano()-int64(before+gap/2)
		}
	}
	return reading
}
