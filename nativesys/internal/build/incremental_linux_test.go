package build

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/molt-engine/molt/internal/files"
)

func TestOnlyTheAffectedFilesAreCompiled(t *testing.T) {
	f := newFixture(t, "molt.toml", "[[module]]\ninclude = ['../outside']", "my types.h", `#define A "first"`,
		"../outside/b.h", `#define B "outer"`,
		"a.cpp", "#include \"my types.h\"\n"+says("a", "A"), "src/b.cpp", "#include \"b.h\"\n"+says("b", "B"))
	compiled := f.spy()
	step := func(want string, texts ...string) Library {
		t.Helper()
		library := f.build(texts...)
		if got := compiled(); got != want {
			t.Errorf("compiled %q, want %q", got, want)
		}
		return library
	}
	first := step("a.cpp b.cpp module.cpp", "first", "outer")
	f.dependsOn("my types.h")
	f.dependsOn("../outside/b.h")

	touch(files.Own(f.dir), "a.cpp")
	if again := step(""); again != first || len(f.builds) != 0 {
		t.Errorf("a touch gave %v after %v, and %d events", again, first, len(f.builds))
	}
	f.write("my types.h", `#define A "later"`)
	second := step("a.cpp", "later")
	f.write("my types.h", `#define A "first"`)
	if third := step("", "first"); third.Digest != first.Digest || second.Digest == first.Digest || third == first {
		t.Errorf("an edit and its undoing gave %v, %v, %v", first, second, third)
	}
	f.write("src/b.h", `#define B "shadowing"`)
	step("b.cpp", "shadowing")
	f.write("c.cpp", says("c", `"newcomer"`))
	step("c.cpp", "newcomer")
	f.must(os.Remove(f.path("c.cpp")))
	if strings.Contains(string(f.read(step("").Path)), "newcomer") {
		t.Error("a deleted file is still linked")
	}
	f.must(os.Rename(f.path("src"), f.path("code")))
	last := step("b.cpp", "shadowing")

	f.must(f.Close())
	f.open()
	if restarted := step(""); restarted.Digest != last.Digest {
		t.Error("a restart changed the digest")
	}
	f.must(os.RemoveAll(f.path(".molt")))
	step("a.cpp b.cpp module.cpp", "first")
}

func TestFileThatChangesDuringItsCompileLeavesNoStaleObject(t *testing.T) {
	f := newFixture(t)
	f.spy()
	f.build()
	// The #define hides the header from the scan that comes before a compile.
	f.write("a.cpp", "#define X\n#include \"a.h\"\n"+says("a", "A"), "a.h", `#define A "read"`,
		".after", `echo '#define A "written"' > a.h`)
	f.build("written")
	f.write("a.cpp", says("a", `"one"`), ".after", `sed -i s/one/second/ a.cpp`)
	f.build("second")
}

func TestCancellingKillsTheCompilersAndKeepsFinishedObjects(t *testing.T) {
	f := newFixture(t)
	compiled := f.spy()
	f.build()
	compiled()
	// Whichever of the two files ends first, its launcher starts a child that holds the pipe open. The other ends.
	f.must(syscall.Mkfifo(f.path(".pipe"), 0o666))
	f.slots = make(chan struct{}, 2)
	f.write("a.cpp", says("a", `"a"`), "b.cpp", says("b", `"b"`), ".after", "sleep 600 > .pipe")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error)
	go func() { _, err := f.try(ctx); result <- err }()
	pipe, err := os.Open(f.path(".pipe"))
	f.must(err)
	defer pipe.Close()
	f.slots <- struct{}{} // free once the other has ended
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) || len(f.builds) != 0 {
		t.Fatalf("got %v and %d events", err, len(f.builds))
	}
	<-f.slots
	_, err = io.ReadAll(pipe) // ends when the child is dead
	f.must(err)
	compiled()
	f.build()
	if got := compiled(); got != "a.cpp" && got != "b.cpp" {
		t.Errorf("compiled %q, want only the file that was cut short", got)
	}
}

func TestOnlyChangedModulesAreRebuilt(t *testing.T) {
	f := newFixture(t, "molt.toml", "[[module]]\nsources = ['module.cpp', 'a.cpp']\n"+
		"[[module]]\nname = 'tools'\nsources = 'module.cpp'\neditor_only = true", "a.cpp", "")
	if libraries, err := f.try(t.Context()); err != nil || len(libraries) != 1 {
		t.Fatalf("outside the editor: %v, %v", libraries, err)
	}
	f.options.Editor = true
	before, err := f.try(t.Context())
	f.must(err)
	f.write("a.cpp", "int a;")
	after, err := f.try(t.Context())
	f.must(err)
	if after[0] == before[0] || after[1] != before[1] || !after[1].EditorOnly || len(f.builds) != 1 {
		t.Errorf("got %v after %v, and %d events", after, before, len(f.builds))
	}

	f.Release(before[0])
	f.Release(after[0])
	if exists(before[0].Path) || !exists(after[0].Path) {
		t.Error("Release must delete an old library, and keep the newest")
	}
	f.write("a.cpp", "int b;")
	f.build()
	if f.active.Wait(); exists(after[0].Path) {
		t.Error("a released library outlived its replacement")
	}
}

func TestStaticLibraryIsAnInput(t *testing.T) {
	f := newFixture(t, "molt.toml", "[[module]]\nsources = ['module.cpp', 'a.cpp']\nlibs = ['lib/libx.a']",
		"a.cpp", `extern "C" const char* x; const char** a = &x;`)
	f.fails("", 0, "libx.a")
	f.dependsOn("lib/libx.a")
	for _, text := range []string{"archived", "replaced"} {
		f.write("lib/x.cpp", says("x", `"`+text+`"`))
		f.run("g++", "-fPIC", "-c", "lib/x.cpp", "-o", "lib/x.o")
		f.run("ar", "rcs", "lib/libx.a", "lib/x.o")
		f.build(text)
	}
}

func TestPreludeHoldsOnlyWhatIsSafeToReadEarly(t *testing.T) {
	f := newFixture(t,
		"plain.h", "#pragma once\n#include <array>\nstruct A {};",
		"guarded.h", "// note\n#ifndef G_H\n#define G_H\n#include <map>\n#include \"plain.h\"\nint g();\n#endif // G_H",
		"defines.h", "#include <set>\nint d();\n#define NDEBUG",
		"config.h", "#ifndef NDEBUG\n#define NDEBUG\n#include <cassert>\n#endif")
	for source, want := range map[string]string{
		"\uFEFF/* #include <set>\n*/ #include <vector> // x\r\n# include \"molt/molt.hpp\"": "molt/molt.hpp vector",

		"#include <cmath>\n#define NDEBUG\n#include <cassert>":      "cmath",
		"#include \"guarded.h\"\n#include <cmath>":                  "array cmath map",
		"#include \"defines.h\"\n#include <cassert>":                "set",
		"#include \"config.h\"\n#include <cmath>":                   "",
		"#include <box2d/box2d.h>\n#include <cmath>":                "",
		"#include \"plain.h\"\n#include <math.h>":                   "array",
		"#if 0\n#include <cmath>\n#endif":                           "",
		"#include <array>\nvoid remove();\n#include <cstdio>":       "array",
		"// a comment that runs on \\\n#include <set>\nint main();": "",
	} {
		f.write("a.cpp", source)
		if got := findPrelude(f.path("a.cpp"), nil).String(); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestFirstBuildsHeaderChangesNothingAndSurvivesDamage(t *testing.T) {
	withEachCompiler(t, func(t *testing.T) {
		const top = "#include <climits>\n#include <cfloat>\n"
		f := newFixture(t, "a.cpp", top+"int a = INT_MAX;")
		first := f.build()
		j := f.modules[first.Module].last
		entry := f.cache.entry("header", j.headerKey(prelude{headers: []string{"cfloat", "climits"}}))
		if !isDone(entry) {
			t.Fatal("the header was not made")
		}

		// Text that only the precompiled form lacks shows which of the two a compile reads.
		header := entry.Path(preludeFile)
		if f.tools.Compiler == gcc {
			f.must(os.WriteFile(header, []byte("#error not precompiled"), 0o666))
			f.write("a.cpp", top+"int b = INT_MAX;")
			f.build()
		}
		f.must(os.WriteFile(header, nil, 0o666))
		f.must(os.WriteFile(f.tools.precompiled(header), []byte("damaged"), 0o666))
		f.must(os.RemoveAll(f.space.objects().Path()))
		f.write("a.cpp", top+"int c = INT_MAX;")
		f.build()
		f.cache.invalidate(entry)
		f.write("a.cpp", top+"int a = INT_MAX;")
		if f.build().Digest != first.Digest || len(f.Inputs()) != 2 {
			t.Errorf("the digest or the inputs depend on precompiled headers: %q", f.Inputs())
		}
	})
}

func TestShippedBuildComputesTheSameBits(t *testing.T) {
	const rotate = `#include <cstdio>
struct V { float x, y; };
[[gnu::noinline]] void rotate(V* __restrict v, int n, float c, float s) {
    for (int i = 0; i < n; i++) v[i] = {v[i].x * c - v[i].y * s, v[i].x * s + v[i].y * c};
}
int main(int argc, char**) {
    V v[67];
    for (int i = 0; i < 67; i++) v[i] = {i * 0.37f, 1.0f / (i + 1)};
    for (int i = 0; i < 100; i++) rotate(v, 66 + argc, 0.8f * argc, 0.6f * argc);
    FILE* out = fopen("bits", "w");
    fwrite(v, sizeof v, 1, out);
}`
	withEachCompiler(t, func(t *testing.T) {
		f := newFixture(t, "rotate.cpp", rotate)
		tools, err := f.compiler(t.Context())
		f.must(err)
		bits := func(debug, ship bool) string {
			f.run(slices.Concat(tools.Command, tools.flags(debug, ship), []string{"rotate.cpp", "-o", "rotate"})...)
			f.run("./rotate")
			return string(f.read(f.path("bits")))
		}
		if normal := bits(false, false); normal == "" || bits(false, true) != normal || bits(true, false) != normal {
			t.Error("the results differ")
		}
	})
}
