package sandbox

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// Fail raises a Lua error at the line that called the Go function that is running.
func Fail(l *lua.LState, format string, args ...any) {
	raise(l, position(l, 1)+fmt.Sprintf(format, args...))
}

// Check raises err, if there is one.
func Check(l *lua.LState, err error) {
	if err != nil {
		Fail(l, "%v", err)
	}
}

// raise raises a message as it is.
func raise(l *lua.LState, message string) { l.Error(lua.LString(message), 0) }

// position returns the start of a message about the call that is some levels above the one that is running. It is ""
// for a Go function, and for a call that a tail call has replaced.
func position(l *lua.LState, level int) string {
	frame := vm.Running(l)
	for frame != nil && level > 0 {
		level -= 1 + frame.TailCall
		if protecting := Of(l).protecting(l); frame.Parent == nil && protecting != nil {
			l, frame = protecting, vm.Running(protecting).Parent // the first frame stands for the call of pcall
		} else {
			frame = frame.Parent
		}
	}
	if level < 0 || !isScript(frame) {
		return ""
	}
	return placeOf(frame)
}

// isScript reports whether a frame, which may be nil, is running a line that somebody wrote.
func isScript(frame *vm.Frame) bool { return frame.InLua() && frame.Fn.Proto.SourceName != "" }

func placeOf(frame *vm.Frame) string {
	return fmt.Sprintf("%s:%d: ", frame.Fn.Proto.SourceName, frame.Line())
}

// throw is what each thread does with an error, which is on top of its stack.
func throw(l *lua.LState) {
	problem := l.Get(-1)
	// Only the interpreter raises an error from within a Lua function.
	if frame := vm.Running(l); frame.InLua() && problem.Type() == lua.LTString {
		place := placeOf(frame)
		problem = lua.LString(place + reword(l, frame, strings.TrimPrefix(problem.String(), place)))
	}
	panic(thrown(problem))
}

// thrown wraps the value of an error. The interpreter would give one that has no trace a line for every tail call.
func thrown(problem lua.LValue) *lua.ApiError {
	return &lua.ApiError{Type: lua.ApiErrorRun, Object: problem, StackTrace: " "}
}

// reword returns Lua 5.1's message for one of the interpreter's.
func reword(l *lua.LState, frame *vm.Frame, message string) string {
	i := frame.Instruction()
	about := func(action string, operand int) string {
		return attempt(action, frame.Operand(l, operand).Type().String(), frame, operand)
	}
	if rest, ok := strings.CutPrefix(message, "attempt to index a non-table object("); ok {
		indexed, _, _ := strings.Cut(rest, ")")
		operand := vm.NoOperand
		switch i.Op() {
		case lua.OP_GETTABLE, lua.OP_SELF:
			operand = i.B()
		case lua.OP_SETTABLE:
			operand = i.A()
		}
		if operand != vm.NoOperand && frame.Operand(l, operand).Type().String() != indexed {
			operand = vm.NoOperand // the fault is in an __index
		}
		return attempt("index", indexed, frame, operand)
	}
	switch {
	case message == "attempt to call a non-function object" && i.Op() == lua.OP_TFORLOOP:
		return attempt("call", frame.Operand(l, i.A()).Type().String(), frame, vm.NoOperand)
	case message == "attempt to call a non-function object":
		return about("call", i.A())
	case message == "__unm undefined":
		return about("perform arithmetic on", i.B())
	case strings.HasPrefix(message, "cannot perform "):
		if _, ok := asNumber(frame.Operand(l, i.B())); ok {
			return about("perform arithmetic on", i.C())
		}
		return about("perform arithmetic on", i.B())
	case strings.HasPrefix(message, "attempt to compare "):
		return incomparable(frame.Operand(l, i.B()), frame.Operand(l, i.C()))
	case message == "registry overflow":
		return "stack overflow"
	}
	return strings.Replace(message, "too many recursions in ", "loop in ", 1)
}

func incomparable(x, y lua.LValue) string {
	if x.Type() == y.Type() {
		return fmt.Sprintf("attempt to compare two %s values", x.Type())
	}
	return fmt.Sprintf("attempt to compare %s with %s", x.Type(), y.Type())
}

// badOperand raises the error of an operator that a Go function carries out, about an operand of its caller.
func badOperand(l *lua.LState, action string, v lua.LValue, operand int) {
	Fail(l, "%s", attempt(action, v.Type().String(), vm.Running(l).Parent, operand))
}

func attempt(action, typeName string, frame *vm.Frame, operand int) string {
	kind, name := origin(frame, operand)
	if kind == "" {
		return fmt.Sprintf("attempt to %s a %s value", action, typeName)
	}
	message := fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, kind, name, typeName)
	if why := Omitted(name); why != "" && typeName == "nil" && kind != field && kind != method {
		message += ". " + why
	}
	return message
}

// The kinds of origin that code tells apart.
const (
	field  = "field"
	method = "method"
)

// origin says where the value in a register came from, as in "global" and "speed". kind is "" if it has no name.
func origin(frame *vm.Frame, register int) (kind, name string) {
	if !frame.InLua() || register >= vm.NoOperand {
		return "", "?"
	}
	if name, ok := frame.Fn.LocalName(register+1, frame.Pc); ok {
		return "local", name
	}
	proto := frame.Fn.Proto
	key := func(operand int) string {
		if operand >= vm.Constant && proto.Constants[operand-vm.Constant].Type() == lua.LTString {
			return proto.Constants[operand-vm.Constant].String()
		}
		return "?"
	}
	for pc := frame.Pc - 2; pc >= 0; pc-- {
		switch i := vm.Instruction(proto.Code[pc]); {
		case !writes(i, register):
		case isJumpedTo(proto, pc+1):
			return "", "?" // an and or an or, of which either side may be at fault
		case (i.Op() == lua.OP_MOVE || i.Op() == lua.OP_MOVEN) && i.B() < register:
			return origin(frame, i.B())
		case i.Op() == lua.OP_GETGLOBAL:
			return "global", proto.Constants[i.Bx()].String()
		case i.Op() == lua.OP_GETUPVAL:
			return "upvalue", proto.DbgUpvalues[i.B()]
		case i.Op() == lua.OP_GETTABLE:
			return field, key(i.C())
		case i.Op() == lua.OP_SELF:
			return method, key(i.C())
		default:
			return "", "?"
		}
	}
	return "", "?"
}

// isJumpedTo reports whether an earlier instruction jumps to a place.
func isJumpedTo(proto *lua.FunctionProto, place int) bool {
	for pc, word := range proto.Code[:place] {
		if i := vm.Instruction(word); i.Op() == lua.OP_JMP && pc+1+i.Bx()-vm.MaxJump == place {
			return true
		}
	}
	return false
}

// writes reports whether an instruction sets a register, as its first or only result.
func writes(i vm.Instruction, register int) bool {
	switch i.Op() {
	case lua.OP_SETGLOBAL, lua.OP_SETUPVAL, lua.OP_SETTABLE, lua.OP_JMP, lua.OP_EQ, lua.OP_LT, lua.OP_LE, lua.OP_CLOSE:
		return false
	}
	return i.A() == register
}
