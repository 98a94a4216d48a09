// Package nativesys makes C++ a source of systems for the engine: it builds a project's modules, loads them in a runner
// process or in this one, and runs their systems over the world's memory.
//
// It has nothing for programs to call. Linking it in, as package molt does, lets a program serve as its own runner: the
// engine starts the program again, and this package's init takes that process over before main.
package nativesys

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/native"
	"github.com/molt-engine/molt/nativesys/internal/build"
	"github.com/molt-engine/molt/nativesys/internal/runner"
	"github.com/molt-engine/molt/nativesys/internal/sdk"
)

func init() { runner.ServeIfRunner() }

// New is how the engine reaches this package. Its types are internal, and it is not part of the API.
func New(options native.Options) native.Source {
	s := &source{options: options}
	s.life, s.end = context.WithCancel(context.Background())
	if options.Runtime != "" {
		s.runtime.Store(&options.Runtime)
	}
	return s
}

type source struct {
	options native.Options
	life    context.Context
	end     context.CancelFunc
	runtime atomic.Pointer[string] // its path, once there is one
	early   sync.Once
	work    sync.WaitGroup // code that is still stopping, and the first build of the runtime

	lock    sync.Mutex
	builder *build.Builder // made on first use, so that a project with no C++ gets no build folder
	spare   chan *runner.Child
}

func (s *source) build() (*build.Builder, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	var err error
	if s.builder == nil {
		s.builder, err = build.New(s.options.Dir)
	}
	return s.builder, err
}

func (s *source) existingBuilder() *build.Builder {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.builder
}

func (s *source) Build(ctx context.Context, p *project.Project) ([]native.Library, error) {
	if len(p.Modules) == 0 {
		return nil, nil
	}
	builder, err := s.build()
	if err != nil {
		return nil, err
	}
	// On a machine's first run the runtime must be compiled too, which need not wait for the modules.
	s.early.Do(func() { s.work.Go(func() { _, _ = s.compileRuntime(s.life) }) })
	built, err := builder.Build(ctx, p, build.Options{Editor: s.options.Editor, Ship: s.options.Ship}, s.options.Emit)
	if errors.Is(err, build.ErrFailed) {
		err = errors.Join(native.ErrBuild, rejectionIn(err))
	}
	libraries := make([]native.Library, len(built))
	for i, library := range built {
		libraries[i] = native.Library(library)
	}
	return libraries, err
}

func rejectionIn(err error) error {
	if rejected, ok := errors.AsType[*event.Rejected](err); ok {
		return rejected
	}
	return nil
}

func (s *source) Inputs() []string {
	if builder := s.existingBuilder(); builder != nil {
		return builder.Inputs()
	}
	return nil
}

func (s *source) Release(library native.Library) {
	if builder := s.existingBuilder(); builder != nil {
		builder.Release(build.Library(library))
	}
}

func (s *source) Runtime(ctx context.Context) (string, error) {
	defer time.AfterFunc(500*time.Millisecond, func() {
		s.options.Emit(&event.Progress{Module: "the runtime", Doing: "compiling, once for all projects"})
	}).Stop()
	return s.compileRuntime(ctx)
}

func (s *source) compileRuntime(ctx context.Context) (string, error) {
	if path := s.runtime.Load(); path != nil {
		return *path, nil
	}
	builder, err := s.build()
	if err != nil {
		return "", err
	}
	path, err := builder.Runtime(ctx)
	if err == nil {
		s.runtime.Store(&path)
	}
	return path, err
}

func (s *source) startChild() (*runner.Child, error) {
	return runner.StartChild(s.options.Runner, func(line string) { s.options.Emit(&event.Log{Text: line}) })
}

// takeSpare returns the runner that Warm began to start, or nil.
func (s *source) takeSpare() *runner.Child {
	s.lock.Lock()
	spare := s.spare
	s.spare = nil
	s.lock.Unlock()
	if spare == nil {
		return nil
	}
	return <-spare
}

func (s *source) takeChild() (*runner.Child, error) {
	if spare := s.takeSpare(); spare != nil {
		if spare.Alive() {
			return spare, nil
		}
		spare.Close()
	}
	return s.startChild()
}

func (s *source) Warm() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.options.InProcess || s.spare != nil {
		return
	}
	spare := make(chan *runner.Child, 1)
	s.spare = spare
	go func() {
		child, _ := s.startChild() // Start tries again, and reports the error
		spare <- child
	}()
}

// privateCopies returns libraries under new names, since a process gives one name one set of statics, and may never
// let go of it.
func (s *source) privateCopies(paths []string) (dir string, copies []string, err error) {
	builder, err := s.build()
	if err != nil {
		return "", nil, err
	}
	if dir, err = os.MkdirTemp(builder.Dir(), "loaded-"); err != nil {
		return "", nil, err
	}
	for _, path := range paths {
		contents, err := os.ReadFile(path)
		if err != nil {
			return dir, nil, err
		}
		copies = append(copies, filepath.Join(dir, filepath.Base(path)))
		if err := os.WriteFile(copies[len(copies)-1], contents, 0o700); err != nil {
			return dir, nil, err
		}
	}
	return dir, copies, nil
}

func (s *source) Close() {
	s.end()
	s.work.Wait()
	if spare := s.takeSpare(); spare != nil {
		spare.Close()
	}
	if s.builder != nil {
		_ = s.builder.Close()
	}
}

func (*source) Probe() (native.Toolchain, error) {
	found, err := build.Probe()
	return native.Toolchain(found), err
}

func (*source) WriteSDK(dir string) error { return sdk.Write(dir) }
func (*source) ABIVersion() int           { return sdk.ABIVersion }
