// Package engine runs a project: it ticks the world, reloads code, recovers from faults and keeps the timeline.
//
// One goroutine owns the world. The methods of Engine may be called from any other: each is carried out between two
// ticks, and returns once its work is done and its events have been delivered.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/ecs/hierarchy"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

// Errors of an engine that cannot do as it is asked.
var (
	ErrClosed      = errors.New("the engine is closed")
	ErrInterrupted = errors.New("interrupted")
	ErrNoCode      = errors.New("no code is loaded. Fix the build and save")
	ErrLost        = errors.New("in-process, the world cannot be brought back after a fault")
)

// Reported is an error that an event has told of already.
type Reported struct{ Err error }

func (r Reported) Error() string { return r.Err.Error() }
func (r Reported) Unwrap() error { return r.Err }

// Options says how to run a project.
type Options struct {
	Dir   string
	Scene string  // in place of the project's
	Seed  *uint64 // in place of the project's and the scene's

	Threads     int           // 0 for one on each processor
	InProcess   bool          // no runner and no rollback. A fault in C++ ends the process with status 3
	Runner      string        // a program to start as the runner, in place of this one
	Runtime     string        // a runtime library, for a machine with no compiler
	HangTimeout time.Duration // 0 for none

	// Live makes the engine tick in real time, and wait for a fix where Open would otherwise fail on the code.
	Live    bool
	Paused  bool // at the start of a live run
	Watch   bool // reload on save
	History bool // keep the timeline
	Viewed  bool // keep View up to date
	Editor  bool // load editor-only modules, and start with an empty world if the scene is bad

	// Embedded is the embedding program's own systems and types. With it, the project may have no code.
	Embedded language.Hosted

	// OnEvent gets every event, one at a time, on any goroutine. It must not wait for the engine.
	OnEvent func(event.Event)
}

// Engine is a running project.
type Engine struct {
	options Options
	sources []language.Source

	commands chan func()
	reloads  chan chan<- error
	cancel   context.CancelFunc // ends building and watching
	closing  sync.Once
	reloader sync.WaitGroup
	closed   chan struct{}
	quit     chan struct{}
	emitting sync.Mutex
	shared   shared

	// The rest belongs to the engine's goroutine.
	project   *project.Project
	world     *store.Store
	hierarchy *hierarchy.Hierarchy
	recorder  *profiler.Recorder
	rows      engineRows
	clock
	generations
	safety
	scenes
	sampler
	timeline
	tapes
}

// Notify emits an error event on behalf of whatever shows the world.
func (e *Engine) Notify(err error) { _ = e.report(err) }

func (e *Engine) emit(ev event.Event) {
	if build, ok := ev.(*event.Build); ok {
		e.shared.noteBuild(build)
	}
	if _, log := ev.(*event.Log); e.options.OnEvent != nil && (!log || !e.shared.muted.Load()) {
		e.emitting.Lock()
		defer e.emitting.Unlock()
		e.options.OnEvent(ev)
	}
}

// report emits the event that tells of an error, unless one has, and marks the error as Reported.
func (e *Engine) report(err error) error {
	if _, reported := errors.AsType[Reported](err); reported || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if rejected, ok := errors.AsType[*event.Rejected](err); ok {
		e.emit(rejected)
	} else if !errors.Is(err, language.ErrBuild) {
		e.emit(&event.Error{Message: err.Error()})
	}
	return Reported{err}
}

// do runs a command on the engine's goroutine. A panic in it continues on the caller's.
func (e *Engine) do(command func() error) error {
	type outcome struct {
		err      error
		panicked any
	}
	done := make(chan outcome, 1)
	e.post(func() {
		var o outcome
		defer func() {
			o.panicked = recover()
			e.publish()
			done <- o
		}()
		o.err = command()
	})
	select {
	case o := <-done:
		if o.panicked != nil {
			panic(o.panicked)
		}
		return o.err
	case <-e.closed:
		return ErrClosed
	}
}

func (e *Engine) post(command func()) {
	select {
	case e.commands <- command:
	case <-e.closed:
	}
}

// ask is do for a command with a result.
func ask[T any](e *Engine, command func() (T, error)) (result T, err error) {
	err = e.do(func() (err error) {
		result, err = command()
		return err
	})
	return result, err
}
