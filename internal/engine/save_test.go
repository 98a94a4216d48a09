//go:build linux

package engine_test

import (
	"io"
	"os"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
)

// BenchmarkSaveOfAMillionEntities reports how long a save holds the game up, beside how long a snapshot does.
func BenchmarkSaveOfAMillionEntities(b *testing.B) {
	p := scripts(b, `molt.component("Position", { x = 0, y = 0 })
molt.startup("start", function() molt.spawn_many(1000000, { Position = {} }) end)`)
	e, err := engine.Open(b.Context(), engine.Options{Dir: p.Dir, InProcess: true}) // which has no snapshot ready
	if err != nil {
		b.Fatal(err)
	}
	defer e.Close()
	if err := e.Step(1); err != nil {
		b.Fatal(err)
	}
	// The engine's goroutine has a thread to itself, whose processor time is the time that the game stands still.
	engineTime := func() (spent time.Duration) {
		err := e.Inspect(func(*store.Store) error {
			var usage syscall.Rusage
			err := syscall.Getrusage(syscall.RUSAGE_THREAD, &usage)
			spent = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
		return spent
	}
	pause := func(work func() error) time.Duration {
		debug.FreeOSMemory() // so that each pays alike for fresh pages
		began := engineTime()
		if err := work(); err != nil {
			b.Fatal(err)
		}
		return engineTime() - began
	}
	var saving, copying []time.Duration
	for b.Loop() {
		saving = append(saving, pause(func() error { return e.Save(p.Path("../saved.json")) }))
		copying = append(copying, pause(func() error {
			snap, err := e.Bookmark()
			snap.Release()
			return err
		}))
	}
	b.ReportMetric(slices.Min(saving).Seconds()*1000, "ms-paused/save")
	b.ReportMetric(slices.Min(copying).Seconds()*1000, "ms/snapshot")
}

func TestGameTicksWhileASaveIsBeingWritten(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, crashing+`molt.startup("start", function() molt.spawn_many(20000, { ["molt::Name"] = {} }) end)`), live)
	r.step(1)
	pipe := r.Path("../pipe")
	r.ok(syscall.Mkfifo(pipe, 0o600))
	reader, err := os.OpenFile(pipe, os.O_RDWR, 0)
	r.ok(err)
	defer reader.Close()
	saved := make(chan error)
	go func() { saved <- r.Save(pipe) }()
	head := make([]byte, 100)
	_, err = io.ReadFull(reader, head)
	r.ok(err)
	r.step(5) // while the save waits for room in the pipe
	has(t, string(head), `"tick": 1,`)
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	r.ok(<-saved)
}
