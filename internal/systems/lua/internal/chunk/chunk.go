// Package chunk compiles Lua source. On the way it routes the operations that can allocate without bound through the
// sandbox, and it can compile a system again with its components' fields in local variables.
package chunk

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// Chunk is a compiled file. It never changes, and any number of states may run it.
type Chunk struct {
	Proto     *lua.FunctionProto
	functions map[lines]*ast.FunctionExpr // nil where two have the same lines
	strings   map[string]bool
}

type lines struct{ first, last int }

// Error is a mistake in a file.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Compile compiles the text of a file. An error is an *Error.
func Compile(name string, text []byte) (*Chunk, error) {
	if bytes.HasPrefix(text, []byte("#!")) {
		text = append([]byte("--"), text...)
	}
	statements, err := parse.Parse(bytes.NewReader(text), name)
	if err == nil {
		c := &Chunk{functions: map[lines]*ast.FunctionExpr{}, strings: map[string]bool{}}
		r := &rewriter{chunk: c}
		if c.Proto, err = r.compile(name, func() []ast.Stmt { return r.block(statements) }); err == nil {
			return c, nil
		}
	}
	problem := &Error{File: name, Line: 1, Message: err.Error()}
	if bad, ok := errors.AsType[*parse.Error](err); ok {
		problem.Line, problem.Column = bad.Pos.Line, max(bad.Pos.Column, 0)
		problem.Message = fmt.Sprintf("%s near '%s'", strings.TrimSpace(bad.Message), bad.Token)
		if bad.Pos.Line == parse.EOF {
			problem.Line = 1 + bytes.Count(bytes.TrimRight(text, "\n"), []byte("\n"))
			problem.Message = bad.Message + " at the end of the file. Look for a missing end, bracket or quote"
		}
	} else if bad, ok := errors.AsType[*lua.CompileError](err); ok {
		problem.Line, problem.Message = max(bad.Line, 1), bad.Message
	}
	return nil, problem
}

// Mentions reports whether the file has a word as a string or a field's name.
func (c *Chunk) Mentions(word string) bool { return c.strings[word] }

// compile makes code of the rewritten statements, and puts each Go function in place of the string that stood for it.
func (r *rewriter) compile(name string, rewrite func() []ast.Stmt) (proto *lua.FunctionProto, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			if err, _ = problem.(error); err == nil {
				err = fmt.Errorf("%v", problem)
			}
		}
	}()
	if proto, err = lua.Compile(rewrite(), name); err == nil {
		r.link(proto)
	}
	return proto, err
}

func (r *rewriter) link(proto *lua.FunctionProto) {
	for i, constant := range proto.Constants {
		if name, ok := constant.(lua.LString); ok && r.natives[string(name)] != nil {
			proto.Constants[i] = r.natives[string(name)]
		}
	}
	// The instructions for a constant key allocate a copy of it for each metamethod, and so for each field of a
	// reference. The general ones take the same operands, and do not.
	const opcodeShift = 26
	for i, instruction := range proto.Code {
		switch operands := instruction & (1<<opcodeShift - 1); int(instruction >> opcodeShift) {
		case lua.OP_GETTABLEKS:
			proto.Code[i] = uint32(lua.OP_GETTABLE)<<opcodeShift | operands
		case lua.OP_SETTABLEKS:
			proto.Code[i] = uint32(lua.OP_SETTABLE)<<opcodeShift | operands
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		r.link(inner)
	}
}

// call returns a call of a Go function that gives one value. The function is a constant, which no script can replace.
func (r *rewriter) call(where ast.PositionHolder, name string, function lua.LGFunction, args ...ast.Expr) ast.Expr {
	name = "\x00\xffmolt\x00" + name
	if r.natives == nil {
		r.natives = map[string]*lua.LFunction{}
	}
	r.natives[name] = &lua.LFunction{IsG: true, GFunction: function}
	switch last := args[len(args)-1].(type) {
	case *ast.FuncCallExpr:
		last.AdjustRet = true
	case *ast.Comma3Expr:
		last.AdjustRet = true
	}
	return at(where, &ast.FuncCallExpr{Func: at(where, &ast.StringExpr{Value: name}), Args: args, AdjustRet: true})
}

// at gives a new node the lines of another.
func at[T ast.PositionHolder](where ast.PositionHolder, node T) T {
	node.SetLine(where.Line())
	node.SetLastLine(where.LastLine())
	return node
}
