package build

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/nativesys/internal/sdk"
)

// These errors, and all from inspect, continue a sentence that starts with the library's name.
var (
	errNoModule   = errors.New("has no MOLT_MODULE: it does not export molt_open. Build it against `molt sdk`.")
	errIncomplete = errors.New("is truncated, damaged or still being written. It will be loaded once it is whole.")
)

var machines = map[string]elf.Machine{
	"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64, "riscv64": elf.EM_RISCV, "ppc64le": elf.EM_PPC64,
	"loong64": elf.EM_LOONGARCH, "s390x": elf.EM_S390,
}

// adopt takes a private copy of a library that something else built, so that nothing can change it once it is checked.
func (j *job) adopt() error {
	name := j.Library
	if within(j.project.Dir, name) {
		name = name[len(j.project.Dir)+1:]
	}
	reject := func(reason string) error { return &event.Rejected{Module: j.Name, Reason: name + " " + reason} }

	state := j.view.get(j.Library)
	switch {
	case !exists(j.Library):
		return reject("does not exist. Build it, or correct library in molt.toml.")
	case state.stamp == stamp{}:
		return reject("is not a file. In molt.toml, library names a shared library (.so).")
	case state.hash != "" && j.upToDate(j.Name, state.hash):
		return nil
	}
	path := j.fresh(strings.TrimSuffix(filepath.Base(j.Library), ".so"), ".so")
	data, err := files.Read(j.Library, files.NoLimit)
	if err != nil {
		return reject("cannot be copied: " + err.Error())
	}
	if hashOf(bytes.NewReader(data)) != state.hash || !j.view.steadySince(j.Library, state.seen) {
		return errors.Join(errChanged, reject(errIncomplete.Error()))
	}
	if err := inspect(bytes.NewReader(data), int64(len(data))); err != nil {
		return reject(err.Error())
	}
	if err := errors.Join(weakenUnique(data), j.space.private.Write(filepath.Base(path), data, 0o777)); err != nil {
		return reject("cannot be copied: " + err.Error())
	}
	j.state.linked = ""
	j.replace(Library{Module: j.Name, Path: path, Digest: state.hash, Details: readDetails(data)})
	return nil
}

// inspect checks, without running any of it, that a file is a whole Molt library for this processor and ABI.
func inspect(f io.ReaderAt, length int64) (err error) {
	// debug/elf is not hardened against damaged files.
	defer func() {
		if recover() != nil {
			err = errIncomplete
		}
	}()
	if err := checkHeader(f); err != nil {
		return err
	}
	library, err := elf.NewFile(f)
	if err != nil {
		return errIncomplete
	}
	if library.Type != elf.ET_DYN {
		return errors.New("is a program or an object file, and not a shared library. Link it with -shared.")
	}
	size := uint64(length)
	beyond := func(offset, length uint64) bool { return offset > size || length > size-offset }
	if slices.ContainsFunc(library.Progs, func(p *elf.Prog) bool { return beyond(p.Off, p.Filesz) }) ||
		slices.ContainsFunc(library.Sections, func(s *elf.Section) bool {
			return s.Type != elf.SHT_NOBITS && beyond(s.Offset, s.FileSize)
		}) {
		return errIncomplete
	}
	return checkExports(library)
}

// checkHeader reads the first bytes itself, as they tell more than debug/elf's failure to go on would.
func checkHeader(f io.ReaderAt) error {
	var header [20]byte
	n, _ := f.ReadAt(header[:], 0)
	switch start := string(header[:n]); {
	case strings.Trim(start, "\x00") == "", n < len(header) && strings.HasPrefix(elf.ELFMAG, start[:min(n, 4)]):
		return errIncomplete
	case strings.HasPrefix(start, "!<arch>"):
		return errors.New("is a static library, and not a shared one. Link it with -shared.")
	case !strings.HasPrefix(start, elf.ELFMAG):
		return errors.New("is not a shared library for Linux. Build it with -shared -fPIC.")
	}
	low, high := header[18], header[19]
	if elf.Data(header[elf.EI_DATA]) == elf.ELFDATA2MSB {
		low, high = high, low
	}
	machine := elf.Machine(low) | elf.Machine(high)<<8
	ours, known := machines[runtime.GOARCH]
	if known && (machine != ours || elf.Class(header[elf.EI_CLASS]) != elf.ELFCLASS64) {
		return fmt.Errorf("was built for another processor (%s), and this one is %s. Rebuild it here.",
			strings.TrimPrefix(machine.String(), "EM_"), strings.TrimPrefix(ours.String(), "EM_"))
	}
	return nil
}

func checkExports(library *elf.File) error {
	symbols, err := library.DynamicSymbols()
	if err != nil {
		return errIncomplete
	}
	exported := func(name string) int {
		return slices.IndexFunc(symbols, func(s elf.Symbol) bool {
			return s.Name == name && s.Section != elf.SHN_UNDEF
		})
	}
	// The version comes first: another ABI may have another entry point.
	i := exported("molt_abi_version")
	if i >= 0 {
		section := library.Sections[symbols[i].Section]
		var value [4]byte
		if section.Type != elf.SHT_NOBITS {
			if _, err := section.ReadAt(value[:], int64(symbols[i].Value-section.Addr)); err != nil {
				return errIncomplete
			}
		}
		if version := library.ByteOrder.Uint32(value[:]); version != sdk.ABIVersion {
			return fmt.Errorf("was built for Molt ABI %d, and this engine needs %d. "+
				"Rebuild it against the output of `molt sdk`.", version, sdk.ABIVersion)
		}
	}
	if exported("molt_open") < 0 {
		return errNoModule
	}
	if i < 0 {
		return errors.New("does not export molt_abi_version. Rebuild it against the output of `molt sdk`.")
	}
	return nil
}
