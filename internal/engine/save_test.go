//go:build linux

package engine_test

import (
	"io"
	"os"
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
	// longestWait does some work, and returns the longest that the engine meanwhile took to answer.
	longestWait := func(work func() error) (longest time.Duration) {
		done := make(chan error)
		go func() { done <- work() }()
		for {
			asked := time.Now()
			_ = e.Inspect(func(*store.Store) error { return nil })
			longest = max(longest, time.Since(asked))
			select {
			case err := <-done:
				if err != nil {
					b.Fatal(err)
				}
				return longest
			case <-time.After(100 * time.Microsecond):
			}
		}
	}
	var saving, copying []time.Duration
	for b.Loop() {
		saving = append(saving, longestWait(func() error { return e.Save(p.Path("../saved.json")) }))
		began := time.Now()
		snap, err := e.Bookmark()
		if err != nil {
			b.Fatal(err)
		}
		copying = append(copying, time.Since(began))
		snap.Release()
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
