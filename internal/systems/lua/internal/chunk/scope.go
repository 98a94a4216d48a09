package chunk

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// local is a variable. A closure that captures it points at its register until an OP_CLOSE or a return gives the
// closure a copy. So every way out of a scope must pass one: its end, the end of a loop that break leaves, and a label.
type local struct {
	owner    *function
	register int
	shadowed *local // what its name meant before
	debug    *lua.DbgLocalInfo
	used     bool
}

// scope is a block.
type scope struct {
	outer    *scope
	first    int  // the register of its first local
	captured bool // whether a closure holds a local of this scope or of one within it
	loop     bool
	breaks   []int
	labels   map[string]label
	gotos    []pendingGoto
}

type label struct{ place, locals, line int }

// pendingGoto is a goto that has yet to be given its label.
type pendingGoto struct {
	name         string
	jump         []int
	locals, line int
}

func (f *function) enter() *scope {
	f.scope = &scope{outer: f.scope, first: len(f.locals)}
	return f.scope
}

// leave ends a scope. It emits nothing.
func (f *function) leave() {
	s := f.scope
	f.scope = s.outer
	for _, g := range s.gotos {
		f.resolve(g, s)
	}
	for _, v := range slices.Backward(f.locals[s.first:]) {
		f.visible[v.debug.Name], v.debug.EndPc = v.shadowed, f.here()+1
	}
	f.locals, f.free = f.locals[:s.first], s.first
}

// resolve aims a goto at a label of a scope that is ending, or else hands it to the next scope out.
func (f *function) resolve(g pendingGoto, s *scope) {
	to, found := s.labels[g.name]
	switch {
	case found && to.locals <= g.locals:
		f.aim(g.jump, to.place)
	case found:
		f.line = g.line
		f.fail("<goto %s> jumps into the scope of local '%s'", g.name, f.locals[g.locals].debug.Name)
	case s.outer == nil:
		f.line = g.line
		f.fail("no visible label '%s' for <goto>", g.name)
	default:
		g.locals = s.first
		s.outer.gotos = append(s.outer.gotos, g)
	}
}

// release gives closures their own copies of a scope's locals.
func (f *function) release(s *scope) {
	if s.captured {
		f.emit(lua.OP_CLOSE, s.first, 0, 0)
	}
}

// label marks a place. One that is last in its block is outside the scope of that block's locals.
func (f *function) label(name string, last bool) {
	s := f.scope
	if earlier, taken := s.labels[name]; taken {
		f.fail("label '%s' already defined on line %d", name, earlier.line)
	}
	if s.labels == nil {
		s.labels = map[string]label{}
	}
	mark := label{place: f.here(), locals: len(f.locals), line: f.line}
	if last {
		mark.locals = s.first
	}
	s.labels[name] = mark
	f.emit(lua.OP_CLOSE, mark.locals, 0, 0)
}

func (f *function) goTo(name string) {
	f.scope.gotos = append(f.scope.gotos, pendingGoto{name: name, jump: f.jump(), locals: len(f.locals), line: f.line})
}

func (f *function) breakLoop() {
	for s := f.scope; s != nil; s = s.outer {
		if s.loop {
			s.breaks = append(s.breaks, f.jump()...)
			return
		}
	}
	f.fail("no loop to break")
}

// declare makes locals of the registers after the last, whether or not those have been given values.
func (f *function) declare(names ...string) {
	if len(f.locals)+len(names) > maxLocals {
		f.fail("this function has more than %d local variables. Put some of them in a table", maxLocals)
	}
	f.free = len(f.locals)
	for _, name := range names {
		v := &local{owner: f, register: f.reserve(1), shadowed: f.visible[name]}
		v.debug = &lua.DbgLocalInfo{Name: name, StartPc: f.here()}
		f.visible[name], f.locals, f.proto.DbgLocals = v, append(f.locals, v), append(f.proto.DbgLocals, v.debug)
	}
}

// variable returns the local that a name means, in this function or one around it, or nil for a global.
func (f *function) variable(name string) *local {
	v := f.visible[name]
	if v != nil {
		v.used = true
	}
	return v
}

// upvalue returns the number by which this function knows a local of one around it.
func (f *function) upvalue(v *local) int {
	if i := slices.Index(f.upvalues, v); i >= 0 {
		return i
	}
	if len(f.upvalues) == maxUpvalues {
		f.fail("this function uses more than %d local variables from outside it. Put some in a table", maxUpvalues)
	}
	for s := v.owner.scope; s != nil; s = s.outer {
		s.captured = s.captured || s.first <= v.register
	}
	f.upvalues, f.proto.DbgUpvalues = append(f.upvalues, v), append(f.proto.DbgUpvalues, v.debug.Name)
	return len(f.upvalues) - 1
}
