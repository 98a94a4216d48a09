package chunk

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

const (
	maxLocals    = 200
	maxRegisters = 250
	maxUpvalues  = math.MaxUint8
)

// function is the code of one Lua function in the making.
//
// Its registers are a stack: locals[i] is in register i, temporaries follow, and free is the first that is unused.
// Between statements there are no temporaries. A call and ... wipe every register above their results, so both are
// only ever built on top of the stack.
type function struct {
	*compiler
	parent     *function
	proto      *lua.FunctionProto
	constants  map[any]int
	locals     []*local
	parameters []*local
	upvalues   []*local
	scope      *scope
	free       int
	movable    bool                     // whether the last instruction could put the top temporary elsewhere
	moves      struct{ end, count int } // the last row of moves
	usesDots   bool
}

// open starts a function.
func (c *compiler) open(parent *function) *function {
	f := &function{compiler: c, parent: parent, proto: &lua.FunctionProto{SourceName: c.file}, constants: map[any]int{}}
	f.enter()
	return f
}

// close compiles the body of a function whose parameters have been declared.
func (f *function) close(body []ast.Stmt) *lua.FunctionProto {
	f.statements(body, true)
	f.emit(lua.OP_RETURN, 0, 1, 0)
	f.leave()
	// A tail call loses the function's last register, which must not be that of a parameter or of arg.
	needed := len(f.parameters) + flag(f.proto.IsVarArg != 0) + 1
	f.proto.NumUsedRegisters = max(f.proto.NumUsedRegisters, uint8(needed))
	f.proto.NumUpvalues = uint8(len(f.upvalues))
	vm.IndexStrings(f.proto)
	return f.proto
}

// inner compiles a function that is written inside f, with some names for its parameters.
func (f *function) inner(e *ast.FunctionExpr, parameters []string) *function {
	g := f.open(f)
	g.proto.LineDefined, g.proto.LastLineDefined = e.Line(), e.LastLine()
	g.declare(parameters...)
	g.parameters, g.proto.NumParameters = slices.Clone(g.locals), uint8(len(parameters))
	if !e.ParList.HasVargs {
		g.close(e.Stmts)
		return g
	}
	// In Lua 5.1, a function that does not use its ... has them in a table named arg.
	g.proto.IsVarArg = lua.VarArgIsVarArg
	g.declare("arg")
	arg := g.visible["arg"]
	g.close(e.Stmts)
	if arg.used && !g.usesDots {
		g.proto.IsVarArg |= lua.VarArgHasArg | lua.VarArgNeedsArg
	}
	return g
}

// closure makes a function's value in a new temporary.
func (f *function) closure(e *ast.FunctionExpr, parameters []string) operand {
	g := f.inner(e, parameters)
	f.chunk.functions[g.proto] = e
	if len(f.proto.FunctionPrototypes) > vm.MaxBx {
		f.fail("this function has more than %d others in it. Split it", vm.MaxBx)
	}
	f.line = e.LastLine()
	result := f.reserve(1)
	f.add(vm.ABx(lua.OP_CLOSURE, result, len(f.proto.FunctionPrototypes)))
	f.proto.FunctionPrototypes = append(f.proto.FunctionPrototypes, g.proto)
	// What follows is not run: it lists the upvalues.
	for _, v := range g.upvalues {
		if v.owner == f {
			f.emit(lua.OP_MOVE, vm.NoOperand, v.register, 0)
		} else {
			f.emit(lua.OP_GETUPVAL, vm.NoOperand, f.upvalue(v), 0)
		}
	}
	return operand{register: result}
}

// here is where the next instruction will go.
func (f *function) here() int { return len(f.proto.Code) }

func (f *function) add(instruction vm.Instruction) {
	f.proto.Code = append(f.proto.Code, uint32(instruction))
	f.proto.DbgSourcePositions = append(f.proto.DbgSourcePositions, f.line)
	f.movable = false
}

func (f *function) emit(op, a, b, c int) { f.add(vm.ABC(op, a, b, c)) }

// reserve takes some registers for temporaries, and returns the first.
func (f *function) reserve(count int) int {
	f.free += count
	if f.free > maxRegisters {
		f.fail("this needs more than %d values at once. Split it, or put some of them in a table", maxRegisters)
	}
	f.proto.NumUsedRegisters = max(f.proto.NumUsedRegisters, uint8(f.free))
	return f.free - count
}

// constant returns the place of a value among the function's constants.
func (f *function) constant(v lua.LValue) int {
	var key any = v
	if n, ok := v.(lua.LNumber); ok {
		key = math.Float64bits(float64(n)) // which tells 0 from -0
	}
	index, known := f.constants[key]
	if !known {
		index = len(f.proto.Constants)
		f.constants[key], f.proto.Constants = index, append(f.proto.Constants, v)
	}
	if index > vm.MaxBx {
		f.fail("this function has more than %d different numbers and strings. Split it", vm.MaxBx)
	}
	return index
}

// jump emits a jump, and returns it to be aimed later.
func (f *function) jump() []int {
	f.emit(lua.OP_JMP, 0, 0, 0)
	return []int{f.here() - 1}
}

// aim makes jumps go to a place.
func (f *function) aim(jumps []int, place int) {
	for _, from := range jumps {
		distance := place - from - 1
		if distance > vm.MaxJump || distance < -vm.MaxJump {
			f.fail("this loop or condition is too long. Move some of it into functions")
		}
		old := vm.Instruction(f.proto.Code[from])
		f.proto.Code[from] = uint32(vm.ABx(old.Op(), old.A(), distance+vm.MaxJump))
		f.movable = false
	}
}

// land makes jumps go to the next instruction.
func (f *function) land(jumps []int) { f.aim(jumps, f.here()) }
