package chunk

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// all, as a count of values, is however many there turn out to be. An instruction takes a count as one more than it
// is, and so this one as 0.
const all = lua.MultRet

// spreads reports whether an expression gives all its values when it is last in a list.
func spreads(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// several pushes count of the values of a call or of the three dots.
func (f *function) several(e ast.Expr, count int) {
	if call, ok := e.(*ast.FuncCallExpr); ok {
		f.call(call, lua.OP_CALL, count)
		return
	}
	f.line = e.Line()
	if f.proto.IsVarArg == 0 {
		f.fail("cannot use '...' outside a vararg function")
	}
	f.usesDots = true
	f.emit(lua.OP_VARARG, f.reserve(max(count, 0)), count+1, 0)
}

// pushAll pushes every value of a list, and returns how many that is.
func (f *function) pushAll(list []ast.Expr) int {
	for i, e := range list {
		if i == len(list)-1 && spreads(e) {
			f.several(e, all)
			return all
		}
		f.push(e)
	}
	return len(list)
}

// pushExactly pushes count values: those of a list, cut short or made up with nils.
func (f *function) pushExactly(list []ast.Expr, count int) {
	end := f.free + count
	for i, e := range list {
		if i == len(list)-1 && spreads(e) {
			f.several(e, max(end-f.free, 0))
		} else {
			f.push(e)
		}
	}
	if f.free < end {
		f.emit(lua.OP_LOADNIL, f.reserve(end-f.free), end-1, 0)
	}
	f.free = end
}

// call pushes count results of a call.
func (f *function) call(e *ast.FuncCallExpr, op, count int) {
	base, name := f.free, e.Method
	if e.Func != nil {
		f.push(e.Func)
		name = nameOf(e.Func)
	} else {
		object := f.inRegister(f.value(e.Receiver))
		method := f.encode(operand{constant: lua.LString(e.Method)})
		f.free = base
		f.emit(lua.OP_SELF, f.reserve(2), object, method)
	}
	line, arguments := f.line, all
	if f.pushAll(e.Args) != all {
		arguments = f.free - base - 1
	}
	f.proto.DbgCalls = append(f.proto.DbgCalls, lua.DbgCall{Name: name, Pc: f.here()})
	f.emit(op, base, arguments+1, count+1)
	f.proto.DbgSourcePositions[f.here()-1] = line
	f.free = base
	f.reserve(max(count, 0))
}

func nameOf(called ast.Expr) string {
	switch e := called.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok && key.Value != "" {
			return key.Value
		}
	}
	return "?"
}

// invoke calls the temporary at base with those above it, and leaves count results in their place. The functions that
// it is used for are constants, which no script can replace.
func (f *function) invoke(base, count int) {
	f.emit(lua.OP_CALL, base, f.free-base, count+1)
	f.free = base
	f.reserve(count)
}

// table pushes the value of a constructor. Its elements wait in temporaries, and are stored a batch at a time.
func (f *function) table(e *ast.TableExpr) {
	f.line = e.Line()
	table, start := f.reserve(1), f.here()
	f.emit(lua.OP_NEWTABLE, table, 0, 0)
	elements := 0
	for i, field := range e.Fields {
		if field.Key != nil {
			waiting := f.free
			key := f.value(field.Key)
			f.setElement(table, key, f.value(field.Value))
			f.free = waiting
			continue
		}
		elements++
		if i == len(e.Fields)-1 && spreads(field.Value) {
			f.several(field.Value, all)
			f.storeBatch(table, 0, elements)
			break
		}
		f.push(field.Value)
		if elements%lua.FieldsPerFlush == 0 {
			f.storeBatch(table, lua.FieldsPerFlush, elements)
		}
	}
	if waiting := f.free - table - 1; waiting > 0 {
		f.storeBatch(table, waiting, elements)
	}
	keys := len(e.Fields) - elements
	f.proto.Code[start] = uint32(vm.ABC(lua.OP_NEWTABLE, table, min(elements, vm.MaxC), min(keys, vm.MaxC)))
	f.movable = false
}

// storeBatch stores count waiting elements, or all for 0, in the batch that the last element belongs to.
func (f *function) storeBatch(table, count, last int) {
	if batch := (last-1)/lua.FieldsPerFlush + 1; batch <= vm.MaxC {
		f.emit(lua.OP_SETLIST, table, count, batch)
	} else {
		f.emit(lua.OP_SETLIST, table, count, 0)
		f.add(vm.Instruction(batch))
	}
	f.free = table + 1
}

// setElement assigns to a key of the value in a register.
func (f *function) setElement(object int, key, value operand) {
	const small = 256 // a key up to this needs little room
	base := f.free
	if n, isNumber := key.constant.(lua.LNumber); key.constant == nil || isNumber && n > small {
		f.pushOperand(operand{constant: sandbox.CheckKey})
		f.pushOperand(key)
		f.invoke(base, 0)
	}
	f.emit(lua.OP_SETTABLE, object, f.encode(key), f.encode(value))
	f.free = base
}
