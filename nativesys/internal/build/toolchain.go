package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"

	"github.com/molt-engine/molt/internal/files"
)

const (
	gcc   = "gcc"
	clang = "clang"

	installAdvice = "Install g++ 12 or clang 16, or newer (on Debian or Ubuntu: sudo apt install g++), " +
		"or name a compiler in CXX."
)

// oldest holds the first versions with enough of C++20 to be worth trying.
var oldest = map[string]int{gcc: 11, clang: 14}

// fastLinkers are tried in order, before the compiler's own.
var fastLinkers = []string{"mold", "lld", "gold"}

// Toolchain describes the tools that builds use.
type Toolchain struct {
	Command  []string // the compiler, after its launcher if it has one
	Compiler string   // "gcc" or "clang"
	Version  string   // "12.2.0"
	Linker   string   // "mold", "lld", "gold" or "ld"
}

// compiler is a Toolchain with all that a probe found. It is cached as JSON.
type compiler struct {
	Toolchain
	ID            string // differs if the code that it makes may differ, on this processor
	Native        bool   // it takes -march=native
	X86           bool
	SystemFolders []string

	answer   string   // to askDriver
	programs []string // that it runs
	state    string   // of those, when it was probed
}

// Probe finds and tries the tools, whatever is cached. Its error says what to install.
func Probe() (Toolchain, error) {
	c, err := findCompiler(func(command []string) (*compiler, error) {
		dir, err := files.Temporary()
		if err != nil {
			return nil, err
		}
		defer discard(dir, ".")
		return probe(context.Background(), command, dir)
	})
	if err != nil {
		return Toolchain{}, err
	}
	return c.Toolchain, nil
}

func searchVariables() []string { return []string{os.Getenv("CPATH"), os.Getenv("CPLUS_INCLUDE_PATH")} }

// findCompiler tries CXX, or else the usual names until one will do.
func findCompiler(try func(command []string) (*compiler, error)) (*compiler, error) {
	if chosen := strings.TrimSpace(os.Getenv("CXX")); chosen != "" {
		command, err := shlex.Split(chosen)
		if err != nil || len(command) == 0 || locate(chosen) != "" {
			command = []string{chosen}
		}
		path := locate(command[0])
		if path == "" {
			return nil, fmt.Errorf("CXX names the compiler %s, which was not found. Correct or unset CXX.", command[0])
		}
		command[0] = path
		return try(command)
	}
	names := []string{"g++", "c++", "clang++"}
	for _, family := range []struct{ name, kind string }{{"clang++-", clang}, {"g++-", gcc}} {
		const newest = 40
		for version := newest; version >= oldest[family.kind]; version-- {
			names = append(names, family.name+strconv.Itoa(version))
		}
	}
	var first error
	for _, name := range names {
		if path := locate(name); path != "" {
			c, err := try([]string{path})
			if err == nil || errors.Is(err, context.Canceled) {
				return c, err
			}
			if first == nil {
				first = err
			}
		}
	}
	if first != nil {
		return nil, first
	}
	return nil, errors.New("No C++ compiler was found on PATH. " + installAdvice)
}

// locate returns a program's absolute path, or "".
func locate(program string) string {
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return ""
	}
	return path
}

var macroLine = regexp.MustCompile(`(?m)^#define (\w+) (.*)$`)

// probe asks a compiler about itself, and has it link a library in dir.
func probe(ctx context.Context, command []string, dir files.Folder) (*compiler, error) {
	name := strings.Join(command, " ")
	run := func(arguments ...string) (string, error) {
		return execute(ctx, dir.Path(), slices.Concat(command, arguments))
	}
	const source, macroFile = "probe.cpp", "macros.txt"
	if err := dir.Write(source, []byte("#include <version>\nint* probe() { return new int; }\n"), 0o666); err != nil {
		return nil, err
	}

	c := &compiler{Toolchain: Toolchain{Command: command, Compiler: gcc, Linker: "ld"}, Native: true}
	ask := []string{"-std=c++20", "-E", "-dM", "-v", source, "-o", macroFile}
	output, err := run(append(ask, "-march=native")...)
	if err != nil {
		c.Native = false
		output, err = run(ask...)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && strings.Contains(output, "c++20"):
		return nil, fmt.Errorf("The compiler %s is too old for C++20 (%s). %s", name, gist(output, err), installAdvice)
	case err != nil:
		return nil, fmt.Errorf("The compiler %s cannot compile C++20 (%s). %s", name, gist(output, err), installAdvice)
	}
	text, _ := dir.Read(macroFile)
	if err := c.identify(string(text), output); err != nil {
		return nil, fmt.Errorf("The compiler %s %w. %s", name, err, installAdvice)
	}

	if output, err := run("-std=c++20", "-fPIC", "-c", source, "-o", "probe.o"); err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("The compiler %s does not work (%s). %s", name, gist(output, err), installAdvice)
	}
	for _, c.Linker = range slices.Concat(fastLinkers, []string{"ld"}) {
		if output, err = run(append(c.useLinker(), "-shared", "-Wl,-z,defs", "probe.o", "-o", "probe.so")...); err == nil {
			return c, nil
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if strings.Contains(output, "operator new") {
		return nil, fmt.Errorf("The compiler %s does not link the C++ library, as it is the command for C. "+
			"Set CXX to g++ or clang++.", name)
	}
	return nil, fmt.Errorf("The compiler %s cannot link a library (%s). Install binutils or mold.",
		name, gist(output, err))
}

// identify reads a compiler's predefined macros and its verbose output.
func (c *compiler) identify(definitions, verbose string) error {
	macros := map[string]string{}
	for _, found := range macroLine.FindAllStringSubmatch(definitions, -1) {
		macros[found[1]] = found[2]
	}
	version := []string{macros["__GNUC__"], macros["__GNUC_MINOR__"], macros["__GNUC_PATCHLEVEL__"]}
	if macros["__clang__"] != "" {
		c.Compiler = clang
		version = []string{macros["__clang_major__"], macros["__clang_minor__"], macros["__clang_patchlevel__"]}
	}
	major, err := strconv.Atoi(version[0])
	if err != nil {
		return errors.New("is neither g++ nor clang++")
	}
	if c.Version = strings.Join(version, "."); major < oldest[c.Compiler] {
		return fmt.Errorf("is %s %s, which is too old for C++20", c.Compiler, c.Version)
	}
	c.X86 = macros["__x86_64__"] != ""

	c.SystemFolders = slices.DeleteFunc(parseSearchPath("/", verbose), func(folder string) bool {
		return slices.Contains(usersFolders(), folder)
	})
	c.ID = digest(slices.Concat(c.Command, searchVariables(), slices.Sorted(strings.Lines(definitions)))...)
	return nil
}
