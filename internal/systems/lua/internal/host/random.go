package host

import (
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
	"github.com/molt-engine/molt/internal/systems/lua/internal/value"
)

// random is molt::Random, bit for bit. While scripts load, it starts from zero.
type random struct{ seed, state uint64 }

func (r *random) begin(e store.Entity) { r.state = r.seed ^ store.Mix(uint64(e)) }

func (r *random) next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	return store.Mix(r.state)
}

func (r *random) integer(from, to int64) lua.LValue {
	offset, _ := bits.Mul64(r.next(), uint64(max(to-from, 0)))
	return lua.LNumber(from + int64(offset))
}

func (r *random) between(from, to float64) lua.LValue {
	t := float64(r.next()>>11) / (1 << 53)
	// The conversions keep the compiler from fusing these, which C++ is built not to do.
	if v := float64(from*(1-t)) + float64(to*t); from < v && v < to {
		return lua.LNumber(v)
	}
	return lua.LNumber(from)
}

func (in *instance) openRandom(molt *lua.LTable) {
	r := &in.random
	molt.RawSetString("random", in.namespace("molt.random", sandbox.Functions{
		"next": func(l *lua.LState) int { return sandbox.Return(l, in.bridge.Integer(r.next(), false)) },
		"range": func(l *lua.LState) int {
			return sandbox.Return(l, r.between(float64(l.CheckNumber(1)), float64(l.CheckNumber(2))))
		},
		"integer": func(l *lua.LState) int {
			return sandbox.Return(l, r.integer(value.CheckWhole(l, 1), value.CheckWhole(l, 2)))
		},
	}))
	in.Set(in.L.GetGlobal("math").(*lua.LTable), sandbox.Functions{
		"random": func(l *lua.LState) int {
			least, most := int64(1), int64(0)
			switch l.GetTop() {
			case 0:
				return sandbox.Return(l, r.between(0, 1))
			case 1:
				most = int64(sandbox.CheckInt(l, 1))
			case 2:
				least, most = int64(sandbox.CheckInt(l, 1)), int64(sandbox.CheckInt(l, 2))
			default:
				sandbox.Fail(l, "wrong number of arguments")
			}
			if least > most {
				sandbox.BadArgument(l, l.GetTop(), "interval is empty")
			}
			return sandbox.Return(l, r.integer(least, most+1))
		},
		"randomseed": func(l *lua.LState) int { r.state = math.Float64bits(sandbox.CheckNumber(l, 1)); return 0 },
	})
}
