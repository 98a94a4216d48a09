package project

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPatternsPickSources(t *testing.T) {
	for sources, want := range map[string]string{
		`"src"`:              "src/[x]/d.cpp src/a.cpp src/deep/b.cpp",
		`"src/*"`:            "src/a.cpp",
		`"src/**"`:           "src/[x]/d.cpp src/a.cpp src/deep/b.cpp",
		`"src/**.cpp"`:       "src/[x]/d.cpp src/a.cpp src/deep/b.cpp",
		`"*/[x]/*.cpp"`:      "src/[x]/d.cpp",
		`"src/*", "src/z.c"`: "src/a.cpp src/z.c",
		`"src/*", "**/*.c"`:  "src/a.cpp src/deep/y.c src/z.c",
		`"src\\deep\\*.cpp"`: "src/deep/b.cpp",
	} {
		dir := folder(t, "whole_builds = true\n[[module]]\nsources = ["+sources+"]",
			"src/a.cpp", "src/deep/b.cpp", "src/[x]/d.cpp", "src/z.c", "src/deep/y.c")
		p, err := Load(dir)
		must(t, err)
		passedOver := filter(under(dir, "src/deep/y.c", "src/z.c"), func(path string) bool {
			return !strings.Contains(want, filepath.Base(path))
		})
		got := [][]string{p.Modules[0].Sources, p.PassedOver}
		if diff := cmp.Diff([][]string{under(dir, strings.Fields(want)...), passedOver}, got); diff != "" || !p.WholeBuilds {
			t.Errorf("%s: %s", sources, diff)
		}
	}
}

func TestWhatIsNotAFileIsRefusedByName(t *testing.T) {
	for name, settings := range map[string]string{
		FileName: "", "b.cpp": "[[module]]\nsources = ['b.cpp']", "b.lua": "scripts = ['b.lua']",
		"b.so": "[[module]]\nlibrary = 'b.so'", "b.a": "[[module]]\nlibs = ['m', 'b.a']",
	} {
		dir := folder(t, settings, "a.cpp")
		must(t, syscall.Mkfifo(filepath.Join(dir, name), 0o666))
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), name+": it is a pipe") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	dir := folder(t, "", "a.lua")
	must(t, os.Symlink("/dev/zero", filepath.Join(dir, "zero.lua")))
	expect(t, dir, &Project{Dir: dir, TickRate: 60, Limits: DefaultLimits(), Scripts: under(dir, "a.lua")})
}
