// Package native is what the engine asks of C++ as a source of systems. Package nativesys provides it.
package native

import (
	"context"
	"errors"
	"time"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
)

// ErrBuild is a failed build. Build events have given the reasons.
var ErrBuild = errors.New("the build failed")

// Options sets up a Source.
type Options struct {
	Dir     string
	Editor  bool   // build editor-only modules too
	Ship    bool   // build for any processor of this architecture
	Runtime string // a runtime library to use, rather than compile one

	InProcess   bool
	Runner      string // the program to start as a runner; "" for this one
	Threads     int
	HangTimeout time.Duration // 0 for none

	// Emit receives builds and logs, from any goroutine.
	Emit func(event.Event)
	// Fatal receives a fault of in-process code, from another goroutine, and must end the process.
	Fatal func(*event.Fault)
}

// Library is a module that is ready to load.
type Library struct {
	Module     string
	Path       string
	Digest     string // the same for the same inputs
	EditorOnly bool
}

// Toolchain describes the tools that builds use.
type Toolchain struct {
	Command           []string
	Compiler, Version string
	Linker            string
}

// Source builds a project's libraries and starts them. It is safe for concurrent use.
type Source interface {
	// Build brings the libraries up to date. The error may hold ErrBuild, an *event.Rejected, or both.
	Build(ctx context.Context, p *project.Project) ([]Library, error)
	// Inputs lists the user's files that the last Build depended on.
	Inputs() []string
	// Release deletes a library.
	Release(Library)
	// Runtime returns the path of the runtime library.
	Runtime(ctx context.Context) (string, error)
	// Start loads libraries beside a world, with fresh statics, without touching the world. An error is an
	// *event.Rejected, an *event.Fault, or one of the machine's.
	Start(ctx context.Context, libraries []Library, world *store.Store, logLimit int) (Code, error)
	// Warm starts a runner ahead of the next Start.
	Warm()
	// Close waits for all code to end, which must have been stopped.
	Close()

	// Probe finds and tries the compiler and linker.
	Probe() (Toolchain, error)
	// WriteSDK writes what a library needs to be built elsewhere.
	WriteSDK(dir string) error
	// ABIVersion is the version of the boundary.
	ABIVersion() int
}

// Session is a program and the engine's own state for it, as Code needs them to run its steps.
type Session struct {
	Program  *schedule.Program
	Disabled []bool // by step
	Recorder *profiler.Recorder
	Rows     []profiler.Row // by step
	Waiting  profiler.Row
}

// Code is one start of a set of libraries. Only Abort and Ended may be used from a second goroutine.
type Code interface {
	// Describe returns the libraries' modules. An error is an *event.Rejected.
	Describe() ([]*system.Module, error)
	// Prefault maps parts of the world in advance.
	Prefault([]arena.Block)
	// Begin makes the scratch values. It comes once, before Run.
	Begin(*Session) error
	// Run runs steps from a native one up to `to`, among which only the first may react and none is hosted. It stops
	// early at a barrier if commands are queued, and returns the first step that it did not run. An error from gameplay
	// code is an *event.Fault.
	Run(s *Session, from, to int) (int, error)
	// Sample takes a stack from each running system once a period, or stops for 0. Stacks returns those so far.
	Sample(period time.Duration)
	Stacks() []profiler.Stack

	// Ended is closed once the code has faulted, even between runs. Fault then says why.
	Ended() <-chan struct{}
	Fault() *event.Fault
	// Abort makes a run that is under way fail as a hang.
	Abort()
	// Stop ends the code. If wait is set, nothing of it can write to the world once Stop returns.
	Stop(wait bool)
}
