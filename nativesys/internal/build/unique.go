package build

import (
	"debug/elf"
	"errors"
	"os"
)

// bindUnique is STB_GNU_UNIQUE, which gcc gives to a static in an inline function or a template.
const bindUnique = elf.STB_LOOS

// weakenUnique gives a library that inspect has passed the symbols that -fno-gnu-unique would have. The loader keeps
// one copy of a unique symbol for the life of the process, so new code would find the statics of the old.
func weakenUnique(path string) (err error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	library, err := elf.NewFile(f)
	if err != nil {
		return err
	}
	section := library.SectionByType(elf.SHT_DYNSYM)
	table := make([]byte, section.FileSize)
	if _, err := f.ReadAt(table, int64(section.Offset)); err != nil {
		return err
	}
	const infoOffset = 4 // in an elf.Sym64
	for at := infoOffset; at < len(table); at += elf.Sym64Size {
		if elf.ST_BIND(table[at]) == bindUnique {
			table[at] = elf.ST_INFO(elf.STB_WEAK, elf.ST_TYPE(table[at]))
		}
	}
	_, err = f.WriteAt(table, int64(section.Offset))
	return err
}
