package chunk

import (
	"fmt"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
)

const maxDepth = 2000

// rewriter makes a changed copy of a syntax tree, and leaves the original as it was.
type rewriter struct {
	chunk   *Chunk // to fill in, on the first pass over a file
	natives map[string]*lua.LFunction
	depth   int
	flattening
}

func (r *rewriter) descend(node ast.PositionHolder) {
	if r.depth++; r.depth > maxDepth {
		panic(&lua.CompileError{Line: node.Line(), Message: "this is nested too deeply"})
	}
}

func (r *rewriter) block(statements []ast.Stmt) []ast.Stmt {
	out := make([]ast.Stmt, len(statements))
	for i, s := range statements {
		r.descend(s)
		out[i] = at(s, r.statement(s))
		r.depth--
	}
	return out
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
			return r.assign(s, r.target(s.Lhs[0], func(e ast.Expr) ast.Expr { return e }), r.expr(s.Rhs[0]))
		}
		return r.assignSeveral(s)
	case *ast.LocalAssignStmt:
		return &ast.LocalAssignStmt{Names: r.declare(s.Names...), Exprs: r.list(s.Exprs)}
	case *ast.FuncCallStmt:
		return &ast.FuncCallStmt{Expr: r.expr(s.Expr)}
	case *ast.DoBlockStmt:
		return &ast.DoBlockStmt{Stmts: r.block(s.Stmts)}
	case *ast.WhileStmt:
		return &ast.WhileStmt{Condition: r.expr(s.Condition), Stmts: r.block(s.Stmts)}
	case *ast.RepeatStmt:
		return &ast.RepeatStmt{Condition: r.expr(s.Condition), Stmts: r.block(s.Stmts)}
	case *ast.IfStmt:
		return &ast.IfStmt{Condition: r.expr(s.Condition), Then: r.block(s.Then), Else: r.block(s.Else)}
	case *ast.NumberForStmt:
		return &ast.NumberForStmt{
			Name: r.declare(s.Name)[0], Init: r.expr(s.Init), Limit: r.expr(s.Limit), Step: r.expr(s.Step),
			Stmts: r.block(s.Stmts),
		}
	case *ast.GenericForStmt:
		return &ast.GenericForStmt{Names: r.declare(s.Names...), Exprs: r.list(s.Exprs), Stmts: r.block(s.Stmts)}
	case *ast.FuncDefStmt:
		r.closures++ // so that a parameter in the name is left as it is
		name := &ast.FuncName{Func: r.expr(s.Name.Func), Receiver: r.expr(s.Name.Receiver), Method: s.Name.Method}
		r.closures--
		return &ast.FuncDefStmt{Name: name, Func: r.expr(s.Func).(*ast.FunctionExpr)}
	case *ast.ReturnStmt:
		return &ast.ReturnStmt{Exprs: r.list(s.Exprs)}
	case *ast.BreakStmt:
		return &ast.BreakStmt{}
	case *ast.LabelStmt:
		return &ast.LabelStmt{Name: s.Name}
	case *ast.GotoStmt:
		return &ast.GotoStmt{Label: s.Label}
	}
	panic(fmt.Errorf("unknown statement %T", statement))
}

// target is the left side of an assignment.
type target struct {
	place ast.Expr
	field *Field // if it is a flattened one
}

// target rewrites a left side. hold is given each part that must be evaluated before the assignment.
func (r *rewriter) target(left ast.Expr, hold func(ast.Expr) ast.Expr) target {
	index, ok := left.(*ast.AttrGetExpr)
	if !ok {
		return target{place: r.expr(left)}
	}
	if field := r.field(index, true); field != nil {
		return target{at(left, &ast.IdentExpr{Value: field.local}), field}
	}
	return target{place: at(left, &ast.AttrGetExpr{Object: hold(r.expr(index.Object)), Key: hold(r.key(index.Key))})}
}

func (r *rewriter) assign(where ast.Stmt, to target, value ast.Expr) ast.Stmt {
	if to.field != nil {
		value = r.call(where, to.field.local, to.field.Store, value)
	}
	assignment := at(where, &ast.AssignStmt{Lhs: []ast.Expr{to.place}, Rhs: []ast.Expr{value}})
	_, variable := to.place.(*ast.IdentExpr)
	if _, called := value.(*ast.FuncCallExpr); !called || !variable {
		return assignment
	}
	// The interpreter's compiler builds a call that is assigned to a function's last parameter on top of its locals.
	const result = "(result)"
	assignment.Rhs[0] = at(where, &ast.IdentExpr{Value: result})
	return at(where, &ast.DoBlockStmt{Stmts: []ast.Stmt{
		at(where, &ast.LocalAssignStmt{Names: []string{result}, Exprs: []ast.Expr{value}}), assignment,
	}})
}

// assignSeveral evaluates everything into temporaries and then assigns one at a time. The interpreter's own compiler
// overwrites a local before the values to its right have read it.
func (r *rewriter) assignSeveral(s *ast.AssignStmt) ast.Stmt {
	var steps []ast.Stmt
	hold := func(e ast.Expr) ast.Expr {
		if _, constant := e.(ast.ConstExpr); constant {
			return e
		}
		name := fmt.Sprintf("(part %d.%d)", r.depth, len(steps))
		steps = append(steps, at(s, &ast.LocalAssignStmt{Names: []string{name}, Exprs: []ast.Expr{e}}))
		return at(s, &ast.IdentExpr{Value: name})
	}
	targets, names := make([]target, len(s.Lhs)), make([]string, len(s.Lhs))
	for i, left := range s.Lhs {
		targets[i], names[i] = r.target(left, hold), fmt.Sprintf("(value %d.%d)", r.depth, i)
	}
	steps = append(steps, at(s, &ast.LocalAssignStmt{Names: names, Exprs: r.list(s.Rhs)}))
	for i, to := range slices.Backward(targets) {
		steps = append(steps, r.assign(s, to, at(s, &ast.IdentExpr{Value: names[i]})))
	}
	return &ast.DoBlockStmt{Stmts: steps}
}

// key rewrites a key that is assigned to.
func (r *rewriter) key(key ast.Expr) ast.Expr {
	switch k := key.(type) {
	case nil, *ast.StringExpr, *ast.StringConcatOpExpr:
		return r.expr(key)
	case *ast.NumberExpr:
		if _, err := strconv.ParseUint(k.Value, 10, 8); err == nil {
			return r.expr(key)
		}
	}
	return r.call(key, "index", sandbox.Index, r.expr(key))
}

func (r *rewriter) list(expressions []ast.Expr) []ast.Expr {
	out := make([]ast.Expr, len(expressions))
	for i, e := range expressions {
		out[i] = r.expr(e)
	}
	return out
}

func (r *rewriter) expr(e ast.Expr) ast.Expr {
	if e == nil {
		return nil
	}
	r.descend(e)
	out := r.bareExpr(e)
	if r.depth--; out != e {
		at(e, out)
	}
	return out
}

func (r *rewriter) bareExpr(expression ast.Expr) ast.Expr {
	switch e := expression.(type) {
	case *ast.StringExpr:
		if r.chunk != nil {
			r.chunk.strings[e.Value] = true
		}
	case *ast.IdentExpr:
		r.declare(e.Value)
	case *ast.Comma3Expr:
		return &ast.Comma3Expr{AdjustRet: e.AdjustRet}
	case *ast.AttrGetExpr:
		if field := r.field(e, false); field != nil {
			return &ast.IdentExpr{Value: field.local}
		}
		return &ast.AttrGetExpr{Object: r.expr(e.Object), Key: r.expr(e.Key)}
	case *ast.TableExpr:
		fields := make([]*ast.Field, len(e.Fields))
		for i, f := range e.Fields {
			fields[i] = &ast.Field{Key: r.key(f.Key), Value: r.expr(f.Value)}
		}
		return &ast.TableExpr{Fields: fields}
	case *ast.FuncCallExpr:
		return &ast.FuncCallExpr{
			Func: r.expr(e.Func), Receiver: r.expr(e.Receiver), Method: e.Method,
			Args: r.list(e.Args), AdjustRet: e.AdjustRet,
		}
	case *ast.LogicalOpExpr:
		return &ast.LogicalOpExpr{Operator: e.Operator, Lhs: r.expr(e.Lhs), Rhs: r.expr(e.Rhs)}
	case *ast.RelationalOpExpr:
		return &ast.RelationalOpExpr{Operator: e.Operator, Lhs: r.expr(e.Lhs), Rhs: r.expr(e.Rhs)}
	case *ast.ArithmeticOpExpr:
		return &ast.ArithmeticOpExpr{Operator: e.Operator, Lhs: r.expr(e.Lhs), Rhs: r.expr(e.Rhs)}
	case *ast.StringConcatOpExpr:
		var pieces []ast.Expr
		for more := true; more; e, more = expression.(*ast.StringConcatOpExpr) {
			pieces, expression = append(pieces, e.Lhs), e.Rhs
		}
		return r.call(pieces[0], "concat", sandbox.Concat, r.list(append(pieces, expression))...)
	case *ast.UnaryMinusOpExpr:
		return &ast.UnaryMinusOpExpr{Expr: r.expr(e.Expr)}
	case *ast.UnaryNotOpExpr:
		return &ast.UnaryNotOpExpr{Expr: r.expr(e.Expr)}
	case *ast.UnaryLenOpExpr:
		return &ast.UnaryLenOpExpr{Expr: r.expr(e.Expr)}
	case *ast.FunctionExpr:
		return r.function(e)
	}
	return expression
}

func (r *rewriter) function(e *ast.FunctionExpr) ast.Expr {
	if r.chunk != nil {
		span := lines{e.Line(), e.LastLine()}
		if _, taken := r.chunk.functions[span]; taken {
			r.chunk.functions[span] = nil
		} else {
			r.chunk.functions[span] = e
		}
	}
	r.closures++
	defer func() { r.closures-- }()
	return &ast.FunctionExpr{
		ParList: &ast.ParList{HasVargs: e.ParList.HasVargs, Names: r.declare(e.ParList.Names...)}, Stmts: r.block(e.Stmts),
	}
}
