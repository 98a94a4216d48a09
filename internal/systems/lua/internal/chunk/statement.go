package chunk

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
)

// statements compiles a list in the current scope. whole says that nothing follows it there.
func (f *function) statements(list []ast.Stmt, whole bool) {
	f.descend()
	defer f.ascend()
	trailing := len(list) // where the labels start that nothing follows
	for whole && trailing > 0 && isLabel(list[trailing-1]) {
		trailing--
	}
	for i, s := range list {
		f.line = s.Line()
		f.statement(s, i >= trailing)
		f.free, f.movable = len(f.locals), false
	}
}

func isLabel(s ast.Stmt) bool {
	_, is := s.(*ast.LabelStmt)
	return is
}

// block compiles a list in a scope of its own, which starts with some locals.
func (f *function) block(list []ast.Stmt, names ...string) {
	s := f.enter()
	f.declare(names...)
	f.statements(list, true)
	f.leave()
	f.release(s)
}

func (f *function) statement(statement ast.Stmt, last bool) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		f.assign(s)
	case *ast.LocalAssignStmt:
		f.local(s)
	case *ast.FuncDefStmt:
		f.define(s)
	case *ast.FuncCallStmt:
		f.several(s.Expr, 0)
	case *ast.DoBlockStmt:
		f.block(s.Stmts)
	case *ast.IfStmt:
		f.conditional(s)
	case *ast.WhileStmt:
		f.loop(func() { f.while(s) })
	case *ast.RepeatStmt:
		f.loop(func() { f.repeat(s) })
	case *ast.NumberForStmt:
		f.loop(func() { f.numericFor(s) })
	case *ast.GenericForStmt:
		f.loop(func() { f.genericFor(s) })
	case *ast.ReturnStmt:
		f.returns(s.Exprs)
	case *ast.BreakStmt:
		f.breakLoop()
	case *ast.LabelStmt:
		f.label(s.Name, last)
	case *ast.GotoStmt:
		f.goTo(s.Label)
	default:
		panic(fmt.Sprintf("unknown statement %T", s))
	}
}

func (f *function) local(s *ast.LocalAssignStmt) {
	// The parser gives a last line to "local function f", which can see its own name, and not to "local f = function".
	if s.LastLine() != 0 {
		f.declare(s.Names...)
		f.free--
		f.value(s.Exprs[0])
		return
	}
	f.pushExactly(s.Exprs, len(s.Names))
	f.declare(s.Names...)
}

func (f *function) define(s *ast.FuncDefStmt) {
	if s.Name.Func != nil {
		to := f.target(s.Name.Func)
		f.store(to, f.value(s.Func))
		return
	}
	object := f.inRegister(f.value(s.Name.Receiver))
	method := f.closure(s.Func, slices.Concat([]string{"self"}, s.Func.ParList.Names))
	f.line = s.Line()
	f.setElement(object, operand{constant: lua.LString(s.Name.Method)}, method)
}

// conditional compiles an if. The parser gives each elseif as an if within an else, and there can be thousands.
func (f *function) conditional(s *ast.IfStmt) {
	var done []int
	for {
		otherwise := f.branch(s.Condition, false)
		f.block(s.Then)
		if len(s.Else) == 0 {
			f.land(otherwise)
			break
		}
		done = append(done, f.jump()...)
		f.land(otherwise)
		next, chained := s.Else[0].(*ast.IfStmt)
		if !chained || len(s.Else) > 1 {
			f.block(s.Else)
			break
		}
		s = next
	}
	f.land(done)
}

// loop compiles something that break can leave.
func (f *function) loop(compile func()) {
	s := f.enter()
	s.loop = true
	compile()
	f.leave()
	f.land(s.breaks)
	f.release(s)
}

func (f *function) while(s *ast.WhileStmt) {
	start := f.here()
	done := f.branch(s.Condition, false)
	f.block(s.Stmts)
	f.line = s.Line()
	f.aim(f.jump(), start)
	f.land(done)
}

// repeat has its body in the scope of the loop, because the condition can see the body's locals.
func (f *function) repeat(s *ast.RepeatStmt) {
	start := f.here()
	f.statements(s.Stmts, false)
	again := f.branch(s.Condition, false)
	if !f.scope.captured {
		f.aim(again, start)
		return
	}
	f.breakLoop()
	f.land(again)
	f.release(f.scope)
	f.aim(f.jump(), start)
}

func (f *function) numericFor(s *ast.NumberForStmt) {
	base := f.free
	step := s.Step
	if step == nil {
		step = &ast.NumberExpr{Value: "1"}
		step.SetLine(s.Line())
	}
	bounds := []ast.Expr{s.Init, s.Limit, step}
	convert := slices.ContainsFunc(bounds, func(e ast.Expr) bool { return !isSurelyNumber(e) })
	if convert {
		f.pushOperand(operand{constant: sandbox.LoopBounds})
	}
	for _, e := range bounds {
		f.push(e)
	}
	f.line = s.Line()
	if convert {
		f.invoke(base, len(bounds))
	}
	f.declare("(for index)", "(for limit)", "(for step)")
	prepare := f.here()
	f.emit(lua.OP_FORPREP, base, 0, 0)
	f.block(s.Stmts, s.Name)
	f.line = s.Line()
	f.land([]int{prepare})
	f.emit(lua.OP_FORLOOP, base, 0, 0)
	f.aim([]int{f.here() - 1}, prepare+1)
}

func isSurelyNumber(e ast.Expr) bool {
	if negated, ok := e.(*ast.UnaryMinusOpExpr); ok {
		e = negated.Expr
	}
	switch e.(type) {
	case *ast.NumberExpr, *ast.UnaryLenOpExpr:
		return true
	}
	return false
}

func (f *function) genericFor(s *ast.GenericForStmt) {
	base := f.free
	f.pushExactly(s.Exprs, 3)
	f.declare("(for generator)", "(for state)", "(for control)")
	first := f.jump()
	body := f.here()
	f.block(s.Stmts, s.Names...)
	f.line = s.Line()
	f.land(first)
	f.emit(lua.OP_TFORLOOP, base, 0, len(s.Names))
	f.aim(f.jump(), body)
}

func (f *function) returns(list []ast.Expr) {
	base := f.free
	if len(list) == 1 && !spreads(list[0]) {
		f.emit(lua.OP_RETURN, f.inRegister(f.value(list[0])), 2, 0)
		return
	}
	if len(list) == 1 {
		if call, ok := list[0].(*ast.FuncCallExpr); ok {
			f.call(call, lua.OP_TAILCALL, all)
			return
		}
	}
	f.emit(lua.OP_RETURN, base, f.pushAll(list)+1, 0)
}
