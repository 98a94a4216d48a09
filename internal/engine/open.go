package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/molt-engine/molt/internal/ecs/hierarchy"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine/languages"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/project/watch"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

// Open builds a project, loads its scene and starts its code. Every error is Reported, but for that of ctx, which only
// bounds Open itself. A live engine opens though its code fails, and does not tick before Start.
func Open(ctx context.Context, options Options) (*Engine, error) {
	e, err := newEngine(options)
	if err != nil {
		return nil, err
	}
	var watcher *watch.Watcher
	if options.Watch {
		if watcher, err = watch.New(e.project.Dir); err != nil {
			e.world.Close()
			return nil, e.report(err)
		}
	}
	background, cancel := context.WithCancel(context.Background())
	e.cancel = cancel
	go e.loop()
	e.reloader.Go(func() { e.reloadOnChange(background, watcher) })

	defer context.AfterFunc(ctx, e.Interrupt)()
	err = e.Reload()
	if _, badScene := errors.AsType[sceneError](err); options.Live && !badScene {
		err = e.do(e.loadWithoutCode)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func newEngine(options Options) (*Engine, error) {
	e := &Engine{
		options: options, commands: make(chan func(), 64), reloads: make(chan chan<- error),
		closed: make(chan struct{}), quit: make(chan struct{}),
	}
	p, err := e.loadProject()
	if err != nil {
		return nil, e.report(err)
	}
	if err := e.readFirstScene(cmp.Or(options.Scene, p.Scene)); err != nil {
		return nil, err
	}
	e.world, err = store.New(store.Limits{Entities: p.Limits.Entities, Memory: p.Limits.Memory, Commands: p.Limits.Commands})
	if err != nil {
		return nil, e.report(err)
	}
	e.project, e.hierarchy, e.paused = p, hierarchy.New(e.world), options.Paused
	e.rollback = !options.InProcess || options.History || options.Viewed
	e.useRecorder(profiler.New(e.period()))
	e.disabled = map[string]bool{}
	e.sources = languages.Open(language.Options{
		Dir: p.Dir, Editor: options.Editor, Runtime: options.Runtime, InProcess: options.InProcess, Runner: options.Runner,
		Threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0)), HangTimeout: options.HangTimeout,
		Embedded: options.Embedded, Emit: e.emit, Fatal: e.fatal,
	})
	return e, nil
}

func (e *Engine) loadProject() (*project.Project, error) {
	if e.options.Embedded != nil {
		return project.LoadEvenIfEmpty(e.options.Dir)
	}
	return project.Load(e.options.Dir)
}

// fatal reports a fault of in-process code, whose thread is stuck in a signal handler.
func (e *Engine) fatal(fault *event.Fault) {
	fault.Tick = e.shared.tick.Load()
	e.emit(fault)
	os.Exit(3)
}

// Quit is closed when gameplay code has asked to quit. The engine has paused by then.
func (e *Engine) Quit() <-chan struct{} { return e.quit }

// Interrupt ends building, watching and any Step, for good. A system that does not return soon is treated as hung. The
// world can still be saved.
func (e *Engine) Interrupt() {
	e.cancel()
	e.shared.interrupted.Store(true)
	answered := make(chan struct{})
	go e.post(func() { close(answered) })
	go func() {
		select {
		case <-answered:
		case <-e.closed:
		case <-time.After(2 * time.Second):
			e.shared.abort()
		}
	}()
}

// Stop ends the code, after its on_unload, and leaves the world to be saved or inspected. The error is a fault there.
func (e *Engine) Stop() error {
	e.Interrupt()
	e.reloader.Wait()
	return e.do(func() error {
		e.finishSteps(ErrInterrupted)
		e.trial = e.trial.end()
		return errors.Join(e.endRecording(), e.unload())
	})
}

// Close stops the engine and frees all that it has. Snapshots from View stay readable.
func (e *Engine) Close() {
	e.closing.Do(func() {
		_ = e.Stop()
		e.post(func() { e.ending = true })
		<-e.closed
		for _, source := range e.sources {
			source.Close()
		}
		e.world.Close()
	})
}
