// Package symbols turns addresses in a library into functions, files and lines.
package symbols

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"
)

// Frame is one call in a stack. File is empty, and Line 0, where the library has no debug information.
type Frame struct {
	Function string // qualified, with no parameter list
	File     string
	Line     int
}

// Table answers for one library. It keeps no file open, and is safe for concurrent use.
type Table struct {
	functions []elf.Symbol // by address

	mu     sync.Mutex
	debug  *debugInfo // nil if there is none
	frames map[uint64][]Frame
}

// Open reads the symbols and debug information of the library at path.
func Open(path string) (t *Table, err error) {
	// debug/elf and debug/dwarf are not hardened, and say so: they may panic on a damaged file.
	defer func() {
		if cause := recover(); cause != nil {
			t, err = nil, fmt.Errorf("cannot read the symbols of %s: %v", path, cause)
		}
	}()
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the symbols of %s: %w", path, err)
	}
	defer file.Close()

	t = &Table{frames: map[uint64][]Frame{}}
	all, _ := file.Symbols() // a stripped library has only the dynamic ones
	if len(all) == 0 {
		all, _ = file.DynamicSymbols()
	}
	for _, symbol := range all {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && symbol.Section != elf.SHN_UNDEF && symbol.Size > 0 {
			t.functions = append(t.functions, symbol)
		}
	}
	slices.SortStableFunc(t.functions, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	t.debug = readDebugInfo(file)
	return t, nil
}

// Frames returns the calls at an address relative to the library's load base: inlined ones first, innermost first,
// then the function that holds them. It returns nothing for an address outside all functions. For a return address,
// pass one less. The result is shared, and must not be changed.
func (t *Table) Frames(address uint64) []Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	frames, ok := t.frames[address]
	if ok {
		return frames
	}
	if t.debug != nil {
		frames = t.debug.frames(address)
	}
	// The symbol has the qualified name even of a static function, which brief debug information lacks.
	if name := t.symbol(address); name != "" {
		if len(frames) == 0 {
			frames = []Frame{{}}
		}
		frames[len(frames)-1].Function = readable(name)
	}
	t.frames[address] = frames
	return frames
}

// Unit returns the name of the source from which the code at an address was compiled, or "".
func (t *Table) Unit(address uint64) string {
	if t.debug == nil {
		return ""
	}
	var name string
	if u := t.debug.unitAt(address); u != nil {
		name, _ = u.entry.Val(dwarf.AttrName).(string)
	}
	return name
}

func (t *Table) symbol(address uint64) string {
	i := sort.Search(len(t.functions), func(i int) bool { return t.functions[i].Value > address }) - 1
	if i < 0 || address-t.functions[i].Value >= t.functions[i].Size {
		return ""
	}
	return t.functions[i].Name
}

func readable(symbol string) string { return Readable(symbol, 12) }

// Readable gives a symbol's name as its author wrote it, in at most 1<<longest bytes.
func Readable(symbol string, longest int) (name string) {
	defer func() {
		if recover() != nil {
			name = symbol
		}
	}()
	// What follows a dot marks a part or a copy that the optimiser made: .cold, .isra.0.
	name, _, _ = strings.Cut(symbol, ".")
	name = demangle.Filter(name, demangle.NoParams, demangle.NoEnclosingParams, demangle.MaxLength(longest))
	return strings.ReplaceAll(name, "(anonymous namespace)::", "")
}
