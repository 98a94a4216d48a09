package chunk

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// branch compiles a condition. It returns the jumps that are taken if the condition's truth is when.
func (f *function) branch(condition ast.Expr, when bool) []int {
	f.descend()
	defer f.ascend()
	base := f.free
	switch e := condition.(type) {
	case *ast.UnaryNotOpExpr:
		return f.branch(e.Expr, !when)
	case *ast.LogicalOpExpr:
		return f.shortCircuit(e, when, f.branch)
	case *ast.RelationalOpExpr:
		f.compare(e, when)
	default:
		o := f.value(e)
		if o.constant == nil {
			f.emit(lua.OP_TEST, o.register, 0, flag(when))
		} else if lua.LVAsBool(o.constant) != when {
			return nil
		}
	}
	f.free = base
	return f.jump()
}

// shortCircuit is branch or choose, whichever side is, for an and or an or.
func (f *function) shortCircuit(e *ast.LogicalOpExpr, when bool, side func(ast.Expr, bool) []int) []int {
	if decisive := e.Operator == "or"; decisive == when {
		jumps := side(e.Lhs, when)
		return append(jumps, side(e.Rhs, when)...)
	}
	past := f.branch(e.Lhs, !when)
	jumps := side(e.Rhs, when)
	f.land(past)
	return jumps
}

// compare emits an instruction that skips the next unless a comparison's truth is when.
func (f *function) compare(e *ast.RelationalOpExpr, when bool) {
	left := f.value(e.Lhs)
	right := f.value(e.Rhs)
	x, y := f.encode(left), f.encode(right)
	switch e.Operator {
	case "==":
		f.emit(lua.OP_EQ, flag(when), x, y)
	case "~=":
		f.emit(lua.OP_EQ, flag(!when), x, y)
	case "<":
		f.emit(lua.OP_LT, flag(when), x, y)
	case "<=":
		f.emit(lua.OP_LE, flag(when), x, y)
	case ">":
		f.emit(lua.OP_LT, flag(when), y, x)
	case ">=":
		f.emit(lua.OP_LE, flag(when), y, x)
	}
}

// comparison pushes the value of a comparison.
func (f *function) comparison(e *ast.RelationalOpExpr) {
	holds := f.branch(e, true)
	result := f.reserve(1)
	f.emit(lua.OP_LOADBOOL, result, 0, 1)
	f.land(holds)
	f.emit(lua.OP_LOADBOOL, result, 1, 0)
}

// logical pushes the value of an and or an or.
func (f *function) logical(e *ast.LogicalOpExpr) {
	decided := f.choose(e.Lhs, e.Operator == "or")
	f.push(e.Rhs)
	f.land(decided)
}

// choose is branch, with jumps that leave the condition's value in the first free register.
func (f *function) choose(condition ast.Expr, when bool) []int {
	f.descend()
	defer f.ascend()
	if e, ok := condition.(*ast.LogicalOpExpr); ok {
		return f.shortCircuit(e, when, f.choose)
	}
	base := f.free
	switch o := f.value(condition); {
	case f.isTemporary(o):
		f.emit(lua.OP_TEST, base, 0, flag(when))
	case o.constant == nil:
		f.emit(lua.OP_TESTSET, f.reserve(1), o.register, flag(when))
	case lua.LVAsBool(o.constant) == when:
		f.pushOperand(o)
	default:
		return nil
	}
	f.free = base
	return f.jump()
}
