package sandbox

// Each pcall and each coroutine runs on a thread of its own. An error makes the interpreter close every upvalue of its
// thread, which is right only if that whole thread is over. Sandbox.nested lists the threads that are under way, the
// outermost first, and of those only a coroutine's has a Parent.

import (
	"context"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// adopt puts a thread under the sandbox's limits.
func (s *Sandbox) adopt(thread *lua.LState) *lua.LState {
	thread.G, thread.Env, thread.Panic = s.L.G, s.L.Env, throw
	thread.SetContext(&hook{Context: context.Background(), sandbox: s, thread: thread})
	return thread
}

func (s *Sandbox) enter(l, thread *lua.LState) {
	if len(s.nested) == maxNesting {
		Fail(l, "stack overflow")
	}
	s.nested = append(s.nested, thread)
}

func (s *Sandbox) leave() {
	s.nested = s.nested[:len(s.nested)-1]
	if s.fatal != nil {
		panic(s.fatal)
	}
}

// protecting returns the thread that called the pcall which a thread runs, or nil if it runs none.
func (s *Sandbox) protecting(thread *lua.LState) *lua.LState {
	switch i := slices.Index(s.nested, thread); {
	case i < 0 || thread.Parent != nil:
		return nil
	case i == 0:
		return s.L
	default:
		return s.nested[i-1]
	}
}

// protectedCall is the first frame of a pcall's thread. It calls its first argument with the rest.
var protectedCall = operator(func(l *lua.LState) int {
	l.Panic = throw
	defer func() {
		if Of(l).fatal != nil {
			panic(thrown(lua.LNil))
		}
	}()
	if !callable(l, l.Get(1)) {
		raise(l, "attempt to call a "+l.Get(1).Type().String()+" value")
	}
	l.Call(l.GetTop()-1, lua.MultRet)
	return l.GetTop()
})

func (s *Sandbox) pcall(l *lua.LState) int {
	checkAny(l, 1)
	if len(s.protected) == 0 {
		s.protected = append(s.protected, s.adopt(lua.NewState(options(protectedFrames))))
	}
	thread := s.protected[len(s.protected)-1]
	s.enter(l, thread)
	s.protected = s.protected[:len(s.protected)-1]
	thread.Push(protectedCall)
	l.XMoveTo(thread, l.GetTop())
	err := thread.PCall(thread.GetTop()-1, lua.MultRet, nil)
	s.leave()
	l.Push(lua.LBool(err == nil))
	if err != nil {
		l.Push(errorValue(err))
	} else {
		thread.XMoveTo(l, thread.GetTop())
	}
	thread.SetTop(0)
	s.protected = append(s.protected, thread)
	return l.GetTop()
}

func (s *Sandbox) xpcall(l *lua.LState) int {
	handler := checkAny(l, 2)
	l.Remove(2)
	results := s.pcall(l)
	if l.Get(1) == lua.LTrue {
		return results
	}
	l.Replace(1, handler)
	s.pcall(l)
	if l.Get(1) == lua.LFalse {
		return Return(l, lua.LFalse, lua.LString("error in error handling"))
	}
	return Return(l, lua.LFalse, l.Get(2))
}

// coroutines puts the interpreter's own under the sandbox's limits, and holds them to the rules of Lua 5.1.
type coroutines struct {
	*Sandbox
	stockCreate, stockResume lua.LGFunction
	makeBody                 lua.LValue
}

// bodyMaker gives a function that makes the first frame of a coroutine, around its body. The interpreter loses a
// coroutine whose first frame is a Go function, or ends in a tail call of yield.
var bodyMaker = sync.OnceValue(func() *lua.FunctionProto {
	const source = `local begin, pass = ...
		return function(body) return function(...) begin() return pass(body(...)) end end`
	statements, err := parse.Parse(strings.NewReader(source), "")
	if err != nil {
		panic(err)
	}
	proto, err := lua.Compile(statements, "")
	if err != nil {
		panic(err)
	}
	return proto
})

func (s *Sandbox) coroutineFunctions() Functions {
	stock := call(s.L, s.L.NewFunction(lua.OpenCoroutine)).(*lua.LTable)
	c := &coroutines{
		Sandbox:     s,
		stockCreate: stock.RawGetString("create").(*lua.LFunction).GFunction,
		stockResume: stock.RawGetString("resume").(*lua.LFunction).GFunction,
	}
	begin := operator(func(l *lua.LState) int {
		l.Panic = throw // which the first resume has replaced
		return 0
	})
	c.makeBody = call(s.L, s.L.NewFunctionFromProto(bodyMaker()), begin, operator((*lua.LState).GetTop))
	return Functions{
		"create": c.create, "resume": c.resume, "wrap": c.wrap, "yield": yield,
		"running": func(l *lua.LState) int { return Return(l, c.running()) },
		"status":  func(l *lua.LState) int { return Return(l, lua.LString(c.status(checkCoroutine(l)))) },
	}
}

func checkCoroutine(l *lua.LState) *lua.LState {
	thread, ok := l.Get(1).(*lua.LState)
	if !ok {
		BadArgument(l, 1, "coroutine expected")
	}
	return thread
}

func (c *coroutines) create(l *lua.LState) int {
	if l.Get(1).Type() != lua.LTFunction {
		BadArgument(l, 1, "Lua function expected")
	}
	Reserve(l, coroutineFrames*frameSize)
	l.Replace(1, call(l, c.makeBody, l.Get(1)))
	own := l.Options
	l.Options = options(coroutineFrames)
	c.stockCreate(l)
	l.Options = own
	c.adopt(l.CheckThread(l.GetTop()))
	return 1
}

func (c *coroutines) running() lua.LValue {
	for _, thread := range slices.Backward(c.nested) {
		if thread.Parent != nil {
			return thread
		}
	}
	return lua.LNil
}

func (c *coroutines) status(thread *lua.LState) string {
	switch {
	case thread.Dead:
		return "dead"
	case thread.Parent == nil:
		return "suspended"
	case c.running() == thread:
		return "running"
	}
	return "normal"
}

func (c *coroutines) resume(l *lua.LState) int {
	thread := checkCoroutine(l)
	if status := c.status(thread); status != "suspended" {
		return Return(l, lua.LFalse, lua.LString("cannot resume "+status+" coroutine"))
	}
	// The interpreter hands over the values as they are, however many the call of yield wants.
	if h := hookOf(thread); h.yielded && h.wanted != lua.MultRet {
		l.SetTop(1 + h.wanted)
	}
	c.enter(l, thread)
	defer c.leave()
	return c.stockResume(l)
}

func yield(l *lua.LState) int {
	own := vm.Running(l)
	frame := own.Parent
	for frame.Calling() {
		frame = frame.Parent
	}
	if l.Parent == nil || frame != nil {
		raise(l, "attempt to yield across metamethod/C-call boundary")
	}
	h := hookOf(l)
	h.yielded, h.wanted = true, own.NRet
	return -1
}

func (c *coroutines) wrap(l *lua.LState) int {
	c.create(l)
	return Return(l, l.NewClosure(func(l *lua.LState) int {
		l.Insert(l.Get(lua.UpvalueIndex(1)), 1)
		results := c.resume(l)
		if l.Get(-results) == lua.LTrue {
			return results - 1
		}
		if message, ok := asString(l.Get(-1)); ok {
			c.passOn(l, message)
		}
		l.Error(l.Get(-1), 0)
		return 0
	}, l.Get(-1)))
}

// passOn raises the error of a wrapped coroutine again, with the place of the call in front.
func (s *Sandbox) passOn(l *lua.LState, message string) {
	if message != s.passed.message {
		s.passed.original = message
	}
	Reserve(l, len(message))
	s.passed.message = position(l, 1) + message
	raise(l, s.passed.message)
}
