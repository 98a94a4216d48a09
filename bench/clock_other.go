//go:build !linux

package main

import "time"

func processorTime(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
