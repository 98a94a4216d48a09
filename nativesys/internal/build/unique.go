package build

import (
	"bytes"
	"debug/elf"
)

// bindUnique is STB_GNU_UNIQUE, which gcc gives to a static in an inline function or a template.
const bindUnique = elf.STB_LOOS

// weakenUnique gives a library that inspect has passed the symbols that -fno-gnu-unique would have. The loader keeps
// one copy of a unique symbol for the life of the process, so new code would find the statics of the old.
func weakenUnique(data []byte) error {
	library, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return err
	}
	section := library.SectionByType(elf.SHT_DYNSYM)
	table := data[section.Offset:][:section.FileSize]
	const infoOffset = 4 // in an elf.Sym64
	for at := infoOffset; at < len(table); at += elf.Sym64Size {
		if elf.ST_BIND(table[at]) == bindUnique {
			table[at] = elf.ST_INFO(elf.STB_WEAK, elf.ST_TYPE(table[at]))
		}
	}
	return nil
}
