// Package workbench is the editor without its window: an engine, the scene being edited, play and undo.
//
// The engine may be stuck in gameplay code at any time, so no method here waits for it, but for Close. Each queues its
// work for one goroutine, which does it in order. The outcome shows in a later State, and any error in the Journal.
package workbench

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/molt-engine/molt/editor/internal/autosave"
	"github.com/molt-engine/molt/editor/internal/history"
	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
)

// State is the session at one moment. Nothing in it ever changes.
type State struct {
	Ready  bool  // the engine has opened
	Failed error // why it never will
	Done   bool  // the user has quit, and any save has succeeded

	Path     string // of the scene, or "" if it has never been saved
	Dirty    bool
	Loads    int       // counts the scenes that have been loaded
	Recovery *Recovery // work that a killed editor left, until the user has decided

	Undo, Redo string   // the labels of the next steps, or ""
	Created    []string // the entities that the latest creation made
	Creations  int      // counts those

	Playing bool
	Tuned   []Tuned
	Marks   []Mark

	Progress   string        // what the build is doing
	Reload     *event.Reload // the latest
	Profile    Profile
	Comparison *engine.Comparison
	Comparing  bool

	Busy time.Duration // how long the queued work has been waiting, or 0 if there is none
}

// Session is a project that is open in the editor.
type Session struct {
	Journal journal.Journal
	Dir     string // the project's, absolute

	cancel  context.CancelFunc
	wake    chan struct{}
	stopped chan struct{}

	lock   sync.Mutex
	state  State
	engine *engine.Engine // set once, before any job runs
	jobs   []job          // the first is running, or about to
	since  time.Time

	// The rest belongs to the worker.
	document
	play *play // nil while stopped
}

type job struct {
	key  any // if it is not nil, the next job replaces this one if it has the same key
	work func() error
}

// Open starts to open a project, and returns at once.
func Open(options engine.Options) *Session {
	dir, _ := filepath.Abs(options.Dir) // the engine reports a folder that cannot be found
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Session{Dir: dir, cancel: cancel, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	chained := options.OnEvent
	options.OnEvent = func(ev event.Event) {
		if s.note(ev); chained != nil {
			chained(ev)
		}
	}
	options.Live, options.Paused, options.Watch = true, true, true
	options.History, options.Viewed, options.Editor = true, true, true
	go s.work(ctx, options)
	return s
}

// OwnDir is where the editor keeps its own files for the project.
func (s *Session) OwnDir() string { return filepath.Join(s.Dir, ".molt", "editor") }

// Look returns the session's state, and a view of the engine that is no older. The caller releases the view's World,
// which is nil until the state is Ready.
func (s *Session) Look() (State, engine.View) {
	s.lock.Lock()
	state := s.state
	if len(s.jobs) > 0 {
		state.Busy = max(time.Since(s.since), 1)
	}
	s.lock.Unlock()
	if !state.Ready {
		return state, engine.View{}
	}
	return state, s.engine.View()
}

// Close ends the session, even if gameplay code hangs. Unsaved work that the user has not given up is kept for
// recovery.
func (s *Session) Close() {
	s.cancel()
	<-s.stopped
}

func (s *Session) update(change func(*State)) {
	s.lock.Lock()
	defer s.lock.Unlock()
	change(&s.state)
}

func (s *Session) do(work func() error) { s.doLatest(nil, work) }

// doLatest is do for work such as a drag, of which only the latest matters.
func (s *Session) doLatest(key any, work func() error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if n := len(s.jobs); key != nil && n > 1 && s.jobs[n-1].key == key {
		s.jobs = s.jobs[:n-1]
	} else if n == 0 {
		s.since = time.Now()
	}
	s.jobs = append(s.jobs, job{key, work})
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Session) work(ctx context.Context, options engine.Options) {
	defer close(s.stopped)
	e, err := engine.Open(ctx, options)
	if err != nil {
		s.update(func(state *State) { state.Failed = err })
		return
	}
	defer e.Close()
	defer context.AfterFunc(ctx, e.Interrupt)()
	s.begin(e)
	defer s.end()
	ticker := time.NewTicker(autosaveEvery / 2)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-ticker.C:
			s.report(s.autosaveIfDue())
		case <-s.wake:
			for s.runJob() {
			}
		}
	}
}

func (s *Session) begin(e *engine.Engine) {
	s.update(func(*State) { s.engine = e })
	s.report(e.SetAuthoring(true))
	e.Start()
	view := e.View()
	view.World.Release()
	s.history = history.New(e)
	if view.Scene != "" {
		s.path, _ = filepath.Abs(view.Scene) // the engine has just read it
	}
	s.abandoned = autosave.Abandoned(s.OwnDir())
	s.publish(func(state *State) { state.Ready, state.Loads = true, 1 })
}

func (s *Session) end() {
	for s.runJob() {
	}
	s.report(s.autosave())
	s.endPlay()
	s.history.Clear()
	s.backup.Close()
	s.abandoned.Close()
}

func (s *Session) runJob() bool {
	s.lock.Lock()
	if len(s.jobs) == 0 {
		s.lock.Unlock()
		return false
	}
	next := s.jobs[0]
	s.lock.Unlock()
	s.report(next.work())
	s.publish(func(*State) { s.jobs, s.since = slices.Delete(s.jobs, 0, 1), time.Now() })
	return true
}

// publish copies what the worker owns into the state, along with one more change.
func (s *Session) publish(change func(*State)) {
	undo, redo := s.current().Labels()
	s.update(func(state *State) {
		state.Path, state.Dirty, state.Playing = s.path, s.dirty(), s.play != nil
		state.Undo, state.Redo = undo, redo
		state.Tuned, state.Recovery = nil, nil
		if s.play != nil {
			state.Tuned = slices.Clone(s.play.tuned)
		}
		if s.abandoned != nil {
			state.Recovery = &Recovery{Path: s.abandoned.Origin, Time: s.abandoned.Time}
		}
		change(state)
	})
}

func (s *Session) report(err error) {
	_, reported := errors.AsType[engine.Reported](err)
	switch {
	case err == nil, reported, errors.Is(err, engine.ErrInterrupted), errors.Is(err, engine.ErrClosed):
	case errors.Is(err, history.ErrCleared):
		s.Journal.Say(journal.Warning, err.Error())
	default:
		s.Journal.Say(journal.Error, err.Error())
	}
}
