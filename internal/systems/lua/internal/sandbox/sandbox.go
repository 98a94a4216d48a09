// Package sandbox is a Lua state that cannot harm its host: it reaches nothing outside itself, behaves the same in
// every run, and is ended when it runs too long or holds too much.
package sandbox

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"sync/atomic"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/event"
)

// The depths of calls. Each pcall and coroutine has a stack of its own.
const (
	mainFrames      = 4000
	protectedFrames = 1000
	coroutineFrames = 200
	maxNesting      = 100 // of pcalls and coroutines within each other
	maxRegisters    = 1 << 18
)

// Sandbox is one Lua state. One goroutine uses it at a time.
type Sandbox struct {
	L     *lua.LState
	Roots []lua.LValue // what the host holds on to, which counts as the scripts' memory

	fuel     int                    // instructions until the next look at memory
	alarm    atomic.Pointer[string] // why Lua must end, or "" for a look at memory
	progress atomic.Uint64          // odd while Lua runs
	fatal    *event.Fault           // once set, no instruction runs again
	memory   meter

	nested    []*lua.LState // the threads of the pcalls and coroutines that are under way
	protected []*lua.LState // idle threads for pcall
}

// New returns a state with the safe part of the standard library, which may hold limit bytes.
func New(limit int) *Sandbox {
	s := &Sandbox{L: lua.NewState(options(mainFrames))}
	s.memory.start(limit)
	s.L.G.MainThread, s.L.G.CurrentThread = s.L, s.L
	s.openLibraries()
	s.L.SetContext(&hook{context.Background(), s, s.L})
	return s
}

func options(frames int) lua.Options {
	return lua.Options{
		SkipOpenLibs: true, CallStackSize: frames, RegistrySize: 256, RegistryMaxSize: maxRegisters, RegistryGrowStep: 4096,
	}
}

// hook is called before each instruction, because the interpreter asks its context whether it is done.
type hook struct {
	context.Context
	sandbox *Sandbox
	thread  *lua.LState
}

func (h *hook) Done() <-chan struct{} {
	s := h.sandbox
	if s.fuel--; s.fuel < 0 || s.alarm.Load() != nil {
		s.look(h.thread)
	}
	return nil
}

// Poll lets Go code that may take long be ended as Lua can.
func (s *Sandbox) Poll(l *lua.LState) {
	if s.alarm.Load() != nil {
		s.look(l)
	}
}

// Of returns the sandbox that a thread belongs to.
func Of(l *lua.LState) *Sandbox { return l.Context().(*hook).sandbox }

func (s *Sandbox) look(l *lua.LState) {
	if s.fatal != nil {
		panic(s.fatal)
	}
	if why := s.alarm.Swap(nil); why != nil && *why != "" {
		s.end(l, event.Hang, *why)
	}
	s.fuel = 4096
	s.checkMemory(l, 0)
}

// end raises a fault that no pcall can keep: whatever instruction comes next raises it again.
func (s *Sandbox) end(l *lua.LState, kind, message string) {
	s.fatal, s.fuel = s.locate(l), 0
	s.fatal.Kind, s.fatal.Message = kind, message
	panic(s.fatal)
}

// Fail raises a Lua error at the line that is running.
func Fail(l *lua.LState, format string, args ...any) {
	l.RaiseError("%s", fmt.Sprintf(format, args...))
}

// Check raises err, if there is one.
func Check(l *lua.LState, err error) {
	if err != nil {
		Fail(l, "%v", err)
	}
}

var placed = regexp.MustCompile(`(?s)^([^\n]+?\.lua):(\d+): (.*)$`)

// Protect runs work, which calls Lua. After a fault the sandbox must not be used again.
func (s *Sandbox) Protect(work func()) (fault *event.Fault) {
	s.progress.Add(1)
	defer func() {
		s.progress.Add(1)
		problem := recover()
		if fault = s.fatal; fault != nil || problem == nil {
			return
		}
		fault = s.locate(s.L)
		fault.Kind, fault.Message = event.Script, describe(errorValue(problem))
		if parts := placed.FindStringSubmatch(fault.Message); parts != nil {
			fault.File, fault.Message = parts[1], parts[3]
			fault.Line, _ = strconv.Atoi(parts[2])
		}
	}()
	s.alarm.Store(nil)
	work()
	return nil
}

// Beat says that the work under way is getting somewhere.
func (s *Sandbox) Beat() { s.progress.Add(2) }

func errorValue(problem any) lua.LValue {
	if raised, ok := problem.(*lua.ApiError); ok {
		return raised.Object
	}
	return lua.LString(fmt.Sprint(problem))
}

func describe(problem lua.LValue) string {
	if table, ok := problem.(*lua.LTable); ok {
		problem = table.RawGetString("message")
	}
	if !lua.LVCanConvToString(problem) {
		return "error was called with a value that is not a string"
	}
	const longest = 4096
	text := problem.String()
	return text[:min(len(text), longest)]
}

// locate returns a fault with the place and the stack of a thread, and of those that wait for it.
func (s *Sandbox) locate(l *lua.LState) *event.Fault {
	fault := &event.Fault{}
	addFrames(fault, l)
	for i := len(s.nested) - 1; i >= 0; i-- {
		if s.nested[i] != l {
			addFrames(fault, s.nested[i])
		}
	}
	if l != s.L {
		addFrames(fault, s.L)
	}
	return fault
}

func addFrames(fault *event.Fault, l *lua.LState) {
	const deepest = 32
	for level := 0; level < deepest && len(fault.Stack) < deepest; level++ {
		frame, ok := l.GetStack(level)
		if !ok {
			return
		}
		if _, err := l.GetInfo("Sln", frame, lua.LNil); err != nil || frame.CurrentLine <= 0 {
			continue
		}
		if fault.File == "" {
			fault.File, fault.Line = frame.Source, frame.CurrentLine
		}
		name := frame.Name
		if frame.What == "main" || name == "" || name[0] == '<' {
			name = "function"
		}
		line := fmt.Sprintf("%s at %s:%d", name, frame.Source, frame.CurrentLine)
		if len(fault.Stack) == 0 || fault.Stack[len(fault.Stack)-1] != line {
			fault.Stack = append(fault.Stack, line)
		}
	}
}
