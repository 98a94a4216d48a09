package build

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/molt-engine/molt/internal/testing/need"
)

func TestWhatACompileLookedForIsAnInput(t *testing.T) {
	asks := func(name, argument string) string {
		return "#if __has_include(" + argument + ")\n" + says(name, `"has `+name+`"`) + "#else\n" + says(name, `"lacks `+name+`"`) + "#endif\n"
	}
	f := newFixture(t, "molt.toml", "[[module]]\nsources = ['module.cpp', 'src']\ninclude = ['first', 'second']",
		"src/a.cpp", asks("beside", `"beside.h"`)+"#define NAME <named.h>\n"+asks("named", "NAME"),
		"src/b.cpp", "#include <deep/b.h>\n#include <cfloat>\n"+says("b", "B"),
		"first/keep", "", "second/deep/b.h", `#include "c.h"`, "second/c.h", `#define B "far"`)
	f.build("lacks beside", "lacks named", "far")
	f.dependsOn("second/named.h")
	for _, restart := range []bool{false, true} {
		step := func(text string) {
			t.Helper()
			if restart {
				f.must(f.Close())
				f.open()
			}
			f.build(text)
		}
		for _, c := range []struct{ file, text, with, without string }{
			{"src/beside.h", "", "has beside", "lacks beside"},
			{"second/named.h", "", "has named", "lacks named"},
			{"second/deep/c.h", `#define B "near"`, "near", "far"},
			{"first/cfloat", "#undef B\n#define B \"shadowed\"", "shadowed", "far"},
		} {
			f.write(c.file, c.text)
			step(c.with)
			f.must(os.Remove(f.path(c.file)))
			step(c.without)
		}
	}
}

func TestUpgradedSystemHeaderReachesPrecompiledCode(t *testing.T) {
	system := &fixture{TB: t, dir: t.TempDir()}
	system.write("cfloat", `#define VERSION "old"`)
	t.Setenv("CXX", "g++ -isystem "+system.dir)
	t.Setenv("MOLT_CACHE", t.TempDir())
	f := newFixture(t, "module.cpp", "#include <cfloat>\n"+says("v", "VERSION")+
		`extern "C" { [[gnu::visibility("default")]] void molt_open() {} }
		extern "C" [[gnu::visibility("default")]] const unsigned molt_abi_version = 2;`)
	f.build("old")
	system.write("cfloat", `#define VERSION "upgraded"`)
	f.build("upgraded")
}

func TestCompilerThatIsReplacedBehindALauncherIsNoticed(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the SDK twice")
	}
	tools := &fixture{TB: t, dir: t.TempDir()}
	install := func(version string) { tools.write("real", "#!/bin/sh\nexec g++ -DVERSION='\""+version+"\"' \"$@\"") }
	tools.write("launcher", "#!/bin/sh\nexec "+tools.path("real")+` "$@"`)
	tools.must(os.Symlink("launcher", tools.path("g++")))
	t.Setenv("CXX", tools.path("g++"))
	t.Setenv("MOLT_CACHE", t.TempDir())
	f := newFixture(t, "a.cpp", says("v", "VERSION"))
	install("older")
	f.build("older")
	install("newer")
	f.build("newer")
}

func TestIncludedPipeOrDeviceIsRefusedByName(t *testing.T) {
	f := newFixture(t, "a.cpp", `#include "a.h"`, "a.h", `#include "pipe.inc"`)
	f.must(syscall.Mkfifo(f.path("pipe.inc"), 0o666))
	f.fails("a.h", 0, "pipe.inc")
	f.write("a.h", "#include </dev/zero>")
	f.fails("a.h", 0, "/dev/zero")
}

func TestCIsCompiledWhereSourcesNamesIt(t *testing.T) {
	f := newFixture(t, "a.cpp", `extern "C" const char* from_c();`+"\nconst char* a() { return from_c(); }",
		"c.c", `const char* from_c(void) { const char* class = "written in C"; return class; }`)
	f.fails("a.cpp", 2, "c.c was not compiled")
	f.write("molt.toml", "[[module]]\nsources = ['.', 'c.c']\nflags = ['-std=c++20', '-Werror']")
	f.build("written in C")
}

func TestOtherStandardLibraryAndSplitDebugInformationWork(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the SDK again")
	}
	t.Setenv("CXX", need.Clang(t))
	_, err := execute(t.Context(), "/", []string{need.Clang(t), "-stdlib=libc++", "-E", "-x", "c++", "-include", "version", os.DevNull})
	need.Tool(t, "libc++", err)
	f := newFixture(t, "molt.toml", "[[module]]\nflags = ['-stdlib=libc++', '-gsplit-dwarf']",
		"a.cpp", "#include <molt/molt.hpp>\nvoid set(molt::String& s) { s += std::string_view(\"text\"); }")
	library := f.read(f.build("libc++.so").Path)
	if bytes.Contains(library, []byte(".dwo")) || len(f.Inputs()) != 2 {
		t.Errorf("the library needs other files, or the inputs are more than its sources: %q", f.Inputs())
	}
}

func TestLinksInTheBuildFolderAreNotFollowed(t *testing.T) {
	mine := &fixture{TB: t, dir: t.TempDir()}
	mine.write("notes/"+digest()+".o", "mine")
	for _, name := range []string{".molt", ".molt/engines", ".molt/objects"} {
		f := &fixture{TB: t, dir: t.TempDir()}
		f.write("module.cpp", emptyModule)
		f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
		f.must(os.Symlink(mine.path("notes"), f.path(name)))
		f.open()
		f.build()
		f.must(f.Close())
		if left, _ := os.ReadDir(mine.path("notes")); len(left) != 1 {
			t.Errorf("through %s, the folder came to hold %v", name, left)
		}
	}
}

func TestCompileCommandsRespectTheUmask(t *testing.T) {
	f := newFixture(t)
	f.build() // so that nothing in the shared cache is made under that umask
	f.active.Wait()
	defer syscall.Umask(syscall.Umask(0o077))
	f.write("a.cpp", "")
	f.build()
	f.active.Wait()
	if info, err := os.Stat(f.path(commandsFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v and %v", info, err)
	}
}
