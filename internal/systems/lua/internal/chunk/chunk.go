// Package chunk compiles Lua source to code for gopher-lua's interpreter, with that library's parser. The library's own
// compiler is not used, because its code is wrong for many ordinary programs.
//
// Operations that can allocate without bound, or that the interpreter does otherwise than Lua 5.1, become calls of the
// sandbox. A system can be compiled again with its components' fields in local variables.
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
	functions map[*lua.FunctionProto]*ast.FunctionExpr
	strings   map[string]bool
}

// Error is a mistake in a file.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Compile compiles the text of a file. An error is an *Error.
func Compile(name string, text []byte) (*Chunk, error) {
	text, err := screen(name, text)
	if err != nil {
		return nil, err
	}
	statements, err := parse.Parse(bytes.NewReader(text), name)
	if err != nil {
		return nil, syntaxError(name, text, err)
	}
	c := newCompiler(name)
	err = c.run(func() {
		top := c.open(nil)
		top.proto.IsVarArg = lua.VarArgIsVarArg
		c.chunk.Proto = top.close(statements)
	})
	if err != nil {
		return nil, err
	}
	return c.chunk, nil
}

func syntaxError(name string, text []byte, err error) *Error {
	bad, ok := errors.AsType[*parse.Error](err)
	switch {
	case !ok:
		return &Error{File: name, Line: 1, Message: err.Error()}
	case bad.Pos.Line == parse.EOF:
		return &Error{
			File: name, Line: 1 + bytes.Count(bytes.TrimRight(text, "\n"), []byte("\n")),
			Message: bad.Message + " at the end of the file. Look for a missing end, bracket or quote",
		}
	}
	return &Error{
		File: name, Line: bad.Pos.Line, Column: max(bad.Pos.Column, 0),
		Message: fmt.Sprintf("%s near '%.200s'", strings.TrimSpace(bad.Message), bad.Token),
	}
}

// Mentions reports whether the file has a word as a string or a field's name.
func (c *Chunk) Mentions(word string) bool { return c.strings[word] }

// compiler is what the functions of one compilation share.
type compiler struct {
	chunk   *Chunk
	file    string
	line    int               // of the last name, value or statement that was met
	depth   int               // of the node at hand in the syntax tree
	visible map[string]*local // what each name means here
	flattening
}

func newCompiler(file string) *compiler {
	return &compiler{
		file: file, line: 1, visible: map[string]*local{},
		chunk: &Chunk{functions: map[*lua.FunctionProto]*ast.FunctionExpr{}, strings: map[string]bool{}},
	}
}

// run does work, and returns the mistake that ends it, if one does.
func (c *compiler) run(work func()) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = &Error{File: c.file, Line: c.line, Message: fmt.Sprint(problem)}
		}
	}()
	work()
	return nil
}

// fail ends the compilation with a mistake at the current line.
func (c *compiler) fail(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func (c *compiler) descend() {
	c.depth++
	if c.depth > maxDepth {
		c.fail(tooDeep)
	}
}

func (c *compiler) ascend() { c.depth-- }
