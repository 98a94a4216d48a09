package chunk

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// target is the left side of an assignment: a flattened field, a local, a global, or else a key of an object.
type target struct {
	line        int
	field       *Field
	local       *local
	global      string
	object, key operand
}

// target evaluates what a left side needs before the assignment.
func (f *function) target(left ast.Expr) target {
	to := target{line: left.Line()}
	switch e := left.(type) {
	case *ast.IdentExpr:
		to.local = f.variable(e.Value)
		if to.local == nil {
			to.global = e.Value
		}
	case *ast.AttrGetExpr:
		to.field = f.field(e, true)
		if to.field == nil {
			to.object = operand{register: f.inRegister(f.value(e.Object))}
			to.key = f.value(e.Key)
		}
	}
	return to
}

// changes reports whether assigning to a target changes an operand.
func (f *function) changes(to target, o operand) bool {
	return o.constant == nil && (to.field != nil && to.field.register == o.register ||
		to.local != nil && to.local.owner == f && to.local.register == o.register)
}

func (f *function) assign(s *ast.AssignStmt) {
	targets := make([]target, len(s.Lhs))
	if len(targets) > maxRegisters {
		f.fail("this assigns to more than %d things at once. Split it", maxRegisters)
	}
	for i, left := range s.Lhs {
		targets[i] = f.target(left)
	}
	if len(targets) == 1 && len(s.Rhs) == 1 {
		f.assignOne(targets[0], s.Rhs[0])
		return
	}
	// In "t[i], i = 1, 2", the key is i as it was.
	for i := range targets {
		if to := &targets[i]; to.field == nil && to.local == nil && to.global == "" {
			f.preserve(&to.object, targets)
			f.preserve(&to.key, targets)
		}
	}
	first := f.free
	f.pushExactly(s.Rhs, len(targets))
	f.movable = false
	for i, to := range slices.Backward(targets) {
		f.store(to, operand{register: first + i})
	}
}

// preserve replaces an operand with a copy, if it is one of the targets.
func (f *function) preserve(o *operand, targets []target) {
	if slices.ContainsFunc(targets, func(to target) bool { return f.changes(to, *o) }) {
		*o = operand{register: f.pushOperand(*o)}
	}
}

func (f *function) assignOne(to target, e ast.Expr) {
	if to.field == nil {
		f.store(to, f.value(e))
		return
	}
	base := f.pushOperand(operand{constant: to.field.store})
	f.push(e)
	f.storeField(to, base)
}

func (f *function) store(to target, value operand) {
	base := f.free
	f.line = to.line
	switch {
	case to.field != nil:
		f.pushOperand(operand{constant: to.field.store})
		f.pushOperand(value)
		f.storeField(to, base)
	case to.global != "":
		f.add(vm.ABx(lua.OP_SETGLOBAL, f.inRegister(value), f.constant(lua.LString(to.global))))
	case to.local == nil:
		f.setElement(to.object.register, to.key, value)
	case to.local.owner == f:
		f.move(to.local.register, value)
	default:
		f.emit(lua.OP_SETUPVAL, f.inRegister(value), f.upvalue(to.local), 0)
	}
	f.free = base
}

// storeField calls a field's Store, which is at base with the value above it, and keeps the value as it was stored.
func (f *function) storeField(to target, base int) {
	f.line = to.line
	f.invoke(base, 1)
	f.move(to.field.register, operand{register: base})
}
