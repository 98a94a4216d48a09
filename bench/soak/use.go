package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// use is what this process holds, by the names in resources.
type use [4]float64

// slack is how far past its peak in the first half of a run each may go in the second.
var resources = [len(use{})]struct {
	name  string
	slack float64
}{{"MB of memory", 16}, {"descriptors", 12}, {"processes", 2}, {"MB of disk", 8}}

func measure(dir string) use {
	debug.FreeOSMemory()
	var total, resident, disk float64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &total, &resident)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	processes := 0
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 &&
			fields[1] == fmt.Sprint(os.Getpid()) {
			processes++
		}
	}
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				disk += float64(info.Size())
			}
		}
		return nil
	})
	return use{resident * float64(os.Getpagesize()) / (1 << 20), float64(len(descriptors)), float64(processes), disk / (1 << 20)}
}

func (u use) String() string {
	var parts []string
	for i, resource := range resources {
		parts = append(parts, fmt.Sprintf("%.0f %s", u[i], resource.name))
	}
	return strings.Join(parts, ", ")
}

func levelled(uses []use) error {
	for i, resource := range resources {
		var peaks [2]float64
		for at, u := range uses {
			half := 2 * at / len(uses)
			peaks[half] = max(peaks[half], u[i])
		}
		if peaks[1] > peaks[0]+resource.slack {
			return fmt.Errorf("it went from %.0f to %.0f %s, and has not levelled off", peaks[0], peaks[1], resource.name)
		}
	}
	return nil
}
