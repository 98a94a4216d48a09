package sandbox

import (
	"fmt"
	"reflect"
	"runtime/metrics"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/systems/lua/internal/vm"
)

// meter decides when to weigh the state. The interpreter keeps no accounts, but it cannot have grown by more than the
// whole process has allocated.
type meter struct {
	limit     int
	held      int    // at the last weighing
	allocated uint64 // by the process, by then
	reserved  int    // since the last look
	retained  int
	sample    [1]metrics.Sample
}

func (m *meter) start(limit int) {
	m.limit, m.sample[0].Name = limit, "/gc/heap/allocs:bytes"
	m.allocated = m.read()
}

func (m *meter) read() uint64 {
	metrics.Read(m.sample[:])
	return m.sample[0].Value.Uint64()
}

// Reserve comes before an allocation whose size a script chooses, and is a fault if that would pass the limit.
func Reserve(l *lua.LState, size int) {
	s := Of(l)
	if s.memory.reserved += min(size, s.memory.limit); s.memory.reserved >= min(256<<10, s.memory.limit) {
		s.checkMemory(l, size)
	}
}

// Retain is Reserve for memory that the host keeps for as long as the state.
func Retain(l *lua.LState, size int) {
	Reserve(l, size)
	Of(l).memory.retained += size
}

func (s *Sandbox) checkMemory(l *lua.LState, wanted int) {
	m := &s.memory
	m.reserved = 0
	now := m.read()
	// Near the limit, an eighth of slack keeps the cost of weighing in proportion.
	if wanted <= m.limit-m.held && int(now-m.allocated)+wanted <= max(m.limit-m.held, m.limit/8) {
		return
	}
	m.held = s.weigh()
	m.allocated = m.read()
	if wanted > m.limit-m.held {
		s.end(l, event.Script, fmt.Sprintf("the scripts need more than %s of memory. "+
			"Look for a table or string that grows without end, or raise limits.script_memory in molt.toml",
			files.Size(int64(m.limit))))
	}
}

// What the interpreter's objects take, roughly, in bytes.
const (
	slotSize     = 16
	objectSize   = 128
	hashSize     = 600 // the two maps of a table that has keys
	keySize      = 120
	frameSize    = 80
	sharedString = 64 // from this length, a string counts once however many values hold it
)

type scale struct {
	total   int
	seen    map[unsafe.Pointer]bool
	waiting []lua.LValue
}

// weigh adds up what the scripts can reach. It stops once that is over the limit.
func (s *Sandbox) weigh() int {
	w := scale{total: s.memory.retained, seen: map[unsafe.Pointer]bool{}}
	w.add(s.L, s.L.G.Global, s.L.G.Registry)
	w.add(s.Roots...)
	w.add(s.L.GetMetatable(lua.LString("")))
	for _, library := range s.libraries {
		w.add(library)
	}
	for _, thread := range s.nested {
		w.add(thread)
	}
	for len(w.waiting) > 0 && w.total <= s.memory.limit {
		last := len(w.waiting) - 1
		object := w.waiting[last]
		w.waiting = w.waiting[:last]
		w.open(object)
	}
	return w.total
}

func (w *scale) add(values ...lua.LValue) {
	for _, v := range values {
		switch v := v.(type) {
		case lua.LNumber:
			w.total += 8
		case lua.LString:
			if len(v) < sharedString || w.first(unsafe.Pointer(unsafe.StringData(string(v)))) {
				w.total += slotSize + len(v)
			}
		case *lua.LTable, *lua.LFunction, *lua.LUserData, *lua.LState:
			if at := reflect.ValueOf(v).UnsafePointer(); at != nil && w.first(at) {
				w.total += objectSize
				w.waiting = append(w.waiting, v)
			}
		}
	}
}

func (w *scale) first(at unsafe.Pointer) bool {
	before := len(w.seen)
	w.seen[at] = true
	return len(w.seen) > before
}

func (w *scale) open(object lua.LValue) {
	switch v := object.(type) {
	case *lua.LTable:
		array, keys := vm.Inside(v).Array, vm.Inside(v).Keys
		w.total += slotSize*cap(array) + keySize*len(keys) + hashSize*min(len(keys), 1)
		w.add(v.Metatable)
		w.add(array...)
		for _, key := range keys {
			w.add(key, v.RawGetH(key))
		}
	case *lua.LFunction:
		w.add(v.Env)
		for _, upvalue := range v.Upvalues {
			if w.total += 3 * slotSize; upvalue != nil {
				w.add(upvalue.Value())
			}
		}
	case *lua.LUserData:
		w.add(v.Metatable)
	case *lua.LState:
		registers := vm.Registers(v)
		if w.add(registers...); v != v.G.MainThread {
			w.total += slotSize*len(registers) + frameSize*v.Options.CallStackSize
		}
	}
}

// reserveKey comes before an assignment to a key. The interpreter fills an array up to a whole number in one step.
func reserveKey(l *lua.LState, key lua.LValue) {
	if index, inArray := arrayIndex(key); inArray {
		reserveIndex(l, index)
	}
}

func reserveIndex(l *lua.LState, index int) {
	if s := Of(l); index < lua.MaxArrayIndex && index*slotSize > s.memory.limit {
		s.end(l, event.Script, fmt.Sprintf("a table with the key %d needs more than the scripts' %s of memory. "+
			"Use string keys for a sparse table, or raise limits.script_memory in molt.toml",
			index, files.Size(int64(s.memory.limit))))
	}
}
