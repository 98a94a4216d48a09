package main

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// processorTime is how long work keeps its thread busy, which other programs do not lengthen.
func processorTime(work func()) time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var start, end unix.Timespec
	check(unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &start))
	work()
	check(unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &end))
	return time.Duration(end.Nano() - start.Nano())
}
