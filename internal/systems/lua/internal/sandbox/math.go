package sandbox

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// mathFunctions is all of math but its random numbers, which depend on the world.
func mathFunctions() Functions {
	functions := Functions{
		"max": extreme(func(x, best float64) bool { return x > best }),
		"min": extreme(func(x, best float64) bool { return x < best }),
		"modf": func(l *lua.LState) int {
			whole, fraction := math.Modf(CheckNumber(l, 1))
			if math.IsInf(whole, 0) {
				fraction = math.Copysign(0, whole)
			}
			return Return(l, lua.LNumber(whole), lua.LNumber(fraction))
		},
		"frexp": func(l *lua.LState) int {
			fraction, exponent := math.Frexp(CheckNumber(l, 1))
			return Return(l, lua.LNumber(fraction), lua.LNumber(exponent))
		},
		"ldexp": func(l *lua.LState) int { return Return(l, lua.LNumber(math.Ldexp(CheckNumber(l, 1), CheckInt(l, 2)))) },
	}
	for name, function := range map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt,
		"exp": math.Exp, "log": math.Log, "log10": log10,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"deg": func(x float64) float64 { return x * 180 / math.Pi },
		"rad": func(x float64) float64 { return x * math.Pi / 180 },
	} {
		functions[name] = func(l *lua.LState) int { return Return(l, lua.LNumber(function(CheckNumber(l, 1)))) }
	}
	for name, function := range map[string]func(x, y float64) float64{
		"atan2": math.Atan2, "fmod": math.Mod, "mod": math.Mod, "pow": math.Pow,
	} {
		functions[name] = func(l *lua.LState) int {
			return Return(l, lua.LNumber(function(CheckNumber(l, 1), CheckNumber(l, 2))))
		}
	}
	return functions
}

func extreme(better func(x, best float64) bool) lua.LGFunction {
	return func(l *lua.LState) int {
		best := CheckNumber(l, 1)
		for i := 2; i <= l.GetTop(); i++ {
			if x := CheckNumber(l, i); better(x, best) {
				best = x
			}
		}
		return Return(l, lua.LNumber(best))
	}
}

// log10 is exact for a power of ten, as C's is. Go's makes 1000 a little less than 3.
func log10(x float64) float64 {
	near := math.Log10(x)
	if whole := math.Round(near); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return near
}
