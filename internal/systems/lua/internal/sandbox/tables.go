package sandbox

import (
	"math"
	"slices"
	"sort"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

func tableFunctions() Functions {
	return Functions{
		"concat": joinTable, "insert": insert, "remove": remove, "sort": sortTable, "maxn": highestKey,
		"foreach": forEach, "foreachi": forEachElement,
		"getn": func(l *lua.LState) int { return Return(l, lua.LNumber(len(elements(checkTable(l, 1))))) },
		"setn": func(l *lua.LState) int {
			checkTable(l, 1)
			Fail(l, "'setn' is obsolete")
			return 0
		},
	}
}

// elements returns the values of a table from 1 to its length. It drops the nils that follow, so that a table which is
// emptied from its end is not searched again each time.
func elements(table *lua.LTable) []lua.LValue {
	inside := vm.Inside(table)
	inside.Array = inside.Array[:table.Len()]
	return inside.Array
}

func element(table *lua.LTable, i int) lua.LValue {
	if i < 1 || i >= lua.MaxArrayIndex {
		return table.RawGetH(lua.LNumber(i))
	}
	return table.RawGetInt(i)
}

func rawSet(l *lua.LState, table *lua.LTable, key, value lua.LValue) {
	if key == lua.LNil {
		raise(l, "table index is nil")
	}
	if n, ok := key.(lua.LNumber); ok && math.IsNaN(float64(n)) {
		raise(l, "table index is NaN")
	}
	reserveKey(l, key)
	table.RawSet(key, value)
}

// arrayIndex returns a key as a whole number, if it is one that a table keeps in its array.
func arrayIndex(key lua.LValue) (int, bool) {
	n, ok := key.(lua.LNumber)
	return int(n), ok && n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n))
}

// following returns the entry after a key: first the array, and then the other keys in the order they were first set.
func following(l *lua.LState, table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	inside := vm.Inside(table)
	keys := inside.Keys
	if index, inArray := arrayIndex(key); inArray {
		return firstEntry(table, index, keys)
	}
	if key == lua.LNil {
		return firstEntry(table, 0, keys)
	}
	place, known := inside.K2i[key]
	if !known {
		raise(l, "invalid key to 'next'")
	}
	return firstEntry(table, len(inside.Array), keys[place+1:])
}

func firstEntry(table *lua.LTable, skipped int, keys []lua.LValue) (lua.LValue, lua.LValue) {
	array := vm.Inside(table).Array
	for i := skipped; i < len(array); i++ {
		if array[i] != lua.LNil {
			return lua.LNumber(i + 1), array[i]
		}
	}
	for _, key := range keys {
		if value := table.RawGetH(key); value != lua.LNil {
			return key, value
		}
	}
	return lua.LNil, lua.LNil
}

func next(l *lua.LState) int {
	key, value := following(l, checkTable(l, 1), l.Get(2))
	if key == lua.LNil {
		return Return(l, key)
	}
	return Return(l, key, value)
}

// nextElement is the iterator of ipairs.
func nextElement(l *lua.LState) int {
	i := CheckInt(l, 2) + 1
	if value := element(checkTable(l, 1), i); value != lua.LNil {
		return Return(l, lua.LNumber(i), value)
	}
	return 0
}

func insert(l *lua.LState) int {
	table := checkTable(l, 1)
	array := elements(table)
	at := len(array) + 1
	switch l.GetTop() {
	case 2:
	case 3:
		at = CheckInt(l, 2)
	default:
		Fail(l, "wrong number of arguments to 'insert'")
	}
	switch {
	case at > len(array):
	case at >= 1:
		vm.Inside(table).Array = slices.Insert(array, at-1, lua.LNil)
	default:
		for i := len(array) + 1; i > at; i-- {
			Of(l).Poll(l)
			table.RawSetInt(i, element(table, i-1))
		}
	}
	if at >= 1 {
		reserveIndex(l, at)
	}
	table.RawSetInt(at, l.Get(-1))
	return 0
}

func remove(l *lua.LState) int {
	table := checkTable(l, 1)
	count := len(elements(table))
	at := optionalInt(l, 2, count)
	if at < 1 || at > count {
		return 0
	}
	return Return(l, table.Remove(at))
}

// joinTable is table.concat.
func joinTable(l *lua.LState) int {
	between, table := optionalString(l, 2, ""), checkTable(l, 1)
	out := builder{l: l}
	for i, last := optionalInt(l, 3, 1), optionalInt(l, 4, len(elements(table))); i <= last; i++ {
		piece, ok := asString(element(table, i))
		if !ok {
			Fail(l, "invalid value (%s) at index %d in table for 'concat'", element(table, i).Type(), i)
		}
		out.add(piece)
		if i < last {
			out.add(between)
		}
	}
	return Return(l, out.value())
}

// highestKey is table.maxn.
func highestKey(l *lua.LState) int {
	table := checkTable(l, 1)
	highest := lua.LNumber(len(elements(table)))
	for key := range vm.Inside(table).Dict {
		if n, ok := key.(lua.LNumber); ok && n > highest {
			highest = n
		}
	}
	return Return(l, highest)
}

func forEach(l *lua.LState) int {
	table, visit := checkTable(l, 1), checkFunction(l, 2)
	for key, value := following(l, table, lua.LNil); key != lua.LNil; key, value = following(l, table, key) {
		Of(l).Poll(l)
		if result := call(l, visit, key, value); result != lua.LNil {
			return Return(l, result)
		}
	}
	return 0
}

func forEachElement(l *lua.LState) int {
	table, visit := checkTable(l, 1), checkFunction(l, 2)
	for i := range len(elements(table)) {
		Of(l).Poll(l)
		if result := call(l, visit, lua.LNumber(i+1), element(table, i+1)); result != lua.LNil {
			return Return(l, result)
		}
	}
	return 0
}

// sorter goes through the table for each element, because the order function may change it.
type sorter struct {
	l     *lua.LState
	table *lua.LTable
	count int
	order lua.LValue
}

func sortTable(l *lua.LState) int {
	s := &sorter{l: l, table: checkTable(l, 1), order: l.Get(2)}
	if s.order != lua.LNil {
		checkFunction(l, 2)
	}
	s.count = len(elements(s.table))
	sort.Sort(s)
	return 0
}

func (s *sorter) Len() int { return s.count }

func (s *sorter) Swap(i, j int) {
	x, y := s.table.RawGetInt(i+1), s.table.RawGetInt(j+1)
	s.table.RawSetInt(i+1, y)
	s.table.RawSetInt(j+1, x)
}

func (s *sorter) Less(i, j int) bool {
	l, x, y := s.l, s.table.RawGetInt(i+1), s.table.RawGetInt(j+1)
	Of(l).Poll(l)
	if s.order != lua.LNil {
		return lua.LVAsBool(call(l, s.order, x, y))
	}
	if x.Type() == y.Type() && lua.LVCanConvToString(x) {
		return l.LessThan(x, y)
	}
	less := l.GetMetaField(x, "__lt")
	if x.Type() != y.Type() || less == lua.LNil || less != l.GetMetaField(y, "__lt") {
		raise(l, incomparable(x, y))
	}
	return lua.LVAsBool(call(l, less, x, y))
}
