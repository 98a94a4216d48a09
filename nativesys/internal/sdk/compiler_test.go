package sdk_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/molt-engine/molt/internal/testing/need"
)

var strict = []string{
	"-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror", "-fPIC", "-Icpp/include",
}

// compiler is a real compiler, and the products that tests share.
type compiler struct {
	name, path, dir string                   // name is gcc or clang
	sdk             func() (string, error)   // the object of src/*.cpp
	header          func() ([]string, error) // the options that use a precompiled molt.hpp
}

var (
	products  string   // the folder of what tests share
	compilers sync.Map // by path
)

func compilerAt(tb testing.TB, path string) *compiler {
	c := &compiler{name: "gcc", path: path, dir: must(os.MkdirTemp(products, ""))(tb)}
	if strings.Contains(string(must(exec.Command(path, "--version").Output())(tb)), "clang") {
		c.name = "clang"
	}
	c.sdk, c.header = sync.OnceValues(c.buildSDK), sync.OnceValues(c.buildHeader)
	first, _ := compilers.LoadOrStore(path, c)
	return first.(*compiler)
}

func TestMain(m *testing.M) {
	var err error
	if products, err = os.MkdirTemp("", "molt-sdk-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(products) }()
	m.Run()
}

func eachCompiler(t *testing.T, test func(*testing.T, *compiler)) {
	t.Parallel()
	need.EachCompiler(t, func(t *testing.T, cxx string) {
		t.Parallel()
		test(t, compilerAt(t, cxx))
	})
}

func (c *compiler) file(name string) string { return filepath.Join(c.dir, name) }

func (c *compiler) run(arguments ...string) (string, error) {
	output, err := exec.Command(c.path, slices.Concat(strict, arguments)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", c.name, err, output)
	}
	return string(output), err
}

func (c *compiler) buildSDK() (string, error) {
	sources, err := filepath.Glob("cpp/src/*.cpp")
	arguments := []string{"-O1", "-c", "-o", c.file("sdk.o"), "-x", "c++", os.DevNull}
	for _, source := range sources {
		arguments = append(arguments, "-include", source)
	}
	_, failure := c.run(arguments...)
	return c.file("sdk.o"), errors.Join(err, failure)
}

func (c *compiler) buildHeader() ([]string, error) {
	header := c.file("prelude.hpp")
	if err := os.WriteFile(header, []byte("#include <molt/molt.hpp>\n"), 0o600); err != nil {
		return nil, err
	}
	_, err := c.run("-c", "-x", "c++-header", header, "-o", header+".gch")
	if c.name == "clang" {
		return []string{"-include-pch", header + ".gch"}, err
	}
	return []string{"-include", header}, err
}

// link builds a program or library with the SDK.
func (c *compiler) link(tb testing.TB, arguments ...string) string {
	tb.Helper()
	output := filepath.Join(tb.TempDir(), "output")
	must(c.run(append(arguments, must(c.sdk())(tb), "-o", output)...))(tb)
	return output
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

// writeGame writes a source file that includes the SDK.
func writeGame(tb testing.TB, code string) string {
	path := filepath.Join(tb.TempDir(), "game.cpp")
	must(0, os.WriteFile(path, []byte("#include <molt/molt.hpp>\n"+code+"\n"), 0o600))(tb)
	return path
}

func mustContain(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
