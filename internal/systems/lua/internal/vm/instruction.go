package vm

// The bounds of an instruction's operands.
const (
	MaxC      = 1<<9 - 1
	MaxBx     = 1<<18 - 1
	MaxJump   = MaxBx >> 1
	Constant  = 1 << 8 // from here up, a B or C operand counts constants and not registers
	NoOperand = 1<<8 - 1
)

// Instruction is an operation and its operands, as the comments on lua.OP_MOVE and the rest describe them.
type Instruction uint32

// ABC returns an instruction with three operands.
func ABC(op, a, b, c int) Instruction { return Instruction(op<<26 | a<<18 | c<<9 | b) }

// ABx returns an instruction with a wide second operand.
func ABx(op, a, bx int) Instruction { return Instruction(op<<26 | a<<18 | bx) }

// Op is one of lua.OP_MOVE and the rest.
func (i Instruction) Op() int { return int(i >> 26) }

// A is the first operand, which is most often where the result goes.
func (i Instruction) A() int { return int(i>>18) & 0xff }

// B is the second operand.
func (i Instruction) B() int { return int(i) & MaxC }

// C is the third operand.
func (i Instruction) C() int { return int(i>>9) & MaxC }

// Bx is the wide second operand.
func (i Instruction) Bx() int { return int(i) & MaxBx }
