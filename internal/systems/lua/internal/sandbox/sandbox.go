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
	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// The depths of calls. Each pcall and coroutine has a stack of its own.
const (
	mainFrames      = 4000
	protectedFrames = 1000
	coroutineFrames = 200
	maxNesting      = 100 // of pcalls and coroutines within each other
	maxRegisters    = 1 << 18
	maxResults      = maxRegisters / 2 // of a library function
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

	libraries map[string]*lua.LTable

	nested    []*lua.LState // the threads of the pcalls and coroutines that are under way
	protected []*lua.LState // idle threads for pcall

	passed struct{ message, original string } // the last error that came out of a wrapped coroutine
}

// New returns a state with the safe part of the standard library, which may hold limit bytes.
func New(limit int) *Sandbox {
	s := &Sandbox{L: lua.NewState(options(mainFrames))}
	s.memory.start(limit)
	s.L.G.MainThread, s.L.G.CurrentThread = s.L, s.L
	s.adopt(s.L)
	s.openLibraries()
	return s
}

// options has room for one frame more, which a pcall or a coroutine takes for itself.
func options(frames int) lua.Options {
	return lua.Options{
		SkipOpenLibs: true, CallStackSize: frames + 1,
		RegistrySize: 256, RegistryMaxSize: maxRegisters, RegistryGrowStep: 4096,
	}
}

// hook is called before each instruction, because the interpreter asks its context whether it is done.
type hook struct {
	context.Context
	sandbox *Sandbox
	thread  *lua.LState

	yielded bool // whether the thread is a coroutine that has
	wanted  int  // how many results its last call of yield wants
}

func hookOf(l *lua.LState) *hook { return l.Context().(*hook) }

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
func Of(l *lua.LState) *Sandbox { return hookOf(l).sandbox }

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
		fault.Kind, fault.Message = event.Script, s.describe(errorValue(problem))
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

func (s *Sandbox) describe(problem lua.LValue) string {
	if table, ok := problem.(*lua.LTable); ok {
		problem = table.RawGetString("message")
	}
	text, ok := asString(problem)
	if !ok {
		return "error was called with a value that is not a string"
	}
	if text == s.passed.message {
		text = s.passed.original
	}
	const longest = 4096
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
	frame := vm.Running(l)
	for range deepest {
		if frame == nil || len(fault.Stack) == deepest {
			return
		}
		if isScript(frame) {
			addFrame(fault, frame)
		}
		frame = frame.Parent
	}
}

func addFrame(fault *event.Fault, frame *vm.Frame) {
	file, name := frame.Fn.Proto.SourceName, "function"
	if fault.File == "" {
		fault.File, fault.Line = file, frame.Line()
	}
	if caller := frame.Parent; frame.TailCall == 0 && isScript(caller) && caller.Calling() {
		if _, called := origin(caller, caller.Instruction().A()); called != "?" {
			name = called
		}
	}
	line := fmt.Sprintf("%s at %s:%d", name, file, frame.Line())
	if len(fault.Stack) == 0 || fault.Stack[len(fault.Stack)-1] != line {
		fault.Stack = append(fault.Stack, line)
	}
}
