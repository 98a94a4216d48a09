package value

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
)

// safe bounds the whole numbers that a Lua number holds with no neighbour rounded onto them.
const safe = 1 << 53

// maxBits bounds exact integers, with room for the product of two 64-bit ones.
const maxBits = 130

// Integer returns 64 bits as a number if one can hold them, and otherwise as an exact integer.
func (b *Bridge) Integer(bits uint64, signed bool) lua.LValue {
	switch n := int64(bits); {
	case bits < safe || signed && n < 0 && n > -safe:
		return lua.LNumber(n)
	case signed:
		return b.exact(big.NewInt(n))
	}
	return b.exact(new(big.Int).SetUint64(bits))
}

func (b *Bridge) exact(n *big.Int) lua.LValue { return &lua.LUserData{Value: n, Metatable: b.integers} }

func asInteger(v lua.LValue) (n *big.Int) {
	if data, ok := v.(*lua.LUserData); ok {
		n, _ = data.Value.(*big.Int)
	}
	return n
}

// inexact says why a number cannot be trusted as an integer, or returns "".
func inexact(n lua.LNumber) string {
	switch f := float64(n); {
	case f != math.Trunc(f) || math.IsInf(f, 0):
		return fmt.Sprintf("%v is not a whole number. Round it with math.floor", f)
	case math.Abs(f) >= safe:
		return fmt.Sprintf(`%.0f is too large for a Lua number to hold exactly. Write molt.int("%.0[1]f")`, f)
	}
	return ""
}

// CheckWhole returns an argument that must be a whole number.
func CheckWhole(l *lua.LState, argument int) int64 {
	n := l.CheckNumber(argument)
	if problem := inexact(n); problem != "" {
		sandbox.Fail(l, "%s", problem)
	}
	return int64(n)
}

func checkInteger(l *lua.LState, argument int) *big.Int {
	if n := asInteger(l.Get(argument)); n != nil {
		return n
	}
	text, ok := l.Get(argument).(lua.LString)
	if !ok {
		return big.NewInt(CheckWhole(l, argument))
	}
	digits, base := string(text[:min(len(text), maxBits)]), 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok || n.BitLen() > maxBits || len(text) > maxBits {
		sandbox.Fail(l, "%q is not a 64-bit integer", digits)
	}
	return n
}

// MakeInteger is molt.int.
func (b *Bridge) MakeInteger(l *lua.LState) int {
	return sandbox.Return(l, b.exact(checkInteger(l, 1)))
}

func (b *Bridge) openIntegers(s *sandbox.Sandbox) {
	arithmetic := func(operate func(z, x, y *big.Int) *big.Int, divides bool) lua.LGFunction {
		return func(l *lua.LState) int {
			x, y := checkInteger(l, 1), checkInteger(l, 2)
			if divides && y.Sign() == 0 {
				sandbox.Fail(l, "division by zero")
			}
			z := operate(new(big.Int), x, y)
			if z.BitLen() > maxBits {
				sandbox.Fail(l, "the integer has outgrown %d bits. Reduce it with %%", maxBits)
			}
			return sandbox.Return(l, b.exact(z))
		}
	}
	comparison := func(least, most int) lua.LGFunction {
		return func(l *lua.LState) int {
			order := checkInteger(l, 1).Cmp(checkInteger(l, 2))
			return sandbox.Return(l, lua.LBool(least <= order && order <= most))
		}
	}
	b.integers = s.Set(Metatable(s.L), sandbox.Functions{
		"__add": arithmetic((*big.Int).Add, false), "__sub": arithmetic((*big.Int).Sub, false),
		"__mul": arithmetic((*big.Int).Mul, false), "__div": arithmetic(floorDivide, true),
		"__mod": arithmetic(func(z, x, y *big.Int) *big.Int { return z.Sub(x, z.Mul(floorDivide(z, x, y), y)) }, true),
		"__eq":  comparison(0, 0), "__lt": comparison(-1, -1), "__le": comparison(-1, 0),
		"__unm":      func(l *lua.LState) int { return sandbox.Return(l, b.exact(new(big.Int).Neg(checkInteger(l, 1)))) },
		"__tostring": func(l *lua.LState) int { return sandbox.Return(l, lua.LString(checkInteger(l, 1).String())) },
		"__concat": func(l *lua.LState) int {
			l.Replace(1, lua.LString(sandbox.ToString(l, l.Get(1))))
			l.Replace(2, lua.LString(sandbox.ToString(l, l.Get(2))))
			return sandbox.Concat(l)
		},
	})
}

func floorDivide(z, x, y *big.Int) *big.Int {
	if _, rest := z.QuoRem(x, y, new(big.Int)); rest.Sign()*y.Sign() < 0 {
		z.Sub(z, big.NewInt(1))
	}
	return z
}

// Metatable returns one that scripts can neither read nor replace.
func Metatable(l *lua.LState) *lua.LTable {
	table := l.CreateTable(0, 1) // a small map is searched without hashing
	table.RawSetString("__metatable", lua.LString("molt"))
	return table
}
