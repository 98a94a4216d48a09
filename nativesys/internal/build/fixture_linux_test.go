package build

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/testing/need"
)

const emptyModule = "#include <molt/molt.hpp>\nMOLT_MODULE(m) { (void)m; }\n"

// says is a source that leaves text in its library.
func says(name, text string) string {
	return `extern "C" { const char* ` + name + ` = ` + text + "; }\n"
}

// fixture is a project, in a folder whose name a shell or a make file would trip on, and a Builder for it.
type fixture struct {
	testing.TB
	*Builder
	dir     string
	options Options
	builds  []*event.Build // of the last Build
}

// newFixture takes pairs of a file's name and its text. It adds module.cpp, which they may replace.
func newFixture(t testing.TB, pairs ...string) *fixture {
	base, err := filepath.EvalSymlinks(t.TempDir())
	f := &fixture{TB: t, dir: filepath.Join(base, "Ann's Spél (v2) #1, $x")}
	f.must(err)
	f.write("module.cpp", emptyModule)
	f.write(pairs...)
	f.open()
	return f
}

func (f *fixture) open() {
	b, err := New(f.dir)
	f.must(err)
	f.Builder = b
	f.Cleanup(func() { b.Close() })
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		f.must(os.MkdirAll(filepath.Dir(f.path(pair[0])), 0o777))
		f.must(os.WriteFile(f.path(pair[0]), []byte(pair[1]), 0o777))
	}
}

func (f *fixture) read(path string) []byte {
	f.Helper()
	data, err := os.ReadFile(path)
	f.must(err)
	return data
}

func (f *fixture) try(ctx context.Context) ([]Library, error) {
	p, err := project.Load(f.dir)
	if err != nil {
		return nil, err
	}
	f.builds = nil
	return f.Build(ctx, p, f.options, func(e event.Event) {
		if b, ok := e.(*event.Build); ok {
			f.builds = append(f.builds, b)
		}
	})
}

// build expects success, and each text in the first library.
func (f *fixture) build(texts ...string) Library {
	f.Helper()
	libraries, err := f.try(f.Context())
	if err != nil && len(f.builds) > 0 {
		f.Log(f.builds[0].Output)
	}
	f.must(err)
	for _, text := range texts {
		if !bytes.Contains(f.read(libraries[0].Path), []byte(text)) {
			f.Fatalf("the library lacks %q", text)
		}
	}
	return libraries[0]
}

// fails expects a first diagnostic at a place, with a cause.
func (f *fixture) fails(file string, line int, cause string) {
	f.Helper()
	if _, err := f.try(f.Context()); !errors.Is(err, ErrFailed) || len(f.builds) != 1 || f.builds[0].OK {
		f.Fatalf("got %v and %d events, want one failed build", err, len(f.builds))
	}
	if file != "" {
		file = f.path(file)
	}
	d := f.builds[0].Diagnostics[0]
	if d.File != file || d.Line != line || !isError(d) || !strings.Contains(d.Message, cause) {
		f.Errorf("got %+v, want %s:%d: %s\n%s", d, file, line, cause, f.builds[0].Output)
	}
}

func (f *fixture) run(line ...string) {
	f.Helper()
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = f.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%v: %v\n%s", line, err, output)
	}
}

func (f *fixture) dependsOn(name string) {
	f.Helper()
	if !slices.Contains(f.Inputs(), f.path(name)) {
		f.Errorf("%s is not among the inputs %q", name, f.Inputs())
	}
}

// spy makes CXX a launcher that logs each compile of a project's file. After one, it runs the project's .after script
// if there is one. It returns a function that takes the names logged so far.
func (f *fixture) spy() func() string {
	const script = `#!/bin/sh
"$@" || exit
case "$*" in *" -MD "*) ;; *) exit 0 ;; esac
for argument; do case $argument in *.cpp) basename "$argument" >> .compiled ;; esac; done
if mv .after .running 2> /dev/null; then . ./.running; fi
`
	// The launcher is part of every cache key, so it stays the same from test to test and run to run.
	entry, err := f.cache.get(f.Context(), "compiler", digest(script), func(entry files.Folder) error {
		return entry.Write("spy", []byte(script), 0o777)
	})
	f.must(err)
	f.Setenv("CXX", "'"+entry.Path("spy")+"' g++")
	return func() string {
		text, _ := os.ReadFile(f.path(".compiled"))
		discard(files.Own(f.dir), ".compiled")
		return strings.Join(slices.Sorted(strings.FieldsSeq(string(text))), " ")
	}
}

func withEachCompiler(t *testing.T, test func(t *testing.T)) {
	need.EachCompiler(t, func(t *testing.T, compiler string) {
		t.Setenv("CXX", compiler)
		test(t)
	})
}
