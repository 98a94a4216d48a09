package object

import (
	"debug/elf"
	"slices"
)

// editor makes a copy of an object with other symbols. Code and data stay as they are.
type editor struct {
	*File
	output  []byte
	records []byte // of the symbol table
	names   []byte
}

func (f *File) edit() *editor {
	return &editor{
		File: f, output: slices.Clone(f.data), records: slices.Clone(f.contents(f.table)),
		names: slices.Clone(f.contents(int(f.sections[f.table].Link))),
	}
}

func (e *editor) record(symbol int) []byte { return e.records[symbol*elf.Sym64Size:][:elf.Sym64Size] }

func (e *editor) rename(symbol int, name string) {
	order.PutUint32(e.record(symbol), uint32(len(e.names)))
	e.names = append(append(e.names, name...), 0)
}

// add makes a symbol that other objects of the library can see, at the start of a section, or undefined for section 0.
func (e *editor) add(name string, section int) int {
	symbol := len(e.records) / elf.Sym64Size
	e.records = append(e.records, make([]byte, elf.Sym64Size)...)
	e.rename(symbol, name)
	record := e.record(symbol)
	record[4], record[5] = elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE), byte(elf.STV_HIDDEN)
	order.PutUint16(record[6:], uint16(section))
	return symbol
}

// undefine makes a global symbol refer to another object's.
func (e *editor) undefine(symbol int) { clear(e.record(symbol)[6:]) }

func (e *editor) weaken(symbol int) {
	record := e.record(symbol)
	record[4] = elf.ST_INFO(elf.STB_WEAK, elf.ST_TYPE(record[4]))
}

// redirect makes what refers to some sections refer to symbols instead. Each must hold one thing, at its start.
func (e *editor) redirect(to map[int]int) {
	for i, s := range e.sections {
		for _, r := range s.references {
			target := e.symbols[r.symbol]
			if symbol, ok := to[target.section]; ok && to[i] == 0 && !slices.Contains(e.sections[target.section].handlers, i) {
				order.PutUint32(e.output[r.record+12:], uint32(symbol))
				order.PutUint64(e.output[r.record+16:], uint64(r.addend)+target.value)
			}
		}
	}
}

// place gives a section other contents in the file.
func (e *editor) place(section, offset, size int) {
	const headersAt, headerSize, offsetAt, sizeAt = 0x28, 64, 24, 32
	header := e.output[int(order.Uint64(e.output[headersAt:]))+section*headerSize:]
	order.PutUint64(header[offsetAt:], uint64(offset))
	order.PutUint64(header[sizeAt:], uint64(size))
}

// empty removes the contents of a section, and its relocations.
func (e *editor) empty(section int) {
	for i, s := range e.sections {
		if i == section || s.Type == elf.SHT_RELA && int(s.Info) == section {
			e.place(i, int(s.Offset), 0)
		}
	}
}

func (e *editor) finish() (*File, error) {
	e.output = append(e.output, make([]byte, -len(e.output)&7)...)
	e.place(e.table, len(e.output), len(e.records))
	e.place(int(e.sections[e.table].Link), len(e.output)+len(e.records), len(e.names))
	return Read(append(append(e.output, e.records...), e.names...))
}

// Bytes returns the file's contents, which must not be changed.
func (f *File) Bytes() []byte { return f.data }
