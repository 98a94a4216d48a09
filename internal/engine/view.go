package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/schedule"
)

// View is the engine as of its last tick or command. Nothing in it ever changes.
type View struct {
	World *store.Snapshot // nil until there is one. The caller releases it

	Project    *project.Project
	Scene      string // the file that the first scene came from, or ""
	Loads      int    // how many times a scene has replaced the world since
	Paused     bool   // by the user
	Fault      *event.Fault
	Generation int                // 0 until code has loaded
	Recent     []int              // the generations that Use can return to
	Schedule   *schedule.Schedule // nil until code has loaded
	Disabled   map[string]bool
	Timeline   Timeline

	Building    bool
	Problem     error              // why the files are not the running code, or nil
	Diagnostics []event.Diagnostic // of the builds that failed, while that is the Problem
}

// shared is the state that other goroutines use without waiting for the engine's.
type shared struct {
	tick        atomic.Uint64 // that is running
	interrupted atomic.Bool
	hasInput    atomic.Bool
	muted       atomic.Bool // while ticks are simulated that the user has seen already, or will never see

	lock                  sync.Mutex
	view                  View
	building              bool
	problem               error
	takenBack             bool
	failures, diagnostics []event.Diagnostic // of the attempt under way, and of the last
	input                 builtin.Input
	instances             []language.Instance
}

// View returns the latest state at once, even while gameplay code hangs. It needs Options.Viewed.
func (e *Engine) View() View {
	s := &e.shared
	s.lock.Lock()
	defer s.lock.Unlock()
	view := s.view
	if view.Building, view.Problem, view.Diagnostics = s.building, s.problem, s.diagnostics; view.World != nil {
		view.World.Retain()
	}
	return view
}

func (e *Engine) publish() {
	if !e.options.Viewed {
		return
	}
	// While a new generation is about to tick, copying what it migrated would only delay that.
	if aboutToTick := e.running() || e.stepsLeft > 0; !aboutToTick || e.last == nil {
		if err := e.checkpoint(); err != nil {
			_ = e.fail(err)
		}
	}
	view := View{
		Project: e.project, Scene: e.firstPath, Loads: e.loads, Paused: e.paused, Fault: e.fault, Disabled: e.disabled, Timeline: e.timelineNow(),
	}
	if e.current != nil {
		view.Generation, view.Schedule, view.Recent = e.current.number, e.current.schedule, e.keptNumbers
	}
	if e.last != nil {
		view.World = e.last.Retain()
	}
	e.shared.lock.Lock()
	view, e.shared.view = e.shared.view, view
	e.shared.lock.Unlock()
	view.World.Release()
}

// SetInput gives the next tick the state of the keyboard and mouse. It does not wait, and a press is not lost if it is
// called again before that tick.
func (e *Engine) SetInput(input builtin.Input) {
	e.shared.lock.Lock()
	defer e.shared.lock.Unlock()
	e.shared.input.Merge(input)
	e.shared.hasInput.Store(true)
}

// takeInput reports false if nothing supplies any.
func (s *shared) takeInput(into *builtin.Input) bool {
	if !s.hasInput.Load() {
		return false
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	*into = s.input
	s.input.Consume()
	return true
}

func (s *shared) setBuilding(building bool, problem error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.building = building; !building && !errors.Is(problem, context.Canceled) && (problem != nil || !s.takenBack) {
		s.problem, s.diagnostics = problem, s.failures
	}
	s.takenBack, s.failures = false, nil
}

func (s *shared) noteBuild(build *event.Build) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !build.OK {
		s.failures = append(s.failures, build.Diagnostics...)
	}
}

// setProblem is for a generation that is taken back, which may be before its attempt has returned.
func (s *shared) setProblem(problem error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.problem, s.takenBack = problem, s.building
}

func (s *shared) setCode(c *code) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.instances = nil; c != nil {
		s.instances = c.instances
	}
}

func (s *shared) abort() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, instance := range s.instances {
		instance.Abort()
	}
}

// Status is the state of the run.
type Status struct {
	Tick       uint64  `json:"tick"`
	Paused     bool    `json:"paused"` // by the user or by a fault
	Entities   int     `json:"entities"`
	Hash       string  `json:"hash"`
	Generation int     `json:"generation"`
	Seconds    float64 `json:"-"` // spent ticking
}

// Status hashes the world, which takes time in proportion to its size.
func (e *Engine) Status() (Status, error) {
	return ask(e, func() (Status, error) {
		status := Status{
			Tick: e.world.Tick, Paused: e.paused || e.fault != nil, Entities: e.world.Len(),
			Hash: e.hashText(), Seconds: e.spent.Seconds(),
		}
		if e.current != nil {
			status.Generation = e.current.number
		}
		return status, nil
	})
}

// Schedule returns the order of the running code.
func (e *Engine) Schedule() (*schedule.Schedule, error) {
	return ask(e, func() (*schedule.Schedule, error) {
		if e.current == nil {
			return nil, ErrNoCode
		}
		return e.current.schedule, nil
	})
}
